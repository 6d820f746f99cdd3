"""Traces a boundary that is no line: a curve from its scores on a grid, and straight pieces exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtGui import QPainter, QPainterPath, QPen

from perceptron_app.plot.plotter import NO_PEN, SOLID, Plotter
from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.boundary import Blend, Boundary, Curve, Steps
from perceptron_engine.data.dataset import Floats

CELL, _ROUGH_CELL = 4, 16
"""Pixels between the nodes of the grid."""
_MOST_TURN, _LONGEST_CHORD = 0.06, 60
"""Radians and pixels. Such a chord stays within half a pixel of its curve."""
Pixel = tuple[float, float]


@dataclass(frozen=True)
class _RoughCurve(Curve):
    pass


def rough(boundary: Boundary) -> Boundary:
    """For fast moves: a curve is then traced on a coarser grid."""
    if isinstance(boundary, Blend):
        return replace(boundary, is_rough=True)
    return _RoughCurve(boundary.score) if type(boundary) is Curve else boundary


def _is_rough(boundary: Boundary) -> bool:
    return isinstance(boundary, _RoughCurve) or (isinstance(boundary, Blend) and boundary.is_rough)


def cell_for(*boundaries: Boundary) -> int:
    return _ROUGH_CELL if any(map(_is_rough, boundaries)) else CELL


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


@lru_cache(maxsize=4)
def sums_of(view: Viewport, blend: Blend) -> Floats:
    """At the nodes of its grid. The shading and the line share them."""
    u, v = places_of(view, cell_for(blend))
    return blend.sums(u[0], v[:, 0])


@lru_cache(maxsize=6)
def _traced(view: Viewport, boundary: Curve) -> Any:
    """Kept, since the shading, the line and each move of the mouse all need it."""
    cell = cell_for(boundary)
    if isinstance(boundary, Blend):
        return tracer(view, cell, sums_of(view, boundary))
    return tracer(view, cell, boundary.score(*places_of(view, cell)))


def tracer(view: Viewport, cell: int, values: Floats) -> Any:
    """`contourpy.contour_generator` makes the same, but its checks take longer than a rough trace."""
    from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

    return SerialContourGenerator(
        *_nodes(view, cell),
        values,
        ~np.isfinite(values),
        corner_mask=True,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )


def path_of(pieces: Sequence[Floats | list[Pixel]]) -> QPainterPath:
    path = QPainterPath()
    for piece in filter(len, pieces):  # An empty polygon has no memory to fill.
        polygon = create_qpolygonf(len(piece))
        ndarray_from_qpolygonf(polygon)[:] = piece
        path.addPolygon(polygon)
    return path


def above_zero(traced: Any) -> QPainterPath:
    outlines = zip(*traced.filled(0, np.inf), strict=True)
    return path_of([points[a:b] for points, starts in outlines for a, b in pairwise(starts.tolist())])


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


def stroke(plotter: Plotter, boundary: Curve, pen: QPen) -> None:
    if _is_rough(boundary) and pen.style() is SOLID:
        stroke_roughly(plotter, pieces(plotter.view, boundary), pen)
    else:
        plotter.use(pen).drawPath(curve(plotter.view, boundary))


def stroke_roughly(plotter: Plotter, stretches: list[Floats], pen: QPen) -> None:
    """As chords, which Qt draws three times quicker than a path."""
    for piece in stretches:
        plotter.chords(np.concatenate([piece[:-1], piece[1:]], axis=1), pen, is_rough=True)


def positive_region(view: Viewport, boundary: Curve) -> QPainterPath:
    return above_zero(_traced(view, boundary))


def _chains(view: Viewport, pieces: Floats) -> list[list[Pixel]]:
    """The pieces joined end to end, each used once."""
    neighbours: dict[Pixel, list[Pixel]] = {}
    for x, y, end_x, end_y in np.round(view.pixels(pieces.reshape(-1, 2)), 3).reshape(-1, 4).tolist():
        neighbours.setdefault((x, y), []).append((end_x, end_y))
        neighbours.setdefault((end_x, end_y), []).append((x, y))
    chains = []
    for start in sorted(neighbours, key=lambda pixel: len(neighbours[pixel]) % 2 == 0):  # Loose ends first.
        while neighbours[start]:
            chain = [start]
            while neighbours[chain[-1]]:
                chain.append(neighbours[chain[-1]].pop())
                neighbours[chain[-1]].remove(chain[-2])
            chains.append(chain)
    return chains


def step_edges(view: Viewport, boundary: Steps) -> QPainterPath:
    return path_of(_chains(view, boundary.edges(view.bounds)))


def step_region(view: Viewport, boundary: Steps, sign: int) -> QPainterPath:
    """Where the score has this sign, for an even-odd fill."""
    chains = _chains(view, boundary.outline(view.bounds, sign))
    # Rounding can break a ring. Its parts still fill it, if all of them close through one place.
    return path_of([chain if chain[0] == chain[-1] else [*chain, (0, 0)] for chain in chains])


def step_sides(plotter: Plotter, boundary: Steps) -> None:
    """A region that scores exactly 0 stays unshaded."""
    plotter.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # The boundary covers the edges.
    plotter.painter.fillRect(plotter.area, plotter.style.colour("negative_side"))
    for sign, colour in ((0, "paper"), (1, "positive_side")):
        plotter.use(NO_PEN, colour).drawPath(step_region(plotter.view, boundary, sign))
    plotter.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
