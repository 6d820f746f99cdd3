"""One moment of a run. Every view and export draws from this, so they cannot disagree."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from .data.dataset import Indices
from .learners.perceptron.dual import Alpha
from .learners.perceptron.run import Trace, Unit
from .rules import dot


class Frame:
    def __init__(self, trace: Trace, visit: int, is_testing: bool = False) -> None:
        """With `is_testing`, the moment before this visit's outcome is known."""
        self.trace, self.visit, self.is_testing = trace, visit, is_testing and visit > 0
        self.samples, self.settings = trace.samples, trace.settings
        self.step = trace.step(visit) if visit else None
        self.updates = trace.count(Unit.UPDATE, visit - self.is_testing)
        self.weights = trace.ledger.start
        if self.step:
            self.weights = self.step.before if self.is_testing else self.step.after
        self.at_end = visit == trace.visits and not self.is_testing

    @property
    def loss(self) -> Fraction:
        """−Σ y(w·x + b) over the mistakes."""
        total = self.samples.signed_sum(self.mistakes)
        return -dot(total.w, self.weights.w) - total.b * self.weights.b

    @cached_property
    def alpha(self) -> Alpha:
        return Alpha(self.trace, self.updates)

    @cached_property
    def mistakes(self) -> Indices:
        """The points that the current weights get wrong."""
        return np.flatnonzero(self.samples.mistakes(self.weights, self.settings.tie, self.settings.threshold))
