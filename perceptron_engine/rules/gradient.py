"""The settings of a gradient rule."""

from fractions import Fraction
from typing import Annotated, Self

from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.base.record import Parameter, Section
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.record.descent import stable_rate
from perceptron_engine.runs.rule import GradientRule
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import RATE, Form


class GradientReason(Reason):
    MISTAKES_ONLY = "This rule learns from every point, not only from mistakes."
    NO_VOTE = "Votes go to weights that last, and this rule changes its weights at every visit."


_FORM = Parameter(
    translatable("Form"),
    Section.FORM,
    help="default: primal",
    choices={Form.PRIMAL: translatable("One point at a time"), Form.BATCH: translatable("Batch")},
)


class GradientLearner(Learner, frozen=True, kw_only=True):
    eta: Annotated[Fraction, RATE] = Fraction(1, 100)
    form: Annotated[Form, _FORM] = Form.PRIMAL

    def check(self) -> None:
        if self.order.restarts:
            raise Refusal(GradientReason.MISTAKES_ONLY, "order")
        if self.vote:
            raise Refusal(GradientReason.NO_VOTE, "vote")
        super().check()

    @property
    def rule(self) -> GradientRule:
        raise NotImplementedError

    def suited_to(self, dataset: Dataset) -> Self:
        if not len(dataset):
            return self
        rate = stable_rate(Samples(dataset, self.lift, self.hidden), self.rule)
        return self.but(eta=min(self.eta, rate or self.eta))

    def why_no_picks(self) -> Reason:
        return GradientReason.MISTAKES_ONLY
