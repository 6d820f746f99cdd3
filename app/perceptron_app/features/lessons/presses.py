"""What the clicker does within a scene, as pure functions."""

from typing import NamedTuple

from perceptron_app.state.results import Results
from perceptron_engine.document.document import Document, Page, Scene

from .stepping import stepped, steps_left


class ScenePlace(NamedTuple):
    document: Document
    steps_taken: int = 0
    shows_answer: bool = False


def pressed(scene: Scene, place: ScenePlace, results: Results) -> ScenePlace | None:
    """The place after one press: the scene's steps come first, then its answer. None if it is over."""
    document = place.document
    if document.page is Page.TRAIN and document.board.cursor.is_testing:  # The second beat of one step.
        return place._replace(document=stepped(document, results, 1))
    if place.steps_taken < scene.steps and steps_left(document, results) != 0:
        return place._replace(document=stepped(document, results, 1), steps_taken=place.steps_taken + 1)
    if any(scene.answer.values()) and not place.shows_answer:
        return place._replace(shows_answer=True)
    return None


def pressed_back(place: ScenePlace, results: Results) -> ScenePlace | None:
    """The place after one press of Back. None at the start of the scene."""
    if place.shows_answer:
        return place._replace(shows_answer=False)
    if place.steps_taken:
        return ScenePlace(stepped(place.document, results, -1), place.steps_taken - 1)
    return None


def after_presses(scene: Scene, presses: int, results: Results) -> ScenePlace:
    """The place after that many presses from the scene's start, stopping at its end."""
    place = ScenePlace(scene.state)
    for _ in range(presses):
        following = pressed(scene, place, results)
        if following is None:
            break
        place = following
    return place
