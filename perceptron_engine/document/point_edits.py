"""Edits to a board's points, classes and features, which keep its settings and view in step."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import Number
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset, Floats, require_size
from perceptron_engine.data.features import Lift
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import switched
from perceptron_engine.runs.run import Learner

from .board import Board

_UNNAMED = ("", "")
_SIGNS = {"", "1", "+1", "-1"}

MAX_NAME = 60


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


class ReshapingReason(Reason):
    LAST_FEATURE = "A point needs at least one feature."
    SAME_NAME = "“{text}” names two of them. Give each a name of its own."
    LONG_NAME = "A name takes up to {most} characters."


def with_new_feature(board: Board) -> Board:
    """The new feature is 0 at every point, and so is its start weight."""
    require_size(len(board.dataset), board.dataset.features + 1)
    return _with_features(board, [*range(board.dataset.features), None])


def without_feature(board: Board, feature: int) -> Board:
    if board.dataset.features == 1:
        raise Refusal(ReshapingReason.LAST_FEATURE)
    return _with_features(board, [each for each in range(board.dataset.features) if each != feature])


def renamed(board: Board, features: Sequence[str], classes: Sequence[str]) -> Board:
    """Features with no name at all keep the book's symbols. Beside named ones they are called x1, x2, …"""
    dataset = board.dataset
    class_names = _checked(classes, dataset.class_names)
    names = _checked(features, dataset.feature_names)
    names = _filled(names) if any(names) else ()
    dataset = dataset.renamed(names, class_names)
    return board.with_starts_for(dataset, [*range(dataset.class_count)]).but(dataset=dataset)


def _checked(names: Sequence[str], present: Sequence[str]) -> tuple[str, ...]:
    """Names that came from a file may stay as they are."""
    tidy = tuple(name if name in present else " ".join(name.split()) for name in names)
    for name in tidy:
        if len(name) > MAX_NAME and name not in present:
            raise Refusal(ReshapingReason.LONG_NAME, most=MAX_NAME)
        if name and tidy.count(name) > max(1, list(present).count(name)):
            raise Refusal(ReshapingReason.SAME_NAME, text=name[:MAX_NAME])
    return tidy


def _filled(names: Sequence[str]) -> tuple[str, ...]:
    filled = list(names)
    for index, name in enumerate(names):
        if not name:
            name = f"x{index + 1}"
            while name in filled:
                name += "′"
            filled[index] = name
    return tuple(filled)


def _with_features(board: Board, kept: list[int | None]) -> Board:
    """`kept` lists the old features in their new order, with None for a new one."""
    old = board.dataset
    new_index = {feature: index for index, feature in enumerate(kept) if feature is not None}
    across, up = board.view.axes
    axes = (new_index[across], new_index[up]) if across in new_index and up in new_index else (0, 1)
    return board.but(
        dataset=_reshaped(old, kept),
        test=_reshaped(board.test, kept) if board.test else None,
        rival=board.rival and _settings_for(board.rival, old, kept),
        settings=_settings_for(board.settings, old, kept),
        view=board.view.but(axes=axes),
        title={},
        note={},
        recipe=None,
    )


def _reshaped(old: Dataset, kept: list[int | None]) -> Dataset:
    """With a pixel more or fewer, pictures are plain points."""
    new_index = {feature: index for index, feature in enumerate(kept) if feature is not None}
    points = np.zeros((len(old), len(kept)))
    points[:, list(new_index.values())] = old.points[:, list(new_index)]
    fractions = {(i, new_index[j]): value for (i, j), value in old.fractions.items() if j in new_index}
    names = _filled(["" if j is None else old.feature_names[j] for j in kept]) if old.feature_names else ()
    provenance = old.provenance.of_features(kept)
    return Dataset(points, old.labels, names, old.class_names, fractions, provenance=provenance)


def _settings_for(settings: Learner, old: Dataset, kept: list[int | None]) -> Learner:
    features = old.features

    def chosen(w: Vector) -> Vector:
        return tuple(Fraction(0) if j is None else w[j] for j in kept)

    if settings.lift is Lift.HIDDEN or settings.learns_hidden_units:
        units = settings.hidden_units(old) if settings.hidden else []
        return settings.but(hidden=[value for w, b in units for value in (*chosen(w), b)], hidden_seed=None)
    lift = Lift.NONE if settings.lift is Lift.PRODUCT and len(kept) == 1 else settings.lift
    rows = [chosen(row) for row in settings.w0_rows(old) if len(row) >= features]
    return settings.but(lift=lift, w0=()).with_w0_rows(rows, len(kept))
