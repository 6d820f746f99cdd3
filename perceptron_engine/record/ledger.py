"""The compact record of a run: what each correction added, and when each epoch ended."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.timeline import Schedule

Numbers = NDArray[Any]
"""Whole numbers, or where the type is `object` also very large ones and fractions."""


class Term(NamedTuple):
    """Gains as `scale` times whole numbers, with a row for each correction and a column for each unit."""

    scale: Fraction
    whole: Numbers


def _grown(array: NDArray[Any], used: int, needed: int) -> NDArray[Any]:
    if needed <= len(array):
        return array
    larger = np.empty((max(needed, 4 * len(array)), *array.shape[1:]), array.dtype)
    larger[:used] = array[:used]
    return larger


def _product(whole: Numbers, times: Indices) -> Numbers:
    """Each row times its own number, with no overflow."""
    fits = whole.dtype != object and int(np.abs(whole).max()) * int(times.max()) < 2**62
    kind = np.int64 if fits else object
    return np.asarray(whole.astype(kind) * times.astype(kind)[:, np.newaxis])


def tally(points: Indices, amounts: Numbers, count: int) -> Numbers:
    """For each of `count` points, the exact sum of its amounts."""
    if amounts.dtype != object and np.abs(amounts).sum(dtype=np.float64) < 2**53:
        return np.bincount(points, amounts, count).astype(np.int64)
    totals = np.zeros(count, object)
    np.add.at(totals, points, amounts.astype(object))
    return totals


class Ledger:
    """A correction adds one point to some units. A batch rule makes many in one update.

    A rule on floats corrects at every visit, and only its counts are kept here.
    """

    def __init__(self, samples: Samples, settings: Learner) -> None:
        self.samples, self.settings = samples, settings
        self.schedule = Schedule(settings, len(samples))
        self.limit = settings.epoch_limit(len(samples), samples.features)
        self.units = samples.dataset.class_count if settings.takes_several_classes else 1
        self.epochs = self.visit = self.corrections = 0
        """How many of each have been made."""
        self.points = np.empty(0, np.int32)
        self.visits = np.empty(0, np.int64)
        """The visit of each correction, counted from 1."""
        self.gains: Numbers = np.empty((0, self.units), np.int8)
        """Corrections × units, as multiples of the epoch's step. The type widens when it has to."""
        self.corrections_by_epoch = np.zeros(1, np.int64)
        """Entry e is the count after e epochs, as in `visits_by_epoch`."""
        self.visits_by_epoch = np.zeros(1, np.int64)

    def reserve(self, corrections: int, epochs: int) -> None:
        """Makes room for this many more."""
        used, needed = self.corrections, self.corrections + corrections
        if corrections and needed > len(self.points):
            self.points = _grown(self.points, used, needed)
            self.visits = _grown(self.visits, used, needed)
            self.gains = _grown(self.gains, used, needed)
        used, needed = self.epochs + 1, self.epochs + 1 + epochs
        if needed > len(self.visits_by_epoch):
            self.corrections_by_epoch = _grown(self.corrections_by_epoch, used, needed)
            self.visits_by_epoch = _grown(self.visits_by_epoch, used, needed)

    def widen(self, kind: type) -> None:
        self.gains = self.gains.astype(np.promote_types(self.gains.dtype, kind), copy=False)

    @property
    def step(self) -> Fraction:
        """The present epoch's rate, doubled where the book doubles it."""
        return self.settings.rate(self.epochs) * self.settings.step_factor

    @property
    def position(self) -> int:
        """The visits made in the present epoch."""
        return self.visit - int(self.visits_by_epoch[self.epochs])

    def record(self, point: int, gains: Mapping[int, Fraction], step: Fraction) -> None:
        """One correction, at the present visit."""
        self.reserve(1, 0)
        row = self.corrections
        self.points[row], self.visits[row], self.gains[row] = point, self.visit, 0
        for unit, gain in gains.items():
            multiple = gain / step
            is_whole = multiple.denominator == 1 and abs(multiple.numerator) < 2**53
            if not is_whole or abs(multiple.numerator) > 127:
                self.widen(np.int64 if is_whole else object)
            self.gains[row, unit] = multiple.numerator if is_whole else multiple
        self.corrections += 1

    def record_all(self, points: Indices, gains: Indices) -> None:
        """Corrections of a single unit at the present visit, with gains of ±1."""
        self.reserve(len(points), 0)
        rows = slice(self.corrections, self.corrections + len(points))
        self.points[rows], self.visits[rows], self.gains[rows, 0] = points, self.visit, gains
        self.corrections = rows.stop

    def end_epoch(self) -> None:
        self.reserve(0, 1)
        self.epochs += 1
        self.corrections_by_epoch[self.epochs], self.visits_by_epoch[self.epochs] = (
            self.corrections,
            self.visit,
        )

    def end_full_epochs(self, visits: Indices) -> None:
        """Adds epochs that end at these visits, for a rule that corrects at every visit."""
        self.reserve(0, len(visits))
        added = slice(self.epochs + 1, self.epochs + 1 + len(visits))
        self.corrections_by_epoch[added] = self.visits_by_epoch[added] = visits
        self.epochs += len(visits)

    def end_clean_epochs(self, epochs: int) -> None:
        """Adds epochs with no correction, until there are `epochs`."""
        more, length = epochs - self.epochs, len(self.samples) if self.settings.visits_one_point else 1
        self.reserve(0, more)
        added = slice(self.epochs + 1, epochs + 1)
        self.corrections_by_epoch[added] = self.corrections
        self.visits_by_epoch[added] = self.visit + length * np.arange(1, more + 1)
        self.epochs, self.visit = epochs, self.visit + length * more

    def cut_after(self, epochs: int) -> None:
        self.epochs, self.visit = epochs, int(self.visits_by_epoch[epochs])
        self.corrections = int(self.corrections_by_epoch[epochs])

    def rate_stages(self, first: int, end: int) -> Indices:
        """For each of these corrections, how many epochs the rate has been changing."""
        ends = self.corrections_by_epoch[1 : min(self.epochs + 1, self.settings.eta_epochs)]
        low, high = np.searchsorted(ends, [first, end], side="right")
        edges = np.concatenate(([first], ends[low:high], [end]))
        return np.repeat(np.arange(low, high + 1), edges[1:] - edges[:-1])

    def rounded_gains(self, first: int, end: int) -> Floats:
        """These corrections × units: the multiple of its point that each unit gained."""
        settings, gains = self.settings, self.gains[first:end].astype(np.float64)
        if not settings.rate_varies:
            return gains * float(settings.eta * settings.step_factor)
        first_step, final_step, last = settings.rounded_steps
        stages = self.rate_stages(first, end)[:, np.newaxis]
        return np.asarray(gains * ((first_step * (last - stages) + final_step * stages) / last))

    def terms(self, first: int, end: int, times: Indices | None = None) -> list[Term]:
        """They add up to the exact gains of these corrections, each taken once or else `times` times."""
        settings, whole = self.settings, self.gains[first:end]
        scale = Fraction(settings.step_factor)
        if whole.dtype == object:
            common = math.lcm(*(gain.denominator for gain in whole.flat))
            scale, whole = scale / common, whole * common // 1
        if times is not None:
            whole = _product(whole, times)
        if not settings.rate_varies:
            return [Term(scale * settings.eta, whole)]
        stages = self.rate_stages(first, end)
        terms = [Term(scale * settings.rate(int(stages[0])), whole)]
        if stages[-1] > stages[0]:
            terms.append(Term(scale * settings.rate_slope, _product(whole, stages - stages[0])))
        return terms
