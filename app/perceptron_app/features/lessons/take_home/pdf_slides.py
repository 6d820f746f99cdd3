"""A lesson as PDF slides."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from perceptron_app.export import sheets
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.scenes.presses import ScenePlace
from perceptron_app.features.lessons.slides.layout import slide_words
from perceptron_app.features.lessons.slides.slide import slide_at
from perceptron_app.i18n import wording
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.lessons.scenes import Scene

from .stops import Stop, exhibits_at, shows_the_same, stops


def _has_a_slide(stop: Stop, place: ScenePlace) -> bool:
    """A place needs no page if the next press only adds words. A question keeps one before its answer."""
    scene, following = stop.scene, stop.following
    if following is None or following.shows_answer or not shows_the_same(scene, place, following):
        return True
    now, then = (slide_at(scene, each, stop.results).blocks(sheets.WIDE) for each in (place, following))
    is_repeated = now == then and following.beat > place.beat and wording(scene.beats[following.beat].text)
    return bool(is_repeated) or not Counter(now) <= Counter(then)


def _printed_places(stop: Stop, before: Stop | None) -> list[ScenePlace]:
    """One for each page of new words. Steps show only the last."""
    place, words = stop.place, slide_words(stop.scene, stop.place, stop.results)
    *earlier, last = (place._replace(page=page) for page, _ in enumerate(words.pages()))
    is_step = (
        before is not None
        and (before.number, before.place.beat) == (stop.number, place.beat)
        and not place.shows_answer
    )
    return ([] if is_step else earlier) + ([last] if _has_a_slide(stop, last) else [])


def pdf_slides(title: str, scenes: Sequence[Scene], window: WindowThread, progress: Progress) -> bytes:
    book = sheets.PdfBook(sheets.WIDE, title)

    def add(stop: Stop, place: ScenePlace) -> None:
        number = f"{stop.number} / {len(scenes)}" if len(scenes) > 1 else ""
        slide = slide_at(stop.scene, place, stop.results, number)
        if cut := slide.cut(sheets.WIDE):
            raise Refusal(cut, number=stop.number)
        book.add(slide)

    before = None
    try:
        for stop in stops(scenes, progress):
            # Whatever the slide needs is computed here, so that the window's thread only paints.
            exhibits_at(stop)
            slide_words(stop.scene, stop.following or stop.place, stop.results)
            for place in window.call(partial(_printed_places, stop, before), stop.results.check):
                window.call(partial(add, stop, place), stop.results.check)
            before = stop
        return window.call(book.finish, partial(progress, 1))
    finally:
        window.post(book.finish)
