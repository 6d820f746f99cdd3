"""Exact sums of floats that stand for their shortest decimals, without writing each one out.

docs/exactness.md has the method.
"""

import math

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
_POWERS = np.array([float(10**places) for places in range(MOST_PLACES + 1)])
_EXPONENTS = np.arange(2048) - 1023
_PLACES = 16 - np.floor(_EXPONENTS * math.log10(2)).astype(np.int64)
"""By a float's exponent: the decimal places that give it 17 digits, or one too many."""
_HALF_GAPS = np.ldexp(1.0, _EXPONENTS - 53)


def _add_digits(x: Floats, rows: Whole, multipliers: Whole, sums: Whole, left_out: Whole) -> int:
    """Adds each value's digits to `sums`, by feature, places and half. Returns how many cells it left out."""
    count, bits = 0, x.view(np.int64)
    for at in range(len(rows)):
        for feature in range(x.shape[1]):
            value = x[rows[at], feature]
            if value == 0:
                continue
            size, exponent = abs(value), bits[rows[at], feature] >> 52 & 2047
            places, digits = _PLACES[exponent], -1
            if 3 <= places <= MOST_PLACES:
                places -= size * _POWERS[places] >= 1e17
                # Dekker's product: size × power is exactly `upper` + `lower`.
                power = _POWERS[places]
                upper, a, b = size * power, _SPLITTER * size, _SPLITTER * power
                a, b = a - (a - size), b - (b - power)
                lower = a * b - upper + a * (power - b) + (size - a) * b + (size - a) * (power - b)
                rest, reach = lower - np.rint(lower), _HALF_GAPS[exponent] * power
                digits = nearest = int(upper) + int(np.rint(lower))
                for unit in (10, 100):  # Fewer digits serve if they still give the same float.
                    below, above = nearest % unit + rest, unit - nearest % unit - rest
                    goes_up = above < below or (above == below and nearest // unit % 2 == 1)
                    distance = abs(above if goes_up else below)
                    if distance < reach - 1e-9:
                        digits = (nearest // unit + goes_up) * unit
                    elif distance <= reach + 1e-9 or (
                        rest != 0 and abs(rest) < 1e-9 and abs(above - below) < 1
                    ):
                        digits = -1
                        break
            if digits < 0:
                left_out[count] = at * x.shape[1] + feature
                count += 1
                continue
            multiplier = multipliers[at] if value > 0 else -multipliers[at]
            sums[feature, places, 0] += multiplier * (digits >> _LOW_BITS)
            sums[feature, places, 1] += multiplier * (digits & (1 << _LOW_BITS) - 1)
    return count


LOOP = CompiledLoop(
    _add_digits, "(Array(f8, 2, 'C', readonly=True), i8[::1], i8[::1], i8[:, :, ::1], i8[::1])"
)


def long_sums(x: Floats, rows: Indices, multipliers: Floats) -> tuple[list[int], list[tuple[int, int]]]:
    """Σ multiplier × row, times 10²². Also the cells left out, each as a place in `rows` and a feature."""
    sums = np.zeros((x.shape[1], MOST_PLACES + 1, 2), np.int64)
    left_out = np.empty(len(rows) * x.shape[1], np.int64)
    count = LOOP.function(x, rows.astype(np.int64), multipliers.astype(np.int64), sums, left_out)
    totals = np.zeros(x.shape[1], object)
    for places in np.flatnonzero(sums.any(axis=(0, 2))).tolist():
        upper, lower = sums[:, places].astype(object).T
        totals += (upper * 2**_LOW_BITS + lower) * 10 ** (MOST_PLACES - places)
    return totals.tolist(), [divmod(cell, x.shape[1]) for cell in left_out[:count].tolist()]
