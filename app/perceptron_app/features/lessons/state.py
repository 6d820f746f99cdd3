"""Plays a lesson. The user's own work waits aside until it ends."""

from typing import NamedTuple

from perceptron_app.i18n import language, tr
from perceptron_app.state.history import History
from perceptron_app.state.open_file import OpenFile
from perceptron_app.state.presets import shipped_lesson
from perceptron_app.state.workbench import FeatureState, LessonMode, Workbench
from perceptron_engine.document.document import Document, Page, Scene
from perceptron_resources import lesson_paths

from . import stepping
from .presses import ScenePlace, pressed, pressed_back


class _OwnWork(NamedTuple):
    document: Document
    history: History


class Lesson(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._aside: _OwnWork | None = None
        self.scenes: tuple[Scene, ...] = ()
        self.index = 0
        self._last_place = ScenePlace(bench.document)
        self._endings: dict[int, tuple[Scene, ScenePlace]] = {}
        """Where the clicker left each scene, for Back to return to."""
        self.chosen: tuple[str | None, int] | None = None
        """The scene picked on the Lessons page: its lesson's name (None for one's own), and its place."""
        self._left_at: Document | None = None
        bench.turning.connect(self._turn_to)
        bench.presenting_began.connect(self._present)

    @property
    def is_on(self) -> bool:
        return self._aside is not None

    @property
    def is_exploring(self) -> bool:
        return self._bench.lesson_mode is LessonMode.EXPLORING

    @property
    def scene(self) -> Scene | None:
        """The scene on stage."""
        return self.scenes[self.index] if self.is_on and not self.is_exploring else None

    @property
    def shows_answer(self) -> bool:
        return self._last_place.shows_answer

    @property
    def own(self) -> Document:
        """The user's own document, which is what gets saved."""
        return self._aside.document if self._aside else self._bench.document

    @property
    def own_history(self) -> History:
        return self._aside.history if self._aside else self._bench.history

    @property
    def has_experiment(self) -> bool:
        return self.is_on and all(
            self._bench.document.work != state.work for state in self.scenes[self.index].states
        )

    def set_own_scenes(self, scenes: tuple[Scene, ...], gesture: object = None) -> None:
        if self._aside:
            if self.scenes is self.own.scenes:  # The lesson being played is the one being added to.
                self.scenes = scenes if len(scenes) > self.index else self.scenes
            self._aside.history.record(self.own, gesture, is_load=False)
            self._aside = self._aside._replace(document=self.own.but(scenes=scenes))
            self._bench.announce()
        else:
            self._bench.edit(self.own.but(scenes=scenes), gesture)

    def start(self, scenes: tuple[Scene, ...], index: int = 0) -> None:
        if self._aside:
            self._bench.displacing.emit(scenes[index].state)
        else:
            self._aside = _OwnWork(self._bench.document, self._bench.history)
            self._bench.history = History()
        self.scenes, self._endings = scenes, {}
        self._show(index)

    def _turn_to(self, page: Page) -> None:
        if page is Page.LESSONS:
            self.stop()

    def _present(self) -> None:
        """Start the chosen scene, if presenting begins on the Lessons page."""
        if self._bench.document.page is not Page.LESSONS:
            return
        name, place = self.chosen or (None, 0)
        scenes = shipped_lesson(name).scenes if name else self.own.scenes
        scenes = scenes or shipped_lesson(next(iter(lesson_paths()))).scenes
        self.start(scenes, min(max(0, place), len(scenes) - 1))

    def stop(self) -> None:
        if aside := self._aside:
            bench, had_experiment, experiment = self._bench, self.has_experiment, self._bench.document
            bench.displacing.emit(aside.document)
            bench.history.file = aside.history.file  # So that its name is right during the load.
            self._aside, bench.lesson_mode = None, LessonMode.OFF
            bench.load(aside.document)
            bench.history = aside.history
            if had_experiment:
                scenes = aside.document.scenes
                file = aside.history.file if scenes else OpenFile()
                bench.history.offer_redo(experiment.but(scenes=scenes), file)
                bench.told.emit(tr("Your own work is back. Redo brings back what you changed in the lesson."))
            bench.announce()

    def go_to(self, index: int) -> None:
        self._bench.displacing.emit(self.scenes[index].state)
        self._show(index)

    def _show(self, index: int) -> None:
        self.index, self._last_place = index, ScenePlace(self.scenes[index].state)
        self._bench.lesson_mode = LessonMode.ON_STAGE
        self._bench.load(self.scenes[index].state)

    def explore(self) -> None:
        self._bench.lesson_mode, self._left_at = LessonMode.EXPLORING, self._bench.document
        self._bench.announce()

    def come_back(self) -> None:
        """Return to the scene, at the step where it was left."""
        document = self._left_at or self.scenes[self.index].state
        self._bench.displacing.emit(document)
        self._bench.lesson_mode = LessonMode.ON_STAGE
        self._bench.load(document)

    def forward(self) -> None:
        """Take the scene's next step, or else show its answer, or else go to the next scene."""
        if place := pressed(self.scenes[self.index], self.place, self._bench):
            self._move_to(place)
        elif self.index + 1 < len(self.scenes):
            self._endings[self.index] = (self.scenes[self.index], self._last_place)
            self.go_to(self.index + 1)
        else:
            self._bench.told.emit(tr("That was the last scene."))

    def back(self) -> None:
        if place := pressed_back(self.place, self._bench):
            self._move_to(place)
        elif self.index:
            self.go_to(self.index - 1)
            scene, ending = self._endings.get(self.index, (None, None))
            if ending and scene is self.scenes[self.index]:
                self._move_to(ending)

    @property
    def place(self) -> ScenePlace:
        """The place in the scene, using the document on screen, which the lecturer may have changed."""
        return self._last_place._replace(document=self._bench.document)

    def _move_to(self, place: ScenePlace) -> None:
        self._bench.playback.pause()
        self._last_place = place
        if place.document.work == self._bench.document.work:
            self._bench.adjust(place.document)
        else:
            self._bench.displacing.emit(place.document)
            self._bench.load(place.document)

    def add_scene(self) -> None:
        """Add the present state as the last scene of the user's own lesson."""
        number = len(self.own.scenes) + 1
        self.set_own_scenes(
            (
                *self.own.scenes,
                self.capture(Scene(title={language(): tr("Scene {number}", number=number)}, is_typeset=True)),
            )
        )
        self._bench.told.emit(tr("Added scene {number}. Write its text on the Lessons page.", number=number))

    def capture(self, scene: Scene) -> Scene:
        """The scene with the present state, set to step to the end of a short run."""
        bench = self._bench
        page = bench.last_page if bench.document.page is Page.LESSONS else bench.document.page
        state = bench.document.but(board=bench.board.with_practice(None), page=page, scenes=())
        left = stepping.steps_left(state, bench) or 0
        return scene.but(state=state, steps=left if left <= 20 else 5)


def shows_slide(bench: Workbench) -> bool:
    scene = Lesson.of(bench).scene
    return scene is not None and scene.is_typeset
