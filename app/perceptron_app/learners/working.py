"""One step's `Worked`, written out with its numbers: for the card, and with every digit for practice."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, Generic

from typing_extensions import TypeVar

from perceptron_app.i18n import tr
from perceptron_app.text.equation import weights_text
from perceptron_app.text.markup import (
    ROUNDED,
    Digits,
    arithmetic,
    first_few,
    large,
    maths,
    paragraph,
    quiet,
    small,
    solved,
    stage,
    verdict,
)
from perceptron_app.text.targets import BIAS, of_points, of_weight, of_weights, weight_at
from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.runs.rule import Comparison, Winner, Worked
from perceptron_engine.runs.run import Run, Step
from perceptron_engine.runs.units import units_of

W = TypeVar("W", default=Weights)
"""The weights of the rule's runs."""

GAIN = "g"
"""Stands for what multiplies x, where a rule gives no formula for that."""
GAP = "&nbsp;&nbsp; "
"""Between two facts in a line."""
_MOST_NAMED, _MOST_SUMMED = 8, 4


def signed(label: int, terms: str) -> str:
    return f"{'+1' if label > 0 else '−1'} × {terms}"


def picture_name(index: int) -> str:
    return of_points(tr("picture {number:,}", number=index + 1), index)


def win_note(winner: Winner) -> str:
    return tr("wins the tie, as the first") if winner.is_tie else tr("wins")


