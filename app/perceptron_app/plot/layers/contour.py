"""Traces a curved boundary from its scores on a grid of pixels."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath, QPolygonF

from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.boundary import Curve
from perceptron_engine.data.dataset import Floats

_CELL = 4


def _generator(view: Viewport, boundary: Curve) -> Any:
    from contourpy import contour_generator

    # The grid reaches past the edges, so that a filled region's outline stays out of sight.
    x, y = (np.arange(-1.5 * _CELL, side + 2 * _CELL, _CELL) for side in (view.width, view.height))
    values = boundary.score(*np.meshgrid(view.left + x / view.zoom, view.top - y / view.zoom_up))
    return contour_generator(x, y, values, line_type="Separate", fill_type="OuterOffset")


def _path(pieces: list[Floats]) -> QPainterPath:
    path = QPainterPath()
    for piece in pieces:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in piece.tolist()]))
    return path


def curve(view: Viewport, boundary: Curve) -> QPainterPath:
    return _path(_generator(view, boundary).lines(0))


def positive_region(view: Viewport, boundary: Curve) -> QPainterPath:
    outlines = zip(*_generator(view, boundary).filled(0, np.inf), strict=True)
    return _path([ring for points, starts in outlines for ring in np.split(points, starts[1:-1])])
