"""The hulls, and the marks of the separability proof."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import DASH_DOT, DASHED, DOTTED, NO_PEN, Sheet
from perceptron_app.plot.layers import boundary, points
from perceptron_app.plot.layers.names import MOST_NAMED, names
from perceptron_app.theme import tinted
from perceptron_engine.analysis.separability import Overlap, Separable
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import as_floats
from perceptron_engine.data.scatter import scatter_on
from perceptron_engine.rules import Vector, Weights


def hulls(sheet: Sheet, corners: dict[int, Floats]) -> None:
    for y, places in corners.items():
        colour = sheet.colours.of_class(y)
        sheet.use(sheet.style.pen(colour, 2.5), tinted(colour, 0.16)).drawPolygon(sheet.polygon(places))


def _pixel(sheet: Sheet, plane: Plane, point: Vector) -> QPointF:
    return sheet.view.pixel(*plane.project(np.array([point], float))[0])


def _diamond(sheet: Sheet, centre: QPointF, size: float) -> None:
    corners = [centre + QPointF(x, y) * size * sheet.scale for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    sheet.use(sheet.style.pen("paper", 1.5), "proof").drawPolygon(corners)


def widest_band(sheet: Sheet, plane: Plane, verdict: Separable) -> None:
    w, b = verdict.widest
    size = max(map(abs, w))  # A very narrow band has weights too large for floats.
    scaled = Weights(tuple(value / size for value in w), b / size)
    middle = plane.restrict(as_floats(scaled), verdict.samples.map)
    edges = [middle.at_level(float(level / size)) for level in (-1, 1)]
    band = boundary.positive_region(sheet.view, edges[0])
    band.addPath(boundary.positive_region(sheet.view, edges[1]))  # The even-odd fill leaves the part between.
    sheet.use(NO_PEN, tinted(sheet.colours.proof, 0.13)).drawPath(band)
    for edge in edges:
        boundary.line(sheet, edge, "proof", 1.3, DOTTED)
    boundary.line(sheet, middle, "proof", 2.5, DASH_DOT)


def closest_pair(sheet: Sheet, plane: Plane, verdict: Separable) -> None:
    """The nearest points of the two hulls. Not drawn with added features, which put them off the plane."""
    if verdict.closest and verdict.samples.map.is_plain:
        ends = [_pixel(sheet, plane, point) for point in verdict.closest]
        sheet.use(sheet.style.pen("proof", 2.5)).drawLine(ends[0], ends[1])
        for end in ends:
            _diamond(sheet, end, 6)


def common_point(
    sheet: Sheet, plane: Plane, verdict: Overlap, bias: bool, name: Callable[[int], str]
) -> None:
    """A point in both hulls, with spokes to the data points that it is a mixture of."""
    centre = _pixel(sheet, plane, verdict.point) if bias else sheet.view.pixel(0, 0)
    witnesses = [*verdict.positive, *verdict.negative]
    for index in witnesses:
        spoke = QLineF(centre, sheet.view.pixel(*plane.points[index]))
        spoke.setLength(max(0, spoke.length() - 14 * sheet.scale))
        sheet.use(sheet.style.pen("proof", 2, DASHED)).drawLine(spoke)
    if len(plane.points) > MOST_NAMED >= len(witnesses):
        for index in witnesses:
            points.enlarged(sheet, scatter_on(plane), index, 10)
        names(sheet, scatter_on(plane), witnesses, name)
    if bias:
        _diamond(sheet, centre, 10)
        sheet.text(tr("in both hulls"), centre + QPointF(70, -15) * sheet.scale, "proof", 16, backed=True)
