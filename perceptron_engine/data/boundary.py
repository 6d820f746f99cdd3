"""A decision boundary in the plane: where a score, as a function of (u, v), is zero."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrangement import Arrangement, settled
from .dataset import Floats


@dataclass(frozen=True)
class StraightLine:
    """The score is `constant + u_weight * u + v_weight * v`. With both weights zero there is no line."""

    constant: float
    u_weight: float
    v_weight: float

    def score(self, u: Floats, v: Floats) -> Floats:
        return self.constant + self.u_weight * u + self.v_weight * v

    def at_level(self, level: float) -> "StraightLine":
        """Where the score equals `level`."""
        return StraightLine(self.constant - level, self.u_weight, self.v_weight)


@dataclass(frozen=True)
class Curve:
    """The boundary of any score function."""

    score: Callable[[Floats, Floats], Floats]
    """Takes arrays u and v of one shape, and returns the scores in that shape."""

    def at_level(self, level: float) -> "Curve":
        """Where the score equals `level`."""
        return Curve(lambda u, v: self.score(u, v) - level)


class Switches:
    """The lines on which threshold units switch."""

    def __init__(self, lines: list[StraightLine]) -> None:
        self.lines = lines
        self.table = np.array([(line.constant, line.u_weight, line.v_weight) for line in lines])
        self._last: tuple[tuple[float, ...], Arrangement] | None = None

    def within(self, bounds: tuple[float, ...]) -> Arrangement:
        """Kept for the last bounds, so that a step of the run only adds up weights."""
        last = self._last
        if last is None or last[0] != bounds:
            last = self._last = (bounds, Arrangement(self.table, bounds))
        return last[1]


@dataclass(frozen=True, eq=False)
class Steps(Curve):
    """A score that is constant between straight lines: a bias, and the weight of each unit that fires."""

    switches: Switches
    weights: Floats
    bias: float

    @classmethod
    def of(cls, switches: Switches, weights: Floats, bias: float) -> "Steps":
        def score(u: Floats, v: Floats) -> Floats:
            constant, across, up = switches.table.T
            fires = constant + np.multiply.outer(u, across) + np.multiply.outer(v, up) > 0
            return settled(fires @ weights + bias, weights, bias)

        return cls(score, switches, weights, bias)

    def at_level(self, level: float) -> "Steps":
        return Steps.of(self.switches, self.weights, self.bias - level)

    def edges(self, bounds: tuple[float, ...]) -> Floats:
        return self.switches.within(bounds).edges(self.weights, self.bias)

    def outline(self, bounds: tuple[float, ...], sign: int) -> Floats:
        return self.switches.within(bounds).outline(self.weights, self.bias, sign)


Boundary = StraightLine | Curve
