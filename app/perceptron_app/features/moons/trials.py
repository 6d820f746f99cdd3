"""The Double moon's Trials tab. The lit bar is the one that holds the run on show."""

from functools import lru_cache, partial

import numpy as np

from perceptron_app.features.train.trials.histogram import Histogram, Quantity, error_among
from perceptron_app.features.train.trials.state import FIRST_SEED, streamed
from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Kind, Series
from perceptron_app.plot.layers.fan import Fan
from perceptron_app.plot.plotter import DASHED, DOTTED
from perceptron_app.state.results import Computation, Reporter, Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph, quiet
from perceptron_app.views.exhibits import ChartExhibit, Display, Row
from perceptron_app.views.view import results_card
from perceptron_engine.base.reasons import translatable
from perceptron_engine.moons.studies import MoonLab
from perceptron_engine.repeats.plan import Plan
from perceptron_engine.repeats.results import Trials

from .charts import band_chart, cap_notes, labelled, note
from .state import Batch, MoonBench, curve_of, seeds_of, trial_of
from .words import active_label, seeds_summary, which_setup


def _both(batch: Batch) -> tuple[Histogram, Histogram | None]:
    """Test errors and first clean epochs. Every run’s error counts, as in the book."""
    return _histograms(batch, error_among(batch.setup.test_points), Quantity(tr("first clean epoch")))


@lru_cache(maxsize=1)
def _histograms(batch: Batch, error: Quantity, epoch: Quantity) -> tuple[Histogram, Histogram | None]:
    errors = np.array([100 * result.test_error for result in batch.results])
    epochs = np.array([result.first_clean_epoch or 0 for result in batch.results], float)
    clean = Histogram(epoch, epochs, epochs > 0) if epochs.any() else None
    return Histogram(error, errors, errors >= 0), clean


def _bar_on_show(histogram: Histogram, lab: MoonLab) -> int | None:
    return histogram.bar_of_run(lab.setup.seed - FIRST_SEED)


def _open_next(histogram: Histogram, bench: Workbench, bar: int) -> None:
    moons = MoonBench.of(bench)
    is_lit = bar == _bar_on_show(histogram, moons.lab)
    after = moons.lab.setup.seed - FIRST_SEED if is_lit else None
    moons.open_run(seed=FIRST_SEED + histogram.next_run(bar, after))


def trials_charts(results: Results, display: Display) -> list[Row]:
    """Histograms of the test error and of any first clean epochs, and the band of learning curves."""
    lab = results.document.moons
    batch = results.request(seeds_of(lab)).value
    trial, label = results.request(trial_of(lab, lab.active)).value, active_label(lab)
    if batch is None:
        return []
    run, book = trial.run if trial else None, batch.setup.book_figures
    source, notes = (batch, trial, label), [*([note(label)] if label else []), *cap_notes(batch.results)]

    def exhibit(histogram: Histogram, this: float | None, books: float | None) -> ChartExhibit:
        named = ((tr("this run"), this, "ink", DASHED), (tr("the book"), books, "negative", DOTTED))
        marks = [
            Series(name, x, 0, role, dashes, Kind.MARK) for name, x, role, dashes in named if x is not None
        ]
        lit = _bar_on_show(histogram, lab)
        return histogram.exhibit(lit, partial(_open_next, histogram), source, marks + notes)

    errors, epochs = _both(batch)
    this_error = 100 * run.test_error(run.trace.final) if run else None
    histograms = [exhibit(errors, this_error, 100 * book.test_error if book else None)]
    if epochs:
        histograms.append(
            exhibit(epochs, run.first_clean_epoch if run else None, book.clean_epoch if book else None)
        )
    curve = curve_of(results, lab.active)
    band = ChartExhibit(
        (source, curve.run if curve else None),
        lambda: labelled(band_chart(batch.setup, batch.results, curve), label),
    )
    return [Row(histograms), Row([band])]


def trials_card(results: Results, display: Display) -> list[Row]:
    lab = results.document.moons
    batch = results.request(seeds_of(lab))
    if batch.value is None:
        return []
    errors, _ = _both(batch.value)
    of_errors = paragraph(f"<b>{tr('Test error')}</b> &nbsp;{errors.range_sentence()}")
    if display.is_live and (bar := _bar_on_show(errors, lab)) is not None:
        of_errors += errors.bar_sentence(bar)
    html = which_setup(lab) + seeds_summary(batch.value.setup, batch.value.results, lab.runs, of_errors)
    hint = (
        quiet(tr("Click a bar to open one of its runs, and again for the next.")) if display.is_live else ""
    )
    return results_card(html + hint, batch.problem)


def _lines_of(lab: MoonLab) -> Computation[Trials]:
    setup = lab.setup.but(seed=FIRST_SEED)

    def work(job: Reporter) -> Trials:
        return streamed(Plan.of_fresh_points(setup, setup.settings()), lab.runs, job)

    title = translatable("Running the trials")
    return Computation("moon-lines", title, (setup, lab.runs), work, uses_points=False)


@lru_cache(maxsize=1)
def _fan(trials: Trials, errors: Histogram, bar: int | None) -> Fan | None:
    if trials.lines is None:
        return None
    lit = errors.runs_in(bar)[: len(trials)]
    return Fan(np.roll(trials.lines[: len(lit)], 1, axis=1), lit)


def fan_of(results: Results) -> Fan | None:
    """None if the learner has no line, or when each run normalises its points in its own way."""
    lab = results.document.moons
    if not lab.setup.traits.base.has_line or lab.setup.is_normalised:
        return None
    trials, batch = results.request(_lines_of(lab)).value, results.request(seeds_of(lab)).value
    if trials is None or batch is None:
        return None
    errors, _ = _both(batch)
    return _fan(trials, errors, _bar_on_show(errors, lab))
