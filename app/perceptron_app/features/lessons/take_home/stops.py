"""Walks through a lesson press by press, for its exports."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from perceptron_app.features.lessons.scenes.presses import ScenePlace, places
from perceptron_app.features.lessons.slides.pictures import slide_pictures
from perceptron_app.state.results import ComputedResults
from perceptron_app.views.exhibits import Exhibit, listed
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.document.document import Document
from perceptron_engine.lessons.scenes import Scene

T = TypeVar("T")
MOST_PRESSES = 1000
"""In one scene."""


class StopsReason(Reason):
    TOO_MANY_PRESSES = "Scene {number} takes more than {most:,} presses, which is too many to export."


class Stop(NamedTuple):
    """A place in a lesson, and the place that the next press leads to within its scene."""

    number: int
    scene: Scene
    place: ScenePlace
    following: ScenePlace | None
    results: ComputedResults


def stops(scenes: Sequence[Scene], progress: Progress) -> Iterator[Stop]:
    share = 0.0
    results = ComputedResults(Document(), lambda: progress(share))
    for number, scene in enumerate(scenes, 1):
        scene_places: list[ScenePlace] = []
        for place in places(scene, results):
            scene_places.append(place)
            if len(scene_places) > MOST_PRESSES + 1:
                raise Refusal(StopsReason.TOO_MANY_PRESSES, number=number, most=MOST_PRESSES)
        for done, (place, following) in enumerate(zip(scene_places, [*scene_places[1:], None], strict=True)):
            share = (number - 1 + done / len(scene_places)) / len(scenes)
            progress(share)
            yield Stop(number, scene, place, following, results.for_document(place.document))


def shows_the_same(scene: Scene, one: ScenePlace, other: ScenePlace) -> bool:
    return one.document == other.document and scene.beats[one.beat].shown == scene.beats[other.beat].shown


def exhibits_at(stop: Stop) -> list[Exhibit]:
    """Those that the slide shows."""
    shown = slide_pictures(stop.scene.beats[stop.place.beat].shown, stop.results)
    return listed([*shown.plots, *shown.card, *shown.panel])
