"""Kernel perceptron."""

from .learner import KernelPerceptron

__all__ = ["KernelPerceptron"]
