"""One w and one b for each class, kept as whole numbers over one denominator."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Floats, Indices, Mask
from perceptron_engine.data.decimals import BigIntegers
from perceptron_engine.data.samples import EPSILON, UNDERFLOW, Samples
from perceptron_engine.rules import Tie, Weights
from perceptron_engine.runs.classes import Classes

from .score_columns import is_large, remembered_scores


def compact(whole: NDArray[Any]) -> NDArray[Any]:
    """The same whole numbers in 64 bits each, if they fit."""
    try:
        return whole.astype(np.int64, copy=False)
    except OverflowError:
        return whole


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

    @cached_property
    def big(self) -> BigIntegers:
        """`whole` in Python's own integers, which cannot overflow."""
        return self.whole.astype(object, copy=False)

    @cached_property
    def floats(self) -> Floats:
        """A row for each class, with b last. Each is rounded once."""
        whole = compact(self.whole)
        fits = whole.dtype == np.int64 and max(int(whole.max()), -int(whole.min()), self.denominator) < 2**53
        return np.asarray((whole if fits else self.big) / self.denominator, np.float64)

    def rounded_scores(self, x: Floats) -> Floats:
        """Points × classes."""
        scores = x @ self.floats[:, :-1].T
        scores += self.floats[:, -1]
        return scores

    def _bounded_scores(self, samples: Samples) -> Floats:
        """Points × classes, each within `score_error` of its exact value."""
        if is_large(samples):
            return remembered_scores(samples, self.floats)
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
        return np.concatenate(
            [decimals.rows(indices[part]) @ w + b for part in decimals.blocks(len(indices))]
        )

    def exact_scores(self, samples: Samples, index: int) -> tuple[Fraction, ...]:
        """One point's scores, by class number."""
        denominator = self.score_denominator(samples)
        return tuple(
            Fraction(whole, denominator) for whole in self.whole_scores(samples, np.array([index]))[0]
        )

    def winners(self, samples: Samples) -> Indices:
        """For every point, the class number with the largest score, and the first in order on a tie."""
        order = self._distinct()
        scores, error = self._bounded_scores(samples)[:, order], self.score_error(samples)
        near_top = scores >= scores.max(axis=1, keepdims=True) - 2 * error
        places = near_top.argmax(axis=1)
        close = np.flatnonzero(np.count_nonzero(near_top, axis=1) > 1)
        if len(close) and 8 * error >= 1 / self.score_denominator(samples):
            places[close] = self.whole_scores(samples, close)[:, order].argmax(axis=1)
        return np.asarray(order[places])

    def _distinct(self) -> Indices:
        """The class numbers in order, without any whose unit equals an earlier one and so never wins."""
        first_alike: dict[tuple[int, ...], int] = {}
        for number in self.classes.order:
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
        wrong_on_the_line = np.where(y > 0, tie.is_wrong_for(1), tie.is_wrong_for(-1))
        return np.asarray((signs < 0) | ((signs == 0) & wrong_on_the_line))


def signs_against_all(classes: Indices, count: int) -> NDArray[np.int8]:
    """Points × classes: +1 under a point's own class, and −1 under the others."""
    return np.where(classes[:, np.newaxis] == np.arange(count), np.int8(1), np.int8(-1))
