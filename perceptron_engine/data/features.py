"""The features that a learner sees: the given ones with products added, or a hidden layer's outputs."""

import math
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.linear import Vector, Weights, score
from perceptron_engine.base.reasons import Reason, Refusal

from .dataset import require_size

MAX_UNITS = 200


class Lift(StrEnum):
    NONE = "none"
    PRODUCT = "product"
    RADIUS = "radius"
    """One more feature: the sum of the squares."""
    QUADRATIC = "quadratic"
    HIDDEN = "hidden"
    """The outputs of fixed threshold units take the place of the given features."""


class LiftReason(Reason):
    ONE_FEATURE = "A product of features needs at least two features."
    UNITS = "A hidden layer takes 1 to 200 units, each with {count} numbers: its weights, then its bias."


def units_in(values: Vector, inputs: int) -> list[Weights]:
    """From each unit's weights and then its bias, one unit after another."""
    return [
        Weights(values[at : at + inputs], values[at + inputs]) for at in range(0, len(values), inputs + 1)
    ]


@dataclass(frozen=True)
class FeatureMap:
    given: int
    """How many features the points have."""
    lift: Lift = Lift.NONE
    hidden: Vector = ()
    """For `Lift.HIDDEN`: each unit's weights and then its bias, one unit after another."""

    def require_usable(self, points: int) -> None:
        if self.lift is Lift.PRODUCT and self.given < 2:
            raise Refusal(LiftReason.ONE_FEATURE, "lift")
        if self.is_hidden and (len(self.hidden) % (self.given + 1) or not 1 <= self.count <= MAX_UNITS):
            raise Refusal(LiftReason.UNITS, "hidden", count=self.given + 1)
        require_size(points, self.count)

    @property
    def is_plain(self) -> bool:
        return self.lift is Lift.NONE

    @property
    def is_hidden(self) -> bool:
        return self.lift is Lift.HIDDEN

    @property
    def count(self) -> int:
        """How many features the learner sees."""
        if self.is_plain:
            return self.given
        if self.is_hidden:
            return len(self.hidden) // (self.given + 1)
        added = {
            Lift.PRODUCT: math.comb(self.given, 2),
            Lift.RADIUS: 1,
            Lift.QUADRATIC: math.comb(self.given + 1, 2),
        }
        return self.given + added[self.lift]

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The given features that are multiplied."""
        if self.lift is Lift.PRODUCT:
            return list(combinations(range(self.given), 2))
        if self.lift is Lift.QUADRATIC:
            return list(combinations_with_replacement(range(self.given), 2))
        return [(j, j) for j in range(self.given)] if self.lift is Lift.RADIUS else []

    @cached_property
    def units(self) -> list[Weights]:
        """The hidden units. Each puts out 1 where its score is above 0, and 0 elsewhere."""
        return units_in(self.hidden, self.given) if self.is_hidden else []

    def products(self, rows: NDArray[Any]) -> NDArray[Any]:
        """The added columns, for rows of floats or of whole numbers."""
        left, right = np.array(self.pairs).T
        products = rows[:, left] * rows[:, right]
        return np.asarray(products.sum(axis=1, keepdims=True) if self.lift is Lift.RADIUS else products)

    def exactly(self, x: Vector) -> Vector:
        """What the learner sees of one point."""
        if self.is_hidden:
            return tuple(Fraction(score(unit, x) > 0) for unit in self.units)
        products = tuple(x[i] * x[j] for i, j in self.pairs)
        return (*x, sum(products, Fraction(0))) if self.lift is Lift.RADIUS else x + products
