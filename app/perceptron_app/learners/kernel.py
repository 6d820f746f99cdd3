"""The kernel perceptron: scores from α and the kernel matrix."""

from fractions import Fraction

import numpy as np

from perceptron_app.i18n import tr, tr_count
from perceptron_app.plot.figure import Paint
from perceptron_app.text import equation
from perceptron_app.text.equation import Sum, upright
from perceptron_app.text.kernel import kernel_formula, polynomial_sum, table_text, value_text, worked_value
from perceptron_app.text.markup import maths, number, plus, quiet, strong, vector
from perceptron_engine.analysis.separability import Separable, Verdict
from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.data.scatter import Scatter
from perceptron_engine.frame import Frame
from perceptron_engine.record.exact_run import KernelRun
from perceptron_engine.rules.kernel import KernelKind, KernelPerceptron
from perceptron_engine.runs.kernel_boundary import boundary_on
from perceptron_engine.runs.kernel_weights import KernelWeights
from perceptron_engine.runs.run import Run, Step

from . import alpha_steps
from .kernel_units import KernelUnits
from .presenter import PointUnits, Presenter, Working
from .primal import MistakeWorking, mistake_rule

_WHOLE_ALPHA_UP_TO = 6
_TERMS_WORKED = 4


class KernelPresenter(Presenter[KernelWeights]):
    settings: KernelPerceptron

    def working(
        self, run: Run[KernelWeights], step: Step[KernelWeights], is_testing: bool = False
    ) -> Working[KernelWeights]:
        return KernelWorking(self, run, step, is_testing)

    @property
    def tested_formula(self) -> str:
        return alpha_steps.tested_formula(self.notation, f"K({self.symbols.x}ⱼ, {self.symbols.x}ᵢ)")

    @property
    def score_formula(self) -> str:
        return alpha_steps.score_formula(self.notation, f"K({self.symbols.x}ⱼ, {self.symbols.x})")

    def test_rule(self) -> str:
        return mistake_rule(self.notation, self.tested_formula)

    def correction_rule(self) -> str:
        return alpha_steps.correction_rule(self.notation)

    def statement(self) -> str:
        score = maths(f"g({self.symbols.x}) = {self.score_formula}")
        html = quiet(kernel_formula(self.settings)) + quiet(score) + super().statement()
        if self.settings.kernel is KernelKind.GAUSSIAN:
            html += quiet(tr("The Gaussian kernel runs on floats, so its scores are rounded."))
        return html

    def question(self) -> str:
        return tr("Is this a mistake?")

    def step_formula(self) -> str:
        return f"{self.notation.full_rate}{self.notation.sign}K({self.symbols.x}, ·)"

    def loss_name(self, run: Run[KernelWeights]) -> str:
        return tr("{formula} over the mistakes", formula=maths(run.rule.loss_formula))

    def at_the_limit(self, verdict: Verdict | None, is_stretched: bool) -> str:
        if self.settings.kernel is KernelKind.GAUSSIAN:
            return tr("A smaller σ separates any points sooner, unless one place holds both classes.")
        if isinstance(verdict, Separable) and self.settings.offset:
            return tr("The points are separable, so the run only needs longer.")
        return tr("A longer run, a higher degree or the Gaussian kernel may separate these points.")

    def weights_text(self, weights: KernelWeights, samples: Samples) -> str:
        if weights.count <= _WHOLE_ALPHA_UP_TO:
            html = _equals("α", vector(weights.alpha, _WHOLE_ALPHA_UP_TO))
        else:
            used = len(weights.support)
            html = tr_count(
                "{formula} at {count:,} point", "{formula} at {count:,} points", used, formula=maths("α > 0")
            )
        if self.settings.bias:
            html += upright(",  ") + _equals(self.symbols.b, number(weights.b))
        return html

    def multiplied_out(self, weights: KernelWeights, samples: Samples) -> Sum | None:
        return polynomial_sum(self.settings, weights, samples)

    def matrix_name(self) -> str:
        return tr("Kernel matrix")

    def matrix_formula(self) -> str:
        return kernel_formula(self.settings)

    def matrix_heading(self) -> str:
        return tr("α, and the kernel matrix of {formula}", formula=self.matrix_formula())

    def matrix_entry(self, run: Run[KernelWeights], i: int, j: int) -> str:
        assert isinstance(run, KernelRun)
        return table_text(run.kernel, i, j)

    def point_units(self, frame: Frame[KernelWeights], earlier: int, point: int | None) -> PointUnits:
        assert isinstance(frame.run, KernelRun)
        return KernelUnits(frame.run, earlier, frame, point)

    def equation(self, weights: KernelWeights, samples: Samples) -> str:
        total = self.multiplied_out(weights, samples)
        return total.html + upright(f" {total.equals} 0") if total and len(weights.support) else ""

    def answer(self, weights: KernelWeights, samples: Samples) -> str:
        total = self.multiplied_out(weights, samples)
        return equation.classifier(total or Sum(maths(self.score_formula), False), self.notation)

    def boundary(self, weights: KernelWeights, samples: Samples, plane: Plane) -> Boundary:
        return boundary_on(plane, self.settings.kernel_on(samples), weights)

    def marks(self, frame: Frame[KernelWeights], scatter: Scatter) -> list[Paint]:
        return [alpha_steps.discs(frame, scatter)]


