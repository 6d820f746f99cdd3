"""Paints text and ruled tables in black on white. Lengths are in dots, 96 to the inch."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.theme import LIGHT, Palette, Style

BLACK, GREY, SHADE = "#000000", "#B4B4B4", "#EEEEEE"
PRINT = Style(Palette(**{**dict.fromkeys(asdict(LIGHT), BLACK), "paper": "#FFFFFF"}))
HEAD_HEIGHT = 24
_SMALLEST_TYPE = 5


class Cell(NamedTuple):
    text: str = ""
    span: int = 1
    is_markup: bool = False
    is_bold: bool = False
    is_shaded: bool = False


Row = list[Cell]


@dataclass
class Table:
    shares: list[float]
    """The columns' widths, relative to each other."""
    heads: list[Row]
    rows: list[Row] = field(default_factory=list)
    framed_from: int | None = None
    """The first column inside the thick frame."""

    def height(self, row_height: float) -> float:
        return HEAD_HEIGHT * len(self.heads) + row_height * len(self.rows)


def write(
    painter: QPainter,
    text: str,
    area: QRectF,
    size: int = 14,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
    *,
    is_bold: bool = False,
    is_serif: bool = False,
    wraps: bool = False,
) -> None:
    """Plain text, in smaller type if it would not fit."""
    flags = align.value
    if wraps:
        flags |= Qt.TextFlag.TextWrapAnywhere.value
    for smaller in range(size, _SMALLEST_TYPE - 1, -1):
        font = PRINT.font(smaller, is_serif, is_bold)
        needed = QFontMetricsF(font).boundingRect(area, flags, text)
        if needed.width() <= area.width() and needed.height() <= area.height():
            break
    painter.setFont(font)
    painter.setPen(QColor(BLACK))
    painter.drawText(area, flags | Qt.TextFlag.TextDontClip.value, text)


def write_markup(painter: QPainter, html: str, area: QRectF, size: int = 13) -> None:
    """One line, centred, and smaller if it would not fit."""
    document = laid_out(html, PRINT, size=size)
    needed = document.size()
    scale = min(1, area.width() / needed.width())
    painter.save()
    painter.translate(area.center())
    painter.scale(scale, scale)
    paint_document(painter, document, QPointF(-needed.width() / 2, -needed.height() / 2), BLACK)
    painter.restore()


def paint_table(painter: QPainter, table: Table, corner: QPointF, width: float, row_height: float) -> None:
    unit = width / sum(table.shares)
    edges = list(accumulate((share * unit for share in table.shares), initial=corner.x()))
    heights = [HEAD_HEIGHT] * len(table.heads) + [row_height] * len(table.rows)
    levels = list(accumulate(heights, initial=corner.y()))
    lines = [QLineF(edges[0], level, edges[-1], level) for level in levels]
    for row, top, bottom in zip([*table.heads, *table.rows], levels, levels[1:], strict=False):
        borders = [edges[column] for column in accumulate((cell.span for cell in row), initial=0)]
        _fill_row(painter, row, borders, top, bottom)
        lines += [QLineF(border, top, border, bottom) for border in borders]
    painter.setPen(PRINT.pen(BLACK, 0.6))
    painter.drawLines(lines)
    if table.framed_from is not None:
        painter.setPen(PRINT.pen(BLACK, 2.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(QPointF(edges[table.framed_from], levels[0]), QPointF(edges[-1], levels[-1])))


def _fill_row(painter: QPainter, row: Row, borders: Sequence[float], top: float, bottom: float) -> None:
    for cell, left, right in zip(row, borders, borders[1:], strict=False):
        box = QRectF(left, top, right - left, bottom - top)
        if cell.is_shaded:
            painter.fillRect(box, QColor(SHADE))
        if cell.is_markup:
            write_markup(painter, cell.text, box.adjusted(3, 0, -3, 0))
        elif cell.text:
            write(painter, cell.text, box.adjusted(2, 0, -2, 0), 13, is_bold=cell.is_bold, is_serif=True)
