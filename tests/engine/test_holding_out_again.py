import numpy as np

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.holding_out import with_held_out


def test_holding_out_beside_loaded_test_points_never_copies_the_training_points():
    rows = Dataset.of(np.arange(40.0).reshape(20, 2), [1, -1] * 10)
    board = Board(dataset=rows, test=Dataset.of([[-1, -1]], [1]))
    for count in (5, 8, 2, 0):
        board = with_held_out(board, count)
        assert np.shares_memory(board.dataset.points, rows.points)
        assert board.dataset == rows.taken(slice(20 - count))
        assert board.test.points.tolist() == [*rows.points[20 - count :].tolist(), [-1, -1]]


def test_a_held_point_that_was_moved_comes_back_moved():
    board = with_held_out(Board(dataset=Dataset.of(np.arange(8.0).reshape(4, 2), [1, -1] * 2)), 1)
    board = with_held_out(board.with_test(board.test.moved(0, {0: 99})), 0)
    assert board.dataset.points[-1].tolist() == [99, 7]
