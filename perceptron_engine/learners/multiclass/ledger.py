"""The compact record of a run's updates, from which any exact weights and their means can be rebuilt."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.decimals import BigIntegers
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.classes import classes_of

from .settings import ClassesSettings
from .units import Units, compact, signs_against_all

CHECKPOINT_SPACING = 4096


def _grown(array: NDArray[Any], used: int, needed: int) -> NDArray[Any]:
    if needed <= len(array):
        return array
    larger = np.empty(max(needed, 2 * len(array)), array.dtype)
    larger[:used] = array[:used]
    return larger


def summed(samples: Samples, points: Indices, multipliers: Indices) -> BigIntegers:
    """For each column of whole multipliers m: Σ m·x and then Σ m, times the denominator of the data."""
    decimals = samples.decimals
    sums = np.zeros((multipliers.shape[1], samples.features + 1), object)
    for number in np.flatnonzero(multipliers.any(axis=0)):
        column = multipliers[:, number]
        used = np.flatnonzero(column)
        sums[number, :-1] = decimals.combine(points[used], column[used].astype(np.float64))
        sums[number, -1] = int(column.sum(dtype=np.int64)) * decimals.denominator
    return sums


class Ledger:
    """An update adds its point to the unit of the point's class, or takes it from others, or both."""

    def __init__(self, samples: Samples, settings: ClassesSettings) -> None:
        self.samples, self.settings = samples, settings
        self.classes = classes_of(samples.dataset)
        self.count = len(self.classes.order)
        rows = settings.start_rows(samples.map, self.count)
        values = [(*w, b) for _, (w, b) in sorted(zip(self.classes.order, rows, strict=True))]
        numbers = (settings.eta, settings.rate_slope, settings.threshold, settings.b0)
        scale = math.lcm(*(number.denominator for number in (*numbers, *settings.w0, *settings.biases)))
        self.denominator = denominator = scale * samples.decimals.denominator
        """Every weight that this run can reach, and θ, is a whole number over this."""
        self._first_step = int(settings.eta * settings.step_factor * scale)
        self._step_slope = int(settings.rate_slope * settings.step_factor * scale)
        whole = [[value.numerator * denominator // value.denominator for value in row] for row in values]
        self.start = self.units(compact(np.array(whole, object)))

        self.updates = 0
        self.points = np.empty(0, np.int32)
        self.visits = np.empty(0, np.int64)
        """The visit of each update, counted from 1."""
        self.changed = np.empty(0, np.int16)
        """For each update, a bit for each class number whose unit it changes."""
        self.epochs = 0
        self.updates_by_epoch = np.zeros(1, np.int64)
        """Entry e is the count after e epochs, as in `visits_by_epoch`."""
        self.visits_by_epoch = np.zeros(1, np.int64)
        self._checkpoints = [self.start.whole]
        """The weights after each multiple of `CHECKPOINT_SPACING` updates."""
        self._latest = (0, self.start)
        self._delays = {0: np.zeros(self.start.whole.shape, np.int64)}
        """`_delay` at the checkpoints, as far as it has been asked for."""
        self._latest_delay: tuple[int, NDArray[Any]] = (0, self._delays[0])

    def units(self, whole: NDArray[Any]) -> Units:
        return Units(whole, self.denominator, self.classes)

    def reserve(self, updates: int, epochs: int) -> None:
        """Make room for this many more."""
        used, needed = self.updates, self.updates + updates
        self.points = _grown(self.points, used, needed)
        self.visits = _grown(self.visits, used, needed)
        self.changed = _grown(self.changed, used, needed)
        used, needed = self.epochs + 1, self.epochs + 1 + epochs
        self.updates_by_epoch = _grown(self.updates_by_epoch, used, needed)
        self.visits_by_epoch = _grown(self.visits_by_epoch, used, needed)

    def record(self, point: int, visit: int, changed: list[int]) -> None:
        """One update in the present epoch, which changes the units of these class numbers."""
        whole, decimals = self.weights_after(self.updates).big.copy(), self.samples.decimals
        bias_input = decimals.denominator if self.settings.bias else 0
        x = np.append(decimals.rows(np.array([point]))[0], np.array([bias_input], object))
        move = x * self._step(min(self.epochs, self.settings.eta_epochs - 1))
        for number in changed:
            whole[number] += move if number == self.samples.dataset.classes[point] else -move
        self.reserve(1, 0)
        self.points[self.updates], self.visits[self.updates] = point, visit
        self.changed[self.updates] = sum(1 << number for number in changed)
        self.updates += 1
        self.note_weights(self.units(whole))

    def note_weights(self, weights: Units) -> None:
        """The present weights. They must be noted whenever the updates reach `next_checkpoint`."""
        self._latest = (self.updates, weights)
        if self.updates == self.next_checkpoint:
            self._checkpoints.append(compact(weights.whole))

    @property
    def next_checkpoint(self) -> int:
        return len(self._checkpoints) * CHECKPOINT_SPACING

    def end_epoch(self, visit: int) -> None:
        self.reserve(0, 1)
        self.epochs += 1
        self.updates_by_epoch[self.epochs], self.visits_by_epoch[self.epochs] = self.updates, visit

    def cut_after(self, epochs: int) -> None:
        self.epochs, self.updates = epochs, int(self.updates_by_epoch[epochs])

    def signs(self, first: int, end: int) -> Indices:
        """These updates × classes: +1 where the point is added, −1 where it is taken, else 0."""
        is_changed = self.changed[first:end, np.newaxis] >> np.arange(self.count) & 1
        classes = self.samples.dataset.classes[self.points[first:end]]
        return np.asarray(is_changed * signs_against_all(classes, self.count), np.int64)

    def weights_after(self, updates: int) -> Units:
        known, weights = self._latest
        nearest = min(round(updates / CHECKPOINT_SPACING), len(self._checkpoints) - 1)
        if abs(updates - nearest * CHECKPOINT_SPACING) < abs(updates - known):
            known, weights = nearest * CHECKPOINT_SPACING, self.units(self._checkpoints[nearest])
        if known < updates:
            weights = self.units(weights.big + self._change(known, updates))
        elif known > updates:
            weights = self.units(weights.big - self._change(updates, known))
        self._latest = (updates, weights)
        return weights

    def mean_after(self, visits: int, updates: int) -> Units:
        """Of the weights after each of the first `visits`, which hold this many updates.

        An update at visit v is missing from v − 1 of them, so their sum is visits × w − Σ (v − 1)Δw.
        """
        total = self.weights_after(updates).big * visits - self._delay(updates)
        return Units(total, self.denominator * visits, self.classes)

    def _delay(self, updates: int) -> BigIntegers:
        """Σ (v − 1)Δw over the first `updates`."""
        last = updates - updates % CHECKPOINT_SPACING
        for first in range(0, last, CHECKPOINT_SPACING):
            if (end := first + CHECKPOINT_SPACING) not in self._delays:
                self._delays[end] = compact(self._delays[first] + self._delayed_change(first, end))
        known, delay = self._latest_delay
        if not last <= known <= updates:
            known, delay = last, self._delays[last]
        if known < updates:
            delay = delay + self._delayed_change(known, updates)
        self._latest_delay = (updates, delay)
        return delay.astype(object)

    def _delayed_change(self, first: int, end: int) -> BigIntegers:
        """Visits are counted from the first of these updates, so that floats hold the multipliers."""
        origin = int(self.visits[first])
        change = self.weights_after(end).big - self.weights_after(first).big
        return np.asarray(change * (origin - 1) + self._change(first, end, self.visits[first:end] - origin))

    def _step(self, stage: int) -> int:
        return self._first_step + self._step_slope * stage

    def _change(self, first: int, end: int, times: Indices | None = None) -> BigIntegers:
        """ΣΔw over these updates, each taken once or else `times` times."""
        points, signs = self.points[first:end], self.signs(first, end)
        if times is not None:
            signs = signs * times[:, np.newaxis]
        change = summed(self.samples, points, signs)
        if self._step_slope:
            ends = self.updates_by_epoch[1 : min(self.epochs + 1, self.settings.eta_epochs)]
            stages = ends.searchsorted(np.arange(first, end), side="right")
            later = summed(self.samples, points, signs * (stages - stages[0])[:, np.newaxis])
            change = change * self._step(int(stages[0])) + later * self._step_slope
        elif self._first_step != 1:
            change *= self._first_step
        if not self.settings.bias:
            change[:, -1] = 0
        return change
