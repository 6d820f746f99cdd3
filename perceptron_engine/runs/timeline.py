"""When a run's updates and epochs end."""

from enum import StrEnum
from functools import cached_property

import numpy as np

from perceptron_engine.data.dataset import Indices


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
