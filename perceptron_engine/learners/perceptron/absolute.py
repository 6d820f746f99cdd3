"""Absolute correction: each step takes the smallest whole η that puts its point right."""

from fractions import Fraction

from perceptron_engine import rules
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.runs.timeline import Unit

from .run import PrimalRun
from .trainer import Trainer

_LARGEST_RATE = 10**15


class AbsoluteReason(Reason):
    RATE = "Absolute correction sets its own step, so it takes no rate."
    THRESHOLD = "Absolute correction only just crosses the line, so it takes no threshold."
    FORM = "Absolute correction works on one point at a time, in the primal form."
    ZERO_POINT = (
        "Point {point} is at the origin and there is no bias, so no step can put it right. "
        "Move it, or turn the bias on."
    )
    STEP_TOO_LARGE = "Absolute correction would need a step above 1e15 to put point {point} right."


class AbsoluteRun(PrimalRun):
    def rate_at(self, visit: int) -> Fraction:
        earlier = self.count(Unit.UPDATE, visit - 1)
        if self.count(Unit.UPDATE, visit) == earlier:
            return super().rate_at(visit)
        return Fraction(int(self.ledger.multipliers[earlier]))

    def _script_correction(self) -> list[str]:
        norm = "sum(xj * xj for xj in x) + 1" if self.settings.bias else "sum(xj * xj for xj in x)"
        return [f"eta = abs(score(x)) // ({norm}) + 1", *super()._script_correction()]


class AbsoluteTrainer(Trainer):
    run_type = AbsoluteRun

    def multiplier(self, score: Fraction, x: rules.Vector, index: int) -> int:
        if not self.settings.bias and not any(x):
            raise Refusal(AbsoluteReason.ZERO_POINT, point=index + 1)
        rate = rules.absolute_rate(score, x, self.settings.bias)
        if rate > _LARGEST_RATE:
            raise Refusal(AbsoluteReason.STEP_TOO_LARGE, point=index + 1)
        return rate
