"""Fractions that print as a person writes them."""

from collections.abc import Iterable
from fractions import Fraction

from perceptron_engine.base.numerals import exact_text


class Exact(Fraction):
    """A `Fraction` in all but its text.

    >>> Exact(3), Exact(-3, 10), Exact(2, 9)
    (3, -0.3, 2/9)
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return exact_text(self)

    def __str__(self) -> str:
        return exact_text(self)

    def __format__(self, specification: str, /) -> str:
        if not specification:
            return str(self)
        is_float_format = specification[-1] in "eEfFgG%"
        return format(float(self) if is_float_format else str(self), specification)


def exact_vector(values: Iterable[Fraction]) -> tuple[Exact, ...]:
    return tuple(map(Exact, values))
