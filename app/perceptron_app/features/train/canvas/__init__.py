"""The Train canvas."""

from .panel import Canvas

__all__ = ["Canvas"]
