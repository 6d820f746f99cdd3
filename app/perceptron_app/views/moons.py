"""Haykin's double-moon experiment."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from perceptron_engine.moons import MoonRun
from perceptron_engine.plane import Bounds

from ..controls.basic import box, button, column, label, row, scrolling
from ..controls.form import DECIMAL, FRACTION, WHOLE, Form, optional
from ..controls.panel import Panel
from ..controls.text_view import FittedText
from ..i18n import explain, tr
from ..plot.chart_view import ChartView
from ..plot.figure import Figure
from ..plot.figure_view import FigureView
from ..plot.moon_figures import learning_chart, moon_bounds, moon_figure
from ..state.editing import fitted_board
from ..state.workbench import Workbench
from ..text.card import outcome
from ..text.markup import paragraph, percent, prose, title


class MoonsPage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._gesture: object = None
        self._run: MoonRun | None = None
        self._bounds: Bounds | None = None
        form = self.form = Form(lambda: bench.document.moons, self._change)
        form.add_text("distance", tr("Distance d"), DECIMAL)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-100, 50)
        self.slider.setAccessibleName(tr("Distance d"))
        self.slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.slider.valueChanged.connect(lambda tenths: self._change({"distance": tenths / 10}))
        form.add_wide(self.slider)
        form.add_text("radius", tr("Radius"), DECIMAL)
        form.add_text("width", tr("Width"), DECIMAL)
        form.add_text("training_points", tr("Training points"), WHOLE)
        form.add_text("test_points", tr("Test points"), WHOLE)
        form.add_text("epochs", tr("Epochs"), WHOLE)
        form.add_text("eta", tr("Rate η"), FRACTION)
        form.add_text("eta_final", tr("Falling to"), optional(FRACTION), tr("constant"))
        form.add_text("seed", tr("Seed"), WHOLE)
        self.send = button(tr("Step through in Train"), self._send, kind="primary")
        self.retry = button(tr("Run again"), bench.retry)
        side = box(
            column(
                scrolling(
                    column(label(tr("Set-up"), "heading"), form, self.send, self.retry, None, margin=10)
                )
            )
        )
        side.setFixedWidth(self.look.px(260))
        self.plot = FigureView(self.look, tr("Double moon"))
        self.plot.moved.connect(self._move)
        self.plot.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.chart = ChartView(self.look)
        self.results = FittedText(self.look, tr("Results"))
        below = row((box(column(self.chart, margin=8)), 1), (box(column(self.results, margin=12)), 1))
        self.setLayout(row(side, (column((self.plot, 2), (below, 1)), 1), margin=10))

    def _change(self, changes: dict[str, Any]) -> None:
        document = self.bench.document
        gesture = self._gesture if self.slider.isSliderDown() else None
        self.bench.edit(document.but(moons=document.moons.but(**changes)), gesture)

    def _move(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self.refresh()

    def _send(self) -> None:
        if run := self.bench.moons().current:
            self.bench.load_board(
                fitted_board(run.trace.samples.dataset, run.trace.settings, {"en": "Double moon"})
            )

    def refresh(self) -> None:
        setup, derived = self.bench.document.moons, self.bench.moons()
        self.form.refresh()
        self.slider.blockSignals(True)
        self.slider.setValue(round(setup.distance * 10))
        self.slider.blockSignals(False)
        run, bounds = derived.value, self._bounds or moon_bounds(setup)
        self.send.setEnabled(run is not None)
        self.retry.setVisible(derived.was_cancelled)
        self.plot.show_figure(moon_figure(run, bounds) if run else Figure(bounds))
        if run is not self._run:
            self._run = run
            self.chart.show_chart(learning_chart(run) if run else None)
        if run:
            wrong = len(run.test_mistakes(run.trace.final))
            head = tr("Test error {share}", share=percent(wrong / len(run.test)))
            self.results.show_html(
                title(head, f"{wrong:,} / {len(run.test):,}") + paragraph(outcome(run.trace))
            )
        else:
            self.results.show_html(prose(explain(derived.problem) if derived.problem else tr("Training…")))
