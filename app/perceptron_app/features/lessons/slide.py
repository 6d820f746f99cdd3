"""Draws a scene on any painter, from a document and its results."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter, QTransform

from perceptron_app.export.sheets import Drawing, slide_style
from perceptron_app.i18n import wording
from perceptron_app.plot.rich_text import laid_out, paint_fitted
from perceptron_app.state.results import ComputedResults, Results
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import Display
from perceptron_engine.document.document import Scene

from .presses import ScenePlace, display_at
from .slide_layout import (
    LINES,
    NARROWEST,
    Cut,
    Layout,
    clipped,
    column_of,
    layout_of,
    paint_words,
    scene_words,
    shown_column,
    slide_words,
    stacked_layout,
    unit_of,
)
from .slide_pictures import SlidePictures, card_stands_alone, page_exhibits, paint_pictures, slide_pictures

_PLAIN_SCALE = 0.9
_LEAST_SHARE = 0.25
"""Words that are not typeset shrink to fit. Below this share of their size, they count as lost."""


@dataclass(frozen=True)
class Slide:
    """A `Drawing` that can tell, for a size, which words it would not show."""

    paint: Drawing
    cut: Callable[[QSize], Cut | None]
    shows_every_beat: Callable[[QSize], bool] = lambda size: True
    """New words can push the oldest off."""

    def __call__(self, painter: QPainter, size: QSize, style: Style) -> None:
        self.paint(painter, size, style)


def _word_areas(size: QSize, style: Style) -> tuple[QRectF, QRectF]:
    """For the title and the body of a scene that is not typeset."""
    margin = style.px(14)
    title = QRectF(margin, margin, size.width() - 2 * margin, style.px(30))
    return title, QRectF(margin, title.bottom(), title.width(), style.px(84))


def scene_slide(scene: Scene, shows_answer: bool, results: Results, display: Display) -> Slide:
    """The scene's words above the pictures of `results.document`. Later changes do not affect it."""
    words, exhibits = scene_words(scene, shows_answer, results), page_exhibits(results, display)

    def paint(painter: QPainter, size: QSize, page_style: Style) -> None:
        style = page_style.scaled(_PLAIN_SCALE)
        title, body = _word_areas(size, style)
        paint_fitted(painter, words.title, style, title)
        paint_fitted(painter, words.body, style, body)
        margin, top = round(body.left()), round(body.bottom()) + style.px(6)
        exhibits.paint(painter, QRect(margin, top, round(body.width()), size.height() - margin - top), style)

    def cut(size: QSize) -> Cut | None:
        style = slide_style(size).scaled(_PLAIN_SCALE)
        _, body = _word_areas(size, style)
        needed = laid_out(words.body, style.scaled(_LEAST_SHARE), body.width()).size()
        return words.cut or (Cut.TOO_TALL if needed.height() > body.height() else None)

    return Slide(paint, cut)


def _has_words(scene: Scene) -> bool:
    texts = (scene.text, scene.question, scene.answer, *(beat.text for beat in scene.beats))
    return any(wording(text).strip() for text in texts)


def _has_picture(scene: Scene) -> bool:
    """At any beat, so that the words keep their place when a panel arrives."""
    has_panel = scene.shows_panel or any(beat.shows_panel for beat in scene.beats)
    return scene.shows_picture or has_panel or card_stands_alone(scene)


def _wordings(scene: Scene) -> list[ScenePlace]:
    """A place for each change of the words."""
    places = [ScenePlace(scene.state, beats_shown=shown) for shown in range(len(scene.beats) + 1)]
    return [*places, places[-1]._replace(shows_answer=True)]


def drawn_slide(scene: Scene, place: ScenePlace, results: Results, number: str = "") -> Slide:
    """`results` are those of the place's document. Later changes do not affect the drawing."""
    display = display_at(scene, place)
    if not scene.is_typeset:
        return scene_slide(scene, place.shows_answer, results, display)
    words, pictures = slide_words(scene, place, results), slide_pictures(scene, results, display)
    has_picture, has_words = _has_picture(scene), _has_words(scene)
    # A card goes under the words only if it can stay there for as long as it is shown.
    alike = [each for each in _wordings(scene) if display_at(scene, each) == display]
    may_move = pictures.split() or pictures.lies_flat
    beside_these = [slide_words(scene, each, None) for each in alike] if may_move else []

    def arranged(size: QSize) -> tuple[Layout, list[tuple[SlidePictures, QRectF]]]:
        unit = unit_of(size)
        layout = layout_of(QSizeF(size) / unit, has_picture, has_words, pictures.is_wide)
        stacked = stacked_layout(QSizeF(size) / unit) if pictures.lies_flat and has_words else None
        if stacked and not any(column_of(each, stacked).is_too_tall for each in beside_these):
            layout = stacked
        parts = [(pictures, layout.picture)]
        if has_words and (halves := pictures.split()):
            shorter, under = layout.shortened(halves[1].height_under_words(layout.column.width()))
            if not any(column_of(each, shorter).is_too_tall for each in beside_these):
                layout, parts = shorter, [(halves[0], layout.picture), (halves[1], under)]
        return layout, parts

    def paint(painter: QPainter, size: QSize, style: Style) -> None:
        unit, (layout, parts) = unit_of(size), arranged(size)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for part, area in parts:
            if not part.is_empty:
                pixels = QTransform.fromScale(unit, unit).mapRect(area)
                paint_pictures(part, painter, pixels, replace(style, scale=unit))
        painter.scale(unit, unit)
        paint_words(words, number, layout, painter, style.colours)
        painter.restore()

    def shows_every_beat(size: QSize) -> bool:
        column, _ = shown_column(words, arranged(size)[0])
        return len(column.texts) == len(words.texts)

    return Slide(paint, lambda size: words.cut or clipped(words, arranged(size)[0]), shows_every_beat)


def slide_at(scene: Scene, place: ScenePlace, results: ComputedResults, number: str = "") -> Slide:
    """The scene at one of its places. Pass the same `results` to reuse its runs."""
    return drawn_slide(scene, place, results.for_document(place.document), number)


def overflows(scene: Scene) -> bool:
    """Whether the words of one press cannot fit a 4:3 slide, the narrowest. Nothing is computed for facts."""
    if not scene.is_typeset:
        return False
    layout = layout_of(QSizeF(NARROWEST, LINES), _has_picture(scene))
    return any(column_of(slide_words(scene, place, None), layout).overflows for place in _wordings(scene))
