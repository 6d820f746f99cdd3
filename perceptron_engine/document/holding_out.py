"""Moving points between a board's training and test points."""

import numpy as np

from perceptron_engine.data.dataset import Dataset

from .board import Board
from .renumbering import for_first_rows


def all_rows(board: Board) -> Dataset:
    """The training points, with those that were held out back in their places."""
    if board.test is None or not board.held_out:
        return board.dataset
    rows = board.dataset.joined(board.test.taken(slice(board.held_out)))
    if not board.held_from:
        return rows
    training = len(board.dataset)
    before = np.clip(np.array(board.held_from) - np.arange(board.held_out), 0, training)
    return rows.taken(np.insert(np.arange(training), before, np.arange(training, len(rows))))


def other_test_points(board: Board) -> Dataset | None:
    """The test points that were loaded or clicked in."""
    if board.test is None or len(board.test) == board.held_out:
        return None
    return board.test.taken(slice(board.held_out, None))


def with_held_out(board: Board, count: int) -> Board:
    """With `count` rows held out in all, so 0 puts every row back. Other test points stay."""
    from perceptron_engine.tables.holding_out import hold_out

    if count == board.held_out and not board.held_from:
        return board
    training, test = hold_out(all_rows(board), count, other_test_points(board))
    return board.but(
        dataset=training,
        test=test,
        held_out=count,
        held_from=(),
        settings=for_first_rows(board.settings, len(training)),
        rival=board.rival and for_first_rows(board.rival, len(training)),
        note={},
        recipe=None,
    )


def with_test_points(board: Board, points: Dataset | None) -> Board:
    """With these in the place of the test points that were not held out."""
    if board.test is None or not board.held_out:
        return board.but(test=points or None)
    held = board.test.taken(slice(board.held_out))
    return board.but(test=held.joined(points) if points else held)
