"""The dual form with a kernel in the place of the dot product."""

from .learner import KernelKind, KernelPerceptron

__all__ = ["KernelKind", "KernelPerceptron"]
