"""One w and one b, or those of each class, kept as whole numbers over one denominator."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self, overload

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.data.dataset import Dataset, Floats, Indices, Mask, labels_for
from perceptron_engine.data.samples import (
    EPSILON,
    UNDERFLOW,
    BigIntegers,
    Samples,
    mistakes_by_sign,
    whole_total,
)

from .model import Model, Part, Value

_LEAST_VALUES, _LEAST_FEATURES = 4_000_000, 200
"""Below the first, one product is quick. Below the second, the columns would be large beside the table."""
_COLUMNS_KEPT = 30
_FEW_POINTS = 3
"""So many are summed sooner one by one, as in a frame of fast playback."""
_FEW_UNITS = 3
"""For more, one matrix product is quicker than a pass for each."""


class Classes(NamedTuple):
    names: tuple[str, ...]
    """By class number. A class with no name goes by its label."""
    order: tuple[int, ...]
    """The class numbers, in the numeric or else sorted order of their names."""


ONE_UNIT = Classes(("",), (0,))


def classes_of(dataset: Dataset) -> Classes:
    from perceptron_engine.tables.cells import class_rank

    names = tuple(name or str(dataset.label_of(number)) for number, name in enumerate(dataset.class_names))
    order = sorted(range(len(names)), key=lambda number: (class_rank(names[number]), names[number]))
    return Classes(names, tuple(order))


class _Entries(Sequence[Fraction]):
    """Makes a fraction only when it is read: the log shows a few entries of each of many rows."""

    def __init__(self, whole: NDArray[Any], denominator: int) -> None:
        self._whole, self._denominator = whole, denominator

    def __len__(self) -> int:
        return len(self._whole)

    @overload
    def __getitem__(self, index: int) -> Fraction: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Fraction]: ...

    def __getitem__(self, index: int | slice) -> Fraction | Sequence[Fraction]:
        if isinstance(index, slice):
            return _Entries(self._whole[index], self._denominator)
        return Fraction(int(self._whole[index]), self._denominator)


class Units(Sequence[Weights]):
    """Reads like a tuple of `Weights`, by class number. A unit's fractions are made when it is first read."""

    def __init__(self, whole: NDArray[Any], denominator: int, classes: Classes) -> None:
        """`whole` has a row for each class, with b last."""
        self.whole, self.denominator, self.classes = whole, denominator, classes
        self._read: dict[int, Weights] = {}

    def __len__(self) -> int:
        return len(self.whole)

    @overload
    def __getitem__(self, index: int) -> Weights: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Weights, ...]: ...

    def __getitem__(self, index: int | slice) -> Weights | tuple[Weights, ...]:
        if isinstance(index, slice):
            return tuple(self)[index]
        if index not in self._read:
            *w, b = (Fraction(value, self.denominator) for value in self.whole[index].tolist())
            self._read[index] = Weights(tuple(w), b)
        return self._read[index]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Units) and other.denominator == self.denominator:
            return np.array_equal(self.whole, other.whole)
        return isinstance(other, Units | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))

    def plus(self, other: Self, times: Fraction | int = 1) -> Self:
        denominator = math.lcm(self.denominator, other.denominator * times.denominator)
        own = denominator // self.denominator
        added = denominator // (other.denominator * times.denominator) * times.numerator
        whole = (self.big if own == 1 else self.big * own) + (other.big if added == 1 else other.big * added)
        return type(self)(whole, denominator, self.classes)

    def values_of(self, unit: int) -> Mapping[str, Value]:
        row = self.whole[unit]
        return {"w": _Entries(row[:-1], self.denominator), "b": Fraction(int(row[-1]), self.denominator)}

    @cached_property
    def big(self) -> BigIntegers:
        """`whole` in Python's own integers, which cannot overflow."""
        return self.whole.astype(object, copy=False)

    @cached_property
    def floats(self) -> Floats:
        """A row for each class, with b last. Each is rounded once."""
        whole = self.whole
        fits = whole.dtype == np.int64 and max(int(np.abs(whole).max()), self.denominator) < 2**53
        return np.asarray((whole if fits else self.big) / self.denominator, np.float64)

    def rounded_scores(self, x: Floats) -> Floats:
        """Points × classes."""
        scores = x @ self.floats[:, :-1].T
        scores += self.floats[:, -1]
        return scores

    def _bounded_scores(self, samples: Samples) -> Floats:
        """Points × classes, each within `score_error` of its exact value."""
        if _is_large(samples):
            return _remembered_scores(samples, self.floats)
        return self.rounded_scores(samples.x)

    def score_error(self, samples: Samples, threshold: Fraction = Fraction(0)) -> float:
        """The most by which a rounded score, less the threshold, can be off."""
        size = np.abs(self.floats)
        largest_term = float((size[:, :-1].sum(axis=1) * samples.largest + size[:, -1]).max() + threshold)
        return (samples.features + 8) * EPSILON * largest_term + UNDERFLOW * max(samples.largest, 1)

    def score_denominator(self, samples: Samples) -> int:
        """Every score is a whole number over this."""
        return self.denominator * samples.decimals.denominator

    def whole_scores(self, samples: Samples, indices: Indices) -> BigIntegers:
        """These points × classes, times `score_denominator`."""
        decimals = samples.decimals
        w, b = self.big[:, :-1].T, self.big[:, -1] * decimals.denominator
        scores = np.concatenate(
            [decimals.rows(indices[part]) @ w + b for part in decimals.blocks(len(indices))]
        )
        if samples.dataset.is_rounded:
            return samples.without_noise(scores, self.score_denominator(samples), self.floats)
        return scores

    def exact_scores(self, samples: Samples, index: int) -> tuple[Fraction, ...]:
        """One point's scores, by class number."""
        denominator = self.score_denominator(samples)
        return tuple(
            Fraction(whole, denominator) for whole in self.whole_scores(samples, np.array([index]))[0]
        )

    def winners(self, samples: Samples, last_on_a_tie: bool = False) -> Indices:
        """For every point, the class number with the largest score, and the first in order on a tie."""
        order = self._distinct(self.classes.order[::-1] if last_on_a_tie else self.classes.order)
        scores, error = self._bounded_scores(samples)[:, order], self.score_error(samples)
        near_top = scores >= scores.max(axis=1, keepdims=True) - 2 * error
        places = near_top.argmax(axis=1)
        close = np.flatnonzero(np.count_nonzero(near_top, axis=1) > 1)
        if len(close) and 8 * error >= 1 / self.score_denominator(samples):
            places[close] = self.whole_scores(samples, close)[:, order].argmax(axis=1)
        return np.asarray(order[places])

    def _distinct(self, order: Sequence[int]) -> Indices:
        """The class numbers in order, without any whose unit equals an earlier one and so never wins."""
        first_alike: dict[tuple[int, ...], int] = {}
        for number in order:
            first_alike.setdefault(tuple(self.whole[number].tolist()), number)
        return np.array(list(first_alike.values()))

    def unit_mistakes(self, samples: Samples, tie: Tie, threshold: Fraction) -> Mask:
        """Points × classes: where a unit errs as a two-class perceptron, its class against the rest."""
        y = signs_against_all(samples.dataset.classes, len(self))
        excess = self._bounded_scores(samples) * y - float(threshold)
        error = self.score_error(samples, threshold)
        signs = (excess > error).view(np.int8) - (excess < -error).view(np.int8)
        close = np.flatnonzero(~signs.all(axis=1))
        if len(close) and 4 * error >= 1 / (self.score_denominator(samples) * threshold.denominator):
            margins = self.whole_scores(samples, close) * y[close].astype(object) * threshold.denominator
            signs[close] = np.sign(margins - threshold.numerator * self.score_denominator(samples))
        return mistakes_by_sign(signs, y, tie)


