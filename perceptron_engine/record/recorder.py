"""The one call that trains any rule: it makes the visits, records them, and decides when to stop."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Dataset, Indices
from perceptron_engine.data.samples import UNDERFLOW
from perceptron_engine.runs.network import NetworkRule
from perceptron_engine.runs.rule import GradientRule, Worked
from perceptron_engine.runs.run import MAX_CORRECTIONS, AnyRun, Learner, Run, Stop
from perceptron_engine.runs.settings import Order
from perceptron_engine.runs.units import signs_against_all

from .descent import Descent
from .exact_run import ClassesRun, ExactRun, KernelRun, LineRun
from .history import History, KernelHistory, UnitHistory
from .ledger import Ledger
from .network_descent import NetworkDescent

EPOCHS_SEARCHED = 1000
_CHUNK_WORK = 200_000
"""Multiplications of whole numbers. A run can be cancelled between chunks."""
_WORK_OF_A_VISIT = 1_000
_LEAST_AHEAD, _MOST_AHEAD = 32, 2048
"""The points that are scored on floats at once, to find the next that may be a mistake."""


def train(dataset: Dataset, settings: Learner, progress: Progress = unwatched) -> Run[Any]:
    """
    >>> from perceptron_engine.rules.perceptron import Perceptron
    >>> run = train(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), Perceptron(eta="0.5"))
    >>> run.updates, str(run.final.b)
    (7, '-3/2')
    """
    ledger, rule = Ledger(settings.samples_of(dataset), settings), settings.rule
    if not isinstance(rule, GradientRule):
        return ExactRecorder(ledger, progress).record()
    descent = NetworkDescent(ledger) if isinstance(rule, NetworkRule) else Descent(ledger)
    return FloatRecorder(descent, progress).record()


class Recorder(ABC):
    def __init__(self, ledger: Ledger, progress: Progress) -> None:
        self.ledger, self.settings, self.samples = ledger, ledger.settings, ledger.samples
        self.progress = progress
        self.stop: Stop | None = None
        """Set by a chunk after which there is nothing to go on for."""

    @abstractmethod
    def _advance(self) -> None:
        """Does one chunk of work."""

    def _is_solved(self) -> bool:
        """Whether a run that has reached its limit has nothing left to correct."""
        return False

    @abstractmethod
    def _run(self, stop: Stop) -> AnyRun: ...

    @property
    def is_over(self) -> bool:
        ledger = self.ledger
        is_full = ledger.corrections_by_epoch[ledger.epochs] >= MAX_CORRECTIONS
        return self.stop is not None or ledger.epochs >= ledger.limit or bool(is_full)

    def report(self) -> None:
        ledger = self.ledger
        epochs = ledger.epochs + ledger.position / len(self.samples)
        self.progress(min(1, max(epochs / ledger.limit, ledger.corrections / MAX_CORRECTIONS)))

    def record(self) -> AnyRun:
        while not self.is_over:
            self._advance()
            self.report()
        ledger, passes, stop = self.ledger, self.settings.passes, self.stop
        if passes and stop is Stop.CONVERGED:
            ledger.end_clean_epochs(passes)
        if passes and stop is not Stop.DIVERGED:
            stop = Stop.PASSES if ledger.epochs == passes else Stop.LIMIT
        # A run that reaches the limit with nothing to correct has converged too.
        return self._run(stop or (Stop.CONVERGED if self._is_solved() else Stop.LIMIT))


class FloatRecorder(Recorder):
    def __init__(self, descent: Descent | NetworkDescent, progress: Progress) -> None:
        super().__init__(descent.ledger, progress)
        self._descent = descent

    def _advance(self) -> None:
        self.stop = self._descent.advance()

    def _run(self, stop: Stop) -> AnyRun:
        return self._descent.run(stop, self.progress)


class CycleSearch:
    """Finds the first epoch that ends on weights that score as those at the start or after an earlier one.

    It compares weights exactly only where their marks nearly agree.
    """

    def __init__(self, history: History[Any]) -> None:
        self._history, self._ledger, settings = history, history.ledger, history.ledger.settings
        applies = not (settings.order.is_random or settings.rate_varies or settings.passes)
        self.marks = np.empty((EPOCHS_SEARCHED + 1 if applies else 0, 2))
        """A `Mark` for each epoch count. A compiled loop fills in its own."""
        # A listed first epoch differs from the rest, so coming back to the start repeats nothing.
        self._first = int(settings.order is Order.LISTED and not settings.repeat)
        self._searched = 0
        self._fingerprints: dict[int, Hashable] = {}
        self.note()

    def note(self) -> None:
        """The weights at the end of the ledger's last epoch."""
        if self._ledger.epochs < len(self.marks):
            self.marks[self._ledger.epochs] = self._history.mark(self._history.present)

    def repeat(self, report: Callable[[], None]) -> tuple[int, int] | None:
        """The earlier and the later epoch count, if the epochs so far hold a repeat."""
        epochs = min(self._ledger.epochs, len(self.marks) - 1)
        if epochs <= self._searched:
            return None
        searched, self._searched = self._searched, epochs
        values, errors = self.marks[self._first : epochs + 1].T
        ranked = np.argsort(values)
        near = np.diff(values[ranked]) <= 2 * errors.max() + UNDERFLOW
        seen: dict[Hashable, list[int]] = {}
        for epoch in (np.union1d(ranked[:-1][near], ranked[1:][near]) + self._first).tolist():
            if epoch not in self._fingerprints:
                report()
                self._fingerprints[epoch] = self._history.fingerprint(self._after(epoch))
            alike = seen.setdefault(self._fingerprints[epoch], [])
            for earlier in alike if epoch > searched else ():
                if self._history.score_alike(self._after(epoch), self._after(earlier)):
                    return earlier, epoch
            alike.append(epoch)
        return None

    def _after(self, epoch: int) -> Any:
        return self._history.after(int(self._ledger.corrections_by_epoch[epoch]))


