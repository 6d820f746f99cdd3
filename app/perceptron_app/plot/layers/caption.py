"""A box of text, in whichever corner hides the fewest points."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QTextDocument

from perceptron_app.plot.figure import Sheet
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.text.brevity import wordings
from perceptron_app.theme import tinted
from perceptron_engine.data.dataset import Floats

from .labels import BARRED

_PATCH = QSizeF(380, 120)
_PADDING = QPointF(13, 7)
_MARKER_REACH = 7
_READOUT_SIZES = (21, 19, 17, 15)


def _sample(sheet: Sheet, points: Floats) -> Floats:
    """In pixels."""
    return sheet.view.pixels(points[:: len(points) // 500 + 1])


def _hidden(pixels: Floats, box: QRectF) -> int:
    x, y = pixels.T
    return int(np.count_nonzero((x > box.left()) & (x < box.right()) & (y > box.top()) & (y < box.bottom())))


def caption_corner(sheet: Sheet, points: Floats) -> tuple[bool, bool, QRectF]:
    """Whether it is on the right, whether it is low, and the patch that is kept for it.

    The patch has a fixed size, so that the box stays put as its text changes.
    """
    size = _PATCH * sheet.scale
    far = QPointF(sheet.view.width - size.width(), sheet.view.height - size.height() - 20 * sheet.scale)
    corners = (
        (right, low, QRectF(QPointF(far.x() * right, far.y() * low), size))
        for low in (False, True)
        for right in (True, False)
    )
    pixels = _sample(sheet, points)
    return min(corners, key=lambda corner: _hidden(pixels, corner[2]))


def _within(sheet: Sheet, html: str, room: float) -> QTextDocument:
    """The weights shrink if need be, but not the small print. Then lines break at their spaces."""
    for size in _READOUT_SIZES:
        sized = html.replace(
            'class="readout"', f'class="readout" style="font-size: {sheet.style.px(size)}px"'
        )
        document = laid_out(sized, sheet.style)
        if document.size().width() <= room:
            return document
    return laid_out(sized.replace(",\N{NO-BREAK SPACE}", ", "), sheet.style, room)


def _choices(sheet: Sheet, html: str, points: Floats) -> Iterator[tuple[QTextDocument, QRectF]]:
    """In its own corner, ever narrower and briefer. Then likewise in the other corners."""
    gap, padding = 10 * sheet.scale, _PADDING * sheet.scale
    own_right, own_low, patch = caption_corner(sheet, points)
    widths = (sheet.view.width, min(sheet.view.width, patch.width()))
    for low, right in product((own_low, not own_low), (own_right, not own_right)):
        for wording, width in product(wordings(html), widths):
            document = _within(sheet, wording, width - 2 * (gap + padding.x()))
            size = QSizeF(document.idealWidth() + 2 * padding.x(), document.size().height() + 2 * padding.y())
            left = sheet.view.width - gap - size.width() if right else gap
            top = sheet.view.height - 3 * gap - size.height() if low else gap
            yield document, QRectF(QPointF(left, top), size)


def caption_box(sheet: Sheet, html: str, points: Floats) -> None:
    """If it covers points wherever it stands, it lets them show through."""
    rim, pixels, tried = _MARKER_REACH * sheet.scale, _sample(sheet, points), []
    for document, box in _choices(sheet, html, points):
        tried.append((_hidden(pixels, box.adjusted(-rim, -rim, rim, rim)), document, box))
        if not tried[-1][0]:
            break
    hidden, document, box = min(tried, key=lambda choice: choice[0])
    sheet.room.take(box)
    sheet.room.add_boxes([box], BARRED)
    paper = tinted(sheet.colours.paper, 0.7 if hidden else 0.94)
    painter = sheet.use(sheet.style.pen(sheet.colours.border, 1), paper)
    painter.drawRoundedRect(box, 6 * sheet.scale, 6 * sheet.scale)
    paint_document(painter, document, box.topLeft() + _PADDING * sheet.scale, sheet.colours.ink)
