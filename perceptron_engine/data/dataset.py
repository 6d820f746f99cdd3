"""Labelled points, and how they were taken from their table. Every edit returns a new dataset."""

import itertools
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import Number, exact
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record

from .rows import Rows

Floats = NDArray[np.float64]
Indices = NDArray[np.integer]
Mask = NDArray[np.bool_]
Fractions = Mapping[tuple[int, int], Fraction]
"""Exact coordinates by point and feature."""
MAX_POINTS = 2_000_000
MAX_FEATURES = 2_000
MAX_VALUES = 55_000_000
MAX_CLASSES = 10
_MAX_DENOMINATOR = 10**1000
_MOST_VALUES_KEPT = 12_000_000
_ROWS_KEPT = 16
_SERIALS = itertools.count()


class Scaling(NamedTuple):
    """One feature's map z = scale × x − shift."""

    scale: Fraction
    shift: Fraction
    is_exact: bool = True
    """False where the deviation is irrational, or the results were rounded to floats."""

    def then(self, other: "Scaling") -> "Scaling":
        """This map, and the other after it."""
        shift = self.shift * other.scale + other.shift
        return Scaling(self.scale * other.scale, shift, self.is_exact and other.is_exact)


class Provenance(Record, frozen=True):
    """The default says nothing, as for points that were clicked in."""

    headings: tuple[str, ...] = ()
    """One for each column of the table. They are all "" if it had no header."""
    columns: tuple[int, ...] = ()
    """Each feature's column, from 0."""
    label: int = 0
    classes: tuple[tuple[str, ...], ...] = ()
    """By class number, the table's labels that make up the class."""
    unused_classes: tuple[str, ...] = ()
    scalings: tuple[Scaling, ...] = ()
    """One for each feature, if the points are standardised."""

    def fits(self, features: int) -> bool:
        if not (self.columns or self.scalings):
            return True
        places = (*self.columns, self.label) if self.columns else ()
        return (
            {len(self.columns), len(self.scalings)} <= {0, features}
            and all(0 <= place < len(self.headings) for place in places)
            and all(scaling.scale > 0 for scaling in self.scalings)
        )

    def of_features(self, kept: Sequence[int | None]) -> "Provenance":
        """`kept` lists the old features in their new order, with None for one that is in no table."""
        unchanged = Scaling(Fraction(1), Fraction(0))
        scalings = [unchanged if j is None else self.scalings[j] for j in kept] if self.scalings else []
        if None in kept or not self.columns:
            return self.but(headings=(), columns=(), label=0, scalings=tuple(scalings))
        columns = tuple(self.columns[j] for j in kept if j is not None)
        return self.but(columns=columns, scalings=tuple(scalings))

    def of_classes(self, groups: Sequence[Sequence[int]]) -> "Provenance":
        """Each group lists the old class numbers that make up a new class. The others become unused."""
        if not self.classes:
            return self
        old = dict(enumerate(self.classes))
        classes = tuple(tuple(label for number in group for label in old.pop(number, ())) for group in groups)
        dropped = (label for labels in old.values() for label in labels)
        return self.but(classes=classes, unused_classes=(*self.unused_classes, *dropped))


NO_PROVENANCE = Provenance()


class DataReason(Reason):
    TOO_MANY = (
        "{points:,} points of {features:,} features are past the limits: "
        "2,000,000 points, 2,000 features and 55,000,000 values in all."
    )
    MISSHAPEN = "Every point needs the same number of coordinates, and a label of +1 or −1."
    MANY_DENOMINATORS = (
        "The fractions need a common denominator of more than 1,000 digits. Write some of them as decimals."
    )
    NO_POINTS = "There are no points to train on."
    ONE_CLASS = "All the points are in one class, so there is nothing to separate."
    SEVERAL_CLASSES = (
        "There are {count} classes, and this needs two. Use the learner “Several classes”, or choose two."
    )
    CLASS_COUNT = "There can be 2 to 10 classes, not {count:,}."
    NO_SUCH_CLASS = "Every point must be in one of the {count} classes."
    NOT_SQUARE = "A picture of {side} × {side} does not have {features:,} pixels."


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


