"""One feature as a number line: its axis, its shaded sides and its threshold."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from perceptron_app.plot.obstacles import LABEL
from perceptron_app.plot.plotter import SOLID, Plotter
from perceptron_app.plot.rich_text import laid_out
from perceptron_engine.data.boundary import Blend, Boundary, StraightLine
from perceptron_engine.data.plane import Scatter

from .blend import shade_strip
from .counts import count_text, counts_by_shape
from .grid import ticks_across
from .labels import label, riding_arrow

HALF_BAND = 76
_NUMBERS_BELOW, _COUNTS_BELOW = 36, 60
_MOST_PILES = 100


def band(plotter: Plotter) -> QRectF:
    """The strip along the axis that is shaded."""
    half = HALF_BAND * plotter.scale
    return QRectF(0, plotter.view.pixel(0, 0).y() - half, plotter.view.width, 2 * half)


def _scores(plotter: Plotter, boundary: Boundary, pixels: list[float]) -> np.ndarray:
    u = plotter.view.left + np.array(pixels) / plotter.view.zoom
    return boundary.score(u, np.zeros_like(u))


def crossings(plotter: Plotter, boundary: Boundary) -> list[float]:
    """The pixels across at which the score changes sign."""
    is_positive = _scores(plotter, boundary, list(range(int(plotter.view.width) + 1))) > 0
    return [float(x) + 0.5 for x in np.flatnonzero(is_positive[1:] != is_positive[:-1])]


def sides(plotter: Plotter, boundary: Boundary) -> None:
    if boundary == StraightLine(0, 0, 0):
        return
    strip = band(plotter)
    if isinstance(boundary, Blend):
        shade_strip(plotter, boundary, strip)
        return
    for left, right in pairwise([0, *crossings(plotter, boundary), plotter.view.width]):
        is_positive = _scores(plotter, boundary, [(left + right) / 2])[0] > 0
        colour = plotter.style.colour("positive_side" if is_positive else "negative_side")
        plotter.painter.fillRect(QRectF(left, strip.top(), right - left, strip.height()), colour)


def threshold(
    plotter: Plotter,
    boundary: Boundary,
    role: str | QColor = "ink",
    width: float = 3.5,
    dashes: Qt.PenStyle = SOLID,
) -> None:
    plotter.use(plotter.style.pen(role, width, dashes)).drawLines(
        uprights(plotter, crossings(plotter, boundary))
    )


def uprights(plotter: Plotter, pixels: list[float]) -> list[QLineF]:
    """Lines across the band. Each breaks where it would strike through a number."""
    strip, scale, ticks = band(plotter), plotter.scale, ticks_across(plotter.view, plotter.style)
    numbers = strip.center().y() + _NUMBERS_BELOW * scale
    lines = []
    for x in pixels:
        if any(abs(x - at) < (5 * len(text) + 3) * scale for text, at in ticks):
            lines.append(QLineF(x, strip.top(), x, numbers - 13 * scale))
            lines.append(QLineF(x, numbers + 13 * scale, x, strip.bottom()))
        else:
            lines.append(QLineF(x, strip.top(), x, strip.bottom()))
    return lines


def direction_arrow(plotter: Plotter, boundary: Boundary, name: str) -> None:
    """From the threshold toward the positive side. Its length means nothing."""

    def shaft_on(line: Boundary) -> QLineF | None:
        if not (isinstance(line, StraightLine) and (pixels := crossings(plotter, line))):
            return None
        foot = QPointF(pixels[0], band(plotter).top() + 14 * plotter.scale)
        return QLineF(foot, foot + QPointF(70 if line.u_weight > 0 else -70, 0) * plotter.scale)

    riding_arrow(plotter, boundary, shaft_on, name, 6)


def axis(plotter: Plotter) -> None:
    view, scale, y = plotter.view, plotter.scale, band(plotter).center().y()
    plotter.arrow(QPointF(0, y), QPointF(view.width - 3 * scale, y), "quiet", 2)
    for text, x in ticks_across(view, plotter.style):
        if 16 * scale < x < view.width - 24 * scale:
            plotter.use(plotter.style.pen("quiet", 1.5)).drawLine(QLineF(x, y - 6 * scale, x, y + 6 * scale))
            plotter.text(text, QPointF(x, y + _NUMBERS_BELOW * scale), "quiet", 17)


def axis_name(plotter: Plotter, name: str) -> None:
    """Also keeps later labels off the axis and its numbers."""
    scale, y = plotter.scale, band(plotter).center().y()
    plotter.obstacles.add_boxes([QRectF(0, y, plotter.view.width, (_NUMBERS_BELOW + 10) * scale)], LABEL)
    half = laid_out(name, plotter.style, size=18).size().width() / 2
    end = QPointF(plotter.view.width - half - 6 * scale, y)
    spots = [(end - QPointF(0, rise * scale), QPointF(0, -1)) for rise in (4, 40, HALF_BAND)]
    label(plotter, name, spots, "quiet", 18)


def counts(plotter: Plotter, scatter: Scatter) -> None:
    """Under the numbers. A count that would cover another waits until the user zooms in."""
    pixels = plotter.view.pixels(scatter.places)
    piles = np.flatnonzero(plotter.view.holds(pixels))
    if len(piles) > _MOST_PILES:
        return
    for pile in piles:
        if scatter.has_several_classes:
            html = counts_by_shape(scatter.counts[pile].tolist())
        else:
            amounts = zip(scatter.counts[pile].tolist()[::-1], ("positive", "negative"), strict=True)
            html = " ".join(count_text(count, role) for count, role in amounts if count)
        box = QRectF(QPointF(), laid_out(html, plotter.style, size=17).size())
        box.moveCenter(QPointF(*pixels[pile]) + QPointF(0, _COUNTS_BELOW * plotter.scale))
        if not any(map(box.intersects, plotter.obstacles.labels)):
            plotter.obstacles.take(box)
            plotter.text(html, box.center(), "ink", 17)
