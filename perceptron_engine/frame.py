"""One moment of a run. Every view and export draws from this, so they cannot disagree."""

from functools import cached_property

import numpy as np

from .dataset import Indices
from .dual import Alpha
from .trace import Trace, Unit


class Frame:
    def __init__(self, trace: Trace, visit: int) -> None:
        self.trace, self.visit = trace, visit
        self.samples, self.settings = trace.samples, trace.settings
        self.step = trace.step(visit) if visit else None
        self.updates = trace.count(Unit.UPDATE, visit)
        self.weights = self.step.after if self.step else trace.ledger.start
        self.at_end = visit == trace.visits

    @cached_property
    def alpha(self) -> Alpha:
        return Alpha(self.trace, self.updates)

    @cached_property
    def mistakes(self) -> Indices:
        """The points that the current weights get wrong."""
        return np.flatnonzero(self.samples.mistakes(self.weights, self.settings.tie, self.settings.threshold))
