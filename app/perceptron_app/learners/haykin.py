"""The arithmetic of Haykin's other two rules."""

from fractions import Fraction

from perceptron_app.i18n import tr
from perceptron_app.text.markup import arithmetic, maths, number, quiet, strong, sum_of_products
from perceptron_engine import rules
from perceptron_engine.runs.notation import Notation

from .primal import Working, correction_rule, test_rule

_MOST_NAMED = 8


class AbsoluteWorking(Working):
    def correction(self) -> str:
        size = abs(self.trace.tested_score(self.step))
        html = quiet(absolute_rule(self.notation))
        squares = sum_of_products(list(zip(self.x, self.x, strict=True))) + " + 1" * self.settings.bias
        html += arithmetic(
            maths(f"η × ({squares}) > {number(size)}  ⇒  η = ") + strong(number(self.step.eta))
        )
        return html + self.moved(self.signed_step, self.x, Fraction(1))

    def remark(self) -> str:
        if not self.is_mistake:
            return super().remark()
        point, score = (
            maths(self.notation.point(self.index)),
            maths(number(rules.score(self.step.after, self.x))),
        )
        return tr("{point} now scores {score}: right after one correction.", point=point, score=score)


class BatchWorking(Working):
    def subject(self) -> str:
        return tr("all the points at once")

    def test(self) -> str:
        if self.is_testing:
            return quiet(test_rule(self.notation))
        points = self.step.points
        names = ", ".join(map(self.notation.point, points[:_MOST_NAMED].tolist())) + ", …" * (
            len(points) > _MOST_NAMED
        )
        found = tr("Mistakes ({count:,}): {points}", count=len(points), points=maths(names or "–"))
        return quiet(test_rule(self.notation)) + arithmetic(found)

    def correction(self) -> str:
        total, step = (
            self.trace.samples.signed_sum(self.step.points),
            self.step.eta * self.settings.step_factor,
        )
        html, samples = quiet(batch_rule(self.notation)), self.trace.samples
        if 1 < len(points := self.step.points.tolist()) <= 4:
            terms = "".join(
                f" {'+' if samples.y[i] > 0 else '−'} {self.written(samples.row(i))}" for i in points
            )
            html += quiet(
                maths(f"Σ = {terms.removeprefix(' + ').strip()} = {self.written(total.w, total.b)}")
            )
        return html + self.moved(step, total.w, total.b)

    def remark(self) -> str:
        return tr("One step down the gradient of the loss. The lit points make up the sum.")


def absolute_rule(notation: Notation) -> str:
    formula = maths(
        "η·xᵀx > |wᵀx|" if notation.is_augmented or not notation.settings.bias else "η(x·x + 1) > |w·x + b|"
    )
    return (
        correction_rule(notation) + "<br>" + tr("with the least whole η for which {formula}", formula=formula)
    )


def batch_rule(notation: Notation) -> str:
    symbols, step = notation.symbols, notation.full_rate
    formula = f"{symbols.w} ← {symbols.w} + {step} Σ {notation.sign}{symbols.x}"
    if notation.settings.bias and not notation.is_augmented:
        formula += f",  {symbols.b} ← {symbols.b} + {step} Σ {notation.sign}"
    return tr("Correct: {formula}", formula=maths(formula))
