"""Rosenblatt's rule in the primal form, and the two other ways of working it."""

from fractions import Fraction
from typing import ClassVar

from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.fast.units import BatchStep, LineLoop
from perceptron_engine.record.recorder import Accelerator
from perceptron_engine.runs.rule import Rule, Scored, Worked


class Primal(Rule):
    """A point is a mistake when y(w·x + b) ≤ 0. Then w ← w + ηyx and b ← b + ηy."""

    name = "primal"
    accelerator: ClassVar[type[Accelerator]] = LineLoop
    has_sign_test = True
    always_separates = True

    def visit(self, point: Scored, eta: Fraction) -> Worked:
        test = self.sign_test(point)
        gains = {0: eta * point.y} if test.is_mistake else {}
        return Worked(point, [test], gains)

    def margins(self, scores: Floats, labels: Indices) -> Floats:
        return labels * scores - float(self.settings.threshold)

    @property
    def gain_formula(self) -> str:
        return self.notation.step


class Dual(Primal):
    """The same rule, worked by α and the Gram matrix: w = Σ αᵢyᵢxᵢ, so a mistake adds η to its point's α."""

    name = "dual"
    has_alpha = True


class Batch(Primal):
    """Every point is tested with the same weights, and all the mistakes are added at once."""

    name = "batch"
    accelerator = BatchStep
    visits_one_point = False

    @property
    def sum_formula(self) -> str:
        return f"{self.notation.full_rate} Σ {self.notation.sign}"
