"""Turns the 3D picture of a slide, which is a drawing and not a view of its own."""

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QMouseEvent

from perceptron_app.features.train.pictures import shown_pictures, shows_only_pixels
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.view import ViewState

_DEGREES_PER_PIXEL = 0.4


class SlideTurning:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._grip: tuple[QPointF, ViewState] | None = None

    def follow(self, event: QMouseEvent) -> None:
        bench = self._bench
        may_turn = bench.mode.shows_slide and bench.is_training and shown_pictures(bench.board) != ["plane"]
        if not may_turn or shows_only_pixels(bench.board) or not event.buttons():
            self._grip = None
        elif event.type() is QEvent.Type.MouseButtonPress:
            self._grip = (event.position(), bench.board.view)
        elif self._grip:
            start, view = self._grip
            moved = (event.position() - start) * _DEGREES_PER_PIXEL
            turn, tilt = (view.turn - moved.x() + 180) % 360 - 180, max(-90, min(90, view.tilt + moved.y()))
            bench.look(turn=round(turn, 1), tilt=round(tilt, 1))
