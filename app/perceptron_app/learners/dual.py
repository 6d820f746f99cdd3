"""The dual form: scores from α and the Gram matrix."""

from functools import cached_property

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Paint
from perceptron_app.text.markup import maths, plus, quiet, sum_of_products
from perceptron_engine.data.scatter import Scatter
from perceptron_engine.frame import Frame
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.run import Run, Step
from perceptron_engine.runs.timeline import Unit

from . import alpha_steps
from .presenter import Working
from .primal import PrimalPresenter, PrimalWorking, mistake_rule

_TERMS_WORKED = 6
_ENTRY = "Gⱼᵢ"


class DualPresenter(PrimalPresenter):
    def working(self, run: Run, step: Step, is_testing: bool = False) -> Working:
        return DualWorking(self, run, step, is_testing)

    def test_rule(self) -> str:
        return mistake_rule(self.notation, alpha_steps.tested_formula(self.notation, _ENTRY))

    def correction_rule(self) -> str:
        return alpha_steps.correction_rule(self.notation)

    def neuron_note(self, frame: Frame) -> str:
        formula = f"{self.symbols.w} = Σ α{self.notation.sign}{self.symbols.x}"
        return tr("The dual form keeps α. It stands for {formula}.", formula=maths(formula))

    def marks(self, frame: Frame, scatter: Scatter) -> list[Paint]:
        return [alpha_steps.discs(frame, scatter)]


class DualWorking(PrimalWorking):
    @cached_property
    def _alpha_before(self) -> Alpha:
        return alpha_steps.alpha_after(self.run, self.run.count(Unit.UPDATE, self.step.visit - 1))

    def test(self) -> str:
        samples, alpha = self.run.samples, self._alpha_before
        support = alpha.support[:_TERMS_WORKED].tolist()
        terms = sum_of_products(
            [(alpha[j] * int(samples.y[j]), samples.gram(j, self.index)) for j in support]
        )
        if self.settings.bias:
            terms += plus(self.step.before.b)
        formula = alpha_steps.tested_formula(self.notation, _ENTRY)
        return quiet(mistake_rule(self.notation, formula, self.y)) + self.tested(terms)

    def correction(self) -> str:
        alpha = self._alpha_before[self.index]
        return alpha_steps.correction(self.notation, self.index, alpha, self.step.before.b, self.signed_step)
