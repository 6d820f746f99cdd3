"""The hulls, and the marks of the separability proof."""

from fractions import Fraction

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.i18n import tr
from perceptron_app.plot.layers import boundary, points
from perceptron_app.plot.layers.labels import MOST_NAMED, label, label_along, names
from perceptron_app.plot.obstacles import STROKE
from perceptron_app.plot.plotter import DASH_DOT, DASHED, DOTTED, NO_PEN, Plotter
from perceptron_app.text.markup import maths
from perceptron_app.theme import tinted
from perceptron_engine.analysis.nearest import norm_squared
from perceptron_engine.analysis.separability import Overlap, Separable, root
from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.numerals import short
from perceptron_engine.data.boundary import Boundary, StraightLine
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane, scatter_on
from perceptron_engine.data.samples import as_floats
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import Learner

_MOST_SUPPORTS = 300


def hulls(plotter: Plotter, corners: dict[int, Floats]) -> None:
    for y, places in corners.items():
        colour = plotter.colours.of_class(y)
        plotter.use(plotter.style.pen(colour, 2.5), plotter.colours.wash(colour, 0.16)).drawPolygon(
            plotter.polygon(places)
        )


def _pixel(plotter: Plotter, plane: Plane, point: Vector) -> QPointF:
    return plotter.view.pixel(*plane.project(np.array([point], float))[0])


