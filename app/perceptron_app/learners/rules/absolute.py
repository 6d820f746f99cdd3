"""Absolute correction: the step is as large as it has to be."""

from perceptron_app.i18n import tr
from perceptron_app.learners.presenter import LinePresenter
from perceptron_app.learners.working import Working
from perceptron_app.text.markup import maths, number, solved
from perceptron_engine.rules.absolute import Absolute


class AbsoluteWorking(Working):
    def rate(self, length: str) -> str:
        size = self.digits.number(abs(self.worked.point.score))
        return solved(f"η × {length} > {size}  ⇒  η", self.digits.number(self.step.eta))

    def remark(self) -> str:
        score = maths(number(self.step.revisited.point.score))
        return tr(
            "{point} now scores {score}: right after one correction.", point=self.point_name, score=score
        )


class AbsolutePresenter(LinePresenter, rule=Absolute):
    working_kind = AbsoluteWorking

    def _rate_rule(self) -> str:
        return "<br>" + tr(
            "with the least whole η for which {formula}", formula=maths(self.rule.rate_formula)
        )
