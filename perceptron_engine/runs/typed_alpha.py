"""A start α, for the learners that work in the dual form."""

from collections.abc import Iterable
from fractions import Fraction

from perceptron_engine.base.linear import Vector, Weights, correct
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Parameter
from perceptron_engine.data.samples import Samples

from .books import AnySettings
from .settings import Settings

START_ALPHA = Parameter(help="the start α in the dual form, like 2,0,5; later points start at 0")


class AlphaReason(Reason):
    NEGATIVE = "α counts corrections, so it cannot be below 0."
    TOO_MANY = "The start α has {given:,} numbers, but there are only {count:,} training points."
    NOT_DUAL = "A start α needs the dual form."


def require_no_negative_alpha(alpha: Vector) -> None:
    if any(value.numerator < 0 for value in alpha):
        raise Refusal(AlphaReason.NEGATIVE, "alpha0")


def require_alpha_fits(alpha: Vector, count: int) -> None:
    if len(alpha) > count:
        raise Refusal(AlphaReason.TOO_MANY, "alpha0", given=len(alpha), count=count)


def start_weights(settings: Settings, samples: Samples) -> Weights:
    """The start w and b. From a start α they are Σ αᵢyᵢxᵢ and Σ αᵢyᵢ."""
    require_alpha_fits(settings.alpha0, len(samples))
    weights = settings.start(samples.map)
    for index, alpha in enumerate(settings.alpha0):
        if alpha:
            weights = correct(weights, samples.row(index), int(samples.y[index]), alpha, settings.bias)
    return weights


def trimmed(alpha: Iterable[Fraction]) -> Vector:
    """Without the zeros at its end."""
    values = list(alpha)
    while values and not values[-1]:
        values.pop()
    return tuple(values)


def alpha_for_rows(settings: AnySettings, rows: Iterable[int]) -> AnySettings:
    """For the points that were these rows, in this order: each keeps its start α."""
    alpha = settings.alpha0
    if not alpha:
        return settings
    return settings.but(alpha0=trimmed(alpha[row] if row < len(alpha) else Fraction(0) for row in rows))
