"""The Curves tab: one measure of the run at a time, with the cursor marked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from perceptron_app.controls.basic import button, column, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.train.figures import charts
from perceptron_app.features.train.words.caption import side_name
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.chart import Chart
from perceptron_app.state.computations import curves_of, shown_pocket
from perceptron_app.state.error_counts import shown_error_curves
from perceptron_app.state.results import Computation, Results, both_sides
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import quiet
from perceptron_app.views.exhibits import Card, ChartExhibit, Display, Row
from perceptron_app.views.view import View
from perceptron_engine.document.view import Measure
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.timeline import Unit


def _jump(unit: Unit, bench: Workbench, count: float) -> None:
    if run := bench.run.value:
        bench.playback.to_visit(run.place(unit, round(count)))


def _losses(results: Results, frame: AnyFrame) -> ChartExhibit | None:
    """On the worker, since it scores every point."""
    from perceptron_app.features.train.figures.losses import losses_plot

    inputs = (frame.run, frame.visit, frame.is_testing)
    losses = Computation("losses", "", inputs, lambda job: losses_plot(frame))
    return results.request(losses).value


def _error_shares(results: Results, frame: AnyFrame) -> ChartExhibit | None:
    sides = both_sides(results) if results.document.board.rival else [results]
    found = [(side, shown_error_curves(side)) for side in sides]
    named = [(side_name(side), result.value) for side, result in found if result and result.value]
    if len(named) < len(sides):
        return None
    if len(sides) == 2:
        make = partial(charts.compared_error_chart, named)
    else:
        make = partial(charts.error_chart, named[0][1])
    return ChartExhibit(named, make, frame.visit, partial(_jump, Unit.VISIT))


def _chart(results: Results, frame: AnyFrame) -> ChartExhibit | None:
    board = results.document.board
    measure = board.view.measure
    if measure is Measure.LOSSES:
        return _losses(results, frame)
    if charts.shows_error_shares(board):
        return _error_shares(results, frame)
    curves, pocket = results.request(curves_of(frame.run)).value, shown_pocket(results)
    if curves is None:
        return None
    unit = Unit.EPOCH if measure is Measure.EPOCHS else Unit.UPDATE
    cursor = frame.step.epoch if frame.step and unit is Unit.EPOCH else frame.updates
    make = partial(charts.run_chart, measure, curves, pocket)
    return ChartExhibit((curves, pocket, measure), make, cursor, partial(_jump, unit))


def _under_buttons(make: Callable[[], Chart]) -> Chart:
    """Without a title that only repeats the chosen button."""
    chart = make()
    return replace(chart, title="") if chart.title in charts.measure_names().values() else chart


def _content(results: Results, display: Display) -> list[Row]:
    frame = results.frame
    if frame is None or (chart := _chart(results, frame)) is None:
        return []
    if display.is_live:
        chart = replace(chart, make=partial(_under_buttons, chart.make))
    rows = [Row([chart])]
    if display.is_live and (pocket := shown_pocket(results)):
        best = presenter_of(frame.settings).weights_text(pocket.after(frame.updates).weights, frame.samples)
        words = quiet(tr("In the pocket: {weights}", weights=best))
        rows.append(Row([Card(tr("pocket"), words, is_on_slides=False)]))
    return rows


def _inputs(results: Results) -> object:
    board = results.document.board
    return results.frame, board.view.measure, board.settings, board.test, board.rival, board.rival_is_left


class MeasureButtons(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.buttons = {
            key: button(name, partial(self._choose, key)) for key, name in charts.measure_names().items()
        }
        for widget in self.buttons.values():
            widget.setCheckable(True)
        quiet_ink = self.look.colours.quiet
        self.setStyleSheet(
            f"QPushButton {{ padding-left: {self.look.px(5)}px; padding-right: {self.look.px(5)}px; }}"
            f"QPushButton:!checked:!hover {{ background: transparent; color: {quiet_ink}; }}"
        )
        self.losses = QCheckBox(tr("Compare the three losses"))
        self.losses.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.losses.clicked.connect(lambda is_on: self._choose(Measure.LOSSES if is_on else Measure.LOSS))
        self.setLayout(column(row(*self.buttons.values(), None, gap=2), self.losses, gap=4))

    def _choose(self, measure: Measure) -> None:
        self.bench.look(measure=measure)
        self.refresh()  # A click on the chosen button has unchecked it.

    def refresh(self) -> None:
        chosen = self.bench.board.view.measure
        self.losses.setChecked(chosen is Measure.LOSSES)
        if chosen is Measure.LOSSES:
            chosen = Measure.LOSS
        self.losses.setVisible(chosen is Measure.LOSS and not self.bench.mode.is_on_stage)
        for measure, widget in self.buttons.items():
            widget.setChecked(measure is chosen)


CURVES = View(
    id="curves",
    title=lambda: tr("Curves"),
    content=_content,
    inputs=_inputs,
    controls=MeasureButtons,
    only_looks=True,
)
