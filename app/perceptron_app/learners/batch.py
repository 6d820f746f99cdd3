"""The batch rule: test every point, and add all the mistakes at once."""

from perceptron_app.i18n import tr
from perceptron_app.text.markup import arithmetic, maths, quiet
from perceptron_engine.data.dataset import Indices
from perceptron_engine.frame import Frame
from perceptron_engine.runs.run import Run, Step

from .presenter import Working
from .primal import PrimalPresenter

_MOST_NAMED, _MOST_SUMMED = 8, 4


class BatchPresenter(PrimalPresenter):
    def working(self, run: Run, step: Step, is_testing: bool = False) -> Working:
        return BatchWorking(self, run, step, is_testing)

    def correction_rule(self) -> str:
        symbols, total = self.symbols, f"{self.notation.full_rate} Σ {self.notation.sign}"
        formula = f"{symbols.w} ← {symbols.w} + {total}{symbols.x}"
        if self.notation.has_separate_bias:
            formula += f",  {symbols.b} ← {symbols.b} + {total}"
        return tr("Correct: {formula}", formula=maths(formula))

    def question(self) -> str:
        return tr("Is any point a mistake?")

    def lit_points(self, frame: Frame) -> Indices:
        """A step's points are its mistakes, which would answer the question."""
        points = super().lit_points(frame)
        return points[:0] if frame.is_testing else points

    def neuron_note(self, frame: Frame) -> str:
        if frame.step is None or frame.is_testing or frame.step.update is None:
            return tr("Each step tests all the points at once.")
        return tr("The weights move by the sum over all mistakes ({count:,}).", count=len(frame.step.points))


class BatchWorking(Working):
    def test(self) -> str:
        rule, points = quiet(self.presenter.test_rule()), self.step.points
        if self.is_testing:
            return rule
        names = ", ".join(map(self.notation.point, points[:_MOST_NAMED].tolist()))
        if len(points) > _MOST_NAMED:
            names += ", …"
        found = tr("Mistakes ({count:,}): {points}", count=len(points), points=maths(names or "–"))
        return rule + arithmetic(found)

    def correction(self) -> str:
        samples, points = self.run.samples, self.step.points
        html, total = quiet(self.presenter.correction_rule()), samples.signed_sum(points)
        if 1 < len(points) <= _MOST_SUMMED:
            signed = (f" {'+' if samples.y[i] > 0 else '−'} {self.written(samples.row(i))}" for i in points)
            terms = "".join(signed).removeprefix(" + ").strip()
            html += quiet(maths(f"Σ = {terms} = {self.written(total.w, total.b)}"))
        return html + self.moved(self.step.eta * self.settings.step_factor, total.w, total.b)

    def remark(self) -> str:
        return tr("One step down the gradient of the loss. The lit points make up the sum.")
