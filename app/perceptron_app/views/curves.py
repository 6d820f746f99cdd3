"""The Curves tab: one measure of the run at a time, with the cursor marked."""

from functools import partial

from perceptron_engine.trace import Unit

from ..controls.basic import button, column, row
from ..controls.panel import Panel
from ..i18n import tr
from ..plot.chart_view import ChartView
from ..plot.run_charts import Measure, measure_names, run_chart
from ..state.workbench import Workbench


class CurvesPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.buttons = {
            key: button(name, partial(self._choose, key)) for key, name in measure_names().items()
        }
        for widget in self.buttons.values():
            widget.setCheckable(True)
        self.retry = button(tr("Run again"), bench.retry)
        self.chart = ChartView(self.look)
        self.chart.pressed.connect(self._jump)
        self.setLayout(
            column(row(*self.buttons.values(), None, gap=4), self.retry, (self.chart, 1), margin=8, gap=4)
        )
        self._measure = Measure.WEIGHTS

    @property
    def _unit(self) -> Unit:
        return Unit.EPOCH if self._measure is Measure.EPOCHS else Unit.UPDATE

    def _choose(self, measure: Measure) -> None:
        self._measure = measure
        self.refresh()

    def _jump(self, x: float) -> None:
        if trace := self.bench.run.value:
            self.bench.playback.to_visit(trace.place(self._unit, round(x)))

    def refresh(self) -> None:
        for measure, widget in self.buttons.items():
            widget.setChecked(measure is self._measure)
        frame = self.bench.frame
        derived = self.bench.curves(frame.trace) if frame else None
        curves = derived.value if derived else None
        self.retry.setVisible(bool(derived and derived.was_cancelled))
        pocket, measure = self.bench.pocket(), self._measure
        cursor = None
        if frame:
            cursor = frame.step.epoch if frame.step and self._unit is Unit.EPOCH else frame.updates
        self.chart.follow(
            (curves, pocket, measure), lambda: run_chart(measure, curves, pocket) if curves else None, cursor
        )
