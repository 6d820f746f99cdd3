"""A rule under a kernel: scores from α and the kernel matrix."""

import math
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from perceptron_app.i18n import tr, tr_count
from perceptron_app.text.equation import Sum, classifier, named, upright
from perceptron_app.text.markup import (
    ROUNDED,
    Digits,
    arithmetic,
    factor,
    maths,
    number,
    or_briefly,
    quiet,
    shortened,
    solved,
    strong,
    vector,
)
from perceptron_app.text.targets import BIAS, of_entries, of_points, of_weight
from perceptron_engine.analysis.separability import Separable, Verdict
from perceptron_engine.base.linear import Vector, dot
from perceptron_engine.base.numerals import readable, short, superscript
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.record.exact_run import KernelRun
from perceptron_engine.rules.kernel import KernelKind, KernelPerceptron
from perceptron_engine.runs.kernel_model import Monomial, boundary_on, multiplied_out
from perceptron_engine.runs.kernels import Kernel, KernelWeights, Polynomial
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.rule import Comparison
from perceptron_engine.runs.run import AnyRun, Run

from .dual import DualWorking, Matrix, dual_gain
from .presenter import Presenter
from .working import GAIN, keeping, testing

_MOST_MONOMIALS, _MOST_TERMS, _MOST_SUPPORT = 21, 6, 2_000
_FLOAT_DIGITS = 4
_LONGEST_NAME = 12
_WHOLE_ALPHA_UP_TO = 6
_TERMS_WORKED = 4


def _polynomial(settings: KernelPerceptron, product: str, digits: Digits = ROUNDED) -> str:
    """(x·z + c)ᵖ, with `product` for x·z."""
    base = product + (digits.plus(settings.offset) if settings.offset else "")
    return base if settings.degree == 1 else f"({base}){superscript(settings.degree)}"


def _kernel_formula(settings: KernelPerceptron) -> str:
    x = Notation(settings).symbols.x
    if settings.kernel is KernelKind.GAUSSIAN:
        formula = maths(f"K({x}, z) = exp(−‖{x} − z‖²/2σ²)")
        return formula + upright(",  ") + maths(f"σ = {number(settings.sigma)}")
    return maths(f"K({x}, z) = " + _polynomial(settings, f"{x}·z"))


def _entry_text(kernel: Kernel, i: int, j: int) -> str:
    value = kernel.entry(i, j)
    if kernel.is_exact:
        return number(value)
    if value in (0, 1) and kernel.samples.row(i) != kernel.samples.row(j):
        return f"≈{value}"
    return readable(value, _FLOAT_DIGITS, _FLOAT_DIGITS)


def _worked_value(settings: KernelPerceptron, kernel: Kernel, j: int, i: int) -> str:
    """K(xⱼ, xᵢ) with its numbers."""
    notation, first, second = Notation(settings), kernel.samples.row(j), kernel.samples.row(i)
    if settings.kernel is KernelKind.GAUSSIAN:
        gaps = [a - b for a, b in zip(first, second, strict=True)]
        squares = factor(dot(gaps, gaps))
        if len(gaps) == 2 and all(len(number(abs(gap))) <= 4 for gap in gaps):
            squares = f"({factor(abs(gaps[0]))}² + {factor(abs(gaps[1]))}²)"
        worked = f"exp(−{squares}/{factor(2 * settings.sigma**2)})"
    else:
        marks = (lambda text, _: of_points(text, j)), (lambda text, _: of_points(text, i))
        worked = _polynomial(settings, ROUNDED.products(first, second, marks))
    name = f"K({of_points(notation.point(j), j)}, {of_points(notation.point(i), i)})"
    return arithmetic(solved(f"{name} = {worked}", of_points(_entry_text(kernel, j, i), j, i), "ink"))


def _monomial(monomial: Monomial, samples: Samples, notation: Notation) -> str:
    names, parts = samples.dataset.feature_names, []
    for feature in sorted(set(monomial)):
        name = shortened(names[feature], _LONGEST_NAME) if names else notation.coordinate(feature)
        if (power := monomial.count(feature)) > 1:
            name = (f"({name})" if "⁾" in name else name) + superscript(power)
        parts.append(name)
    return named(" × ".join(parts)) if names else maths("".join(parts))


