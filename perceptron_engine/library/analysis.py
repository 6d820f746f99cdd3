"""What `analyse` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from perceptron_engine.analysis.separability import Overlap, Separable, Verdict

from .exact import Exact, exact_vector
from .problem import Problem


@dataclass(frozen=True)
class Separator:
    """Proves separability: y(w·x + b) ≥ 1 at every point."""

    w: tuple[Exact, ...]
    b: Exact
    radius_squared: Exact
    margin_squared: Exact
    bound: Exact
    """Novikoff's (R/γ)²: the most updates that a run from zero can make."""
    approximate: bool
    """If so, a wider separator may exist. This one is still checked, and the bound holds."""


@dataclass(frozen=True)
class SharedPoint:
    """Disproves separability: each class's weights, by point number from 1, mix its points to `point`."""

    point: tuple[Exact, ...]
    positive: dict[int, Exact]
    negative: dict[int, Exact]


class Analysis:
    """The verdict and its proof. Both are None if neither answer could be verified."""

    def __init__(self, problem: Problem, verdict: Verdict) -> None:
        self.positive, self.negative = problem.positive, problem.negative
        self.separable: bool | None = None
        self.certificate: Separator | SharedPoint | None = None
        if isinstance(verdict, Separable):
            self.separable = True
            self.certificate = Separator(
                w=exact_vector(verdict.widest.w),
                b=Exact(verdict.widest.b),
                radius_squared=Exact(verdict.radius_squared),
                margin_squared=Exact(verdict.margin_squared),
                bound=Exact(verdict.bound),
                approximate=not verdict.is_exact,
            )
        elif isinstance(verdict, Overlap):
            self.separable = False
            self.certificate = SharedPoint(
                exact_vector(verdict.point), _numbered(verdict.positive), _numbered(verdict.negative)
            )

    def __bool__(self) -> bool:
        """So that `if analyse(X, y):` means separable."""
        return self.separable is True

    def __repr__(self) -> str:
        if self.separable is None:
            return "Undetermined: neither a separator nor an overlap could be verified."
        return f"{'Separable' if self.separable else 'Not separable'}: {self.certificate}"


def _numbered(weights: Mapping[int, Fraction]) -> dict[int, Exact]:
    return {int(index) + 1: Exact(weight) for index, weight in weights.items()}
