"""The handles by which the start line is dragged."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.i18n import tr
from perceptron_app.plot.layers import boundary
from perceptron_app.plot.plotter import DASHED, Plotter
from perceptron_engine.teaching.by_hand import Place, with_start_line

from .gestures import Gesture, Pan, Pointer

_GRIP = 22


def handles(pointer: Pointer) -> tuple[Place, Place]:
    """Where the user left them, or else on the present start line, or else across the view."""
    bench, view = pointer.bench, pointer.view
    settings, features = bench.board.settings, bench.board.dataset.features
    if bench.handles and bench.handles[0] == (settings.w0, settings.b0, settings.bias):
        return bench.handles[1]
    w = np.array(settings.w0[:features], float) if settings.w0 else np.zeros(features)
    start = bench.plane.restrict_linear(w, float(settings.b0))
    line, rising = boundary.clip(view, start)[1], boundary.direction(view, start)
    if line and rising:
        if rising.x() * line.dy() < rising.y() * line.dx():  # The positive side must be on the left.
            line = QLineF(line.p2(), line.p1())
    else:
        line = QLineF(0, 0.3 * view.height, view.width, 0.7 * view.height)
    first, second = (pointer.place(line.pointAt(share), snap=rising is None) for share in (0.25, 0.75))
    return first if settings.bias else (0, 0), second


def _flip_button(pointer: Pointer) -> QPointF:
    first, second = (pointer.view.pixel(*place) for place in handles(pointer))
    return (first + second) / 2


def paint_handles(plotter: Plotter, pointer: Pointer) -> None:
    ends = [plotter.view.pixel(*place) for place in handles(pointer)]
    settings = pointer.bench.board.settings
    if not any(settings.w0):
        plotter.use(plotter.style.pen("weights", 2, DASHED)).drawLine(ends[0], ends[1])
    movable = ends if settings.bias else ends[1:]  # With no bias, the first stays at the origin.
    for end in movable:
        plotter.use(plotter.style.pen("weights", 4), "paper").drawEllipse(
            end, 10 * plotter.scale, 10 * plotter.scale
        )
    plotter.text("⇄ " + tr("swap sides"), _flip_button(pointer), "weights", backed=True)


class _DragLine(Gesture):
    """One handle turns the line about the other. The label between them slides it, or swaps the sides."""

    def __init__(self, pointer: Pointer, start: QPointF, moving: list[int]) -> None:
        super().__init__(pointer, start)
        self._moving, self._handles = moving, handles(pointer)

    def drag(self, pixel: QPointF) -> None:
        view, places = self.pointer.view, list(self._handles)
        for end in self._moving:
            places[end] = self.pointer.place(view.pixel(*places[end]) + pixel - self.start)
        self._set(places[0], places[1])

    def click(self) -> None:
        first, second = self._handles
        if len(self._moving) == 1:
            self._set(first, second)
        else:
            self._set(second, first)

    def _set(self, first: Place, second: Place) -> None:
        board = self.bench.board
        if first != second:
            settings = with_start_line(board.settings, self.bench.plane, first, second)
            if not settings.bias and first != (0, 0):
                first, second = (0, 0), (-first[0], -first[1])
            self.bench.handles = ((settings.w0, settings.b0, settings.bias), (first, second))
            self.bench.edit_board(board.with_settings(settings).but(cursor=board.cursor.but(count=0)), self)


def grab_line(pointer: Pointer, pixel: QPointF) -> Gesture:
    ends, grip = [pointer.view.pixel(*place) for place in handles(pointer)], _GRIP * pointer.scale
    bias = pointer.bench.board.settings.bias
    for end in (1, 0) if bias else (1,):
        if QLineF(ends[end], pixel).length() < grip:
            return _DragLine(pointer, pixel, [end])
    offset = pixel - _flip_button(pointer)
    if abs(offset.x()) < 2.5 * grip and abs(offset.y()) < grip:
        return _DragLine(pointer, pixel, [0, 1] if bias else [])
    return Pan(pointer, pixel)
