"""Where the score is zero, and the two sides of that.

A score is six coefficients, of 1, u, v, u², uv and v² (see `Plane.restrict`).
"""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import NO_PEN, SOLID, Sheet
from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.dataset import Floats

from . import contour


def straight(constant: float, du: float, dv: float) -> Floats:
    return np.array([constant, du, dv, 0, 0, 0], float)


def direction(view: Viewport, score: Floats) -> QPointF | None:
    """The unit vector, in pixels, in which the score rises."""
    across, up = score[1], score[2] * (view.zoom / view.zoom_up)
    length = math.hypot(across, up)
    return QPointF(across / length, -up / length) if length else None


def clip(view: Viewport, score: Floats) -> tuple[list[QPointF], QLineF | None]:
    """The part of the view with a positive score, and the line across the view."""
    left, bottom, right, top = view.bounds
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    constant, du, dv = score[:3].tolist()
    positive, crossings = [], []
    for (a, at_a), (b, at_b) in pairwise((view.pixel(u, v), constant + du * u + dv * v) for u, v in corners):
        if at_a > 0:
            positive.append(a)
        if (at_a > 0) != (at_b > 0):
            crossings.append(a + (b - a) * (at_a / (at_a - at_b)))
            positive.append(crossings[-1])
    return positive, QLineF(crossings[0], crossings[1]) if len(crossings) >= 2 else None


def positive_region(view: Viewport, score: Floats) -> QPainterPath:
    if score[3:].any():
        return contour.positive_region(view, score)
    path = QPainterPath()
    path.addPolygon(QPolygonF(clip(view, score)[0]))
    return path


def sides(sheet: Sheet, score: Floats) -> None:
    if score.any():
        sheet.painter.fillRect(sheet.area, QColor(sheet.colours.negative_side))
        # The line covers this edge, so it need not be smooth.
        sheet.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        sheet.use(NO_PEN, "positive_side").drawPath(positive_region(sheet.view, score))
        sheet.painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def line(sheet: Sheet, score: Floats, role: str | QColor, width: float, dashes: Qt.PenStyle = SOLID) -> None:
    pen = sheet.style.pen(role, width, dashes)
    if score[3:].any():
        sheet.use(pen).drawPath(contour.curve(sheet.view, score))
    elif segment := clip(sheet.view, score)[1]:
        sheet.use(pen).drawLine(segment)


def normal_arrow(sheet: Sheet, score: Floats, name: str, backed: bool) -> None:
    """The direction of w, standing on the line. Its length means nothing."""
    segment, rising = clip(sheet.view, score)[1], direction(sheet.view, score)
    if segment and rising and not score[3:].any():
        # From the same end whichever way the line was clipped, so that the arrow does not jump.
        first, last = sorted((segment.p1(), segment.p2()), key=lambda end: end.x() + end.y())
        foot = first + (last - first) * 0.33
        sheet.arrow(foot, foot + rising * (80 * sheet.scale), sheet.colours.weights)
        sheet.text(name, foot + rising * (96 * sheet.scale), sheet.colours.weights, 21, backed)


def pointer(sheet: Sheet, score: Floats) -> None:
    """Points the way to a line that is out of view."""
    (positive, segment), rising = clip(sheet.view, score), direction(sheet.view, score)
    if segment or not rising or score[3:].any():
        return
    toward, centre = -rising if positive else rising, sheet.area.center()
    reach = min(
        half / abs(part) for half, part in ((centre.x(), toward.x()), (centre.y(), toward.y())) if part
    )
    tip = centre + toward * (reach - 14 * sheet.scale)
    sheet.arrow(tip - toward * (44 * sheet.scale), tip, sheet.colours.ink, 4)
    aside = QPointF(toward.x() * 110, toward.y() * 66) * sheet.scale
    sheet.text(tr("The line is this way"), tip - aside, sheet.colours.ink, backed=True)
