"""α, for runs whose weights are a sum over the points, w = w₀ + Σ αᵢyᵢxᵢ, and a typed start for it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.linear import Vector, Weights, correct
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Parameter
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples

from .notation import AnySettings
from .settings import Settings

START_ALPHA = Parameter(help="the start α in the dual form, like 2,0,5; later points start at 0")


@dataclass(frozen=True, eq=False)
class Alpha:
    """αᵢ is its start, plus the steps taken on point i."""

    settings: Settings
    counts: NDArray[Any]
    """For each point, how many times η was added."""
    stages: NDArray[Any] | None
    """Under a changing rate, how many times the change from one epoch to the next was added."""

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, index: int) -> Fraction:
        settings = self.settings
        stages = 0 if self.stages is None else self.stages.item(index)
        start = settings.alpha0[index] if index < len(settings.alpha0) else 0
        steps: Fraction = settings.eta * self.counts.item(index) + settings.rate_slope * stages
        return start + settings.step_factor * steps

    def values(self) -> list[Fraction]:
        return [self[index] for index in range(len(self))]

    @property
    def support(self) -> Indices:
        """The points with α above 0."""
        return np.flatnonzero(self.relative_sizes)

    @property
    def relative_sizes(self) -> Floats:
        """α rounded, in units of the first step."""
        slope = float(self.settings.rate_slope / self.settings.eta)
        sizes = (self.counts if self.stages is None else self.counts + slope * self.stages).astype(np.float64)
        start = np.array(self.settings.alpha0, np.float64)
        sizes[: len(start)] += start / float(self.settings.eta * self.settings.step_factor)
        return sizes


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
