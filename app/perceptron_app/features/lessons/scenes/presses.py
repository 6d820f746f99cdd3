"""A place in a scene with the class's predictions, and what the clicker does there, as pure functions."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from perceptron_app.state.results import Results
from perceptron_app.views.exhibits import Display
from perceptron_engine.document.document import Document, Page
from perceptron_engine.lessons.scenes import Beat, Question, Scene, Shown

from .stepping import stepped, steps_left

LETTERS = "ABCDEF"
Spot = tuple[float, float]
Handles = tuple[Spot, Spot]
"""Two places in the plane that a line passes through."""


class Cell(NamedTuple):
    """The place of one number of hands."""

    vote: int
    """0 before the discussion, and 1 after it."""
    choice: int


class Prediction(NamedTuple):
    """The class's hands for each choice, and its line."""

    hands: Mapping[Cell, int] = {}
    line: Handles | None = None
    typed_cell: Cell | None = None
    held_handles: tuple[int, ...] = ()
    """Those that the arrow keys move."""

    def has_vote(self, vote: int) -> bool:
        return any(cell.vote == vote for cell in self.hands)

    def total(self, vote: int) -> int:
        return sum(hands for cell, hands in self.hands.items() if cell.vote == vote)


class ScenePlace(NamedTuple):
    document: Document
    steps_taken: int = 0
    """Since the newest beat."""
    shows_answer: bool = False
    beat: int = 0
    """The place of the newest beat, from 0."""
    before_beat: "ScenePlace | None" = None
    """Where Back leads from the start of that beat."""
    page: int = 0
    """Of words that do not fit one slide. Only slides turn it."""
    prediction: Prediction = Prediction()
    began_with_a_step: bool = False
    """Whether the beat brought nothing else, so that its own press took the first step."""


def shows_steps(scene: Scene, place: ScenePlace) -> bool:
    """Steps that nobody could see take no presses."""
    return not scene.faults and scene.beats[place.beat].shown._replace(picture=None) != Shown()


def asks_for_a_line(scene: Scene, place: ScenePlace) -> bool:
    """Until the run moves."""
    return scene.beats[place.beat].asks_for_a_line and not place.steps_taken and not scene.faults


def answered_at(scene: Scene, beat: int) -> Question | None:
    """The question whose answer is due at the end of this beat."""
    is_due = beat + 1 == len(scene.beats) or scene.beats[beat + 1].question is not None
    question = scene.question_at(beat) if is_due else None
    return question if question and question.has_answer else None


def pressed(scene: Scene, place: ScenePlace, results: Results) -> ScenePlace | None:
    """The place after one press: a step, or else an answer that is due, or else a beat. None at the end."""
    document, beat = place.document, scene.beats[place.beat]
    if shows_steps(scene, place):
        if document.page is Page.TRAIN and document.board.cursor.is_testing:  # The rest of one step.
            return place._replace(document=stepped(document, results, 1))
        if place.steps_taken < beat.steps and steps_left(document, results) != 0:
            return place._replace(document=stepped(document, results, 1), steps_taken=place.steps_taken + 1)
    following = scene.beats[place.beat + 1] if place.beat + 1 < len(scene.beats) else None
    if answered_at(scene, place.beat) and not place.shows_answer:
        return place._replace(shows_answer=True)
    if following is None:
        return None
    begun = ScenePlace(_state_of(following, document), beat=place.beat + 1, before_beat=place)
    is_new = following.text or following.question or following.asks_for_a_line
    if not is_new and following.shown == beat.shown and begun.document == document:
        first = pressed(scene, begun, results)
        if first and first.beat == begun.beat and first.steps_taken:
            return first._replace(began_with_a_step=True)
    return begun


def _state_of(beat: Beat, reached: Document) -> Document:
    state = beat.state
    if state is None or not beat.keeps_place:
        return state or reached
    if state.page is Page.MOONS:
        return state.but(moons=state.moons.but(epoch=reached.moons.epoch, update=reached.moons.update))
    if state.page is Page.BAYES:
        return state.but(bayes=state.bayes.but(epoch=reached.bayes.epoch, lines=reached.bayes.lines))
    own, cursor = state.board.cursor, reached.board.cursor
    return state.but(board=state.board.but(cursor=own.but(unit=cursor.unit, count=cursor.count)))


def pressed_back(place: ScenePlace, results: Results) -> ScenePlace | None:
    """The place after one press of Back. None at the start of the scene."""
    if place.shows_answer:
        return place._replace(shows_answer=False)
    if place.steps_taken > place.began_with_a_step:
        return place._replace(
            document=stepped(place.document, results, -1), steps_taken=place.steps_taken - 1
        )
    return place.before_beat


def places(scene: Scene, results: Results) -> Iterator[ScenePlace]:
    """The scene's start, and the place after each press."""
    place: ScenePlace | None = ScenePlace(scene.state)
    while place:
        yield place
        place = pressed(scene, place, results)


def place_at_beat(scene: Scene, beat: int) -> ScenePlace:
    """With no steps taken, which needs no results."""
    states = [scene.state, *(each.state for each in scene.beats[: beat + 1] if each.state)]
    return ScenePlace(states[-1], beat=beat)


def display_at(scene: Scene, place: ScenePlace) -> Display:
    shown = scene.beats[place.beat].shown
    return Display(card=shown.card, panel=shown.tab)
