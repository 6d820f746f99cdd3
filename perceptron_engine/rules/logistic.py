"""The logistic unit: every visit adds ηyx/(1 + exp(y·score)), which descends the logistic loss."""

from fractions import Fraction
from typing import Annotated, Any, ClassVar

import numpy as np

from perceptron_engine.base.reasons import Reason, translatable
from perceptron_engine.data.dataset import Floats
from perceptron_engine.fast.gradient_loops import LogisticLoop
from perceptron_engine.runs.rule import Activation, GradientRule, sigmoid
from perceptron_engine.runs.settings import RATE

from .gradient import GradientLearner


class LogisticReason(Reason):
    NO_BOUND = "The proof is about correcting mistakes. The logistic unit lowers the logistic loss instead."


class LogisticDescent(GradientRule):
    """Logistic regression by gradient descent, with no penalty."""

    name = "logistic"
    accelerator = LogisticLoop
    activation = Activation.LOGISTIC
    curvature = 1 / 4
    script = """from math import exp
margin = y * score(x)
return y / (1 + exp(margin)) if margin < 709 else 0.0  # exp overflows past 709"""

    def error(self, score: Any, y: Any) -> Any:
        return y * sigmoid(-y * score)

    @property
    def error_formula(self) -> str:
        label = self.notation.symbols.label
        wanted = label if self.settings.zero_one else f"({label} + 1)/2"
        return f"{wanted} − σ({self.notation.score})"

    def losses(self, margins: Floats) -> Floats:
        return np.asarray(np.maximum(0, -margins) + np.log1p(np.exp(-np.abs(margins))))

    @property
    def loss_formula(self) -> str:
        return f"Σ ln(1 + exp(−{self.notation.sign}({self.notation.score})))"


class Logistic(GradientLearner, frozen=True, kw_only=True, tag="logistic"):
    title: ClassVar[str] = translatable("Logistic unit")

    eta: Annotated[Fraction, RATE] = Fraction(1, 10)

    @property
    def rule(self) -> GradientRule:
        return LogisticDescent(self)

    def why_no_bound(self) -> Reason:
        return LogisticReason.NO_BOUND
