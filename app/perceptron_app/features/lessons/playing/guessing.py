"""Placing the class's line, with the keys or the mouse."""

from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import QLineF, QPointF, Qt

from perceptron_app.features.lessons.scenes.presses import Handles, Spot, asks_for_a_line
from perceptron_app.features.lessons.slides.guessed_line import can_show_line, key_steps, neutral_line
from perceptron_app.plot.plotter import ClickArea
from perceptron_app.plot.viewport import Viewport, round_step, snapped
from perceptron_app.state.workbench import Workbench

from .lesson import Holding, Lesson

_WAYS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_NEXT_HELD: dict[tuple[int, ...], tuple[int, ...]] = {(0,): (1,), (1,): (0, 1)}
_LONG_STEP, _LEAST_DRAG = 5, 8


def can_guess(bench: Workbench) -> bool:
    scene = bench.mode.scene
    return bool(scene and asks_for_a_line(scene, Lesson.of(bench).place) and can_show_line(bench.document))


def hold_next_handle(bench: Workbench) -> None:
    """One handle, then the other, then both."""
    lesson = Lesson.of(bench)
    lesson.take_up(Holding(_NEXT_HELD.get(lesson.place.prediction.held_handles, (0,))))


def guessing_key(bench: Workbench, held: Holding, key: int, is_long: bool) -> Callable[[], object] | None:
    if key in _WAYS:
        return partial(_nudge, bench, held, _WAYS[key], _LONG_STEP if is_long else 1)
    return partial(Lesson.of(bench).take_up, None) if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) else None


def _nudge(bench: Workbench, held: Holding, way: tuple[int, int], count: int) -> None:
    lesson, bounds = Lesson.of(bench), bench.board.view.bounds

    def moved(spot: Spot, axis: int) -> float:
        """No further out of view."""
        value, step = spot[axis], key_steps(bounds)[axis]
        wanted = snapped(value + way[axis] * count * step, step / 100)
        is_lost = wanted < min(value, bounds[axis]) or wanted > max(value, bounds[axis + 2])
        return value if is_lost or not way[axis] else wanted

    first, second = (
        (moved(spot, 0), moved(spot, 1)) if place in held.handles else spot
        for place, spot in enumerate(lesson.place.prediction.line or neutral_line(bounds))
    )
    lesson.note_line((first, second))


class LineDrag:
    """From a handle it moves that, from the line it moves both, and from elsewhere it draws a new line."""

    def __init__(self, bench: Workbench, plane: ClickArea, pixel: QPointF, reach: float) -> None:
        self._lesson, self._corner = Lesson.of(bench), plane.area.topLeft()
        self._view, self._line = cast(Viewport, plane.changes["view"]), cast(Handles, plane.changes["line"])
        self._start, self._has_moved = pixel - self._corner, False
        ends = [self._view.pixel(*handle) for handle in self._line]
        distance, nearest = min((QLineF(end, self._start).length(), at) for at, end in enumerate(ends))
        normal = QLineF(*ends).normalVector().unitVector()
        offset = self._start - ends[0]
        self._held: tuple[int, ...] = (nearest,)
        if distance > reach and abs(offset.x() * normal.dx() + offset.y() * normal.dy()) <= reach / 2:
            self._held = (0, 1)
        elif distance > reach:
            self._line, self._held = (self._spot(self._start), self._spot(self._start)), (1,)

    def _spot(self, pixel: QPointF) -> Spot:
        """In view, and at short decimals, which can be checked by hand."""
        view = self._view
        u, v = view.place(QPointF(min(view.width, max(0, pixel.x())), min(view.height, max(0, pixel.y()))))
        return snapped(u, round_step(3 / view.zoom)), snapped(v, round_step(3 / view.zoom_up))

    def move_to(self, pixel: QPointF) -> None:
        shift = pixel - self._corner - self._start
        self._has_moved |= shift.manhattanLength() >= _LEAST_DRAG
        if self._has_moved:
            first, second = (
                self._spot(self._view.pixel(*spot) + shift) if place in self._held else spot
                for place, spot in enumerate(self._line)
            )
            self._lesson.note_line((first, second))
