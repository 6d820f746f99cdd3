"""A lesson or a run as one web page, or as PDF slides."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QSize

from perceptron_app.export import sheets
from perceptron_app.export.plot_dialog import chart_name
from perceptron_app.export.web import Picture, Step, WebPage, svg_pieces
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.train.slides import MOST_STEPS
from perceptron_app.i18n import language, tr, wording
from perceptron_app.state.results import Computation, ComputedResults, Result, run_of
from perceptron_app.text.markup import shortened
from perceptron_app.text.typeset import web_html
from perceptron_app.views.exhibits import Card, ChartExhibit, Exhibit, FigureExhibit, listed
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document, Page
from perceptron_engine.lessons.outline import as_typed
from perceptron_engine.lessons.scenes import Beat, Scene, Shown
from perceptron_engine.runs.timeline import Unit

from .key_numbers import subject
from .presses import ScenePlace, places
from .slide import slide_at
from .slide_layout import first_fault, slide_words
from .slide_pictures import slide_pictures
from .stepping import FAR, stepped, steps_left

_TITLE_LETTERS = 190
T = TypeVar("T")

MOST_PRESSES = 1000
"""In one scene."""
_FIGURE, _CHART = QSize(600, 520), QSize(600, 380)
_PICTURE_SCALE = 1.25
"""Makes labels legible when a picture is as narrow as a phone."""


def run_scene(document: Document, unit: Unit, first: int, last: int) -> Scene:
    """These steps of the Train page's run, in its present view."""
    view = document.board.view.but(examined=None)
    board = document.board.but(view=view, cursor=Cursor(unit=unit, count=first, stride=unit), practice=None)
    return _scene(document.but(page=Page.TRAIN, board=board, lesson=None), last - first)


def whole_run_scene(document: Document) -> Scene:
    """The open page from start to end. A long run jumps to its end after the first steps, and says so."""
    if document.page in (Page.TRAIN, Page.LESSONS):
        start = run_scene(document, document.board.cursor.stride, 0, 0).state
        results = ComputedResults(start)
        if problem := results.request(run_of(start.board)).problem:
            raise problem
        end = start.but(board=start.board.but(cursor=start.board.cursor.but(count=None)))
    else:
        results = ComputedResults(document)
        start, end = (stepped(document, results, way) for way in (-FAR, FAR))
    steps = steps_left(start, results) or 0
    if steps < MOST_STEPS:
        return _scene(start, steps)
    shown = MOST_STEPS - 2
    note = tr("Steps {first:,} to {last:,} of this long run are left out.", first=shown + 1, last=steps - 1)
    scene = _scene(start, shown)
    first = replace(scene.beats[0], text={language(): note})
    return replace(scene, beats=(first, Beat(state=end, shown=first.shown)))


def _scene(state: Document, steps: int) -> Scene:
    title = shortened(subject(state), _TITLE_LETTERS)  # It may be a file's name, which nobody can edit here.
    beat = Beat(state=state, steps=steps, shown=Shown(plot=True, card=True, tab=True))
    return Scene(title={language(): as_typed(title)}, beats=(beat,))


class TakeHomeReason(Reason):
    TOO_MANY_PRESSES = "Scene {number} takes more than {most:,} presses, which is too many to export."
    FAULTY_FORMULA = "Scene {number} has a faulty formula, so nothing was exported: {fault}"


class _CancellableResults(ComputedResults):
    """Calls `check` all through a computation, so that it can be stopped."""

    def __init__(self, document: Document, check: Callable[[], None]) -> None:
        super().__init__(document)
        self.check = check

    def for_document(self, document: Document) -> "_CancellableResults":
        results = _CancellableResults(document, self.check)
        results._finished = self._finished
        return results

    def request(self, computation: Computation[T]) -> Result[T]:
        return super().request(replace(computation, work=lambda _: computation.work(self)))

    def report(self, share: float) -> None:
        self.check()

    def offer(self, partial: Callable[[], Any]) -> None:
        """Only finished results are exported."""


class _Stop(NamedTuple):
    """A place in a lesson, and the place that the next press leads to within its scene."""

    number: int
    scene: Scene
    place: ScenePlace
    following: ScenePlace | None
    results: _CancellableResults


