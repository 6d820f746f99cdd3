"""The Double moon's Trials tab, and the lines of its runs on the moons."""

from functools import lru_cache, partial

import numpy as np

from perceptron_app.features.train.trials.histogram import Histogram, Quantity, error_among, written_error
from perceptron_app.features.train.trials.state import FIRST_SEED
from perceptron_app.features.train.trials.words import average
from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Kind, Series
from perceptron_app.plot.layers.fan import Fan
from perceptron_app.plot.plotter import DASHED, DOTTED
from perceptron_app.state.results import Computation, Reporter, Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph, quiet
from perceptron_app.views.exhibits import ChartExhibit, Display, Row
from perceptron_app.views.view import View, results_card
from perceptron_engine.base.reasons import translatable
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.studies import MoonLab
from perceptron_engine.repeats.plan import Plan
from perceptron_engine.repeats.results import run_trials

from .charts import band_chart, cap_notes, labelled, note
from .state import Batch, MoonBench, Topic, active_trial, curve_of, seeds_of
from .study_panel import Finding, Findings, StudyPanel
from .words import active_label, runs_so_far, spread_table, study_warnings, which_setup

_MOST_LINES = 20
"""More would fill the gap between the moons."""


@lru_cache(maxsize=1)
def _histograms(batch: Batch, error: Quantity, epoch: Quantity) -> tuple[Histogram, Histogram | None]:
    """Test errors, and the epochs of the runs that converged. Every run’s error counts, as in the book."""
    errors = np.array([100 * result.test_error for result in batch.results])
    epochs = np.array([result.first_clean_epoch or 0 for result in batch.results], float)
    clean = Histogram(epoch, epochs, epochs > 0) if epochs.any() else None
    return Histogram(error, errors, errors >= 0), clean


def _lit_bar(histogram: Histogram, lab: MoonLab, picked: MoonSetup | None) -> int | None:
    return histogram.bar_of_run(lab.setup.seed - FIRST_SEED) if picked == lab.setup else None


def _open_next(histogram: Histogram, bench: Workbench, bar: int) -> None:
    moons = MoonBench.of(bench)
    setup, is_lit = moons.lab.setup, bar == _lit_bar(histogram, moons.lab, moons.picked)
    seed = FIRST_SEED + histogram.next_run(bar, setup.seed - FIRST_SEED if is_lit else None)
    moons.picked = setup.but(seed=seed)
    moons.open_run(seed=seed)
    bench.announce()  # That run may be on show already.


def _about_the_bar(histogram: Histogram, bar: int, lab: MoonLab) -> tuple[str, str]:
    """What its runs did, and which of them is on show."""
    if histogram.quantity.is_percentage:
        html = histogram.bar_sentence(bar)
    else:
        html = paragraph(tr("{runs} converged in epoch {span}.", **histogram.bar_words(bar)))
    in_bar = histogram.runs_in(bar)
    place = int(in_bar[: lab.setup.seed - FIRST_SEED + 1].sum())
    which = quiet(tr("This is number {place:,}. Click again for the next.", place=place))
    return html, which if in_bar.sum() > 1 else ""


def _convergence(batch: Batch) -> str:
    made, converged = len(batch.results), sum(bool(result.first_clean_epoch) for result in batch.results)
    if not batch.setup.traits.stops_when_clean:
        return tr("The runs make a fixed number of passes.")
    if converged == made:
        return tr("All {count:,} converged.", count=made)
    if not converged:
        return tr("None converged.")
    return tr("{converged:,} of {count:,} converged.", converged=converged, count=made)


def _beside_the_book(batch: Batch) -> str:
    if (book := batch.setup.book_figures) is None:
        return ""
    words = tr(
        "{good:,} of {count:,} do as well as the book’s {share}.",
        good=sum(result.test_error <= book.test_error for result in batch.results),
        count=len(batch.results),
        share=written_error(book.test_error),
    )
    return quiet(words)


