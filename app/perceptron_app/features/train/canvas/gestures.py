"""What a press, drag and release do on the canvas. Each gesture is one step of undo."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt

from perceptron_app.i18n import tr
from perceptron_app.plot.layers.points import marker_radius
from perceptron_app.plot.viewport import Viewport, snapped
from perceptron_app.state import editing
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Floats
from perceptron_engine.document import point_edits
from perceptron_engine.document.point_edits import Which, points_of

_CLICK_SLOP = 5
_BRUSH_RADIUS, _BRUSH_SPACING = 30, 16
_ERASER_RADIUS = 18
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@dataclass(frozen=True)
class Pointer:
    """Finds the point or the place under a pixel."""

    bench: Workbench
    view: Viewport
    scale: float

    def places(self, is_test: bool) -> Floats:
        plane, test = self.bench.plane, self.bench.board.test
        if not is_test:
            return plane.points
        return np.empty((0, 2)) if test is None else plane.beside(test).points

    def distances(self, pixel: QPointF, is_test: bool) -> Floats:
        (u, v), points = self.view.place(pixel), self.places(is_test)
        x, y = (points[:, 0] - u) * self.view.zoom, (points[:, 1] - v) * self.view.zoom_up
        return np.asarray(np.sqrt(x * x + y * y))

    def point_at(self, pixel: QPointF) -> Which | None:
        """Of a training point and a test point in one place, the kind that clicks are adding."""
        nearest, found = (marker_radius(len(self.places(is_test=False))) + 4) * self.scale, None
        for is_test in (not self.bench.adds_test_points, self.bench.adds_test_points):
            distances = self.distances(pixel, is_test)
            if len(distances) and distances.min() <= nearest:
                nearest, found = float(distances.min()), Which(int(distances.argmin()), is_test)
        return found

    def point_near(self, pixel: QPointF) -> Which | None:
        """For hovering, which must not search a huge table at every twitch of the mouse."""
        count = len(self.places(is_test=False)) + len(self.places(is_test=True))
        return self.point_at(pixel) if count <= 50_000 else None

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        if self.bench.tool in (Tool.PICK, Tool.LINE):
            return Qt.CursorShape.PointingHandCursor
        if self.bench.tool is Tool.ADD and self.point_near(pixel) is not None:
            return Qt.CursorShape.OpenHandCursor
        return Qt.CursorShape.CrossCursor

    def in_view(self, pixel: QPointF) -> QPointF:
        return QPointF(min(max(pixel.x(), 0), self.view.width), min(max(pixel.y(), 0), self.view.height))

    def place(self, pixel: QPointF, snap: bool = True) -> tuple[float, float]:
        """On the grid, or else with just enough decimals to stay within a few pixels."""
        step = self.bench.board.view.snap if snap else 0
        u, v = (
            snapped(place, step or 10.0 ** math.floor(math.log10(8 * self.scale / zoom)))
            for place, zoom in zip(self.view.place(pixel), (self.view.zoom, self.view.zoom_up), strict=True)
        )
        return u, v


class Gesture:
    """One press of the mouse, until its release. It is a click unless it moves a few pixels."""

    pans = False
    """Whether the view is to pan with the drag."""

    def __init__(self, pointer: Pointer, start: QPointF) -> None:
        self.pointer, self.bench, self.start = pointer, pointer.bench, start
        self.has_moved = False

    def move(self, pixel: QPointF) -> None:
        self.has_moved |= QLineF(self.start, pixel).length() > _CLICK_SLOP * self.pointer.scale
        if self.has_moved:
            try:
                self.drag(pixel)
            except Refusal as refusal:
                self.bench.report(refusal)

    def release(self) -> None:
        if not self.has_moved:
            try:
                self.click()
            except Refusal as refusal:
                self.bench.report(refusal)

    def drag(self, pixel: QPointF) -> None:
        pass

    def click(self) -> None:
        pass

    def add(self, place: tuple[float, float], number: int) -> None:
        bench = self.bench
        bench.selection = None
        point = bench.plane.embed(*place)
        bench.edit_board(point_edits.added(bench.board, point, number, bench.adds_test_points), self)


class Pan(Gesture):
    pans = True


class _AddOrPan(Pan):
    def __init__(self, pointer: Pointer, start: QPointF, number: int) -> None:
        super().__init__(pointer, start)
        self._number = number

    def click(self) -> None:
        self.add(self.pointer.place(self.start), self._number)


class _MovePoint(Gesture):
    def __init__(self, pointer: Pointer, start: QPointF, which: Which) -> None:
        super().__init__(pointer, start)
        self._which = which
        self._grip = pointer.view.pixel(*pointer.places(which.is_test)[which.place]) - start
        self.bench.select(*which)

    def drag(self, pixel: QPointF) -> None:
        board = self.bench.board
        if self.bench.selection == self._which:  # A key may have removed the point in mid-drag.
            place = self.pointer.place(self.pointer.in_view(pixel + self._grip))
            coordinates = dict(zip(self.bench.plane.axes, place, strict=False))
            self.bench.edit_board(point_edits.moved(board, self._which, coordinates), self)


class _Brush(Gesture):
    """Scatters points along the stroke, off the grid."""

    def __init__(self, pointer: Pointer, start: QPointF, number: int) -> None:
        super().__init__(pointer, start)
        self._number = number
        self._last: QPointF | None = None

    def drag(self, pixel: QPointF) -> None:
        if self._last is None or QLineF(self._last, pixel).length() > _BRUSH_SPACING * self.pointer.scale:
            self._last, turn = pixel, len(points_of(self.bench.board, self.bench.adds_test_points))
            radius = _BRUSH_RADIUS * self.pointer.scale * math.sqrt(turn * math.sqrt(2) % 1)
            offset = QPointF(math.cos(turn * _GOLDEN_ANGLE), math.sin(turn * _GOLDEN_ANGLE)) * radius
            self.add(self.pointer.place(pixel + offset, snap=False), self._number)

    def click(self) -> None:
        for _ in range(5):
            self._last = None
            self.drag(self.start)


class _Erase(Gesture):
    def __init__(self, pointer: Pointer, start: QPointF) -> None:
        super().__init__(pointer, start)
        self._last = start

    def drag(self, pixel: QPointF) -> None:
        # A quick stroke reports few positions, so the path between them is swept too.
        radius, path = _ERASER_RADIUS * self.pointer.scale, QLineF(self._last, pixel)
        stops = np.linspace(0, 1, min(50, int(path.length() / radius) + 2))

        def touched(is_test: bool) -> list[int]:
            swept = [self.pointer.distances(path.pointAt(stop), is_test) <= radius for stop in stops]
            return [int(index) for index in np.flatnonzero(np.any(swept, axis=0))]

        self._last = pixel
        self._erase(touched(is_test=False), touched(is_test=True))

    def click(self) -> None:
        which = self.pointer.point_at(self.start)
        if which and which.is_test:
            self._erase([], [which.place])
        elif which:
            self._erase([which.place], [])

    def _erase(self, training: list[int], test: list[int]) -> None:
        if training or test:
            self.bench.selection = None
            self.bench.edit_board(point_edits.erased(self.bench.board, training, test), self)


class _Pick(Pan):
    def click(self) -> None:
        which = self.pointer.point_at(self.start)
        if which and which.is_test:
            self.bench.told.emit(tr("A test point never trains. Pick a solid point with a ring."))
        elif which:
            editing.pick(self.bench, which.place)


def begin(pointer: Pointer, pixel: QPointF, button: Qt.MouseButton) -> Gesture:
    """The gesture that a press starts, with the tool in hand."""
    bench, is_left = pointer.bench, button is Qt.MouseButton.LeftButton
    if not is_left and button is not Qt.MouseButton.RightButton:
        return Pan(pointer, pixel)
    number = bench.class_number if is_left else bench.next_class
    if bench.tool is Tool.BRUSH:
        return _Brush(pointer, pixel, number)
    if bench.tool is Tool.PICK:
        return _Pick(pointer, pixel)
    if bench.tool is Tool.ERASE:
        return _Erase(pointer, pixel)
    which = pointer.point_at(pixel)
    return _AddOrPan(pointer, pixel, number) if which is None else _MovePoint(pointer, pixel, which)
