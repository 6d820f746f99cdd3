"""Gradient descent on floats, which keeps a checkpoint every so often and replays from there.

Exact weights would soon have thousands of digits.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE
from perceptron_engine.base.progress import Progress
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import as_floats
from perceptron_engine.runs.rule import GradientRule
from perceptron_engine.runs.run import Stop

from .ledger import Ledger

_SETTLED = 1e-10
_NARROW = 16
_UNCOMPILED_WORK = 60_000
"""Multiplications. A run this short does not wait for the compiler."""
_REPLAY_WORK, _UNCOMPILED_REPLAY_WORK = 600_000, 1_000
_MOST_EPOCHS_REPLAYED = 20


class _Stretch(NamedTuple):
    """Visits within one epoch, as positions in it."""

    epoch: int
    first: int
    end: int


class GradientAccelerator(ABC):
    """Made from the ledger and the start weights."""

    is_compiled: bool

    @abstractmethod
    def descend(self, weights: Floats, scan: Indices, steps: Floats, eta: float) -> int:
        """As `Descent.descend`."""


class Descent:
    """Weights here are floats: w, then b."""

    def __init__(self, ledger: Ledger) -> None:
        samples, settings, rule = ledger.samples, ledger.settings, ledger.settings.rule
        assert isinstance(rule, GradientRule)
        self.ledger, self.rule, self._samples, self._settings = ledger, rule, samples, settings
        self._schedule, self._visits_one_point = ledger.schedule, rule.visits_one_point
        start = as_floats(settings.start(samples.map))
        self._accelerator: GradientAccelerator | None = None
        replay_work = _UNCOMPILED_REPLAY_WORK
        if rule.accelerator and self._visits_one_point and ledger.limit * samples.x.size > _UNCOMPILED_WORK:
            accelerator: GradientAccelerator = rule.accelerator(ledger, start)
            if accelerator.is_compiled:
                self._accelerator, replay_work = accelerator, _REPLAY_WORK
        visit_work = samples.features + 16 if self._visits_one_point else samples.x.size
        self._spacing = max(1, min(replay_work // visit_work, _MOST_EPOCHS_REPLAYED * self._epoch_length(1)))
        """The visits between checkpoints."""
        self._constant_rate = None if settings.rate_varies else float(settings.eta)
        self._checkpoint_visits, self._checkpoints = [0], [start]
        self._totals = {0: np.zeros_like(start)}
        """By checkpoint: the sum of the weights after every visit up to it."""
        self._weights, self._epoch_start, self._steps = start.copy(), start, np.empty(self._spacing)

    def descend(self, weights: Floats, scan: Indices, steps: Floats, eta: float) -> int:
        """Visits the points in `scan`, changing `weights`. Returns the visits that kept them in range.

        `steps` receives the multiple of its point that each visit added.
        """
        *w, b = weights.tolist()
        points = zip(self._samples.x[scan].tolist(), self._samples.y[scan].tolist(), strict=True)
        for done, (x, y) in enumerate(points):
            score = b
            for weight, value in zip(w, x, strict=True):
                score += weight * value
            steps[done] = step = eta * float(self.rule.error(score, y))
            w = [weight + step * value for weight, value in zip(w, x, strict=True)]
            if self._settings.bias:
                b += step
            if not max(abs(b), *map(abs, w)) <= MAX_MAGNITUDE:
                return done
        weights[:] = *w, b
        return len(scan)

    @cached_property
    def sizes(self) -> Floats:
        """The largest input that each weight meets."""
        x = self._samples.x
        if x.shape[1] < _NARROW:  # NumPy is slow along short rows.
            return np.array([*(np.abs(column).max() for column in x.T), 1])
        return np.append(np.maximum(x.max(axis=0), -x.min(axis=0)), 1)

    def advance(self) -> Stop | None:
        """Makes the visits up to the next checkpoint or the end of the epoch."""
        ledger, weights = self.ledger, self._weights
        epoch, position, length = ledger.epochs, ledger.position, self._epoch_length(ledger.epochs)
        end = min(position + self._spacing, length)
        made = self._visit(weights, _Stretch(epoch, position, end), self._steps)
        ledger.visit = ledger.corrections = ledger.visit + made
        if position + made < end:
            if position + made:
                ledger.end_epoch()
            return Stop.DIVERGED
        if ledger.visit - self._checkpoint_visits[-1] >= self._spacing or end < length:
            self._checkpoint_visits.append(ledger.visit)
            self._checkpoints.append(weights.copy())
        if end < length:
            return None
        ledger.end_epoch()
        if self._settings.passes:
            return None
        before, self._epoch_start = self._epoch_start, weights.copy()
        return Stop.SETTLED if self._is_still(before, weights) and self._schedule.covers_all(epoch) else None

    def _is_still(self, before: Floats, after: Floats) -> bool:
        return bool(np.abs(after - before) @ self.sizes <= _SETTLED * (np.abs(after) @ self.sizes))

    def _epoch_length(self, epoch: int) -> int:
        if not self._visits_one_point:
            return 1
        return len(self._samples) if epoch else len(self._schedule.scan(0))

    def _scan(self, stretch: _Stretch) -> Indices:
        return self._schedule.scan(stretch.epoch)[stretch.first : stretch.end]

    def _visit(self, weights: Floats, stretch: _Stretch, steps: Floats) -> int:
        """Makes these visits. Returns how many kept the weights in range."""
        eta = self._constant_rate or float(self._settings.rate(stretch.epoch))
        if self._visits_one_point:
            return (self._accelerator or self).descend(weights, self._scan(stretch), steps, eta)
        x, y = self._samples.x, self._samples.y
        with np.errstate(over="ignore", invalid="ignore"):
            errors = np.asarray(self.rule.error(x @ weights[:-1] + weights[-1], y), np.float64)
            weights += eta * self._combined(errors, x)
        return int(np.abs(weights).max() <= MAX_MAGNITUDE)

    def _combined(self, multiples: Floats, x: Floats) -> Floats:
        """The sum of these multiples of the points, each with its bias input."""
        return np.append(multiples @ x, multiples.sum() if self._settings.bias else 0)

    def _stretches(self, visit: int, last: int) -> Iterator[_Stretch]:
        """The visits after `visit`, up to `last`."""
        ends = self.ledger.visits_by_epoch[: self.ledger.epochs + 1]
        while visit < last:
            epoch = int(ends.searchsorted(visit, side="right")) - 1
            first, end = int(ends[epoch]), min(last, int(ends[epoch + 1]))
            yield _Stretch(epoch, visit - first, end - first)
            visit = end

    def _checkpoint_before(self, visits: int) -> int:
        return bisect_right(self._checkpoint_visits, visits) - 1

    def point_of(self, visit: int) -> Indices:
        return self._scan(next(self._stretches(visit - 1, visit)))

    def weights(self, visits: int) -> Floats:
        checkpoint = self._checkpoint_before(visits)
        weights, steps = self._checkpoints[checkpoint].copy(), np.empty(self._spacing)
        for stretch in self._stretches(self._checkpoint_visits[checkpoint], visits):
            self._visit(weights, stretch, steps)
        return weights

    def total(self, visits: int, progress: Progress) -> Floats:
        """The sum of the weights after each of the first `visits`."""
        checkpoint = self._checkpoint_before(visits)
        for earlier in range(len(self._totals) - 1, checkpoint):
            progress(earlier / checkpoint)
            self._totals[earlier + 1] = self._total_from(earlier, self._checkpoint_visits[earlier + 1])
        return self._total_from(checkpoint, visits)

    def _total_from(self, checkpoint: int, visits: int) -> Floats:
        weights, total = self._checkpoints[checkpoint].copy(), self._totals[checkpoint].copy()
        steps = np.empty(self._spacing)
        for stretch in self._stretches(self._checkpoint_visits[checkpoint], visits):
            before = weights.copy()
            count = self._visit(weights, stretch, steps)
            if self._visits_one_point:  # A step stays in the weights of all the visits from its own.
                lasting = steps[:count] * np.arange(count, 0, -1)
                total += count * before + self._combined(lasting, self._samples.x[self._scan(stretch)])
            else:
                total += weights
        return total