def _findings(results: Results, picked: MoonSetup | None = None) -> Findings:
    """Histograms of the test error and of any convergence, and the band of learning curves."""
    lab = results.document.moons
    job = results.request(seeds_of(lab))
    trial, label = active_trial(results).value, active_label(lab)
    if (batch := job.value) is None:
        return {}
    run, book = trial.run if trial else None, batch.setup.book_figures
    source, notes = (batch, trial, label), [*([note(label)] if label else []), *cap_notes(batch.results)]
    ending = f"{_convergence(batch)} {runs_so_far(len(batch.results), lab)}"
    warnings = study_warnings(batch.results, job.problem)

    def finding(
        bars: Histogram, meaning: str, remark: str, this: float | None, books: float | None
    ) -> Finding:
        named = ((tr("this run"), this, "ink", DASHED), (tr("the book"), books, "negative", DOTTED))
        marks = [
            Series(name, x, 0, role, dashes, Kind.MARK) for name, x, role, dashes in named if x is not None
        ]
        lit = _lit_bar(bars, lab, picked)
        chart = bars.exhibit(lit, partial(_open_next, bars), source, marks + notes)
        summary = average(bars, meaning, ending) + warnings
        if lit is None:
            return Finding(summary, chart, paragraph(tr("Click a bar to see one of its runs.")), remark)
        return Finding(summary, chart, *_about_the_bar(bars, lit, lab))

    error, epoch = error_among(batch.setup.test_points), Quantity(tr("epochs to converge"))
    errors, epochs = _histograms(batch, error, epoch)
    marked = 100 * run.test_error(run.trace.final) if run else None, 100 * book.test_error if book else None
    findings = {Topic.ERROR: finding(errors, tr("test error on average"), _beside_the_book(batch), *marked)}
    if epochs:
        remark = quiet(tr("A run converges when no training point is wrong."))
        marked = run.first_clean_epoch if run else None, book.clean_epoch if book else None
        findings[Topic.CONVERGENCE] = finding(epochs, tr("epochs on average"), remark, *marked)
    curve = curve_of(results, lab.active)
    band = ChartExhibit(
        (source, curve.run if curve else None),
        lambda: labelled(band_chart(batch.setup, batch.results, curve), label),
    )
    return findings | {Topic.CURVES: Finding(findings[Topic.ERROR].summary, band, "", "")}


def trials_content(results: Results, display: Display) -> list[Row]:
    charts = [finding.chart for finding in _findings(results).values()]
    return [Row(charts[:-1]), Row(charts[-1:])] if charts else []


def trials_card(results: Results, display: Display) -> list[Row]:
    lab = results.document.moons
    batch, errors = results.request(seeds_of(lab)).value, _findings(results).get(Topic.ERROR)
    if batch is None or errors is None:
        return []
    spread = spread_table(batch.setup, batch.results)
    return results_card(which_setup(lab) + errors.summary + spread + errors.remark, None)


def trials_panel(bench: Workbench, view: View) -> StudyPanel:
    moons = MoonBench.of(bench)
    topics = {Topic.ERROR: tr("Test error"), Topic.CONVERGENCE: tr("Epochs"), Topic.CURVES: tr("Curves")}
    return StudyPanel(
        bench, view, tr("with other points"), topics, lambda results: _findings(results, moons.picked)
    )


def fan_of(results: Results) -> Fan | None:
    """The first runs' lines. None if the learner has no line, or each run normalises in its own way."""
    lab = results.document.moons
    setup, runs = lab.setup.but(seed=FIRST_SEED), min(lab.runs, _MOST_LINES)
    if not setup.traits.base.has_line or setup.is_normalised:
        return None

    def work(job: Reporter) -> Fan | None:
        lines = run_trials(Plan.of_fresh_points(setup, setup.settings()), runs, job.report).lines
        return None if lines is None else Fan(np.roll(lines, 1, axis=1), np.zeros(len(lines), bool))

    title = translatable("Running the trials")
    return results.request(Computation("moon-lines", title, (setup, runs), work, uses_points=False)).value
