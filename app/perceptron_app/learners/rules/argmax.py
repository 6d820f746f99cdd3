"""Argmax: the largest score wins, and a mistake changes two units."""

from perceptron_app.i18n import tr
from perceptron_app.learners.classes import ClassesPresenter, argmax
from perceptron_app.text.markup import maths
from perceptron_engine.frame import Frame
from perceptron_engine.rules.argmax import Argmax
from perceptron_engine.runs.rule import Comparison
from perceptron_engine.runs.units import Units


class ArgmaxPresenter(ClassesPresenter, rule=Argmax):
    def test_rule(self, test: Comparison | None = None, asks: bool = False) -> str:
        formula = maths(f"{self.symbols.output} = ") + argmax(self.notation)
        return tr("the largest score wins, {formula}", formula=formula)

    def correction_rule(self) -> str:
        return self.added_and_taken(self.symbols.output)

    def question(self) -> str:
        return tr("Which class wins?")

    def neuron_note(self, frame: Frame[Units]) -> str:
        return tr("The largest score wins. A mistake changes two units.")
