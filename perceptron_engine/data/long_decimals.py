"""Exact sums of floats that stand for their shortest decimals, without writing each one out.

docs/exactness.md has the method.
"""

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.compiling import CompiledLoop

from .dataset import Floats, Indices

Whole = NDArray[np.int64]

MOST_PLACES = 22
"""Higher powers of ten are not floats."""
MOST_IN_ALL = 2**32
"""Of the multipliers' sizes, so that no sum overflows."""
_LOW_BITS = 28
_SPLITTER = 2.0**27 + 1
_OVER_HALF_A_GAP = 2.0**-53 + 2.0**-105
"""Adding this share of a float to it gives the next float."""
_CLOSE = 1e-9
_LEFT_OUT = 0
"""In place of a number of decimal places."""
_BLOCK_VALUES = 1024


def _add_digits(x: Floats, rows: Whole, multipliers: Whole, sums: Whole, left_out: Whole) -> int:
    """Adds each value's digits to `sums`, by places, feature and half. Returns how many cells it left out.

    The inner functions are compiled inline and without jumps, so several values are worked on at once.
    """

    def raised(value: float, power: float, places: int, factor: float, more: int) -> tuple[float, int]:
        fits = abs(value) * (power * factor) < 1e17
        return power * factor if fits else power, places + more if fits else places

    def power_for_17_digits(value: float) -> tuple[float, int]:
        power, places = raised(value, 1e3, 3, 1e10, 10)
        power, places = raised(value, power, places, 1e5, 5)
        power, places = raised(value, power, places, 1e2, 2)
        power, places = raised(value, power, places, 1e1, 1)
        return raised(value, power, places, 1e1, 1)

    def exact_product(one: float, other: float) -> tuple[float, float]:
        """Dekker's: the rounded product, and what rounding lost."""
        upper, a, b = one * other, _SPLITTER * one, _SPLITTER * other
        a, b = a - (a - one), b - (b - other)
        return upper, a * b - upper + a * (other - b) + (one - a) * b + (one - a) * (other - b)

    def shortest(value: float, power: float, places: int) -> tuple[int, int]:
        """Its shortest decimal as a whole number of 17 digits, and that number's places."""
        upper, lower = exact_product(value, power)
        hundreds = np.rint(upper * 0.01)
        tail = upper - 64 * hundreds - 32 * hundreds - 4 * hundreds + lower  # Each subtraction is exact.
        reach = abs(value + value * _OVER_HALF_A_GAP - value) * power / 2
        of_15, of_16 = 100 * np.rint(tail * 0.01), 10 * np.rint(tail * 0.1)
        spare_15, spare_16 = reach - abs(tail - of_15), reach - abs(tail - of_16)
        chosen = of_16 if spare_16 > 0 else np.rint(tail)
        chosen = of_15 if spare_15 > 0 else chosen
        off_a_tie = abs(2 * lower - np.rint(2 * lower))
        is_clear = (abs(spare_15) > _CLOSE) & (abs(spare_16) > _CLOSE)
        is_clear &= (off_a_tie == 0) | (off_a_tie > _CLOSE)
        is_found = (is_clear & (abs(upper) >= 1e16) & (abs(upper) < 1e17)) | (value == 0)
        digits = 100 * int(hundreds if is_found else 0.0) + int(chosen if is_found else 0.0)
        return digits, places if is_found else _LEFT_OUT

    count, features = 0, x.shape[1]
    height = max(1, _BLOCK_VALUES // features)
    values, powers = np.empty(height * features), np.empty(height * features)
    all_digits, all_places = np.empty(len(values), np.int64), np.empty(len(values), np.int64)
    for first in range(0, len(rows), height):
        block, factors = rows[first : first + height], multipliers[first : first + height]
        # Unsigned indices spare numba its test for negative ones.
        for at in range(len(block)):
            row = np.uint64(block[at])
            for feature in range(features):
                values[np.uint64(at * features + feature)] = x[row, feature]
        for cell in range(len(block) * features):  # Two short loops are quicker than one long one.
            powers[cell], all_places[cell] = power_for_17_digits(values[cell])
        for cell in range(len(block) * features):
            all_digits[cell], all_places[cell] = shortest(values[cell], powers[cell], all_places[cell])
        for at in range(len(block)):
            factor = factors[at]
            for feature in range(features):
                place = np.uint64(at * features + feature)
                digits, places = all_digits[place], np.uint64(all_places[place])
                if places == _LEFT_OUT:
                    left_out[count] = (first + at) * features + feature
                    count += 1
                sums[places, feature, 0] += factor * (digits >> _LOW_BITS)
                sums[places, feature, 1] += factor * (digits & (1 << _LOW_BITS) - 1)
    return count


LOOP = CompiledLoop(
    _add_digits, "(Array(f8, 2, 'C', readonly=True), i8[::1], i8[::1], i8[:, :, ::1], i8[::1])"
)


def long_sums(x: Floats, rows: Indices, multipliers: Floats) -> tuple[list[int], list[tuple[int, int]]]:
    """Σ multiplier × row, times 10²². Also the cells left out, each as a place in `rows` and a feature."""
    sums = np.zeros((MOST_PLACES + 1, x.shape[1], 2), np.int64)
    left_out = np.empty(len(rows) * x.shape[1], np.int64)
    count = LOOP.function(x, rows.astype(np.int64), multipliers.astype(np.int64), sums, left_out)
    totals = np.zeros(x.shape[1], object)
    for places in np.flatnonzero(sums.any(axis=(1, 2))).tolist():
        upper, lower = sums[places].astype(object).T
        totals += (upper * 2**_LOW_BITS + lower) * 10 ** (MOST_PLACES - places)
    return totals.tolist(), [divmod(cell, x.shape[1]) for cell in left_out[:count].tolist()]
