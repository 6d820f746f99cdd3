"""A linear unit in fractions, as the books write it, so that nothing is rounded."""

from collections.abc import Iterable
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

Vector = tuple[Fraction, ...]


class Weights(NamedTuple):
    w: Vector
    b: Fraction


class Tie(StrEnum):
    """What a point exactly on the line counts as."""

    MISTAKE = "mistake"
    NEGATIVE = "negative"
    POSITIVE = "positive"

    def is_wrong_for(self, y: int) -> bool:
        return self is not (Tie.POSITIVE if y > 0 else Tie.NEGATIVE)


def dot(u: Iterable[Fraction], v: Iterable[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(u, v, strict=True)), Fraction(0))


def score(weights: Weights, x: Vector) -> Fraction:
    """w·x + b"""
    return dot(weights.w, x) + weights.b


def is_mistake(score: Fraction, y: int, tie: Tie, threshold: Fraction) -> bool:
    """y(w·x + b) ≤ 0, where the books differ on the case of equality."""
    if y * score == threshold:
        return tie.is_wrong_for(y)
    return y * score < threshold


def correct(weights: Weights, x: Vector, y: int, eta: Fraction, bias: bool) -> Weights:
    """w ← w + ηyx,  b ← b + ηy"""
    w = tuple(w_j + eta * y * x_j for w_j, x_j in zip(weights.w, x, strict=True))
    b = weights.b + eta * y if bias else weights.b
    return Weights(w, b)
