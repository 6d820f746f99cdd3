"""Which point each correction raised, and when."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples

from .settings import KernelSettings


def _grown(array: NDArray[Any], needed: int) -> NDArray[Any]:
    if needed <= len(array):
        return array
    larger = np.empty(max(needed, 2 * len(array)), array.dtype)
    larger[: len(array)] = array
    return larger


class Ledger:
    def __init__(self, samples: Samples, settings: KernelSettings) -> None:
        self.samples, self.settings = samples, settings
        self.corrections = self.epochs = 0
        self.points, self.visits = np.empty(0, np.int32), np.empty(0, np.int64)
        self.corrections_by_epoch, self.visits_by_epoch = np.zeros(1, np.int64), np.zeros(1, np.int64)
        """Entry e is the count after e epochs."""

    def reserve(self, corrections: int, epochs: int) -> None:
        """Makes room for this many in all."""
        self.points, self.visits = _grown(self.points, corrections), _grown(self.visits, corrections)
        self.corrections_by_epoch = _grown(self.corrections_by_epoch, epochs + 1)
        self.visits_by_epoch = _grown(self.visits_by_epoch, epochs + 1)

    def cut_after(self, epochs: int) -> None:
        self.epochs, self.corrections = epochs, int(self.corrections_by_epoch[epochs])

    def rate_stages(self, first: int, end: int) -> Indices:
        """For each of these corrections, how many epochs the rate has been changing."""
        ends = self.corrections_by_epoch[1 : min(self.epochs + 1, self.settings.eta_epochs)]
        return ends.searchsorted(np.arange(first, end), side="right")

    def rounded_steps(self, first: int, end: int) -> Floats:
        """What each of these corrections adds to α."""
        settings, stages, last = self.settings, self.rate_stages(first, end), self.settings.eta_epochs - 1
        blend = float(settings.eta) * (last - stages) + float(settings.eta_final or settings.eta) * stages
        return np.asarray(blend / last * settings.step_factor)
