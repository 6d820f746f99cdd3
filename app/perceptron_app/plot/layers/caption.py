"""A box of text, in whichever corner hides the fewest points and axis names."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_engine.dataset import Floats

from ...theme import tinted
from ..figure import Sheet
from ..rich_text import laid_out, paint_document


def _axis_names(sheet: Sheet) -> Floats:
    """About where the grid writes them."""
    origin, view, inset = sheet.view.pixel(0, 0), sheet.view, 30 * sheet.scale
    x, y = np.clip([origin.x() + inset, origin.y()], inset, [view.width - inset, view.height - 1.5 * inset])
    return np.array([[x, inset / 2], [view.width - inset, y]])


def caption_box(sheet: Sheet, html: str, points: Floats) -> None:
    gap, padding = 10 * sheet.scale, QPointF(13, 7) * sheet.scale
    room = sheet.view.width - 2 * (gap + padding.x())
    document = laid_out(html, sheet.style)
    if document.size().width() > room:
        document = laid_out(html, sheet.style.scaled(max(0.75, room / document.size().width())), room)
    size = QSizeF(document.idealWidth() + 2 * padding.x(), document.size().height() + 2 * padding.y())
    pixels = np.vstack([sheet.view.pixels(points[:: len(points) // 500 + 1]), _axis_names(sheet)])
    x, y = pixels.T
    worth = np.append(np.ones(len(pixels) - 2), [0.4, 0.4])

    def hidden(corner: tuple[bool, bool]) -> float:
        # A fixed patch rather than the box itself, so that the box stays put as its text changes.
        across = sheet.view.width - x if corner[0] else x
        down = sheet.view.height - 2 * gap - y if corner[1] else y
        near = (across < 390 * sheet.scale) & (down < 125 * sheet.scale)
        return float(worth[near & (across > 0) & (down > 0)].sum())

    right, low = min([(True, False), (False, False), (True, True), (False, True)], key=hidden)
    left = sheet.view.width - gap - size.width() if right else gap
    box = QRectF(QPointF(left, sheet.view.height - 3 * gap - size.height() if low else gap), size)
    painter = sheet.use(sheet.style.pen(sheet.colours.border, 1), tinted(sheet.colours.paper, 0.94))
    painter.drawRoundedRect(box, 6 * sheet.scale, 6 * sheet.scale)
    paint_document(painter, document, box.topLeft() + padding, sheet.colours.ink)
