"""One feature as a number line: its axis, its shaded sides and its threshold."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from perceptron_app.plot.figure import SOLID, Sheet
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.plot.room import LABEL
from perceptron_engine.data.boundary import Boundary, StraightLine
from perceptron_engine.data.plane import Scatter

from .counts import count_text, counts_by_shape
from .grid import ticks_across
from .labels import label, riding_arrow

HALF_BAND = 76
_NUMBERS_BELOW, _COUNTS_BELOW = 36, 60
_MOST_PILES = 100


def band(sheet: Sheet) -> QRectF:
    """The strip along the axis that is shaded."""
    half = HALF_BAND * sheet.scale
    return QRectF(0, sheet.view.pixel(0, 0).y() - half, sheet.view.width, 2 * half)


def _scores(sheet: Sheet, boundary: Boundary, pixels: list[float]) -> np.ndarray:
    u = sheet.view.left + np.array(pixels) / sheet.view.zoom
    return boundary.score(u, np.zeros_like(u))


def crossings(sheet: Sheet, boundary: Boundary) -> list[float]:
    """The pixels across at which the score changes sign."""
    is_positive = _scores(sheet, boundary, list(range(int(sheet.view.width) + 1))) > 0
    return [float(x) + 0.5 for x in np.flatnonzero(is_positive[1:] != is_positive[:-1])]


def sides(sheet: Sheet, boundary: Boundary) -> None:
    if boundary == StraightLine(0, 0, 0):
        return
    strip = band(sheet)
    for left, right in pairwise([0, *crossings(sheet, boundary), sheet.view.width]):
        is_positive = _scores(sheet, boundary, [(left + right) / 2])[0] > 0
        colour = sheet.style.colour("positive_side" if is_positive else "negative_side")
        sheet.painter.fillRect(QRectF(left, strip.top(), right - left, strip.height()), colour)


def threshold(
    sheet: Sheet,
    boundary: Boundary,
    role: str | QColor = "ink",
    width: float = 3.5,
    dashes: Qt.PenStyle = SOLID,
) -> None:
    sheet.use(sheet.style.pen(role, width, dashes)).drawLines(uprights(sheet, crossings(sheet, boundary)))


def uprights(sheet: Sheet, pixels: list[float]) -> list[QLineF]:
    """Lines across the band. Each breaks where it would strike through a number."""
    strip, scale, ticks = band(sheet), sheet.scale, ticks_across(sheet.view, sheet.style)
    numbers = strip.center().y() + _NUMBERS_BELOW * scale
    lines = []
    for x in pixels:
        if any(abs(x - at) < (5 * len(text) + 3) * scale for text, at in ticks):
            lines.append(QLineF(x, strip.top(), x, numbers - 13 * scale))
            lines.append(QLineF(x, numbers + 13 * scale, x, strip.bottom()))
        else:
            lines.append(QLineF(x, strip.top(), x, strip.bottom()))
    return lines


def direction_arrow(sheet: Sheet, boundary: Boundary, name: str) -> None:
    """From the threshold toward the positive side. Its length means nothing."""

    def shaft_on(line: Boundary) -> QLineF | None:
        if not (isinstance(line, StraightLine) and (pixels := crossings(sheet, line))):
            return None
        foot = QPointF(pixels[0], band(sheet).top() + 14 * sheet.scale)
        return QLineF(foot, foot + QPointF(70 if line.u_weight > 0 else -70, 0) * sheet.scale)

    riding_arrow(sheet, boundary, shaft_on, name, 6)


def axis(sheet: Sheet) -> None:
    view, scale, y = sheet.view, sheet.scale, band(sheet).center().y()
    sheet.arrow(QPointF(0, y), QPointF(view.width - 3 * scale, y), "quiet", 2)
    for text, x in ticks_across(view, sheet.style):
        if 16 * scale < x < view.width - 24 * scale:
            sheet.use(sheet.style.pen("quiet", 1.5)).drawLine(QLineF(x, y - 6 * scale, x, y + 6 * scale))
            sheet.text(text, QPointF(x, y + _NUMBERS_BELOW * scale), "quiet", 17)


def axis_name(sheet: Sheet, name: str) -> None:
    """Also keeps later labels off the axis and its numbers."""
    scale, y = sheet.scale, band(sheet).center().y()
    sheet.room.add_boxes([QRectF(0, y, sheet.view.width, (_NUMBERS_BELOW + 10) * scale)], LABEL)
    half = laid_out(name, sheet.style, size=18).size().width() / 2
    end = QPointF(sheet.view.width - half - 6 * scale, y)
    spots = [(end - QPointF(0, rise * scale), QPointF(0, -1)) for rise in (4, 40, HALF_BAND)]
    label(sheet, name, spots, "quiet", 18)


def counts(sheet: Sheet, scatter: Scatter) -> None:
    """Under the numbers. A count that would cover another waits until the user zooms in."""
    pixels = sheet.view.pixels(scatter.places)
    piles = np.flatnonzero(sheet.view.holds(pixels))
    if len(piles) > _MOST_PILES:
        return
    for pile in piles:
        if scatter.has_several_classes:
            html = counts_by_shape(scatter.counts[pile].tolist())
        else:
            amounts = zip(scatter.counts[pile].tolist()[::-1], ("positive", "negative"), strict=True)
            html = " ".join(count_text(count, role) for count, role in amounts if count)
        box = QRectF(QPointF(), laid_out(html, sheet.style, size=17).size())
        box.moveCenter(QPointF(*pixels[pile]) + QPointF(0, _COUNTS_BELOW * sheet.scale))
        if not any(map(box.intersects, sheet.room.labels)):
            sheet.room.take(box)
            sheet.text(html, box.center(), "ink", 17)
