"""α, for runs whose weights are a sum over the points: w = w₀ + Σ αᵢyᵢxᵢ."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Floats, Indices

from .settings import Settings


@dataclass(frozen=True, eq=False)
class Alpha:
    """αᵢ is its start, plus the steps taken on point i."""

    settings: Settings
    counts: NDArray[Any]
    """For each point, how many times η was added."""
    stages: NDArray[Any] | None
    """Under a changing rate, how many times the change from one epoch to the next was added."""

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, index: int) -> Fraction:
        settings = self.settings
        stages = 0 if self.stages is None else self.stages.item(index)
        start = settings.alpha0[index] if index < len(settings.alpha0) else 0
        steps: Fraction = settings.eta * self.counts.item(index) + settings.rate_slope * stages
        return start + settings.step_factor * steps

    def values(self) -> list[Fraction]:
        return [self[index] for index in range(len(self))]

    @property
    def support(self) -> Indices:
        """The points with α above 0."""
        return np.flatnonzero(self.relative_sizes)

    @property
    def relative_sizes(self) -> Floats:
        """α rounded, in units of the first step."""
        slope = float(self.settings.rate_slope / self.settings.eta)
        sizes = (self.counts if self.stages is None else self.counts + slope * self.stages).astype(np.float64)
        start = np.array(self.settings.alpha0, np.float64)
        sizes[: len(start)] += start / float(self.settings.eta * self.settings.step_factor)
        return sizes