@lru_cache(maxsize=2)
def _polynomial_sum(settings: KernelPerceptron, weights: KernelWeights, samples: Samples) -> Sum | None:
    """The score multiplied out, if it is a short polynomial."""
    if settings.kernel is not KernelKind.POLYNOMIAL or len(weights.support) > _MOST_SUPPORT:
        return None
    if math.comb(samples.features + settings.degree, settings.degree) > _MOST_MONOMIALS:
        return None
    terms = multiplied_out(Polynomial(samples, settings.degree, settings.offset), weights)
    if len(terms) > _MOST_TERMS:
        return None
    html, is_rounded, notation = "", False, Notation(settings)
    for monomial, value in terms.items():
        size = short(abs(value))
        is_rounded |= size.startswith("≈")
        size = size.removeprefix("≈")
        if monomial and size == "1":
            size = ""
        elif monomial and samples.dataset.feature_names:
            size += " × "
        elif monomial and ("/" in size or "×" in size):
            size = f"({size})"
        if html:
            size = f" {'−' if value < 0 else '+'}\N{NO-BREAK SPACE}{size}"
        elif value < 0:
            size = f"−{size}"
        html += upright(size) + _monomial(monomial, samples, notation)
    return Sum(html or upright("0"), is_rounded)


def _equals(name: str, value: str) -> str:
    return maths(f"{name} {'≈' if value.startswith('≈') else '='} ") + strong(value.removeprefix("≈"))


def _decayed(decay: float) -> str:
    return f"exp(−{readable(float(decay), 4, 4).removeprefix('≈')})"


def _weights_text(weights: KernelWeights, notation: Notation) -> str:
    if weights.count <= _WHOLE_ALPHA_UP_TO:
        html = _equals("α", of_entries(vector(weights.alpha, _WHOLE_ALPHA_UP_TO), of_points))
    else:
        used = len(weights.support)
        html = tr_count(
            "{formula} at {count:,} point", "{formula} at {count:,} points", used, formula=maths("α > 0")
        )
    if notation.settings.bias:
        html += upright(",  ") + of_weight(_equals(notation.symbols.b, number(weights.b)), BIAS)
    return html


class _KernelMatrix(Matrix):
    def __init__(self, settings: KernelPerceptron) -> None:
        self._settings, x = settings, Notation(settings).symbols.x
        self.name, self.formula = tr("Kernel matrix"), _kernel_formula(settings)
        self.heading = tr("α, and the kernel matrix of {formula}", formula=self.formula)
        self.entry_name = f"K({x}ⱼ, {x}ᵢ)"
        self.definition = maths(f"Kᵢⱼ = K({x}ᵢ, {x}ⱼ),  ") + self.formula
        self.caption = maths(self.entry_name)

    def entry(self, run: AnyRun, i: int, j: int) -> str:
        """Gaussian values lie between 0 and 1, so three places make a column that is easy to compare."""
        assert isinstance(run, KernelRun)
        value = run.kernel.entry(i, j)
        if run.kernel.is_exact:
            return readable(value, 7)
        return "1" if run.samples.row(i) == run.samples.row(j) else f"≈{float(value):.3f}"

    def terms(self, first: Vector, second: Vector, digits: Digits) -> str:
        return _polynomial(self._settings, super().terms(first, second, digits), digits)

    def multiplied_out(self, weights: KernelWeights, samples: Samples) -> Sum | None:
        return _polynomial_sum(self._settings, weights, samples)


