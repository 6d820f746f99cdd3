"""The user's own lesson, as its text now reads."""

from perceptron_app.i18n import language, tr
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.document.document import LessonSource, Page
from perceptron_engine.lessons.scenes import Script


class OwnLesson(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._source: LessonSource | None = None
        self._script: Script | None = None

    @property
    def script(self) -> Script | None:
        source = self._bench.own_document.lesson
        if source is not self._source:
            from .scripts import script_of

            self._source, self._script = source, script_of(source) if source else None
        return self._script

    def add_scene(self) -> None:
        """Add the present state as the last scene."""
        from perceptron_engine.formats.lesson_files import LessonFolder
        from perceptron_engine.lessons.fence import Setup
        from perceptron_engine.lessons.fence_writing import Wanted, fence_text, shortest_fence

        from .scripts import shelf_with

        bench = self._bench
        source = bench.own_document.lesson or LessonSource(texts={language(): ""})
        page = bench.last_page if bench.document.page is Page.LESSONS else bench.document.page
        state = bench.document.but(board=bench.board.with_practice(None), page=page, lesson=None)
        values = shortest_fence(Wanted(Setup(state)), None, shelf_with(LessonFolder({}, None)))
        number = len(self.script.scenes) + 1 if self.script else 1
        code, text = next(iter(source.texts.items()))
        text += f"\n## {tr('Scene {number}', number=number)}\n\n{fence_text(values or {})}\n"
        bench.edit_own_lesson(source.but(texts=source.texts | {code: text}))
