"""Crammer's passive-aggressive rule. It is no part of the product: it shows that a rule needs only this."""

from fractions import Fraction
from typing import ClassVar

from perceptron_engine.runs.rule import Comparison, Rule, Worked
from perceptron_engine.runs.run import Learner


class SmallestStep(Rule):
    """A margin below 1 is raised to exactly 1."""

    name = "passive-aggressive"
    chooses_its_rate = True

    def visit(self, point, eta):
        margin = point.y * point.score
        is_short = margin < 1
        test = Comparison(0, margin, "<" if is_short else "≥", Fraction(1), is_short, label=point.y)
        rate = self.rate(point, eta) if is_short else 0
        return Worked(point, [test], {0: rate * point.y} if rate else {})

    def rate(self, point, eta):
        length = self.squared_length(point)
        return abs(1 - point.y * point.score) / length if length else Fraction(0)

    @property
    def test_formula(self):
        return f"{self.notation.sign}({self.notation.score}) < 1"

    @property
    def gain_formula(self):
        return f"η{self.notation.sign}"

    @property
    def rate_formula(self):
        return f"η = (1 − {self.notation.sign}({self.notation.score}))/({self.notation.squared_length})"

    @property
    def script(self):
        return (
            f"length = sum(xj * xj for xj in x) + {int(self.settings.bias)}\n"
            "return y * F(max(0, 1 - y * score(x)), length) if length else 0"
        )


class PassiveAggressive(Learner, frozen=True, kw_only=True, tag="passive-aggressive"):
    title: ClassVar[str] = "Passive-aggressive"

    @property
    def rule(self):
        return SmallestStep(self)

    def epoch_limit(self, points, features):
        """Its fractions grow longer with every step."""
        return self.passes or self.max_epochs or 5
