"""What Adaline and the logistic unit share: gradient descent on floats."""

from .learner import GradientLearner
from .run import GradientRun

__all__ = ["GradientLearner", "GradientRun"]
