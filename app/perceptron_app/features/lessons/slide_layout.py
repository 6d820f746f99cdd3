"""A scene's words as rich text, and where they and the pictures go on a slide."""

import re
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from perceptron_app.i18n import wording
from perceptron_app.plot.typeset_page import BLOCK_GAP, TypesetPage, typeset
from perceptron_app.state.results import Results
from perceptron_app.text.markup import shortened
from perceptron_app.text.typeset import drops_words, is_too_long
from perceptron_app.theme import Palette
from perceptron_engine.base.reasons import Reason
from perceptron_engine.document.board import Text
from perceptron_engine.lessons.outline import as_typed
from perceptron_engine.lessons.scenes import Question, Scene

from .facts import with_typeset_facts
from .faults import fault_text
from .presses import ScenePlace, texts_at

LINES, NARROWEST = 720, 960
_MARGIN, _TOP, _BOTTOM, _GUTTER, _PADDING = 36, 92, 38, 30, 16
_TITLE_BOTTOM = _TOP - 4
_TITLE_SIZES, _NUMBER_SIZE, _NUMBER_ROOM = (40, 34, 28, 24), 20, 100
_COLUMN_SIZE, _PAGE_SIZE, _LEAST_SIZE = 26, 30, 16
_WIDEST_STACKED, _WORDS_BELOW = 1100, 160


class Cut(Reason):
    """Why an export of a scene would lack some of its words."""

    TITLE = "The title of scene {number} is too long for its slide, so it cannot be exported. Shorten it."
    TOO_TALL = (
        "The words of scene {number} are too many for its slide, so it cannot be exported. "
        "Spread them over more beats or scenes."
    )
    TOO_WIDE = (
        "Scene {number} has a table or a word that is too wide for its slide, so it cannot be exported."
    )
    TOO_LONG = (
        "Scene {number} has a text of more than 3,000 characters or 60 formulas, so it cannot be exported. "
        "Spread it over more beats or scenes."
    )
    DROPPED = (
        "Scene {number} has a table row with more cells than its header, or lists nested too deeply, "
        "so it cannot be exported. A | starts a new cell, even in a formula."
    )


class SlideWords(NamedTuple):
    """Markdown. Whatever has not arrived yet is empty."""

    title: str
    texts: list[str]
    question: str
    answer: str

    @property
    def cut(self) -> Cut | None:
        """In reading the Markdown, whatever room there is."""
        texts = (self.title, *self.texts, self.question, self.answer)
        if any(map(is_too_long, texts)):
            return Cut.TOO_LONG
        return Cut.DROPPED if any(map(drops_words, texts)) else None


def slide_words(scene: Scene, place: ScenePlace, results: Results | None) -> SlideWords:
    """With no results, facts get a stand-in of a usual length."""

    def filled(text: Text) -> str:
        return with_typeset_facts(wording(text), results).strip()

    question = scene.question_at(place.beat) or Question({})
    choices = [
        f"{letter}. {filled(choice)}" for letter, choice in zip("ABCDEF", question.choices, strict=False)
    ]
    answer = [*(choices[place] for place in question.correct), filled(question.answer)]
    faults = [as_typed(fault_text(fault)) for fault in scene.faults[:3]]
    return SlideWords(
        re.sub(r"^(\d+)([.)] )", r"\1\\\2", filled(scene.title)),  # A numbered title is not a list.
        [words for words in (*map(filled, texts_at(scene, place)), *faults) if words],
        "\n\n".join(filter(None, [filled(question.text), *choices])),
        "\n\n".join(filter(None, answer)) if place.shows_answer else "",
    )


def plain_words(scene: Scene, place: ScenePlace, results: Results) -> str:
    """For screen readers."""
    words = slide_words(scene, place, results)
    return shortened("\n".join(filter(None, (words.title, *words.texts, words.question, words.answer))), 5000)


class Layout(NamedTuple):
    width: float
    picture: QRectF
    column: QRectF
    type_size: int

    def shortened(self, height: float) -> tuple["Layout", QRectF]:
        """With that much of the column's foot set free, and the area freed."""
        freed = self.column.adjusted(0, self.column.height() - height, 0, 0)
        return self._replace(column=self.column.adjusted(0, 0, 0, -height - 10)), freed


def unit_of(size: QSize) -> float:
    """How many pixels of that size make one at 720 lines."""
    return min(size.height() / LINES, size.width() / NARROWEST)


def layout_of(size: QSizeF, has_picture: bool, has_words: bool = True, is_wide: bool = False) -> Layout:
    width = round(size.width())
    body = QRectF(_MARGIN, _TOP, width - 2 * _MARGIN, round(size.height()) - _TOP - _BOTTOM)
    if not has_picture:
        return Layout(width, QRectF(), body, _PAGE_SIZE)
    if not has_words:
        return Layout(width, body, QRectF(body.topRight(), QSizeF(NARROWEST, body.height())), _COLUMN_SIZE)
    column = max(400, round(body.width() * (0.34 if is_wide else 0.4)))
    picture = body.adjusted(0, 0, -column - _GUTTER, 0)
    return Layout(width, picture, body.adjusted(body.width() - column, 0, 0, 0), _COLUMN_SIZE)


