"""What goes with α: the matrix that it weights, a step worked by it, and its marks on the canvas."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Paint
from perceptron_app.plot.layers.marks import alpha_sizes
from perceptron_app.text.equation import Sum
from perceptron_app.text.markup import TERMS_IF_CUT, TERMS_IN_FULL, Digits, maths, solved
from perceptron_app.text.targets import BIAS, of_points, of_weight
from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.plane import Scatter
from perceptron_engine.data.samples import Samples
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.notation import Notation, subscript
from perceptron_engine.runs.run import AnyRun

from .working import W, Working


class Matrix:
    """The Gram matrix in words."""

    def __init__(self, notation: Notation) -> None:
        self.name, self.formula = tr("Gram matrix"), maths(notation.gram)
        self.heading = tr("α, and the Gram matrix {formula}", formula=self.formula)
        self.entry_name = "Gⱼᵢ"
        """Plain text for what compares point j with the point under test."""
        self.definition = self.caption = self.formula
        """Of an entry: for a question, and briefly for a table."""

    def entry(self, run: AnyRun, i: int, j: int) -> str:
        return readable(run.samples.gram(i, j), 7)

    def terms(self, first: Vector, second: Vector, digits: Digits) -> str:
        """The arithmetic of the entry for two points."""
        return digits.products(first, second)

    def multiplied_out(self, weights: Any, samples: Samples) -> Sum | None:
        """Where there is no w: the score as a sum of terms, if that is short."""
        return None


class DualWorking(Working[W]):
    @cached_property
    def _alpha(self) -> Alpha:
        return _alpha_after(self.run, self.step.earlier)

    def alpha_of(self, point: int) -> Fraction:
        """Before the step."""
        return self._alpha[point]

    @cached_property
    def _b(self) -> Fraction:
        return self.run.parameters(self.step.earlier)[0].b

    def entry_factor(self, point: int) -> str:
        return self.digits.factor(self.run.samples.gram(point, self.index))

    def alpha_terms(self, points: Sequence[int], rest: str) -> str:
        """The score from these points' terms, with `rest` for the others."""
        y = self.run.samples.y
        terms = self.digits.sum(
            ((self.alpha_of(j) * int(y[j]), of_points(self.entry_factor(j), j, self.index)) for j in points),
            lambda text, place: of_points(text, points[place]),
        )
        return terms + rest + self.bias_term(self._b)

    def score_terms(self, unit: int = 0, x: Vector | None = None) -> str:
        support = self._alpha.support
        if len(support) <= TERMS_IN_FULL:
            return self.alpha_terms(support.tolist(), "")
        return self.alpha_terms(support[:TERMS_IF_CUT].tolist(), " + …")

    def changes(self, unit: int = 0) -> list[str]:
        gain, digits = self.worked.gains[0], self.digits

        def line(name: str, old: Fraction, change: Fraction, mark: Callable[[str], str]) -> str:
            worked = f"{name} = {mark(digits.number(old))}{digits.plus(change)}"
            return solved(worked, mark(digits.number(old + change)))

        lines = [
            line(f"α{subscript(self.index + 1)}", self.alpha_of(self.index), gain * self.y, self.of_point)
        ]
        if self.settings.bias:
            lines.append(line(self.symbols.b, self._b, gain, partial(of_weight, weight=BIAS)))
        return lines

    def rate_note(self) -> str:
        """α's own line shows the rate."""
        return ""


def dual_gain(notation: Notation, gain: str) -> str:
    """A rule's `gain_formula` as a dual form writes it, where no book has (label − output)."""
    return notation.full_rate + notation.sign if gain == notation.step else gain


def alpha_correction(notation: Notation, gain: str) -> str:
    """α gains y times what b does."""
    b, sign, gain = notation.symbols.b, notation.sign, dual_gain(notation, gain)
    formula = f"αᵢ ← αᵢ + {gain.removesuffix(sign) if gain.endswith(sign) else gain + sign}"
    return f"{formula},  {b} ← {b} + {gain}" if notation.settings.bias else formula


def discs(frame: AnyFrame, scatter: Scatter) -> Paint:
    """Marks the points with α above 0."""
    sizes = _alpha_after(frame.run, frame.updates).relative_sizes
    return partial(alpha_sizes, scatter=scatter, sizes=sizes, unit=max(_largest(frame.run), sizes.max()))


def _alpha_after(run: AnyRun, updates: int) -> Alpha:
    alpha = run.alpha(updates)
    assert alpha is not None
    return alpha


@lru_cache(maxsize=1)
def _largest(run: AnyRun) -> float:
    """The largest α of the whole run, in units of the first step."""
    return float(_alpha_after(run, run.updates).relative_sizes.max(initial=1))
