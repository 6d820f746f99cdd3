"""The presses of a scene on slides, where words that do not fit take presses of their own."""

from perceptron_app.state.results import Results
from perceptron_engine.lessons.scenes import Scene

from .presses import ScenePlace, pressed, pressed_back
from .slide_layout import slide_words


def continued(scene: Scene, place: ScenePlace, results: Results) -> ScenePlace | None:
    """The next page of the words, or else what `pressed` gives. `results` are those of the place."""
    if slide_words(scene, place, results).continues:
        return place._replace(page=place.page + 1)
    following = pressed(scene, place, results)
    if following and following.shows_answer != place.shows_answer:
        return following._replace(page=0)
    return following


def continued_back(scene: Scene, place: ScenePlace, results: Results) -> ScenePlace | None:
    if place.page and (place.shows_answer or not place.steps_taken):
        return place._replace(page=place.page - 1)
    earlier = pressed_back(place, results)
    if earlier and place.shows_answer:
        return earlier._replace(page=len(list(slide_words(scene, earlier, results).pages())) - 1)
    return earlier
