"""Moves through a lesson as the clicker is pressed."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from perceptron_app.features.lessons.scenes.presses import (
    Cell,
    Handles,
    Prediction,
    ScenePlace,
    pressed,
    pressed_back,
)
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.lessons.scenes import Beat, Scene, Script


class Holding(NamedTuple):
    handles: tuple[int, ...]


class Browsing(NamedTuple):
    scene: int


Task = Cell | Holding | Browsing
"""What the keys are doing: typing a count, moving the class's line, or choosing in the overview."""


def _has_question(beat: Beat) -> bool:
    return beat.question is not None


def _wants_line(beat: Beat) -> bool:
    return beat.asks_for_a_line


def _continued(scene: Scene, place: ScenePlace, results: Results) -> ScenePlace | None:
    """The next page of the words, or else what `pressed` gives. `results` are those of the place."""
    from perceptron_app.features.lessons.slides.layout import slide_words

    if slide_words(scene, place, results).continues:
        return place._replace(page=place.page + 1)
    following = pressed(scene, place, results)
    if following and following.shows_answer != place.shows_answer:
        return following._replace(page=0)
    return following


def _continued_back(scene: Scene, place: ScenePlace, results: Results) -> ScenePlace | None:
    from perceptron_app.features.lessons.slides.layout import slide_words

    if place.page and (place.shows_answer or not place.steps_taken):
        return place._replace(page=place.page - 1)
    earlier = pressed_back(place, results)
    if earlier and place.shows_answer:
        return earlier._replace(page=len(list(slide_words(scene, earlier, results).pages())) - 1)
    return earlier


class Lesson(FeatureState):
    """Which lesson and scene are playing is part of the workbench's mode."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._last_place = ScenePlace(bench.document)
        self._endings: dict[int, tuple[Scene, ScenePlace]] = {}
        """Where the clicker left each scene, for Back to return to."""
        self._hands: dict[tuple[int, int], Mapping[Cell, int]] = {}
        self._lines: dict[tuple[int, int], Handles] = {}
        """Both by the scene and the beat that asked."""
        self.task: Task | None = None
        self.typed = ""
        """The digits so far, of a count or else of a scene's number."""

    @property
    def place(self) -> ScenePlace:
        """The place in the scene, using the document on screen, which the lecturer may have changed."""
        prediction = Prediction(
            self._hands.get(self._asking(_has_question), {}),
            self._lines.get(self._asking(_wants_line)),
            self.task if isinstance(self.task, Cell) else None,
            self.task.handles if isinstance(self.task, Holding) else (),
        )
        return self._last_place._replace(document=self._bench.document, prediction=prediction)

    def _asking(self, asks: Callable[[Beat], bool]) -> tuple[int, int]:
        """The scene, and its newest beat that asks in this way."""
        lesson = self._bench.mode.lesson
        beats = lesson.scene.beats[: self._last_place.beat + 1] if lesson else ()
        newest = max((place for place, beat in enumerate(beats) if asks(beat)), default=-1)
        return lesson.index if lesson else -1, newest

    @property
    def following(self) -> ScenePlace | None:
        """Where the next press leads within the scene."""
        lesson = self._bench.mode.lesson
        return _continued(lesson.scene, self.place, self._bench) if lesson else None

    @property
    def is_at_end(self) -> bool:
        lesson = self._bench.mode.lesson
        return lesson is not None and lesson.index + 1 == len(lesson.scenes) and self.following is None

    @property
    def is_taking_keys(self) -> bool:
        return self.task is not None or bool(self.typed)

    def start(self, script: Script, index: int = 0) -> None:
        self._endings, self._hands, self._lines = {}, {}, {}
        self._show(script, index)

    def jump_to(self, index: int) -> None:
        if lesson := self._bench.mode.lesson:
            self._show(lesson.script, index)

    def take_up(self, task: Task | None, page: int | None = None) -> None:
        self.task = task
        if page is not None:
            self._last_place = self._last_place._replace(page=page)
        self.show_typed("")

    def show_typed(self, digits: str) -> None:
        self.typed = digits
        self._bench.announce()

    def note_hands(self, hands: Mapping[Cell, int]) -> None:
        self._hands[self._asking(_has_question)] = hands
        self._bench.announce()

    def note_line(self, line: Handles) -> None:
        if line[0] != line[1] and (asking := self._asking(_wants_line))[1] >= 0:
            self._lines[asking] = line
            self._bench.announce()

    def _show(self, script: Script, index: int) -> None:
        self._last_place, self.task, self.typed = ScenePlace(script.scenes[index].state), None, ""
        self._bench.show_scene(script, index)

    def forward(self) -> None:
        """Take the scene's next step, or else show its answer, or else go to the next scene."""
        if (lesson := self._bench.mode.lesson) is None:
            return
        if place := self.following:
            self._move_to(place)
        elif lesson.index + 1 < len(lesson.scenes):
            self._endings[lesson.index] = (lesson.scene, self._last_place)
            self._show(lesson.script, lesson.index + 1)

    def back(self) -> None:
        if (lesson := self._bench.mode.lesson) is None:
            return
        if place := _continued_back(lesson.scene, self.place, self._bench):
            self._move_to(place)
        elif lesson.index:
            self._show(lesson.script, lesson.index - 1)
            scene, ending = self._endings.get(lesson.index - 1, (None, None))
            if ending and scene is lesson.scenes[lesson.index - 1]:
                self._move_to(ending)

    def _move_to(self, place: ScenePlace) -> None:
        self._bench.playback.pause()
        self._last_place, self.task, self.typed = place, None, ""
        if place.document == self._bench.document:
            self._bench.announce()
        elif place.document.work == self._bench.document.work:
            self._bench.adjust(place.document)
        else:
            self._bench.displacing.emit(place.document)
            self._bench.load(place.document)
