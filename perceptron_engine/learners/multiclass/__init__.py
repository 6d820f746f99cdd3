"""Several classes."""

from .learner import Multiclass

__all__ = ["Multiclass"]
