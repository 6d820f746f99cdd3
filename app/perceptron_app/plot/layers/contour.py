"""Traces a curved boundary from its scores on a grid of pixels."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath, QPolygonF

from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.boundary import Curve
from perceptron_engine.data.dataset import Floats

CELL = 4
_COARSE = 3
"""Scores are first taken at every third node, and in between only near the boundary."""


def grid_of(view: Viewport) -> tuple[Floats, Floats]:
    """Pixels across and down. It reaches past the edges, so that a region's outline stays out of sight."""
    across, down = (
        CELL * (np.arange((side // (CELL * _COARSE) + 2) * _COARSE + 1) - 1.5)
        for side in (view.width, view.height)
    )
    return across, down


def places_of(view: Viewport) -> tuple[Floats, Floats]:
    """The u and v of each node of the grid."""
    x, y = grid_of(view)
    u, v = np.meshgrid(view.left + x / view.zoom, view.top - y / view.zoom_up)
    return u, v


def _spread(coarse: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """Each node of the fine grid takes the value at the nearest coarse node."""
    rows, columns = ((np.arange(count) + _COARSE // 2) // _COARSE for count in shape)
    return np.asarray(coarse[np.ix_(rows, columns)])


@lru_cache(maxsize=6)
def _scores(view: Viewport, boundary: Curve) -> Floats:
    """True near the boundary. Elsewhere only their signs are."""
    u, v = places_of(view)
    coarse = boundary.score(u[::_COARSE, ::_COARSE], v[::_COARSE, ::_COARSE])
    around = np.lib.stride_tricks.sliding_window_view(np.pad(coarse, 1, mode="edge"), (3, 3))
    low, high = around.min(axis=(2, 3)), around.max(axis=(2, 3))
    # A small island can hide between nodes of one sign, if the score changes quickly there.
    is_near = np.minimum(abs(low), abs(high)) < high - low
    scores, near = _spread(coarse, u.shape), _spread(is_near | ((low <= 0) & (high > 0)), u.shape)
    if near.any():
        scores[near] = boundary.score(u[near], v[near])
    return scores


def tracer(view: Viewport, values: Floats) -> Any:
    from contourpy import contour_generator

    return contour_generator(*grid_of(view), values, line_type="Separate", fill_type="OuterOffset")


def path_of(pieces: list[Floats]) -> QPainterPath:
    path = QPainterPath()
    for piece in pieces:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in piece.tolist()]))
    return path


def above_zero(view: Viewport, values: Floats) -> QPainterPath:
    outlines = zip(*tracer(view, values).filled(0, np.inf), strict=True)
    return path_of([ring for points, starts in outlines for ring in np.split(points, starts[1:-1])])


def pieces(view: Viewport, boundary: Curve) -> list[Floats]:
    """The curve's stretches, in pixels."""
    return list(tracer(view, _scores(view, boundary)).lines(0))


def curve(view: Viewport, boundary: Curve) -> QPainterPath:
    return path_of(pieces(view, boundary))


def positive_region(view: Viewport, boundary: Curve) -> QPainterPath:
    return above_zero(view, _scores(view, boundary))
