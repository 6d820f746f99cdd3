"""A scene's words as rich text, and where they and the pictures go on a slide."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QPainter

from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.features.lessons.scenes.faults import fault_text
from perceptron_app.features.lessons.scenes.presses import Prediction, ScenePlace, answered_at
from perceptron_app.i18n import tr, wording
from perceptron_app.plot.plotter import NO_PEN
from perceptron_app.plot.typeset_page import TypesetPage, typeset
from perceptron_app.state.results import Results
from perceptron_app.text.markup import shortened
from perceptron_app.text.typeset import drops_words
from perceptron_app.theme import Palette
from perceptron_engine.base.reasons import Reason
from perceptron_engine.document.board import Text
from perceptron_engine.lessons.outline import as_typed
from perceptron_engine.lessons.scenes import Question, Scene

from .blocks import Block, Kind, Room, fit, height_of, paint_blocks
from .pagination import Flow, Page, column_after, pages_of
from .pictures import has_picture

LINES, NARROWEST = 720, 960
_MARGIN, _TOP, _BOTTOM, _GUTTER, _PADDING = 36, 92, 38, 30, 20
_TITLE_BOTTOM = _TOP - 4
_MOST_TITLE_LETTERS = 1000
"""More than a heading can show."""
_TITLE_SIZES, _NUMBER_SIZE, _NUMBER_ROOM = (40, 34, 28, 24), 20, 100
_COLUMN_SIZE, _PAGE_SIZE, _FAULT_SIZE = 26, 30, 22
_WIDEST_STACKED, _LOWEST_STRIP, _TALLEST_STRIP = 1100, 160, 220
"""Over a taller strip of words, a flat picture would be hardly larger than beside them."""


class Cut(Reason):
    """Why an export of a scene would lack some of its words."""

    TITLE = "The title of scene {number} is too long for its slide, so it cannot be exported. Shorten it."
    TOO_WIDE = (
        "Scene {number} has a table or a word that is too wide for its slide, so it cannot be exported."
    )
    DROPPED = (
        "Scene {number} has a table row with more cells than its header, or lists nested too deeply, "
        "so it cannot be exported."
    )


class SlideWords(NamedTuple):
    """Markdown."""

    title: str
    faults: list[str]
    flows: list[Flow]
    """Of the whole scene, so that room can be left for those to come."""
    newest: int
    page: int
    has_been_read: bool
    """Whether an earlier beat brought these words, so that only their last page stays."""

    @property
    def flow(self) -> Flow:
        return self.flows[self.newest]

    @property
    def texts(self) -> list[str]:
        return [flow.words for flow in self.flows[: self.newest + 1] if flow.has_new_words]

    @property
    def cut(self) -> Cut | None:
        """In reading the Markdown, whatever room there is."""
        texts = (self.title, *self.texts, *(block.markdown for block in self.flow.question))
        return Cut.DROPPED if any(map(drops_words, texts)) else None

    def pages(self) -> Iterator[Page]:
        """The same at every size, since they are cut for the narrowest slide."""
        pages = pages_of(self.flow)
        return iter(list(pages)[-1:]) if self.has_been_read else pages

    @property
    def blocks(self) -> Page:
        return list(islice(self.pages(), self.page + 1))[-1]

    @property
    def continues(self) -> bool:
        return next(islice(self.pages(), self.page + 1, None), None) is not None

    def column_in(self, room: Room) -> Page:
        """The page, with the earlier words that stay."""
        page = len(list(pages_of(self.flow))) - 1 if self.has_been_read else self.page
        return column_after(self.flows, self.newest, page, room)


def without_facts(markdown: str) -> str:
    """For where the numbers are not known."""
    return with_typeset_facts(markdown, None, "…")


def title_of(scene: Scene) -> str:
    return without_facts(wording(scene.title))


def slide_words(scene: Scene, place: ScenePlace, results: Results | None) -> SlideWords:
    """With no results, facts get a stand-in of a usual length. It lays out nothing."""

    def filled(text: Text) -> str:
        words = wording(text)
        return (without_facts(words) if scene.faults else with_typeset_facts(words, results)).strip()

    flows = _flows(scene, filled)
    moments = list(flows)
    newest = bisect_right(moments, (place.beat, place.shows_answer)) - 1
    return SlideWords(
        re.sub(r"^(\d+)([.)] )", r"\1\\\2", filled(scene.title)),  # A numbered title is not a list.
        [fault_text(fault) for fault in scene.faults],
        list(flows.values()),
        newest,
        place.page,
        has_been_read=moments[newest][0] < place.beat,
    )


def _question_blocks(question: Question, filled: Callable[[Text], str], is_answered: bool) -> Page:
    asked, answer = filled(question.text), filled(question.answer) if is_answered else ""
    ticked, last = question.correct if is_answered else (), len(question.choices) - 1
    return (
        *([Block(Kind.QUESTION, asked)] if asked else []),
        *(
            Block(Kind.CHOICE, filled(choice), number, number in ticked, number == last)
            for number, choice in enumerate(question.choices)
        ),
        *([Block(Kind.ANSWER, answer)] if answer else []),
    )


def _flows(scene: Scene, filled: Callable[[Text], str]) -> dict[tuple[int, bool], Flow]:
    """One for each change of the words, by its beat and whether the answer shows."""
    room = layout_of(QSizeF(NARROWEST, LINES), has_picture(scene)).room
    flows, words = {(0, False): Flow("", (), room)}, ""
    asked: Page = ()
    for at, beat in enumerate(scene.beats):
        new = filled(beat.text)
        words = new or words
        if beat.question:
            asked = _question_blocks(beat.question, filled, is_answered=False)
        if new or beat.question:
            flows[at, False] = flow = Flow(words, asked, room, bool(new), beat.question is not None)
            words = "" if flow.follows_question else words
        if question := answered_at(scene, at):
            flows[at, True] = Flow(words, _question_blocks(question, filled, True), room, is_answered=True)
    return flows


class Layout(NamedTuple):
    width: float
    picture: QRectF
    column: QRectF
    type_size: int
    is_stacked: bool = False

    @property
    def room(self) -> Room:
        return Room(self.column.width(), self.column.height(), self.type_size, self.is_stacked)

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


def stacked_layout(size: QSizeF, wordings: Sequence[SlideWords]) -> Layout | None:
    """The picture above a strip that holds each of these. None if the slide is wide, or they are too long."""
    if size.width() > _WIDEST_STACKED:
        return None
    whole = layout_of(size, has_picture=False)._replace(type_size=_COLUMN_SIZE, is_stacked=True)
    if any(height_of(words.blocks, whole.room) > _TALLEST_STRIP for words in wordings):
        return None
    tallest = whole.room._replace(height=_TALLEST_STRIP)
    needs = (
        height_of(words.column_in(tallest) if words.flow.question else words.blocks, tallest)
        for words in wordings
    )
    height = math.ceil(max(_LOWEST_STRIP, *needs))
    above, below = whole.shortened(height)
    return whole._replace(picture=above.column, column=below)


class Column(NamedTuple):
    blocks: Page
    room: Room

    @property
    def height(self) -> float:
        return height_of(self.blocks, self.room)

    @property
    def texts(self) -> list[str]:
        return [block.markdown for block in self.blocks if block.kind is Kind.WORDS]


def _room_for(words: SlideWords, layout: Layout) -> Room:
    room = layout.room
    if fit(words.blocks, room):
        return room
    return room._replace(width=min(room.width, words.flow.room.width))  # A wider formula is also taller.


def column_of(words: SlideWords, layout: Layout) -> Column:
    room = _room_for(words, layout)
    return Column(words.column_in(room), room)


def overflows_column(words: SlideWords, layout: Layout) -> bool:
    """Whether the words of the press need more than this column."""
    blocks, room = words.blocks, layout.room
    return words.continues or not fit(blocks, room) or any(each.typeset(room).is_too_wide for each in blocks)


def clipped(words: SlideWords, layout: Layout) -> Cut | None:
    """What `paint_words` would cut off."""
    title, top = _title(words.title, layout)
    if top + title.height > _TITLE_BOTTOM or title.width > layout.width - _MARGIN:
        return Cut.TITLE
    column = column_of(words, layout)
    widest = max((block.inset + block.typeset(column.room).width for block in column.blocks), default=0)
    return Cut.TOO_WIDE if widest > layout.column.width() + _MARGIN else None


def paint_words(
    words: SlideWords,
    number: str,
    layout: Layout,
    prediction: Prediction,
    painter: QPainter,
    palette: Palette,
) -> None:
    _paint_heading(words.title, number, layout, painter, palette)
    painter.setClipping(False)
    if words.faults:
        _paint_faults(words.faults, layout.picture, painter, palette)
    column = column_of(words, layout)
    height = column.height
    painter.translate(layout.column.topLeft())
    if height > column.room.height:  # One formula that is taller than the slide.
        painter.scale(column.room.height / height, column.room.height / height)
    paint_blocks(column.blocks, column.room, prediction, painter, palette)
    if words.continues:
        painter.setPen(NO_PEN)
        painter.setBrush(QColor(palette.faint))
        for dot in range(3):
            painter.drawEllipse(QPointF(4 + 14 * dot, height + 14), 3, 3)


def _paint_faults(faults: list[str], area: QRectF, painter: QPainter, palette: Palette) -> None:
    """As many as fit, and the number of the others."""
    inside = area.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
    for count in range(min(len(faults), 8), 0, -1):
        more = [tr("And {count:,} more.", count=len(faults) - count)] if count < len(faults) else []
        lines = [shortened(fault, 400) for fault in faults[:count]] + more
        page = typeset(as_typed("\n".join(lines)), inside.width(), _FAULT_SIZE)
        if page.height <= inside.height():
            break
    painter.setPen(NO_PEN)
    painter.setBrush(QColor(palette.negative_side))
    painter.drawRoundedRect(QRectF(area.topLeft(), QSizeF(area.width(), page.height + 2 * _PADDING)), 10, 10)
    page.paint(painter, inside.topLeft(), palette, "negative")


def _title(title: str, layout: Layout) -> tuple[TypesetPage, float]:
    """With its top edge."""
    room = layout.width - 2 * _MARGIN - _NUMBER_ROOM
    for size in _TITLE_SIZES:
        page = typeset(title[:_MOST_TITLE_LETTERS], room, size, is_bold=True)
        if page.height < 2 * size:
            break
    return page, max(8, 50 - page.height / 2)


def _paint_heading(title: str, number: str, layout: Layout, painter: QPainter, palette: Palette) -> None:
    page, top = _title(title, layout)
    painter.setClipRect(QRectF(0, 0, layout.width, _TITLE_BOTTOM))
    page.paint(painter, QPointF(_MARGIN, top), palette)
    count = typeset(number, _NUMBER_ROOM, _NUMBER_SIZE)
    count.paint(painter, QPointF(layout.width - _MARGIN - count.width, 40), palette, "quiet")
