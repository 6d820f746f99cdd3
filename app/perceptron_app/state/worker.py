"""Runs jobs off the window's thread. This is the only module that makes threads."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

_PARTIAL_RESULT_SECONDS = 0.15


class _CancelledError(Exception):
    pass


@dataclass(eq=False)
class Job:
    """One piece of work for the worker. Its function receives the job, and calls `report` between chunks."""

    topic: str
    work: Callable[["Job"], Any]
    on_result: Callable[[Any], None]
    on_error: Callable[[Exception], None]
    on_cancel: Callable[[], None] = lambda: None
    """Called only when the user cancels, not when a newer job takes over."""
    on_partial: Callable[[Any], None] = lambda result: None
    title: str = ""
    lane: str = ""
    """Jobs of several topics take turns if they name the same lane."""
    share: float = 0
    cancelled: bool = False
    started: float = field(default_factory=time.monotonic)
    _last_partial: float = 0
    _deliver: Callable[["Job", Callable[[Any], None], Any, bool], None] = lambda *_: None

    def report(self, share: float) -> None:
        if self.cancelled:
            raise _CancelledError
        self.share = share

    def offer(self, partial: Callable[[], Any]) -> None:
        """Deliver the result so far, unless one was delivered very recently."""
        if time.monotonic() - self._last_partial > _PARTIAL_RESULT_SECONDS:
            self._deliver(self, self.on_partial, partial(), False)
            self._last_partial = time.monotonic()


class Worker(QObject):
    """Runs each topic's jobs on a thread of its own. A new job replaces the topic's previous one."""

    jobs_changed = Signal()
    _answered = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: dict[str, Job] = {}
        self._lanes: dict[str, ThreadPoolExecutor] = {}
        self._closed = False
        self._answered.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def submit(self, job: Job) -> None:
        if self._closed:
            return
        self.drop(job.topic)
        lane = job.lane or job.topic
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, f"perceptron-{lane}")
        self.jobs[job.topic] = job
        job._deliver = lambda *answer: self._answered.emit([answer])
        self._lanes[lane].submit(self._run, job)
        self.jobs_changed.emit()

    def free_topic(self, kind: str) -> str:
        """An unused topic, for a job that must not replace another of its kind."""
        return next(topic for number in count() if (topic := f"{kind}-{number}") not in self.jobs)

    def drop(self, topic: str) -> None:
        """Stop this topic's job. Nothing more is heard from it, even if it has just finished."""
        if job := self.jobs.pop(topic, None):
            job.cancelled = True
            self.jobs_changed.emit()

    def cancel(self, job: Job) -> None:
        if self.jobs.get(job.topic) is job:
            self.drop(job.topic)
            job.on_cancel()

    def close(self) -> None:
        """Cancel everything, and wait for the threads."""
        self._closed = True
        for topic in list(self.jobs):
            self.drop(topic)
        for lane in self._lanes.values():
            lane.shutdown()

    @staticmethod
    def _run(job: Job) -> None:
        try:
            job.report(0)
            job._deliver(job, job.on_result, job.work(job), True)
        except _CancelledError:
            pass
        except Exception as error:
            job._deliver(job, job.on_error, error, True)

    def _receive(self, answers: list[tuple[Job, Callable[[Any], None], Any, bool]]) -> None:
        job, receiver, value, is_last = answers.pop()
        if self.jobs.get(job.topic) is not job:
            return
        if is_last:
            del self.jobs[job.topic]
            self.jobs_changed.emit()
        receiver(value)
