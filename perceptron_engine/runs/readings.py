"""The ways to read a classifier from a run, and their errors on points that never trained."""

from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.dataset import Dataset, Indices
from perceptron_engine.data.samples import Samples

from .model import AnyModel
from .pocket import AnyPocket
from .run import AnyRun
from .settings import Settings
from .timeline import Unit
from .voting import Poll, Vote

Classifier = AnyModel | Vote
"""Both have `scores`, `mistakes` and `predict`."""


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
    """The class number read for each point. An error on the boundary counts as the other class."""
    if samples.dataset.has_several_classes:
        return model.predict(samples)
    answers = samples.dataset.classes.copy()
    answers[errors_of(model, samples)] ^= 1
    return answers


def confusion_of(model: Classifier, samples: Samples) -> Indices:
    """Counts of points, with a row for each true class number and a column for each answer."""
    count = samples.dataset.class_count
    cells = samples.dataset.classes.astype(np.int64) * count + answers_of(model, samples)
    return np.bincount(cells, minlength=count * count).reshape(count, count)
