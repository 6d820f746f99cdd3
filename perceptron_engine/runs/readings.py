"""The ways to read a classifier from a run: its last weights, the pocket, the average and the vote."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import Generic, NamedTuple

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.dataset import Dataset, Indices
from perceptron_engine.data.samples import Samples

from .curves import evenly
from .model import AnyModel, W
from .run import AnyRun, Run
from .settings import Settings
from .timeline import Unit
from .units import ClassesModel
from .voting import Poll, Vote

_WORK = 2_000_000_000
_MOST_UPDATES = 200_000
_MOST_EPOCHS = 20_000
Classifier = AnyModel | Vote
"""Both have `scores`, `mistakes` and `predict`."""


class Best(NamedTuple, Generic[W]):
    update: int
    errors: int
    weights: W


@dataclass(frozen=True, eq=False)
class Pocket(Generic[W]):
    run: Run[W]
    records: list[Best[W]]
    """The start, and each improvement on it."""
    checks_every_update: bool
    """Otherwise the run was too long for that, and only ends of epochs were checked."""

    def after(self, updates: int) -> Best[W]:
        return self.records[bisect_right(self.records, updates, key=lambda best: best.update) - 1]


AnyPocket = Pocket[object]


def _affordable_updates(run: AnyRun) -> int:
    samples = run.samples
    return max(20, min(_MOST_UPDATES, _WORK // (len(samples) * (samples.features + 4))))


def _candidates(run: AnyRun, progress: Progress) -> tuple[Indices, Indices]:
    """The updates to check, from the start, and for each a number of mistakes that it has at least."""
    if run.updates > (affordable := _affordable_updates(run)):
        updates = run.epoch_updates[np.append(0, evenly(1, run.epochs, min(affordable, _MOST_EPOCHS)))]
        return updates, np.zeros_like(updates)
    floors, done = np.zeros(run.updates + 1, np.int64), 1
    for block in run.mistake_floors():
        progress(0)
        floors[done : done + len(block)] = block
        done += len(block)
    return np.arange(run.updates + 1), floors


def _judged(run: Run[W], update: int) -> Best[W]:
    model = run.model(update)
    return Best(update, len(model.mistakes(run.samples)), model.weights)


def pocket(run: Run[W], progress: Progress = unwatched) -> Pocket[W]:
    reader, (updates, floors) = run.reader(), _candidates(run, progress)
    records = [_judged(reader, 0)]
    for update, at_least in zip(updates[1:].tolist(), floors[1:].tolist(), strict=True):
        if at_least < records[-1].errors:
            progress(update / max(1, run.updates))
            if (best := _judged(reader, update)).errors < records[-1].errors:
                records.append(best)
    return Pocket(run, records, checks_every_update=run.updates <= _affordable_updates(run))


def best_of(run: Run[W], progress: Progress = unwatched) -> Best[W]:
    """The pocket's last record alone. The most promising updates are judged first, and few others need be."""
    reader, (updates, floors) = run.reader(), _candidates(run, progress)
    best = _judged(reader, 0)
    for place in np.argsort(floors, kind="stable"):
        update = int(updates[place])
        if (floors[place], update) > (best.errors, best.update):
            break
        progress(0)
        best = min(best, _judged(reader, update), key=lambda each: (each.errors, each.update))
    return best


class Kind(StrEnum):
    LAST = "last"
    POCKET = "pocket"
    AVERAGE = "average"
    VOTE = "vote"


NAMES = {
    Kind.LAST: translatable("Last weights"),
    Kind.POCKET: translatable("Pocket"),
    Kind.AVERAGE: translatable("Averaged"),
    Kind.VOTE: translatable("Voted"),
}


class Reading(NamedTuple):
    kind: Kind
    model: Classifier

    @property
    def name(self) -> str:
        """In English, to be translated."""
        return NAMES[self.kind]


def kinds_of(settings: Settings) -> list[Kind]:
    """The readings that these settings ask for."""
    asked = {Kind.LAST: True, Kind.POCKET: settings.pocket, Kind.AVERAGE: settings.average}
    return [kind for kind, is_asked in {**asked, Kind.VOTE: settings.vote}.items() if is_asked]


class Readings:
    """Keep one for a job and ask it for many visits, since each answer goes on from the last."""

    def __init__(self, run: AnyRun, pocket: AnyPocket | None = None, progress: Progress = unwatched) -> None:
        """Without `pocket`, that reading is left out. Counting a vote reports to `progress`."""
        self.run, self._pocket = run.reader(), pocket
        self.kinds = [kind for kind in kinds_of(run.settings) if pocket or kind is not Kind.POCKET]
        self._poll = Poll(self.run, progress)

    def at(self, visits: int) -> list[Reading]:
        return [Reading(kind, self.model(kind, visits)) for kind in self.kinds]

    def model(self, kind: Kind, visits: int) -> Classifier:
        if kind is Kind.AVERAGE:
            return self.run.average(visits)
        if kind is Kind.VOTE:
            return Vote(self._poll, visits)
        updates = self.run.count(Unit.UPDATE, visits)
        if kind is Kind.POCKET and self._pocket:
            updates = self._pocket.after(updates).update
        return self.run.model(updates)


def samples_for(run: AnyRun, points: Dataset) -> Samples:
    """Other points, with the features that the run's own have."""
    return Samples(points, run.settings.lift, run.settings.hidden)


def errors_of(model: Classifier, samples: Samples) -> Indices:
    """The points that are mistakes by the book's own test, with no threshold."""
    if not isinstance(model, Vote) and model.threshold:
        model = replace(model, threshold=Fraction(0))
    return model.mistakes(samples)


def answers_of(model: Classifier, samples: Samples) -> Indices:
    """The class number read for each point. An error on a boundary counts as the other class."""
    if samples.dataset.has_several_classes:
        answers = model.predict(samples)
        if isinstance(model, ClassesModel) and model.must_win_outright:
            last = model.weights.winners(samples, last_on_a_tie=True)
            return np.where(answers == samples.dataset.classes, last, answers)
        return answers
    answers = samples.dataset.classes.copy()
    answers[errors_of(model, samples)] ^= 1
    return answers


def confusion_of(model: Classifier, samples: Samples) -> Indices:
    """Counts of points, with a row for each true class number and a column for each answer."""
    count = samples.dataset.class_count
    cells = samples.dataset.classes.astype(np.int64) * count + answers_of(model, samples)
    return np.bincount(cells, minlength=count * count).reshape(count, count)
