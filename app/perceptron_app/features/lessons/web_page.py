"""A lesson as one web page."""

from base64 import b64encode
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize

from perceptron_app.export.plot_dialog import chart_name
from perceptron_app.export.web import Picture, Step, WebPage, svg_pieces
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.i18n import wording
from perceptron_app.text.typeset import web_html
from perceptron_app.views.exhibits import Card, ChartExhibit, Exhibit, FigureExhibit
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.lessons.scenes import Scene

from .slide_layout import slide_words
from .stops import Stop, exhibits_at, shows_the_same, stops

_FIGURE, _CHART = QSize(600, 520), QSize(600, 380)
_PICTURE_SCALE = 1.25
"""Makes labels legible when a picture is as narrow as a phone."""


def web_page(title: str, scenes: Sequence[Scene], window: WindowThread, progress: Progress) -> bytes:
    page = WebPage(title)
    pictures: list[Picture] = []
    cards: list[str] = []
    last: Stop | None = None
    for stop in stops(scenes, progress):
        is_new_scene = last is None or last.number != stop.number
        if is_new_scene:
            page.begin_scene()
        if last is None or is_new_scene or not shows_the_same(stop.scene, last.place, stop.place):
            image, exhibits = exhibits_at(stop)
            cards = [each.html for each in exhibits if isinstance(each, Card)]
            pictures = _pictures(stop, image, exhibits, window)
        page.add(_step(stop, pictures, cards, window))
        last = stop
    return page.content()


def _pictures(stop: Stop, image: bytes, exhibits: list[Exhibit], window: WindowThread) -> list[Picture]:
    pictures = []
    if image:
        kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
        tag = f'<img alt="" src="data:image/{kind};base64,{b64encode(image).decode()}">'
        pictures.append(Picture(wording(stop.scene.title), [tag]))
    for each in exhibits:
        if isinstance(each, FigureExhibit):
            paint = partial(svg_pieces, each.paint, _FIGURE, _PICTURE_SCALE)
            pictures.append(Picture(each.name, window.call(paint, stop.results.check)))
        elif isinstance(each, ChartExhibit):
            paint = partial(svg_pieces, each.paint, _CHART, 0.9 * _PICTURE_SCALE)
            name = window.call(partial(chart_name, each.make()), stop.results.check)
            pictures.append(Picture(name, window.call(paint, stop.results.check)))
    return pictures


def _step(stop: Stop, pictures: list[Picture], cards: list[str], window: WindowThread) -> Step:
    scene, place = stop.scene, stop.place

    def typeset(markdown: str) -> str:
        # The window typesets too, and the typesetter's font is not for two threads at once.
        return window.call(partial(web_html, markdown), stop.results.check) if markdown else ""

    words = slide_words(scene, place, stop.results)
    if cut := words.cut:
        raise Refusal(cut, number=stop.number)
    title, question, answer = map(typeset, (words.title, words.question, words.answer))
    return Step(title, list(map(typeset, words.texts)), question, answer, pictures, cards)
