"""One against all: each unit is a perceptron that learns its own class against the rest."""

from fractions import Fraction

from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.fast.units import OneVsAllLoop
from perceptron_engine.runs.rule import ClassesRule, Scored, Worked


class OneVsAll(ClassesRule):
    name = "one-vs-all"
    title = translatable("One against all")
    accelerator = OneVsAllLoop
    trains_each_line = True
    has_sign_test = True
    loss_formula = "−Σ y·s"
    script = """signs = [(c, 1 if c == y else -1) for c in range(len(w))]
return [(c, sign) for c, sign in signs if {sign_test}]"""

    def visit(self, point: Scored, eta: Fraction) -> Worked:
        tests = [self.sign_test(point, unit) for unit in point.scores]
        gains = {test.unit: eta * point.label(test.unit) for test in tests if test.is_mistake}
        return Worked(point, tests, gains)

    def margins(self, scores: Floats, labels: Indices) -> Floats:
        return labels * scores - float(self.settings.threshold)

    @property
    def gain_formula(self) -> str:
        return self.notation.step
