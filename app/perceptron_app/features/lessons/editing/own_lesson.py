"""The user's own lesson as its text now reads, and the built-in ones beside it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.i18n import language, tr
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.reasons import translatable
from perceptron_engine.document.document import Page
from perceptron_engine.lessons.scenes import Script
from perceptron_resources import lesson_paths

from .desk import Desk
from .reader import Reader

if TYPE_CHECKING:
    from perceptron_app.features.lessons.scenes.scripts import Reading

    from .capture import Capture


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