def stacked_layout(size: QSizeF) -> Layout | None:
    """The picture above the words. None if the slide is wide enough to have them side by side."""
    if size.width() > _WIDEST_STACKED:
        return None
    whole = layout_of(size, has_picture=False)
    above, below = whole.shortened(_WORDS_BELOW)
    return Layout(whole.width, above.column, below, _COLUMN_SIZE)


class Column(NamedTuple):
    texts: list[TypesetPage]
    """Those that are still on the slide."""
    question: TypesetPage
    answer: TypesetPage
    box_height: float
    is_too_tall: bool

    @property
    def overflows(self) -> bool:
        return self.is_too_tall or any(page.is_too_wide for page in (*self.texts, self.question, self.answer))


def column_of(words: SlideWords, layout: Layout) -> Column:
    """The newest texts that fit above the question. The very newest always stays."""
    width, size, gap = layout.column.width(), layout.type_size, _gap(layout)
    question = typeset(words.question, width - 2 * _PADDING, size, is_bold=True)
    answer = typeset(words.answer, width - 2 * _PADDING, size)
    heights = [page.height for page in (question, answer) if page.height]
    box_height = sum(heights) + 2 * _PADDING + size * BLOCK_GAP * (len(heights) - 1) if heights else 0
    room = layout.column.height() - box_height + (0 if heights else gap)
    is_too_tall = box_height > layout.column.height()
    texts: list[TypesetPage] = []
    for text in reversed(words.texts):
        page = typeset(text, width, size)
        room -= page.height + gap
        if room < 0 and texts:
            break
        is_too_tall |= room < 0
        texts.insert(0, page)
    return Column(texts, question, answer, min(box_height, layout.column.height()), is_too_tall)


def _gap(layout: Layout) -> float:
    return 0.65 * layout.type_size


def shown_column(words: SlideWords, layout: Layout) -> tuple[Column, Layout]:
    """In smaller type where the question's box would cover the newest words."""
    column = column_of(words, layout)
    while column.is_too_tall and column.box_height and layout.type_size > _LEAST_SIZE:
        layout = layout._replace(type_size=layout.type_size - 2)
        column = column_of(words, layout)
    return column, layout


def clipped(words: SlideWords, layout: Layout) -> Cut | None:
    """What `paint_words` would cut off."""
    title, top = _title(words.title, layout)
    if top + title.height > _TITLE_BOTTOM or title.width > layout.width - _MARGIN:
        return Cut.TITLE
    column, _ = shown_column(words, layout)
    if column.is_too_tall:
        return Cut.TOO_TALL
    widths = [page.width for page in column.texts]
    widths += [_PADDING + page.width for page in (column.question, column.answer)]
    return Cut.TOO_WIDE if max(widths) > layout.column.width() + _MARGIN else None


def paint_words(words: SlideWords, number: str, layout: Layout, painter: QPainter, palette: Palette) -> None:
    _paint_heading(words.title, number, layout, painter, palette)
    column, layout = shown_column(words, layout)
    area = layout.column
    painter.setClipRect(area.adjusted(-_PADDING, -_PADDING, _MARGIN, 0))
    top = area.top()
    for page in column.texts:
        page.paint(painter, QPointF(area.left(), top), palette)
        top += page.height + _gap(layout)
    if not column.box_height:
        return
    box = area.adjusted(0, area.height() - column.box_height, 0, 0)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(palette.highlight))
    painter.drawRoundedRect(box, 10, 10)
    corner = box.topLeft() + QPointF(_PADDING, _PADDING)
    column.question.paint(painter, corner, palette)
    if column.question.height:
        corner += QPointF(0, column.question.height + BLOCK_GAP * layout.type_size)
    column.answer.paint(painter, corner, palette, "proof")


def _title(title: str, layout: Layout) -> tuple[TypesetPage, float]:
    """With its top edge."""
    room = layout.width - 2 * _MARGIN - _NUMBER_ROOM
    for size in _TITLE_SIZES:
        page = typeset(title, room, size, is_bold=True)
        if page.height < 2 * size:
            break
    return page, max(8, 50 - page.height / 2)


def _paint_heading(title: str, number: str, layout: Layout, painter: QPainter, palette: Palette) -> None:
    page, top = _title(title, layout)
    painter.setClipRect(QRectF(0, 0, layout.width, _TITLE_BOTTOM))
    page.paint(painter, QPointF(_MARGIN, top), palette)
    count = typeset(number, _NUMBER_ROOM, _NUMBER_SIZE)
    count.paint(painter, QPointF(layout.width - _MARGIN - count.width, 40), palette, "quiet")
