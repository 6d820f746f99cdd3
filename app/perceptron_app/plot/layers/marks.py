"""Marks on some of the points: rings for mistakes, halos for those under test, and discs for α."""

from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.plotter import DOTTED, NO_PEN, SOLID, Plotter
from perceptron_app.theme import Style, tinted
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.plane import Scatter

from .labels import MOST_NAMED
from .points import BOTH_GROWTH, enlarged, half_circle, marker_radius, paint_markers
from .stamps import repeat, stamp

MOST_RINGS = 1_000
MOST_UNDERLIT = 60
"""More markers would hide a halo that lay under them."""
_BAND = 5


class Circles(NamedTuple):
    """Circles of one look, around the places of some chosen points."""

    places: Floats
    side: int | None
    """At a place of both classes, the class whose half is meant. None for a whole circle."""
    is_partial: bool
    """Other points of the same class lie there too."""


def circles_around(scatter: Scatter, indices: Indices) -> list[Circles]:
    if not len(indices):
        return []
    alone = scatter.alone(indices)
    groups = [Circles(scatter.points[_thinned(alone)], None, False)]
    if len(alone) == len(indices):
        return groups
    chosen = scatter.count(indices)
    if scatter.has_several_classes:
        is_split = (chosen < scatter.counts).any(axis=1)
        for some in (False, True):
            piles = np.flatnonzero(chosen.any(axis=1) & (is_split == some))
            groups.append(Circles(scatter.places[_thinned(piles)], None, some))
        return groups
    for column, y in enumerate((-1, 1)):
        is_partial = chosen[:, column] < scatter.counts[:, column]
        for mixed, some in product((False, True), repeat=2):
            piles = np.flatnonzero(
                (chosen[:, column] > 0) & (scatter.is_mixed == mixed) & (is_partial == some)
            )
            if len(piles):
                groups.append(Circles(scatter.places[_thinned(piles)], y if mixed else None, some))
    return groups


def _thinned(indices: Indices) -> Indices:
    return indices[:: len(indices) // MOST_RINGS + 1]


def _draw_circle(painter: QPainter, centre: QPointF, radius: float, side: int | None) -> None:
    if side is None:
        painter.drawEllipse(centre, radius, radius)
    else:
        painter.drawPath(half_circle(centre, radius, side))


def _draw_ring(
    painter: QPainter,
    centre: QPointF,
    radius: float,
    side: int | None,
    style: Style,
    width: float,
    is_dotted: bool,
) -> None:
    painter.setPen(style.pen("ink", width, DOTTED if is_dotted else SOLID))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    _draw_circle(painter, centre, radius, side)


def _draw_halo(painter: QPainter, centre: QPointF, radius: float, side: int | None, style: Style) -> None:
    """On a dark ground it is a bright rim, since a dim yellow would be olive."""
    if style.colours.is_dark:
        painter.setPen(style.pen("focus", 2.5))
        painter.setBrush(style.brush("highlight"))
    else:
        painter.setPen(NO_PEN)
        painter.setBrush(style.brush(tinted(style.colours.focus, 0.8)))
    _draw_circle(painter, centre, radius, side)


def _draw_band(painter: QPainter, centre: QPointF, radius: float, style: Style) -> None:
    painter.setPen(style.pen("focus", _BAND / 2 if style.colours.is_dark else _BAND))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, radius, radius)


def _draw_frame(painter: QPainter, centre: QPointF, half: float, style: Style) -> None:
    painter.setPen(style.pen("weights", 2))
    painter.setBrush(style.brush("highlight"))
    painter.drawRoundedRect(
        QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half), half / 3, half / 3
    )


def radius_among(training: Scatter, test: Scatter | None) -> float:
    """Of the markers of these test points, or with none, of the training points'."""
    if test is None:
        return marker_radius(training.marker_count)
    return max(3, marker_radius(max(training.marker_count, test.marker_count)))


def ring_radius(marker: float) -> float:
    return 1.5 * marker + 1.5


def rings(plotter: Plotter, scatter: Scatter, indices: Indices, radius: float) -> None:
    """Marks mistakes: on their class's half of a shared place, and dotted if only some there are wrong."""
    width, radius = min(2.2, radius / 5), ring_radius(radius) * plotter.scale
    for places, side, is_partial in circles_around(scatter, indices):
        reach, pixels = radius if side is None else radius * BOTH_GROWTH, plotter.view.pixels(places)
        look = (reach, side, plotter.style, width, is_partial)
        repeat(plotter, pixels, reach, _draw_ring, *look, among=scatter.marker_count)