class _KernelWorking(DualWorking[KernelWeights]):
    run: KernelRun
    settings: KernelPerceptron

    def written(self, x: Vector, bias_input: Fraction = Fraction(1)) -> str:
        """The bias stands outside the kernel in every book."""
        return self.digits.vector(x)

    def alpha_of(self, point: int) -> Fraction:
        return self.step.before.alpha_of(point)

    def entry_factor(self, point: int) -> str:
        kernel = self.run.kernel
        if kernel.is_exact:
            return self.digits.factor(kernel.entry(point, self.index))
        value = _entry_text(kernel, point, self.index)
        if value == "≈0":
            return _decayed(-kernel.log_sizes(np.array([point]), self.index)[0])
        return f"({value})" if "×" in value else value

    @cached_property
    def _shown(self) -> list[int]:
        """The points of all the terms, or of many the largest."""
        before, shown = self.step.before, self.step.before.support
        if len(shown) > _TERMS_WORKED:
            sizes = self.run.kernel.log_sizes(shown, self.index) + np.log(np.abs(before.signed))
            shown = shown[np.argsort(-sizes, kind="stable")[: _TERMS_WORKED - 2]]
        return list(shown.tolist())

    def score_terms(self, unit: int = 0, x: Vector | None = None) -> str:
        return self.alpha_terms(
            self._shown, " + …" if len(self._shown) < len(self.step.before.support) else ""
        )

    def test(self, rule: str) -> str:
        entry = (
            _worked_value(self.settings, self.run.kernel, self._shown[0], self.index) if self._shown else ""
        )
        return testing(rule) + or_briefly(entry, "", 3) + self.test_lines()

    def value_text(self, test: Comparison) -> str:
        if not self.run.is_on_floats:
            return super().value_text(test)
        score = self.run.score(self.step.before, self.index)
        if score.sign and not score.value:  # Too small for a float.
            size = readable((test.label or 1) * score.size, 4, 4).removeprefix("≈")
            factor = {"1": "", "−1": "−"}.get(size, f"{size}×")
            return f"≈{factor}{_decayed(score.decay)}"
        return readable(test.value, 4, 4)

    def unchanged(self) -> str:
        return keeping(_weights_text(self.step.after, self.notation))

    def side_after(self) -> int:
        return self.y * self.run.score(self.step.after, self.index).sign

    def falls_short(self, side: Fraction | int) -> str:
        if side == 0:
            return tr("{point} now scores exactly 0: still a mistake.", point=self.point_name)
        return tr(
            "{point} is on the correct side, but its score does not pass the margin.", point=self.point_name
        )


class KernelPresenter(Presenter[KernelWeights]):
    settings: KernelPerceptron
    working_kind = _KernelWorking

    @property
    def _score_formula(self) -> str:
        return self.notation.dual_score(f"K({self.symbols.x}ⱼ, {self.symbols.x})")

    def statement(self) -> str:
        score = maths(f"g({self.symbols.x}) = {self._score_formula}")
        html = quiet(_kernel_formula(self.settings)) + quiet(score) + super().statement()
        if self.rule.is_on_floats:
            html += quiet(tr("The Gaussian kernel runs on floats, so its scores are rounded."))
        return html

    def step_formula(self) -> str:
        gain = dual_gain(self.notation, self.rule.gain_factor or GAIN)
        return f"{gain}K({self.symbols.x}, ·)"

    def advice(self, run: Run[KernelWeights], verdict: Verdict | None, is_stretched: bool) -> str:
        if self.settings.kernel is KernelKind.GAUSSIAN:
            return tr("A smaller σ separates any points sooner, unless one place holds both classes.")
        if isinstance(verdict, Separable) and self.settings.offset and self.rule.always_separates:
            return tr("The points are separable, so the run only needs longer.")
        return tr("A longer run, a higher degree or the Gaussian kernel may separate these points.")

    @property
    def matrix(self) -> Matrix:
        return _KernelMatrix(self.settings)

    def weights_text(self, weights: KernelWeights, samples: Samples) -> str:
        return _weights_text(weights, self.notation)

    def equation(self, weights: KernelWeights, samples: Samples) -> str:
        total = self.matrix.multiplied_out(weights, samples)
        return total.html + upright(f" {total.equals} 0") if total and len(weights.support) else ""

    def answer(self, weights: KernelWeights, samples: Samples) -> str:
        total = self.matrix.multiplied_out(weights, samples)
        return classifier(total or Sum(maths(self._score_formula), False), self.notation)

    def boundary(self, weights: KernelWeights, samples: Samples, plane: Plane) -> Boundary:
        return boundary_on(plane, self.settings.kernel_on(samples), weights)
