"""Marks in space: the flat line at height 1, the normal, Novikoff's R and γ, and the surface of a lift."""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPen

from perceptron_app.features.train.words.proofs import size_formula
from perceptron_app.i18n import tr
from perceptron_app.plot.plotter import DASHED, SOLID
from perceptron_app.plot.solid.projection import Projection, joined, outline
from perceptron_app.plot.solid.scene import Label, Part, Scene, level
from perceptron_app.text.markup import maths, strong
from perceptron_app.theme import tinted
from perceptron_engine.analysis.geometry import Box, crossings, cut, heights
from perceptron_engine.analysis.separability import Separable
from perceptron_engine.analysis.space import Measures, Space
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.features import Lift
from perceptron_engine.document.view import ProofStage

_ORIGIN = np.zeros(3)
_FEWEST_POINTS = 9
"""Fewer points read better by their stems alone."""


def lines_part(
    segments: Floats, role: str, width: float, opacity: float = 1, dashes: Qt.PenStyle = SOLID
) -> Part:
    def paint(projection: Projection) -> None:
        style = projection.plotter.style
        projection.lines(segments, style.pen(tinted(style.colour(role).name(), opacity), width, dashes))

    return paint


def _flat_line(scene: Scene, plane: Floats) -> Floats:
    """Where a plane meets height 1: one segment, or none."""
    return crossings(level(scene.camera.box, 1)[None], plane)


def add_flat_line(scene: Scene, plane: Floats, is_shaded: bool) -> None:
    """The floor at height 1, which is the flat view, and the line on it."""
    floor, line = level(scene.camera.box, 1), _flat_line(scene, plane)
    scores = heights(plane, floor)
    sides = {y: cut(floor, y * scores) for y in (1, -1) if is_shaded and scores.any()}
    rise = np.array([[_ORIGIN, (0, 0, 1)]])

    def paint(projection: Projection) -> None:
        style = projection.plotter.style
        for y, side in sides.items():
            projection.polygon(side, style.colours.wash(style.colours.of_class(y), 0.13))
        projection.lines(outline(floor), style.pen("faint", 1))
        projection.lines(line, style.pen("ink", 4 if is_shaded else 2.5))
        for place in rise[0]:
            if projection.holds(place):
                projection.plotter.use(style.pen("ink", 7)).drawPoint(projection.pixel(place))

    scene.parts.append(paint)
    scene.lines += [line, outline(floor)]
    scene.labels += [Label(end, maths(str(height)), size=16) for height, end in enumerate(rise[0])]
    if len(line):
        upper = line[0, scene.camera.flat(line[0])[:, 1].argmax()]
        scene.labels.append(Label(upper, tr("the line"), size=16, is_optional=True))


def add_normal(scene: Scene, plane: Floats, name: str) -> None:
    """From the origin, at a length that stays in the picture."""
    length = 0.17 * scene.camera.box.size.max()
    scene.framed.append(np.array([(0, 0, -length)]))
    if not plane.any():
        return
    direction = plane[:3] / np.abs(plane).max()
    tip = direction / np.linalg.norm(direction) * length
    scene.parts.append(lambda projection: projection.arrow(_ORIGIN, tip, "weights", 3.5))
    scene.lines.append(np.array([[_ORIGIN, tip]]))
    scene.labels.append(Label(tip, name, "weights", 19, 12))


def add_measures(
    scene: Scene, space: Space, verdict: Separable, found: Measures, derived: ProofStage, normal_name: str
) -> None:
    """The frame has room for them all, so that it holds still as they arrive."""
    normal = found.plane[:3]
    scene.parts.append(lines_part(_flat_line(scene, found.plane), "proof", 1.5, 0.8, DASHED))
    scene.framed += [found.feet, normal[None]]
    scene.over.append(lambda projection: projection.arrow(_ORIGIN, normal, "proof", 3.5))
    scene.lines.append(np.array([[_ORIGIN, normal]]))
    scene.labels.append(Label(normal, maths(normal_name), "proof", 21, 16))
    if derived.includes(ProofStage.RADIUS):
        _add_radius(scene, space.places(np.array([found.farthest]))[0], verdict)
    if derived.includes(ProofStage.GAMMA):
        _add_margins(scene, np.stack([space.places(np.array(found.nearest)), found.feet], axis=1), verdict)


