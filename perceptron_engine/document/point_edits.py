"""Edits to a board's training points, test points and classes, which keep all three in step."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.numerals import Number
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import switched

from .board import Board

_UNNAMED = ("", "")
_SIGNS = {"", "1", "+1", "-1"}


class Which(NamedTuple):
    """One point of a board."""

    place: int
    """Its index among the training points, or among the test points."""
    is_test: bool = False


def points_of(board: Board, is_test: bool) -> Dataset:
    return board.test_or_empty if is_test else board.dataset


def _with(board: Board, points: Dataset, is_test: bool) -> Board:
    return board.with_test(points) if is_test else board.with_points(points)


def added(board: Board, point: Floats | Sequence[Number], number: int, is_test: bool = False) -> Board:
    """A class number past the last starts a new class."""
    if number >= board.dataset.class_count:
        number = board.dataset.class_count
        board = with_new_class(board)
    points = points_of(board, is_test)
    return _with(board, points.added(point, points.label_of(number)), is_test)


def moved(board: Board, which: Which, coordinates: Mapping[int, Number]) -> Board:
    points = points_of(board, which.is_test)
    after = points.moved(which.place, coordinates)
    return board if after == points else _with(board, after, which.is_test)


def reclassed(board: Board, which: Which, number: int) -> Board:
    """A class number past the last starts a new class."""
    if number == points_of(board, which.is_test).classes[which.place]:
        return board
    if number >= board.dataset.class_count:
        number = board.dataset.class_count
        board = with_new_class(board)
    points = points_of(board, which.is_test)
    return _with(board, points.relabelled(which.place, points.label_of(number)), which.is_test)


def flipped(board: Board, which: Which) -> Board:
    return _with(board, points_of(board, which.is_test).flipped(which.place), which.is_test)


def erased(board: Board, training: Sequence[int] = (), test: Sequence[int] = ()) -> Board:
    """Empty classes at the end of the list go too. Others stay, so that no class changes its colour."""
    if training:
        board = board.without_points(list(training))
    if test:
        board = board.without_test_points(list(test))
    while board.dataset.has_several_classes and not class_sizes(board)[-1]:
        board = _without_empty_class(board, board.dataset.class_count - 1)
    return board


def class_sizes(board: Board) -> list[int]:
    """Training and test points together."""
    classes = np.append(board.dataset.classes, points_of(board, is_test=True).classes)
    return [int(size) for size in np.bincount(classes, minlength=board.dataset.class_count)]


def names_with_new_class(names: tuple[str, ...]) -> tuple[str, ...]:
    """Letters in order, or the next number among numbered classes. Classes that were ±1 get letters too."""
    if len(names) == 2 and set(names) <= _SIGNS:
        names = _UNNAMED
    if all(name.isdecimal() and len(name) < 9 for name in names):
        return (*names, str(max(map(int, names)) + 1))
    result = [*names, ""]
    for number, name in enumerate(result):
        if not name:
            taken = {other.upper() for other in result}
            free = [letter for letter in ascii_uppercase if letter not in taken]
            last = max((other for other in result[:number] if len(other) == 1), default="")
            later = [letter for letter in free if letter > last and letter >= ascii_uppercase[number]]
            result[number] = (later or free)[0]
    return tuple(result)


def with_new_class(board: Board) -> Board:
    return board.with_points(board.dataset.with_classes(names_with_new_class(board.dataset.class_names)))


def without_class(board: Board, number: int) -> Board:
    """Removes one of three or more classes, with its points. Later classes move up."""
    training, test = (
        np.flatnonzero(points_of(board, is_test).classes == number).tolist() for is_test in (False, True)
    )
    board = erased(board, training, test)
    if number < board.dataset.class_count and board.dataset.has_several_classes:
        return _without_empty_class(board, number)
    return board


def _without_empty_class(board: Board, number: int) -> Board:
    old = board.dataset.class_names
    names = (*old[:number], *old[number + 1 :])
    if names == ("A", "B"):
        names = _UNNAMED

    def closed_up(points: Dataset) -> Dataset:
        labels = points.labels - (points.labels > number)
        return points.with_rows(points.rows, labels, points.fractions).with_classes(names)

    dataset, view = closed_up(board.dataset), board.view.but(cell=None)
    board = board.with_starts_for(dataset, [each for each in range(len(old)) if each != number])
    board = board.but(dataset=dataset, test=closed_up(board.test_or_empty), view=view).with_points(dataset)
    if len(names) == 2 and not board.rival and not board.settings.starts_by_class(dataset):
        return board.with_settings(switched(board.settings, Perceptron))
    return board
