"""Datasets of several classes: their names, start weights, regions and borders."""

from fractions import Fraction

import numpy as np
import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.boundary import Regions, StraightLine, polygons
from perceptron_engine.data.dataset import DataReason, Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.document.board import Board
from perceptron_engine.document.point_edits import (
    added,
    names_with_new_class,
    renamed,
    with_new_feature,
    without_class,
    without_feature,
)
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.runs.borders import borders

THIRD = Fraction(1, 3)
TWO = Dataset.of([[1, 2], [THIRD, 4], [5, 6]], [1, -1, 1], class_names=("a", "b"))

# Rows are typed in the order of the names, which here is not that of the class numbers.
POINTS = Dataset.of([[0, 2], [2, 0], [-1, -1]], [0, 1, 2], class_names=("z", "x", "y"))
SETTINGS = Multiclass(w0="1,2, 3,4, 5,6", biases="7,8,9", max_epochs=1)
BOARD = Board(dataset=POINTS, settings=SETTINGS, rival=SETTINGS.but(eta=2))
X, Y, Z = (1, 2, 7), (3, 4, 8), (5, 6, 9)
BOUNDS = (-2, -2, 2, 2)


def test_a_third_class_turns_labels_into_class_numbers_and_back():
    three = TWO.with_classes(("a", "b", "c"))
    assert three.labels.tolist() == three.classes.tolist() == TWO.classes.tolist() == [0, 1, 0]
    assert (TWO.label_of(1), three.label_of(1)) == (-1, 1)
    assert three.with_classes(("a", "b")) == TWO


def test_a_class_with_points_cannot_be_dropped():
    three = TWO.with_classes(("a", "b", "c")).relabelled(0, 2)
    with pytest.raises(Refusal, match="one of the 2 classes"):
        three.with_classes(("a", "b"))


def test_flipping_goes_round_the_classes():
    three = TWO.with_classes(("a", "b", "c"))
    assert [three.flipped(1).labels[1], three.flipped(1).flipped(1).labels[1]] == [2, 0]
    assert TWO.flipped(1).labels.tolist() == [1, 1, 1]


def test_a_rule_for_two_classes_refuses_three():
    three = TWO.with_classes(("a", "b", "c"))
    three.require_classes()
    with pytest.raises(Refusal) as refused:
        three.require_both_classes()
    assert refused.value.reason is DataReason.SEVERAL_CLASSES


def test_taking_and_joining_keep_fractions():
    assert TWO.taken([1, 0, 1]).fractions == {(0, 0): THIRD, (2, 0): THIRD}
    assert TWO.taken(slice(1)).joined(TWO.taken(slice(1, None))) == TWO


def test_edits_keep_pictures():
    pictures = Dataset.of([[0, 1, 2, 3]], [1], picture_side=2)
    assert pictures.added([3, 2, 1, 0], -1).without([0]).with_classes("abc").picture_side == 2
    assert pictures != pictures.as_pictures(0)
    with pytest.raises(Refusal, match="3 × 3"):
        pictures.as_pictures(3)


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


def area(corners):
    u, v = corners.T
    return abs(u @ np.roll(v, 1) - v @ np.roll(u, 1)) / 2


def test_the_polygons_tile_the_view_and_each_holds_its_winner():
    chance = np.random.default_rng(0)
    for _ in range(200):  # Small whole weights give many ties and parallel lines.
        lines = [StraightLine(*row) for row in chance.integers(-2, 3, (chance.integers(2, 11), 3)).tolist()]
        order = tuple(chance.permutation(len(lines)).tolist())
        found = [np.reshape(each, (-1, 2)) for each in polygons(lines, order, (-3, -2, 4, 5))]
        assert sum(map(area, found)) == pytest.approx(49)
        for number, corners in enumerate(found):
            if area(corners) > 1e-9:
                assert Regions(tuple(lines), order).winners(*corners.mean(axis=0)) == number


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (("", ""), ("A", "B", "C")),
        (("1", "-1"), ("A", "B", "C")),
        (("A", "D"), ("A", "D", "E")),
        (("cat", "dog"), ("cat", "dog", "C")),
        (("0", "1", "7"), ("0", "1", "7", "8")),
        (("Z", ""), ("Z", "A", "B")),
    ],
)
def test_a_new_class_gets_a_name_of_its_own(names, wanted):
    assert names_with_new_class(names) == wanted


def test_a_border_lies_on_the_change_of_answer():
    (chain,) = borders(lambda places: np.where(np.hypot(*places.T) < 1, 1, -1), BOUNDS)
    assert np.abs(np.hypot(*chain.T) - 1).max() < 0.001


def test_each_border_between_three_classes_comes_once():
    chains = borders(lambda places: np.digitize(places[:, 0], [-1, 1]), BOUNDS)
    assert sorted(round(chain[:, 0].mean(), 2) for chain in chains) == [-1, 1]


def test_one_answer_has_no_border():
    assert borders(lambda places: np.ones(len(places), int), BOUNDS) == []
