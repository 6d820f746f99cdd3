"""Absolute correction: the step is as large as it has to be."""

from perceptron_app.i18n import tr
from perceptron_app.text.markup import arithmetic, maths, number, quiet, strong, sum_of_products
from perceptron_engine.base import linear
from perceptron_engine.runs.run import Run, Step

from .presenter import Working
from .primal import PrimalPresenter, PrimalWorking


class AbsolutePresenter(PrimalPresenter):
    def working(self, run: Run, step: Step, is_testing: bool = False) -> Working:
        return AbsoluteWorking(self, run, step, is_testing)

    def correction_rule(self) -> str:
        formula = "η(x·x + 1) > |w·x + b|" if self.notation.has_separate_bias else "η·xᵀx > |wᵀx|"
        choice = tr("with the least whole η for which {formula}", formula=maths(formula))
        return f"{super().correction_rule()}<br>{choice}"


class AbsoluteWorking(PrimalWorking):
    def correction(self) -> str:
        squares = sum_of_products(list(zip(self.x, self.x, strict=True)))
        if self.settings.bias:
            squares += " + 1"
        size = abs(self.step.worked.point.score)
        rate = maths(f"η × ({squares}) > {number(size)}  ⇒  η = ") + strong(number(self.step.eta))
        return (
            quiet(self.presenter.correction_rule()) + arithmetic(rate) + self.moved(self.signed_step, self.x)
        )

    def remark(self) -> str:
        if not self.is_mistake:
            return super().remark()
        score = maths(number(linear.score(self.step.after, self.x)))
        return tr(
            "{point} now scores {score}: right after one correction.", point=self.point_name, score=score
        )
