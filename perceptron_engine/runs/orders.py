"""Which point each visit tests. Any epoch can be looked up without the ones before it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Indices

from .settings import MAX_EPOCHS, Order, Settings, SettingsReason
from .timeline import Timeline, Unit

SHUFFLE_STREAM = 0
_BLOCK_VISITS = 50_000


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


class Schedule:
    def __init__(self, settings: Settings, count: int) -> None:
        self._settings, self._count = settings, count
        self._listed = settings.listed if settings.order is Order.LISTED else ()
        for point in self._listed:
            if not 1 <= point <= count:
                raise Refusal(SettingsReason.NO_SUCH_POINT, "listed", point=point, count=count)
        self._first = Scans(0, 1, np.array([self._listed], np.int32) - 1)
        self._cyclic = Scans(0, MAX_EPOCHS, np.arange(count, dtype=np.int32)[np.newaxis])

    def scans(self, epoch: int) -> Scans:
        """A block that holds this epoch, counted from 0."""
        if self._settings.order.is_random:
            epochs = max(1, _BLOCK_VISITS // self._count)
            return _shuffled_block(self._settings.seed, self._count, epoch - epoch % epochs, epochs)
        return self._first if self._listed and epoch == 0 else self._cyclic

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
        epoch = timeline.count(Unit.EPOCH, visit - 1)
        position = visit - 1 - timeline.epoch_visits[epoch]
        return self.scan(epoch)[position : position + 1]
