"""One step's test and correction, written out with its numbers in the chosen book's notation."""

from fractions import Fraction
from functools import cached_property

from perceptron_app.i18n import tr
from perceptron_app.text.markup import (
    arithmetic,
    factor,
    maths,
    number,
    plus,
    quiet,
    strong,
    sum_of_products,
    vector,
)
from perceptron_engine import rules
from perceptron_engine.learners.perceptron.run import Step, Trace
from perceptron_engine.rules import Tie, Vector, Weights
from perceptron_engine.runs.notation import Notation


def weights_text(weights: Weights, notation: Notation) -> str:
    symbols = notation.symbols
    if notation.is_augmented:
        return maths(f"{symbols.w} = {vector((weights.b, *weights.w))}")
    bias = f"&nbsp;&nbsp; {maths(f'{symbols.b} = {number(weights.b)}')}" * notation.settings.bias
    return maths(f"{symbols.w} = {vector(weights.w)}") + bias


def test_rule(notation: Notation, y: int = 1, tested: str = "") -> str:
    """When a point of class `y` is a mistake."""
    settings, symbols = notation.settings, notation.symbols
    tested = tested or notation.tested
    if notation.tests_margin:
        formula = (
            f"{tested} {'≤' if settings.tie.is_wrong_for(y) else '<'} {'θ' if settings.threshold else 0}"
        )
        return tr("Test: a mistake when {formula}", formula=maths(formula))
    return tr(
        "Test: {output} when {formula}, else {other}",
        output=maths(f"{symbols.output} = {notation.class_name(1)}"),
        formula=maths(f"{tested} {'>' if settings.tie is Tie.NEGATIVE else '≥'} 0"),
        other=maths(notation.class_name(-1)),
    )


def correction_rule(notation: Notation) -> str:
    symbols = notation.symbols
    formula = f"{symbols.w} ← {symbols.w} + {notation.step}{symbols.x}{'ᵀ' * (symbols.w == 'W')}"
    if notation.settings.bias and not notation.is_augmented:
        formula += f",  {symbols.b} ← {symbols.b} + {notation.step}"
    return tr("Correct: {formula}", formula=maths(formula))


class Working:
    """The arithmetic of a visit to one point, in the primal form."""

    def __init__(self, trace: Trace, step: Step, is_testing: bool = False) -> None:
        self.trace, self.step, self.settings = trace, step, trace.settings
        self.notation = Notation(trace.settings)
        self.symbols = self.notation.symbols
        self.is_mistake = step.update is not None
        self.is_testing = is_testing
        """The test is set out, but its outcome is left to the audience."""

    @property
    def index(self) -> int:
        return int(self.step.points[0])

    @cached_property
    def x(self) -> Vector:
        return self.trace.samples.row(self.index)

    @property
    def y(self) -> int:
        return int(self.trace.samples.y[self.index])

    @property
    def signed_step(self) -> Fraction:
        return self.step.eta * self.settings.step_factor * self.y

    def written(self, x: Vector, bias_input: Fraction = Fraction(1)) -> str:
        return vector((bias_input, *x) if self.notation.is_augmented else x)

    def subject(self) -> str:
        point = f"{self.notation.point(self.index)} = {self.written(self.x)}"
        return maths(f"{point}, {self.symbols.label} = {self.notation.class_name(self.y)}")

    def test(self) -> str:
        before = self.step.before
        pairs = list(zip(before.w, self.x, strict=True))
        if self.notation.is_augmented:
            terms = sum_of_products([(before.b, Fraction(1)), *pairs])
        else:
            terms = sum_of_products(pairs) + plus(before.b) * self.settings.bias
        return quiet(test_rule(self.notation, self.y)) + self.tested(terms, rules.score(before, self.x))

    def tested(self, terms: str, score: Fraction) -> str:
        settings, role = self.settings, "negative" if self.is_mistake else "proof"
        if self.is_testing:
            left = f"{'+1' if self.y > 0 else '−1'} × ({terms})" if self.notation.tests_margin else terms
            return arithmetic(maths(f"{left} = ") + strong("?"))
        if self.notation.tests_margin:
            inclusive = settings.tie.is_wrong_for(self.y)
            signs = ("≤", ">") if inclusive else ("<", "≥")
            outcome = f" {signs[not self.is_mistake]} {number(settings.threshold)}"
            left = f"{'+1' if self.y > 0 else '−1'} × ({terms}) = "
            return arithmetic(maths(left) + strong(number(self.y * score), role) + maths(outcome))
        output = self.notation.class_name(-self.y if self.is_mistake else self.y)
        outcome = f"{self.symbols.output} = {output} {'≠' if self.is_mistake else '='} {self.symbols.label}"
        return arithmetic(
            maths(f"{terms} = ")
            + strong(number(score), role)
            + maths("  ⇒  " + outcome.replace(" ", "\N{NO-BREAK SPACE}"))
        )

    def correction(self) -> str:
        rule = correction_rule(self.notation)
        if self.settings.rate_varies or self.signed_step != self.y:
            rule += maths(f",  {self.symbols.rate} = {number(self.step.eta)}")
        return quiet(rule) + self.moved(self.signed_step, self.x, Fraction(1))

    def moved(self, multiple: Fraction, direction: Vector, bias_input: Fraction) -> str:
        """The new weights as the old plus a multiple of a direction."""
        before, after, symbols = self.step.before, self.step.after, self.symbols
        change = f"{plus(multiple)}×{self.written(direction, bias_input)}"
        left = f"{symbols.w} = {self.written(before.w, before.b)}{change} = "
        html = arithmetic(maths(left) + strong(self.written(after.w, after.b)))
        if self.settings.bias and not self.notation.is_augmented:
            change = plus(multiple) + f"×{factor(bias_input)}" * (bias_input != 1)
            html += arithmetic(
                maths(f"{symbols.b} = {number(before.b)}{change} = ") + strong(number(after.b))
            )
        return html

    def remark(self) -> str:
        settings, point = self.settings, maths(self.notation.point(self.index))
        if not self.is_mistake:
            return tr("{point} is right, so nothing changes.", point=point)
        if not any(self.step.after.w):
            return tr("Now {formula}, so there is no line.", formula=maths(f"{self.symbols.w} = 0"))
        score = rules.score(self.step.after, self.x)
        if not rules.is_mistake(score, self.y, settings.tie, settings.threshold):
            return tr("{point} is now on the right side.", point=point)
        if self.y * score >= 0:
            return tr("{point} is now too close to the line, or on it: still a mistake.", point=point)
        return tr("{point} scores better, but is still on the wrong side.", point=point)
