"""A box of text, in whichever corner hides the fewest points."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_engine.dataset import Floats

from ...theme import tinted
from ..figure import Sheet
from ..rich_text import laid_out, paint_document

_PATCH = QSizeF(380, 120)


def caption_corner(sheet: Sheet, points: Floats) -> tuple[bool, bool, QRectF]:
    """Whether it is on the right, whether it is low, and the patch that is kept for it.

    The patch has a fixed size, so that the box stays put as its text changes.
    """
    size, (x, y) = _PATCH * sheet.scale, sheet.view.pixels(points[:: len(points) // 500 + 1]).T
    far = QPointF(sheet.view.width - size.width(), sheet.view.height - size.height() - 20 * sheet.scale)
    corners = [
        (right, low, QRectF(QPointF(far.x() * right, far.y() * low), size))
        for low in (False, True)
        for right in (True, False)
    ]

    def hidden(patch: QRectF) -> int:
        inside = (x > patch.left()) & (x < patch.right()) & (y > patch.top()) & (y < patch.bottom())
        return int(np.count_nonzero(inside))

    return min(corners, key=lambda corner: hidden(corner[2]))


def caption_box(sheet: Sheet, html: str, points: Floats) -> None:
    gap, padding = 10 * sheet.scale, QPointF(13, 7) * sheet.scale
    room = sheet.view.width - 2 * (gap + padding.x())
    document = laid_out(html, sheet.style)
    if document.size().width() > room:
        document = laid_out(html, sheet.style.scaled(max(0.75, room / document.size().width())), room)
    size = QSizeF(document.idealWidth() + 2 * padding.x(), document.size().height() + 2 * padding.y())
    right, low, _ = caption_corner(sheet, points)
    left = sheet.view.width - gap - size.width() if right else gap
    box = QRectF(QPointF(left, sheet.view.height - 3 * gap - size.height() if low else gap), size)
    painter = sheet.use(sheet.style.pen(sheet.colours.border, 1), tinted(sheet.colours.paper, 0.94))
    painter.drawRoundedRect(box, 6 * sheet.scale, 6 * sheet.scale)
    paint_document(painter, document, box.topLeft() + padding, sheet.colours.ink)
