"""A decision boundary in the plane: where a score, as a function of (u, v), is zero."""

from collections.abc import Callable
from dataclasses import dataclass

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


Boundary = StraightLine | Curve
