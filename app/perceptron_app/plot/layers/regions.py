"""Several classes: each one's region, the borders between them, and the regions' names."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, starmap

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath

from perceptron_app.plot.obstacles import STROKE, rows_of
from perceptron_app.plot.plotter import NO_PEN, SOLID, Plotter
from perceptron_app.plot.recording import when_painting
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.plot.viewport import Viewport
from perceptron_app.theme import CLASS_ROLES, Style
from perceptron_engine.data.boundary import Regions, polygons
from perceptron_engine.data.dataset import Floats, Indices

from . import contour
from .number_line import band, uprights

_OVERHANG = 8
"""Pixels by which regions reach past the view, so that their outer edges are never seen."""
_NAME_SPOTS = 36
"""Places tried for a region's name, along each side of the view."""


@lru_cache(maxsize=4)
def _polygons(view: Viewport, regions: Regions) -> list[list[contour.Pixel]] | None:
    """In pixels. None where the borders are curved."""
    if regions.lines is None:
        return None
    (left, bottom, right, top), across, up = view.bounds, _OVERHANG / view.zoom, _OVERHANG / view.zoom_up
    bounds = (left - across, bottom - up, right + across, top + up)
    return [
        [((u - left) * view.zoom, (top - v) * view.zoom_up) for u, v in corners]
        for corners in polygons(regions.lines, regions.order, bounds)
    ]


@lru_cache(maxsize=4)
def _leads(view: Viewport, regions: Regions) -> Floats:
    """At each node of the grid, by how much each class beats the best of the others."""
    table = regions.table(*contour.places_of(view, contour.cell_for(*regions.scores)))
    winners = regions.winners_in(table)
    second, best = np.sort(table, axis=0)[-2:]
    is_winner = winners == np.arange(len(table))[:, np.newaxis, np.newaxis]
    tie = 1e-9 * (float(abs(table).max()) or 1)  # Keeps a tie off 0, which belongs to no region.
    return np.asarray(np.where(is_winner, best - second + tie, table - best - tie))


def _runs(view: Viewport, regions: Regions) -> list[tuple[float, float, int]]:
    """On a number line: the first pixel, the last and the class of each stretch."""
    u = view.left + np.arange(int(view.width) + 1) / view.zoom
    winners = regions.winners(u, np.zeros_like(u))
    ends = [0, *(np.flatnonzero(np.diff(winners)) + 1).tolist(), len(u)]
    return [(start - 0.5, end - 0.5, int(winners[start])) for start, end in pairwise(ends)]


@lru_cache(maxsize=2)
def _side_brushes(style: Style) -> list[QBrush]:
    return [style.brush(style.colours.side_of_number(number)) for number in range(len(CLASS_ROLES))]


def _paint_polygons(painter: QPainter, shapes: list[tuple[QBrush, list[QPointF]]]) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(NO_PEN)
    for brush, corners in shapes:
        if corners:
            painter.setBrush(brush)
            painter.drawConvexPolygon(corners)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def fills(plotter: Plotter, regions: Regions, is_number_line: bool = False) -> None:
    view = plotter.view
    if is_number_line:
        paths = [QPainterPath() for _ in regions.scores]
        strip = band(plotter)
        for left, right, number in _runs(view, regions):
            paths[number].addRect(QRectF(left, strip.top(), right - left, strip.height()))
    elif (corners := _polygons(view, regions)) is not None:
        brushes = _side_brushes(plotter.style)
        shapes = [
            (brush, list(starmap(QPointF, each))) for brush, each in zip(brushes, corners, strict=False)
        ]
        when_painting(plotter.painter, _paint_polygons, shapes)
        return
    else:
        cell = contour.cell_for(*regions.scores)
        paths = [contour.above_zero(contour.tracer(view, cell, lead)) for lead in _leads(view, regions)]
    for number, path in enumerate(paths):
        plotter.shade(path, plotter.colours.side_of_number(number))


def _border_pieces(plotter: Plotter, regions: Regions, is_number_line: bool) -> list[Floats]:
    """In pixels. Each border comes once, or its dashes would fill each other's gaps."""
    view = plotter.view
    if is_number_line:
        lines = uprights(plotter, [x for x, _, _ in _runs(view, regions)[1:]])
        return [rows_of([line.p1(), line.p2()]) for line in lines]
    return _borders_in_plane(view, regions)


