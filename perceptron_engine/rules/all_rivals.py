"""Tou and Gonzalez: the true class gains ηx, and each class that scores at least as high loses it."""

from fractions import Fraction

from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.fast.units import AllRivalsLoop
from perceptron_engine.runs.rule import ClassesRule, Comparison, Scored, Worked, leads


class AllRivals(ClassesRule):
    name = "all-rivals"
    title = translatable("All rivals")
    accelerator = AllRivalsLoop
    must_win_outright = True
    gain_formula = "η"
    script = """rivals = [(c, -1) for c in range(len(w)) if c != y and score(c, x) >= score(y, x)]
return [(y, 1), *rivals] if rivals else []"""

    def visit(self, point: Scored, eta: Fraction) -> Worked:
        own = point.scores[point.own]
        tests = [
            Comparison(
                unit, score, "≥" if score >= own else "<", own, is_mistake=score >= own, against=point.own
            )
            for unit, score in point.scores.items()
            if unit != point.own
        ]
        losses = {test.unit: -eta for test in tests if test.is_mistake}
        return Worked(point, tests, {point.own: eta, **losses} if losses else {})

    def margins(self, scores: Floats, labels: Indices) -> Floats:
        return leads(scores, labels)
