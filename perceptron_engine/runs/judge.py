"""The errors of each reading of a run, at one visit or all along it, and their confusion table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.linear import Tie
from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.data.dataset import Dataset, Floats, Indices
from perceptron_engine.data.samples import Samples

from .curves import affordable_samples, evenly
from .model import AnyModel
from .readings import AnyPocket, Kind, Readings, answers_of, errors_of, samples_for
from .run import AnyRun

_SAMPLED_VISITS = 120
_QUICK_VOTE = 200_000_000
"""Multiplications."""


@dataclass(frozen=True, eq=False)
class Confusion:
    true: Indices
    """Each point's class number."""
    said: Indices
    """Each point's predicted class number, or `class_count` where the book gives a score of 0 no class."""
    class_count: int

    @cached_property
    def counts(self) -> Indices:
        """A row for each true class, and a column for each class said. The last column is for no class."""
        columns = self.class_count + 1
        cells = np.bincount(self.true * columns + self.said, minlength=self.class_count * columns)
        return cells.reshape(self.class_count, columns)

    @cached_property
    def mistakes(self) -> Indices:
        return np.flatnonzero(self.true != self.said)

    @property
    def total(self) -> int:
        return len(self.true)

    @property
    def right(self) -> int:
        return self.total - len(self.mistakes)

    def points(self, true: int, said: int) -> Indices:
        """The points in one cell."""
        return np.flatnonzero((self.true == true) & (self.said == said))


def confusion(model: AnyModel, samples: Samples) -> Confusion:
    """The cells off its diagonal hold exactly the points that `readings.errors_of` gives."""
    dataset = samples.dataset
    true = dataset.classes.astype(np.intp)
    if dataset.has_several_classes:
        return Confusion(true, answers_of(model, samples).astype(np.intp), dataset.class_count)
    labels = model.predict(samples)
    said = (labels < 0).astype(np.intp)
    if model.tie is Tie.MISTAKE:
        said[replace(model, tie=Tie.NEGATIVE).predict(samples) != labels] = 2
    return Confusion(true, said, 2)


class Errors(NamedTuple):
    training: int
    test: int | None


class Judge:
    """For one thread at a time. Keep it, since each count of a vote goes on from the last."""

    def __init__(self, run: AnyRun, test: Dataset | None, pocket: AnyPocket | None = None) -> None:
        self.run = run
        self.test = samples_for(run, test) if test else None
        self._progress: Progress = unwatched
        self._readings = Readings(run, pocket, lambda share: self._progress(share))
        self.kinds = self._readings.kinds

    @property
    def has_slow_vote(self) -> bool:
        samples = self.run.samples
        points = len(samples) + (len(self.test) if self.test else 0)
        return Kind.VOTE in self.kinds and self.run.updates * points * (samples.features + 8) > _QUICK_VOTE

    def errors(self, kind: Kind, visits: int, progress: Progress = unwatched) -> Errors:
        test = self.test_errors(kind, visits, part_of(progress, 0, 0.5)) if self.test else None
        return Errors(self.training_errors(kind, visits, part_of(progress, 0.5, 1)), test)

    def training_errors(self, kind: Kind, visits: int, progress: Progress = unwatched) -> int:
        self._progress = progress
        return len(errors_of(self._readings.model(kind, visits), self.run.samples))

    def test_errors(self, kind: Kind, visits: int, progress: Progress = unwatched) -> int:
        self._progress = progress
        return len(errors_of(self._readings.model(kind, visits), self.test)) if self.test else 0


class ErrorCurve(NamedTuple):
    kind: Kind
    is_test: bool
    shares: Floats


@dataclass(frozen=True, eq=False)
class ErrorCurves:
    run: AnyRun
    visits: Indices
    curves: Sequence[ErrorCurve]

    @property
    def is_sampled(self) -> bool:
        return len(self.visits) <= self.run.visits


def error_curves(judge: Judge, kinds: Sequence[Kind], progress: Progress = unwatched) -> ErrorCurves:
    """The last weights on the training points, and each reading on the test points if there are any.

    They go by visit, since the average and the vote change without an update.
    """
    run, test = judge.run, judge.test
    wanted = [(kind, test is not None) for kind in kinds]
    if test:
        wanted.insert(0, (Kind.LAST, False))
    points = sum(len(test) if test and is_test else len(run.samples) for _, is_test in wanted)
    most = affordable_samples(points, run.samples.features)
    visits = evenly(0, run.visits, most if run.visits < most else min(_SAMPLED_VISITS, most))
    counts = np.zeros((len(wanted), len(visits)))
    for column, visit in enumerate(visits.tolist()):
        part = part_of(progress, column / len(visits), (column + 1) / len(visits))
        for row, (kind, is_test) in enumerate(wanted):
            part(0)
            count = judge.test_errors if is_test else judge.training_errors
            counts[row, column] = count(kind, visit, part)
    curves = [
        ErrorCurve(kind, is_test, row / len(test if test and is_test else run.samples))
        for (kind, is_test), row in zip(wanted, counts, strict=True)
    ]
    return ErrorCurves(run, visits, curves)
