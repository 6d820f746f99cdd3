"""The Curves tab: one measure of the run at a time, with the cursor marked."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from perceptron_app.controls.basic import button, column, row
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.train.figures.charts import measure_names, shows_error_shares
from perceptron_app.features.train.tab_exhibits import curves_plot
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.state.derived import JobReason
from perceptron_app.state.judging import shown_error_curves
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import quiet
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.view import Measure
from perceptron_engine.runs.timeline import Unit


class CurvesPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.buttons = {
            key: button(name, partial(self._choose, key)) for key, name in measure_names().items()
        }
        for widget in self.buttons.values():
            widget.setCheckable(True)
        self.losses = QCheckBox(tr("Compare the three losses"))
        self.losses.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.losses.clicked.connect(lambda is_on: self._choose(Measure.LOSSES if is_on else Measure.LOSS))
        self.retry = button(tr("Run again"), bench.retry)
        self.pocket = FlowingText(self.look, tr("pocket"))
        self.chart = ChartView(self.look)
        self.chart.pressed.connect(self._jump)
        self.setLayout(
            column(
                row(*self.buttons.values(), None, gap=4),
                self.retry,
                (self.chart, 1),
                self.losses,
                self.pocket,
                margin=8,
                gap=4,
            )
        )

    @property
    def _unit(self) -> Unit:
        if shows_error_shares(self.bench.board):
            return Unit.VISIT
        return Unit.EPOCH if self.bench.board.view.measure is Measure.EPOCHS else Unit.UPDATE

    def _choose(self, measure: Measure) -> None:
        self.bench.look(measure=measure)

    def _jump(self, x: float) -> None:
        run = self.bench.run.value
        if run and self.bench.board.view.measure is not Measure.LOSSES:  # Its axis is not a time.
            self.bench.playback.to_visit(run.place(self._unit, round(x)))

    def _problem(self) -> Exception | None:
        bench = self.bench
        if bench.board.view.measure is Measure.LOSSES:
            return None
        if shows_error_shares(bench.board):
            errors = shown_error_curves(bench)
            return errors.problem if errors else None
        return bench.findings.curves(bench.frame.run).problem if bench.frame else None

    def refresh(self) -> None:
        chosen = self.bench.board.view.measure
        self.losses.setChecked(chosen is Measure.LOSSES)
        if chosen is Measure.LOSSES:
            chosen = Measure.LOSS
        self.losses.setVisible(chosen is Measure.LOSS and not self.bench.is_on_stage)
        for measure, widget in self.buttons.items():
            widget.setChecked(measure is chosen)
        frame = self.bench.frame
        problem = self._problem()
        self.retry.setVisible(isinstance(problem, Refusal) and problem.reason is JobReason.CANCELLED)
        pocket = self.bench.findings.pocket()
        self.pocket.setVisible(pocket is not None)
        if pocket and frame:
            best = presenter_of(frame.settings).weights_text(
                pocket.after(frame.updates).weights, frame.samples
            )
            self.pocket.show_html(quiet(tr("In the pocket: {weights}", weights=best)))
        if frame:
            plot = curves_plot(self.bench, frame)
            self.chart.follow(plot.source, plot.make, plot.cursor)
        else:
            self.chart.follow(None, lambda: None)
