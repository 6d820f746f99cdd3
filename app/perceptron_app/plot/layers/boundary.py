"""Draws a decision boundary, its two sides, and the arrows that go with a straight one."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPolygonF

from perceptron_app.i18n import tr
from perceptron_app.plot.layers import blend, contour
from perceptron_app.plot.obstacles import MARKER, rows_of
from perceptron_app.plot.plotter import DASH_DOT, SOLID, Plotter
from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.boundary import Blend, Boundary, Curve, Steps, StraightLine
from perceptron_engine.data.plane import Scatter

from .labels import LabelPlace, along, around, label, riding_arrow
from .points import marker_radius

_FEET = (0.33, 0.25, 0.42, 0.67, 0.75, 0.58, 0.5, 0.17, 0.83)
"""Where along the line the arrow w may stand, as shares of its length."""
_SHARES = (0.88, 0.12, 0.8, 0.2, 0.7, 0.3, 0.6, 0.4, 0.5)
_GRID = 40
_CAPTION_SHARE = 0.3
"""Of the height, at the top. The caption is placed there after these names."""


def direction(view: Viewport, boundary: StraightLine) -> QPointF | None:
    """The unit vector, in pixels, in which the score rises."""
    across, up = boundary.u_weight, boundary.v_weight * (view.zoom / view.zoom_up)
    length = math.hypot(across, up)
    return QPointF(across / length, -up / length) if length else None


def clip(view: Viewport, boundary: StraightLine) -> tuple[list[QPointF], QLineF | None]:
    """The part of the view with a positive score, and the line across the view."""
    left, bottom, right, top = view.bounds
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    scored = [
        (view.pixel(u, v), boundary.constant + boundary.u_weight * u + boundary.v_weight * v)
        for u, v in corners
    ]
    positive, crossings = [], []
    for (a, at_a), (b, at_b) in pairwise(scored):
        if at_a > 0:
            positive.append(a)
        if (at_a > 0) != (at_b > 0):
            crossings.append(a + (b - a) * (at_a / (at_a - at_b)))
            positive.append(crossings[-1])
    return positive, QLineF(crossings[0], crossings[1]) if len(crossings) >= 2 else None


def positive_region(view: Viewport, boundary: Boundary) -> QPainterPath:
    if isinstance(boundary, Steps):
        return contour.step_region(view, boundary, 1)
    if isinstance(boundary, Curve):
        return contour.positive_region(view, boundary)
    path = QPainterPath()
    path.addPolygon(QPolygonF(clip(view, boundary)[0]))
    return path


def sides(plotter: Plotter, boundary: Boundary) -> None:
    if isinstance(boundary, Steps):
        contour.step_sides(plotter, boundary)
    elif isinstance(boundary, Blend):
        blend.shade(plotter, boundary)
    elif boundary != StraightLine(0, 0, 0):
        plotter.cover("negative_side")
        plotter.shade(positive_region(plotter.view, boundary), "positive_side")


def line(
    plotter: Plotter,
    boundary: Boundary,
    role: str | QColor = "ink",
    width: float = 3,
    dashes: Qt.PenStyle = SOLID,
) -> None:
    pen = plotter.style.pen(role, width, dashes)
    if isinstance(boundary, Steps):
        plotter.use(pen).drawPath(contour.step_edges(plotter.view, boundary))
    elif isinstance(boundary, Curve):
        contour.stroke(plotter, boundary, pen)
    elif segment := clip(plotter.view, boundary)[1]:
        plotter.lines([segment], pen)


def _normals(view: Viewport, boundary: Boundary, length: float, shares: Sequence[float]) -> list[QLineF]:
    """At these shares of the line, if it is straight and in view."""
    if isinstance(boundary, Curve):
        return []
    segment, rising = clip(view, boundary)[1], direction(view, boundary)
    if not (segment and rising):
        return []
    # From the same end whichever way the line was clipped, so that the arrow does not jump.
    first, last = sorted((segment.p1(), segment.p2()), key=lambda end: end.x() + end.y())
    return [QLineF(foot := first + (last - first) * share, foot + rising * length) for share in shares]


def normal_arrow(plotter: Plotter, boundary: Boundary, name: str, share: float = 1) -> None:
    """The direction of w, standing on the line. Its length is a `share` of the usual one."""
    view, length = plotter.view, 80 * share * plotter.scale
    if not (shafts := _normals(view, boundary, length, _FEET)):
        return
    swept = QSizeF(abs(shafts[0].dx()), abs(shafts[0].dy())) + QSizeF(30, 30) * plotter.scale
    costs = plotter.obstacles.costs(swept, rows_of([shaft.pointAt(0.75) for shaft in shafts]))
    # In a crowd no place is clear, and the least bad one would change at every step.
    foot = next((foot for foot, cost in zip(_FEET, costs, strict=True) if cost < MARKER), _FEET[0])
    riding_arrow(
        plotter, boundary, lambda line: next(iter(_normals(view, line, length, [foot])), None), name, 2
    )


def pointer(plotter: Plotter, boundary: Boundary, words: str = "") -> None:
    """Points the way to a line that is out of view."""
    if isinstance(boundary, Curve):
        return
    positive, segment = clip(plotter.view, boundary)
    rising = direction(plotter.view, boundary)
    if segment or not rising:
        return
    toward = -rising if positive else rising
    centre = plotter.area.center()
    reach = min(
        half / abs(part) for half, part in ((centre.x(), toward.x()), (centre.y(), toward.y())) if part
    )
    tip = centre + toward * (reach - 14 * plotter.scale)
    while any(box.contains(tip) for box in plotter.obstacles.labels):
        tip -= toward * (8 * plotter.scale)
    tail = tip - toward * (44 * plotter.scale)
    plotter.arrow(tail, tip, "ink", 4)
    plotter.obstacles.add_stroke(QLineF(tail, tip))
    label(plotter, words or tr("The line is this way"), around(tail, -toward), "ink", 15)


class Level(NamedTuple):
    boundary: Boundary
    name: str
    """Markup."""
    role: str


def levels(plotter: Plotter, lines: list[Level], scatter: Scatter, boundary: Boundary) -> None:
    """`lines` holds one level below the `boundary` and then one above it."""
    plotter.obstacles.add_markers(scatter.points, marker_radius(scatter.marker_count) * plotter.scale)
    plotter.obstacles.add_boundary(boundary)
    for level in lines:
        line(plotter, level.boundary, level.role, 1.6, DASH_DOT)
        plotter.obstacles.add_boundary(level.boundary)
    for level, outward in zip(lines, (-1, 1), strict=True):
        if spots := spots_beside(plotter, level.boundary, outward):
            low = [spot for spot in spots if spot[0].y() > _CAPTION_SHARE * plotter.view.height]
            label(plotter, level.name, low or spots, level.role, 16, gap=2)


def spots_beside(plotter: Plotter, boundary: Boundary, outward: int) -> list[LabelPlace]:
    """Places beside the line, if it is in view."""
    view = plotter.view
    if isinstance(boundary, StraightLine):
        segment, rising = clip(view, boundary)[1], direction(view, boundary)
        return along(segment, _SHARES, rising * outward) if segment and rising else []
    left, bottom, right, top = view.bounds
    u, v = np.meshgrid(np.linspace(left, right, _GRID), np.linspace(bottom, top, _GRID))
    is_beyond = boundary.score(u, v) * outward > 0
    crossings = np.argwhere(is_beyond[:, 1:] != is_beyond[:, :-1])
    pixels = [view.pixel(u[0, j : j + 2].mean(), v[i, 0]) for i, j in crossings[:: len(crossings) // 6 + 1]]
    return [spot for pixel in pixels for spot in around(pixel, QPointF(0, -1))]
