"""Test points, and holding points out."""

from fractions import Fraction

import numpy as np
import pytest

from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.board import Board, BoardReason
from perceptron_engine.document.document import Document
from perceptron_engine.document.holding_out import (
    HoldOutReason,
    hold_out,
    put_back,
    redrawn,
    with_held_out,
    with_share_held_out,
)
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.judge import Judge, confusion, error_curves
from perceptron_engine.runs.model import LinearModel
from perceptron_engine.runs.readings import Kind, errors_of

QUARTER = Fraction(1, 4)

SORTED = Dataset.of([[n, 1] for n in range(6)], [0, 0, 1, 1, 2, 2], (), ("ant", "bee", "cow"))


def sorted_by_class(sizes=(20, 12, 8), shift=0):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    points = np.column_stack([np.arange(len(labels)) + shift, labels])
    return Board().with_points(Dataset.of(points, labels, class_names=tuple("abc")))


def test_a_share_comes_from_each_class_and_goes_back_where_it_stood():
    whole = sorted_by_class()
    board = with_share_held_out(whole, QUARTER)
    assert np.bincount(board.test.classes).tolist() == [5, 3, 2]
    assert board.test.points[:, 0].tolist() == list(board.held_from)
    assert sorted([*board.dataset.points[:, 0], *board.held_from]) == list(range(40))
    assert put_back(board) == whole
    assert with_share_held_out(board, QUARTER) == board
    assert with_share_held_out(board, QUARTER, seed=2).test != board.test
    assert with_held_out(board, 3).test.points[:, 0].tolist() == [37, 38, 39]


def test_a_class_always_keeps_a_training_point():
    board = with_share_held_out(sorted_by_class((1, 2, 3)), Fraction(99, 100))
    assert board.dataset.classes.tolist() == [0, 1, 2]
    with pytest.raises(Refusal):
        with_share_held_out(sorted_by_class((1, 1, 1)), QUARTER)


def test_putting_back_after_removals_keeps_the_order_of_the_rest():
    board = with_share_held_out(sorted_by_class(), QUARTER)
    gone = board.test.points[[0, 4], 0].tolist()
    assert put_back(board.without_test_points([0, 4])).dataset.points[:, 0].tolist() == [
        x for x in range(40) if x not in gone
    ]
    assert len(put_back(board.without_points(list(range(25)))).dataset) == 15


def test_a_listed_order_names_the_same_points_after_holding_out():
    whole = sorted_by_class()
    whole = whole.but(settings=whole.settings.but(order="listed", listed=tuple(range(40, 0, -1))))
    board = with_share_held_out(whole, QUARTER)
    named = [board.dataset.points[number - 1, 0] for number in board.settings.listed]
    assert named == [x for x in range(39, -1, -1) if x not in board.held_from]


def test_redrawing_holds_out_the_same_rows_of_the_new_points():
    board = with_share_held_out(sorted_by_class(), QUARTER)
    again = redrawn(board, sorted_by_class(shift=100).dataset)
    assert again.test.points[:, 0].tolist() == [100 + row for row in board.held_from]


def test_test_points_follow_names_and_classes_and_are_never_dropped():
    board = Board(dataset=Dataset.of([[0, 0], [1, 1]], [1, -1]))
    tested = board.with_test(board.test_or_empty.added([2, 2], -1))
    assert Document(board=tested).work != Document(board=board).work
    three = tested.with_points(tested.dataset.renamed(("u", "v"), ("a", "b", "c")))
    assert (three.test.feature_names, three.test.class_names) == (("u", "v"), ("a", "b", "c"))
    assert three.test.classes.tolist() == [1]
    in_third = three.with_test(three.test.relabelled(0, 2))
    with pytest.raises(Refusal) as refused:
        in_third.with_points(in_third.dataset.with_classes("ab"))
    assert refused.value.reason is BoardReason.CLASS_IN_TEST
    with pytest.raises(Refusal):
        tested.with_points(Dataset.of([[1, 2, 3]], [1]))


