"""The mistake-driven rules, recorded exactly."""

from .learner import Perceptron

__all__ = ["Perceptron"]
