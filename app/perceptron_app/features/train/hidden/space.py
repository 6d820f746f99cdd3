"""The view of hidden space, in the window and in exports."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation

from perceptron_app.controls.basic import column
from perceptron_app.controls.panel import Panel
from perceptron_app.export.exhibits import Display, FigurePlot
from perceptron_app.i18n import tr
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.findings import shown_evidence
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_engine.data.dataset import Floats
from perceptron_engine.frame import if_linear

from .figures import hidden_figure

_TRAVEL_MS = 450
_MOST_TRAVELLING = 5_000


def hidden_space_plot(results: Results, display: Display) -> FigurePlot:
    figure = hidden_figure(results.document.board, if_linear(results.frame), shown_evidence(results).verdict)
    return FigurePlot(tr("Hidden space"), figure)


class HiddenSpace(Panel):
    """A point travels to its new corner when a unit's line crosses it."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.view = FigureView(self.look, tr("Hidden space"))
        self.view.box.setMouseEnabled(False, False)  # Everything is always in view.
        self.setLayout(column(self.view))
        self._from: Floats | None = None
        self._to: Floats | None = None
        self._travel = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_TRAVEL_MS)
        self._travel.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._travel.valueChanged.connect(self._draw)
        self._travel.finished.connect(self._draw)

    @property
    def moving(self) -> Floats | None:
        """Where the points are while they travel, or None at rest."""
        if (
            self._travel.state() is not QVariantAnimation.State.Running
            or self._from is None
            or self._to is None
        ):
            return None
        return self._from + float(self._travel.currentValue()) * (self._to - self._from)

    def refresh(self) -> None:
        frame, last = if_linear(self.bench.frame), self._to
        is_square = frame and frame.samples.map.is_hidden and frame.samples.features == 2
        corners = frame.samples.x if frame and is_square else None
        if corners is None or last is None or corners.shape != last.shape:
            self._travel.stop()
        elif corners is not last and not np.array_equal(corners, last):
            moving = self.moving
            self._travel.stop()
            self._from, self._to = last if moving is None else moving, corners
            if self.look.is_animated and len(corners) <= _MOST_TRAVELLING:
                self._travel.start()
        self._to = corners
        self._draw()

    def _draw(self) -> None:
        bench = self.bench
        self.view.show_figure(
            hidden_figure(bench.board, if_linear(bench.frame), bench.findings.evidence().verdict, self.moving)
        )

    def hideEvent(self, event: object) -> None:
        self._travel.stop()
        self._to = None