def _diamond(plotter: Plotter, centre: QPointF, size: float) -> None:
    corners = [centre + QPointF(x, y) * size * plotter.scale for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    plotter.use(plotter.style.pen("paper", 1.5), "proof").drawPolygon(corners)


def _scaled(weights: Weights) -> tuple[Weights, Fraction]:
    """The weights divided by the largest, and that divisor. A very narrow band's are too large for floats."""
    size = Fraction(max(map(abs, weights.w)))
    return Weights(tuple(value / size for value in weights.w), weights.b / size), size


def _widest_line(plane: Plane, verdict: Separable) -> tuple[Boundary, Fraction]:
    """With what its weights were divided by."""
    scaled, size = _scaled(verdict.widest)
    return plane.restrict(as_floats(scaled), verdict.samples.map), size


def name_widest(plotter: Plotter, plane: Plane, verdict: Separable) -> None:
    middle, words = _widest_line(plane, verdict)[0], tr("widest margin")
    segment = boundary.clip(plotter.view, middle)[1] if isinstance(middle, StraightLine) else None
    if segment and label_along(plotter, words, segment, "proof", 16):
        return
    if spots := boundary.spots_beside(plotter, middle, 1):
        label(plotter, words, spots, "proof", 16)


def widest_band(plotter: Plotter, plane: Plane, verdict: Separable, is_measured: bool = True) -> None:
    middle, size = _widest_line(plane, verdict)
    edges = [middle.at_level(float(level / size)) for level in (-1, 1)]
    band = boundary.positive_region(plotter.view, edges[0])
    band.addPath(
        boundary.positive_region(plotter.view, edges[1])
    )  # The even-odd fill leaves the part between.
    plotter.use(NO_PEN, plotter.colours.wash(plotter.colours.proof, 0.15)).drawPath(band)
    for edge in edges:
        boundary.line(plotter, edge, "proof", 1.3, DOTTED)
    boundary.line(plotter, middle, "proof", 2.5, DASH_DOT)
    if is_measured and isinstance(middle, StraightLine) and verdict.samples.features == 2:
        _half_width(plotter, plane, verdict, middle)


def _half_width(plotter: Plotter, plane: Plane, verdict: Separable, middle: StraightLine) -> None:
    """An arrow from the separator to the band's edge, with its length, where the points leave room."""
    _, segment = boundary.clip(plotter.view, middle)
    if not segment:
        return
    margin = root(1 / norm_squared(verdict.widest.w))
    normal = np.array([middle.u_weight, middle.v_weight]) / np.hypot(middle.u_weight, middle.v_weight)
    pixels = plotter.view.pixels(plane.points[:: len(plane.points) // 200 + 1])
    if segment.y1() > segment.y2():
        segment.setPoints(segment.p2(), segment.p1())
    feet = [segment.pointAt(share) for share in (0.78, 0.68, 0.3, 0.2)]
    foot = max(feet, key=lambda at: min(90 * plotter.scale, np.hypot(*(pixels - (at.x(), at.y())).T).min()))
    edge = plotter.view.pixel(*(plotter.view.place(foot) - normal * float(margin)))
    plotter.arrow((foot + edge) / 2, edge, "proof", 1.5)
    plotter.arrow((foot + edge) / 2, foot, "proof", 1.5)
    below = QPointF(0, 14 * plotter.scale)
    words = tr("half-width {length}", length=maths(short(margin)))
    plotter.obstacles.take(
        plotter.text(words, max(foot, edge, key=QPointF.y) + below, "proof", 16, backed=True)
    )


def support_vectors(plotter: Plotter, plane: Plane, verdict: Separable) -> None:
    """A green disc under each point that lies on an edge of the widest band."""
    margins = verdict.samples.margins(_scaled(verdict.widest)[0])
    places = np.unique(plane.points[np.isclose(margins, margins.min(), atol=0)], axis=0)
    radius = (1.5 * points.marker_radius(len(plane.points)) + 4) * plotter.scale
    painter = plotter.use(plotter.style.pen("proof", 3), tinted(plotter.colours.proof, 0.3))
    for place in places[:_MOST_SUPPORTS].tolist():
        painter.drawEllipse(plotter.view.pixel(*place), radius, radius)


def closest_pair(plotter: Plotter, plane: Plane, verdict: Separable) -> None:
    """The nearest points of the two hulls. Not drawn with added features, which put them off the plane."""
    if verdict.closest and verdict.samples.map.is_plain:
        ends = [_pixel(plotter, plane, point) for point in verdict.closest]
        plotter.use(plotter.style.pen("proof", 2.5)).drawLine(ends[0], ends[1])
        for end in ends:
            _diamond(plotter, end, 6)


def name_closest_pair(plotter: Plotter, plane: Plane, verdict: Separable) -> None:
    """p in the positive hull and q in the negative, each on the side away from the other."""
    if verdict.closest and verdict.samples.map.is_plain:
        p, q = (_pixel(plotter, plane, point) for point in verdict.closest)
        for name, end, other in (("p", p, q), ("q", q, p)):
            away = QLineF(end, end + (end - other))
            away.setLength(24 * plotter.scale)
            plotter.text(maths(name), away.p2(), "ink", 22)


def name_common_point(plotter: Plotter, plane: Plane, verdict: Overlap) -> None:
    centre = _pixel(plotter, plane, verdict.point)
    plotter.text(maths("z"), centre + QPointF(-4, 26) * plotter.scale, "ink", 24, backed=True)


def common_point(plotter: Plotter, plane: Plane, verdict: Overlap, settings: Learner) -> None:
    """A point in both hulls, with spokes to the data points that it is a mixture of."""
    centre = _pixel(plotter, plane, verdict.point) if settings.bias else plotter.view.pixel(0, 0)
    witnesses = [*verdict.positive, *verdict.negative]
    for index in witnesses:
        spoke = QLineF(centre, plotter.view.pixel(*plane.points[index]))
        spoke.setLength(max(0, spoke.length() - 14 * plotter.scale))
        plotter.use(plotter.style.pen("proof", 2, DASHED)).drawLine(spoke)
        plotter.obstacles.add_stroke(spoke, STROKE)
    if len(plane.points) > MOST_NAMED >= len(witnesses):
        for index in witnesses:
            points.enlarged(plotter, scatter_on(plane), index, 10)
        names(plotter, scatter_on(plane), witnesses, lambda index: maths(Notation(settings).point(index)))
    if settings.bias:
        _diamond(plotter, centre, 10)
        beside = centre + QPointF(70, -15) * plotter.scale
        plotter.obstacles.take(plotter.text(tr("in both hulls"), beside, "proof", 16, backed=True))
