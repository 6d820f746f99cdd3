"""How a run on the moons went: why it ended, and its learning curve."""

from typing import NamedTuple

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.runs.network import activated
from perceptron_engine.runs.rule import Activation
from perceptron_engine.runs.run import AnyRun, Stop

_CURVE_POINTS = 200


class Course(NamedTuple):
    descends: bool
    """Whether every visit is an update."""
    points: int
    epoch_limit: int
    stop: Stop
    epoch_updates: Indices
    """Entry e is the number of updates made in the first e epochs."""

    @property
    def epochs(self) -> int:
        return len(self.epoch_updates) - 1

    @property
    def first_clean_epoch(self) -> int | None:
        """One with no correction. In a descent, one that leaves no point wrong."""
        if self.descends:
            return self.epochs if self.stop is Stop.CONVERGED else None
        return self.epochs if self.epoch_updates[-1] == self.epoch_updates[-2] else None

    @property
    def diverged(self) -> bool:
        return self.stop is Stop.DIVERGED

    @property
    def stopped_at_cap(self) -> bool:
        """The run reached the most corrections that it can hold, before its last epoch or a clean one."""
        is_cut_short = self.epochs < self.epoch_limit and self.first_clean_epoch is None
        return is_cut_short and self.stop not in (Stop.DIVERGED, Stop.SETTLED)

    @property
    def last_known_epoch(self) -> int:
        """The last epoch with a known result: the set-up's last, unless the run could not go on."""
        return self.epochs if self.stopped_at_cap or self.diverged else self.epoch_limit

    @property
    def plotted_epochs(self) -> Indices:
        """A descent's curve starts before training. Each point takes a replay, so it may skip epochs."""
        if self.descends:
            return np.append(0, curve_epochs(self.epochs))
        return np.arange(1, self.last_known_epoch + 1)

    def errors_by_corrections(self, epochs: Indices) -> Floats:
        """The mean of (d − y)² in these epochs, counted from 1, for a rule that corrects only mistakes."""
        corrections = np.zeros(self.last_known_epoch)
        corrections[: self.epochs] = np.diff(self.epoch_updates)
        return np.asarray(4 * corrections[epochs - 1] / self.points)


def curve_epochs(epochs: int) -> Indices:
    """Up to 200 evenly spaced epochs, at which learning curves are kept."""
    return np.unique(np.linspace(1, epochs, _CURVE_POINTS).round().astype(np.int64))


def _squared_error(run: AnyRun, updates: int) -> float:
    scores, desired, activation = run.model(updates).scores(run.samples), run.samples.y, run.rule.activation
    outputs = scores if activation is Activation.IDENTITY else activated(activation, scores)
    errors = (desired > 0 if activation is Activation.LOGISTIC else desired) - outputs
    return float(errors @ errors) / len(errors)


def squared_errors(course: Course, run: AnyRun, epochs: Indices, progress: Progress = unwatched) -> Floats:
    """The mean of (desired − output)² on the training points: in each epoch, or in a descent after it."""
    if not course.descends:
        return course.errors_by_corrections(epochs)
    counts, places = np.unique(run.epoch_updates[np.minimum(epochs, run.epochs)], return_inverse=True)
    errors = np.empty(len(counts))
    for done, updates in enumerate(counts.tolist()):
        progress(done / len(counts))
        errors[done] = _squared_error(run, updates)
    return errors[places]
