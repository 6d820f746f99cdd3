"""Edits to the points that menus and buttons share."""

from perceptron_engine.books import following
from perceptron_engine.dataset import Dataset
from perceptron_engine.document import Board, Cursor, Text, View
from perceptron_engine.hands_on import with_pick
from perceptron_engine.plane import Plane, bounds_around
from perceptron_engine.reasons import Refusal
from perceptron_engine.settings import MAX_SEED, Settings
from perceptron_engine.trace import Unit

from ..i18n import explain
from .workbench import Workbench


def fitted_board(dataset: Dataset, settings: Settings, title: Text, axes: tuple[int, int] = (0, 1)) -> Board:
    """A board for new data, with a view that holds it and a grid that suits its size."""
    bounds = bounds_around(Plane(dataset, axes).points)
    snap = 0.5 if 4 < max(bounds[2] - bounds[0], bounds[3] - bounds[1]) < 40 and len(dataset) <= 30 else 0
    return Board(
        title=title, dataset=dataset, settings=settings, view=View(axes=axes, bounds=bounds, snap=snap)
    )


def for_other_points(settings: Settings) -> Settings:
    """The plain rule of the same book. A rate, order or start chosen for other points would be a surprise."""
    return following(Settings(), settings.notation)


def fit(bench: Workbench) -> None:
    bench.look(bounds=bounds_around(bench.plane.points))


def show_axes(bench: Workbench, across: int, up: int) -> None:
    plane = Plane(bench.board.dataset, (across, up))
    bench.look(axes=(across, up), bounds=bounds_around(plane.points))


def clear(bench: Workbench) -> None:
    board = bench.board
    view = board.view if board.dataset.features == 2 else View()
    bench.load_board(Board(settings=for_other_points(board.settings), view=view, cursor=Cursor()))


def redraw(bench: Workbench) -> None:
    board = bench.board
    if board.recipe:
        recipe = board.recipe.but(seed=(board.recipe.seed + 1) % MAX_SEED)
        dataset = recipe.draw()
        view = board.view.but(bounds=bounds_around(Plane(dataset, board.view.axes).points))
        bench.load_board(board.but(recipe=recipe, dataset=dataset, view=view))


def remove_selected(bench: Workbench) -> None:
    if (index := bench.selected) is not None:
        bench.selected = None
        bench.edit_board(bench.board.without_points([index]))


def flip(bench: Workbench, index: int | None) -> None:
    if index is not None:
        bench.edit_board(bench.board.with_points(bench.board.dataset.flipped(index)))


def with_axis(axes: tuple[int, int], side: int, feature: int) -> tuple[int, int]:
    """Choosing the feature that is on the other axis swaps the two."""
    other = axes[side] if axes[1 - side] == feature else axes[1 - side]
    return (other, feature) if side else (feature, other)


def pick(bench: Workbench, index: int | None) -> None:
    """Make this point the next correction, and step to it."""
    board, frame = bench.board, bench.frame
    if frame is None or index is None or bench.run.is_pending:
        return
    bench.playback.pause()
    try:
        settings = with_pick(frame, index)
    except Refusal as refusal:
        bench.told.emit(explain(refusal))
        return
    bench.edit_board(
        board.with_settings(settings).but(cursor=board.cursor.but(unit=Unit.UPDATE, count=frame.updates + 1))
    )
