"""Which exact value a calculator's digits stand for."""

from collections.abc import Iterator
from fractions import Fraction
from math import trunc

_FEWEST_PLACES = 3
_MOST_PLACES = 40
_SHARE_OF_A_CHANGE = Fraction(1, 20)
"""Digits that are further off than this cannot show whether the correction was made."""
_FLOAT_NOISE = Fraction(1, 10**5)


def is_decimal(value: Fraction) -> bool:
    """Whole numbers and fractions like 1/3 are no calculator's digits."""
    return value.denominator > 1 and 10**_MOST_PLACES % value.denominator == 0


def _places(value: Fraction) -> int | None:
    """How many decimals it was written with, counting the zeros that may be left off. None for 1/3."""
    return next(
        (each for each in range(_FEWEST_PLACES, _MOST_PLACES) if 10**each % value.denominator == 0), None
    )


def _shortened(value: Fraction, places: int) -> Iterator[Fraction]:
    """Cut, and rounded."""
    scaled = value * 10**places
    yield Fraction(trunc(scaled), 10**places)
    yield Fraction(trunc(scaled + Fraction(1 if scaled > 0 else -1, 2)), 10**places)


def stands_for(written: Fraction, true: Fraction, change: Fraction) -> bool:
    """Whether it is `true`, rounded or cut to enough decimals for a value that moves by `change`.

    >>> [stands_for(Fraction(text), Fraction(2, 3), Fraction(1, 3)) for text in ("0.667", "0.666", "0.67")]
    [True, True, False]
    """
    error = abs(written - true)
    if error <= _FLOAT_NOISE * abs(change):
        return True
    if error >= _SHARE_OF_A_CHANGE * abs(change):
        return False
    places = _places(written)
    return places is not None and written in _shortened(true, places)


def value_meant(
    written: Fraction, before: Fraction, after: Fraction, carried: Fraction, rate: Fraction
) -> Fraction:
    """The exact value, if the digits stand for the right one or for a slip by whole steps.

    `carried` is how the student wrote `before`. They may have gone on from it, and with a rounded rate.
    """
    change = after - before
    if stands_for(written, after, change or rate):
        return after
    places = _places(written)
    if places is None:
        return written
    rates = [rate, *_shortened(rate, places), *_shortened(rate, places + 1)]
    changes = [change * each / rate for each in rates if stands_for(each, rate, rate)]
    changes += [each for each in _shortened(change, places) if stands_for(each, change, change)]
    if any(stands_for(written, carried + each, change or rate) for each in changes):
        return after
    slipped = before + round((written - before) / rate) * rate
    return slipped if slipped != after and stands_for(written, slipped, rate) else written
