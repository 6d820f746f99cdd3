"""The Double moon page's views: the moons, the result, and a view for each tab."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart
from perceptron_app.plot.figure import Role
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import quiet
from perceptron_app.views.exhibits import ChartExhibit, Display, FigureExhibit, Row
from perceptron_app.views.experiment import WordsPanel
from perceptron_app.views.view import Arrangement, View, results_card
from perceptron_engine.document.document import Document
from perceptron_engine.moons.experiment import MoonRun
from perceptron_engine.moons.playing import Moment
from perceptron_engine.moons.studies import SeedResult, Study

from .charts import band_chart, histogram, labelled, learning_chart, sweep_charts
from .dragging import MoonsView
from .figures import Marks, farthest_point, moon_bounds, moon_figure, untrained_figure
from .live import ON_PAPER, Live, LiveMoons
from .state import Batch, MoonBench, ready_trials, seeds_of, shown_moment, sweep_of, trial_of
from .words import (
    Trials,
    active_label,
    puzzles,
    result,
    results_table,
    seeds_summary,
    setup_label,
    sweep_summary,
    which_setup,
)


def _moons(results: Results, display: Display, live: Live = ON_PAPER) -> list[Row]:
    lab, trials = results.document.moons, ready_trials(results)
    bounds, exhibits = moon_bounds(live.framed or lab.setups), []
    for letter, name, setup in zip("AB", lab.names, lab.setups, strict=False):
        label = setup_label(name, setup, lab.setups) if live.names_setup else ""
        marks = Marks(label, live.states_result, setup if display.is_live else None)
        if trial := trials.get(name):
            figure = moon_figure(trial.run, shown_moment(lab, results), bounds, marks)
            if lab.study is Study.PUZZLES:
                figure.add(Role.LABELS, farthest_point, run=trial.run)
        else:
            figure = untrained_figure(setup, bounds, marks)
        exhibits.append(FigureExhibit(f"{tr('Double moon')} {letter}", figure, MoonsView))
    return [Row(exhibits)]


def _show_epoch(bench: Workbench, epoch: float) -> None:
    MoonBench.of(bench).show_epoch(round(epoch))


def _learning_curves(results: Results, display: Display) -> list[Row]:
    runs = {name: trial.run for name, trial in ready_trials(results).items()}
    epoch = shown_moment(results.document.moons, results).epoch
    tip = tr("The mean of (desired − output)² in each epoch. Click to go there.")
    chart = ChartExhibit(tuple(runs.items()), partial(learning_chart, runs), epoch, _show_epoch, tip=tip)
    return [Row([chart])] if runs else []


def _about_the_runs(write: Callable[[Trials, Moment], str], results: Results, display: Display) -> list[Row]:
    lab, trials = results.document.moons, ready_trials(results)
    active = results.request(trial_of(lab, lab.active))
    return (
        results_card(write(dict(trials), shown_moment(lab, results)), active.problem) if active.value else []
    )


def _puzzles(results: Results, display: Display) -> list[Row]:
    lab = results.document.moons
    active = results.request(trial_of(lab, lab.active))
    return results_card(which_setup(lab) + puzzles(active.value.run), active.problem) if active.value else []


def _error_percent(result: SeedResult) -> float:
    return 100 * result.test_error


def _clean_epoch(result: SeedResult) -> int | None:
    return result.first_clean_epoch


def _band(batch: Batch, run: MoonRun | None) -> Chart:
    return band_chart(batch.setup, batch.results, run)


def _error_histogram(batch: Batch, run: MoonRun | None) -> Chart:
    values = np.array([_error_percent(result) for result in batch.results])
    book = batch.setup.book_figures
    this_error = 100 * run.test_error(run.trace.final) if run else None
    book_error = 100 * book.test_error if book else None
    grain = 100 / batch.setup.test_points
    return histogram(tr("Runs"), tr("test error, %"), values, grain, this_error, book_error, batch.results)


def _epoch_histogram(batch: Batch, run: MoonRun | None) -> Chart:
    values = np.array([epoch for epoch in map(_clean_epoch, batch.results) if epoch is not None], float)
    book = batch.setup.book_figures
    this_epoch = run.first_clean_epoch if run else None
    book_epoch = book.clean_epoch if book else None
    return histogram(tr("Runs"), tr("first clean epoch"), values, 1, this_epoch, book_epoch, batch.results)


def _open_nearest_seed(measure: Callable[[SeedResult], float | None], bench: Workbench, x: float) -> None:
    moons = MoonBench.of(bench)
    batch = moons.batch().value
    runs = batch.results if batch else []
    if gaps := {run.seed: abs(value - x) for run in runs if (value := measure(run)) is not None}:
        moons.open_run(seed=min(gaps, key=gaps.__getitem__))


def _seed_charts(results: Results, display: Display) -> list[Row]:
    """The band of learning curves, and histograms of the test error and of any first clean epochs."""
    lab = results.document.moons
    batch = results.request(seeds_of(lab)).value
    trial, label = results.request(trial_of(lab, lab.active)).value, active_label(lab)
    if batch is None:
        return []

    def chart(
        build: Callable[[Batch, MoonRun | None], Chart],
        measure: Callable[[SeedResult], float | None] | None = None,
    ) -> ChartExhibit:
        make = cache(lambda: labelled(build(batch, trial.run if trial else None), label))
        on_click = partial(_open_nearest_seed, measure) if measure else None
        return ChartExhibit((batch, trial, label), make, on_click=on_click)

    histograms = [chart(_error_histogram, _error_percent)]
    if any(map(_clean_epoch, batch.results)):
        histograms.append(chart(_epoch_histogram, _clean_epoch))
    return [Row([chart(_band)]), Row(histograms)]


def _seeds_card(results: Results, display: Display) -> list[Row]:
    lab = results.document.moons
    batch = results.request(seeds_of(lab))
    if batch.value is None:
        return []
    hint = quiet(tr("Click a bar to open one of its runs.")) if display.is_live else ""
    return results_card(which_setup(lab) + seeds_summary(*batch.value, lab.runs) + hint, batch.problem)


def _open_nearest_distance(bench: Workbench, x: float) -> None:
    moons = MoonBench.of(bench)
    moons.open_run(distance=min(moons.lab.distances, key=lambda distance: abs(distance - x)))


def _sweep_charts(results: Results, display: Display) -> list[Row]:
    """The test errors, and the share of runs with a clean epoch."""
    lab = results.document.moons
    sweep, label = results.request(sweep_of(lab)).value, active_label(lab)
    if sweep is None:
        return []
    both = cache(partial(sweep_charts, *sweep))

    def chart(index: int) -> ChartExhibit:
        return ChartExhibit(
            (sweep, label),
            lambda: labelled(both()[index], label),
            lab.setup.distance,
            on_click=_open_nearest_distance,
        )

    return [Row([chart(0)], 3), Row([chart(1)], 2)]


def _sweep_card(results: Results, display: Display) -> list[Row]:
    lab = results.document.moons
    sweep = results.request(sweep_of(lab))
    if sweep.value is None:
        return []
    hint = quiet(tr("Click a chart to open a run at that distance.")) if display.is_live else ""
    return results_card(which_setup(lab) + sweep_summary(sweep.value.rows, lab) + hint, sweep.problem)


_view = partial(View, title=lambda: tr("Results"), inputs=lambda results: results.document.moons)

RESULT = _view(id="moon-result", content=partial(_about_the_runs, result))
MOONS = _view(id="moons", title=lambda: tr("Double moon"), content=_moons, panel=LiveMoons, card=RESULT)
ALL_FIGURES = _view(
    id="moon-numbers",
    title=lambda: tr("All figures"),
    content=partial(_about_the_runs, results_table),
    panel=WordsPanel,
)
STUDIES = {
    Study.RUN: _view(
        id="learning-curves",
        title=lambda: tr("Learning curve"),
        content=_learning_curves,
        card=RESULT,
        only_looks=True,
    ),
    Study.SEEDS: _view(
        id="seeds",
        title=lambda: tr("By seed"),
        content=_seed_charts,
        card=_view(id="seeds-summary", content=_seeds_card),
    ),
    Study.SWEEP: _view(
        id="sweep",
        title=lambda: tr("By distance"),
        content=_sweep_charts,
        card=_view(id="sweep-summary", content=_sweep_card),
    ),
    Study.PUZZLES: _view(id="puzzles", title=lambda: tr("Two puzzles"), content=_puzzles),
}


def moon_arrangement(document: Document, keeps_moons: bool = False) -> Arrangement:
    """The moons get the room. The rest goes beside one set-up, or under two.

    The charts of many runs take their place, unless it `keeps_moons`.
    """
    lab = document.moons
    study, curves = STUDIES[lab.study], STUDIES[Study.RUN]
    if lab.study in (Study.SEEDS, Study.SWEEP):
        if keeps_moons and study.card:
            return Arrangement(MOONS, study.card, study, 0.5, heights=(3, 2, 1), under=(study.card,))
        return Arrangement(study, study.card, None, 0.6)
    if lab.study is Study.PUZZLES:
        return Arrangement(MOONS, study, curves, 0.55, heights=(1, 4, 2))
    if len(lab.setups) > 1:
        return Arrangement(MOONS, RESULT, curves, 1, heights=(3, 2, 2), under=(RESULT, curves))
    return Arrangement(MOONS, RESULT, curves, 0.68, heights=(1, 1, 1))
