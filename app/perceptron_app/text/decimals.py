"""How many decimal places a float gets, so that arithmetic on the printed numbers holds."""

import math
from collections.abc import Iterable, Sequence

from .markup import Digits

USUAL_PLACES, _MOST_PLACES = 4, 8
_MOST_DIGITS = 10
_LAST_DIGIT_SLACK = 2
_MODEST = 4
"""A factor up to this size leaves a rounding error within the slack."""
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


def borne_out(true: Sequence[float], by_hand: Sequence[float], places: int) -> list[float]:
    """The true results, to no more places than agree with those worked from the printed numbers."""
    while True:
        shown = all_to_places(true, places)
        gap = max(abs(one - other) for one, other in zip(shown, by_hand, strict=True))
        if places <= 0 or gap <= _LAST_DIGIT_SLACK * 10**-places:
            return shown
        places -= 1


def alone(value: float) -> float:
    """A number that stands in no sum: to the usual places, or to three digits if it is small."""
    is_small = abs(value) < 0.01
    return float(f"{value:.3g}") if is_small else to_places(value)
