"""The dual form: scores from α and the Gram matrix."""

from functools import cached_property, lru_cache, partial

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Paint
from perceptron_app.plot.layers.marks import alpha_sizes
from perceptron_app.text.markup import arithmetic, maths, number, plus, quiet, strong, sum_of_products
from perceptron_engine.data.scatter import Scatter
from perceptron_engine.frame import Frame
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.notation import Notation, subscript
from perceptron_engine.runs.run import Run, Step
from perceptron_engine.runs.timeline import Unit

from .presenter import Working
from .primal import PrimalPresenter, PrimalWorking, mistake_rule

_TERMS_WORKED = 6


class DualPresenter(PrimalPresenter):
    def working(self, run: Run, step: Step, is_testing: bool = False) -> Working:
        return DualWorking(self, run, step, is_testing)

    def test_rule(self) -> str:
        return mistake_rule(self.notation, _tested(self.notation))

    def correction_rule(self) -> str:
        step, b = self.notation.full_rate, self.symbols.b
        formula = f"αᵢ ← αᵢ + {step}"
        if self.settings.bias:
            formula += f",  {b} ← {b} + {step}{self.notation.sign}"
        return tr("Correct: {formula}", formula=maths(formula))

    def statement_in_practice(self) -> str:
        """The student is asked for w."""
        return PrimalPresenter(self.settings).statement()

    def neuron_note(self, frame: Frame) -> str:
        formula = f"{self.symbols.w} = Σ α{self.notation.sign}{self.symbols.x}"
        return tr("The dual form keeps α. It stands for {formula}.", formula=maths(formula))

    def marks(self, frame: Frame, scatter: Scatter) -> list[Paint]:
        sizes = _alpha(frame.run, frame.updates).relative_sizes
        unit = max(_most_corrections(frame.run), sizes.max())
        return [partial(alpha_sizes, scatter=scatter, sizes=sizes, unit=unit)]


class DualWorking(PrimalWorking):
    @cached_property
    def _alpha_before(self) -> Alpha:
        return _alpha(self.run, self.run.count(Unit.UPDATE, self.step.visit - 1))

    def test(self) -> str:
        samples, alpha = self.run.samples, self._alpha_before
        support = alpha.support[:_TERMS_WORKED].tolist()
        terms = sum_of_products(
            [(alpha[j] * int(samples.y[j]), samples.gram(j, self.index)) for j in support]
        )
        if self.settings.bias:
            terms += plus(self.step.before.b)
        return quiet(mistake_rule(self.notation, _tested(self.notation), self.y)) + self.tested(terms)

    def correction(self) -> str:
        old, step = self._alpha_before[self.index], abs(self.signed_step)
        change = f"α{subscript(self.index + 1)} = {number(old)}{plus(step)} = "
        html = quiet(self.presenter.correction_rule()) + arithmetic(
            maths(change) + strong(number(old + step))
        )
        if self.settings.bias:
            change = f"{self.symbols.b} = {number(self.step.before.b)}{plus(self.signed_step)} = "
            html += arithmetic(maths(change) + strong(number(self.step.after.b)))
        return html


def _tested(notation: Notation) -> str:
    label = "y" if notation.settings.zero_one else notation.symbols.label
    score = f"Σⱼ αⱼ{label}ⱼGⱼᵢ"
    if notation.settings.bias:
        score += f" + {notation.symbols.b}"
    return f"{label}ᵢ({score})" if notation.tests_margin else score


def _alpha(run: Run, updates: int) -> Alpha:
    alpha = run.alpha(updates)
    assert alpha is not None
    return alpha


@lru_cache(maxsize=1)
def _most_corrections(run: Run) -> float:
    """The most that any one point receives in the whole run."""
    return float(_alpha(run, run.updates).counts.max(initial=1))
