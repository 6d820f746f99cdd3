"""Hidden space: the points as the hidden units see them."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QHideEvent

from perceptron_app.controls.basic import column
from perceptron_app.features.train.hidden.figures import hidden_figure
from perceptron_app.features.train.hidden.strip import unit_count
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.computations import shown_overlays
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import FigureExhibit, Row
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.data.dataset import Floats
from perceptron_engine.frame import with_line

_TRAVEL_MS = 450
_MOST_TRAVELLING = 5_000


def _figure(results: Results, moving: Floats | None = None) -> Figure:
    verdict = shown_overlays(results).verdict
    return hidden_figure(results.document.board, with_line(results.frame), verdict, moving)


class HiddenSpace(ViewPanel):
    """A point travels to its new corner when a unit's line crosses it."""

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.figure_view = FigureView(self.look, view.title(), bench.tempo)
        self.figure_view.box.setMouseEnabled(False, False)  # Everything is always in view.
        self.setLayout(column(self.figure_view))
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

    def build(self) -> None:
        frame, last = with_line(self.bench.frame), self._to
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
        self.figure_view.show_figure(_figure(self.results, self.moving))

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._travel.stop()
        self._to = None


HIDDEN_SPACE = View(
    id="hidden-space",
    title=lambda: tr("Hidden space"),
    content=lambda results, display: [Row([FigureExhibit(tr("Hidden space"), _figure(results))])],
    applies=lambda board: board.has_one_line and not board.dataset.picture_side and unit_count(board) > 0,
    panel=HiddenSpace,
)
