"""Test error and convergence against the distance between the moons."""

from typing import Any

from perceptron_app.controls.basic import column
from perceptron_app.controls.form import DECIMAL, WHOLE, RecordForm
from perceptron_app.controls.job_card import JobCard
from perceptron_app.controls.panel import Panel
from perceptron_app.features.moons.exhibits import sweep_plots, sweep_text
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.i18n import tr
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import quiet
from perceptron_engine.moons.studies import Study


class SweepCharts(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        self.errors, self.converged = ChartView(self.look), ChartView(self.look)
        for view in (self.errors, self.converged):
            view.clicked.connect(self._open)
        self.setLayout(column((self.errors, 3), (self.converged, 2), margin=8))

    def _open(self, x: float) -> None:
        moons = MoonBench.of(self.bench)
        moons.open_run(distance=min(moons.lab.distances, key=lambda distance: abs(distance - x)))

    def refresh(self) -> None:
        for view, plot in zip((self.errors, self.converged), sweep_plots(self.bench), strict=True):
            view.follow(plot.source, plot.make, plot.cursor)


class SweepSummary(JobCard):
    def refresh(self) -> None:
        html = sweep_text(self.bench)
        if html:
            html += quiet(tr("Click a chart to open a run at that distance."))
        self.show_text(html, MoonBench.of(self.bench).sweep())


class StudyOptions(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        form = self.form = RecordForm(lambda: MoonBench.of(bench).lab, self._change)
        form.add_text("runs", tr("Seeds"), WHOLE)
        form.add_text("sweep_from", tr("From distance"), DECIMAL)
        form.add_text("sweep_to", tr("To distance"), DECIMAL)
        form.add_text("sweep_distances", tr("Distances"), WHOLE)
        form.add_check("sweep_pocket", tr("With the pocket (slower)"))
        self.setLayout(column(form, margin=10))

    def _change(self, changes: dict[str, Any]) -> None:
        MoonBench.of(self.bench).edit(MoonBench.of(self.bench).lab.but(**changes))

    def refresh(self) -> None:
        if self.form.refresh():
            for key in list(self.form.fields)[1:]:
                self.form.show_field(key, MoonBench.of(self.bench).lab.study is Study.SWEEP)
