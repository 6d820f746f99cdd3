"""Labelled points. A dataset never changes: every edit returns a new one."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_engine.base.numerals import MAX_MAGNITUDE, Number, NumberReason, exact
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.rules import Vector

Floats = NDArray[np.float64]
Indices = NDArray[np.integer]
Mask = NDArray[np.bool_]
Fractions = Mapping[tuple[int, int], Fraction]
"""Exact coordinates by point and feature."""

MAX_POINTS = 2_000_000
MAX_FEATURES = 2_000
MAX_VALUES = 20_000_000
_MAX_DENOMINATOR = 10**1000


class DataReason(Reason):
    TOO_MANY = (
        "{points:,} points of {features:,} features are past the limits: "
        "2,000,000 points, 2,000 features and 20,000,000 values in all."
    )
    MISSHAPEN = "Every point needs the same number of coordinates, and a label of +1 or −1."
    MANY_DENOMINATORS = (
        "The fractions need a common denominator of more than 1,000 digits. Write some of them as decimals."
    )
    NO_POINTS = "There are no points to train on."
    ONE_CLASS = "All the points are in one class. Training needs both."


def require_size(points: int, features: int) -> None:
    if points > MAX_POINTS or features > MAX_FEATURES or points * features > MAX_VALUES:
        raise Refusal(DataReason.TOO_MANY, points=points, features=features)


def _common_denominator(fractions: Fractions) -> int:
    common = 1
    for denominator in {value.denominator for value in fractions.values()}:
        common = math.lcm(common, denominator)
        if common > _MAX_DENOMINATOR:
            raise Refusal(DataReason.MANY_DENOMINATORS)
    return common


def _fractions_among(cells: Mapping[tuple[int, int], object]) -> Fractions:
    """The cells whose value a float would change."""
    exact_values = {
        cell: Fraction(value) for cell, value in cells.items() if isinstance(value, int | Fraction)
    }
    return {cell: value for cell, value in exact_values.items() if exact(float(value)) != value}


class Dataset:
    """A coordinate in `points` stands for its shortest decimal, unless `fractions` holds its exact value."""

    def __init__(
        self,
        points: Floats,
        labels: NDArray[np.int8],
        feature_names: tuple[str, ...] = (),
        class_names: tuple[str, str] = ("", ""),
        fractions: Fractions | None = None,
    ) -> None:
        """Takes the arrays over. `class_names` says what +1 and −1 stand for, in that order."""
        if points.ndim != 2 or labels.shape != points.shape[:1] or not points.shape[1]:
            raise Refusal(DataReason.MISSHAPEN)
        if len(feature_names) not in (0, points.shape[1]) or (np.abs(labels) != 1).any():
            raise Refusal(DataReason.MISSHAPEN)
        require_size(*points.shape)
        self.largest = float(np.maximum(points.max(initial=0), -points.min(initial=0)))
        if np.isnan(self.largest):
            raise Refusal(NumberReason.NOT_A_NUMBER, text="NaN")
        if self.largest > MAX_MAGNITUDE:
            raise Refusal(NumberReason.TOO_LARGE, text=self.largest)
        self.points, self.labels = np.ascontiguousarray(points), labels.astype(np.int8, copy=False)
        self.feature_names, self.class_names = feature_names, class_names
        self.fractions: Fractions = fractions or {}
        self.fraction_denominator = _common_denominator(self.fractions)
        self.points.flags.writeable = self.labels.flags.writeable = False

    @classmethod
    def of(
        cls,
        points: Floats | Sequence[Sequence[Number]],
        labels: ArrayLike,
        feature_names: tuple[str, ...] = (),
        class_names: tuple[str, str] = ("", ""),
    ) -> Self:
        """Copies the points, which may hold fractions."""
        fractions: Fractions = {}
        if not isinstance(points, np.ndarray) or points.dtype == object:
            cells = np.ndenumerate(np.array(points, object, ndmin=2))
            fractions = _fractions_among({(i, j): value for (i, j), value in cells})
        coordinates = np.array(points, np.float64, order="C")
        return cls(coordinates, np.array(labels, np.int8), feature_names, class_names, fractions)

    @classmethod
    def empty(cls) -> Self:
        return cls.of(np.empty((0, 2)), [])

    def __len__(self) -> int:
        return len(self.labels)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and (self.feature_names, self.class_names) == (other.feature_names, other.class_names)
            and self.largest == other.largest
            and np.array_equal(self.labels, other.labels)
            and np.array_equal(self.points, other.points)
            and self.fractions == other.fractions
        )

    @property
    def features(self) -> int:
        return int(self.points.shape[1])

    def require_both_classes(self) -> None:
        if not len(self):
            raise Refusal(DataReason.NO_POINTS)
        if self.labels.min() == self.labels.max():
            raise Refusal(DataReason.ONE_CLASS)

    def coordinate(self, index: int, feature: int) -> Fraction:
        return self.fractions.get((index, feature)) or exact(float(self.points[index, feature]))

    def row(self, index: int) -> Vector:
        """A point's exact coordinates."""
        return tuple(self.coordinate(index, feature) for feature in range(self.features))

    def added(self, point: Floats | Sequence[Number], label: int) -> Self:
        cells = {(len(self), feature): value for feature, value in enumerate(point)}
        points = np.concatenate([self.points, np.array([point], np.float64)])
        labels = np.append(self.labels, np.int8(label))
        return self._with(points, labels, {**self.fractions, **_fractions_among(cells)})

    def moved(self, index: int, coordinates: Mapping[int, Number]) -> Self:
        """With these coordinates of one point changed, by feature."""
        points = self.points.copy()
        points[index, list(coordinates)] = [float(value) for value in coordinates.values()]
        cells = {(index, feature): value for feature, value in coordinates.items()}
        untouched = {cell: value for cell, value in self.fractions.items() if cell not in cells}
        return self._with(points, self.labels, {**untouched, **_fractions_among(cells)})

    def flipped(self, index: int) -> Self:
        labels = self.labels.copy()
        labels[index] *= -1
        return self._with(self.points, labels, self.fractions)

    def without(self, indices: list[int]) -> Self:
        kept = np.ones(len(self), bool)
        kept[indices] = False
        new_index = np.cumsum(kept) - 1
        fractions = {(int(new_index[i]), j): value for (i, j), value in self.fractions.items() if kept[i]}
        return self._with(self.points[kept], self.labels[kept], fractions)

    def renamed(self, feature_names: tuple[str, ...], class_names: tuple[str, str]) -> Self:
        return type(self)(self.points, self.labels, feature_names, class_names, self.fractions)

    def _with(self, points: Floats, labels: NDArray[np.int8], fractions: Fractions) -> Self:
        return type(self)(points, labels, self.feature_names, self.class_names, fractions)
