"""Hidden space: the points as the hidden units see them."""

import numpy as np
from PySide6.QtCore import QEasingCurve
from PySide6.QtGui import QHideEvent

from perceptron_app.features.train.canvas.glide import Glide
from perceptron_app.i18n import tr
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.computations import shown_overlays
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import Display, FigureExhibit, Row
from perceptron_app.views.panel import ExhibitsPanel, ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.data.dataset import Floats
from perceptron_engine.document.board import Board
from perceptron_engine.frame import with_line

from .space import TurningView

_TRAVEL_MS = 450
_MOST_TRAVELLING = 5_000


class _StillView(FigureView):
    def __init__(self, panel: ViewPanel) -> None:
        super().__init__(panel.look, panel.view.title(), panel.bench.tempo)
        self.box.setMouseEnabled(False, False)  # Everything is always in view.


def _content(results: Results, display: Display, moving: Floats | None = None) -> list[Row]:
    board = results.document.board
    if board.unit_count == 3:
        from perceptron_app.features.train.hidden.cube import cube_figure

        return [Row([FigureExhibit(tr("Hidden space"), cube_figure(results, display), TurningView)])]
    from perceptron_app.features.train.hidden.figures import hidden_figure

    figure = hidden_figure(board, results.plane, results.frame, shown_overlays(results).verdict, moving)
    return [Row([FigureExhibit(tr("Hidden space"), figure, _StillView)])]


class HiddenSpace(ExhibitsPanel):
    """A point travels to its new corner when a fixed unit's line crosses it."""

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self._corners: Floats | None = None
        self._travel = Glide(self, QEasingCurve.Type.InOutCubic, self._draw)

    @property
    def moving(self) -> Floats | None:
        """Where the points are while they travel, or None at rest."""
        return self._travel.now

    def build(self) -> None:
        frame, last = with_line(self.bench.frame), self._corners
        is_square = frame and frame.samples.map.is_hidden and frame.samples.features == 2
        corners = frame.samples.x if frame and is_square else None
        can_travel = self.look.is_animated and corners is not None and len(corners) <= _MOST_TRAVELLING
        if corners is None or last is None or corners.shape != last.shape:
            self._travel.stop()
        elif can_travel and corners is not last and not np.array_equal(corners, last):
            self._travel.go(last, corners, _TRAVEL_MS)
        self._corners = corners
        self._draw()

    def _draw(self) -> None:
        super().build()

    def rows(self) -> list[Row]:
        moving = self.moving
        return super().rows() if moving is None else _content(self.results, Display(is_live=True), moving)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._travel.stop()
        self._corners = None


def _applies(board: Board) -> bool:
    dataset = board.dataset
    return board.unit_count > 0 and not (dataset.has_several_classes or dataset.picture_side)


HIDDEN_SPACE = View(
    id="hidden-space",
    title=lambda: tr("Hidden space"),
    content=_content,
    applies=_applies,
    panel=HiddenSpace,
)