@lru_cache(maxsize=4)
def _borders_in_plane(view: Viewport, regions: Regions) -> list[Floats]:
    if (corners := _polygons(view, regions)) is not None:
        edges = {}
        for polygon in corners:
            for start, end in zip(polygon, polygon[-1:] + polygon[:-1], strict=True):
                (x, y), (end_x, end_y) = start, end
                if (
                    (x >= 0 or end_x >= 0)
                    and (y >= 0 or end_y >= 0)
                    and (x <= view.width or end_x <= view.width)
                    and (y <= view.height or end_y <= view.height)
                ):
                    edges[round((x + end_x) * 50), round((y + end_y) * 50)] = start, end  # By its middle.
        return list(np.array(list(edges.values())))
    leads, cell = _leads(view, regions), contour.cell_for(*regions.scores)
    winners = leads.argmax(axis=0)
    return [
        stretch
        for number, lead in enumerate(leads[:-1])
        for piece in contour.tracer(view, cell, lead).lines(0)
        for stretch in _against_later_classes(view, cell, piece, winners, number)
    ]


def _against_later_classes(
    view: Viewport, cell: int, piece: Floats, winners: Indices, number: int
) -> list[Floats]:
    """The stretches of a region's outline that have a later class on their other side."""
    x, y = contour.grid_of(view, cell)
    nodes = ((piece - (x[0], y[0])) / cell).clip(0, (len(x) - 1, len(y) - 1))
    ends = (np.floor(nodes + 1e-11).astype(int), np.ceil(nodes - 1e-11).astype(int))
    is_later = np.maximum(*(winners[end[:, 1], end[:, 0]] for end in ends)) > number
    changes = np.flatnonzero(np.diff(is_later, prepend=False, append=False)).reshape(-1, 2)
    return [piece[max(0, start - 1) : end + 1] for start, end in changes]


def borders(
    plotter: Plotter,
    regions: Regions,
    is_number_line: bool = False,
    role: str = "ink",
    width: float = 3.5,
    dashes: Qt.PenStyle = SOLID,
    is_rough: bool = False,
) -> None:
    pieces = _border_pieces(plotter, regions, is_number_line)
    pen = plotter.style.pen(role, width, dashes)
    if regions.lines is not None:  # Much quicker than one path that spans the view.
        plotter.chords(np.array(pieces), pen, is_rough)
    elif is_rough and dashes is SOLID:
        contour.stroke_roughly(plotter, pieces, pen)
    else:
        plotter.use(pen).drawPath(contour.path_of(pieces))


def note_borders(plotter: Plotter, regions: Regions, is_number_line: bool) -> None:
    """Keeps later labels off them."""
    for piece in _border_pieces(plotter, regions, is_number_line):
        for start, end in pairwise([*piece[:-1:12].tolist(), piece[-1].tolist()]):
            plotter.obstacles.add_stroke(QLineF(*start, *end), 1.5 * STROKE)


@lru_cache(maxsize=2)
def _name_spots(
    view: Viewport, regions: Regions, reaches: tuple[tuple[float, float], ...], row: float | None
) -> dict[int, Floats]:
    """By class, the most central pixels where a name of this reach fits. A number line gives its `row`."""
    across = np.linspace(0, view.width, _NAME_SPOTS if row is None else 4 * _NAME_SPOTS)
    down = np.linspace(0, view.height, _NAME_SPOTS) if row is None else np.array([row])
    spots = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)

    def winners(pixels: Floats) -> Indices:
        v = view.top - pixels[:, 1] / view.zoom_up if row is None else np.zeros(len(pixels))
        return regions.winners(view.left + pixels[:, 0] / view.zoom, v)

    at_spots, found = winners(spots), {}
    ways = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])[:, np.newaxis]
    corners = spots + np.array(reaches)[at_spots] * ways
    is_inside = (winners(corners.reshape(-1, 2)).reshape(4, -1) == at_spots).all(axis=0)
    for number in np.unique(at_spots[is_inside]).tolist():
        is_own = at_spots == number
        own, middle = spots[is_own & is_inside], spots[is_own].mean(axis=0)
        found[number] = own[np.argsort(np.linalg.norm(own - middle, axis=1))][: 400 // len(reaches)]
    return found


def name_regions(plotter: Plotter, regions: Regions, names: Sequence[str], is_number_line: bool) -> None:
    """Each name stands wholly inside its region and clear of the points, or is left out."""
    size, gap = 20 if len(names) <= 5 else 17, 3 * plotter.scale
    boxes = [laid_out(html, plotter.style, size=size).size() for html in names]
    reaches = tuple((box.width() / 2 + gap, box.height() / 2 + gap) for box in boxes)
    row = band(plotter).top() + 16 * plotter.scale if is_number_line else None
    for number, own in _name_spots(plotter.view, regions, reaches, row).items():
        if taken := plotter.obstacles.place_if_clear(boxes[number], own, STROKE):
            plotter.text(names[number], taken.center(), "ink", size)
