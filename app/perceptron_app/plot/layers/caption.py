"""A box of text, in whichever corner hides the fewest points."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_engine.dataset import Floats

from ...theme import tinted
from ..figure import Sheet
from ..rich_text import laid_out, paint_document


def caption_box(sheet: Sheet, html: str, points: Floats) -> None:
    gap, padding = 10 * sheet.scale, QPointF(13, 7) * sheet.scale
    room = sheet.view.width - 2 * (gap + padding.x())
    document = laid_out(html, sheet.style)
    if document.size().width() > room:
        document = laid_out(html, sheet.style.scaled(max(0.75, room / document.size().width())), room)
    size = QSizeF(document.idealWidth() + 2 * padding.x(), document.size().height() + 2 * padding.y())
    x, y = sheet.view.pixels(points[:: len(points) // 500 + 1]).T

    def hidden(corner: tuple[bool, bool]) -> int:
        # A fixed patch rather than the box itself, so that the box stays put as its text changes.
        inward = (sheet.view.width - x if corner[0] else x, sheet.view.height - y if corner[1] else y)
        near = (inward[0] < 350 * sheet.scale) & (inward[1] < 150 * sheet.scale)
        return int(np.count_nonzero(near & (inward[0] > 0) & (inward[1] > 0)))

    right, low = min([(True, False), (False, False), (True, True), (False, True)], key=hidden)
    left = sheet.view.width - gap - size.width() if right else gap
    box = QRectF(QPointF(left, sheet.view.height - 3 * gap - size.height() if low else gap), size)
    painter = sheet.use(sheet.style.pen(sheet.colours.border, 1), tinted(sheet.colours.paper, 0.94))
    painter.drawRoundedRect(box, 6 * sheet.scale, 6 * sheet.scale)
    paint_document(painter, document, box.topLeft() + padding, sheet.colours.ink)