class Working(Generic[W]):
    """A visit to one point, by one w and one b. Units go by class number, as in `Step.worked`."""

    def __init__(
        self, run: Run[W], step: Step[W], is_testing: bool = False, digits: Digits = ROUNDED
    ) -> None:
        self.run, self.step, self.digits = run, step, digits
        self.rule, self.settings, self.notation = run.rule, run.settings, run.rule.notation
        self.symbols = self.notation.symbols
        self.is_testing = is_testing
        """The test is set out, but its outcome is left to the audience."""

    @property
    def worked(self) -> Worked:
        return self.step.worked

    @property
    def index(self) -> int:
        return int(self.step.points[0])

    @property
    def point_name(self) -> str:
        return self.of_point(maths(self.notation.point(self.index)))

    @property
    def x(self) -> Vector:
        return self.worked.point.x

    @property
    def y(self) -> int:
        return self.worked.point.y

    # The pieces, which the card and practice share.

    def written(self, x: Vector, bias_input: Fraction = Fraction(1)) -> str:
        """A vector, with the bias input first in the books that put it there."""
        return self.digits.vector((bias_input, *x) if self.notation.is_augmented else x)

    def of_point(self, text: str, place: int = 0) -> str:
        """Marks what stands for the point under test, at any `place` in it."""
        return of_points(text, self.index)

    def written_unit(self, weights: Weights, unit: int = 0) -> str:
        return of_weights(self.written(*weights), self.notation.is_augmented, unit)

    def bias_term(self, b: Fraction, unit: int = 0) -> str:
        return of_weight(self.digits.plus(b), BIAS, unit) if self.settings.has_bias else ""

    def score_terms(self, unit: int = 0, x: Vector | None = None) -> str:
        """w·x + b with its numbers: for the point under test, unless `x` is given."""
        is_tested = x is None
        (w, b), x = units_of(self.step.before)[unit], x or self.x
        is_augmented = self.notation.is_augmented

        def weight(text: str, place: int) -> str:
            return of_weight(text, weight_at(place, is_augmented), unit)

        def coordinate(text: str, place: int) -> str:
            return self.of_point(text) if is_tested and weight_at(place, is_augmented) != BIAS else text

        if is_augmented:
            return self.digits.products((b, *w), (Fraction(1), *x), (weight, coordinate))
        return self.digits.products(w, x, (weight, coordinate)) + self.bias_term(b, unit)

    def conclusion(self, test: Comparison) -> str:
        """What stands after the value that was tested."""
        if not test.output:
            return f" {test.relation} {self.digits.number(test.limit)}"
        output = f"{self.symbols.output} = {self.notation.class_name(test.output)}"
        return f"  ⇒  {output} {'≠' if test.is_mistake else '='} {self.symbols.label}"

    def rate(self, length: str) -> str:
        """The rate of a rule that chooses it. `length` is how to write x·x and the bias input's 1."""
        return solved(self.symbols.rate, self.digits.number(self.step.eta))

    def changes(self, unit: int = 0) -> list[str]:
        """A line for each of the unit's new values."""
        return self.moved(self.worked.gains[unit], self.x, unit=unit)

    def moved(
        self, multiple: Fraction, direction: Vector, bias_input: Fraction = Fraction(1), unit: int = 0
    ) -> list[str]:
        """The new weights as the old plus a multiple of a direction."""
        before, after = (units_of(weights)[unit] for weights in (self.step.before, self.step.after))
        digits, change = self.digits, self.digits.plus(multiple)
        added = self.written(direction, bias_input)
        if self.rule.visits_one_point:
            added = self.of_point(added)
        w = f"{self.symbols.w} = {self.written_unit(before, unit)}{change}×{added}"
        lines = [solved(w, self.written_unit(after, unit))]
        if self.notation.has_separate_bias:
            change += "" if bias_input == 1 else f"×{digits.factor(bias_input)}"
            old, new = (of_weight(digits.number(each.b), BIAS, unit) for each in (before, after))
            lines.append(solved(f"{self.symbols.b} = {old}{change}", new))
        return lines

    # The card's parts. `rule` is the presenter's statement of that part.

    @property
    def point_with_place(self) -> str:
        return f"{self.of_point(self.notation.seen(self.index))} = {self.of_point(self.written(self.x))}"

    def subject(self) -> str:
        label = f"{self.symbols.label} = {self.notation.class_name(self.y)}"
        if self.run.samples.dataset.picture_side:
            return small(picture_name(self.index) + ",") + GAP + maths(label)
        return maths(f"{self.point_with_place},") + GAP + maths(label)

    def test(self, rule: str) -> str:
        return testing(rule) + self.test_lines()

    def test_lines(self) -> str:
        return lines_of(map(self._test_line, self.worked.comparisons)) or self.score_line()

    def score_line(self) -> str:
        worked = f"s = {self.score_terms()}"
        if self.is_testing:
            return arithmetic(solved(worked, "?", "negative"))
        return arithmetic(solved(worked, self.digits.number(self.worked.point.score), "ink"))

    def _test_line(self, test: Comparison) -> str:
        terms = signed(test.label, f"({self.score_terms()})") if test.label else self.score_terms()
        if self.is_testing:
            return solved(terms, "?")
        role = "negative" if test.is_mistake else "proof"
        line = solved(terms, self.value_text(test), role)
        if test.output or test.limit:  # A sign can be read off the value.
            line += maths(self.conclusion(test))
        return line + verdict(tr("mistake") if test.is_mistake else tr("no mistake"), role)

    def value_text(self, test: Comparison) -> str:
        return self.digits.number(test.value)

    def correction(self, rule: str) -> str:
        """Only for a step that is an update."""
        gain, lines = self.worked.gains[0], self.changes()
        if not self.rule.gain_formula:
            lines.insert(0, solved(GAIN, self.digits.number(gain)))
        elif self.rule.chooses_its_rate:
            squares = self.digits.products(self.x, self.x, (self.of_point, self.of_point))
            squares += " + 1" if self.settings.bias else ""
            lines.insert(0, self.rate(f"({squares})"))
        elif self.settings.rate_varies or gain != self.y:
            rule += self.rate_note()
        return correcting(rule) + lines_of(lines)

    def rate_note(self) -> str:
        return maths(f",  {self.symbols.rate} = {self.digits.number(self.step.eta)}")

    def unchanged(self: "Working[Any]") -> str:
        """In place of the correction, for a step that is no update."""
        return keeping(weights_text(self.step.after, self.notation))

    def remark(self) -> str:
        """What an update has achieved."""
        point, again, units = self.point_name, self.step.revisited, units_of(self.step.after)
        if units and not any(units[0].w):
            return tr("Now {formula}, so there is no line.", formula=maths(self._zero_weights()))
        side = self.side_after()
        was_right = self.rule.test_formula and self.y * self.worked.point.score > 0
        if not again.gains and side >= 0 and not was_right:
            return tr("{point} is now on the correct side.", point=point)
        if not again.gains:
            return tr("{point} is now no mistake.", point=point)
        if side < 0 and self.y * self.worked.gains[0] > 0:
            return tr("{point} scores better, but is still on the wrong side.", point=point)
        if side == 0 or (side > 0 and self.rule.has_sign_test):
            return self.falls_short(side)
        return tr("{point} is still a mistake.", point=point)

    def side_after(self) -> Fraction | int:
        """It has the sign of y × score after the step."""
        return self.y * self.step.revisited.point.score

    def falls_short(self, side: Fraction | int) -> str:
        point = self.point_name
        if side == 0:
            return tr("{point} is now exactly on the line: still a mistake.", point=point)
        return tr(
            "{point} is on the correct side, but too close to the line to pass the margin.", point=point
        )

    def _zero_weights(self) -> str:
        """Says that the inputs' weights are 0. Where w includes the bias, it names them one by one."""
        if not self.notation.is_augmented:
            return f"{self.symbols.w} = 0"
        names = [self.notation.weight(index) for index in range(self.run.samples.features)]
        if len(names) > 3:
            names = [names[0], "…", names[-1]]
        return " = ".join([*names, "0"])


