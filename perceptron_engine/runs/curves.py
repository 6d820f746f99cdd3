"""Weights, points wrong and loss along a run, for plotting."""

from dataclasses import dataclass

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Floats, Indices

from .run import AnyRun

_MOST_SAMPLES = 500
_WORK = 200_000_000


@dataclass(frozen=True, eq=False)
class Course:
    """Values after the update counts in `updates`."""

    updates: Indices
    weights: Floats
    """A row each, with b last."""
    wrong: Floats
    loss: Floats


@dataclass(frozen=True, eq=False)
class Curves:
    run: AnyRun
    by_update: Course
    epochs: Indices
    by_epoch: Course
    """After each of `epochs`."""
    updates_in_epoch: Indices
    is_sampled: bool


def evenly(first: int, last: int, most: int) -> Indices:
    """Every number from `first` to `last`, or `most` of them evenly spread."""
    return np.linspace(first, last, min(most, last - first + 1)).round().astype(np.int64)


def affordable_samples(points: int, features: int) -> int:
    """How many places of a run a curve can judge on this many points."""
    return max(20, min(_MOST_SAMPLES, _WORK // (points * (features + 8))))


def _course(run: AnyRun, updates: Indices, progress: Progress) -> Course:
    rows, wrong, loss = [], [], []
    for done, count in enumerate(updates.tolist()):
        progress(done / len(updates))
        model = run.model(count)
        mistakes = model.mistakes(run.samples)
        rows.append(model.rounded_weights())
        wrong.append(len(mistakes))
        loss.append(run.rounded_loss(model, mistakes))
    return Course(updates, np.array(rows), np.array(wrong, float), np.array(loss))


def curves(run: AnyRun, progress: Progress = unwatched) -> Curves:
    """Each value costs a pass over the data, so long runs are sampled."""
    most = affordable_samples(len(run.samples), run.samples.features)
    updates, epochs = evenly(0, run.updates, most), evenly(1, run.epochs, most)
    ends = run.epoch_updates[epochs]
    both = _course(run.reader(), np.union1d(updates, ends), progress)

    def part(counts: Indices) -> Course:
        rows = both.updates.searchsorted(counts)
        return Course(counts, both.weights[rows], both.wrong[rows], both.loss[rows])

    is_sampled = len(updates) <= run.updates or len(epochs) < run.epochs
    return Curves(run, part(updates), epochs, part(ends), ends - run.epoch_updates[epochs - 1], is_sampled)
