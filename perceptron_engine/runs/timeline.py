"""When a run's updates and epochs end, and which point each visit tests."""

from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Indices

from .settings import MAX_EPOCHS, Order, Settings, SettingsReason

SHUFFLE_STREAM = 0
_BLOCK_VISITS = 50_000
_FIRST_VISITS = 2000
"""A short run draws only these."""


class Unit(StrEnum):
    VISIT = "visit"
    UPDATE = "update"
    EPOCH = "epoch"


class Timeline:
    """A place in a run is the number of visits made, from 0 to `visits`."""

    def __init__(self, update_visits: Indices | None, epoch_visits: Indices, epoch_updates: Indices) -> None:
        """`update_visits` is None where every visit is an update."""
        self._update_visits = update_visits
        self.epoch_visits = epoch_visits
        """Entry e is the number of visits made in the first e epochs."""
        self.epoch_updates = epoch_updates
        """Entry e is the number of updates made in the first e epochs."""
        self.visits = int(epoch_visits[-1])
        self.updates = self.visits if update_visits is None else len(update_visits)
        self.epochs = len(epoch_visits) - 1

    @cached_property
    def update_visits(self) -> Indices:
        """The visit of each update, counted from 1."""
        return np.arange(1, self.visits + 1) if self._update_visits is None else self._update_visits

    @property
    def last_update_visit(self) -> int:
        """0 if there is no update."""
        return self.place(Unit.UPDATE, self.updates)

    def _is_each_visit(self, unit: Unit) -> bool:
        return unit is Unit.VISIT or (unit is Unit.UPDATE and self._update_visits is None)

    def count(self, unit: Unit, visit: int) -> int:
        """How many of `unit` are complete at this place."""
        if self._is_each_visit(unit):
            return visit
        return int(self._ends(unit).searchsorted(visit, side="right"))

    def place(self, unit: Unit, count: int) -> int:
        """Where `count` of `unit` are complete: the end, if the run has fewer."""
        if count <= 0:
            return 0
        if self._is_each_visit(unit):
            return min(count, self.visits)
        ends = self._ends(unit)
        return int(ends[count - 1]) if count <= len(ends) else self.visits

    def steps(self, unit: Unit) -> int:
        """From start to end. The closing visits after the last update are one step more."""
        count = self.count(unit, self.visits)
        return count + 1 if self.place(unit, count) < self.visits else count

    def _ends(self, unit: Unit) -> Indices:
        return self.update_visits if unit is Unit.UPDATE else self.epoch_visits[1:]


class Scans(NamedTuple):
    """The points of the epochs from `first` up to `end`: a row each, or one row for them all."""

    first: int
    end: int
    rows: NDArray[np.int32]


@lru_cache(maxsize=4)
def _shuffled_block(seed: int, count: int, first: int, epochs: int) -> Scans:
    random = RandomStream(seed, SHUFFLE_STREAM)
    random.skip(first * count)
    return Scans(first, first + epochs, random.permutations(epochs, count))


def _require_each_once(listed: tuple[int, ...], count: int) -> None:
    times = np.bincount(listed, minlength=count + 1)[1:]
    if times.max() > 1:
        raise Refusal(SettingsReason.REPEAT_TWICE, "repeat", point=int(times.argmax()) + 1)
    if times.min() < 1:
        raise Refusal(SettingsReason.REPEAT_LEAVES_OUT, "repeat", point=int(times.argmin()) + 1)


class Schedule:
    def __init__(self, settings: Settings, count: int) -> None:
        self._settings, self._count = settings, count
        self._listed = settings.listed if settings.order is Order.LISTED else ()
        for point in self._listed:
            if not 1 <= point <= count:
                raise Refusal(SettingsReason.NO_SUCH_POINT, "listed", point=point, count=count)
        if settings.repeat:
            _require_each_once(self._listed, count)
        self._first = Scans(0, MAX_EPOCHS if settings.repeat else 1, np.array([self._listed], np.int32) - 1)
        self._cyclic = Scans(0, MAX_EPOCHS, np.arange(count, dtype=np.int32)[np.newaxis])

    def scans(self, epoch: int) -> Scans:
        """A block that holds this epoch, counted from 0."""
        if self._settings.order.is_random:
            epochs = max(1, _BLOCK_VISITS // self._count)
            few = _FIRST_VISITS // self._count
            first, epochs = (0, few) if epoch < few else (epoch - (epoch - few) % epochs, epochs)
            return _shuffled_block(self._settings.seed, self._count, first, epochs)
        return self._first if self._listed and epoch < self._first.end else self._cyclic

    def scan(self, epoch: int) -> NDArray[np.int32]:
        first, _, rows = self.scans(epoch)
        return np.asarray(rows[(epoch - first) % len(rows)])

    def covers_all(self, epoch: int) -> bool:
        """A listed epoch may leave points out, and then proves nothing by being clean."""
        return epoch > 0 or not self._listed or len(set(self._listed)) == self._count

    def visited(self, timeline: Timeline, corrected: Indices, visit: int) -> Indices:
        """The one point of a visit. `corrected` has the point of each update."""
        updates = timeline.count(Unit.UPDATE, visit)
        if updates and timeline.update_visits[updates - 1] == visit:  # This needs no shuffle to be drawn.
            return corrected[updates - 1 : updates]
        return self.point_at(timeline, visit)

    def point_at(self, timeline: Timeline, visit: int) -> Indices:
        epoch = timeline.count(Unit.EPOCH, visit - 1)
        position = visit - 1 - timeline.epoch_visits[epoch]
        return self.scan(epoch)[position : position + 1]
