"""The pictures and cards of the Double moon page."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from perceptron_app.export.exhibits import Card, ChartPlot, Display, Exhibits, FigurePlot, Row
from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.state.results import Results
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
from .state import Batch, Trial, seeds_of, shown_epoch, sweep_of, trial_of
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


def moon_plots(results: Results, display: Display) -> list[FigurePlot]:
    lab, trials = results.document.moons, _ready_trials(results)
    setups = [trial.run.setup for trial in trials.values()]
    plots = []
    for letter, name in zip("AB", lab.names, strict=False):
        plot_name = f"{tr('Double moon')} {letter}"
        bounds = display.bounds.get(plot_name, moon_bounds(lab.setups))
        if trial := trials.get(name):
            label = setup_label(name, trial.run.setup, setups)
            figure = moon_figure(trial.run, lab.shown_epoch, bounds, label)
            if lab.study is Study.PUZZLES:
                figure.add(Role.LABELS, farthest_point, run=trial.run)
        else:
            figure = Figure(bounds)
        plots.append(FigurePlot(plot_name, figure))
    return plots


def learning_plot(results: Results) -> ChartPlot:
    runs = {name: trial.run for name, trial in _ready_trials(results).items()}
    epoch = shown_epoch(results.document.moons, results)
    return ChartPlot(runs, lambda: learning_chart(runs) if runs else None, epoch)


def run_text(results: Results, is_brief: bool = False) -> str:
    lab, trials = results.document.moons, _ready_trials(results)
    active = trials.get(lab.names[lab.active])
    if active is None:
        return ""
    if lab.study is Study.PUZZLES:
        return which_setup(lab) + puzzles(active.run)
    if is_brief:
        return key_numbers(dict(trials), lab.shown_epoch)
    return results_table(dict(trials), lab.shown_epoch)


def error_percent(result: SeedResult) -> float:
    return 100 * result.test_error


def clean_epoch(result: SeedResult) -> int | None:
    return result.first_clean_epoch


def _band(batch: Batch, run: MoonRun | None) -> Chart:
    return band_chart(batch.setup, batch.results, run)


def _error_histogram(batch: Batch, run: MoonRun | None) -> Chart:
    values = np.array([error_percent(result) for result in batch.results])
    book = batch.setup.book_figures
    this_error = 100 * run.test_error(run.trace.final) if run else None
    book_error = 100 * book.test_error if book else None
    grain = 100 / batch.setup.test_points
    return histogram(tr("Runs"), tr("test error, %"), values, grain, this_error, book_error, batch.results)


def _epoch_histogram(batch: Batch, run: MoonRun | None) -> Chart:
    values = np.array([epoch for epoch in map(clean_epoch, batch.results) if epoch is not None], float)
    book = batch.setup.book_figures
    this_epoch = run.first_clean_epoch if run else None
    book_epoch = book.clean_epoch if book else None
    title = tr("Runs") if len(values) else tr("No run had a clean epoch")
    return histogram(title, tr("first clean epoch"), values, 1, this_epoch, book_epoch, batch.results)


def seed_charts(results: Results) -> list[ChartPlot]:
    """The band of learning curves, and histograms of the test error and the first clean epoch."""
    lab = results.document.moons
    batch = results.request(seeds_of(lab)).value
    trial = results.request(trial_of(lab, lab.active)).value
    label = active_label(lab)

    def make(build: Callable[[Batch, MoonRun | None], Chart]) -> Chart | None:
        if batch is None:
            return None
        return labelled(build(batch, trial.run if trial else None), label)

    builders = (_band, _error_histogram, _epoch_histogram)
    return [ChartPlot((batch, trial, label), cache(partial(make, build))) for build in builders]


def seeds_text(results: Results) -> str:
    lab = results.document.moons
    batch = results.request(seeds_of(lab)).value
    return which_setup(lab) + seeds_summary(*batch, lab.runs) if batch else ""


def sweep_plots(results: Results) -> list[ChartPlot]:
    """The test errors, and the share of runs with a clean epoch."""
    lab = results.document.moons
    sweep, label = results.request(sweep_of(lab)).value, active_label(lab)
    both_charts = cache(lambda: sweep_charts(*sweep) if sweep else None)

    def make(index: int) -> Chart | None:
        charts = both_charts()
        return labelled(charts[index], label) if charts else None

    return [ChartPlot((sweep, label), partial(make, index), lab.setup.distance) for index in range(2)]


def sweep_text(results: Results) -> str:
    lab = results.document.moons
    sweep = results.request(sweep_of(lab)).value
    return which_setup(lab) + sweep_summary(sweep.rows, lab) if sweep else ""


def _run_exhibits(results: Results, display: Display) -> Exhibits:
    """The moons get the room. The rest goes beside one set-up, or under two."""
    moons = moon_plots(results, display)
    is_puzzle = results.document.moons.study is Study.PUZZLES
    rest: list[Row] = []
    if display.card:
        rest.append(Row([Card(tr("Results"), run_text(results, is_brief=True))], 4 if is_puzzle else 1))
    if display.panel:
        rest.append(Row([learning_plot(results)], 2))
    if len(moons) == 1 or is_puzzle or not rest:
        return Exhibits([Row(moons)], rest, main_share=0.55 if is_puzzle else 0.68)
    return Exhibits([Row(moons, 2), Row([row.exhibits[0] for row in rest])])


def moon_exhibits(results: Results, display: Display) -> Exhibits:
    study = results.document.moons.study
    if study is Study.SEEDS:
        band, *histograms = seed_charts(results)
        main, text = [Row([band]), Row(histograms)], seeds_text
    elif study is Study.SWEEP:
        errors, converged = sweep_plots(results)
        main, text = [Row([errors], 3), Row([converged], 2)], sweep_text
    else:
        return _run_exhibits(results, display)
    beside = [Row([Card(tr("Results"), text(results))])] if display.card else []
    return Exhibits(main, beside, main_share=0.6)
