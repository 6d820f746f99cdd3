"""The arithmetic of Haykin's other two rules."""

from fractions import Fraction

from perceptron_engine import rules
from perceptron_engine.notation import Notation

from ..i18n import tr
from .arithmetic import Working, correction_rule, test_rule
from .markup import arithmetic, maths, number, quiet, strong

_MOST_NAMED = 8


class AbsoluteWorking(Working):
    def correction(self) -> str:
        norm, size = rules.dot(self.x, self.x) + self.settings.bias, abs(self.trace.tested_score(self.step))
        html = quiet(absolute_rule(self.notation))
        html += arithmetic(
            maths(f"η × {number(norm)} > {number(size)}  ⇒  η = ") + strong(number(self.step.eta))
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
        points = self.step.points
        names = ", ".join(map(self.notation.point, points[:_MOST_NAMED].tolist())) + ", …" * (
            len(points) > _MOST_NAMED
        )
        found = tr("Mistakes: {count:,}", count=len(points)) + f" &nbsp;{maths(names)}"
        return quiet(test_rule(self.notation)) + arithmetic(found)

    def correction(self) -> str:
        total, step = (
            self.trace.samples.signed_sum(self.step.points),
            self.step.eta * self.settings.step_factor,
        )
        return quiet(batch_rule(self.notation)) + self.moved(step, total.w, total.b)

    def remark(self) -> str:
        return tr("One step down the gradient of the loss. The lit points make up the sum.")


def absolute_rule(notation: Notation) -> str:
    formula = maths(
        "η·xᵀx > |wᵀx|" if notation.is_augmented or not notation.settings.bias else "η(x·x + 1) > |w·x + b|"
    )
    return correction_rule(notation) + tr(", with the least whole {formula}", formula=formula)


def batch_rule(notation: Notation) -> str:
    symbols, step = notation.symbols, "2" * (notation.settings.step_factor == 2) + notation.symbols.rate
    formula = f"{symbols.w} ← {symbols.w} + {step} Σ {notation.sign}{symbols.x}"
    if notation.settings.bias and not notation.is_augmented:
        formula += f",  {symbols.b} ← {symbols.b} + {step} Σ {notation.sign}"
    return tr("Correct: {formula}", formula=maths(formula))
