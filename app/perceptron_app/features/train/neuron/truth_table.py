"""Paints every point's score and output under the present weights."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_app.i18n import tr
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.text.markup import maths

from .flow import Flow, TruthRow
from .lettering import brief, markup, signed_role, word, write

_LINE, _GAP = 17, 8
_SCORE, _CLASS, _TICK = 76, 46, 16
_SIDEWAYS_HEAD, _SIDEWAYS_CELL = 58, 21


class TableShape(NamedTuple):
    size: QSizeF
    blocks: int = 1
    """How many runs of rows stand side by side."""
    is_sideways: bool = False
    """Each point has a column instead of a row."""


def _widths(flow: Flow) -> list[int]:
    return [28 if flow.is_logic else 50] * flow.frame.samples.dataset.features + [
        _SCORE,
        _CLASS,
        _CLASS,
        _TICK,
    ]


def table_shapes(flow: Flow) -> list[TableShape]:
    """The ways to set the table out, plainest first."""
    count, widths = len(flow.table), _widths(flow)

    def upright(blocks: int) -> TableShape:
        height = (math.ceil(count / blocks) + 1) * _LINE + _GAP
        return TableShape(QSizeF(blocks * (sum(widths) + _GAP), height), blocks)

    shapes = [upright(1)]
    if count > 4:
        shapes.append(upright(2))
    if count > 8 and flow.is_logic:
        size = QSizeF(_SIDEWAYS_HEAD + count * _SIDEWAYS_CELL, len(widths) * _LINE + _GAP)
        shapes.append(TableShape(size, is_sideways=True))
    return shapes


def paint_table(plotter: Plotter, flow: Flow, shape: TableShape, area: QRectF) -> None:
    rows, rule = math.ceil(len(flow.table) / shape.blocks), plotter.style.pen("border", 1)
    for block, first in enumerate(range(0, len(flow.table), rows)):
        corner = _corner(shape, area, block)
        heads = _cells(flow, shape, corner, 0)
        _paint_heads(plotter, flow, heads)
        start = heads[0].topRight() if shape.is_sideways else heads[0].bottomLeft()
        plotter.use(rule).drawLine(start, heads[-1].bottomRight())
        for index, row in enumerate(flow.table[first : first + rows], first):
            cells = _cells(flow, shape, corner, index - first + 1)
            if index == flow.point:
                plotter.use(NO_PEN, "backdrop").drawRoundedRect(cells[0].united(cells[-1]), 3, 3)
            _paint_row(plotter, flow, row, cells, shape.is_sideways)


def row_areas(flow: Flow, shape: TableShape, area: QRectF) -> Iterator[QRectF]:
    """One for each point."""
    rows = math.ceil(len(flow.table) / shape.blocks)
    for index in range(len(flow.table)):
        cells = _cells(flow, shape, _corner(shape, area, index // rows), index % rows + 1)
        yield cells[0].united(cells[-1])


def _corner(shape: TableShape, area: QRectF, block: int) -> QPointF:
    return area.topLeft() + QPointF(block * area.width() / shape.blocks, _GAP - 2)


def _cells(flow: Flow, shape: TableShape, corner: QPointF, line: int) -> list[QRectF]:
    """Of the heads, for line 0, or of one point."""
    widths = _widths(flow)
    if not shape.is_sideways:
        cells = [QRectF(sum(widths[:at]), line * _LINE, width, _LINE) for at, width in enumerate(widths)]
    elif line:
        left = _SIDEWAYS_HEAD + (line - 1) * _SIDEWAYS_CELL
        cells = [QRectF(left, at * _LINE, _SIDEWAYS_CELL, _LINE) for at in range(len(widths))]
    else:
        cells = [QRectF(0, at * _LINE, _SIDEWAYS_HEAD, _LINE) for at in range(len(widths))]
    return [cell.translated(corner) for cell in cells]


def _paint_heads(plotter: Plotter, flow: Flow, cells: list[QRectF]) -> None:
    for feature, cell in enumerate(cells[:-4]):
        markup(plotter, maths(flow.notation.coordinate(feature)), cell.center(), cell.width() - 2, 13)
    heads = (tr("score") if flow.before == flow.after else tr("new score"), tr("output"), tr("wanted"))
    for head, cell in zip(heads, cells[-4:-1], strict=True):
        word(plotter, head, cell.center(), cell.width() - 4, 12)


def _paint_row(plotter: Plotter, flow: Flow, row: TruthRow, cells: list[QRectF], is_narrow: bool) -> None:
    texts = [(brief(value), "ink") for value in row.inputs]
    if response := row.response:
        score = brief(response.score) if is_narrow else flow.score_text(response)
        texts.append((score, "negative" if response.is_puzzling else "ink"))
        texts.append((flow.output_name(response.output), signed_role(response.output)))
        verdict = '<b class="negative">✗</b>' if response.is_mistake else '<b class="proof">✓</b>'
        markup(plotter, verdict, cells[-1].center(), cells[-1].width(), 16)
    else:
        texts += [("?", "quiet")] * 2
    texts.append((flow.output_name(row.wanted), signed_role(row.wanted)))
    for text, cell in zip(texts, cells[:-1], strict=True):
        write(plotter, [text], cell.center(), 14, cell.width() - 3)
