"""All rivals: every class that scores as high as the true one loses the point."""

from perceptron_app.i18n import tr
from perceptron_app.learners.classes import ClassesPresenter
from perceptron_app.text.markup import maths, quiet
from perceptron_engine.frame import Frame
from perceptron_engine.rules.all_rivals import AllRivals
from perceptron_engine.runs.rule import Comparison
from perceptron_engine.runs.units import Units


class AllRivalsPresenter(ClassesPresenter, rule=AllRivals):
    def statement(self) -> str:
        return super().statement() + quiet(tr("The true class gains the point once, however many lose it."))

    def test_rule(self, test: Comparison | None = None, asks: bool = False) -> str:
        return tr(
            "a mistake for each class {other} that scores at least as high as the true class {own}",
            other=maths("c"),
            own=maths(self.symbols.label),
        )

    def correction_rule(self) -> str:
        return self.added_and_taken("c")

    def question(self) -> str:
        return tr("Which classes score at least as high as the true one?")

    def neuron_note(self, frame: Frame[Units]) -> str:
        return tr("The true class has to win outright. Each rival that scores as high loses the point.")
