"""A scene as a slide: drawn on any painter, or in plain words for screen readers and the speaker."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter, QTransform

from perceptron_app.export.sheets import Drawing
from perceptron_app.features.lessons.scenes.presses import (
    LETTERS,
    Cell,
    Prediction,
    ScenePlace,
    answered_at,
    asks_for_a_line,
    display_at,
)
from perceptron_app.i18n import tr, wording
from perceptron_app.state.results import ComputedResults, Results
from perceptron_app.text.markup import shortened
from perceptron_app.theme import Style
from perceptron_engine.lessons.scenes import Scene

from .blocks import Block, Kind
from .guessed_line import can_show_line, line_words, with_line
from .layout import (
    Cut,
    Layout,
    clipped,
    column_of,
    layout_of,
    overflows_column,
    paint_words,
    slide_words,
    stacked_layout,
    unit_of,
)
from .pagination import Page
from .pictures import GAP, SlidePictures, has_picture, paint_pictures, slide_pictures


@dataclass(frozen=True)
class Slide:
    """A `Drawing` that can tell, for a size, which words it would not show."""

    paint: Drawing
    cut: Callable[[QSize], Cut | None]
    blocks: Callable[[QSize], Page]
    """Those that it shows. New words can push the oldest off."""

    def __call__(self, painter: QPainter, size: QSize, style: Style) -> None:
        self.paint(painter, size, style)


def _has_words(scene: Scene) -> bool:
    return any(wording(beat.text).strip() or beat.question for beat in scene.beats)


def _pictures_at(scene: Scene, place: ScenePlace, results: Results) -> SlidePictures:
    if scene.faults:
        return SlidePictures()
    pictures, prediction = slide_pictures(scene.beats[place.beat].shown, results), place.prediction
    is_asked = asks_for_a_line(scene, place)
    plots = [
        with_line(row, results, prediction.line, is_asked, prediction.held_handles) for row in pictures.plots
    ]
    return pictures._replace(plots=plots)


def places_of_new_words(scene: Scene) -> list[ScenePlace]:
    """The start of each beat, and each answer."""
    places = [ScenePlace(scene.state, beat=beat) for beat in range(len(scene.beats))]
    return [
        *places,
        *(place._replace(shows_answer=True) for place in places if answered_at(scene, place.beat)),
    ]


def drawn_slide(scene: Scene, place: ScenePlace, results: Results, number: str = "") -> Slide:
    """`results` are those of the place's document. Later changes do not affect the drawing."""
    display = display_at(scene, place)
    words, pictures = slide_words(scene, place, results), _pictures_at(scene, place, results)
    has_words = _has_words(scene)
    # A card goes under the words only if it can stay there for as long as it is shown.
    alike = [each for each in places_of_new_words(scene) if display_at(scene, each) == display]
    may_move = pictures.split() or pictures.lies_flat
    beside_these = [slide_words(scene, each, None) for each in alike] if may_move else []

    def holds_words(layout: Layout) -> bool:
        return not any(overflows_column(each, layout) for each in (words, *beside_these))

    def moves_question(whole: Layout, shorter: Layout) -> bool:
        """Whether a picture that arrives under an open question would push its words off."""
        arrives = display != display_at(scene, ScenePlace(scene.state))
        return arrives and any(
            column_of(each, whole).blocks[:1] != column_of(each, shorter).blocks[:1]
            for each in beside_these
            if each.flow.follows_question
        )

    def arranged(size: QSize) -> tuple[Layout, list[tuple[SlidePictures, QRectF]]]:
        unit = unit_of(size)
        layout = layout_of(QSizeF(size) / unit, has_picture(scene), has_words, pictures.is_wide)
        may_stack = pictures.lies_flat and has_words
        stacked = stacked_layout(QSizeF(size) / unit, [words, *beside_these]) if may_stack else None
        if stacked and holds_words(stacked):
            layout = stacked
        parts = [(pictures, layout.picture)]
        if has_words and (halves := pictures.split()):
            free = (
                layout.column.height()
                - max(column_of(each, layout).height for each in beside_these)
                - 2 * GAP
            )
            shorter, under = layout.shortened(halves[1].height_under_words(layout.column.width(), free))
            if holds_words(shorter) and not moves_question(layout, shorter):
                layout, parts = shorter, [(halves[0], layout.picture), (halves[1], under)]
        elif not has_words and (halves := pictures.side_by_side()):
            layout = layout_of(QSizeF(size) / unit, is_wide=pictures.is_wide, has_picture=True)
            parts = [(halves[0], layout.picture), (halves[1], layout.column)]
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
        paint_words(words, number, layout, place.prediction, painter, style.colours)
        painter.restore()

    return Slide(
        paint,
        lambda size: words.cut or clipped(words, arranged(size)[0]),
        lambda size: column_of(words, arranged(size)[0]).blocks,
    )


def slide_at(scene: Scene, place: ScenePlace, results: ComputedResults, number: str = "") -> Slide:
    """The scene at one of its places. Pass the same `results` to reuse its runs."""
    return drawn_slide(scene, place, results.for_document(place.document), number)


def block_words(block: Block, prediction: Prediction) -> str:
    if block.kind is not Kind.CHOICE:
        return block.markdown
    words = f"{LETTERS[block.choice]}. {block.markdown}"
    first, second = (prediction.hands.get(Cell(vote, block.choice)) for vote in (0, 1))
    if second is not None:
        words = tr("{choice} (hands: {first}, then {second})", choice=words, first=first or 0, second=second)
    elif first is not None:
        words = tr("{choice} (hands: {first})", choice=words, first=first)
    return tr("Correct: {choice}", choice=words) if block.is_ticked else words


def guess_words(scene: Scene, place: ScenePlace) -> list[str]:
    line, is_asked = place.prediction.line, asks_for_a_line(scene, place)
    if not can_show_line(place.document):
        return []
    if line is None:
        return [tr("Our line has not been placed yet.")] if is_asked else []
    first, second = (f"({u:g}, {v:g})".replace("-", "−") for u, v in line)
    through = tr("It passes through {first} and {second}.", first=first, second=second)
    return [line_words(line, place.document.board), through]


def plain_words(scene: Scene, place: ScenePlace, results: Results) -> str:
    words = slide_words(scene, place, results)
    blocks = (block_words(block, place.prediction) for block in words.column_in(words.flow.room))
    parts = (words.title, *blocks, *words.faults, *guess_words(scene, place))
    return re.sub(r"\*\*(.+?)\*\*", r"\1", shortened("\n".join(filter(None, parts)), 5000))
