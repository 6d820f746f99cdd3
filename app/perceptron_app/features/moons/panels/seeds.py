"""The same set-up over many seeds: what is typical, and what is luck."""

from collections.abc import Callable
from functools import partial

import numpy as np

from perceptron_app.controls.basic import column, row
from perceptron_app.controls.job_card import JobCard
from perceptron_app.controls.panel import Panel
from perceptron_app.features.moons.figures import band_chart, histogram, labelled
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.moons.words import active_label, seeds_summary, which_setup
from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import quiet
from perceptron_engine.moons.studies import SeedResult

Measure = Callable[[SeedResult], float | None]
_MEASURES: tuple[Measure, Measure] = (
    lambda result: 100 * result.test_error,
    lambda result: result.first_clean_epoch,
)


class SeedCharts(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        self.band, *self.histograms = (ChartView(self.look) for _ in range(3))
        for view, measure in zip(self.histograms, _MEASURES, strict=True):
            view.clicked.connect(partial(self._open, measure))
        self.setLayout(column((self.band, 1), (row(*self.histograms), 1), margin=8))

    def _open(self, measure: Measure, x: float) -> None:
        batch = MoonBench.of(self.bench).batch().value
        gaps = {
            r.seed: abs(value - x)
            for r in (batch.results if batch else ())
            if (value := measure(r)) is not None
        }
        if gaps:
            MoonBench.of(self.bench).open_run(seed=min(gaps, key=gaps.__getitem__))

    def refresh(self) -> None:
        moons = MoonBench.of(self.bench)
        batch, trial = moons.batch().value, moons.trial(moons.lab.active).value

        def chart(which: int) -> Chart | None:
            if batch is None:
                return None
            (setup, results), run = batch, trial.run if trial else None
            if which == 0:
                return band_chart(setup, results, run)
            values = np.array(
                [value for value in map(_MEASURES[which - 1], results) if value is not None], float
            )
            book = setup.book_figures
            if which == 1:
                marks = (
                    100 * run.test_error(run.trace.final) if run else None,
                    100 * book.test_error if book else None,
                )
                return histogram(
                    tr("Runs"), tr("test error, %"), values, 100 / setup.test_points, *marks, results
                )
            title = tr("Runs") if len(values) else tr("No run had a clean epoch")
            marks = (run.first_clean_epoch if run else None, book.clean_epoch if book else None)
            return histogram(title, tr("first clean epoch"), values, 1, *marks, results)

        label = active_label(moons.lab)

        def named(which: int) -> Chart | None:
            plain = chart(which)
            return labelled(plain, label) if plain else None

        for which, view in enumerate((self.band, *self.histograms)):
            view.follow((batch, trial, label), partial(named, which))


class SeedSummary(JobCard):
    def refresh(self) -> None:
        derived, html = MoonBench.of(self.bench).batch(), ""
        if derived.value:
            html = seeds_summary(*derived.value, MoonBench.of(self.bench).lab.runs) + quiet(
                tr("Click a bar to open one of its runs.")
            )
        self.show_text(html and which_setup(MoonBench.of(self.bench).lab) + html, derived)
