"""Labelled points. A dataset never changes: every edit returns a new one."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .numerals import MAX_MAGNITUDE, NumberReason
from .reasons import Reason, Refusal

Floats = NDArray[np.float64]
Indices = NDArray[np.integer]
Mask = NDArray[np.bool_]

MAX_POINTS = 2_000_000
MAX_FEATURES = 2_000
MAX_VALUES = 20_000_000


class DataReason(Reason):
    TOO_MANY = (
        "{points:,} points of {features:,} features are past the limits: "
        "2,000,000 points, 2,000 features and 20,000,000 values in all."
    )
    MISSHAPEN = "Every point needs the same number of coordinates, and a label of +1 or −1."
    NO_POINTS = "There are no points to train on."
    ONE_CLASS = "All the points are in one class. Training needs both."


def require_size(points: int, features: int) -> None:
    if points > MAX_POINTS or features > MAX_FEATURES or points * features > MAX_VALUES:
        raise Refusal(DataReason.TOO_MANY, points=points, features=features)


class Dataset:
    """Each coordinate stands for its shortest decimal (see `numerals.exact`)."""

    def __init__(
        self,
        points: Floats,
        labels: NDArray[np.int8],
        feature_names: tuple[str, ...] = (),
        class_names: tuple[str, str] = ("", ""),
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
        self.points, self.labels = np.ascontiguousarray(points), labels
        self.feature_names, self.class_names = feature_names, class_names
        self.points.flags.writeable = self.labels.flags.writeable = False

    @classmethod
    def of(
        cls,
        points: ArrayLike,
        labels: ArrayLike,
        feature_names: tuple[str, ...] = (),
        class_names: tuple[str, str] = ("", ""),
    ) -> Self:
        coordinates = np.array(points, np.float64, order="C")
        return cls(coordinates, np.array(labels, np.int8), feature_names, class_names)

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
        )

    @property
    def features(self) -> int:
        return int(self.points.shape[1])

    def require_both_classes(self) -> None:
        if not len(self):
            raise Refusal(DataReason.NO_POINTS)
        if self.labels.min() == self.labels.max():
            raise Refusal(DataReason.ONE_CLASS)

    def added(self, points: ArrayLike, label: int) -> Self:
        new = np.atleast_2d(np.asarray(points, np.float64))
        labels = np.concatenate([self.labels, np.full(len(new), label, np.int8)])
        return self._with(np.concatenate([self.points, new]), labels)

    def moved(self, index: int, point: ArrayLike) -> Self:
        points = self.points.copy()
        points[index] = point
        return self._with(points, self.labels)

    def flipped(self, index: int) -> Self:
        labels = self.labels.copy()
        labels[index] *= -1
        return self._with(self.points, labels)

    def without(self, indices: list[int]) -> Self:
        points, labels = np.delete(self.points, indices, axis=0), np.delete(self.labels, indices)
        return self._with(points, labels)

    def _with(self, points: Floats, labels: NDArray[np.int8]) -> Self:
        return type(self)(points, labels, self.feature_names, self.class_names)
