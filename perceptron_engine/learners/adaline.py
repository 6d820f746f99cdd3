"""Adaline: every visit adds η(y − score)x, which descends the squared error."""

from fractions import Fraction
from typing import Annotated, ClassVar

from perceptron_engine.base.reasons import Reason
from perceptron_engine.runs.activation import Activation
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.settings import RATE

from .gradient import GradientLearner, GradientRun


class AdalineReason(Reason):
    NO_BOUND = "The proof is about correcting mistakes. Adaline lowers the squared error instead."


class AdalineRun(GradientRun):
    curvature = 1
    script_error = "return float(y - score(x))"

    @property
    def loss_formula(self) -> str:
        notation = Notation(self.settings)
        return f"½ Σ ({notation.sign} − ({notation.score}))²"


class Adaline(GradientLearner, frozen=True, kw_only=True, tag="adaline"):
    """Widrow and Hoff's least-mean-square rule, with targets of ±1.

    >>> from perceptron_engine.data.dataset import Dataset
    >>> run = Adaline(eta="0.1", passes=1).train(Dataset.of([[1], [-2]], [1, -1]))
    >>> [float(value) for value in (*run.final.w, run.final.b)]
    [0.28, 0.01]
    """

    title: ClassVar[str] = "Adaline"
    activation: ClassVar[Activation] = Activation.IDENTITY
    run_type: ClassVar[type[GradientRun]] = AdalineRun

    eta: Annotated[Fraction, RATE] = Fraction(1, 100)

    @property
    def rule(self) -> str:
        return "adaline"

    def why_no_bound(self) -> Reason:
        return AdalineReason.NO_BOUND