def _halo_radius(plotter: Plotter, scatter: Scatter, count: int) -> float:
    marker = marker_radius(scatter.marker_count)
    return (max(marker * 1.7 + 6, 17) if count < 20 else marker * 1.7 + 3) * plotter.scale


def halos(plotter: Plotter, scatter: Scatter, indices: Indices) -> None:
    """Marks the points under test: on their class's half of a shared place."""
    radius = _halo_radius(plotter, scatter, len(indices))
    for places, side, _ in circles_around(scatter, indices):
        reach, pixels = radius if side is None else radius * BOTH_GROWTH, plotter.view.pixels(places)
        repeat(plotter, pixels, reach, _draw_halo, reach, side, plotter.style, among=scatter.marker_count)


def raised(plotter: Plotter, scatter: Scatter, index: int) -> None:
    """The point under test, on top of a crowd."""
    if scatter.marker_count > MOST_UNDERLIT:
        _band(plotter, scatter, index)
    enlarged(plotter, scatter, index, 7)


def _band(plotter: Plotter, scatter: Scatter, index: int) -> None:
    """A halo that leaves the point's neighbours in view."""
    radius = _halo_radius(plotter, scatter, 1) - plotter.scale
    centre = plotter.view.pixel(*scatter.points[index].tolist())
    stamp(plotter, centre, radius + _BAND * plotter.scale, _draw_band, radius, plotter.style)


def has_halos_under(scatter: Scatter, tested: Indices) -> bool:
    return len(tested) != 1 or scatter.marker_count <= MOST_UNDERLIT


def add_halos(figure: Figure, scatter: Scatter, tested: Indices) -> None:
    """Before the points. One point among very many gets its halo from `add_raised`."""
    if has_halos_under(scatter, tested):
        figure.add(Role.HALOS, halos, scatter=scatter, indices=tested)


def add_bands(figure: Figure, scatter: Scatter, tested: Indices) -> None:
    """In the place of `add_halos`, over coloured discs: through a blue one, yellow would be olive."""
    if has_halos_under(scatter, tested):
        for index in tested.tolist():
            figure.add(Role.HALOS, _band, scatter=scatter, index=index)


def add_raised(figure: Figure, scatter: Scatter, tested: Indices) -> None:
    """After the points."""
    if len(tested) == 1 and scatter.marker_count > MOST_NAMED:
        figure.add(Role.HALOS, raised, scatter=scatter, index=int(tested[0]))


def picked_out(plotter: Plotter, scatter: Scatter, indices: Indices, radius: float, is_hollow: bool) -> None:
    """Veils the picture, and draws just these points again, each in a frame."""
    plotter.painter.fillRect(plotter.area, tinted(plotter.colours.paper, 0.55))
    indices, radius = _thinned(indices), max(radius, 5)
    half = (1.45 * radius + 2) * plotter.scale
    chosen = Scatter(scatter.points[indices], scatter.labels[indices], scatter.class_count)
    repeat(plotter, plotter.view.pixels(chosen.points), half, _draw_frame, half, plotter.style)
    paint_markers(plotter, chosen, radius, is_hollow)


def alpha_sizes(plotter: Plotter, scatter: Scatter, sizes: Floats, unit: float) -> None:
    """A disc around each corrected point, whose area grows with α. `unit` is the largest α of the run."""
    points, classes, inner = scatter.points, scatter.classes, marker_radius(scatter.marker_count)
    support = np.flatnonzero(sizes)
    shown = support[np.argsort(sizes[support])[-300:]]
    radii = inner * plotter.scale * np.sqrt(1 + 14 * sizes[shown] / unit)
    colours = map(plotter.colours.of_number, range(scatter.class_count))
    looks = [(plotter.style.pen(colour, 1), plotter.colours.wash(colour, 0.22)) for colour in colours]
    for place, number, radius in zip(points[shown].tolist(), classes[shown], radii.tolist(), strict=True):
        plotter.use(*looks[number]).drawEllipse(plotter.view.pixel(*place), radius, radius)
