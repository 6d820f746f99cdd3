"""The logistic unit: the error is the wanted probability less the one it gives."""

import math
from functools import partial

from perceptron_app.i18n import tr
from perceptron_app.learners.gradient import GradientPresenter, GradientWorking, finding_error
from perceptron_app.plot.figure import Paint
from perceptron_app.plot.layers.boundary import Level, levels
from perceptron_app.text.equation import probability
from perceptron_app.text.markup import arithmetic, maths, number, quiet, solved
from perceptron_engine.analysis.separability import Separable, Verdict
from perceptron_engine.data.plane import Scatter
from perceptron_engine.frame import Frame
from perceptron_engine.rules.logistic import LogisticDescent
from perceptron_engine.runs.run import Run, Stop

_LEVELS = ((0.1, "negative"), (0.9, "positive"))


class LogisticWorking(GradientWorking):
    def test(self, rule: str) -> str:
        html = finding_error(rule) + self.score_line()
        if self.is_testing:
            return html
        score = self.worked.point.score
        output, error = probability(score), number(self.worked.tested)
        if score:  # Only σ(0) is a fraction, however round the float looks.
            error = "≈" + error.removeprefix("≈")
        exponent = number(-score).removeprefix("≈")
        html += arithmetic(solved(f"σ(s) = 1/(1 + exp({exponent}))", output, "ink"))
        return html + arithmetic(solved(f"e = {int(self.y > 0)} − {output}", error, "negative"))

    def remark(self) -> str:
        return tr(
            "The probability that {point} is {name} goes from {before} to {after}.",
            point=self.point_name,
            name=self.notation.class_name(self.y),
            before=maths(probability(self.y * self.worked.point.score)),
            after=maths(probability(self.y * self.step.revisited.point.score)),
        )


class LogisticPresenter(GradientPresenter, rule=LogisticDescent):
    working_kind = LogisticWorking

    def statement(self) -> str:
        meaning = tr(
            "{formula} is the probability of class {name}.",
            formula=maths("σ(s) = 1/(1 + exp(−s))"),
            name=self.notation.class_name(1),
        )
        return super().statement() + quiet(meaning)

    def advice(self, run: Run, verdict: Verdict | None, is_stretched: bool) -> str:
        if isinstance(verdict, Separable) and run.stop is not Stop.DIVERGED:
            return tr("On separable points the weights grow for ever as the loss falls towards 0.")
        return super().advice(run, verdict, is_stretched)

    def _error_note(self) -> str:
        return tr("The logistic unit learns from the error of its probability.")

    def marks(self, frame: Frame, scatter: Scatter) -> list[Paint]:
        if scatter.plane is None:
            return []
        boundary = self.boundary(frame.weights, frame.samples, scatter.plane)
        lines = [
            Level(boundary.at_level(math.log(share / (1 - share))), maths(f"σ = {share}"), role)
            for share, role in _LEVELS
        ]
        return [partial(levels, lines=lines, scatter=scatter, boundary=boundary)]
