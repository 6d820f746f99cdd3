"""The points as the rule sees them, added features included: exact answers at array speed."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.linear import Tie, Vector, Weights

from .dataset import Dataset, Floats, Indices, Mask
from .features import FeatureMap, Lift
from .long_decimals import LOOP, MOST_IN_ALL, MOST_PLACES, long_sums

BigIntegers = NDArray[np.object_]

EXACT_IN_FLOAT = 2.0**53
_WORTH_COMPILING = 200_000
_HALF_DIGITS = 2**26
_BLOCK_VALUES = 32_768
_VALUES_SHARED = 4096

EPSILON = 2.0**-52
"""Twice the worst relative error of one rounding. docs/exactness.md derives the bounds."""
UNDERFLOW = 1e-300


def short_places(values: Floats, largest: float) -> int | None:
    """The fewest decimal places that write every value in 15 digits, if there are any.

    Two such decimals never share a float, so one that gives the float back is its shortest form.
    """
    flat, places = values.ravel(), 0
    for start in range(0, flat.size, _BLOCK_VALUES):
        block = flat[start : start + _BLOCK_VALUES]
        while not _has_places(block, places):
            places += 1
            if places > MOST_PLACES or largest * 10.0**places >= 1e15:
                return None
    return places if largest < 1e15 else None


def _has_places(values: Floats, places: int) -> bool:
    rounded = np.rint(values * 10.0**places) / 10.0**places if places else np.rint(values)
    return bool((rounded == values).all())


def _smallest(values: Floats, largest: float) -> float:
    """The least size above 0."""
    flat = values.ravel()
    for start in range(0, flat.size, _BLOCK_VALUES):
        sizes = np.abs(flat[start : start + _BLOCK_VALUES])
        largest = min(largest, sizes.min() or sizes[sizes > 0].min(initial=largest))
    return largest


def _decimals_only(dataset: Dataset) -> Floats:
    """The points, with 0 in the place of each fraction."""
    if not dataset.fractions:
        return dataset.points
    values = dataset.points.copy()
    values[tuple(zip(*dataset.fractions, strict=True))] = 0
    return values


def _integers(whole: Floats) -> list[int]:
    return list(whole.astype(np.int64).tolist())


def whole_total(whole: NDArray[Any]) -> int:
    """The sum of whole numbers of any type and size."""
    if whole.dtype == np.int8 or (whole.dtype != object and int(np.abs(whole).max(initial=0)) < 2**32):
        return int(whole.sum())
    return sum(map(int, whole.tolist()))


def _times(scale: int, value: float) -> int:
    top, bottom = Decimal(repr(value)).as_integer_ratio()
    return top * scale // bottom


class Decimals:
    """The points with the added products appended, times `denominator`."""

    def __init__(self, dataset: Dataset, features: FeatureMap) -> None:
        self._fractions = dataset.fractions
        self._values = values = _decimals_only(dataset)
        self._features, pairs = features, features.pairs
        short = short_places(values, dataset.largest)
        if short is None:
            smallest = _smallest(values, dataset.largest)
            places = max(0, 17 - math.floor(math.log10(smallest)))
        else:
            places = short
        self._scale = scale = math.lcm(10**places, dataset.fraction_denominator)
        self.denominator = scale**2 if pairs else scale
        self._small: Floats | None = None
        """The whole numbers as floats, where those hold them exactly."""
        self._largest = 0.0
        if short is not None and scale < 10**23:
            self._largest = (max(dataset.largest, 1) * scale) ** 2 if pairs else dataset.largest * scale
            if features.lift is Lift.RADIUS:
                self._largest *= dataset.features
            if self._largest < EXACT_IN_FLOAT / 2:
                self._small = self._with_products(self._whole_floats(places))
        if self._small is None:
            # Long decimals go through text one by one, so only the rows that are asked for.
            self._big: dict[int, list[int]] = {}
            # Grey levels divided by 255 are long, but few. Sharing them saves time and memory.
            self._whole = lru_cache(_VALUES_SHARED)(partial(_times, scale))

    @property
    def sums_are_quick(self) -> bool:
        return self._small is not None or self.sums_find_digits

    @property
    def sums_find_digits(self) -> bool:
        """Whether a sum finds the long decimals of its rows afresh, in the compiled loop."""
        return self._small is None and self._sums_in_a_loop(len(self._values))

    def _whole_floats(self, places: int) -> Floats:
        if self._scale == 1 and not self._fractions:
            return self._values
        whole = self._values * 10.0**places
        np.rint(whole, out=whole)  # A second array could be hundreds of megabytes.
        if self._fractions:
            whole *= self._scale // 10**places
            for cell, value in self._fractions.items():
                whole[cell] = int(value * self._scale)
        return whole

    def _with_products(self, whole: Floats) -> Floats:
        if not self._features.pairs:
            return whole
        return np.hstack([whole * self._scale, self._features.products(whole)])

    def blocks(self, count: int) -> list[slice]:
        """Slices of a few rows each, because one operation on big integers holds up every other thread."""
        rows = max(1, _BLOCK_VALUES // (self._values.shape[1] + len(self._features.pairs)))
        return [slice(start, start + rows) for start in range(0, max(count, 1), rows)]

    def _combine_big(self, indices: Indices, multipliers: Floats) -> list[int]:
        whole = np.array([int(value) for value in multipliers.tolist()], object)
        return list(
            np.sum([whole[part] @ self.rows(indices[part]) for part in self.blocks(len(indices))], axis=0)
        )

    def rows(self, indices: Indices) -> BigIntegers:
        if self._small is not None:
            return self._small[indices].astype(np.int64).astype(object)
        for index in set(indices.tolist()).difference(self._big):
            row = list(map(self._whole, self._values[index].tolist()))
            if self._fractions:
                for feature in range(len(row)):
                    if fraction := self._fractions.get((index, feature)):
                        row[feature] = int(fraction * self._scale)
            self._big[index] = row
        rows = np.array([self._big[index] for index in indices.tolist()], object)
        return self._with_products(rows.reshape(-1, self._values.shape[1]))  # type: ignore[return-value]

    def combine(self, indices: Indices, multipliers: NDArray[Any]) -> list[int]:
        """Σ multiplier × row, for whole multipliers of any type and size."""
        total = math.inf if multipliers.dtype == object else float(np.abs(multipliers).sum(dtype=np.float64))
        if total >= EXACT_IN_FLOAT:
            return self._combine_big(indices, multipliers)
        multipliers, count = multipliers.astype(np.float64, copy=False), len(self._values)
        fits = self._small is not None and total * self._largest < EXACT_IN_FLOAT
        if len(indices) * 4 > count:
            multipliers = np.bincount(indices, multipliers, count).astype(np.float64, copy=False)
            if fits and self._small is not None:
                return _integers(multipliers @ self._small)
            indices = np.flatnonzero(multipliers != 0)  # A mask is searched far more quickly than floats.
            multipliers = multipliers[indices]
        if fits and self._small is not None:
            return _integers(multipliers @ self._small.take(indices, axis=0))
        if self._small is not None and total < _HALF_DIGITS:
            return self._combine_in_halves(self._small, indices, multipliers)
        if total < MOST_IN_ALL and self._sums_in_a_loop(len(indices)):
            return self._combine_long(indices, multipliers)
        return self._combine_big(indices, multipliers)

    def _sums_in_a_loop(self, rows: int) -> bool:
        is_worthwhile = LOOP.is_built or rows * self._values.shape[1] > _WORTH_COMPILING
        return is_worthwhile and not self._fractions and not self._features.pairs and LOOP.is_compiled

    def _combine_long(self, indices: Indices, multipliers: Floats) -> list[int]:
        sums, left_out = long_sums(self._values, indices, multipliers)
        totals = [total * self._scale // 10**MOST_PLACES for total in sums]
        for at, feature in left_out:
            value = float(self._values[indices[at], feature])
            totals[feature] += int(multipliers[at]) * _times(self._scale, value)
        return totals

    def _combine_in_halves(self, whole: Floats, indices: Indices, multipliers: Floats) -> list[int]:
        """Floats hold the sums of the numbers' upper halves exactly, and those of their lower halves."""
        upper, lower = np.zeros((2, whole.shape[1]))
        for part in self.blocks(len(indices)):
            rows = whole.take(indices[part], axis=0)
            halves = np.rint(rows / _HALF_DIGITS)
            upper += multipliers[part] @ halves
            rows -= halves * _HALF_DIGITS
            lower += multipliers[part] @ rows
        return [a * _HALF_DIGITS + b for a, b in zip(_integers(upper), _integers(lower), strict=True)]


