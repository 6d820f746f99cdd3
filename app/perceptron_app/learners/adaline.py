"""Adaline: the error is the label less the score."""

from perceptron_app.i18n import tr
from perceptron_app.text.markup import arithmetic, maths, number, quiet, strong
from perceptron_engine.base import linear
from perceptron_engine.base.numerals import short
from perceptron_engine.frame import Frame
from perceptron_engine.runs.run import Run, Step
from perceptron_engine.runs.settings import Book

from .gradient import GradientPresenter, PointWorking
from .presenter import Working


class AdalinePresenter(GradientPresenter):
    def point_working(self, run: Run, step: Step, is_testing: bool) -> Working:
        return _AdalineWorking(self, run, step, is_testing)

    def error_formula(self) -> str:
        score = f"({self.notation.score})" if self.notation.has_separate_bias else self.notation.score
        return f"{self.notation.sign} − {score}"

    def update_formula(self) -> str:
        formula = super().update_formula()
        return f"{formula},  2α = η" if self.settings.notation is Book.HAGAN else formula

    def divergence(self) -> str:
        return tr("The weights grow without bound.")

    def neuron_note(self, frame: Frame) -> str:
        if self.settings.visits_one_point:
            return tr("Adaline learns from the error before the sign.")
        return super().neuron_note(frame)


class _AdalineWorking(PointWorking):
    def test(self) -> str:
        error = "?" if self.is_testing else number(self.error)
        left = f"e = {number(self.y)} − ({self.score_terms()}) = "
        return quiet(self.presenter.test_rule()) + arithmetic(maths(left) + strong(error, "negative"))

    def remark(self) -> str:
        after = self.y - linear.score(self.step.after, self.x)
        values = {"point": self.point_name, "error": maths(short(after))}
        if abs(after) > abs(self.error):
            return tr("The step overshot: the error at {point} has grown to {error}.", **values)
        return tr("The error at {point} is now {error}.", **values)
