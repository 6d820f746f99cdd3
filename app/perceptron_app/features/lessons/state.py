"""Moves through a lesson as the clicker is pressed."""

from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.document.document import Page
from perceptron_engine.lessons.scenes import Scene, Script
from perceptron_resources import lesson_paths

from .own import OwnLesson
from .presses import ScenePlace, pressed, pressed_back


class Lesson(FeatureState):
    """Which lesson and scene are playing is part of the workbench's mode."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._last_place = ScenePlace(bench.document)
        self._endings: dict[int, tuple[Scene, ScenePlace]] = {}
        """Where the clicker left each scene, for Back to return to."""
        self.chosen: tuple[str | None, int] | None = None
        """The scene picked on the Lessons page: its lesson's name (None for one's own), and its place."""
        bench.presenting_began.connect(self._present)

    @property
    def place(self) -> ScenePlace:
        """The place in the scene, using the document on screen, which the lecturer may have changed."""
        return self._last_place._replace(document=self._bench.document)

    @property
    def is_at_end(self) -> bool:
        lesson = self._bench.mode.lesson
        if lesson is None or lesson.index + 1 < len(lesson.scenes):
            return False
        return pressed(lesson.scene, self.place, self._bench) is None

    def start(self, script: Script, index: int = 0) -> None:
        self._endings = {}
        self._show(script, index)

    def _present(self) -> None:
        """Start the chosen scene, if presenting begins on the Lessons page."""
        if self._bench.document.page is not Page.LESSONS:
            return
        from .scripts import shipped_lesson

        name, place = self.chosen or (None, 0)
        script = shipped_lesson(name) if name else OwnLesson.of(self._bench).script
        script = script if script and script.scenes else shipped_lesson(next(iter(lesson_paths())))
        self.start(script, min(max(0, place), len(script.scenes) - 1))

    def _show(self, script: Script, index: int) -> None:
        self._last_place = ScenePlace(script.scenes[index].state)
        self._bench.show_scene(script, index)

    def forward(self) -> None:
        """Take the scene's next step, or else show its answer, or else go to the next scene."""
        if (lesson := self._bench.mode.lesson) is None:
            return
        if place := pressed(lesson.scene, self.place, self._bench):
            self._move_to(place)
        elif lesson.index + 1 < len(lesson.scenes):
            self._endings[lesson.index] = (lesson.scene, self._last_place)
            self._show(lesson.script, lesson.index + 1)

    def back(self) -> None:
        if (lesson := self._bench.mode.lesson) is None:
            return
        if place := pressed_back(self.place, self._bench):
            self._move_to(place)
        elif lesson.index:
            self._show(lesson.script, lesson.index - 1)
            scene, ending = self._endings.get(lesson.index - 1, (None, None))
            if ending and scene is lesson.scenes[lesson.index - 1]:
                self._move_to(ending)

    def _move_to(self, place: ScenePlace) -> None:
        self._bench.playback.pause()
        self._last_place = place
        if place.document == self._bench.document:
            self._bench.announce()
        elif place.document.work == self._bench.document.work:
            self._bench.adjust(place.document)
        else:
            self._bench.displacing.emit(place.document)
            self._bench.load(place.document)
