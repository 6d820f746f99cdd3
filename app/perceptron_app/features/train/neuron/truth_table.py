"""Paints every point's score and output under the present weights."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_app.i18n import tr
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.spots import Spot, box_spot
from perceptron_app.text.markup import maths
from perceptron_app.text.targets import Target

from .flow import Flow, TruthRow
from .lettering import brief, markup, signed_role, word, write

_LINE, _GAP = 17, 8
_SCORE, _CLASS, _TICK = 76, 46, 16
_SIDEWAYS_HEAD, _SIDEWAYS_CELL = 58, 21


class Table(NamedTuple):
    """One way to set out a flow's table."""

    flow: Flow
    size: QSizeF
    blocks: int = 1
    """How many runs of rows stand side by side."""
    is_sideways: bool = False
    """Each point has a column instead of a row."""

    @property
    def _rows(self) -> int:
        return math.ceil(len(self.flow.table) / self.blocks)

    def paint(self, plotter: Plotter, area: QRectF) -> None:
        for point, row in enumerate(self.flow.table):
            block, line = divmod(point, self._rows)
            if line == 0:
                heads = self._cells(area, block, 0)
                _paint_heads(plotter, self.flow, heads)
                start = heads[0].topRight() if self.is_sideways else heads[0].bottomLeft()
                plotter.use(plotter.style.pen("border", 1)).drawLine(start, heads[-1].bottomRight())
            cells = self._cells(area, block, line + 1)
            if point == self.flow.point:
                plotter.use(NO_PEN, "backdrop").drawRoundedRect(cells[0].united(cells[-1]), 3, 3)
            _paint_row(plotter, self.flow, row, cells, self.is_sideways)

    def spots(self, area: QRectF) -> Iterator[Spot]:
        for point in range(len(self.flow.table)):
            cells = self._cells(area, point // self._rows, point % self._rows + 1)
            yield box_spot(cells[0].united(cells[-1]), Target((point,)), 3)

    def _cells(self, area: QRectF, block: int, line: int) -> list[QRectF]:
        """Of the heads, for line 0, or of one point."""
        widths = _widths(self.flow)
        if not self.is_sideways:
            cells = [QRectF(sum(widths[:at]), line * _LINE, width, _LINE) for at, width in enumerate(widths)]
        elif line:
            left = _SIDEWAYS_HEAD + (line - 1) * _SIDEWAYS_CELL
            cells = [QRectF(left, at * _LINE, _SIDEWAYS_CELL, _LINE) for at in range(len(widths))]
        else:
            cells = [QRectF(0, at * _LINE, _SIDEWAYS_HEAD, _LINE) for at in range(len(widths))]
        corner = area.topLeft() + QPointF(block * area.width() / self.blocks, _GAP - 2)
        return [cell.translated(corner) for cell in cells]


def _widths(flow: Flow) -> list[int]:
    inputs = [28 if flow.is_logic else 50] * flow.frame.samples.dataset.features
    return [*inputs, _SCORE, _CLASS, _CLASS, _TICK]


def tables_of(flow: Flow) -> list[Table]:
    """The ways to set the table out, plainest first."""
    count, widths = len(flow.table), _widths(flow)

    def upright(blocks: int) -> Table:
        height = (math.ceil(count / blocks) + 1) * _LINE + _GAP
        return Table(flow, QSizeF(blocks * (sum(widths) + _GAP), height), blocks)

    tables = [upright(1)]
    if count > 4:
        tables.append(upright(2))
    if count > 8 and flow.is_logic:
        size = QSizeF(_SIDEWAYS_HEAD + count * _SIDEWAYS_CELL, len(widths) * _LINE + _GAP)
        tables.append(Table(flow, size, is_sideways=True))
    return tables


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
