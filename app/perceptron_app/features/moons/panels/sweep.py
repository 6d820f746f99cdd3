"""Test error and convergence against the distance between the moons."""

from functools import partial
from typing import Any

from perceptron_app.controls.basic import column
from perceptron_app.controls.form import DECIMAL, WHOLE, RecordForm
from perceptron_app.controls.job_card import JobCard
from perceptron_app.controls.panel import Panel
from perceptron_app.features.moons.figures import labelled, sweep_charts
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.moons.words import active_label, capped_runs_note, which_setup
from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph, quiet, title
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
        MoonBench.of(self.bench).open_run(
            distance=min(MoonBench.of(self.bench).lab.distances, key=lambda d: abs(d - x))
        )

    def refresh(self) -> None:
        sweep, lab = MoonBench.of(self.bench).sweep().value, MoonBench.of(self.bench).lab
        label = active_label(lab)

        def chart(which: int) -> Chart | None:
            return labelled(sweep_charts(*sweep)[which], label) if sweep else None

        for which, view in enumerate((self.errors, self.converged)):
            view.follow((sweep, label), partial(chart, which), lab.setup.distance)


class SweepSummary(JobCard):
    def refresh(self) -> None:
        derived, lab, html = MoonBench.of(self.bench).sweep(), MoonBench.of(self.bench).lab, ""
        if derived.value:
            html = title(tr("Seeds: {done:,} of {runs:,}", done=len(derived.value.rows), runs=lab.runs))
            html += capped_runs_note([point for row in derived.value.rows for point in row])
            html += paragraph(
                tr("Once the moons overlap, the last weights are wherever the last mistakes left them.")
            )
            if lab.sweep_pocket:
                html += paragraph(tr("The pocket keeps the weights with the fewest training mistakes."))
            html += paragraph(
                tr("Least squares is steady, but errs even where a line could separate the moons.")
            )
            html += quiet(tr("Click a chart to open a run at that distance."))
        self.show_text(html and which_setup(MoonBench.of(self.bench).lab) + html, derived)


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
