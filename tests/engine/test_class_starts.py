"""Start weights typed by class stay with their classes."""

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.document.board import Board
from perceptron_engine.document.point_edits import (
    added,
    renamed,
    with_new_feature,
    without_class,
    without_feature,
)
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.classes import Multiclass

# Rows are typed in the order of the names, which here is not that of the class numbers.
POINTS = Dataset.of([[0, 2], [2, 0], [-1, -1]], [0, 1, 2], class_names=("z", "x", "y"))
SETTINGS = Multiclass(w0="1,2, 3,4, 5,6", biases="7,8,9", max_epochs=1)
BOARD = Board(dataset=POINTS, settings=SETTINGS, rival=SETTINGS.but(eta=2))
X, Y, Z = (1, 2, 7), (3, 4, 8), (5, 6, 9)


def starts(board):
    own, rival = (train(board.dataset, each).model(0).weights for each in (board.settings, board.rival))
    assert list(own) == list(rival)
    return {name: (*w, b) for name, (w, b) in zip(board.dataset.class_names, own, strict=True)}


def test_a_new_class_starts_at_zero():
    board = added(BOARD, [5, 5], 3)
    assert starts(board) == {"x": X, "y": Y, "z": Z, board.dataset.class_names[3]: (0, 0, 0)}


def test_a_removed_class_takes_only_its_own_row():
    assert starts(without_class(BOARD, 1)) == {"y": Y, "z": Z}
    alone = without_class(BOARD.but(rival=None), 1)
    assert (alone.settings.w0, alone.settings.biases) == ((3, 4, 5, 6), (8, 9))


def test_a_renamed_class_keeps_its_row():
    assert starts(renamed(BOARD, (), ("a", "x", "y"))) == {"x": X, "y": Y, "a": Z}


def test_columns_come_and_go_in_every_row():
    assert starts(with_new_feature(BOARD)) == {"x": (1, 2, 0, 7), "y": (3, 4, 0, 8), "z": (5, 6, 0, 9)}
    assert starts(without_feature(BOARD, 0)) == {"x": (2, 7), "y": (4, 8), "z": (6, 9)}


def test_three_rows_of_three_are_not_read_as_one_row_of_nine_quadratic_features():
    settings = SETTINGS.but(lift=Lift.QUADRATIC)
    board = with_new_feature(BOARD.but(settings=settings, rival=settings))
    assert starts(board)["y"] == (3, 4, *[0] * 7, 8)
