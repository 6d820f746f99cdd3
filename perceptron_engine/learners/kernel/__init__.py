"""The dual form with a kernel in the place of the dot product."""

from .learner import KernelPerceptron
from .settings import KernelKind

__all__ = ["KernelKind", "KernelPerceptron"]
