"""Gradient descent on floats, which keeps a checkpoint every so often and replays from there.

Exact weights would soon have thousands of digits.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE
from perceptron_engine.base.progress import Progress
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.activation import Activation
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.run import MAX_CORRECTIONS, Learner, Stop

from .loop import columns_of, compiled_descend, descend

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


class Descent:
    """Weights here are floats: w, then b."""

    def __init__(self, samples: Samples, settings: Learner, start: Floats) -> None:
        self._samples, self._settings = samples, settings
        self._schedule = Schedule(settings, len(samples))
        self._limit = settings.passes or settings.epoch_limit(len(samples), samples.features)
        is_short = self._limit * samples.x.size <= _UNCOMPILED_WORK or not settings.visits_one_point
        self._descend = descend if is_short else compiled_descend(samples.features, self._is_bounded(start))
        self._columns = columns_of(samples.features)
        visit_work = samples.features + 16 if settings.visits_one_point else samples.x.size
        replay_work = _UNCOMPILED_REPLAY_WORK if self._descend is descend else _REPLAY_WORK
        self._spacing = max(1, min(replay_work // visit_work, _MOST_EPOCHS_REPLAYED * self._epoch_length(1)))
        """The visits between checkpoints."""
        self._constant_rate = None if settings.rate_varies else float(settings.eta)
        self.epoch_ends = [0]
        self._checkpoint_visits, self._checkpoints = [0], [start]
        self._totals = {0: np.zeros_like(start)}
        """By checkpoint: the sum of the weights after every visit up to it."""

    def _is_bounded(self, start: Floats) -> bool:
        """A logistic error is at most 1, which limits how far the weights can get."""
        settings = self._settings
        step = float(max(settings.eta, settings.eta_final or 0)) * max(1.0, self._samples.largest)
        reach = np.abs(start).max() + step * (self._limit * len(self._samples) + len(settings.listed))
        return settings.activation is Activation.LOGISTIC and bool(reach < MAX_MAGNITUDE)

    @cached_property
    def sizes(self) -> Floats:
        """The largest input that each weight meets."""
        x = self._samples.x
        if x.shape[1] < _NARROW:  # NumPy is slow along short rows.
            return np.array([*(np.abs(column).max() for column in x.T), 1])
        return np.append(np.maximum(x.max(axis=0), -x.min(axis=0)), 1)

    @np.errstate(over="ignore", invalid="ignore")
    def train(self, progress: Progress) -> Stop:
        weights, is_fixed = self._checkpoints[0].copy(), self._settings.passes is not None
        steps = np.empty(self._spacing)
        for epoch in range(self._limit):
            first, length, before = self.epoch_ends[-1], self._epoch_length(epoch), weights.copy()
            for position in range(0, length, self._spacing):
                progress((epoch + position / length) / self._limit)
                end = min(position + self._spacing, length)
                reached = position + self._visit(weights, _Stretch(epoch, position, end), steps)
                if reached < end:
                    if reached:
                        self.epoch_ends.append(first + reached)
                    return Stop.DIVERGED
                if first + end - self._checkpoint_visits[-1] >= self._spacing or end < length:
                    self._checkpoint_visits.append(first + end)
                    self._checkpoints.append(weights.copy())
            self.epoch_ends.append(first + length)
            if self.epoch_ends[-1] >= MAX_CORRECTIONS:
                return Stop.LIMIT
            if not is_fixed and self._is_still(before, weights) and self._schedule.covers_all(epoch):
                return Stop.SETTLED
        return Stop.PASSES if is_fixed else Stop.LIMIT

    def _is_still(self, before: Floats, after: Floats) -> bool:
        return bool(np.abs(after - before) @ self.sizes <= _SETTLED * (np.abs(after) @ self.sizes))

    def _epoch_length(self, epoch: int) -> int:
        if not self._settings.visits_one_point:
            return 1
        return len(self._samples) if epoch else len(self._schedule.scan(0))

    def _scan(self, stretch: _Stretch) -> Indices:
        return self._schedule.scan(stretch.epoch)[stretch.first : stretch.end]

    def _visit(self, weights: Floats, stretch: _Stretch, steps: Floats) -> int:
        """Makes these visits. Returns how many kept the weights in range."""
        x, y, settings = self._samples.x, self._samples.y, self._settings
        eta = self._constant_rate or float(settings.rate(stretch.epoch))
        if settings.visits_one_point:
            largest, is_logistic = max(1.0, self._samples.largest), settings.activation is Activation.LOGISTIC
            arrays = x, y, weights, self._scan(stretch), steps, self._columns
            return int(self._descend(*arrays, eta, largest, settings.bias, is_logistic))
        weights += eta * self._combined(settings.activation.errors(x @ weights[:-1] + weights[-1], y), x)
        return int(np.abs(weights).max() <= MAX_MAGNITUDE)

    def _combined(self, multiples: Floats, x: Floats) -> Floats:
        """The sum of these multiples of the points, each with its bias input."""
        return np.append(multiples @ x, multiples.sum() if self._settings.bias else 0)

    def _stretches(self, visit: int, last: int) -> Iterator[_Stretch]:
        """The visits after `visit`, up to `last`."""
        while visit < last:
            epoch = bisect_right(self.epoch_ends, visit) - 1
            first, end = self.epoch_ends[epoch], min(last, self.epoch_ends[epoch + 1])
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
            if self._settings.visits_one_point:  # A step stays in the weights of all the visits from its own.
                lasting = steps[:count] * np.arange(count, 0, -1)
                total += count * before + self._combined(lasting, self._samples.x[self._scan(stretch)])
            else:
                total += weights
        return total
