"""The compact record of a run's corrections, from which any exact weights can be rebuilt."""

import math
from bisect import bisect_right
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import EPSILON, Samples, as_floats
from perceptron_engine.rules import Weights
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.typed_alpha import start_weights

CHECKPOINT_SPACING = 32_768


def _grown(array: NDArray[Any], used: int, needed: int) -> NDArray[Any]:
    if needed <= len(array):
        return array
    larger = np.empty(max(needed, 4 * len(array)), array.dtype)
    larger[:used] = array[:used]
    return larger


class Ledger:
    """A correction is one point added to the weights. The batch rule makes many in one update."""

    def __init__(self, samples: Samples, settings: Learner) -> None:
        self.samples, self.settings = samples, settings
        self.start = start_weights(settings, samples)
        self.corrections = 0
        self.points = np.empty(0, np.int32)
        self.visits = np.empty(0, np.int64)
        """The visit of each correction, counted from 1."""
        self.multipliers: Floats = np.empty(0)
        """The whole η of each absolute correction; otherwise unused."""
        self.epochs = 0
        self.corrections_by_epoch = np.zeros(1, np.int64)
        """Entry e is the count after e epochs, as in `visits_by_epoch`."""
        self.visits_by_epoch = np.zeros(1, np.int64)
        self._checkpoints = [(0, self.start)]
        self._latest = (0, self.start)

    def reserve(self, corrections: int, epochs: int) -> None:
        """Make room for this many more."""
        used, needed = self.corrections, self.corrections + corrections
        self.points = _grown(self.points, used, needed)
        self.visits = _grown(self.visits, used, needed)
        if self.settings.chooses_its_rate:
            self.multipliers = _grown(self.multipliers, used, needed)
        used, needed = self.epochs + 1, self.epochs + 1 + epochs
        self.corrections_by_epoch = _grown(self.corrections_by_epoch, used, needed)
        self.visits_by_epoch = _grown(self.visits_by_epoch, used, needed)

    def record(self, points: NDArray[Any], visit: int, multiplier: int = 1) -> None:
        self.reserve(len(points), 0)
        place = slice(self.corrections, self.corrections + len(points))
        self.points[place], self.visits[place] = points, visit
        if self.settings.chooses_its_rate:
            self.multipliers[place] = multiplier
        self.corrections = place.stop

    def note_weights(self, weights: Weights) -> None:
        """Spare the next look-up its sum, when the current weights are at hand."""
        self._latest = (self.corrections, weights)

    def end_epoch(self, visit: int) -> None:
        self.reserve(0, 1)
        self.epochs += 1
        self.corrections_by_epoch[self.epochs], self.visits_by_epoch[self.epochs] = self.corrections, visit

    def end_clean_epochs(self, epochs: int, length: int) -> None:
        """Adds epochs of `length` visits and no correction, until there are `epochs`."""
        more = epochs - self.epochs
        self.reserve(0, more)
        added = slice(self.epochs + 1, epochs + 1)
        self.corrections_by_epoch[added] = self.corrections
        self.visits_by_epoch[added] = self.visits_by_epoch[self.epochs] + length * np.arange(1, more + 1)
        self.epochs = epochs

    def cut_after(self, epochs: int) -> None:
        self.epochs, self.corrections = epochs, int(self.corrections_by_epoch[epochs])

    @property
    def needs_checkpoint(self) -> bool:
        return self.corrections - self._checkpoints[-1][0] >= CHECKPOINT_SPACING

    def leave_checkpoint(self) -> None:
        """Call often enough, and no look-up ever sums more than a short stretch."""
        if self.needs_checkpoint:
            self._checkpoints.append((self.corrections, self.weights_after(self.corrections)))

    def rate_stages(self, first: int, end: int) -> Floats:
        """For each of these corrections, how many epochs the rate has been changing."""
        ends = self.corrections_by_epoch[1 : min(self.epochs + 1, self.settings.eta_epochs)]
        low, high = np.searchsorted(ends, [first, end], side="right")
        edges = np.concatenate(([first], ends[low:high], [end]))
        lengths = edges[1:] - edges[:-1]
        return np.repeat(np.arange(low, high + 1, dtype=np.float64), lengths)

    def rounded_steps(self, first: int, end: int) -> Floats:
        """The multiple of yx that each of these corrections adds, as a float."""
        settings = self.settings
        if settings.chooses_its_rate:
            return self.multipliers[first:end]
        if settings.eta_final is None:
            return np.full(end - first, float(settings.eta * settings.step_factor))
        stages, last = self.rate_stages(first, end), settings.eta_epochs - 1
        blend = float(settings.eta) * (last - stages) + float(settings.eta_final) * stages
        return blend / last * settings.step_factor

    def rounded_path(self, first: int, end: int, start: Floats | None = None) -> tuple[Floats, float]:
        """Rows of w and b after `first` to `end` corrections, and a bound on each ‖row − exact‖₁.

        `start` is the first row, if that is at hand. Its own error is then for the caller to add.
        """
        points = self.points[first:end]
        steps = self.rounded_steps(first, end) * self.samples.y[points]
        moves = np.empty((len(points) + 1, self.samples.features + 1))
        moves[0] = as_floats(self.weights_after(first)) if start is None else start
        moves[1:, :-1] = self.samples.x.take(points, axis=0) * steps[:, np.newaxis]
        moves[1:, -1] = steps if self.settings.bias else 0
        path = np.cumsum(moves, axis=0)
        return path, EPSILON * float(np.abs(path).sum() + 5 * np.abs(moves).sum())

    @cached_property
    def denominator(self) -> int:
        """Every weight that this run can reach, and θ, is a whole number over this."""
        settings, start = self.settings, self.start
        numbers = (settings.eta, settings.rate_slope, settings.threshold, start.b, *start.w)
        return math.lcm(*(number.denominator for number in numbers)) * self.samples.decimals.denominator

    def weights_after(self, corrections: int) -> Weights:
        """w₀ + Σ ηyx over the first `corrections`."""
        checkpoint = self._checkpoints[bisect_right(self._checkpoints, corrections, key=lambda c: c[0]) - 1]
        known, weights = min(checkpoint, self._latest, key=lambda c: abs(corrections - c[0]))
        if known != corrections:
            first, end = sorted((known, corrections))
            settings, points = self.settings, self.points[first:end]
            factor = settings.step_factor * (1 if corrections > known else -1)
            multipliers = self.multipliers[first:end] if settings.chooses_its_rate else None
            weights = self.plus(weights, factor * settings.eta, points, multipliers)
            if settings.rate_varies:
                stages = self.rate_stages(first, end)
                weights = self.plus(weights, factor * settings.rate_slope, points, stages)
        self._latest = (corrections, weights)
        return weights

    def plus(self, weights: Weights, scale: Fraction, points: Indices, counts: Floats | None) -> Weights:
        """The weights, plus `scale` × Σ count × yx over these points."""
        sums, count = self.samples.whole_sum(points, counts)
        times, over = (Fraction(scale) / self.samples.decimals.denominator).as_integer_ratio()
        w = list(weights.w)
        # In whole numbers, since each operation on fractions is slow and there may be thousands.
        for feature, total in enumerate(sums):
            if total:
                top, bottom = w[feature].as_integer_ratio()
                top, bottom = top * over + total * times * bottom, bottom * over
                w[feature] = Fraction(top) if bottom == 1 else Fraction(top, bottom)
        return Weights(tuple(w), weights.b + scale * count if self.settings.bias else weights.b)