@pytest.mark.parametrize(
    "damage",
    [
        {"test": Dataset.of([[1, 2, 3]], [1])},
        {"test": Dataset.of([[1, 2]], [1], class_names=("a", "b"))},
        {"held_out": 1},
        {"test": Dataset.of([[1, 2]], [1]), "held_out": -1},
        {"test": Dataset.of([[1, 2]], [1]), "held_out": 1, "held_from": (0, 1)},
        {"test": Dataset.of([[1, 2]], [1]), "held_out": 1, "held_from": (10**30,)},
    ],
)
def test_a_damaged_board_is_refused(damage):
    with pytest.raises(Refusal):
        Board(dataset=Dataset.of([[0, 0], [1, 1]], [1, -1]), **damage)


@pytest.mark.parametrize(
    ("tie", "counts"),
    [
        (Tie.MISTAKE, [[1, 1, 1], [0, 1, 1]]),
        (Tie.POSITIVE, [[2, 1, 0], [1, 1, 0]]),
        (Tie.NEGATIVE, [[1, 2, 0], [0, 2, 0]]),
    ],
)
def test_a_score_of_zero_is_counted_as_the_book_counts_it(tie, counts):
    samples = Samples(Dataset.of([[1], [0], [-1], [0], [-1]], [1, 1, 1, -1, -1]))
    model = LinearModel(Weights((Fraction(1),), Fraction(0)), tie, threshold=Fraction(5))
    table = confusion(model, samples)
    assert table.counts.tolist() == counts
    assert table.mistakes.tolist() == errors_of(model, samples).tolist()
    assert 2 in table.points(0, 1)


def test_error_curves_match_a_plain_loop():
    random = np.random.default_rng(3)
    x, y = random.integers(-4, 5, (30, 2)), random.choice([-1, 1], 30)
    run = train(Dataset.of(x[:20], y[:20]), Perceptron(passes=3, average=True, vote=True))
    judge = Judge(run, Dataset.of(x[20:], y[20:]))
    found = {(c.kind, c.is_test): c.shares for c in error_curves(judge, judge.kinds).curves}
    x, w = np.column_stack([x, np.ones(30, int)]), np.zeros(3, int)
    total, votes = np.zeros(3, int), np.zeros(30, int)
    for visit in range(1, 61):
        i = (visit - 1) % 20
        if y[i] * (x[i] @ w) <= 0:
            w = w + y[i] * x[i]
        total, votes = total + w, votes + np.sign(x @ w)
        assert found[Kind.LAST, False][visit] == np.mean((y * (x @ w))[:20] <= 0)
        for kind, scores in {Kind.LAST: x @ w, Kind.AVERAGE: x @ total, Kind.VOTE: votes}.items():
            assert found[kind, True][visit] == np.mean((y * scores)[20:] <= 0)


def test_each_start_alpha_stays_with_its_point():
    dataset = Dataset.of([[x, 0] for x in range(1, 9)], [1] * 4 + [-1] * 4)
    whole = Board(dataset=dataset, settings=KernelPerceptron(alpha0=tuple(range(1, 9))))
    for board in (whole.without_points([1, 4]), with_share_held_out(whole, QUARTER)):
        assert list(board.settings.alpha0[:6]) == board.dataset.points[:, 0].tolist()


@pytest.mark.parametrize("count", [2, 3, 5])
def test_the_last_rows_may_not_take_a_whole_class(count):
    with pytest.raises(Refusal, match=r"class “cow”.*at most 1") as refused:
        hold_out(SORTED, count)
    assert refused.value.reason is HoldOutReason.WHOLE_CLASS


def test_one_training_point_of_each_class_is_enough():
    assert hold_out(SORTED, 1).training.classes.tolist() == [0, 0, 1, 1, 2]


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
