"""A box of text, in whichever corner hides the fewest points."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QTextDocument

from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.text.brevity import wordings
from perceptron_app.theme import tinted
from perceptron_engine.data.dataset import Floats

from .labels import BARRED

_PATCH = QSizeF(380, 120)
_PADDING = QPointF(13, 7)
_MARKER_REACH = 7
_READOUT_SIZES = (21, 19, 17, 15)


def _sample(plotter: Plotter, points: Floats) -> Floats:
    """In pixels."""
    return plotter.view.pixels(points[:: len(points) // 500 + 1])


def _hidden(pixels: Floats, box: QRectF) -> int:
    x, y = pixels.T
    return int(np.count_nonzero((x > box.left()) & (x < box.right()) & (y > box.top()) & (y < box.bottom())))


def caption_corner(plotter: Plotter, points: Floats) -> tuple[bool, bool, QRectF]:
    """Whether it is on the right, whether it is low, and the patch that is kept for it.

    The patch has a fixed size, so that the box stays put as its text changes.
    """
    size = _PATCH * plotter.scale
    far = QPointF(plotter.view.width - size.width(), plotter.view.height - size.height() - 20 * plotter.scale)
    corners = (
        (right, low, QRectF(QPointF(far.x() * right, far.y() * low), size))
        for low in (False, True)
        for right in (True, False)
    )
    pixels = _sample(plotter, points)
    return min(corners, key=lambda corner: _hidden(pixels, corner[2]))


def _within(plotter: Plotter, html: str, room: float) -> QTextDocument:
    """The weights shrink if need be, but not the small print. Then lines break at their spaces."""
    for size in _READOUT_SIZES:
        sized = html.replace(
            'class="readout"', f'class="readout" style="font-size: {plotter.style.px(size)}px"'
        )
        document = laid_out(sized, plotter.style)
        if document.size().width() <= room:
            return document
    return laid_out(sized.replace(",\N{NO-BREAK SPACE}", ", "), plotter.style, room)


def _choices(plotter: Plotter, html: str, points: Floats) -> Iterator[tuple[QTextDocument, QRectF]]:
    """In its own corner, ever narrower and briefer. Then likewise in the other corners."""
    gap, padding = 10 * plotter.scale, _PADDING * plotter.scale
    own_right, own_low, patch = caption_corner(plotter, points)
    widths = (plotter.view.width, min(plotter.view.width, patch.width()))
    for low, right in product((own_low, not own_low), (own_right, not own_right)):
        for wording, width in product(wordings(html), widths):
            document = _within(plotter, wording, width - 2 * (gap + padding.x()))
            size = QSizeF(document.idealWidth() + 2 * padding.x(), document.size().height() + 2 * padding.y())
            left = plotter.view.width - gap - size.width() if right else gap
            top = plotter.view.height - 3 * gap - size.height() if low else gap
            yield document, QRectF(QPointF(left, top), size)


def caption_box(plotter: Plotter, html: str, points: Floats) -> None:
    """If it covers points wherever it stands, it lets them show through."""
    rim, pixels, tried = _MARKER_REACH * plotter.scale, _sample(plotter, points), []
    for document, box in _choices(plotter, html, points):
        tried.append((_hidden(pixels, box.adjusted(-rim, -rim, rim, rim)), document, box))
        if not tried[-1][0]:
            break
    hidden, document, box = min(tried, key=lambda choice: choice[0])
    plotter.obstacles.take(box)
    plotter.obstacles.add_boxes([box], BARRED)
    paper = tinted(plotter.colours.paper, 0.7 if hidden else 0.94)
    painter = plotter.use(plotter.style.pen(plotter.colours.border, 1), paper)
    painter.drawRoundedRect(box, 6 * plotter.scale, 6 * plotter.scale)
    paint_document(painter, document, box.topLeft() + _PADDING * plotter.scale, plotter.colours.ink)
