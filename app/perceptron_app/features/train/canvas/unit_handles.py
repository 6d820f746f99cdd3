"""The handles by which a hidden unit's line is turned, and its name, which slides or flips it."""

from PySide6.QtCore import QLineF, QPointF, Qt

from perceptron_app.features.train.hidden.editing import Grip, UnitEditor
from perceptron_app.features.train.hidden.unit_lines import TAG_RADIUS, Track, tracks
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.viewport import round_step, snapped
from perceptron_app.state.workbench import Tool
from perceptron_engine.teaching.by_hand import Place

from .gestures import Gesture, Pointer

_HANDLE_RADIUS, _REACH = 8, 15


def movable_tracks(pointer: Pointer) -> dict[int, Track]:
    """The movable units in view, with their handles where the user left them if those are in view too."""
    bench, view, editor = pointer.bench, pointer.view, UnitEditor.of(pointer.bench)
    if not editor.movable:
        return {}
    lines = bench.plane.unit_lines(bench.board.settings.feature_map(bench.board.dataset.features))
    found = {}
    for index, track in enumerate(tracks(view, pointer.scale, bench.plane, lines)):
        if track is None:
            continue
        found[index] = track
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
    return round_step(8 * pointer.scale / pointer.view.zoom), round_step(
        8 * pointer.scale / pointer.view.zoom_up
    )


def _move(pointer: Pointer, grip: Grip, track: Track, by: QPointF, gesture: object = None) -> None:
    view, (across, up) = pointer.view, _strides(pointer)
    is_threshold = len(pointer.bench.plane.axes) == 1  # It cannot turn, so either handle slides it.
    places: list[Place] = []
    for end, pixel in enumerate(track.handles):
        u, v = view.place(pixel)
        u, v = snapped(u, across), snapped(v, up)
        if end in grip.ends or is_threshold:  # By whole steps, so that a slide never turns the line.
            u = snapped(u + snapped(by.x() / view.zoom, across), across)
            v = snapped(v - snapped(by.y() / view.zoom_up, up), up)
        places.append((u, v))
    UnitEditor.of(pointer.bench).place(grip.unit, places[0], places[1], gesture)


def shift_unit(pointer: Pointer, across: int, up: int) -> None:
    """Moves the selected line or handle by one step of the handles' grid."""
    grip = UnitEditor.of(pointer.bench).selected
    if grip and (track := movable_tracks(pointer).get(grip.unit)):
        wide, high = _strides(pointer)
        _move(
            pointer,
            grip,
            track,
            QPointF(across * wide * pointer.view.zoom, -up * high * pointer.view.zoom_up),
        )


def paint_unit_handles(plotter: Plotter, pointer: Pointer) -> None:
    selected, radius = UnitEditor.of(pointer.bench).selected, _HANDLE_RADIUS * plotter.scale
    for index, track in movable_tracks(pointer).items():
        for end, pixel in enumerate(track.handles):
            is_selected = selected is not None and selected.unit == index and end in selected.ends
            painter = plotter.use(plotter.style.pen("weights", 3), "focus" if is_selected else "paper")
            painter.drawEllipse(pixel, radius, radius)


def grip_at(pointer: Pointer, pixel: QPointF) -> Grip | None:
    """The nearest handle or name within reach."""
    near = []
    for index, track in movable_tracks(pointer).items():
        parts = (
            (track.handles[0], (0,), _REACH),
            (track.handles[1], (1,), _REACH),
            (track.tag, (0, 1), TAG_RADIUS),
        )
        for centre, ends, reach in parts:
            if (distance := QLineF(centre, pixel).length()) <= reach * pointer.scale:
                near.append((distance, Grip(index, ends)))
    return min(near)[1] if near else None


class _DragUnit(Gesture):
    def __init__(self, pointer: Pointer, start: QPointF, grip: Grip) -> None:
        super().__init__(pointer, start)
        self._grip, self._track = grip, movable_tracks(pointer)[grip.unit]
        self._editor = UnitEditor.of(self.bench)

    def drag(self, pixel: QPointF) -> None:
        if self._grip.unit < self._editor.movable:  # A key may have undone the layer in mid-drag.
            view = self.pointer.view
            in_view = QPointF(min(max(pixel.x(), 0), view.width), min(max(pixel.y(), 0), view.height))
            _move(self.pointer, self._grip, self._track, in_view - self.start, self)

    def click(self) -> None:
        if len(self._grip.ends) == 1:
            self._editor.select(self._grip)
        elif self._grip.unit < self._editor.movable:
            self._editor.flip(self._grip.unit)


def grab_unit(pointer: Pointer, pixel: QPointF, button: Qt.MouseButton) -> Gesture | None:
    is_free = button is Qt.MouseButton.LeftButton and pointer.bench.tool is not Tool.LINE
    grip = grip_at(pointer, pixel) if is_free else None
    return _DragUnit(pointer, pixel, grip) if grip else None
