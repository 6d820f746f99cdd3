"""Reads a lesson on the worker, as often as it changes."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.reasons import translatable
from perceptron_engine.document.document import LessonSource

if TYPE_CHECKING:
    from perceptron_app.features.lessons.scenes.scripts import Reading

_PAUSE_SECONDS = 0.1
"""Typing must pause this long, so that the reading does not compete with it."""


class Reader:
    def __init__(self, bench: Workbench, topic: str) -> None:
        self._bench, self._topic = bench, topic
        self.source: LessonSource | None = None
        self._folder: Path | None = None
        self.latest: Reading | None = None
        """It may be of an earlier text."""
        self._is_current = False
        self._waiting: Callable[[Reading], None] | None = None

    @property
    def current(self) -> "Reading | None":
        return self.latest if self._is_current else None

    def follow(self, source: LessonSource | None, folder: Path | None) -> None:
        if source is not self.source or folder != self._folder:
            self.source, self._folder = source, folder
            self.read()

    def take(self, reading: "Reading | None", folder: Path | None) -> None:
        """Start on another lesson, which has been read already."""
        self._bench.worker.drop(self._topic)
        self.source, self._folder = reading.script.source if reading else None, folder
        self.latest, self._is_current, self._waiting = reading, reading is not None, None

    def when_read(self, then: "Callable[[Reading], None]") -> None:
        """Call `then` with the reading of the text as it now stands. Only the newest such wish holds."""
        if self.current:
            then(self.current)
            return
        self._waiting = then
        if self._topic not in self._bench.worker.jobs:  # It was cancelled.
            self.read()

    def read(self) -> None:
        source, folder, pause = self.source, self._folder, _PAUSE_SECONDS if self.latest else 0
        if source is None:
            self.take(None, folder)
            return

        def work(job: Job) -> "Reading":
            from perceptron_app.features.lessons.scenes.scripts import reading_of

            time.sleep(pause)
            job.report(0)
            return reading_of(source, folder)

        self._is_current = False
        title = translatable("Reading the lesson")
        self._bench.worker.submit(
            Job(self._topic, work, self._finish, self._fail, self._give_up, title=title)
        )

    def _finish(self, reading: "Reading") -> None:
        self.latest, self._is_current = reading, True
        then, self._waiting = self._waiting, None
        self._bench.announce()
        if then:
            then(reading)

    def _give_up(self) -> None:
        self._waiting = None

    def _fail(self, error: Exception) -> None:
        self._give_up()
        self._bench.failed.emit(error)
