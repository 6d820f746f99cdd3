"""Weight space in a plane: constraints, the region of solutions, and the run as a path."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF

from perceptron_app.features.train.emphasis import is_finished
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary
from perceptron_app.plot.layers.corner import corner_caption
from perceptron_app.plot.layers.grid import grid, name_axes, note_axes
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.text.markup import maths, quiet
from perceptron_app.theme import tinted
from perceptron_engine.analysis.space import constraints, solution_region
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Bounds
from perceptron_engine.data.samples import as_floats
from perceptron_engine.frame import Frame
from perceptron_engine.runs.notation import Notation

_MOST_LINES, _MOST_NAMED, _MOST_ARROWS = 60, 8, 25
_NO_POINTS = np.empty((0, 2))


def _region(plotter: Plotter, rows: Floats) -> None:
    corners = solution_region(rows, plotter.view.bounds)
    if len(corners):
        plotter.use(NO_PEN, tinted(plotter.colours.proof, 0.22)).drawPolygon(plotter.polygon(corners))


def _constraint_lines(plotter: Plotter, rows: Floats, frame: Frame, halos: bool) -> None:
    notation, is_few = Notation(frame.settings), len(rows) <= _MOST_NAMED
    tested = (
        frame.step.points[:_MOST_NAMED].tolist() if frame.step and halos and not is_finished(frame) else []
    )
    sampled = range(0, len(rows), len(rows) // _MOST_LINES + 1)
    for order, index in enumerate(sorted({*sampled, *tested})):
        line = StraightLine(*rows[index].tolist())
        colour = plotter.colours.of_class(frame.samples.y[index])
        if index in tested:
            boundary.line(plotter, line, "focus", 9)
        boundary.line(plotter, line, colour if is_few else tinted(colour, 0.3), 2 if is_few else 1)
        segment, inward = boundary.clip(plotter.view, line)[1], boundary.direction(plotter.view, line)
        if segment and inward and (is_few or index in tested):
            if segment.y1() < segment.y2():
                segment.setPoints(segment.p2(), segment.p1())
            foot = segment.pointAt(0.1 + 0.09 * (order % 4))
            plotter.arrow(foot, foot + inward * (20 * plotter.scale), colour, 1.5)
            plotter.text(maths(notation.point(index)), foot - inward * (15 * plotter.scale), colour, 18)


def paint_path(plotter: Plotter, pixels: list[QPointF], opacity: float, radius: float) -> None:
    """An arrow for each update, of this `opacity` but for the last, and a dot where they end."""
    pale, size = tinted(plotter.colours.weights, opacity), radius * plotter.scale
    for tail, tip in pairwise(pixels[:-1]):
        plotter.arrow(tail, tip, pale, 2)
    if len(pixels) > 1:
        plotter.arrow(pixels[-2], pixels[-1], "weights", 4)
    plotter.use(plotter.style.pen("paper", 1.5), "weights").drawEllipse(pixels[-1], size, size)


def _path(plotter: Plotter, places: Floats, first: int) -> None:
    paint_path(plotter, [plotter.view.pixel(*place) for place in places], 0.45, 5)
    visits: dict[tuple[float, ...], list[str]] = {}
    labelled_count = 8 if len(places) <= 12 else 1
    for update, place in list(enumerate(places.tolist(), first))[-labelled_count:]:
        visits.setdefault(tuple(place), []).append(str(update))
    for spot, updates in visits.items():
        name = f"k = {', '.join(updates)}"
        shift = QPointF(10 + 4.2 * len(name), 10) * plotter.scale
        plotter.text(maths(name), plotter.view.pixel(*spot) + shift, "weights", 14, backed=True)


def _caption(plotter: Plotter, frame: Frame, rows: Floats, bounds: Bounds) -> None:
    reach = 1e3 * max(map(abs, bounds))
    is_open = len(solution_region(rows, (-reach, -reach, reach, reach)))
    region = tr("Green: the w that get every point right.") if is_open else tr("No solution in this plane.")
    notes = [tr("Each point needs w on its arrow’s side."), region, tr("Purple: the path of the updates k.")]
    if frame.samples.features > 2:
        notes.insert(0, tr("Weight space: a slice at the other weights"))
    for row in rows[:: len(rows) // _MOST_LINES + 1].tolist():
        if segment := boundary.clip(plotter.view, StraightLine(*row))[1]:
            plotter.obstacles.add_stroke(segment)
    note_axes(plotter)
    corner_caption(plotter, "".join(map(quiet, notes)), _NO_POINTS)


def weight_figure(
    frame: Frame, axes: list[int], bounds: Bounds, stretch: float, halos: bool = True
) -> Figure:
    notation, rows = Notation(frame.settings), constraints(frame, axes)
    features = frame.samples.features
    across, up = (maths(notation.weight(axis) if axis < features else notation.symbols.b) for axis in axes)
    first = max(0, frame.updates - _MOST_ARROWS)
    places = np.array([as_floats(frame.run.weights(k))[axes] for k in range(first, frame.updates + 1)])
    figure = Figure(bounds, stretch=stretch).add(Role.MARKS, _region, rows=rows)
    figure.add(Role.AXES, grid, names=None)
    figure.add(Role.MARKS, _constraint_lines, rows=rows, frame=frame, halos=halos)
    figure.add(Role.MARKS, _path, places=places, first=first)
    figure.add(Role.LABELS, _caption, frame=frame, rows=rows, bounds=bounds)
    return figure.add(Role.LABELS, name_axes, names=(across, up))
