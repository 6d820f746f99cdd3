"""A step in the dual form, and w rebuilt from α."""

from functools import cached_property

from perceptron_app.i18n import tr
from perceptron_app.text.markup import (
    arithmetic,
    maths,
    number,
    paragraph,
    plus,
    quiet,
    strong,
    sum_of_products,
    vector,
)
from perceptron_engine import rules
from perceptron_engine.frame import Frame
from perceptron_engine.learners.perceptron.dual import Alpha, gram
from perceptron_engine.learners.perceptron.run import Unit
from perceptron_engine.runs.notation import Notation, subscript

from .primal import Working, test_rule

_TERMS_WORKED = 6


class DualWorking(Working):
    @cached_property
    def _alpha_before(self) -> Alpha:
        return Alpha(self.trace, self.trace.count(Unit.UPDATE, self.step.visit - 1))

    def test(self) -> str:
        samples, alpha, before = self.trace.samples, self._alpha_before, self.step.before
        support = alpha.support[:_TERMS_WORKED].tolist()
        pairs = [(alpha[j] * int(samples.y[j]), gram(samples, j, self.index)) for j in support]
        terms = sum_of_products(pairs) + plus(before.b) * self.settings.bias
        rule = test_rule(self.notation, self.y, dual_tested(self.notation))
        return quiet(rule) + self.tested(terms, rules.score(before, self.x))

    def correction(self) -> str:
        old, step, b = self._alpha_before[self.index], abs(self.signed_step), self.symbols.b
        html = quiet(dual_correction_rule(self.notation))
        html += arithmetic(
            maths(f"α{subscript(self.index + 1)} = {number(old)}{plus(step)} = ") + strong(number(old + step))
        )
        if self.settings.bias:
            change = f"{b} = {number(self.step.before.b)}{plus(self.signed_step)} = "
            html += arithmetic(maths(change) + strong(number(self.step.after.b)))
        return html


def dual_tested(notation: Notation) -> str:
    sign = "yⱼ" if notation.settings.zero_one else f"{notation.symbols.label}ⱼ"
    score = f"Σⱼ αⱼ{sign}Gⱼᵢ" + f" + {notation.symbols.b}" * notation.settings.bias
    return f"{sign[0]}ᵢ({score})" if notation.tests_margin else score


def dual_correction_rule(notation: Notation) -> str:
    settings, symbols = notation.settings, notation.symbols
    step = notation.full_rate
    formula = f"αᵢ ← αᵢ + {step}" + f",  {symbols.b} ← {symbols.b} + {step}{notation.sign}" * settings.bias
    return tr("Correct: {formula}", formula=maths(formula))


def rebuilt_weights(frame: Frame) -> str:
    """w = Σ αᵢyᵢxᵢ, with its numbers."""
    notation, alpha, samples = Notation(frame.settings), frame.alpha, frame.samples
    start, support = frame.trace.ledger.start.w, alpha.support
    shown = support[: 4 if len(samples) <= 6 and samples.features <= 3 else 2].tolist()
    terms = "".join(f"{plus(alpha[i] * int(samples.y[i]))}×{vector(samples.row(i), 3)}" for i in shown)
    terms += " + …" * (len(shown) < len(support))
    terms = (
        vector(start, 3) + terms
        if any(start)
        else terms.removeprefix(" + ").replace(" − ", "−", terms[:3] == " − ")
    )
    sign = "y" if frame.settings.zero_one else notation.symbols.label
    formula = f"{notation.symbols.w} = {'w(0) + ' * any(start)}Σ αᵢ{sign}ᵢ{notation.symbols.x}ᵢ = "
    return paragraph(maths(formula + f"{terms} = " * bool(terms)) + strong(vector(frame.weights.w, 3)))
