"""The handles by which the start line and the hidden units' lines are dragged."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt

from perceptron_app.features.train.hidden.editor import Grip, UnitEditor
from perceptron_app.features.train.hidden.layer import layer_of
from perceptron_app.features.train.hidden.lines import (
    HANDLE_RADIUS,
    TAG_RADIUS,
    Track,
    UnitLines,
    planes_of,
    unit_lines,
)
from perceptron_app.i18n import tr
from perceptron_app.plot.layers import boundary
from perceptron_app.plot.layers.grid import side_scores
from perceptron_app.plot.plotter import DASHED, Plotter
from perceptron_app.plot.viewport import round_step, snapped
from perceptron_app.state.workbench import Tool
from perceptron_engine.runs.settings import Settings
from perceptron_engine.teaching.by_hand import Place, with_start_line

from .gestures import Gesture, Pan, Pointer

_GRIP = 22
_REACH, _LINE_REACH = 15, 4


def _leaves_origin(settings: Settings) -> bool:
    return bool(settings.bias or settings.fixed_bias)


def handles(pointer: Pointer) -> tuple[Place, Place]:
    """Where the user left them, or else on the present start line, or else across the view."""
    bench, view = pointer.bench, pointer.view
    settings, features = bench.board.settings, bench.board.dataset.features
    if bench.handles and bench.handles[0] == (settings.w0, settings.start_b, settings.bias):
        return bench.handles[1]
    w = np.array(settings.w0[:features], float) if settings.w0 else np.zeros(features)
    start = bench.plane.restrict_linear(w, float(settings.start_b))
    line, rising = boundary.clip(view, start)[1], boundary.direction(view, start)
    if line and rising:
        if rising.x() * line.dy() < rising.y() * line.dx():  # The positive side must be on the left.
            line = QLineF(line.p2(), line.p1())
    else:
        line = QLineF(0, 0.3 * view.height, view.width, 0.7 * view.height)
    first, second = (pointer.place(line.pointAt(share), snap=rising is None) for share in (0.25, 0.75))
    return first if _leaves_origin(settings) else (0, 0), second


def _flip_button(pointer: Pointer) -> QPointF:
    first, second = (pointer.view.pixel(*place) for place in handles(pointer))
    return (first + second) / 2


def paint_handles(plotter: Plotter, pointer: Pointer) -> None:
    ends = [plotter.view.pixel(*place) for place in handles(pointer)]
    settings = pointer.bench.board.settings
    if not any(settings.w0):
        plotter.use(plotter.style.pen("weights", 2, DASHED)).drawLine(ends[0], ends[1])
    movable = ends if _leaves_origin(settings) else ends[1:]  # With no bias, the first stays at the origin.
    for end in movable:
        plotter.use(plotter.style.pen("weights", 4), "paper").drawEllipse(
            end, 10 * plotter.scale, 10 * plotter.scale
        )
    # A fixed b is the origin's score, so it decides the sides.
    words = tr("drag to slide") if settings.fixed_bias else "⇄ " + tr("swap sides")
    plotter.text(words, _flip_button(pointer), "weights", backed=True)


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
            if not _leaves_origin(settings) and first != (0, 0):
                first, second = (0, 0), (-first[0], -first[1])
            self.bench.handles = ((settings.w0, settings.start_b, settings.bias), (first, second))
            self.bench.edit_board(board.with_settings(settings).but(cursor=board.cursor.but(count=0)), self)


def grab_line(pointer: Pointer, pixel: QPointF) -> Gesture:
    ends, grip = [pointer.view.pixel(*place) for place in handles(pointer)], _GRIP * pointer.scale
    bias = _leaves_origin(pointer.bench.board.settings)
    for end in (1, 0) if bias else (1,):
        if QLineF(ends[end], pixel).length() < grip:
            return _DragLine(pointer, pixel, [end])
    offset = pixel - _flip_button(pointer)
    if abs(offset.x()) < 2.5 * grip and abs(offset.y()) < grip:
        return _DragLine(pointer, pixel, [0, 1] if bias else [])
    return Pan(pointer, pixel)


def _lines(pointer: Pointer) -> UnitLines:
    return unit_lines(pointer.bench.board, pointer.bench.plane, pointer.bench.frame)


def movable_tracks(pointer: Pointer) -> dict[int, Track]:
    """The named units in view, with their handles where the user left them if those are in view too."""
    view, editor = pointer.view, UnitEditor.of(pointer.bench)
    planes = planes_of(pointer.bench.board, pointer.bench.plane)
    found = _lines(pointer).tracks(view, pointer.scale, planes) if editor.movable else {}
    for index, track in found.items():
        if places := editor.handles_left(index):
            first, second = (view.pixel(*place) for place in places)
            if all(
                -9 <= end.x() <= view.width + 9 and -9 <= end.y() <= view.height + 9
                for end in (first, second)
            ):
                found[index] = track._replace(handles=(first, second))
    return found


def _strides(pointer: Pointer) -> tuple[float, float]:
    """The handles' own grid: fine enough to pass between points, and giving short weights."""
    view, least = pointer.view, 8 * pointer.scale
    return round_step(least / view.zoom), round_step(least / view.zoom_up)


