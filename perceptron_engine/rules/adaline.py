"""Adaline: every visit adds η(y − score)x, which descends the squared error."""

from typing import Any, ClassVar

import numpy as np

from perceptron_engine.base.reasons import Reason
from perceptron_engine.data.dataset import Floats
from perceptron_engine.fast.gradient_loops import AdalineLoop
from perceptron_engine.runs.rule import Activation, GradientRule

from .gradient import GradientLearner

_FARTHEST = 1e150
"""Its square is still a float."""


class AdalineReason(Reason):
    NO_BOUND = "The proof is about correcting mistakes. Adaline lowers the squared error instead."


class LeastMeanSquare(GradientRule):
    """Widrow and Hoff's rule, with targets of ±1."""

    name = "adaline"
    accelerator = AdalineLoop
    activation = Activation.IDENTITY
    script = "return float(y - score(x))"

    def error(self, score: Any, y: Any) -> Any:
        return y - score

    @property
    def error_formula(self) -> str:
        score = f"({self.notation.score})" if self.notation.adds_bias else self.notation.score
        return f"{self.notation.sign} − {score}"

    def losses(self, margins: Floats) -> Floats:
        return np.asarray(np.clip(1 - margins, -_FARTHEST, _FARTHEST) ** 2 / 2)

    @property
    def loss_formula(self) -> str:
        return f"½ Σ ({self.notation.sign} − ({self.notation.score}))²"


class Adaline(GradientLearner, frozen=True, kw_only=True, tag="adaline"):
    title: ClassVar[str] = "Adaline"

    @property
    def rule(self) -> GradientRule:
        return LeastMeanSquare(self)

    def why_no_bound(self) -> Reason:
        return AdalineReason.NO_BOUND
