"""How many decimal places a float gets, so that arithmetic on the printed numbers holds."""

import math
from collections.abc import Iterable

from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import exact

from .markup import Digits

USUAL_PLACES, _MOST_PLACES = 4, 8
_MOST_DIGITS = 10
_MODEST = 4
"""A factor up to this size does not need more places beside it."""
AS_ROUNDED = Digits(_MOST_DIGITS)
"""Writes what `to_places` gives without rounding it again."""


def to_places(value: float, places: int = USUAL_PLACES) -> float:
    return float(f"{round(float(value), places):.{_MOST_DIGITS}g}")


def all_to_places(values: Iterable[float], places: int = USUAL_PLACES) -> list[float]:
    return [to_places(value, places) for value in values]


def places_for_digits(size: float, digits: int) -> int:
    """Those that show this many digits of a small number, as far as is readable."""
    if not size:
        return USUAL_PLACES
    return max(USUAL_PLACES, min(_MOST_PLACES, digits - 1 - math.floor(math.log10(abs(size)))))


def places_beside(factors: Iterable[float]) -> int:
    """For numbers that these multiply, and so magnify the rounding of."""
    largest = max(_MODEST, *map(abs, factors))
    return USUAL_PLACES + math.ceil(math.log10(largest / _MODEST))


def places_for_change(change: float) -> int:
    """Those that show it, unless it is too small for any readable number."""
    if abs(change) < 2 * 10**-_MOST_PLACES:
        return USUAL_PLACES
    return places_for_digits(change / 2, 1)


def borne_out(true: float, by_hand: float, places: int, least: int) -> float:
    """The true result, to no more places than agree with the one worked from the printed numbers."""
    while places > least and to_places(true, places) != to_places(by_hand, places):
        places -= 1
    return to_places(true, places)


def alone(value: float) -> float:
    """A number that stands in no sum: to the usual places, or to three digits if it is small."""
    is_small = abs(value) < 0.01
    return float(f"{value:.3g}") if is_small else to_places(value)


def printed_unit(row: Iterable[float]) -> Weights:
    """A unit's weights and then its bias, each as it is written alone."""
    *w, b = (exact(alone(value)) for value in row)
    return Weights(tuple(w), b)


def as_factor(value: float, other: float) -> float:
    """As it is written alone, or more fully if the other factor is large."""
    return min(alone(value), to_places(value, places_beside([other])), key=lambda shown: abs(shown - value))
