"""The logistic unit: every visit adds ηyx/(1 + exp(y·score)), which descends the logistic loss."""

from fractions import Fraction
from typing import Annotated, ClassVar

from perceptron_engine.base.reasons import Reason
from perceptron_engine.base.wording import translatable
from perceptron_engine.runs.activation import Activation
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.settings import RATE

from .gradient import GradientLearner, GradientRun


class LogisticReason(Reason):
    NO_BOUND = "The proof is about correcting mistakes. The logistic unit lowers the logistic loss instead."


class LogisticRun(GradientRun):
    curvature = 1 / 4
    script_error = (
        "from math import exp\n"
        "margin = y * score(x)\n"
        "return y / (1 + exp(margin)) if margin < 709 else 0.0  # exp overflows past 709"
    )

    @property
    def loss_formula(self) -> str:
        notation = Notation(self.settings)
        return f"Σ ln(1 + exp(−{notation.sign}({notation.score})))"


class Logistic(GradientLearner, frozen=True, kw_only=True, tag="logistic"):
    """Logistic regression by gradient descent, with no penalty.

    >>> from perceptron_engine.data.dataset import Dataset
    >>> run = Logistic(eta=1, form="batch", passes=1).train(Dataset.of([[1], [-2]], [1, -1]))
    >>> [float(value) for value in (*run.final.w, run.final.b)]
    [1.5, 0.0]
    """

    title: ClassVar[str] = translatable("Logistic unit")
    activation: ClassVar[Activation] = Activation.LOGISTIC
    run_type: ClassVar[type[GradientRun]] = LogisticRun

    eta: Annotated[Fraction, RATE] = Fraction(1, 10)

    @property
    def rule(self) -> str:
        return "logistic"

    def why_no_bound(self) -> Reason:
        return LogisticReason.NO_BOUND
