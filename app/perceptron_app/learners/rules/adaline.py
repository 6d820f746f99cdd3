"""Adaline: the error is the label less the score."""

from perceptron_app.i18n import tr
from perceptron_app.learners.gradient import GradientPresenter, GradientWorking, finding_error
from perceptron_app.text.markup import maths, number
from perceptron_engine.rules.adaline import LeastMeanSquare
from perceptron_engine.runs.settings import Book


class AdalineWorking(GradientWorking):
    def test(self, rule: str) -> str:
        return finding_error(rule) + self.error_line(f"e = {number(self.y)} − ({self.score_terms()})")


class AdalinePresenter(GradientPresenter, rule=LeastMeanSquare):
    working_kind = AdalineWorking

    def _rate_rule(self) -> str:
        return maths(",  2α = η") if self.settings.notation is Book.HAGAN else ""

    def _divergence(self) -> str:
        return tr("The weights grow without bound.")

    def _error_note(self) -> str:
        return tr("Adaline learns from the error before the sign.")
