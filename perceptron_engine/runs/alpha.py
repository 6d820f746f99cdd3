"""α, for runs whose weights are a sum over the points: w = w₀ + Σ αᵢyᵢxᵢ."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from perceptron_engine.data.dataset import Floats, Indices

from .settings import Settings


@dataclass(frozen=True, eq=False)
class Alpha:
    """αᵢ is the sum of the steps taken on point i."""

    settings: Settings
    counts: Floats
    """For each point, how many times η was added."""
    stages: Floats | None
    """Under a changing rate, how many times the change from one epoch to the next was added."""

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, index: int) -> Fraction:
        settings = self.settings
        stages = 0 if self.stages is None else int(self.stages[index])
        return settings.step_factor * (settings.eta * int(self.counts[index]) + settings.rate_slope * stages)

    def values(self) -> list[Fraction]:
        return [self[index] for index in range(len(self))]

    @property
    def support(self) -> Indices:
        """The points with α above 0."""
        return np.flatnonzero(self.counts)

    @property
    def relative_sizes(self) -> Floats:
        """α rounded, in units of the first step."""
        slope = float(self.settings.rate_slope / self.settings.eta)
        return self.counts if self.stages is None else self.counts + slope * self.stages
