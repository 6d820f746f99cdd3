"""The dual form: w = Σ αᵢyᵢxᵢ, so every score needs only the Gram matrix.

It makes the same decisions as the primal form, so it is read from the same record.
"""

from fractions import Fraction

import numpy as np

from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples

from .run import Trace


def gram(samples: Samples, i: int, j: int) -> Fraction:
    """One entry, xᵢ·xⱼ. The matrix is never stored."""
    first, second = samples.decimals.rows(np.array([i, j]))
    return Fraction(first @ second, samples.decimals.denominator**2)


class Alpha:
    """αᵢ after some updates: the sum of the steps taken on point i."""

    def __init__(self, trace: Trace, updates: int, only: int | None = None) -> None:
        """Asking for `only` one point's entry is much quicker on a long run."""
        self._settings = settings = trace.settings
        ledger, end, count = trace.ledger, trace.corrections(updates), len(trace.samples)
        wanted = slice(end) if only is None else np.flatnonzero(ledger.points[:end] == only)
        points = ledger.points[wanted]
        multipliers = ledger.multipliers[wanted] if settings.absolute else None
        self._counts = np.bincount(points, multipliers, count).astype(np.float64)
        self._stages = (
            np.bincount(points, ledger.rate_stages(0, end)[wanted], count) if settings.rate_varies else None
        )

    def __len__(self) -> int:
        return len(self._counts)

    def __getitem__(self, index: int) -> Fraction:
        settings = self._settings
        stages = 0 if self._stages is None else int(self._stages[index])
        return settings.step_factor * (settings.eta * int(self._counts[index]) + settings.rate_slope * stages)

    def values(self) -> list[Fraction]:
        return [self[index] for index in range(len(self))]

    @property
    def support(self) -> Indices:
        """The points with α above 0."""
        return np.flatnonzero(self._counts)

    @property
    def relative_sizes(self) -> Floats:
        """α rounded, in units of the first step."""
        slope = float(self._settings.rate_slope / self._settings.eta)
        return self._counts if self._stages is None else self._counts + slope * self._stages
