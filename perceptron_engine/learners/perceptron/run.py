"""A finished run, with random access by visit, update and epoch."""

from copy import copy
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

import numpy as np

from perceptron_engine.data.dataset import Indices
from perceptron_engine.rules import Weights
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.settings import MAX_EPOCHS, Form

from .ledger import MAX_CORRECTIONS, Ledger


class Stop(StrEnum):
    CONVERGED = "converged"
    CYCLE = "cycle"
    LIMIT = "limit"


class Unit(StrEnum):
    VISIT = "visit"
    UPDATE = "update"
    EPOCH = "epoch"


@dataclass(frozen=True, eq=False)
class Step:
    """One visit. Visits, epochs and updates count from 1; `points` are indices, from 0."""

    visit: int
    epoch: int
    update: int | None
    """None if nothing was wrong."""
    points: Indices
    """The point under test, or all the mistakes in a batch sum."""
    before: Weights
    after: Weights
    eta: Fraction


class Trace:
    """A place in a run is the number of visits made, from 0 to `visits`."""

    def __init__(self, ledger: Ledger, schedule: Schedule, stop: Stop, cycle_start: int = 0) -> None:
        self.ledger, self.schedule, self.stop = ledger, schedule, stop
        self.samples, self.settings = ledger.samples, ledger.settings
        self.epochs = ledger.epochs
        self.epoch_visits = ledger.visits_by_epoch[: self.epochs + 1]
        self.visits = int(self.epoch_visits[-1])
        self.is_batch = self.settings.form is Form.BATCH
        self.epoch_updates = ledger.corrections_by_epoch[: self.epochs + 1]
        """Entry e is the number of updates made in the first e epochs."""
        self.update_visits = ledger.visits[: ledger.corrections]
        if self.is_batch:
            self.epoch_updates = np.cumsum(np.diff(self.epoch_updates, prepend=0) > 0)
            self.update_visits = np.arange(1, self.epoch_updates[-1] + 1)
        self.updates = len(self.update_visits)
        self.period = self.updates - int(self.epoch_updates[cycle_start])
        """After a cycle: the number of updates that repeat."""
        self.final = self.weights(self.updates)

    @cached_property
    def most_corrections(self) -> int:
        """The most that any one point receives."""
        return int(np.bincount(self.ledger.points[: self.ledger.corrections]).max(initial=1))

    @property
    def can_continue(self) -> bool:
        has_room = self.ledger.corrections < MAX_CORRECTIONS and self.epochs < MAX_EPOCHS
        return self.stop is Stop.LIMIT and has_room

    def reader(self) -> "Trace":
        """The same run for another thread. Look-ups start from the last one, so each keeps its own place."""
        other = copy(self)
        other.ledger = copy(self.ledger)
        return other

    def count(self, unit: Unit, visit: int) -> int:
        """How many of `unit` are complete at this place."""
        if unit is Unit.VISIT:
            return visit
        ends = self.update_visits if unit is Unit.UPDATE else self.epoch_visits[1:]
        return int(ends.searchsorted(visit, side="right"))

    def place(self, unit: Unit, count: int) -> int:
        """Where `count` of `unit` are complete: the end, if the run has fewer."""
        if count <= 0:
            return 0
        if unit is Unit.VISIT:
            return min(count, self.visits)
        ends = self.update_visits if unit is Unit.UPDATE else self.epoch_visits[1:]
        return int(ends[count - 1]) if count <= len(ends) else self.visits

    def steps(self, unit: Unit) -> int:
        """From start to end. The closing visits after the last update are one step more."""
        count = self.count(unit, self.visits)
        return count + (self.place(unit, count) < self.visits)

    def corrections(self, updates: int) -> int:
        """How many of the ledger's corrections the first `updates` hold."""
        return int(self.ledger.corrections_by_epoch[updates]) if self.is_batch else updates

    def weights(self, updates: int) -> Weights:
        return self.ledger.weights_after(self.corrections(updates))

    def weights_after_epoch(self, epoch: int) -> Weights:
        """The final weights, for an epoch past the last."""
        return self.weights(int(self.epoch_updates[min(epoch, self.epochs)]))

    def step(self, visit: int) -> Step:
        epoch, updates = self.count(Unit.EPOCH, visit - 1), self.count(Unit.UPDATE, visit)
        updated = updates > 0 and int(self.update_visits[updates - 1]) == visit
        eta = self.settings.rate(epoch)
        if updated or self.is_batch:
            points = self.ledger.points[self.corrections(updates - updated) : self.corrections(updates)]
        else:
            position = visit - 1 - self.epoch_visits[epoch]
            points = self.schedule.scan(epoch)[position : position + 1]
        if updated and self.settings.absolute:
            eta = Fraction(int(self.ledger.multipliers[updates - 1]))
        before, after = self.weights(updates - updated), self.weights(updates)
        return Step(visit, epoch + 1, updates if updated else None, points, before, after, eta)

    def update(self, number: int) -> Step:
        return self.step(self.place(Unit.UPDATE, number))

    def tested_score(self, step: Step) -> Fraction:
        """w·x + b of the step's point, with the weights that it was tested by."""
        numerators, denominator = self.samples.whole_scores(step.before, step.points[:1])
        return Fraction(numerators[0], denominator)
