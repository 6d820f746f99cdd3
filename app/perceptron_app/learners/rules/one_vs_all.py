"""One against all: each unit learns its own class against the rest."""

from perceptron_app.i18n import tr
from perceptron_app.learners.classes import SUBSCRIPT, ClassesPresenter, subscripted
from perceptron_app.text.markup import maths, quiet
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.frame import Frame
from perceptron_engine.rules.one_vs_all import OneVsAll
from perceptron_engine.runs.run import Run
from perceptron_engine.runs.units import Units


class OneVsAllPresenter(ClassesPresenter, rule=OneVsAll):
    def statement(self) -> str:
        notation = self.notation
        targets = tr(
            "Each class has a perceptron: {own} for its own points, {other} for the rest.",
            own=subscripted(maths(f"{self.symbols.label}{SUBSCRIPT} = {notation.class_name(1)}")),
            other=maths(notation.class_name(-1)),
        )
        return quiet(targets) + super().statement()

    def question(self) -> str:
        return tr("Which units make a mistake?")

    def advice(self, run: Run[Units], verdict: Verdict | None, is_stretched: bool) -> str:
        return tr("It converges only if a line cuts each class off from all the others. Argmax needs less.")

    def neuron_note(self, frame: Frame[Units]) -> str:
        return tr("Each unit learns its own class against the rest. The largest score wins.")