def signs_against_all(classes: Indices, count: int) -> NDArray[np.int8]:
    """Points × classes: +1 under a point's own class, and −1 under the others."""
    return np.where(classes[:, np.newaxis] == np.arange(count), np.int8(1), np.int8(-1))


def summed(samples: Samples, points: Indices, multipliers: NDArray[Any]) -> BigIntegers:
    """For each column of whole multipliers m: Σ m·x and then Σ m, times the denominator of the data."""
    decimals = samples.decimals
    sums = np.zeros((multipliers.shape[1], samples.features + 1), object)
    if len(points) <= _FEW_POINTS:
        for values, gains in zip(decimals.rows(points), multipliers.tolist(), strict=True):
            row = np.array([*values, decimals.denominator], object)
            for unit, multiplier in enumerate(gains):
                if multiplier:
                    sums[unit] += int(multiplier) * row
        return sums
    for unit, column in enumerate(multipliers.T):
        used = np.flatnonzero(column) if len(sums) > 1 else slice(None)
        sums[unit, :-1] = decimals.combine(points[used], column[used])
        sums[unit, -1] = whole_total(column) * decimals.denominator
    return sums


def _is_large(samples: Samples) -> bool:
    return samples.x.size >= _LEAST_VALUES and samples.features >= _LEAST_FEATURES and samples.map.is_plain


