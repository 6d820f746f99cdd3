"""What the clicker does within a scene, as pure functions."""

from collections.abc import Iterator
from typing import NamedTuple

from perceptron_app.state.results import Results
from perceptron_app.views.exhibits import Display
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import Document, Page, Scene

from .stepping import stepped, steps_left


class ScenePlace(NamedTuple):
    document: Document
    steps_taken: int = 0
    """Since the last beat."""
    shows_answer: bool = False
    beats_shown: int = 0
    before_beat: "ScenePlace | None" = None
    """Where Back leads from the start of the last beat."""


def pressed(scene: Scene, place: ScenePlace, results: Results) -> ScenePlace | None:
    """The place after one press: steps, then each beat with its steps, then the answer. None at the end."""
    document, shown = place.document, place.beats_shown
    if document.page is Page.TRAIN and document.board.cursor.is_testing:  # The second half of one step.
        return place._replace(document=stepped(document, results, 1))
    steps = scene.beats[shown - 1].steps if shown else scene.steps
    if place.steps_taken < steps and steps_left(document, results) != 0:
        return place._replace(document=stepped(document, results, 1), steps_taken=place.steps_taken + 1)
    if shown < len(scene.beats):
        return ScenePlace(scene.beats[shown].state or document, beats_shown=shown + 1, before_beat=place)
    if any(scene.answer.values()) and not place.shows_answer:
        return place._replace(shows_answer=True)
    return None


def pressed_back(place: ScenePlace, results: Results) -> ScenePlace | None:
    """The place after one press of Back. None at the start of the scene."""
    if place.shows_answer:
        return place._replace(shows_answer=False)
    if place.steps_taken:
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


def place_at_beat(scene: Scene, beats: int) -> ScenePlace:
    """With that many beats shown and no steps taken, which needs no results."""
    states = [scene.state, *(beat.state for beat in scene.beats[:beats] if beat.state)]
    return ScenePlace(states[-1], beats_shown=beats)


def texts_at(scene: Scene, place: ScenePlace) -> list[Text]:
    """The scene's text, and that of each beat so far."""
    return [scene.text, *(beat.text for beat in scene.beats[: place.beats_shown])]


def asks_at(scene: Scene, place: ScenePlace) -> bool:
    """The question comes with the last beat."""
    return place.beats_shown == len(scene.beats)


def display_at(scene: Scene, place: ScenePlace) -> Display:
    card, panel = scene.shows_card, scene.shows_panel
    for beat in scene.beats[: place.beats_shown]:
        card = card if beat.shows_card is None else beat.shows_card
        panel = panel if beat.shows_panel is None else beat.shows_panel
    return Display(card=card, panel=panel)
