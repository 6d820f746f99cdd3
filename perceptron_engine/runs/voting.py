"""The voted perceptron: each weight vector votes once for every visit after which it was current.

A voter whose score is exactly 0 votes for the class that the book gives 0, and abstains if it gives none.
A tied vote is likewise a score of 0.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.linear import Tie
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples, labels_by_sign, mistakes_by_sign

from .model import AnyModel, LinearModel
from .run import AnyRun
from .timeline import Unit

Ballots = NDArray[np.int8]
"""The exact signs of scores."""
Tally = NDArray[np.int64]
"""For each point, the votes for +1 less those for −1."""

_BLOCK_BALLOTS = 200_000
_MOST_IN_BLOCK = 512


class VotesInBulk(ABC):
    """A run that can poll many of its weights faster than one model at a time."""

    @abstractmethod
    def ballots(self, samples: Samples, first: int, end: int) -> Ballots:
        """A row for the weights after each number of updates from `first` up to `end`."""


def ballots_of(model: AnyModel, samples: Samples) -> Ballots:
    if isinstance(model, LinearModel):
        return samples.margin_signs(model.weights, Fraction(0)) * samples.y
    return model.predict(samples).astype(np.int8)


def ballots_in_turn(run: AnyRun, samples: Samples, first: int, end: int) -> Ballots:
    return np.array([ballots_of(run.model(update), samples) for update in range(first, end)])


class Voters(NamedTuple):
    """The weights after each of `updates` have `counts` votes. The counts add up to the visits."""

    updates: Indices
    counts: Indices


def voters(run: AnyRun, visits: int, first: int = 0, end: int | None = None) -> Voters:
    """After `visits`, among the update counts from `first` up to `end`. Before any visit there are none."""
    last = run.count(Unit.UPDATE, visits)
    end = last + 1 if end is None else min(end, last + 1)
    if first >= end:
        return Voters(np.empty(0, np.int64), np.empty(0, np.int64))
    changes = run.update_visits[max(first - 1, 0) : min(end, last)]
    before = [1] if first == 0 else []
    after = [visits + 1] if end > last else []
    counts = np.diff(np.concatenate([np.array(before, np.int64), changes, np.array(after, np.int64)]))
    return Voters(np.flatnonzero(counts) + first, counts[counts > 0])


class Poll:
    """Counts a run's votes. Each count goes on from where the last on the same points got to."""

    def __init__(self, run: AnyRun, progress: Progress = unwatched) -> None:
        self.run, self.progress = run, progress
        self._latest: WeakKeyDictionary[Samples, tuple[int, Tally]] = WeakKeyDictionary()

    def tally(self, samples: Samples, visits: int) -> Tally:
        """Before any visit, the start has the only vote."""
        if not visits:
            return self.ballots_after(samples, 0)
        known, tally = self._latest.get(samples, (0, None))
        if tally is None or known > 2 * visits:
            known, tally = 0, np.zeros(len(samples), np.int64)
        size = max(1, min(_MOST_IN_BLOCK, _BLOCK_BALLOTS // max(1, len(samples))))
        while known != visits:
            self.progress(min(known, visits) / max(known, visits))
            updates = self.run.count(Unit.UPDATE, known)
            if known < visits:
                later = min(visits, self.run.place(Unit.UPDATE, updates + size))
                known, tally = later, tally + self._between(samples, known, later)
            else:
                earlier = max(visits, self.run.place(Unit.UPDATE, updates - size))
                known, tally = earlier, tally - self._between(samples, earlier, known)
            self._latest[samples] = (known, tally)
        return tally

    def ballots_after(self, samples: Samples, updates: int) -> Tally:
        """How one voter votes."""
        return self._counted(samples, updates, np.ones(1, np.int64))

    def _between(self, samples: Samples, earlier: int, later: int) -> Tally:
        """The votes of the visits after `earlier`, up to `later`."""
        run = self.run
        first, last = run.count(Unit.UPDATE, earlier + 1), run.count(Unit.UPDATE, later)
        counts = np.diff(run.update_visits[first:last], prepend=earlier + 1, append=later + 1)
        return self._counted(samples, first, counts)

    def _counted(self, samples: Samples, first: int, counts: Indices) -> Tally:
        run, end = self.run, first + len(counts)
        if isinstance(run, VotesInBulk):
            ballots = run.ballots(samples, first, end)
        else:
            ballots = ballots_in_turn(run, samples, first, end)
        if run.settings.tie is not Tie.MISTAKE:
            ballots[ballots == 0] = 1 if run.settings.tie is Tie.POSITIVE else -1
        return (counts.astype(np.float64) @ ballots).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Vote:
    """The vote after `visits`. It answers as a `Model` does, at the cost of polling the voters."""

    poll: Poll
    visits: int

    @property
    def voters(self) -> Voters:
        return voters(self.poll.run, self.visits)

    def scores(self, samples: Samples) -> Floats:
        """The votes for +1 less those for −1."""
        return self.poll.tally(samples, self.visits).astype(np.float64)

    def _signs(self, samples: Samples) -> Ballots:
        return np.sign(self.poll.tally(samples, self.visits)).astype(np.int8)

    def predict(self, samples: Samples) -> Indices:
        return labels_by_sign(self._signs(samples), self.poll.run.settings.tie)

    def mistakes(self, samples: Samples) -> Indices:
        signs = self._signs(samples) * samples.y
        return np.flatnonzero(mistakes_by_sign(signs, samples.y, self.poll.run.settings.tie))
