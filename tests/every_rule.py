"""Every registered rule, and some that are no part of the product and have no presenter."""

from fractions import Fraction
from typing import Annotated, ClassVar

import numpy as np
import pytest

from passive_aggressive import PassiveAggressive
from perceptron_engine.base.record import Parameter, declared
from perceptron_engine.rules import registry
from perceptron_engine.rules.adaline import LeastMeanSquare
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.gradient import GradientLearner
from perceptron_engine.rules.primal import Primal
from perceptron_engine.runs.rule import ClassesRule, Comparison, Rule, Worked
from perceptron_engine.runs.run import Learner
from perceptron_engine.teaching.hand_forms import why_not_by_hand


class HingeDescent(LeastMeanSquare):
    """It must inherit none of Adaline's compiled loop, program and formulas."""

    name = "made-up-descent"
    loss_formula = "Σ max(0, 1 − m)"

    def error(self, score, y):
        return np.where(y * score < 1 - 1e-9, y, 0)

    def losses(self, margins):
        return np.maximum(0, 1 - margins)


class Hinge(GradientLearner, frozen=True, kw_only=True, tag="made-up-descent"):
    title: ClassVar[str] = "Made-up descent"

    @property
    def rule(self):
        return HingeDescent(self)


class LopsidedStep(Primal):
    """It gives no formulas, and must not borrow its parent's. Class −1 takes half a step."""

    name = "lopsided"

    def visit(self, point, eta):
        margin = point.y * point.score
        test = Comparison(0, margin, "≤" if margin <= 2 else ">", Fraction(2), margin <= 2, label=point.y)
        return Worked(point, [test], {0: eta if point.y > 0 else -eta / 2} if test.is_mistake else {})


class Lopsided(Learner, frozen=True, kw_only=True, tag="lopsided"):
    title: ClassVar[str] = "Lopsided"

    @property
    def rule(self):
        return LopsidedStep(self)


class SharedLoss(ClassesRule):
    """The classes that score as high as the true one share its gain as their loss. It gives no formulas."""

    name = "shared-loss"

    def visit(self, point, eta):
        own = point.scores[point.own]
        tests = [
            Comparison(unit, score, "≥" if score >= own else "<", own, score >= own, against=point.own)
            for unit, score in point.scores.items()
            if unit != point.own
        ]
        rivals = [test.unit for test in tests if test.is_mistake]
        gains = {point.own: eta} | dict.fromkeys(rivals, -eta / len(rivals)) if rivals else {}
        return Worked(point, tests, gains)


class Sharing(Multiclass, frozen=True, kw_only=True, tag="shared-loss"):
    title: ClassVar[str] = "Shared loss"
    chosen_by: ClassVar[str] = ""

    @property
    def rule(self):
        return SharedLoss(self)


class UnevenMargins(Rule):
    """Its formulas name two parameters of its own."""

    name = "uneven"

    def visit(self, point, eta):
        margin, needed = point.y * point.score, self.settings.tau * (point.y > 0)
        test = Comparison(0, margin, "≤" if margin <= needed else ">", needed, margin <= needed, point.y)
        return Worked(point, [test], {0: self.settings.factor * eta * point.y} if test.is_mistake else {})

    @property
    def test_formula(self):
        return f"{self.notation.sign}({self.notation.score}) ≤ τ(1 + {self.notation.sign})/2"

    @property
    def gain_formula(self):
        return f"c{self.notation.step}"


class Uneven(Learner, frozen=True, kw_only=True, tag="uneven"):
    title: ClassVar[str] = "Uneven margins"

    tau: Annotated[Fraction, Parameter("Positive margin τ", help="τ")] = Fraction(4)
    factor: Annotated[int, Parameter("Factor c", help="c")] = 2

    @property
    def rule(self):
        return UnevenMargins(self)


EXTRA_LEARNERS = (PassiveAggressive, Hinge, Lopsided, Sharing, Uneven)


def one_of_each_rule(kinds):
    """Every single change to a learner's defaults is tried, to find the rules that it can choose."""
    found = {}
    for kind in kinds:
        changes = [{}] + [
            {name: value}
            for name, each in declared(kind).items()
            for value in (each.parameter.choices or [True] * (each.kind is bool))
        ]
        for change in changes:
            if not kind().refusal_of(**change):
                settings = kind(**change)
                one = "" if settings.visits_one_point or settings.rule.name == "batch" else " batch"
                found.setdefault(settings.rule.name + one, settings)
    return found


RULES = one_of_each_rule([*registry.LEARNERS.values(), *EXTRA_LEARNERS])
EXACT = {name: settings for name, settings in RULES.items() if not why_not_by_hand(settings)}
every_rule = pytest.mark.parametrize("settings", RULES.values(), ids=RULES)
every_exact_rule = pytest.mark.parametrize("settings", EXACT.values(), ids=EXACT)


def register_the_extra_rules(patch):
    for kind in EXTRA_LEARNERS:
        patch.setitem(registry.LEARNERS, kind.__struct_config__.tag, kind)
