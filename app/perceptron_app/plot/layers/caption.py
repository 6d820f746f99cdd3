"""A box of text, in whichever corner hides the fewest points."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QTextDocument

from perceptron_app.plot.figure import Sheet
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.theme import tinted
from perceptron_engine.data.dataset import Floats

_PATCH = QSizeF(380, 120)


def _hidden(sheet: Sheet, points: Floats, box: QRectF) -> int:
    x, y = sheet.view.pixels(points[:: len(points) // 500 + 1]).T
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
    return min(corners, key=lambda corner: _hidden(sheet, points, corner[2]))


def _within(sheet: Sheet, html: str, room: float) -> QTextDocument:
    """In smaller type if need be. If that is not enough, lines break at their spaces."""
    for factor in (1, 0.9, 0.82, 0.75):
        document = laid_out(html, sheet.style.scaled(factor))
        if document.size().width() <= room:
            return document
    return laid_out(html.replace(",\N{NO-BREAK SPACE}", ", "), sheet.style.scaled(factor), room)


def caption_box(sheet: Sheet, html: str, points: Floats) -> None:
    """Where it would cover points it shrinks to its patch, and then lets them show through."""
    gap, padding = 10 * sheet.scale, QPointF(13, 7) * sheet.scale
    right, low, patch = caption_corner(sheet, points)
    for width in (sheet.view.width, min(sheet.view.width, patch.width())):
        document = _within(sheet, html, width - 2 * (gap + padding.x()))
        size = QSizeF(document.idealWidth() + 2 * padding.x(), document.size().height() + 2 * padding.y())
        left = sheet.view.width - gap - size.width() if right else gap
        box = QRectF(QPointF(left, sheet.view.height - 3 * gap - size.height() if low else gap), size)
        if is_clear := not _hidden(sheet, points, box):
            break
    sheet.room.take(box)
    paper = tinted(sheet.colours.paper, 0.94 if is_clear else 0.7)
    painter = sheet.use(sheet.style.pen(sheet.colours.border, 1), paper)
    painter.drawRoundedRect(box, 6 * sheet.scale, 6 * sheet.scale)
    paint_document(painter, document, box.topLeft() + padding, sheet.colours.ink)
