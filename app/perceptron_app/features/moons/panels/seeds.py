"""The same set-up over many seeds: what is typical, and what is luck."""

from collections.abc import Callable
from functools import partial

from perceptron_app.controls.basic import column, row
from perceptron_app.controls.job_card import JobCard
from perceptron_app.controls.panel import Panel
from perceptron_app.features.moons.exhibits import clean_epoch, error_percent, seed_charts, seeds_text
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.i18n import tr
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import quiet
from perceptron_engine.moons.studies import SeedResult

Measure = Callable[[SeedResult], float | None]


class SeedCharts(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        self.band, *self.histograms = (ChartView(self.look) for _ in range(3))
        for view, measure in zip(self.histograms, (error_percent, clean_epoch), strict=True):
            view.clicked.connect(partial(self._open, measure))
        self.setLayout(column((self.band, 1), (row(*self.histograms), 1), margin=8))

    def _open(self, measure: Measure, x: float) -> None:
        """Open the run whose measure is nearest to x."""
        moons = MoonBench.of(self.bench)
        batch = moons.batch().value
        if batch is None:
            return
        gaps = {run.seed: abs(value - x) for run in batch.results if (value := measure(run)) is not None}
        if gaps:
            moons.open_run(seed=min(gaps, key=gaps.__getitem__))

    def refresh(self) -> None:
        for view, plot in zip((self.band, *self.histograms), seed_charts(self.bench), strict=True):
            view.follow(plot.source, plot.make, plot.cursor)


class SeedSummary(JobCard):
    def refresh(self) -> None:
        html = seeds_text(self.bench)
        if html:
            html += quiet(tr("Click a bar to open one of its runs."))
        self.show_text(html, MoonBench.of(self.bench).batch())
