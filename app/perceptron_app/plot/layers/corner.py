"""A few quiet lines in a corner of a figure: the top right, unless points are there."""

import math
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QTransform

from perceptron_app.plot.obstacles import BARRED, FAINT, markers_at, rows_of
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.recording import when_painting
from perceptron_app.plot.rich_text import Text, laid_out, paint_document
from perceptron_app.text.markup import wordings
from perceptron_app.theme import Style, tinted
from perceptron_engine.data.dataset import Floats

_CORNERS = ((True, False), (False, False), (True, True), (False, True))
"""Whether each is on the right, and whether it is low."""
_INSET, _MARKER_REACH = 13, 9
_LEAST_WIDTH = 150
"""So much is kept clear, so that a count does not change corners as its digits change."""
_NARROW = 175
_READOUT_SIZES = (21, 19, 17, 15)
_PARAGRAPH = re.compile("<p .*?</p>", re.S)


class _Block(NamedTuple):
    lines: list[Text]
    box: QRectF
    is_right: bool

    def placed_lines(self) -> Iterator[tuple[Text, QPointF]]:
        top = self.box.top()
        for line in self.lines:
            yield (
                line,
                QPointF(self.box.right() - line.size().width() if self.is_right else self.box.left(), top),
            )
            top += line.size().height()


def _line(html: str, style: Style, room: float, is_right: bool) -> Text:
    """Large mathematics shrinks if need be. Then the line breaks at its spaces."""
    for size in _READOUT_SIZES:
        sized = html.replace('class="readout"', f'class="readout" style="font-size: {style.px(size)}px"')
        document = laid_out(sized, style)
        if document.size().width() <= room:
            return document
    sized = sized.replace(",\N{NO-BREAK SPACE}", ", ")
    width = math.ceil(laid_out(sized, style, room).idealWidth()) + 1
    return laid_out(sized.replace("<p ", '<p align="right" ') if is_right else sized, style, width)


def _box_in(plotter: Plotter, size: QSizeF, is_right: bool, is_low: bool) -> QRectF:
    """Beside an upright control, and above a flat one."""
    inset = _INSET * plotter.scale
    left = plotter.view.width - inset - size.width() if is_right else inset
    box = QRectF(QPointF(left, plotter.view.height - 2 * inset - size.height() if is_low else inset), size)
    for control in plotter.obstacles.covered:
        if box.intersects(control) and is_low:
            box.moveBottom(control.top() - inset / 2)
        elif box.intersects(control):
            box.moveLeft(control.right() + inset)
    return box


def _blocks(plotter: Plotter, html: str) -> Iterator[_Block]:
    """In each corner in turn, ever narrower and briefer."""
    top = 2 * _INSET * plotter.scale
    taken = max((control.right() for control in plotter.obstacles.covered if control.top() < top), default=0)
    room = plotter.view.width - 2 * _INSET * plotter.scale - taken
    for is_right, is_low in _CORNERS:
        for wording, most in product(wordings(html), (room, min(room, _NARROW * plotter.scale))):
            lines = [_line(each, plotter.style, most, is_right) for each in _PARAGRAPH.findall(wording)]
            width = max((line.size().width() for line in lines), default=0)
            size = QSizeF(width, sum(line.size().height() for line in lines))
            yield _Block(lines, _box_in(plotter, size, is_right, is_low), is_right)


def _clearest(plotter: Plotter, html: str, points: Floats) -> tuple[int, _Block]:
    """With the number of points that it covers."""
    markers, rim, tried = markers_at(points, plotter.view), _MARKER_REACH * plotter.scale, []
    for block in _blocks(plotter, html):
        more = max(0, _LEAST_WIDTH * plotter.scale - block.box.width())
        kept = block.box + QMarginsF(rim + more * block.is_right, rim, rim + more * (not block.is_right), rim)
        tried.append((markers.within(kept.left(), kept.top(), kept.right(), kept.bottom()), block))
        if not tried[-1][0]:
            break
    return min(tried, key=lambda choice: choice[0])


def corner_caption(plotter: Plotter, html: str, points: Floats) -> None:
    """`html` is paragraphs. They get a backing only where something that is already noted lies under them."""
    hidden, block = _clearest(plotter, html, points)
    box = block.box
    is_crossed = plotter.obstacles.costs(box.size(), rows_of([box.center()]))[0] > FAINT
    plotter.obstacles.take(box)
    plotter.obstacles.add_boxes([box], BARRED)
    plotter.labels += [(line, QTransform.fromTranslate(at.x(), at.y())) for line, at in block.placed_lines()]
    when_painting(plotter.painter, _paint, block, plotter.style, bool(is_crossed and not hidden))


def _paint(painter: QPainter, block: _Block, style: Style, is_backed: bool) -> None:
    if is_backed:
        rim = 5 * style.scale
        painter.setPen(NO_PEN)
        painter.setBrush(tinted(style.colours.paper, 0.85))
        painter.drawRoundedRect(block.box + QMarginsF(rim, rim / 2, rim, rim / 2), rim, rim)
    for line, corner in block.placed_lines():
        paint_document(painter, line, corner, style.colours.ink)