def labels_for(classes: Indices, class_count: int) -> NDArray[np.int8]:
    """The labels that stand for these class numbers."""
    if class_count == 2:
        return np.asarray(1 - 2 * classes, np.int8)
    return np.asarray(classes, np.int8)


def require_labels(labels: NDArray[np.number], class_count: int) -> None:
    if not 2 <= class_count <= MAX_CLASSES:
        raise Refusal(DataReason.CLASS_COUNT, count=class_count)
    if class_count == 2:
        if np.count_nonzero(np.abs(labels) != 1):
            raise Refusal(DataReason.MISSHAPEN)
    elif not np.isin(labels, range(class_count)).all():
        raise Refusal(DataReason.NO_SUCH_CLASS, count=class_count)


class Dataset:
    """A coordinate in `points` stands for its shortest decimal, unless `fractions` holds its exact value.

    With two classes the labels are +1 and −1. With more they are class numbers, from 0.
    """

    def __init__(
        self,
        points: Floats | Rows,
        labels: NDArray[np.int8],
        feature_names: tuple[str, ...] = (),
        class_names: tuple[str, ...] = ("", ""),
        fractions: Fractions | None = None,
        picture_side: int = 0,
        provenance: Provenance = NO_PROVENANCE,
    ) -> None:
        """Takes the arrays over. `class_names` is in the order of the class numbers: +1, then −1, for two.

        `picture_side` is 0 unless each point is a square picture, row by row.
        `provenance` is kept by edits and saved, but not compared.
        """
        if len(points.shape) != 2 or labels.shape != points.shape[:1] or not points.shape[1]:
            raise Refusal(DataReason.MISSHAPEN)
        if len(feature_names) not in (0, points.shape[1]) or not provenance.fits(points.shape[1]):
            raise Refusal(DataReason.MISSHAPEN)
        require_labels(labels, len(class_names))
        if picture_side < 0 or picture_side**2 not in (0, points.shape[1]):
            raise Refusal(DataReason.NOT_SQUARE, side=picture_side, features=points.shape[1])
        require_size(*points.shape)
        self.rows = points if isinstance(points, Rows) else Rows.of(points)
        """The window reads from these. `points` is for the worker."""
        self.labels = labels.astype(np.int8, copy=False)
        self.feature_names, self.class_names = feature_names, class_names
        self.picture_side, self.provenance = picture_side, provenance
        self.fractions: Fractions = fractions or {}
        self.fraction_denominator = _common_denominator(self.fractions)
        self.labels.flags.writeable = False
        self.memo: dict[str, Any] = {}
        """What other modules have worked out from these points, by name. It may be emptied at any time."""
        self._likeness = next(_SERIALS)
        """Shared with a dataset that was found equal, so that large tables are compared only once."""
        self._recent_rows: dict[int, Vector] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle leaves out all that was worked out from the points."""
        names = self.feature_names, self.class_names
        return Dataset, (self.points, self.labels, *names, self.fractions, self.picture_side, self.provenance)

    @classmethod
    def of(
        cls,
        points: Floats | Sequence[Sequence[Number]],
        labels: ArrayLike,
        feature_names: tuple[str, ...] = (),
        class_names: tuple[str, ...] = ("", ""),
        picture_side: int = 0,
    ) -> Self:
        """Copies the points, which may hold fractions."""
        fractions: Fractions = {}
        if not isinstance(points, np.ndarray) or points.dtype == object:
            cells = np.ndenumerate(np.array(points, object, ndmin=2))
            fractions = _fractions_among({(i, j): value for (i, j), value in cells})
        coordinates = np.array(points, np.float64, order="C")
        return cls(
            coordinates, np.array(labels, np.int8), feature_names, class_names, fractions, picture_side
        )

    @classmethod
    def empty(cls) -> Self:
        return cls.of(np.empty((0, 2)), [])

    def __len__(self) -> int:
        return len(self.labels)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dataset):
            return False
        if self._likeness == other._likeness:
            return True
        is_equal = (
            (self.feature_names, self.class_names) == (other.feature_names, other.class_names)
            and self.picture_side == other.picture_side
            and np.array_equal(self.labels, other.labels)
            and self.rows == other.rows
            and self.fractions == other.fractions
        )
        if is_equal:
            older, newer = sorted((self, other), key=lambda dataset: dataset._likeness)
            newer._likeness = older._likeness
            if older.rows.is_large:  # So that the edits of one compare quickly with the other.
                newer.rows = older.rows
        return is_equal

    @property
    def points(self) -> Floats:
        """As one array. After an edit this copies a large table, and the largest last only while in use."""
        points = self.rows.array
        if points.size <= _MOST_VALUES_KEPT:
            self.memo["points"] = points
        return points

    @property
    def largest(self) -> float:
        return self.rows.largest

    @property
    def features(self) -> int:
        return self.rows.shape[1]

    @property
    def class_count(self) -> int:
        return len(self.class_names)

    @property
    def has_several_classes(self) -> bool:
        return self.class_count > 2

    @property
    def is_rounded(self) -> bool:
        """Whether standardising gave numbers that could not be kept exactly."""
        return not all(scaling.is_exact for scaling in self.provenance.scalings)

    @cached_property
    def classes(self) -> NDArray[np.int8]:
        """Each point's class number: its place in `class_names`."""
        if self.has_several_classes:
            return self.labels
        classes = (self.labels < 0).astype(np.int8)
        classes.flags.writeable = False
        return classes

    def label_of(self, class_number: int) -> int:
        return int(class_number) if self.has_several_classes else 1 - 2 * int(class_number)

    @property
    def is_of_one_class(self) -> bool:
        return bool(len(self) and self.labels.min() == self.labels.max())

    def require_at_most_two_classes(self) -> None:
        """And at least one point."""
        if self.has_several_classes:
            raise Refusal(DataReason.SEVERAL_CLASSES, count=self.class_count)
        if not len(self):
            raise Refusal(DataReason.NO_POINTS)

    def require_both_classes(self) -> None:
        self.require_at_most_two_classes()
        self.require_classes()

    def require_classes(self) -> None:
        """Refuses unless there are points of two different classes."""
        if not len(self):
            raise Refusal(DataReason.NO_POINTS)
        if self.is_of_one_class:
            raise Refusal(DataReason.ONE_CLASS)

    def coordinate(self, index: int, feature: int) -> Fraction:
        return self.fractions.get((index, feature)) or exact(float(self.rows[index][feature]))

    def row(self, index: int) -> Vector:
        """A point's exact coordinates."""
        row = self._recent_rows.get(index)
        if row is None:
            row = tuple(map(exact, self.rows[index].tolist()))
            if self.fractions:
                row = tuple(self.fractions.get((index, j)) or value for j, value in enumerate(row))
            if len(self._recent_rows) >= _ROWS_KEPT:
                self._recent_rows.clear()
            self._recent_rows[index] = row
        return row

    def added(self, point: Floats | Sequence[Number], label: int) -> Self:
        cells = {(len(self), feature): value for feature, value in enumerate(point)}
        require_size(len(self) + 1, self.features)
        points = self.rows.joined(Rows.of(np.array([point], np.float64)))
        labels = np.append(self.labels, np.int8(label))
        return self.with_rows(points, labels, {**self.fractions, **_fractions_among(cells)})

    def moved(self, index: int, coordinates: Mapping[int, Number]) -> Self:
        """With these coordinates of one point changed, by feature."""
        row = self.rows[index].copy()
        row[list(coordinates)] = [float(value) for value in coordinates.values()]
        cells = {(index, feature): value for feature, value in coordinates.items()}
        untouched = {cell: value for cell, value in self.fractions.items() if cell not in cells}
        return self.with_rows(
            self.rows.replaced(index, row), self.labels, {**untouched, **_fractions_among(cells)}
        )

    def relabelled(self, index: int, label: int) -> Self:
        labels = self.labels.copy()
        labels[index] = label
        return self.with_rows(self.rows, labels, self.fractions)

    def flipped(self, index: int) -> Self:
        """With one point in the next class. After the last class comes the first."""
        return self.relabelled(index, self.label_of((self.classes[index] + 1) % self.class_count))

    def without(self, indices: list[int]) -> Self:
        return self.taken(np.delete(np.arange(len(self)), indices))

    def taken(self, indices: Indices | Sequence[int] | slice) -> Self:
        """These points, in this order."""
        rows = indices if isinstance(indices, slice) else np.asarray(indices, np.intp)
        fractions = {}
        if self.fractions:
            by_point: dict[int, dict[int, Fraction]] = {}
            for (index, feature), value in self.fractions.items():
                by_point.setdefault(index, {})[feature] = value
            old = np.arange(len(self))[rows]
            for index in np.flatnonzero(np.isin(old, list(by_point))).tolist():
                for feature, value in by_point[int(old[index])].items():
                    fractions[index, feature] = value
        return self.with_rows(self.rows.taken(rows), self.labels[rows], fractions)

    def joined(self, other: "Dataset") -> Self:
        """These points and then the other's, which has the same features and classes."""
        if (other.features, other.class_count) != (self.features, self.class_count):
            raise Refusal(DataReason.MISSHAPEN)
        require_size(len(self) + len(other), self.features)
        moved = {(len(self) + i, j): value for (i, j), value in other.fractions.items()}
        points = self.rows.joined(other.rows)
        return self.with_rows(
            points, np.concatenate([self.labels, other.labels]), {**self.fractions, **moved}
        )

    def renamed(self, feature_names: tuple[str, ...], class_names: tuple[str, ...]) -> Self:
        """The same points in the same class numbers. There may be more or fewer classes than before."""
        count, labels = len(class_names), self.labels
        if count != self.class_count:
            if count >= 2 and self.classes.max(initial=0) >= count:
                raise Refusal(DataReason.NO_SUCH_CLASS, count=count)
            labels = labels_for(self.classes, count)
        provenance = self._provenance_of(class_names) if count < self.class_count else self.provenance
        names = feature_names, class_names
        return type(self)(self.rows, labels, *names, self.fractions, self.picture_side, provenance)

    def _provenance_of(self, fewer_classes: tuple[str, ...]) -> Provenance:
        """The names tell which classes are left. If they do not, the table's labels are forgotten."""
        if any(self.class_names.count(name) != 1 for name in fewer_classes):
            return self.provenance.but(classes=())
        return self.provenance.of_classes([[self.class_names.index(name)] for name in fewer_classes])

    def with_classes(self, names: Sequence[str]) -> Self:
        return self.renamed(self.feature_names, tuple(names))

    def as_pictures(self, side: int) -> Self:
        """With another `picture_side`."""
        names = self.feature_names, self.class_names
        return type(self)(self.rows, self.labels, *names, self.fractions, side, self.provenance)

    def with_provenance(self, provenance: Provenance) -> Self:
        names = self.feature_names, self.class_names
        return type(self)(self.rows, self.labels, *names, self.fractions, self.picture_side, provenance)

    def with_rows(self, points: Floats | Rows, labels: NDArray[np.int8], fractions: Fractions) -> Self:
        """Other points, of the same features and classes."""
        names = self.feature_names, self.class_names
        return type(self)(points, labels, *names, fractions, self.picture_side, self.provenance)
