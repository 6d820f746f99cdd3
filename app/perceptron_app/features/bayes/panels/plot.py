"""The two classes in the plane, with means that can be dragged."""

import math
from contextlib import suppress

import numpy as np
from PySide6.QtGui import QMouseEvent

from perceptron_app.controls.basic import column
from perceptron_app.controls.panel import Panel
from perceptron_app.features.bayes.figures import bayes_bounds, bayes_figure, means
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.i18n import tr
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.viewport import snapped
from perceptron_app.state.workbench import Workbench
from perceptron_app.theme import Style
from perceptron_engine.base.numerals import exact
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.plane import Bounds


class _MeansView(FigureView):
    def __init__(self, bench: Workbench, style: Style) -> None:
        super().__init__(style, tr("Two Gaussians"))
        self._bayes = BayesBench.of(bench)
        self.held: list[str] | None = None
        """The mean being dragged. The list itself marks the gesture, for undo."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = event.position()
        offsets = self.viewport.pixels(means(self._bayes.lab.gaussians)) - (pixel.x(), pixel.y())
        distances = np.hypot(*offsets.T)
        self.held = None
        if distances.min() < 20 * self.plot_style.scale:
            self.held = [f"mean{distances.argmin() + 1}"]
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.held is None:
            super().mouseMoveEvent(event)
            return
        step = 10.0 ** math.floor(math.log10(16 / self.viewport.zoom))
        mean = tuple(exact(snapped(value, step)) for value in self.viewport.place(event.position()))
        with suppress(Refusal):  # Passing over the other mean.
            self._bayes.edit(self._bayes.lab.gaussians.but(**{self.held[0]: mean}), self.held)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.held = None
        super().mouseReleaseEvent(event)


class BayesPlot(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.view = _MeansView(bench, self.look)
        self.view.moved.connect(self._move)
        self.setLayout(column(self.view))
        self._bounds: Bounds = (-1, -1, 1, 1)
        self._shape: object = None

    def _move(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self.refresh()

    def refresh(self) -> None:
        lab = BayesBench.of(self.bench).lab
        shape = (lab.gaussians.mean1, lab.gaussians.mean2, lab.gaussians.cov)
        # Typed values may lie anywhere, so the view is fitted to them. Dragged ones are in view already.
        if shape != self._shape and self.view.held is None:
            self._bounds = bayes_bounds(lab.gaussians)
        self._shape = shape
        self.bench.plot_bounds[self.view.accessibleName()] = self._bounds
        self.view.show_figure(bayes_figure(lab, BayesBench.of(self.bench).run().value, self._bounds))
