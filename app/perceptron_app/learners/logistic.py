"""The logistic unit: the error is the wanted probability less the one it gives."""

import math
from functools import partial

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Paint
from perceptron_app.plot.layers.levels import Level, levels
from perceptron_app.text.markup import arithmetic, maths, number, quiet, strong
from perceptron_app.text.probability import probability
from perceptron_engine.analysis.separability import Separable, Verdict
from perceptron_engine.base import linear
from perceptron_engine.data.scatter import Scatter
from perceptron_engine.frame import Frame
from perceptron_engine.runs.run import Run, Step

from .gradient import GradientPresenter, PointWorking
from .presenter import Working

_LEVELS = ((0.1, "negative"), (0.9, "positive"))


class LogisticPresenter(GradientPresenter):
    def point_working(self, run: Run, step: Step, is_testing: bool) -> Working:
        return _LogisticWorking(self, run, step, is_testing)

    def error_formula(self) -> str:
        label = self.symbols.label
        wanted = label if self.settings.zero_one else f"({label} + 1)/2"
        return f"{wanted} − σ({self.notation.score})"

    def statement(self) -> str:
        meaning = tr(
            "{formula} is the probability of class {name}.",
            formula=maths("σ(s) = 1/(1 + exp(−s))"),
            name=self.notation.class_name(1),
        )
        return super().statement() + quiet(meaning)

    def at_the_limit(self, verdict: Verdict | None, is_stretched: bool) -> str:
        if isinstance(verdict, Separable):
            return tr("On separable points the weights grow for ever as the loss falls towards 0.")
        return super().at_the_limit(verdict, is_stretched)

    def divergence(self) -> str:
        return tr("The steps overshoot, and the loss has soared.")

    def neuron_note(self, frame: Frame) -> str:
        if self.settings.visits_one_point:
            return tr("The logistic unit learns from the error of its probability.")
        return super().neuron_note(frame)

    def marks(self, frame: Frame, scatter: Scatter) -> list[Paint]:
        if scatter.plane is None:
            return []
        boundary = self.boundary(frame.weights, frame.samples, scatter.plane)
        lines = [
            Level(boundary.at_level(math.log(share / (1 - share))), maths(f"σ = {share}"), role)
            for share, role in _LEVELS
        ]
        return [partial(levels, lines=lines, scatter=scatter, boundary=boundary)]


class _LogisticWorking(PointWorking):
    def test(self) -> str:
        html, terms = quiet(self.presenter.test_rule()), maths(f"s = {self.score_terms()} = ")
        if self.is_testing:
            return html + arithmetic(terms + strong("?", "negative"))
        score = self.step.worked.point.score
        output, error = probability(score), number(self.error)
        if score:  # Only σ(0) is a fraction, however round the float looks.
            error = "≈" + error.removeprefix("≈")
        exponent = number(-score).removeprefix("≈")
        return (
            html
            + arithmetic(terms + strong(number(score), "ink"))
            + arithmetic(maths(f"σ(s) = 1/(1 + exp({exponent})) = ") + strong(output, "ink"))
            + arithmetic(maths(f"e = {int(self.y > 0)} − {output} = ") + strong(error, "negative"))
        )

    def remark(self) -> str:
        before, after = (linear.score(weights, self.x) for weights in (self.step.before, self.step.after))
        return tr(
            "The probability that {point} is {name} goes from {before} to {after}.",
            point=self.point_name,
            name=self.notation.class_name(self.y),
            before=maths(probability(self.y * before)),
            after=maths(probability(self.y * after)),
        )
