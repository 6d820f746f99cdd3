"""The Double moon page's studies, each a picture with a card."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import quiet
from perceptron_app.views.exhibits import ChartExhibit, Display, FigureExhibit, Row
from perceptron_app.views.view import Arrangement, View, results_card
from perceptron_engine.document.document import Document
from perceptron_engine.moons.experiment import MoonRun
from perceptron_engine.moons.studies import SeedResult, Study

from .figures import (
    band_chart,
    farthest_point,
    histogram,
    labelled,
    learning_chart,
    moon_bounds,
    moon_figure,
    sweep_charts,
)
from .state import Batch, MoonBench, Trial, seeds_of, shown_epoch, sweep_of, trial_of
from .words import (
    active_label,
    key_numbers,
    puzzles,
    results_table,
    seeds_summary,
    setup_label,
    sweep_summary,
    which_setup,
)


def _ready_trials(results: Results) -> dict[str, Trial]:
    """The trials that have a result, by the name of their set-up."""
    lab = results.document.moons
    trials = {name: results.request(trial_of(lab, index)).value for index, name in enumerate(lab.names)}
    return {name: trial for name, trial in trials.items() if trial}


def _moons(results: Results, display: Display) -> list[Row]:
    lab, trials = results.document.moons, _ready_trials(results)
    setups, bounds = [trial.run.setup for trial in trials.values()], moon_bounds(lab.setups)
    exhibits = []
    for letter, name in zip("AB", lab.names, strict=False):
        if trial := trials.get(name):
            label = setup_label(name, trial.run.setup, setups)
            figure = moon_figure(trial.run, lab.shown_epoch, bounds, label)
            if lab.study is Study.PUZZLES:
                figure.add(Role.LABELS, farthest_point, run=trial.run)
        else:
            figure = Figure(bounds)
        exhibits.append(FigureExhibit(f"{tr('Double moon')} {letter}", figure))
    return [Row(exhibits)]


def _show_epoch(bench: Workbench, epoch: float) -> None:
    MoonBench.of(bench).show_epoch(round(epoch))


def _learning_curves(results: Results, display: Display) -> list[Row]:
    runs = {name: trial.run for name, trial in _ready_trials(results).items()}
    epoch = shown_epoch(results.document.moons, results)
    chart = ChartExhibit(tuple(runs.items()), partial(learning_chart, runs), epoch, _show_epoch)
    return [Row([chart])] if runs else []


def _run_card(results: Results, display: Display, is_brief: bool) -> list[Row]:
    lab, trials = results.document.moons, _ready_trials(results)
    active = results.request(trial_of(lab, lab.active))
    if active.value is None:
        return []
    if lab.study is Study.PUZZLES:
        return results_card(which_setup(lab) + puzzles(active.value.run), active.problem)
    write = key_numbers if is_brief else results_table
    return results_card(write(dict(trials), lab.shown_epoch), active.problem)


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
    title = tr("Runs") if len(values) else tr("No run had a clean epoch")
    return histogram(title, tr("first clean epoch"), values, 1, this_epoch, book_epoch, batch.results)


def _open_nearest_seed(measure: Callable[[SeedResult], float | None], bench: Workbench, x: float) -> None:
    moons = MoonBench.of(bench)
    batch = moons.batch().value
    runs = batch.results if batch else []
    if gaps := {run.seed: abs(value - x) for run in runs if (value := measure(run)) is not None}:
        moons.open_run(seed=min(gaps, key=gaps.__getitem__))


def _seed_charts(results: Results, display: Display) -> list[Row]:
    """The band of learning curves, and histograms of the test error and the first clean epoch."""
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

    histograms = [chart(_error_histogram, _error_percent), chart(_epoch_histogram, _clean_epoch)]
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

ALL_NUMBERS = _view(id="moon-numbers", content=partial(_run_card, is_brief=False))
_KEY_NUMBERS = _view(id="moon-key-numbers", content=partial(_run_card, is_brief=True))
LEARNING_CURVES = _view(id="learning-curves", content=_learning_curves, card=_KEY_NUMBERS, only_looks=True)
STUDIES = {
    Study.RUN: _view(id="moons", title=lambda: tr("One run"), content=_moons, card=_KEY_NUMBERS),
    Study.PUZZLES: _view(id="puzzles", title=lambda: tr("Two puzzles"), content=_moons, card=_KEY_NUMBERS),
    Study.SEEDS: _view(
        id="seeds",
        title=lambda: tr("Over seeds"),
        content=_seed_charts,
        card=_view(id="seeds-summary", content=_seeds_card),
    ),
    Study.SWEEP: _view(
        id="sweep",
        title=lambda: tr("Over distance"),
        content=_sweep_charts,
        card=_view(id="sweep-summary", content=_sweep_card),
    ),
}


def moon_arrangement(document: Document) -> Arrangement:
    """The moons get the room. The rest goes beside one set-up, or under two."""
    lab = document.moons
    study = STUDIES[lab.study]
    if lab.study in (Study.SEEDS, Study.SWEEP):
        return Arrangement(study, study.card, None, 0.6)
    if lab.study is Study.PUZZLES:
        return Arrangement(study, study.card, LEARNING_CURVES, 0.55, heights=(1, 4, 2))
    under = (_KEY_NUMBERS, LEARNING_CURVES) if len(lab.setups) > 1 else ()
    return Arrangement(study, study.card, LEARNING_CURVES, 0.68, heights=(2, 1, 2), under=under)
