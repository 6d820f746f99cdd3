"""What the mouse does on the canvas, from the keyboard."""

import math
from fractions import Fraction

from PySide6.QtCore import QObject, Signal

from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.base.numerals import exact
from perceptron_engine.document import point_edits
from perceptron_engine.document.point_edits import points_of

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


def select_next(bench: Workbench, by: int) -> None:
    """The test points come after the training points."""
    training, which = len(bench.board.dataset), bench.selection
    count = training + len(points_of(bench.board, is_test=True))
    if not count:
        return
    if which is None:
        row = 0 if by > 0 else count - 1
    else:
        row = (which.place + (training if which.is_test else 0) + by) % count
    bench.select(row if row < training else row - training, is_test=row >= training)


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