def testing(rule: str) -> str:
    return stage(tr("TEST"), rule)


def correcting(rule: str = "") -> str:
    return stage(tr("CORRECT"), rule)


def keeping(weights: str) -> str:
    return stage(tr("KEEP")) + arithmetic(weights)


def lines_of(lines: Iterable[str]) -> str:
    return "".join(map(arithmetic, lines))


class BatchWorking(Working):
    """A step that tests every point, and adds all the mistakes at once."""

    @property
    def _full_step(self) -> Fraction:
        return self.step.eta * self.settings.step_factor

    @property
    def total(self) -> Weights:
        """What the step multiplies: Σ yx and Σ y, under the perceptron's rule."""
        (w, b), (new_w, new_b), step = self.step.before, self.step.after, self._full_step
        return Weights(
            tuple((new - old) / step for old, new in zip(w, new_w, strict=True)), (new_b - b) / step
        )

    def summed(self, terms: Sequence[str]) -> str:
        """A term for each mistake, with its sign."""
        gains = (self.step.worked_on(point).gains[0] for point in self.step.points.tolist())
        text = "".join(
            self.digits.times(g / self._full_step) + term for g, term in zip(gains, terms, strict=True)
        )
        return text.removeprefix(" + ").strip()

    def places(self) -> list[str]:
        return [of_points(self.written(self.run.samples.row(i)), i) for i in self.step.points.tolist()]

    def changes(self, unit: int = 0) -> list[str]:
        return self.moved(self._full_step, *self.total)

    def subject(self) -> str:
        return small(tr("all the points at once"))

    def test(self, rule: str) -> str:
        points = self.step.points
        if self.is_testing:
            return testing(rule)
        names = first_few(
            [of_points(self.notation.point(i), i) for i in points[: _MOST_NAMED + 1].tolist()], _MOST_NAMED
        )
        found = tr("Mistakes ({count:,}): {points}", count=len(points), points=large(maths(names or "–")))
        return testing(rule) + paragraph(found)

    def correction(self, rule: str) -> str:
        html = correcting(rule)
        if 1 < len(self.step.points) <= _MOST_SUMMED:
            html += quiet(maths(f"Σ = {self.summed(self.places())} = {self.written(*self.total)}"))
        return html + lines_of(self.changes())

    def remark(self) -> str:
        if not self.rule.always_separates:
            return tr("The lit points make up the sum.")
        return tr("One step down the gradient of the loss. The lit points make up the sum.")
