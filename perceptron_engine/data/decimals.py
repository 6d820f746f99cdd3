"""Exact coordinates as whole numbers over one denominator, so that big exact sums are quick."""

import math
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .dataset import Dataset, Floats, Indices
from .features import FeatureMap, Lift
from .long_decimals import LOOP, MOST_IN_ALL, MOST_PLACES, long_sums

BigIntegers = NDArray[np.object_]

EXACT_IN_FLOAT = 2.0**53
_WORTH_COMPILING = 200_000
_HALF_DIGITS = 2**26
_BLOCK_VALUES = 32_768
_VALUES_SHARED = 4096


def short_places(values: Floats, largest: float) -> int | None:
    """The fewest decimal places that write every value in 15 digits, if there are any.

    Two such decimals never share a float, so one that gives the float back is its shortest form.
    """
    flat, places = values.ravel(), 0
    for start in range(0, flat.size, _BLOCK_VALUES):
        block = flat[start : start + _BLOCK_VALUES]
        while not _has_places(block, places):
            places += 1
            if places > 22:  # Higher powers of ten are not floats.
                return None
    return places if largest * 10.0**places < 1e15 else None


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
        return self._small is not None or self._sums_in_a_loop(len(self._values))

    def _whole_floats(self, places: int) -> Floats:
        if self._scale == 1 and not self._fractions:
            return self._values
        whole = np.rint(self._values * 10.0**places)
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
            indices = np.flatnonzero(multipliers)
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
