"""Every labelling of a few points as a small picture, under a sentence."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt

from perceptron_app.plot.layers import boundary
from perceptron_app.plot.layers.shapes import draw_shape
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.plot.viewport import Viewport
from perceptron_engine.analysis.geometry import hull
from perceptron_engine.analysis.labellings import Labelling, Labellings, Proof
from perceptron_engine.analysis.separability import Overlap
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.progress import unwatched
from perceptron_engine.data.boundary import Boundary, StraightLine
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Bounds, Plane, stretch_for

_HEADING, _MARGIN = 80, 16
_GAP = 0.11
"""Of a tile's place."""
_PADDING = 0.33
"""On each side of the points, as a share of their extent."""


class Tile(NamedTuple):
    labelling: Labelling
    separator: Boundary | None
    hulls: dict[int, Floats]
    """By label. Only where they are the proof that there is no separator."""
    meeting: Floats | None
    """A place in both hulls."""


class Tiles:
    """What the pictures show. It is built on the worker."""

    def __init__(self, counted: Labellings, proofs: dict[Labelling, Proof], axes: tuple[int, int]) -> None:
        self._counted, self._plane = counted, Plane(counted.samples.dataset, axes)
        self.points = self._plane.points
        held = self.points if counted.bias else np.vstack([self.points, (0, 0)])
        self.stretch = stretch_for(held)
        self.bounds = _square_around(held, self.stretch)
        self.tiles = [self._tile(labelling, proof) for labelling, proof in proofs.items()]

    def _tile(self, labelling: Labelling, proof: Proof) -> Tile:
        if not isinstance(proof, Overlap):
            return Tile(labelling, self._separator(labelling, proof), {}, None)
        if not (self._counted.bias and self._counted.samples.map.is_plain):
            return Tile(labelling, None, {}, None)  # The hulls that meet are in another space.
        hulls = {y: hull(self.points[np.array(labelling) == y], unwatched) for y in (1, -1)}
        return Tile(labelling, None, hulls, self._plane.project(np.array([proof.point], float))[0])

    def _separator(self, labelling: Labelling, weights: Weights) -> Boundary:
        features = self._counted.samples.map
        if self._counted.bias and len(set(labelling)) == 1 and not features.is_hidden:
            # Any line beside the points will do, and this one is in view.
            beside = (2 * self.bounds[0] + float(self.points[:, 0].min())) / 3
            return StraightLine(-labelling[0] * beside, labelling[0], 0)
        size = max(map(abs, (*weights.w, weights.b)))  # A proof's whole numbers can be too large for floats.
        return self._plane.restrict(
            np.array([each / size for each in (*weights.w, weights.b)], float), features
        )


def _square_around(points: Floats, stretch: float) -> Bounds:
    low, high = points.min(axis=0), points.max(axis=0)
    extent = float(((high - low) * (stretch, 1)).max()) or 1
    # Views narrower than this could not tell neighbouring floats apart.
    half = max(extent, 1e-9 * float(np.abs(points * (stretch, 1)).max())) * (0.5 + _PADDING)
    u, v = ((low + high) / 2).tolist()
    return u - half / stretch, v - half, u + half / stretch, v + half


class Grid(NamedTuple):
    columns: int
    squares: list[QRectF]


def grid_of(count: int, width: float, height: float, scale: float) -> Grid:
    """The largest squares that fit under the heading. Opposites stand side by side."""
    top, margin = _HEADING * scale, _MARGIN * scale
    across, down = max(1, width - 2 * margin), max(1, height - top - margin)

    def pitch_for(columns: int) -> float:
        return min(across / columns, down / math.ceil(count / columns))

    columns = max(range(2, count + 1, 2), key=pitch_for)
    pitch = pitch_for(columns)
    left, side = (width - columns * pitch + _GAP * pitch) / 2, (1 - _GAP) * pitch
    top += (down - math.ceil(count / columns) * pitch + _GAP * pitch) / 2
    places = (divmod(place, columns) for place in range(count))
    return Grid(columns, [QRectF(left + j * pitch, top + i * pitch, side, side) for i, j in places])


