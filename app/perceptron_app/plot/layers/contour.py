"""Traces a curved boundary from its scores on a grid of pixels."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtGui import QPainterPath

from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.boundary import Boundary, Curve
from perceptron_engine.data.dataset import Floats

CELL, _ROUGH_CELL = 4, 12
"""Pixels between the nodes of the grid."""
_MOST_TURN, _LONGEST_CHORD = 0.06, 60
"""Radians and pixels. Such a chord stays within half a pixel of its curve."""


@dataclass(frozen=True)
class _RoughCurve(Curve):
    pass


def rough(boundary: Boundary) -> Boundary:
    """For fast moves: a curve is then traced on a coarser grid."""
    return _RoughCurve(boundary.score) if type(boundary) is Curve else boundary


def cell_for(*boundaries: Boundary) -> int:
    return _ROUGH_CELL if any(isinstance(each, _RoughCurve) for each in boundaries) else CELL


def grid_of(view: Viewport, cell: int) -> tuple[Floats, Floats]:
    """Pixels across and down. It reaches past the edges, so that a region's outline stays out of sight."""
    across, down = (np.arange(-1.5 * cell, side + 2 * cell, cell) for side in (view.width, view.height))
    return across, down


@lru_cache(maxsize=4)
def _nodes(view: Viewport, cell: int) -> tuple[Floats, Floats]:
    x, y = np.meshgrid(*grid_of(view, cell))
    return x, y


@lru_cache(maxsize=4)
def places_of(view: Viewport, cell: int) -> tuple[Floats, Floats]:
    """The u and v of each node of the grid."""
    x, y = grid_of(view, cell)
    u, v = np.meshgrid(view.left + x / view.zoom, view.top - y / view.zoom_up)
    return u, v


@lru_cache(maxsize=6)
def _traced(view: Viewport, boundary: Curve) -> Any:
    """Kept, since the shading, the line and each move of the mouse all need it."""
    cell = cell_for(boundary)
    return tracer(view, cell, boundary.score(*places_of(view, cell)))


def tracer(view: Viewport, cell: int, values: Floats) -> Any:
    from contourpy import contour_generator

    return contour_generator(*_nodes(view, cell), values, line_type="Separate", fill_type="OuterOffset")


def path_of(pieces: list[Floats]) -> QPainterPath:
    path = QPainterPath()
    for piece in filter(len, pieces):  # An empty polygon has no memory to fill.
        polygon = create_qpolygonf(len(piece))
        ndarray_from_qpolygonf(polygon)[:] = piece
        path.addPolygon(polygon)
    return path


def above_zero(view: Viewport, cell: int, values: Floats) -> QPainterPath:
    return _filled(tracer(view, cell, values))


def _filled(traced: Any) -> QPainterPath:
    outlines = zip(*traced.filled(0, np.inf), strict=True)
    return path_of([ring for points, starts in outlines for ring in np.split(points, starts[1:-1])])


def pieces(view: Viewport, boundary: Curve) -> list[Floats]:
    """The curve's stretches, in pixels."""
    return list(_traced(view, boundary).lines(0))


def _thinned(piece: Floats) -> Floats:
    """Without most corners of the straighter stretches, since a wide pen is slow at each one."""
    moves = np.diff(piece, axis=0)
    turns = np.abs(np.diff(np.unwrap(np.arctan2(moves[:, 1], moves[:, 0]))))
    cost = np.cumsum(turns / _MOST_TURN + np.hypot(*moves[:-1].T) / _LONGEST_CHORD)
    is_kept = np.ones(len(piece), bool)
    is_kept[1:-1] = np.diff(np.floor(cost), prepend=0) > 0
    return np.asarray(piece[is_kept])


@lru_cache(maxsize=6)
def curve(view: Viewport, boundary: Curve) -> QPainterPath:
    return path_of([_thinned(piece) for piece in pieces(view, boundary)])


def positive_region(view: Viewport, boundary: Curve) -> QPainterPath:
    return _filled(_traced(view, boundary))
