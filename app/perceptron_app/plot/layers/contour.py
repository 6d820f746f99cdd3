"""The boundary when added features bend it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath, QPolygonF

from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.dataset import Floats

_CELL = 4


def _generator(view: Viewport, score: Floats) -> Any:
    from contourpy import contour_generator

    # The grid reaches past the edges, so that a filled region's outline stays out of sight.
    x, y = (np.arange(-1.5 * _CELL, side + 2 * _CELL, _CELL) for side in (view.width, view.height))
    u, v = view.left + x / view.zoom, (view.top - y / view.zoom_up)[:, np.newaxis]
    one, du, dv, duu, duv, dvv = score / np.abs(score).max()
    values = (one + du * u + duu * u * u) + (dv * v + dvv * v * v) + duv * u * v
    return contour_generator(x, y, values, line_type="Separate", fill_type="OuterOffset")


def _path(pieces: list[Floats]) -> QPainterPath:
    path = QPainterPath()
    for piece in pieces:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in piece.tolist()]))
    return path


def curve(view: Viewport, score: Floats) -> QPainterPath:
    return _path(_generator(view, score).lines(0))


def positive_region(view: Viewport, score: Floats) -> QPainterPath:
    outlines = zip(*_generator(view, score).filled(0, np.inf), strict=True)
    return _path([ring for points, starts in outlines for ring in np.split(points, starts[1:-1])])
