"""What the mouse does on the canvas, from the keyboard."""

import math
from fractions import Fraction

from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.numerals import exact
from perceptron_engine.data.plane import zoomed


def _strides(bench: Workbench) -> list[Fraction]:
    """Across, and up."""
    view = bench.board.view
    width = view.bounds[2] - view.bounds[0]
    sizes = (width, width * view.stretch)
    return [exact(view.snap or float(f"1e{math.floor(math.log10(size / 20))}")) for size in sizes]


def select_next(bench: Workbench, by: int) -> None:
    if count := len(bench.board.dataset):
        bench.select((min(by, 0) if bench.selected is None else bench.selected + by) % count)


def add_at_centre(bench: Workbench, label: int) -> None:
    board = bench.board
    left, bottom, right, top = board.view.bounds
    u, v = (
        float(round(exact((low + high) / 2) / stride) * stride)
        for low, high, stride in zip((left, bottom), (right, top), _strides(bench), strict=True)
    )
    bench.edit_board(board.with_points(board.dataset.added(bench.plane.embed(u, v), label)))
    bench.select(len(board.dataset))


def shift(bench: Workbench, across: int, up: int) -> None:
    """Moves the selected point by one grid step, or pans if there is none."""
    board, index = bench.board, bench.selected
    if index is None:
        left, bottom, right, top = board.view.bounds
        du, dv = across * (right - left) / 10, up * (top - bottom) / 10
        bench.look(bounds=(left + du, bottom + dv, right + du, top + dv))
        return
    coordinates = {
        feature: board.dataset.coordinate(index, feature) + steps * stride
        for feature, steps, stride in zip(bench.plane.axes, (across, up), _strides(bench), strict=False)
    }
    bench.edit_board(board.with_points(board.dataset.moved(index, coordinates)))


def zoom(bench: Workbench, factor: float) -> None:
    bounds = bench.board.view.bounds
    bench.look(bounds=zoomed(bounds, factor, (bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2))