def paint_labellings(plotter: Plotter, tiles: Tiles, present: Labelling, heading: str) -> None:
    area, margin = plotter.area, _MARGIN * plotter.scale
    words = QRectF(1.5 * margin, margin / 2, area.width() - 3 * margin, _HEADING * plotter.scale - margin / 2)
    paint_fitted(plotter.painter, heading, plotter.style, words)
    squares = grid_of(len(tiles.tiles), area.width(), area.height(), plotter.scale).squares
    for tile, square in zip(tiles.tiles, squares, strict=True):
        if tile.labelling == present:
            reach = square.width() * _GAP * 0.8
            halo = square.adjusted(-reach, -reach, reach, reach)
            plotter.use(plotter.style.pen("ink", 1.5), "focus").drawRoundedRect(halo, reach, reach)
    for tile, square in zip(tiles.tiles, squares, strict=True):
        _paint_tile(plotter, tiles, tile, square)


def _paint_tile(plotter: Plotter, tiles: Tiles, tile: Tile, square: QRectF) -> None:
    painter, side = plotter.painter, square.width()
    inner = plotter.but(view=Viewport.showing(tiles.bounds, side, side, tiles.stretch))
    inner.area = QRectF(0, 0, side, side)
    radius = min(0.085 * side, 13 * plotter.scale)
    width = max(1.6, radius / plotter.scale / 2.8)
    painter.save()
    painter.translate(square.topLeft())
    painter.save()
    painter.setClipRect(inner.area, Qt.ClipOperation.IntersectClip)
    inner.cover("paper")
    if tile.separator is not None:
        boundary.sides(inner, tile.separator)
        boundary.line(inner, tile.separator, width=width)
    for y, corners in tile.hulls.items():
        colour = inner.colours.of_class(y)
        inner.use(inner.style.pen(colour, width), inner.colours.wash(colour, 0.25))
        painter.drawPolygon(inner.polygon(corners.tolist()))
    _paint_points(inner, tiles.points, tile.labelling, radius)
    if tile.meeting is not None:
        ring = inner.use(inner.style.pen("ink", 0.8 * width))
        ring.drawEllipse(inner.view.pixel(*tile.meeting), 1.35 * radius, 1.35 * radius)
    painter.restore()
    if tile.separator is None:
        _cross_out(inner, width)
    else:
        inner.use(inner.style.pen("border", 1)).drawRect(inner.area)
    painter.restore()


def _paint_points(plotter: Plotter, points: Floats, labelling: Labelling, radius: float) -> None:
    """Points in one place stand side by side, so that each label shows."""
    places = [tuple(place) for place in points.tolist()]
    for index, (place, y) in enumerate(zip(places, labelling, strict=True)):
        shift = places[:index].count(place) - (places.count(place) - 1) / 2
        centre = plotter.view.pixel(*place) + QPointF(shift * radius, 0)
        draw_shape(plotter.painter, centre, radius, int(y < 0), plotter.style)


def _cross_out(plotter: Plotter, width: float) -> None:
    """On a corner, clear of the points: a cross over the whole picture would hide the proof."""
    side = plotter.area.width()
    radius = min(0.12 * side, 16 * plotter.scale)
    centre, arm = QPointF(side - 0.15 * radius, 0.15 * radius), 0.42 * radius
    plotter.use(plotter.style.pen("class7", width)).drawRect(plotter.area)
    plotter.use(NO_PEN, "class7").drawEllipse(centre, radius, radius)
    strokes = [QLineF(centre - way, centre + way) for way in (QPointF(arm, arm), QPointF(arm, -arm))]
    plotter.lines(strokes, plotter.style.pen("paper", width))