def _stops(scenes: Sequence[Scene], progress: Progress) -> Iterator[_Stop]:
    share = 0.0
    results = _CancellableResults(Document(), lambda: progress(share))
    for number, scene in enumerate(scenes, 1):
        scene_places: list[ScenePlace] = []
        for place in places(scene, results):
            scene_places.append(place)
            if len(scene_places) > MOST_PRESSES + 1:
                raise Refusal(TakeHomeReason.TOO_MANY_PRESSES, number=number, most=MOST_PRESSES)
        for done, (place, following) in enumerate(zip(scene_places, [*scene_places[1:], None], strict=True)):
            share = (number - 1 + done / len(scene_places)) / len(scenes)
            progress(share)
            yield _Stop(number, scene, place, following, results.for_document(place.document))


def take_home(
    title: str, scenes: Sequence[Scene], suffix: str, window: WindowThread, progress: Progress
) -> bytes:
    """The file's content. `suffix` is .html or .pdf."""
    for number, scene in enumerate(scenes, 1):
        if fault := window.call(partial(first_fault, scene), partial(progress, 0)):
            raise Refusal(TakeHomeReason.FAULTY_FORMULA, number=number, fault=fault)
    if suffix == ".pdf":
        return _slides(title, scenes, window, progress)
    page = WebPage(title)
    pictures: list[Picture] = []
    cards: list[str] = []
    last: _Stop | None = None
    for stop in _stops(scenes, progress):
        is_new_scene = last is None or last.number != stop.number
        if is_new_scene:
            page.begin_scene()
        if last is None or is_new_scene or not _shows_the_same(stop.scene, last.place, stop.place):
            image, exhibits = _exhibits(stop)
            cards = [each.html for each in exhibits if isinstance(each, Card)]
            pictures = _pictures(stop, image, exhibits, window)
        page.add(_step(stop, pictures, cards, window))
        last = stop
    return page.content()


def _shows_the_same(scene: Scene, one: ScenePlace, other: ScenePlace) -> bool:
    return one.document == other.document and scene.beats[one.beat].shown == scene.beats[other.beat].shown


def _exhibits(stop: _Stop) -> tuple[bytes, list[Exhibit]]:
    """The imported picture and the exhibits that the slide shows."""
    shown = slide_pictures(stop.scene.beats[stop.place.beat].shown, stop.results)
    return shown.image, listed([*shown.plots, *shown.card, *shown.panel])


def _pictures(stop: _Stop, image: bytes, exhibits: list[Exhibit], window: WindowThread) -> list[Picture]:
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


def _step(stop: _Stop, pictures: list[Picture], cards: list[str], window: WindowThread) -> Step:
    scene, place = stop.scene, stop.place

    def typeset(markdown: str) -> str:
        # The window typesets too, and the typesetter's font is not for two threads at once.
        return window.call(partial(web_html, markdown), stop.results.check) if markdown else ""

    words = slide_words(scene, place, stop.results)
    if cut := words.cut:
        raise Refusal(cut, number=stop.number)
    title, question, answer = map(typeset, (words.title, words.question, words.answer))
    return Step(title, list(map(typeset, words.texts)), question, answer, pictures, cards)


def _has_a_slide(stop: _Stop) -> bool:
    """A place needs no page if the next press only adds words. A question keeps one before its answer."""
    scene, following = stop.scene, stop.following
    if following is None or following.shows_answer or not _shows_the_same(scene, stop.place, following):
        return True
    return not slide_at(scene, following, stop.results).shows_every_beat(sheets.WIDE)


def _slides(title: str, scenes: Sequence[Scene], window: WindowThread, progress: Progress) -> bytes:
    book = sheets.PdfBook(sheets.WIDE, title)

    def add(stop: _Stop) -> None:
        if _has_a_slide(stop):
            number = f"{stop.number} / {len(scenes)}" if len(scenes) > 1 else ""
            slide = slide_at(stop.scene, stop.place, stop.results, number)
            if cut := slide.cut(sheets.WIDE):
                raise Refusal(cut, number=stop.number)
            book.add(slide)

    try:
        for stop in _stops(scenes, progress):
            # Whatever the slide needs is computed here, so that the window's thread only paints.
            _exhibits(stop)
            slide_words(stop.scene, stop.following or stop.place, stop.results)
            window.call(partial(add, stop), stop.results.check)
        return window.call(book.finish, partial(progress, 1))
    finally:
        window.post(book.finish)
