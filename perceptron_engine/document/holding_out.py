"""Setting points aside for testing, so that nothing about them reaches training, and putting them back."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset, Indices
from perceptron_engine.data.standardising import rescaled, standardised, unscaled
from perceptron_engine.runs.alpha import alpha_for_rows
from perceptron_engine.runs.run import Learner

from .board import Board
from .renumbering import with_rows_back, with_rows_held

_SHARE_STREAM = 41


class HoldOutReason(Reason):
    TOO_MANY = "Of {points:,} points, hold out 0 to {most:,}, so that some are left to train on."
    WHOLE_CLASS = (
        "The last rows hold every point of class “{name}”, so it could not be learnt. "
        "Hold out at most {most:,}, or mix the rows first."
    )


class Split(NamedTuple):
    training: Dataset
    test: Dataset | None


def _require_every_class(dataset: Dataset, count: int) -> None:
    last_to_appear = int(np.unique(dataset.classes, return_index=True)[1].max())
    most = len(dataset) - 1 - last_to_appear
    if count > most:
        number = int(dataset.classes[last_to_appear])
        name = dataset.class_names[number][:60] or str(dataset.label_of(number))
        raise Refusal(HoldOutReason.WHOLE_CLASS, "hold_out", name=name, most=most)


def hold_out(dataset: Dataset, count: int, others: Dataset | None = None) -> Split:
    """The last `count` points become test points, ahead of any `others`.

    Standardised points are standardised afresh, from the training points alone.
    """
    most = max(len(dataset) - 1, 0)
    if not 0 <= count <= most:
        raise Refusal(HoldOutReason.TOO_MANY, "hold_out", points=len(dataset), most=most)
    if count:
        _require_every_class(dataset, count)
    scalings = dataset.provenance.scalings if len(dataset) else ()
    if scalings:
        dataset = unscaled(dataset, scalings)
        others = unscaled(others, scalings) if others else None
    cut = len(dataset) - count
    training, test = dataset.taken(slice(cut)), dataset.taken(slice(cut, None))
    if others:
        test = test.joined(others)
    if scalings:
        training = standardised(training)
        test = rescaled(test, training.provenance.scalings)
    return Split(training, test if len(test) else None)


class ShareReason(Reason):
    NO_SHARE = "Give a share above 0 % and below 100 %."
    TOO_FEW = "No class has a point to spare. Add more points first."


def share_of_each_class(dataset: Dataset, share: Fraction, seed: int) -> Indices:
    """Rows drawn at random, in rising order. A class of two or more gives at least one, and keeps one."""
    if not 0 < share < 1:
        raise Refusal(ShareReason.NO_SHARE)
    shuffled = RandomStream(seed, _SHARE_STREAM).permutations(1, len(dataset))[0]
    chosen = []
    for number in range(dataset.class_count):
        members = shuffled[dataset.classes[shuffled] == number]
        nearest = int(share * len(members) + Fraction(1, 2))
        chosen.append(members[: min(max(1, nearest), len(members) - 1)])
    rows = np.sort(np.concatenate(chosen))
    if not len(rows):
        raise Refusal(ShareReason.TOO_FEW)
    return rows


def _with_rows_last(count: int, rows: Indices) -> Indices:
    return np.concatenate([np.delete(np.arange(count), rows), rows])


def _reordered(board: Board, order: Indices) -> Board:
    """A listed order and a start α go on naming the same points."""
    numbers = np.argsort(order) + 1

    def renumbered(settings: Learner) -> Learner:
        listed = [int(numbers[n - 1]) if n <= len(order) else n for n in settings.listed]
        return alpha_for_rows(settings.but(listed=listed), order.tolist())

    rival = board.rival and renumbered(board.rival)
    return board.but(dataset=board.dataset.taken(order), settings=renumbered(board.settings), rival=rival)


def _held_rows(board: Board, count: int) -> Indices:
    """Where the points held out belong among `count`, though training points may have gone since."""
    if not board.held_from:
        return np.arange(count - board.held_out, count)
    before = np.clip(np.array(board.held_from) - np.arange(board.held_out), 0, count - board.held_out)
    return np.asarray(np.sort(before) + np.arange(board.held_out))


def other_test_points(board: Board) -> Dataset | None:
    """The test points that were loaded or clicked in."""
    if board.test is None or len(board.test) == board.held_out:
        return None
    return board.test.taken(slice(board.held_out, None))


def with_test_points(board: Board, points: Dataset | None) -> Board:
    """With these in the place of the test points that were not held out."""
    if board.test is None or not board.held_out:
        return board.but(test=points or None)
    held = board.test.taken(slice(board.held_out))
    return board.but(test=held.joined(points) if points else held)


def _split(board: Board, count: int) -> Board:
    """With the last `count` of the training and then the held-out points held out."""

    rows = board.dataset
    if board.test is not None and board.held_out:
        rows = rows.joined(board.test.taken(slice(board.held_out)))
    training, test = hold_out(rows, count, other_test_points(board))

    def following(settings: Learner) -> Learner:
        return with_rows_held(with_rows_back(settings, len(board.dataset)), len(training))

    return board.but(
        dataset=training,
        test=test,
        held_out=count,
        held_from=(),
        settings=following(board.settings),
        rival=board.rival and following(board.rival),
        note={},
    )


def put_back(board: Board) -> Board:
    if not board.held_out:
        return board
    whole = _split(board, 0)
    if board.held_from:
        count = len(whole.dataset)
        whole = _reordered(whole, np.argsort(_with_rows_last(count, _held_rows(board, count))))
    return whole


def _with_rows_held_out(board: Board, rows: Indices) -> Board:
    moved = _reordered(board, _with_rows_last(len(board.dataset), rows))
    return _split(moved, len(rows)).but(held_from=tuple(rows.tolist()))


def with_held_out(board: Board, count: int) -> Board:
    """With the last `count` rows held out in all, so 0 puts every row back. Other test points stay."""
    if board.held_from:
        board = put_back(board)
    return board if count == board.held_out else _split(board, count)


def with_share_held_out(board: Board, share: Fraction, seed: int = 1) -> Board:
    whole = put_back(board)
    return _with_rows_held_out(whole, share_of_each_class(whole.dataset, share, seed))


def redrawn(board: Board, dataset: Dataset) -> Board:
    """With new random points in the place of all the old ones, and the same rows held out."""
    fresh = put_back(board).but(dataset=dataset)
    if 0 < board.held_out < len(dataset):
        return _with_rows_held_out(fresh, _held_rows(board, len(dataset)))
    return fresh
