"""The blocks of a slide's column: words, a question, its choices with their hands, and the answer."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from perceptron_app.features.lessons.scenes.presses import LETTERS, Cell, Prediction
from perceptron_app.i18n import language, tr, tr_count
from perceptron_app.plot.plotter import NO_PEN, ClickArea, collect, is_live
from perceptron_app.plot.typeset_page import TypesetPage, typeset
from perceptron_app.theme import Palette, Style, mixed

from .text_cuts import cuts_in

CHOICE = "choice"
"""The name of a choice's click area."""
_PADDING, _ROUNDING, _LETTER, _CELL, _TALLY = 10, 10, 46, 44, 32
_NUMBER_SIZE, _TALLY_SIZE = 22, 18
_BESIDE_WORDS, _MOST_ACROSS = _LETTER + 2 * _CELL + 4, 3
_BETWEEN = 24
"""Two choices of a row, with room for a tick."""
_TRIED_LENGTHS = (700, 1500, 3000, 6000)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Kind(Enum):
    WORDS = auto()
    QUESTION = auto()
    CHOICE = auto()
    ANSWER = auto()


class Room(NamedTuple):
    width: float
    height: float
    type_size: int
    is_strip: bool = False
    """Under a picture. Choices may stand side by side, and their totals hang in the slide's margin."""


class Block(NamedTuple):
    kind: Kind
    markdown: str
    choice: int = 0
    is_ticked: bool = False
    has_tally: bool = False
    """Whether the totals of hands go under it."""

    @property
    def inset(self) -> float:
        return {Kind.CHOICE: _LETTER, Kind.ANSWER: 2 * _PADDING}.get(self.kind, 0)

    def typeset(self, room: Room) -> TypesetPage:
        if self.kind is Kind.CHOICE:
            return typeset(self.markdown, room.width - _BESIDE_WORDS, room.type_size - 2)
        width = room.width - 1.5 * self.inset
        return typeset(self.markdown, width, room.type_size, is_bold=self.kind is Kind.QUESTION)

    def height(self, room: Room) -> float:
        return max(self.typeset(room).height, room.type_size) + (2 * _PADDING if self.inset else 0)


_GAPS = {Kind.WORDS: 0.65, Kind.QUESTION: 0.9, Kind.CHOICE: 0.3, Kind.ANSWER: 0.4}
"""Above a block, in units of the type size."""


def _grid(blocks: Sequence[Block], room: Room, across: int, top: float) -> list[QRectF]:
    """Equally wide, so that the bars of hands can be compared."""
    cell, areas = room._replace(width=(room.width + _BETWEEN) / across - _BETWEEN), []
    for start in range(0, len(blocks), across):
        row = blocks[start : start + across]
        height = max(block.height(cell) for block in row)
        areas += [QRectF(at * (cell.width + _BETWEEN), top, cell.width, height) for at in range(len(row))]
        top += height + _GAPS[row[0].kind] * room.type_size
    return areas


def _lowest_grid(choices: Sequence[Block], room: Room, top: float) -> list[QRectF]:
    """One, two or three columns: the lowest in which no choice runs into its hands."""

    def holds(areas: list[QRectF]) -> bool:
        cell = room._replace(width=areas[0].width())
        pages = (choice.typeset(cell) for choice in choices)
        return all(not page.is_too_wide and page.width <= cell.width - _BESIDE_WORDS for page in pages)

    abreast = [_grid(choices, room, across, top) for across in (2, min(len(choices), _MOST_ACROSS))]
    return min([_grid(choices, room, 1, top), *filter(holds, abreast)], key=lambda areas: areas[-1].bottom())


@lru_cache(maxsize=256)
def _kept_areas(blocks: tuple[Block, ...], room: Room, language_of_faults: str) -> list[QRectF]:
    areas: list[QRectF] = []
    for kind, run in groupby(blocks, lambda block: block.kind):
        alike, top = list(run), 0.0
        if areas:
            tally_room = _TALLY * blocks[len(areas) - 1].has_tally
            gap = 0 if tally_room and kind is Kind.WORDS else _GAPS[kind] * room.type_size
            top = areas[-1].bottom() + tally_room + gap
        is_abreast = room.is_strip and kind is Kind.CHOICE
        areas += _lowest_grid(alike, room, top) if is_abreast else _grid(alike, room, 1, top)
    return areas


def areas_of(blocks: Sequence[Block], room: Room) -> list[QRectF]:
    return _kept_areas(tuple(blocks), room, language())


def height_of(blocks: Sequence[Block], room: Room) -> float:
    if not blocks:
        return 0
    return areas_of(blocks, room)[-1].bottom() + _TALLY * (blocks[-1].has_tally and not room.is_strip)


def fit(blocks: Sequence[Block], room: Room) -> bool:
    return not any(_starts_too_tall(each, room) for each in blocks) and height_of(blocks, room) <= room.height