def as_floats(weights: Weights) -> Floats:
    """The weights rounded to floats: w, then b."""
    return np.array([value.numerator / value.denominator for value in (*weights.w, weights.b)])


def mistakes_by_sign(signs: Indices, y: Indices, tie: Tie) -> Mask:
    """`linear.is_mistake` for many points, from the signs of y × score − θ."""
    if tie is Tie.MISTAKE:
        return signs <= 0
    return np.asarray(signs < (y == (1 if tie is Tie.NEGATIVE else -1)))


def labels_by_sign(signs: Indices, tie: Tie) -> Indices:
    """From the signs of scores. Where a book gives 0 no class, it is sign(0) = +1."""
    return np.where(signs == 0, -1 if tie is Tie.NEGATIVE else 1, signs)


class WholeScores(NamedTuple):
    numerators: BigIntegers
    denominator: int


class Samples:
    """A dataset as a learner sees it. Floats decide where they safely can, and fractions elsewhere."""

    def __init__(self, dataset: Dataset, lift: Lift = Lift.NONE, hidden: Vector = ()) -> None:
        self.dataset, self.y = dataset, dataset.labels
        self.map = FeatureMap(dataset.features, lift, hidden)
        self.map.require_usable(len(dataset))
        self.features = self.map.count
        self.inputs = _unit_outputs(dataset, self.map.units) if self.map.is_hidden else dataset
        """The points before any products are added: the given ones, or the hidden layer's outputs."""
        self.x, largest = self.inputs.points, self.inputs.largest
        if self.map.pairs:
            self.x, largest = np.hstack([self.x, self.map.products(self.x)]), max(largest, largest**2)
        if lift is Lift.RADIUS:  # A sum is larger than its terms, and gathers their roundings too.
            largest *= dataset.features * (dataset.features + 3) / 3
        self.largest = max(largest, 1e-100)
        """No less than any |x|, and large enough that the error bounds cover underflow."""
        self._decimals: Decimals | None = None
        self._last_signs: tuple[tuple[Weights, Fraction], NDArray[np.int8]] | None = None

    def __len__(self) -> int:
        return len(self.y)

    def row(self, index: int) -> Vector:
        x = self.inputs.row(index)
        return self.map.exactly(x) if self.map.pairs else x

    @property
    def decimals(self) -> Decimals:
        if self._decimals is None:  # Python 3.11's cached_property would make all other samples wait.
            self._decimals = Decimals(self.inputs, self.map)
        return self._decimals

    def gram(self, i: int, j: int) -> Fraction:
        """One entry of the Gram matrix, xᵢ·xⱼ. The matrix is never stored."""
        first, second = self.decimals.rows(np.array([i, j]))
        return Fraction(first @ second, self.decimals.denominator**2)

    def signed_sum(self, indices: Indices) -> Weights:
        """Σ y·x and Σ y over these points."""
        signs, scale = self.y.take(indices), self.decimals.denominator
        sums = self.decimals.combine(indices, signs)
        return Weights(tuple(Fraction(total, scale) for total in sums), Fraction(int(signs.sum())))

    def whole_scores(self, weights: Weights, indices: Indices) -> WholeScores:
        """The exact w·x + b of these points, as numerators over one denominator."""
        ratios = [value.as_integer_ratio() for value in (*weights.w, weights.b)]
        common, scale = math.lcm(*{bottom for _, bottom in ratios}), self.decimals.denominator
        *w, b = [top * (common // bottom) for top, bottom in ratios]
        column = np.array(w, object)
        parts = [
            self.decimals.rows(indices[part]) @ column + b * scale
            for part in self.decimals.blocks(len(indices))
        ]
        scores = np.concatenate(parts)
        if self.dataset.is_rounded:
            scores = self.without_noise(scores, common * scale, as_floats(weights))
        return WholeScores(scores, common * scale)

    def without_noise(self, scores: BigIntegers, denominator: int, weights: Floats) -> BigIntegers:
        """Rounds scores at the 16th digit of their largest term, which is within every error bound.

        Irrational deviations cancel in a score, so one that is 0 by hand is then 0 here too.
        """
        size = float(np.abs(weights[..., :-1]).max() * self.largest + np.abs(weights[..., -1]).max())
        grid = int(denominator * Fraction(10) ** (math.floor(math.log10(size or 1)) - 15))
        return (scores + grid // 2) // grid * grid if grid else scores

    def margins(self, weights: Weights) -> Floats:
        """y(w·x + b) for every point, rounded: for drawing, never for deciding."""
        floats = as_floats(weights)
        margins = self.x @ floats[:-1]
        margins += floats[-1]
        margins *= self.y
        return margins

    def margin_error(self, weights: Weights, threshold: Fraction) -> float:
        """The most by which a rounded margin, less the threshold, can be off."""
        size = np.abs(as_floats(weights))
        largest_term = float(size[:-1].sum() * self.largest + size[-1] + threshold)
        return (self.features + 8) * EPSILON * largest_term + UNDERFLOW * max(self.largest, 1)

    def margin_signs(self, weights: Weights, threshold: Fraction) -> NDArray[np.int8]:
        """The exact sign of y(w·x + b) − θ for every point.

        The last answer is kept, so that the worker can find it before the window asks.
        """
        last = self._last_signs
        if last is None or last[0] != (weights, threshold):
            last = self._last_signs = (weights, threshold), self._margin_signs(weights, threshold)
        return last[1]

    def _margin_signs(self, weights: Weights, threshold: Fraction) -> NDArray[np.int8]:
        excess, error = self.margins(weights), self.margin_error(weights, threshold)
        signs = (excess > float(threshold) + error).view(np.int8)
        signs -= (excess < float(threshold) - error).view(np.int8)
        if signs.all():
            return signs
        common = math.lcm(*(value.denominator for value in (*weights.w, weights.b, threshold)))
        # Margins are multiples of 1 over this product, so one much nearer than that to θ equals it.
        if 4 * error >= 1 / (common * self.decimals.denominator):
            close = np.flatnonzero(signs == 0)
            scores, denominator = self.whole_scores(weights, close)
            margins = scores * self.y[close].astype(object) * threshold.denominator
            signs[close] = np.sign(margins - threshold.numerator * denominator)
        return signs

    def mistakes(self, weights: Weights, tie: Tie, threshold: Fraction = Fraction(0)) -> Mask:
        return mistakes_by_sign(self.margin_signs(weights, threshold), self.y, tie)


def _unit_outputs(dataset: Dataset, units: list[Weights]) -> Dataset:
    given = Samples(dataset)
    fires = [given.margin_signs(unit, Fraction(0)) == dataset.labels for unit in units]
    return Dataset(np.column_stack(fires).astype(np.float64), dataset.labels, (), dataset.class_names)
