"""Values that the worker keeps in step with their inputs."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.document.board import Board

from .results import Computation
from .worker import Job, Worker

T = TypeVar("T")

_GRACE_MS = 200
_NOTHING = object()


class JobReason(Reason):
    CANCELLED = "Cancelled before it finished."


class Derived(QObject, Generic[T]):
    """A value computed on the worker. After an edit the old one stays briefly, so a drag does not flicker."""

    changed = Signal()
    failed = Signal(object)
    """An exception that was no refusal."""

    def __init__(self, worker: Worker, topic: str, title: str) -> None:
        super().__init__(worker)
        self._worker, self._topic, self._title = worker, topic, title
        self._inputs: object = _NOTHING
        self.value: T | None = None
        self.problem: Exception | None = None
        self.is_pending = False
        self._queued: Callable[[Job], T] | None = None
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._expire)

    @property
    def current(self) -> T | None:
        """The value, only if it is complete and belongs to the present inputs."""
        return None if self.is_pending or self.problem else self.value

    @property
    def was_cancelled(self) -> bool:
        return isinstance(self.problem, Refusal) and self.problem.reason is JobReason.CANCELLED

    def request(self, inputs: object, work: Callable[[Job], T], may_queue: bool = False) -> Self:
        """Compute, unless the inputs are those of the last request."""
        if inputs != self._inputs:
            self._inputs, self._queued = inputs, work
            if not (may_queue and self.is_pending and self._grace.isActive()):
                self._start_queued()
        return self

    def _start_queued(self) -> None:
        work, self._queued = self._queued, None
        if work:
            self.is_pending = True
            if not self._grace.isActive():
                self._grace.start()
            job = Job(self._topic, work, self._finish, self._fail, self._cancel, self._show, self._title)
            self._worker.submit(job)

    def forget(self) -> None:
        """Drop the value now. The next request computes it anew."""
        self._worker.drop(self._topic)
        self._queued = None
        self._grace.stop()
        self._inputs, self.value, self.problem, self.is_pending = _NOTHING, None, None, False

    def _show(self, value: T | None, problem: Exception | None = None) -> None:
        self._grace.stop()
        self.value, self.problem = value, problem
        self._start_queued()
        self.changed.emit()

    def _expire(self) -> None:
        self._show(None)

    def _finish(self, value: T) -> None:
        self.is_pending = False
        self._show(value)

    def _fail(self, error: Exception) -> None:
        self.is_pending = False
        self._show(None, error)
        if not isinstance(error, Refusal):
            self.failed.emit(error)

    def _cancel(self) -> None:
        """Keep the partial result, if there is one."""
        self.is_pending, self._queued = False, None
        self._show(None if self._grace.isActive() else self.value, Refusal(JobReason.CANCELLED))


class DerivedByTopic(QObject):
    """The latest result of each topic of computation."""

    changed = Signal()
    step_changed = Signal()
    """In place of `changed`, for a computation of one step."""
    failed = Signal(object)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._by_topic: dict[str, Derived[Any]] = {}
        self._using_points: list[Derived[Any]] = []
        self._withheld: Derived[Any] = Derived(worker, "", "")

    def request(self, computation: Computation[T], board: Board) -> Derived[T]:
        """Start the computation, unless it is withheld or its inputs are those of the last request."""
        if computation.is_withheld(board):
            return self._withheld
        derived = self._by_topic.get(computation.topic)
        if derived is None:
            derived = Derived(self._worker, computation.topic, computation.title)
            derived.changed.connect(self.step_changed if computation.is_of_one_step else self.changed)
            derived.failed.connect(self.failed)
            self._by_topic[computation.topic] = derived
            if computation.uses_points:
                self._using_points.append(derived)
        return derived.request(computation.inputs, computation.work, computation.follows_drags)

    def forget_cancelled(self) -> None:
        for derived in self._by_topic.values():
            if derived.was_cancelled:
                derived.forget()

    def forget_those_of_points(self) -> None:
        for derived in self._using_points:
            derived.forget()