@lru_cache(maxsize=64)
def _starts_too_tall(block: Block, room: Room) -> bool:
    """Spares a long text from being typeset whole."""
    cuts = cuts_in(block.markdown) if len(block.markdown) > _TRIED_LENGTHS[0] else []
    tried = (next((cut for cut in cuts if cut.at > length), None) for length in _TRIED_LENGTHS)
    return any(
        block._replace(markdown=cut.head(block.markdown)).height(room) > room.height for cut in tried if cut
    )


def paint_blocks(
    blocks: Sequence[Block], room: Room, prediction: Prediction, painter: QPainter, palette: Palette
) -> None:
    """From the painter's origin."""
    for block, area in zip(blocks, areas_of(blocks, room), strict=True):
        if block.kind is Kind.CHOICE:
            _paint_choice(block, area, room, prediction, painter, Style(palette))
        elif block.kind is Kind.ANSWER:
            painter.fillPath(_rounded(area), QColor(mixed(palette.proof_wash, palette.paper, 0.1)))
        page = block.typeset(room._replace(width=area.width()))
        corner = area.topLeft() + QPointF(
            block.inset, (area.height() - page.height) / 2 if block.inset else 0
        )
        page.paint(painter, corner, palette, "proof" if block.kind is Kind.ANSWER else "ink")


def tally(prediction: Prediction) -> str:
    first, second = prediction.total(0), prediction.total(1)
    if prediction.has_vote(1):
        return tr("Hands: {first:,} at first, {second:,} after discussion", first=first, second=second)
    return tr_count("{count:,} hand counted", "{count:,} hands counted", first) if prediction.hands else ""


def _rounded(area: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(area, _ROUNDING, _ROUNDING)
    return path


def _paint_choice(
    block: Block, area: QRectF, room: Room, prediction: Prediction, painter: QPainter, style: Style
) -> None:
    typed = prediction.typed_cell if is_live() else None
    votes = 2 if prediction.has_vote(1) or (typed and typed.vote) else 1
    cells = [Cell(vote, block.choice) for vote in range(votes)]
    _paint_shares(cells, area, prediction, painter, style.colours)
    painter.setPen(style.colour("ink"))
    painter.setFont(style.font(room.type_size - 2, bold=True))
    letter = QRectF(area.left() + 6, area.top(), _LETTER - 8, area.height())
    painter.drawText(letter, Qt.AlignmentFlag.AlignCenter, LETTERS[block.choice])
    for cell in cells:
        box = QRectF(area.right() - 4 - (votes - cell.vote) * _CELL, area.center().y() - 18, _CELL, 36)
        _paint_hands(prediction.hands.get(cell), box, cell == cells[-1], cell == typed, painter, style)
        collect(painter, [ClickArea(CHOICE, area if cell == cells[-1] else box, {"cell": cell})])
    if block.is_ticked:
        _paint_tick(area, painter, style)
    if block.has_tally:
        painter.setPen(style.colour("quiet"))
        painter.setFont(style.font(_TALLY_SIZE))
        painter.drawText(QPointF(0, area.bottom() + _TALLY - 7), tally(prediction))


def _paint_shares(
    cells: list[Cell], area: QRectF, prediction: Prediction, painter: QPainter, palette: Palette
) -> None:
    """The first count lies above the second, and is paler."""
    outline, height = _rounded(area), area.height() / len(cells)
    painter.fillPath(outline, QColor(mixed(palette.ink, palette.paper, 0.06)))
    for cell in cells:
        share = prediction.hands.get(cell, 0) / max(1, prediction.total(cell.vote))
        bar = QPainterPath()
        bar.addRect(area.left(), area.top() + cell.vote * height, share * area.width(), height)
        ink, strength = (palette.weights, 0.28) if cell == cells[-1] else (palette.quiet, 0.22)
        painter.fillPath(outline.intersected(bar), QColor(mixed(ink, palette.paper, strength)))


def _paint_hands(
    hands: int | None, box: QRectF, is_latest: bool, is_typed: bool, painter: QPainter, style: Style
) -> None:
    if is_typed:
        painter.setPen(style.pen("weights", 2))
        painter.setBrush(style.brush("paper"))
        painter.drawRoundedRect(box, 6, 6)
    if hands is not None:
        painter.setPen(style.colour("ink" if is_latest else "quiet"))
        painter.setFont(style.font(_NUMBER_SIZE if hands < 100 else _NUMBER_SIZE - 3, bold=is_latest))
        painter.drawText(box.adjusted(0, 0, -5, 0), _RIGHT, str(hands))


def _paint_tick(area: QRectF, painter: QPainter, style: Style) -> None:
    painter.strokePath(_rounded(area), style.pen("proof", 3.5))
    centre = QPointF(area.left() - 5, area.center().y())
    painter.setPen(NO_PEN)
    painter.setBrush(style.brush("proof"))
    painter.drawEllipse(centre, 16, 16)
    painter.setPen(style.pen("paper", 3.5))
    painter.drawPolyline([centre + QPointF(*offset) for offset in ((-7, 0), (-2, 6), (7, -6))])
