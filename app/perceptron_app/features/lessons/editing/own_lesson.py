"""The user's own lesson as its text now reads, and the built-in ones beside it."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.i18n import language, tr
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.reasons import translatable
from perceptron_engine.document.document import LessonSource, Page
from perceptron_engine.lessons.scenes import Script
from perceptron_resources import lesson_paths

from .desk import Desk

if TYPE_CHECKING:
    from perceptron_app.features.lessons.scenes.scripts import Reading

    from .capture import Capture

_PAUSE_SECONDS = 0.1
"""Typing must pause this long, so that the reading does not compete with it."""


class Reader:
    """Reads a lesson on the worker, as often as it changes."""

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


class OwnLesson(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.reader = Reader(bench, "lesson")
        self._built_in: dict[str, Reader] = {}
        self._desk = Desk.of(bench)
        bench.setup_changed.connect(self._follow)
        bench.presenting_began.connect(self._present)
        self._follow()

    def _follow(self) -> None:
        before, source = self.reader.source, self._bench.own_document.lesson
        if before and source and before is not source:
            self._desk.follow_change(before, source)
        self.reader.follow(source, self._bench.own_history.file.folder)

    @property
    def script(self) -> Script | None:
        """As last read, which may be a moment behind the text."""
        return self.reader.latest.script if self.reader.latest else None

    def reader_of(self, name: str | None) -> Reader:
        """Of a built-in lesson, or for None of the user's own."""
        if name is None:
            return self.reader
        if name not in self._built_in:
            from perceptron_app.features.lessons.scenes.scripts import shipped_source

            self._built_in[name] = Reader(self._bench, f"lesson {name}")
            self._built_in[name].follow(shipped_source(name), lesson_paths()[name].parent)
        return self._built_in[name]

    @property
    def _shown_name(self) -> str | None:
        """With no lesson on the Lessons page, it is the first built-in one."""
        return self._desk.built_in or (None if self.reader.source else next(iter(lesson_paths())))

    def shown_language(self) -> str:
        """Of the text on the Lessons page, as last read."""
        name = self._shown_name
        reading = self.reader_of(name).latest
        if reading is None or reading.script.source is None:
            return language()
        return reading.language_for(self._desk.caret_in(reading.script.source, name).language)

    def with_shown(self, then: Callable[[Script, int], None]) -> None:
        self.with_lesson(self._shown_name, then)

    def with_lesson(self, name: str | None, then: Callable[[Script, int], None]) -> None:
        """Call `then` with that lesson once it is read, and the scene at its text cursor."""

        def pass_on(reading: "Reading") -> None:
            script = reading.script
            if script.scenes and script.source:
                caret = self._desk.caret_in(script.source, name)
                then(script, reading.place_at(caret.language, caret.line)[0])
            else:
                self._bench.told.emit(tr("The lesson has no scenes. Begin one with a line like “## Title”."))

        self.reader_of(name).when_read(pass_on)

    def _present(self) -> None:
        """Start the chosen scene, if presenting begins on the Lessons page."""
        self._desk.is_covered = True
        if self._bench.document.page is Page.LESSONS:
            self.with_shown(Lesson.of(self._bench).start)

    def add_scene(self) -> None:
        """Write the present state into the lesson, with as much of it as the scene on stage shows."""
        from .capture import capture

        bench, source, reading = self._bench, self.reader.source, self.reader.latest
        page, folder = bench.document.page, bench.own_history.file.folder
        state = bench.document.but(page=bench.last_page if page is Page.LESSONS else page)
        scene = bench.mode.scene
        shown = scene.beats[Lesson.of(bench).place.beat].shown if scene else None
        used = list(reading.folder.used) if reading else []

        def work(job: Job) -> "Capture":
            return capture(state, shown, source.files if source else {}, folder, used, job.report)

        topic, title = bench.worker.free_topic("scene"), translatable("Adding the scene")
        bench.worker.submit(
            Job(topic, work, partial(self._insert, page), bench.report, title=title, lane="scene")
        )

    def _insert(self, page: Page, captured: "Capture") -> None:
        from .inserting import empty_lesson, with_fence

        bench = self._bench
        source = bench.own_document.lesson or empty_lesson()
        source = source.but(files=source.files | captured.files)
        source, caret, number = with_fence(source, self._desk.caret_in(source), captured.fence)
        self._desk.write(source, caret)
        if bench.mode.is_presenting or bench.mode.lesson or bench.document.page is not page:
            bench.told.emit(tr("Added to scene {number} of your lesson.", number=number))
        else:
            bench.turn_to(Page.LESSONS)
