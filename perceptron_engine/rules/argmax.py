"""Argmax: the largest score wins. On a mistake the true class gains ηx, and the winner loses it."""

from fractions import Fraction

from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.fast.units import ArgmaxLoop
from perceptron_engine.runs.rule import ClassesRule, Scored, Winner, Worked, leads


class Argmax(ClassesRule):
    name = "argmax"
    title = translatable("Argmax")
    accelerator = ArgmaxLoop
    gain_formula = "η"
    script = """said = max(range(len(w)), key=lambda c: score(c, x))  # the first, on a tie
return [] if said == y else [(y, 1), (said, -1)]"""

    def visit(self, point: Scored, eta: Fraction) -> Worked:
        largest = max(point.scores.values())
        said, *tied = (unit for unit, score in point.scores.items() if score == largest)
        winner = Winner(said, is_tie=bool(tied), is_mistake=said != point.own)
        gains = {point.own: eta, said: -eta} if winner.is_mistake else {}
        return Worked(point, [winner], gains)

    def margins(self, scores: Floats, labels: Indices) -> Floats:
        return leads(scores, labels)
