"""What a unit makes of its score."""

from enum import Enum, auto
from typing import Any

import numpy as np

from perceptron_engine.data.dataset import Floats


def sigmoid(scores: Any) -> Floats:
    """1/(1 + exp(−score)), for scores of any size."""
    return np.asarray(np.exp(-np.logaddexp(0, -np.asarray(scores, np.float64))))


class Activation(Enum):
    STEP = auto()
    IDENTITY = auto()
    LOGISTIC = auto()