class Accelerator(ABC):
    """Makes an exact rule's visits on floats, and hands back any decision that rounding could change."""

    def __init__(self, recorder: "ExactRecorder") -> None:
        self.recorder, self.ledger = recorder, recorder.ledger
        self.settings, self.samples = recorder.settings, recorder.samples

    def is_worthwhile(self) -> bool:
        """Whether it should make the next chunk. A short run need not wait for a compiler."""
        return True

    @abstractmethod
    def advance(self) -> None: ...


class ExactRecorder(Recorder):
    def __init__(self, ledger: Ledger, progress: Progress) -> None:
        super().__init__(ledger, progress)
        self.rule, kernel = self.settings.rule, self.settings.kernel_on(self.samples)
        self.history: History[Any] = KernelHistory(ledger, kernel) if kernel else UnitHistory(ledger)
        self.cycles = CycleSearch(self.history)
        self.work = 0
        """What the rule itself has done, in multiplications."""
        self._ahead, self._cycle_start = _LEAST_AHEAD, 0
        self._accelerator: Accelerator | None = self.rule.accelerator(self) if self.rule.accelerator else None

    def _advance(self) -> None:
        if self._accelerator and self._accelerator.is_worthwhile():
            self._accelerator.advance()
        else:
            enough = self.work + _CHUNK_WORK
            visit = self._visit_next_in_doubt if self.rule.visits_one_point else self._visit_all
            while self.work < enough and not self.is_over:
                visit()
                self.history.keep_checkpoint()
                self.work += _WORK_OF_A_VISIT + self.ledger.units * self.samples.features
        self.history.keep_checkpoint()
        if not self.stop and (repeat := self.cycles.repeat(self.report)):
            self.stop, self._cycle_start = Stop.CYCLE, repeat[0]
            self.ledger.cut_after(repeat[1])

    def record(self) -> AnyRun:
        try:
            return super().record()
        finally:  # It refers back to this recorder, and the circle would keep the points in memory.
            self._accelerator = None

    def worked(self, point: int) -> Worked:
        """The rule's own decision, with the present weights."""
        return self.rule.visit(self.history.scored(self.history.present, point), self.ledger.step)

    def visit_next(self) -> None:
        ledger = self.ledger
        scan = ledger.schedule.scan(ledger.epochs)
        point = int(scan[ledger.position])
        gains = self.worked(point).gains
        ledger.visit += 1
        if gains:
            ledger.record(point, gains, ledger.step)
        if ledger.position == len(scan) or (gains and self.settings.order.restarts):
            self.end_epoch()

    def end_epoch(self) -> None:
        self.ledger.end_epoch()
        self.cycles.note()
        self.note_epoch()

    def note_epoch(self) -> None:
        """An epoch that tested every point and corrected none ends the run."""
        ledger = self.ledger
        is_clean = ledger.corrections == ledger.corrections_by_epoch[ledger.epochs - 1]
        if is_clean and ledger.schedule.covers_all(ledger.epochs - 1):
            self.stop = Stop.CONVERGED

    def _in_doubt(self, points: Indices) -> Indices:
        """The places among these points of those that the rule may correct."""
        scores, error = self.history.rounded_scores(self.history.present, points)
        if self.settings.takes_several_classes:
            labels = signs_against_all(self.samples.dataset.classes[points], self.ledger.units)
        else:
            labels = self.samples.y[points, np.newaxis]
        margins = self.rule.margins(scores, labels)
        if margins is None:
            return np.arange(len(points))
        return np.flatnonzero(~(margins > 2 * error).all(axis=1))

    def _visit_next_in_doubt(self) -> None:
        ledger = self.ledger
        scan = ledger.schedule.scan(ledger.epochs)
        coming = scan[ledger.position :][: self._ahead]
        doubtful = self._in_doubt(coming)
        if len(doubtful):
            ledger.visit, self._ahead = ledger.visit + int(doubtful[0]), _LEAST_AHEAD
            self.visit_next()
            return
        ledger.visit, self._ahead = ledger.visit + len(coming), min(2 * self._ahead, _MOST_AHEAD)
        if ledger.position == len(scan):
            self.end_epoch()

    def _corrections_due(self) -> Iterator[Worked]:
        for first in range(0, len(self.samples), _MOST_AHEAD):
            self.report()
            points = np.arange(first, min(first + _MOST_AHEAD, len(self.samples)))
            for point in points[self._in_doubt(points)].tolist():
                if (worked := self.worked(point)).gains:
                    yield worked

    def _visit_all(self) -> None:
        due = list(self._corrections_due())
        self.ledger.visit += 1
        self.work += len(due) * _WORK_OF_A_VISIT
        for worked in due:
            self.ledger.record(worked.point.place, worked.gains, self.ledger.step)
        self.end_epoch()

    def _is_solved(self) -> bool:
        return next(self._corrections_due(), None) is None

    def _run(self, stop: Stop) -> AnyRun:
        kind: type[ExactRun[Any, Any]] = ClassesRun if self.settings.takes_several_classes else LineRun
        if isinstance(self.history, KernelHistory):
            kind = KernelRun
        run = kind(self.history, stop, self._cycle_start)
        # A rule may let a wrong point pass, or have no step for it. None that has a compiled loop does.
        may_leave_mistakes = stop is Stop.CONVERGED and not self.rule.accelerator
        if may_leave_mistakes and len(run.model(run.updates).mistakes(self.samples)):
            run.stop = Stop.SETTLED
        return run
