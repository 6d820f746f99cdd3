"""A place in a run, and its steps through one run or through two that are compared.

Two runs stay at the same visit, so that in the same order they test the same point. A step by update goes to
the next visit at which either updates. A step by epoch keeps them at the same epoch instead.
"""

from functools import reduce
from typing import Any, Self

import numpy as np

from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Indices
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.timeline import Unit


class Cursor(Record, frozen=True, kw_only=True):
    """A place that keeps its meaning when an edit changes the run."""

    unit: Unit = Unit.UPDATE
    count: int | None = 0
    """None for the end, wherever that is."""
    stride: Unit = Unit.UPDATE
    """What one step moves by."""
    in_two_beats: bool = False
    is_testing: bool = False
    """On the first of two beats: the point is under test, and not yet corrected."""
    is_back: bool = False
    """On a network's middle beat: the error has gone back, and nothing is corrected yet."""

    def but(self, **changes: Any) -> Self:
        if "is_testing" in changes:
            changes.setdefault("is_back", False)
        return super().but(**changes)

    @property
    def pace(self) -> dict[str, Any]:
        """The fields that say how it steps."""
        return {"stride": self.stride, "in_two_beats": self.in_two_beats}

    def visit(self, run: AnyRun) -> int:
        return run.visits if self.count is None else run.place(self.unit, self.count)

    def is_testing_in(self, run: AnyRun) -> bool:
        """A run that has ended before this place, as one of two compared runs may, has nothing to test."""
        is_past_the_end = self.count is not None and self.unit is Unit.VISIT and self.count > run.visits
        return self.is_testing and not is_past_the_end

    def at(self, run: AnyRun, visit: int) -> "Cursor":
        if visit >= run.visits:
            return self.but(count=None, is_testing=False)
        count = run.count(self.stride, visit)
        if run.place(self.stride, count) == visit:
            return self.but(unit=self.stride, count=count, is_testing=False)
        return self.but(unit=Unit.VISIT, count=visit, is_testing=False)

    def stepped(self, run: AnyRun, steps: int) -> "Cursor":
        visit = self.visit(run)
        count = run.count(self.stride, visit)
        if steps < 0 and run.place(self.stride, count) < visit:
            count += 1
        return self.at(run, run.place(self.stride, count + steps))


def _update_visits(run: AnyRun, first: int, end: int) -> Indices:
    """A run that updates at every visit keeps no list of them."""
    return np.arange(first + 1, end + 1) if run.updates == run.visits else run.update_visits[first:end]


class Pace:
    def __init__(self, *runs: AnyRun) -> None:
        self.runs = runs
        self.longest = max(runs, key=lambda run: run.visits)
        self._most_epochs = max(runs, key=lambda run: (run.epochs, run.visits))

    def visit(self, cursor: Cursor) -> int:
        return max(cursor.visit(run) for run in self.runs)

    def is_at_end(self, cursor: Cursor) -> bool:
        return not cursor.is_testing and all(cursor.visit(run) == run.visits for run in self.runs)

    def at(self, cursor: Cursor, visit: int) -> Cursor:
        if len(self.runs) == 1 or visit >= self.longest.visits:
            return cursor.at(self.longest, visit)
        return cursor.but(unit=Unit.VISIT, count=visit, is_testing=False)

    def moved(self, cursor: Cursor, steps: int) -> Cursor:
        """By whole steps, back if negative."""
        if len(self.runs) == 1 or cursor.stride is Unit.EPOCH:
            return cursor.stepped(self._most_epochs, steps)
        visit = self.visit(cursor)
        if cursor.stride is Unit.VISIT:
            return self.at(cursor, max(0, visit + steps))
        if steps > 0:
            stops = self._stops_after(visit, steps)
            return self.at(cursor, int(stops[:steps][-1]) if len(stops) else visit)
        stops = self._stops_before(visit, -steps)
        return self.at(cursor, int(stops[steps:][0]) if steps else visit)

    def stepped(self, cursor: Cursor, steps: int) -> Cursor:
        """Like `moved`, but in beats a step stops at the test, and in a network at the way back too."""
        in_beats = cursor.in_two_beats and cursor.stride is not Unit.EPOCH
        has_way_back = any(run.settings.learns_hidden_units for run in self.runs)
        if cursor.is_testing and steps > 0:
            goes_back = has_way_back and not cursor.is_back
            return cursor.but(is_back=True) if goes_back else cursor.but(is_testing=False)
        if steps == -1 and has_way_back and cursor.is_testing and cursor.is_back:
            return cursor.but(is_back=False)
        if steps == -1 and has_way_back and in_beats and not cursor.is_testing and self.visit(cursor):
            return cursor.but(is_testing=True, is_back=True)
        moved = self.moved(cursor, steps)
        if steps <= 0 or self.is_at_end(cursor) or not in_beats:
            return moved
        visit = self.visit(moved)
        updates = (run.count(Unit.UPDATE, visit) > run.count(Unit.UPDATE, visit - 1) for run in self.runs)
        # The closing run of right visits is no question, unless the user steps by visit.
        if cursor.stride is not Unit.VISIT and not any(updates):
            return moved
        if len(self.runs) > 1:  # Only a numbered visit tells the shorter run that it has ended.
            moved = moved.but(unit=Unit.VISIT, count=visit)
        return moved.but(is_testing=True)

    def steps_left(self, cursor: Cursor) -> int:
        if len(self.runs) == 1 or cursor.stride is Unit.EPOCH:
            run = self._most_epochs
            visit = cursor.visit(run)
            return 0 if visit == run.visits else run.steps(cursor.stride) - run.count(cursor.stride, visit)
        if cursor.stride is Unit.VISIT:
            return self.longest.visits - self.visit(cursor)
        return len(self._stops_after(self.visit(cursor), self.longest.visits))

    def _stops_after(self, visit: int, most: int) -> Indices:
        """The later updates and ends of the runs, in order: at least the first `most` of them."""
        parts: list[Indices] = [np.array([run.visits for run in self.runs if run.visits > visit], np.int64)]
        for run in self.runs:
            done = run.count(Unit.UPDATE, visit)
            parts.append(_update_visits(run, done, min(done + most, run.updates)))
        return reduce(np.union1d, parts)

    def _stops_before(self, visit: int, most: int) -> Indices:
        parts: list[Indices] = [
            np.array([0, *(run.visits for run in self.runs if run.visits < visit)], np.int64)
        ]
        for run in self.runs:
            earlier = run.count(Unit.UPDATE, max(0, visit - 1))
            parts.append(_update_visits(run, max(0, earlier - most), earlier))
        return reduce(np.union1d, parts)
