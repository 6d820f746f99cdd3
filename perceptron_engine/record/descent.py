"""The run of a gradient rule. Exact weights would soon have thousands of digits, so it replays floats."""

import math
import weakref
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import MAX_MAGNITUDE, exact, rounded
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.runs.curves import evenly
from perceptron_engine.runs.model import LinearModel, Model, W
from perceptron_engine.runs.rule import GradientRule, Scored
from perceptron_engine.runs.run import Run, Stop
from perceptron_engine.runs.units import exact_scores

from .ledger import Ledger

_SETTLED = 1e-10
_NARROW = 16
_UNCOMPILED_WORK = 60_000
"""Multiplications. A run this short does not wait for the compiler."""
_REPLAY_WORK, _UNCOMPILED_REPLAY_WORK = 600_000, 1_000
_MOST_EPOCHS_REPLAYED = 20
_NOISE = 1e-14
"""A weight that adds less than this share to any score is what rounding left of 0."""
_DIVERGED_LOSS = 1000
"""Times the loss at the start."""
_EPOCHS_WATCHED = 6
_SWING = 1.05
"""A loss counts as risen once it is this many times as large."""


class _Stretch(NamedTuple):
    """Visits within one epoch, as positions in it."""

    epoch: int
    first: int
    end: int


def input_sizes(x: Floats) -> Floats:
    """The largest input that each weight meets, with b last."""
    if x.shape[1] < _NARROW:  # NumPy is slow along short rows.
        return np.array([*(np.abs(column).max() for column in x.T), 1])
    return np.append(np.maximum(x.max(axis=0), -x.min(axis=0)), 1)


def moved_and_allowed(change: Floats, weights: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """An epoch has settled if the first is no larger. With a row for each epoch, it gives an entry each."""
    return np.abs(change) @ sizes, _SETTLED * (np.abs(weights) @ sizes)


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
        return input_sizes(self._samples.x)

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
        moved, allowed = moved_and_allowed(weights - before, weights, self.sizes)
        return Stop.SETTLED if moved <= allowed and self._schedule.covers_all(epoch) else None

    def run(self, stop: Stop, progress: Progress) -> "FloatRun":
        return FloatRun(self, stop, progress)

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


class RateReason(Reason):
    DIVERGES_AT_ONCE = "The very first step would pass ±1e50. Choose a smaller rate."


def stable_rate(samples: Samples, rule: GradientRule) -> Fraction | None:
    """A power of ten at which no step overshoots. None if every rate that can be chosen may.

    It is at most 1 over curvature × ‖(x, 1)‖², or over the sum of those in a batch.
    """
    norms = np.einsum("ij,ij->i", samples.x, samples.x) + 1
    size = rule.curvature * (norms.max() if rule.visits_one_point else norms.sum())
    inverse = 10 ** max(0, math.ceil(math.log10(size)))
    return Fraction(1, inverse) if inverse <= exact(MAX_MAGNITUDE) else None


class ReplayedRun(Run[W]):
    """Every visit is an update, on floats."""

    is_on_floats = True

    def __init__(self, ledger: Ledger, stop: Stop) -> None:
        epoch_ends = ledger.visits_by_epoch[: ledger.epochs + 1]
        super().__init__(ledger.samples, ledger.settings, stop, None, epoch_ends, epoch_ends)
        self._schedule = ledger.schedule

    def visited(self, visit: int) -> Indices:
        if self.rule.visits_one_point:
            return self._schedule.point_at(self, visit)
        return np.arange(len(self.samples))

    def _total_loss(self, scores: Floats) -> float:
        return float(self.rule.losses(scores * self.samples.y).sum())

    def loss(self, model: Model[W]) -> Fraction:
        return rounded(self._total_loss(model.scores(self.samples)))

    def rounded_loss(self, model: Model[W], mistakes: Indices) -> float:
        return float(self.loss(model))


class FloatRun(ReplayedRun[Weights]):
    def __init__(self, descent: Descent, stop: Stop, progress: Progress) -> None:
        self._descent, settings = descent, descent.ledger.settings
        if not descent.ledger.visit:
            raise Refusal(RateReason.DIVERGES_AT_ONCE, "eta")
        super().__init__(descent.ledger, stop)
        self.start = settings.start(self.samples.map)
        # Through a proxy, since a circle of references would keep the points until garbage is collected.
        self._remembered = lru_cache(maxsize=256)(partial(FloatRun._replayed, weakref.proxy(self)))
        if self._has_soared():
            self.stop = Stop.DIVERGED
        elif settings.average:  # Here, so that the window never waits for the sums.
            self._descent.total(self.visits, progress)

    def _has_soared(self) -> bool:
        ceiling = self._loss_after(self.visits) / _DIVERGED_LOSS
        return ceiling > len(self.samples) and ceiling > self._loss_after(0)

    def _loss_after(self, visits: int) -> float:
        weights = self._descent.weights(visits)
        return self._total_loss(self.samples.x @ weights[:-1] + weights[-1])

    @cached_property
    def stable_rate(self) -> Fraction | None:
        return stable_rate(self.samples, self._descent.rule)

    @cached_property
    def _swings(self) -> bool:
        """Whether an unsettled run's last epochs raise the loss, or the last has it above the start's."""
        losses = [self._loss_after(visits) for visits in self.epoch_visits[-_EPOCHS_WATCHED:].tolist()]
        has_risen = any(later > _SWING * earlier for earlier, later in pairwise(losses))
        if has_risen and self.stop is not Stop.SETTLED:
            return True
        last_epoch = evenly(int(self.epoch_visits[-2]) + 1, self.visits, _EPOCHS_WATCHED)
        return max(map(self._loss_after, last_epoch.tolist())) > _SWING * self._loss_after(0)

    def safer_rate(self) -> Fraction | None:
        rate = self.stable_rate
        if rate is None or rate >= max(self.settings.eta, self.rate_at(self.visits)):
            return None
        return rate if self.stop is Stop.DIVERGED or self._swings else None

    def _tidied(self, weights: Floats) -> Weights:
        sizes = self._descent.sizes
        terms = np.abs(weights) * sizes
        *w, b = map(rounded, np.where((terms < _NOISE * terms.sum()) & (sizes > 0), 0, weights).tolist())
        return Weights(tuple(w), b)

    def _replayed(self, updates: int) -> Weights:
        return self._tidied(self._descent.weights(updates))

    def model(self, updates: int) -> Model:
        weights = self._remembered(updates) if updates else self.start
        return LinearModel(weights, self.settings.tie, self.settings.threshold)

    def scored(self, updates: int, point: int) -> Scored:
        return Scored(self.samples, point, {0: exact_scores(self.weights(updates), self.samples, point)[0]})

    def average(self, visits: int) -> Model:
        if not visits:
            return self.model(0)
        mean = self._tidied(self._descent.total(visits, unwatched) / visits)
        return LinearModel(mean, self.settings.tie, self.settings.threshold)