def _move(pointer: Pointer, grip: Grip, track: Track, by: QPointF, gesture: object = None) -> None:
    view, (across, up) = pointer.view, _strides(pointer)
    is_threshold = len(pointer.bench.plane.axes) == 1  # It cannot turn, so either handle slides it.
    places: list[Place] = []
    for end, pixel in enumerate(track.handles):
        u, v = view.place(pixel)
        is_moved = end in grip.ends or is_threshold
        if layer_of(pointer.bench).is_exact:
            u, v = snapped(u, across), snapped(v, up)
            if is_moved:  # By whole steps, so that a slide never turns the line.
                u = snapped(u + snapped(by.x() / view.zoom, across), across)
                v = snapped(v - snapped(by.y() / view.zoom_up, up), up)
        elif is_moved:  # A network's weights are rounded instead.
            u, v = view.place(pixel + by)
        places.append((u, v))
    UnitEditor.of(pointer.bench).place(grip.unit, places[0], places[1], gesture)


def shift_unit(pointer: Pointer, across: int, up: int) -> None:
    """Moves the selected line or handle by one step of the handles' grid."""
    grip = UnitEditor.of(pointer.bench).selected
    if grip and (track := movable_tracks(pointer).get(grip.unit)):
        wide, high = _strides(pointer)
        by = QPointF(across * wide * pointer.view.zoom, -up * high * pointer.view.zoom_up)
        _move(pointer, grip, track, by)


def _drawn_tracks(pointer: Pointer) -> dict[int, Track]:
    return {} if layer_of(pointer.bench).is_restless else movable_tracks(pointer)


def paint_unit_handles(plotter: Plotter, pointer: Pointer) -> None:
    selected, radius = UnitEditor.of(pointer.bench).selected, HANDLE_RADIUS * plotter.scale
    for index, track in _drawn_tracks(pointer).items():
        for end, pixel in enumerate(track.handles if layer_of(pointer.bench).has_handles(index) else ()):
            is_selected = selected is not None and selected.unit == index and end in selected.ends
            painter = plotter.use(plotter.style.pen("weights", 3), "focus" if is_selected else "paper")
            painter.drawEllipse(pixel, radius, radius)


class Hold(NamedTuple):
    """What of a unit is under the mouse."""

    grip: Grip
    adds: bool = False
    """Whether a click adds a point: it does on a line or beside a handle, which only a drag takes."""

    def hint(self, pointer: Pointer) -> str:
        """What the mouse can do there."""
        is_name = len(self.grip.ends) == 2 and not self.adds
        return layer_of(pointer.bench).hint(self.grip.unit, is_name, self.adds)


def _line_at(pointer: Pointer, pixel: QPointF) -> int | None:
    view, units, near = pointer.view, _lines(pointer), []
    for index in units.strong:
        line = units.lines[index]
        if steepness := math.hypot(line.u_weight / view.zoom, line.v_weight / view.zoom_up):
            near.append((abs(side_scores(view, line, [pixel])[0]) / steepness, index))
    return min(near)[1] if near and min(near)[0] <= _LINE_REACH * pointer.scale else None


def hold_at(pointer: Pointer, pixel: QPointF) -> Hold | None:
    """The nearest handle or name within reach, or else a line. A point comes before a line."""
    bench = pointer.bench
    if not UnitEditor.of(bench).movable:
        return None
    is_on_point, near = pointer.point_near(pixel) is not None, []
    for index, track in _drawn_tracks(pointer).items():
        parts: list[tuple[QPointF, tuple[int, ...], float]] = [(track.tag, (0, 1), TAG_RADIUS)]
        if layer_of(pointer.bench).has_handles(index):
            reach = HANDLE_RADIUS if is_on_point else _REACH
            parts += [(centre, (end,), reach) for end, centre in enumerate(track.handles)]
        for centre, ends, most in parts:
            if (distance := QLineF(centre, pixel).length()) <= most * pointer.scale:
                near.append((distance, Grip(index, ends)))
    if near:
        distance, grip = min(near)
        is_beside = len(grip.ends) == 1 and distance > (HANDLE_RADIUS + 2) * pointer.scale
        return Hold(grip, adds=is_beside and bench.tool is Tool.ADD)
    on_line = None if is_on_point or bench.tool is not Tool.ADD else _line_at(pointer, pixel)
    return None if on_line is None else Hold(Grip(on_line, (0, 1)), adds=True)


class _DragUnit(Gesture):
    def __init__(self, pointer: Pointer, start: QPointF, hold: Hold) -> None:
        super().__init__(pointer, start)
        self._grip, self._adds, self._editor = hold.grip, hold.adds, UnitEditor.of(self.bench)
        self._track: Track | None = None
        if not hold.adds:
            self._take()

    def _take(self) -> None:
        self._editor.choose(self._grip.unit)
        self._track = movable_tracks(self.pointer).get(self._grip.unit)

    def drag(self, pixel: QPointF) -> None:
        if self._track is None and self._grip.unit < self._editor.movable:
            self._take()
        if self._track and self._grip.unit < self._editor.movable:  # A key may have undone the layer.
            _move(self.pointer, self._grip, self._track, self.pointer.in_view(pixel) - self.start, self)

    def click(self) -> None:
        if self._adds:
            self.add(self.pointer.place(self.start), self.bench.class_number)
        elif self._grip.unit >= self._editor.movable:
            return
        elif len(self._grip.ends) == 1:
            self._editor.select(self._grip)
        elif layer_of(self.bench).is_exact:
            self._editor.flip(self._grip.unit)


def grab_unit(pointer: Pointer, pixel: QPointF, button: Qt.MouseButton) -> Gesture | None:
    hold = hold_at(pointer, pixel) if button is Qt.MouseButton.LeftButton else None
    return _DragUnit(pointer, pixel, hold) if hold else None
