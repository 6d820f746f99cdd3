"""Whose turn it is under a set order, when the weights are a student's and not the run's."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.settings import Settings


class Turn(NamedTuple):
    epoch: int
    """From 0."""
    position: int
    point: int


class Turns:
    def __init__(self, settings: Settings, count: int) -> None:
        self._schedule = Schedule(settings, count)
        self._ends_its_epoch = settings.order.restarts or not settings.visits_one_point
        self._epoch = self._position = 0

    def next(self, is_wanted: Callable[[int], bool]) -> Turn | None:
        """The next visit to such a point. Only a listed epoch can leave points out, so two are enough."""
        for epoch, first in ((self._epoch, self._position), (self._epoch + 1, 0)):
            for position, point in enumerate(self._schedule.scan(epoch).tolist()[first:], first):
                if is_wanted(point):
                    return Turn(epoch, position, point)
        return None

    def take(self, turn: Turn) -> None:
        if self._ends_its_epoch:
            self._epoch, self._position = turn.epoch + 1, 0
        else:
            self._epoch, self._position = turn.epoch, turn.position + 1
