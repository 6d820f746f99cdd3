"""One moment of a run. Every view and export draws from this, so they cannot disagree."""

from fractions import Fraction
from functools import cached_property

from .data.dataset import Indices
from .runs.alpha import Alpha
from .runs.run import Run
from .runs.timeline import Unit


class Frame:
    def __init__(self, trace: Run, visit: int, is_testing: bool = False) -> None:
        """With `is_testing`, the moment before this visit's outcome is known."""
        self.trace, self.visit, self.is_testing = trace, visit, is_testing and visit > 0
        self.samples, self.settings = trace.samples, trace.settings
        self.step = trace.step(visit) if visit else None
        self.updates = trace.count(Unit.UPDATE, visit - 1 if self.is_testing else visit)
        self.model = trace.model(self.updates)
        self.weights = self.model.weights
        self.at_end = visit == trace.visits and not self.is_testing

    @cached_property
    def loss(self) -> Fraction:
        return self.trace.loss(self.model)

    @cached_property
    def alpha(self) -> Alpha | None:
        return self.trace.alpha(self.updates)

    @cached_property
    def mistakes(self) -> Indices:
        """The points that the current weights get wrong."""
        return self.model.mistakes(self.samples)
