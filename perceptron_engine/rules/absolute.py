"""Absolute correction: each step takes the smallest whole η that puts its point right."""

from fractions import Fraction

from perceptron_engine.base.linear import Vector, dot
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.fast.units import AbsoluteLoop
from perceptron_engine.runs.rule import Rule, Scored, Worked

_LARGEST_RATE = 10**15


class AbsoluteReason(Reason):
    THRESHOLD = "Absolute correction only just crosses the line, so it takes no margin."
    FORM = "Absolute correction works on one point at a time, in the primal form."
    ZERO_POINT = (
        "Point {point} is at the origin and no bias is learnt, so no step can put it right. "
        "Move it, or let the bias learn."
    )
    STEP_TOO_LARGE = "Absolute correction would need a step above 1e15 to put point {point} right."


def absolute_rate(score: Fraction, x: Vector, bias: bool) -> int:
    """The smallest whole η with η·xᵀx > |wᵀx|: one correction then puts x right."""
    return abs(score) // (dot(x, x) + bias) + 1


class Absolute(Rule):
    name = "absolute"
    accelerator = AbsoluteLoop
    chooses_its_rate = True
    has_sign_test = True
    always_separates = True

    def visit(self, point: Scored, eta: Fraction) -> Worked:
        test = self.sign_test(point)
        gains = {0: self.rate(point, eta) * point.y} if test.is_mistake else {}
        return Worked(point, [test], gains)

    def rate(self, point: Scored, eta: Fraction) -> Fraction:
        if not self.settings.bias and not any(point.x):
            raise Refusal(AbsoluteReason.ZERO_POINT, point=point.place + 1)
        rate = absolute_rate(point.score, point.x, self.settings.bias)
        if rate > _LARGEST_RATE:
            raise Refusal(AbsoluteReason.STEP_TOO_LARGE, point=point.place + 1)
        return Fraction(rate)

    def margins(self, scores: Floats, labels: Indices) -> Floats:
        return labels * scores

    @property
    def gain_formula(self) -> str:
        return self.notation.step

    @property
    def rate_formula(self) -> str:
        notation, x = self.notation, self.notation.symbols.x
        if notation.is_augmented:
            return f"η·{x}ᵀ{x} > |{notation.score}|"
        return f"η({x}·{x}{' + 1' * notation.has_separate_bias}) > |{notation.score}|"
