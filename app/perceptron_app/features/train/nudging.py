"""What the mouse does on the canvas, from the keyboard."""

import math
from fractions import Fraction

from PySide6.QtCore import QObject, Signal

from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.base.numerals import exact
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document import point_edits
from perceptron_engine.document.point_edits import Which, points_of

from .hidden.editor import UnitEditor

_PAN_SHARE = 0.1


class ViewKeys(FeatureState, QObject):
    """Carries the keyboard's pans and zooms to whichever canvas is on screen."""

    pan_asked = Signal(float, float)
    """Across and up, as shares of the view."""
    zoom_asked = Signal(float)
    unit_shift_asked = Signal(int, int)

    def __init__(self, bench: Workbench) -> None:
        QObject.__init__(self, bench)


def _strides(bench: Workbench) -> list[Fraction]:
    """How far one key press moves a point: across, and up."""
    view = bench.board.view
    width = view.bounds[2] - view.bounds[0]
    sizes = (width, width * view.stretch)
    return [exact(view.snap or float(f"1e{math.floor(math.log10(size / 20))}")) for size in sizes]


def point_in_row(row: int, training: Dataset) -> Which:
    """The test points come after the training points."""
    return Which(row) if row < len(training) else Which(row - len(training), is_test=True)


def selected_row(bench: Workbench) -> int | None:
    which = bench.selection
    return None if which is None else which.place + (len(bench.board.dataset) if which.is_test else 0)


def select_next(bench: Workbench, by: int) -> None:
    dataset, row = bench.board.dataset, selected_row(bench)
    if count := len(dataset) + len(points_of(bench.board, is_test=True)):
        first = 0 if by > 0 else count - 1
        bench.select(*point_in_row(first if row is None else (row + by) % count, dataset))


def add_at_centre(bench: Workbench) -> None:
    board = bench.board
    left, bottom, right, top = board.view.bounds
    u, v = (
        float(round(exact((low + high) / 2) / stride) * stride)
        for low, high, stride in zip((left, bottom), (right, top), _strides(bench), strict=True)
    )
    is_test = bench.adds_test_points
    bench.edit_board(point_edits.added(board, bench.plane.embed(u, v), bench.class_number, is_test))
    bench.select(len(points_of(board, is_test)), is_test)


def shift(bench: Workbench, across: int, up: int) -> None:
    """Moves the selected point or hidden unit by one grid step, or pans if there is none."""
    board, which = bench.board, bench.selection
    if UnitEditor.of(bench).selected:
        ViewKeys.of(bench).unit_shift_asked.emit(across, up)
        return
    if which is None:
        ViewKeys.of(bench).pan_asked.emit(across * _PAN_SHARE, up * _PAN_SHARE)
        return
    coordinates = {
        feature: points_of(board, which.is_test).coordinate(which.place, feature) + steps * stride
        for feature, steps, stride in zip(bench.plane.axes, (across, up), _strides(bench), strict=False)
    }
    bench.edit_board(point_edits.moved(board, which, coordinates))


def zoom(bench: Workbench, factor: float) -> None:
    ViewKeys.of(bench).zoom_asked.emit(factor)
