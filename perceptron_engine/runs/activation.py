"""What a unit makes of its score, and the error and the loss that go with that."""

from enum import Enum, auto
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from perceptron_engine.base.numerals import rounded
from perceptron_engine.data.dataset import Floats

_FARTHEST = 1e150
"""Its square is still a float."""


def sigmoid(scores: ArrayLike) -> Floats:
    """1/(1 + exp(−score)), for scores of any size."""
    return np.asarray(np.exp(-np.logaddexp(0, np.negative(scores))))


class Activation(Enum):
    STEP = auto()
    IDENTITY = auto()
    LOGISTIC = auto()

    def errors(self, scores: ArrayLike, y: ArrayLike) -> Floats:
        """The multiple of ηx that descends the loss, for labels y of ±1."""
        margins = np.multiply(y, scores, dtype=float)
        if self is Activation.IDENTITY:
            return np.asarray(np.multiply(y, 1 - margins))
        if self is Activation.LOGISTIC:
            return np.asarray(np.multiply(y, sigmoid(-margins)))
        return np.where(margins <= 0, y, 0.0)

    def error(self, score: Fraction, y: int) -> Fraction:
        """The same for one point, to be written out."""
        if self is Activation.IDENTITY:
            return y - score
        return rounded(float(self.errors(float(score), y)))

    def losses(self, margins: Floats) -> Floats:
        """The loss at each y × score."""
        if self is Activation.IDENTITY:
            return np.asarray(np.clip(1 - margins, -_FARTHEST, _FARTHEST) ** 2 / 2)
        if self is Activation.LOGISTIC:
            return np.asarray(np.maximum(0, -margins) + np.log1p(np.exp(-np.abs(margins))))
        return np.asarray(np.maximum(0, -margins))
