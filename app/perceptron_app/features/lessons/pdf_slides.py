"""A lesson as PDF slides."""

from collections.abc import Sequence
from functools import partial

from perceptron_app.export import sheets
from perceptron_app.export.window_thread import WindowThread
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.lessons.scenes import Scene

from .slide import slide_at
from .slide_layout import slide_words
from .stops import Stop, exhibits_at, shows_the_same, stops


def _has_a_slide(stop: Stop) -> bool:
    """A place needs no page if the next press only adds words. A question keeps one before its answer."""
    scene, following = stop.scene, stop.following
    if following is None or following.shows_answer or not shows_the_same(scene, stop.place, following):
        return True
    return not slide_at(scene, following, stop.results).shows_every_beat(sheets.WIDE)


def pdf_slides(title: str, scenes: Sequence[Scene], window: WindowThread, progress: Progress) -> bytes:
    book = sheets.PdfBook(sheets.WIDE, title)

    def add(stop: Stop) -> None:
        if _has_a_slide(stop):
            number = f"{stop.number} / {len(scenes)}" if len(scenes) > 1 else ""
            slide = slide_at(stop.scene, stop.place, stop.results, number)
            if cut := slide.cut(sheets.WIDE):
                raise Refusal(cut, number=stop.number)
            book.add(slide)

    try:
        for stop in stops(scenes, progress):
            # Whatever the slide needs is computed here, so that the window's thread only paints.
            exhibits_at(stop)
            slide_words(stop.scene, stop.following or stop.place, stop.results)
            window.call(partial(add, stop), stop.results.check)
        return window.call(book.finish, partial(progress, 1))
    finally:
        window.post(book.finish)
