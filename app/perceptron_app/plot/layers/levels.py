"""Named lines along which the score has some other value than 0."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from perceptron_app.plot.plotter import DASH_DOT, Plotter
from perceptron_engine.data.boundary import Boundary, StraightLine
from perceptron_engine.data.plane import Scatter

from .boundary import clip, direction, line
from .labels import LabelPlace, along, around, label
from .points import marker_radius

_SHARES = (0.88, 0.12, 0.8, 0.2, 0.7, 0.3, 0.6, 0.4, 0.5)
_GRID = 40
_CAPTION_SHARE = 0.3
"""Of the height, at the top. The caption is placed there after these names."""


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
        if spots := _spots(plotter, level.boundary, outward):
            low = [spot for spot in spots if spot[0].y() > _CAPTION_SHARE * plotter.view.height]
            label(plotter, level.name, low or spots, level.role, 16, gap=2)


def _spots(plotter: Plotter, boundary: Boundary, outward: int) -> list[LabelPlace]:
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
