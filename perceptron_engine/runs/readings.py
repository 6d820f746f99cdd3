"""The ways to read a classifier from a run: its last weights, the pocket, the average and the vote."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from itertools import repeat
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


def _candidates(run: AnyRun, affordable: int) -> Iterable[tuple[int, int]]:
    """The updates to check, each with a number of mistakes that it has at least."""
    if run.updates > affordable:
        epochs = evenly(1, run.epochs, min(affordable, _MOST_EPOCHS))
        return zip(run.epoch_updates[epochs].tolist(), repeat(0))
    return enumerate(run.mistake_floors() or repeat(0, run.updates), 1)


def pocket(run: Run[W], progress: Progress = unwatched) -> Pocket[W]:
    samples, reader = run.samples, run.reader()
    affordable = max(20, min(_MOST_UPDATES, _WORK // (len(samples) * (samples.features + 4))))

    def judged(update: int) -> Best[W]:
        model = reader.model(update)
        return Best(update, len(model.mistakes(samples)), model.weights)

    records = [judged(0)]
    fewest = records[0].errors
    for update, at_least in _candidates(run, affordable):
        if at_least < fewest or not update % 256:
            progress(update / max(1, run.updates))
            if at_least < fewest and (best := judged(update)).errors < fewest:
                records.append(best)
                fewest = best.errors
    return Pocket(run, records, checks_every_update=run.updates <= affordable)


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
