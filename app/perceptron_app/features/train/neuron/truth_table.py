"""Paints every point's score and output under the present weights."""

import math

from PySide6.QtCore import QPointF, QRectF

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import NO_PEN, Sheet
from perceptron_app.text.markup import maths

from .flow import Flow, TruthRow
from .layout import LINE, TablePlace
from .lettering import brief, markup, signed_role, tick_or_cross, word, write

_SCORE, _CLASS, _TICK = 50, 46, 15


def paint_table(sheet: Sheet, flow: Flow, place: TablePlace) -> None:
    rows, width = math.ceil(len(flow.table) / place.blocks), place.area.width() / place.blocks
    widths = [place.input_width] * flow.features.given + [_SCORE, _CLASS, _CLASS, _TICK]
    for block, first in enumerate(range(0, len(flow.table), rows)):
        line = QRectF(place.area.left() + block * width + 2, place.area.top() + 3, width - 6, LINE)
        _paint_heads(sheet, flow, line, widths)
        for index, row in enumerate(flow.table[first : first + rows], first):
            line.translate(0, LINE)
            if index == flow.point:
                sheet.use(NO_PEN, "highlight").drawRoundedRect(line.adjusted(0, 1, 0, 0), 3, 3)
            _paint_row(sheet, flow, row, _centres(line, widths), widths)


def _centres(line: QRectF, widths: list[float]) -> list[QPointF]:
    return [
        QPointF(line.left() + sum(widths[:at]) + each / 2, line.center().y())
        for at, each in enumerate(widths)
    ]


def _paint_heads(sheet: Sheet, flow: Flow, line: QRectF, widths: list[float]) -> None:
    *inputs, score, output, wanted, _ = _centres(line.translated(0, -1), widths)
    for feature, centre in enumerate(inputs):
        markup(sheet, maths(flow.notation.coordinate(feature)), centre, widths[0] - 1, 13)
    word(sheet, tr("score") if flow.before == flow.after else tr("new score"), score, _SCORE + 2, 12)
    word(sheet, tr("output"), output, _CLASS - 3, 12)
    word(sheet, tr("wanted"), wanted, _CLASS - 3, 12)
    sheet.use(sheet.style.pen("border", 1)).drawLine(line.bottomLeft(), line.bottomRight())


def _paint_row(sheet: Sheet, flow: Flow, row: TruthRow, centres: list[QPointF], widths: list[float]) -> None:
    cells = [(brief(value), "ink") for value in row.inputs]
    if response := row.response:
        cells += [
            (brief(response.score), "ink"),
            (flow.output_name(response.output), signed_role(response.output)),
        ]
        tick_or_cross(sheet, centres[-1], response.is_mistake)
    else:
        cells += [("?", "quiet")] * 2
    cells.append((flow.output_name(row.wanted), signed_role(row.wanted)))
    for cell, centre, width in zip(cells, centres, widths, strict=False):
        write(sheet, [cell], centre, 14, width - 3)
