"""α and the training points' scores after any update, rebuilt from the nearest checkpoint."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.samples import EPSILON

from .kernels import Kernel, Sums
from .ledger import Ledger
from .weights import KernelWeights

_CHECKPOINT_VALUES = 4_000_000
"""Points × checkpoints: 128 MB."""
_FIRST_SPACING_VALUES = 2_000_000
"""Points × updates between checkpoints."""
_WEIGHTS_KEPT = 64
_SMALL_BLOCK = 50_000
"""Kernel values that are quicker to work out than to look up."""


class Checkpoint(NamedTuple):
    updates: int
    counts: Indices
    stages: Indices
    sums: Sums


class History:
    def __init__(self, ledger: Ledger, kernel: Kernel) -> None:
        self.ledger, self.kernel, self._count = ledger, kernel, len(ledger.samples)
        self.spacing = min(8192, max(4, _FIRST_SPACING_VALUES // self._count))
        """The updates between checkpoints. It doubles whenever they fill their memory."""
        self._checkpoints: list[Checkpoint] = []
        self._recent: dict[int, KernelWeights] = {}
        self._latest: tuple[int, Sums] | None = None

    @property
    def next_checkpoint(self) -> int:
        return self._checkpoints[-1].updates + self.spacing

    def keep(self, checkpoint: Checkpoint) -> None:
        self._checkpoints.append(checkpoint)
        if len(self._checkpoints) > max(4, min(4096, _CHECKPOINT_VALUES // self._count)):
            self._checkpoints, self.spacing = self._checkpoints[::2], 2 * self.spacing

    def _place(self, updates: int) -> int:
        return bisect_right(self._checkpoints, updates, key=lambda each: each.updates) - 1

    def tallies(self, updates: int) -> tuple[Indices, Indices]:
        """For each point, its corrections, and the sum of their stages in a changing rate."""
        first, counts, stages, _ = self._checkpoints[self._place(updates)]
        points = self.ledger.points[first:updates]
        if self.ledger.settings.rate_varies:
            later = np.bincount(points, self.ledger.rate_stages(first, updates), self._count)
            stages = stages + later.astype(np.int64)
        return counts + np.bincount(points, minlength=self._count), stages

    def weights(self, updates: int) -> KernelWeights:
        if (weights := self._recent.get(updates)) is None:
            if len(self._recent) >= _WEIGHTS_KEPT:
                self._recent.clear()
            weights = KernelWeights.of(self.ledger.settings, self.ledger.samples.y, *self.tallies(updates))
            self._recent[updates] = weights
        return weights

    def average(self, visits: int, updates: int) -> KernelWeights:
        """Each correction counts once for every visit from its own on."""
        ledger, settings = self.ledger, self.ledger.settings
        last_stage = settings.eta_epochs if settings.rate_varies else 1
        kind = np.int64 if visits * updates * last_stage < 2**63 else object
        points, spans = ledger.points[:updates], (visits + 1 - ledger.visits[:updates]).astype(kind)
        counts, stages = np.zeros(self._count, kind), np.zeros(self._count, kind)
        np.add.at(counts, points, spans)
        if settings.rate_varies:
            np.add.at(stages, points, spans * ledger.rate_stages(0, updates))
        return KernelWeights.of(settings, ledger.samples.y, counts, stages, visits)

    def sums(self, updates: int, support: int) -> Sums | None:
        """None where a sum over the `support` points is as quick."""
        if support * self._count <= _SMALL_BLOCK:
            return None
        place, latest, ledger = self._place(updates), self._latest, self.ledger
        near = [(each.updates, each.sums) for each in self._checkpoints[place : place + 2]]
        near = [each for each in (*near, latest) if each and each[0] <= ledger.corrections]
        known, sums = min(near, key=lambda each: abs(each[0] - updates))
        if known != updates:
            first, end = sorted((known, updates))
            steps = np.bincount(ledger.points[first:end], ledger.rounded_steps(first, end), self._count)
            changed = np.flatnonzero(steps)
            signed = steps[changed] * ledger.samples.y[changed] * np.sign(updates - known)
            change = self.kernel.sums(changed, signed, self.kernel.training, end - first + 4)
            values = sums.values + change.values
            sums = Sums(values, sums.errors + change.errors + EPSILON * np.abs(values))
        self._latest = (updates, sums)
        return sums