def _equals(name: str, value: str) -> str:
    return maths(f"{name} {'≈' if value.startswith('≈') else '='} ") + strong(value.removeprefix("≈"))


def _decayed(decay: float) -> str:
    return f"exp(−{readable(float(decay), 4, 4).removeprefix('≈')})"


class KernelWorking(MistakeWorking[KernelWeights]):
    presenter: KernelPresenter
    run: KernelRun
    settings: KernelPerceptron

    def written(self, x: Vector, bias_input: Fraction = Fraction(1)) -> str:
        """The bias stands outside the kernel in every book."""
        return vector(x)

    def test(self) -> str:
        html, terms = quiet(mistake_rule(self.notation, self.presenter.tested_formula, self.y)), self._terms()
        if terms:
            html += worked_value(self.settings, self.run.kernel, terms[0][0], self.index)
        return html + self.tested(self._sum(terms))

    def _terms(self) -> list[tuple[int, Fraction]]:
        """All the terms, or of many the largest."""
        before, kernel = self.step.before, self.run.kernel
        if len(before.support) <= _TERMS_WORKED:
            return before.terms()
        sizes = kernel.log_sizes(before.support, self.index) + np.log(np.abs(before.signed))
        largest = before.support[np.argsort(-sizes, kind="stable")[: _TERMS_WORKED - 2]]
        return [(j, before.alpha_of(j) * int(kernel.samples.y[j])) for j in largest.tolist()]

    def _sum(self, terms: list[tuple[int, Fraction]]) -> str:
        text = ""
        for j, signed in terms:
            value = value_text(self.run.kernel, j, self.index)
            if value == "≈0":
                value = _decayed(-self.run.kernel.log_sizes(np.array([j]), self.index)[0])
            elif any(mark in value for mark in "−/×"):
                value = f"({value})"
            text += f"{plus(signed) if text else number(signed)}×{value}"
        if len(terms) < len(self.step.before.support):
            text += " + …"
        return (text or "0") + (plus(self.step.before.b) if self.settings.bias else "")

    def tested_text(self) -> str:
        if not self.run.is_on_floats:
            return super().tested_text()
        score = self.run.score(self.step.before, self.index)
        sign = self.y if self.notation.tests_margin else 1
        if score.sign and not score.value:  # Too small for a float.
            size = readable(sign * score.size, 4, 4).removeprefix("≈")
            factor = {"1": "", "−1": "−"}.get(size, f"{size}×")
            return f"≈{factor}{_decayed(score.decay)}"
        return readable(sign * score.value, 4, 4)

    def correction(self) -> str:
        before = self.step.before
        return alpha_steps.correction(
            self.notation, self.index, before.alpha_of(self.index), before.b, self.signed_step
        )

    def remark(self) -> str:
        settings, point, after = self.settings, self.point_name, self.step.after
        if not self.is_mistake:
            return tr("{point} is right, so nothing changes.", point=point)
        constant = after.b - self.y * settings.threshold
        excess = self.y * self.run.kernel.score(after, self.run.samples, self.index, constant).sign
        if excess > 0 or (excess == 0 and not settings.tie.is_wrong_for(self.y)):
            return tr("{point} is now on the correct side.", point=point)
        margin = self.y * self.run.score(after, self.index).sign
        if margin == 0:
            return tr("{point} now scores exactly 0: still a mistake.", point=point)
        if margin > 0:
            return tr("{point} is on the correct side, but its score does not pass θ.", point=point)
        return tr("{point} scores better, but is still on the wrong side.", point=point)