def _remembered_scores(samples: Samples, units: Floats) -> Floats:
    """Points × classes. A step changes few units, so on a large table only their scores are made again.

    The last bits depend on what was asked before, so these serve only where a bound covers the rounding.
    """
    known: dict[bytes, Floats] = samples.dataset.memo.get("scores", {})
    keys = [unit.tobytes() for unit in units]
    columns = {key: known[key] for key in keys if key in known}
    missing = [number for number, key in enumerate(keys) if key not in known]
    w, b = units[missing, :-1], units[missing, -1]
    products = [samples.x @ row for row in w] if len(missing) <= _FEW_UNITS else list(w @ samples.x.T)
    columns |= {keys[number]: each + bias for number, each, bias in zip(missing, products, b, strict=True)}
    # A new dictionary, since other threads may be reading the old one.
    older = [(key, column) for key, column in known.items() if key not in columns]
    samples.dataset.memo["scores"] = dict([*older, *columns.items()][-_COLUMNS_KEPT:])
    return np.array([columns[key] for key in keys]).T


@dataclass(frozen=True, kw_only=True)
class ClassesModel(Model[Units]):
    """It decides exactly, and names the same class under every scheme."""

    must_win_outright: bool = False
    """Whether a tie is a mistake even for the class that comes first."""

    def scores(self, samples: Samples) -> Floats:
        return self.weights.rounded_scores(samples.x)

    def mistakes(self, samples: Samples) -> Indices:
        is_wrong = self.weights.winners(samples) != samples.dataset.classes
        if self.must_win_outright:
            is_wrong |= self.weights.winners(samples, last_on_a_tie=True) != samples.dataset.classes
        return np.flatnonzero(is_wrong)

    def predict(self, samples: Samples) -> Indices:
        return labels_for(self.weights.winners(samples), len(self.weights))

    def rounded_weights(self) -> Floats:
        """Class after class by class number, each with its b last."""
        return self.weights.floats.ravel()

    def parameters(self) -> list[Part]:
        names, order = self.weights.classes
        return [Part(self.weights.values_of(number), number, names[number]) for number in order]


def units_of(weights: object) -> Sequence[Weights]:
    """One unit, one for each class, or none where the weights are no w and b, as under a kernel."""
    if isinstance(weights, Weights):
        return (weights,)
    return class_units(weights)


def class_units(weights: object) -> Sequence[Weights]:
    """By class number. Empty unless each class has a unit of its own."""
    return weights if isinstance(weights, Units) else ()


def exact_scores(weights: object, samples: Samples, index: int) -> tuple[Fraction, ...]:
    """What each unit makes of one point."""
    if isinstance(weights, Weights):
        numerators, denominator = samples.whole_scores(weights, np.array([index]))
        return (Fraction(numerators[0], denominator),)
    return weights.exact_scores(samples, index) if isinstance(weights, Units) else ()