def _whole(paint: Part) -> Part:
    """Unveiled, whichever side of the plane it is on."""

    def once(projection: Projection) -> None:
        if projection.is_front:
            paint(Projection(projection.plotter, projection.camera))

    return once


def _size_label(place: Floats, name: str, square: Fraction, role: str, gap: float) -> Label:
    full, brief = (strong(size_formula(name, square, with_root), role) for with_root in (True, False))
    return Label(place, full, size=19, gap=gap, brief=brief, may_stray=True)


def _add_radius(scene: Scene, farthest: Floats, verdict: Separable) -> None:
    def paint(projection: Projection) -> None:
        pen = projection.plotter.style.pen("weights", 3)
        _line_to_marker(projection, _ORIGIN, farthest, scene.marker_radius, pen)

    scene.parts.append(_whole(paint))
    scene.lines.append(np.array([[_ORIGIN, farthest]]))
    scene.labels.insert(0, _size_label(0.45 * farthest, "R", verdict.radius_squared, "weights", 7))


def _add_margins(scene: Scene, margins: Floats, verdict: Separable) -> None:
    """Each margin is a point and its foot."""
    squares = np.concatenate([_right_angle(*margin) for margin in margins])

    def paint(projection: Projection) -> None:
        style = projection.plotter.style
        projection.lines(squares, style.pen("proof", 1.2))
        for point, foot in margins:
            _line_to_marker(projection, foot, point, scene.marker_radius, style.pen("proof", 4))

    scene.parts.append(_whole(paint))
    scene.lines.append(margins)
    scene.labels.insert(0, _size_label(margins[0, 1], "γ", verdict.margin_squared, "proof", 12))
    scene.labels += [
        Label(margin.mean(axis=0), strong("γ", "proof"), size=19, gap=14) for margin in margins[1:]
    ]


def _line_to_marker(projection: Projection, start: Floats, point: Floats, radius: float, pen: QPen) -> None:
    """It stops inside the marker's edge, and leaves its sign clear."""
    line = QLineF(projection.pixel(start), projection.pixel(point))
    line.setLength(max(line.length() / 2, line.length() - 0.6 * radius * projection.plotter.scale))
    projection.plotter.use(pen).drawLine(line)


def _right_angle(point: Floats, foot: Floats) -> Floats:
    """The small square at a foot, on the side of the origin."""
    up, length = (point - foot) * 0.3, float(np.linalg.norm(foot))
    along = -foot / length * np.linalg.norm(up) if length else foot
    return joined(np.array([foot + up, foot + up + along, foot + along]))


def _wires(space: Space) -> Floats:
    """Paths on the floor: circles and spokes under a bowl, or the straight lines that make a saddle."""
    low, high = space.extent
    if space.samples.map.lift is Lift.RADIUS:
        angles, radii = np.linspace(0, 2 * np.pi, 37), np.linspace(0, np.sqrt(high[2]), 9)
        polar = space.lifted(radii[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)]))
        return np.concatenate([joined(polar[4::2]), joined(polar[:, :-1:4].swapaxes(0, 1))])
    across, up = (np.linspace(low[axis], high[axis], 7) for axis in (0, 1))
    nodes = space.lifted(np.stack(np.meshgrid(across, up), axis=-1))
    return np.concatenate([joined(nodes), joined(nodes.swapaxes(0, 1))])


@lru_cache(maxsize=2)
def _surface(space: Space, box: Box, raised: float) -> Part:
    wires = _wires(space)
    return lines_part(wires[box.holds(wires).all(axis=1)] * (1, 1, raised), "weights", 1, 0.28)


def add_surface(scene: Scene, space: Space, raised: float) -> None:
    if len(space.samples) >= _FEWEST_POINTS:
        scene.add_fixed(_surface(space, scene.camera.box, raised))


def add_bent_boundary(scene: Scene, space: Space, plane: Floats) -> None:
    """The cut through the surface, and its shadow: the boundary of the flat view."""
    if scene.wall is None or len(space.samples) < _FEWEST_POINTS:
        return
    cut = crossings(space.surface, plane / np.abs(plane).max())
    cut = cut[scene.camera.box.holds(cut).all(axis=1)]
    scene.parts += [lines_part(cut * (1, 1, 0), "quiet", 1.2), lines_part(cut, "weights", 2.5)]
