"""Hidden space as a figure: a square for two units, and for many or one, the points by their scores."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.features.train import proof_marks as proof
from perceptron_app.features.train.emphasis import fades_a_crowd, haloed
from perceptron_app.features.train.words.caption import class_key
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary, crowd, marks
from perceptron_app.plot.layers.corner import corner_caption
from perceptron_app.plot.layers.counts import counts
from perceptron_app.plot.layers.crowd import MOST_RINGED
from perceptron_app.plot.layers.labels import MOST_AT_ONE_PLACE, MOST_NAMED, names
from perceptron_app.plot.layers.points import BOTH_GROWTH, marker_radius
from perceptron_app.plot.plotter import DASHED, Plotter
from perceptron_app.plot.solid.projection import joined
from perceptron_app.plot.viewport import round_step
from perceptron_app.text.markup import maths, number, or_briefly, paragraph, quiet
from perceptron_app.theme import tinted
from perceptron_engine.analysis.separability import Overlap, Separable, Verdict
from perceptron_engine.data.boundary import StraightLine, settled
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.plane import Plane, Scatter
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame, has_line, network_of
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.rule import Activation

from .lines import unit_name

GRID_OPACITY = 0.6
_MOST_CELLS, _NODES = 11, 33
"""Across the points, and along each line of the grid."""
_PILE_REACH, _SATURATED = 0.06, 0.01
"""Shares of an output's range."""
_SQUARE, _AXIS, _TIP = (-0.72, -0.72, 1.65, 2.0), -0.52, 1.35
"""The view, and where the axes stand and end, in sides of the square. Its corners need room for names."""
_FULL_SQUARE, _FULL_AXIS, _FULL_TIP = (-0.36, -0.34, 1.36, 1.56), -0.18, 1.16
"""The same for a network, whose points lie all over the square."""
_STRIP = (-1.2, -1.45, 1.2, 1.5)
_COUNT_GROWTH = 1.4
_NO_PLACES = np.empty((0, 2))
_GOLDEN = (5**0.5 - 1) / 2


def least_output(network: Network) -> int:
    """The greatest is 1."""
    return -1 if network.activation is Activation.TANH else 0


def piled_outputs(network: Network, x: Floats) -> Floats:
    """Points that would hide each other share one place, so that they are counted. None changes sides.

    In a crowd, they pile up only where the units are saturated.
    """
    outputs, low = network.hidden_outputs(x), least_output(network)
    sides = np.sign(network.score_of(outputs))
    if len(outputs) > MOST_RINGED:
        ends = np.where(outputs > (low + 1) / 2, 1, low)
        piled = np.where(np.abs(outputs - ends) < _SATURATED * (1 - low), ends, outputs)
        return np.where((np.sign(network.score_of(piled)) == sides)[:, None], piled, outputs)
    is_near = np.linalg.norm(outputs - outputs[:, None], axis=2) < _PILE_REACH * (1 - low)
    is_near &= sides == sides[:, None]
    is_left, neighbours = np.ones(len(outputs), bool), is_near.sum(axis=1)
    for first in np.argsort(-neighbours, kind="stable")[: np.count_nonzero(neighbours > 1)].tolist():
        if is_left[first]:
            pile = is_near[first] & is_left
            outputs[pile], is_left[pile] = outputs[pile].mean(axis=0), False
    return outputs


def _rules(values: Floats) -> Floats:
    """Round numbers that span these values."""
    low, high = float(values.min()), float(values.max())
    step = round_step((high - low or abs(high) or 1) / _MOST_CELLS)
    return np.arange(math.floor(low / step), math.ceil(high / step) + 1, dtype=float) * step


@lru_cache(maxsize=1)
def _flat_grid(plane: Plane) -> Floats:
    """Paths over the points. A single feature has just its number line."""
    rules = [_rules(plane.points[:, axis]) for axis in range(len(plane.axes))]
    along = [np.linspace(each[0], each[-1], _NODES) for each in rules]
    if len(rules) == 1:
        return np.linspace(rules[0][0], rules[0][-1], 4 * _NODES).reshape(1, -1, 1)
    level = np.stack(np.meshgrid(along[0], rules[1]), axis=-1)
    upright = np.stack(np.meshgrid(rules[0], along[1], indexing="ij"), axis=-1)
    return np.concatenate([level, upright])[:, :, np.argsort(plane.axes)]


def bending_note(samples: Samples) -> str:
    if samples.dataset.features == 1:
        return tr("The units bend the number line.")
    return tr("The units bend the plane’s grid.")


def bent_grid(network: Network, plane: Plane) -> Floats:
    """As segments. None where steps send every place to a corner, or where the points lie off the plane."""
    fits = len(plane.dataset) and plane.dataset.features == network.hidden.shape[1] - 1
    if network.activation is Activation.STEP or plane.is_slice or not fits:
        return np.empty((0, 2, len(network.hidden)))
    return joined(network.hidden_outputs(_flat_grid(plane)))


def hidden_figure(
    board: Board,
    plane: Plane,
    frame: AnyFrame | None,
    verdict: Verdict | None = None,
    moving: Floats | None = None,
) -> Figure:
    """`moving` holds the places of points that are on their way to other corners."""
    network = network_of(frame)
    if frame is None or network is None:
        return Figure(_SQUARE).add(
            Role.LABELS, _heading, detail=tr("The points appear here once there is a run.")
        )
    if len(network.hidden) == 2:
        figure = _square(board, frame, network, bent_grid(network, plane), verdict, moving)
    else:
        figure = _strip(board, frame)
    figure.legend = class_key(board.dataset, Notation(frame.settings))
    return figure


@lru_cache(maxsize=1)
def _corners(samples: Samples) -> Scatter:
    return Scatter(samples.x, samples.y)


def _names_every_point(board: Board, frame: AnyFrame, scatter: Scatter) -> bool:
    """Then a pile needs no count."""
    are_named = Layer.NAMES in board.shown_layers and len(frame.samples) <= MOST_NAMED
    return are_named and bool((scatter.counts.sum(axis=1) <= MOST_AT_ONE_PLACE).all())


def _line_of(output: Floats) -> StraightLine:
    return StraightLine(float(output[2]), float(output[0]), float(output[1]))


def _square(
    board: Board,
    frame: AnyFrame,
    network: Network,
    grid: Floats,
    verdict: Verdict | None,
    moving: Floats | None,
) -> Figure:
    samples, layers, is_fixed = frame.samples, board.shown_layers, frame.samples.map.is_hidden
    at_rest = _corners(samples) if is_fixed else Scatter(piled_outputs(network, samples.x), samples.y)
    scatter = at_rest if moving is None else Scatter(moving, samples.y)
    is_shared, line = is_fixed and at_rest.is_mixed.any(), _line_of(network.output)
    low = least_output(network)
    shares = (*_SQUARE, _AXIS, _TIP) if is_fixed else (*_FULL_SQUARE, _FULL_AXIS, _FULL_TIP)
    left, bottom, right, top, axis, tip = (low + share * (1 - low) for share in shares)
    figure = Figure(
        (left, bottom, right, top), anchor=scatter if is_fixed or len(samples) <= MOST_NAMED else None
    )
    if Layer.SHADING in layers:
        figure.add(Role.BOUNDARY, boundary.sides, boundary=line)
    if len(grid):
        figure.add(Role.MARKS, _bent_grid, segments=grid)
    tested = haloed(frame)
    marks.add_halos(figure, scatter, tested)
    if Layer.PREVIOUS in layers and has_line(frame) and frame.step and frame.step.before != frame.weights:
        old = _line_of(as_floats(frame.step.before))
        figure.add(Role.MARKS, boundary.line, boundary=old, role="quiet", width=1.5, dashes=DASHED)
    figure.add(Role.BOUNDARY, boundary.line, boundary=line)
    plain = None
    if is_fixed and verdict and verdict.samples.map == samples.map and len(verdict.samples) == len(samples):
        # In hidden space, the units' outputs are plain features.
        plain = replace(verdict, samples=Samples(samples.inputs))
    if isinstance(plain, Separable):
        for mark in (proof.widest_band, proof.closest_pair):
            figure.add(Role.MARKS, mark, plane=Plane(samples.inputs, (0, 1)), verdict=plain)
    axes = [unit_name(frame.settings, samples.dataset, unit) for unit in (0, 1)]
    figure.add(Role.AXES, _square_axes, names=axes, low=low, axis=axis, tip=tip)
    has_counts = not _names_every_point(board, frame, scatter)
    markers = crowd.markers_of(scatter)._replace(has_counts=has_counts and is_fixed)
    if not is_fixed:  # The points move at each step, so their number alone decides whether they are a crowd.
        most_ringed = crowd.MOST_RINGED if len(samples) <= crowd.MOST_RINGED else 0
        radius = marker_radius(len(samples))
        markers = markers._replace(radius=radius, most_ringed=most_ringed, knot=len(samples) + 1)
    role = Role.POINTS if is_fixed else Role.MARKS
    figure.add(role, crowd.points, markers=markers, is_faded=_fades(board, frame))
    if isinstance(plain, Overlap) and not is_shared:
        plane = Plane(samples.inputs, (0, 1))
        figure.add(Role.MARKS, proof.common_point, plane=plane, verdict=plain, settings=frame.settings)
    _mark_points(figure, board, frame, markers, line, tested)
    if has_counts and not is_fixed:
        figure.add(Role.MARKS, _large_counts, markers=markers)
    figure.add(Role.MARKS, boundary.pointer, boundary=line)
    figure.add(Role.MARKS, _note_line, line=line)
    if is_shared:
        detail = tr("Both classes share a corner, so no line can part them.")
    elif len(grid):
        detail = bending_note(samples)
    else:
        detail = tr("Each point is at its two units’ outputs.")
    if not is_fixed:  # It stays put, however the line turns.
        return figure.add(Role.LABELS, _heading, detail=detail)
    return figure.add(Role.MARKS, _square_heading, detail=detail, line=line)


def _large_counts(plotter: Plotter, markers: crowd.Markers) -> None:
    """One pile may hold most of a class."""
    radius = markers.radius / _COUNT_GROWTH
    counts(
        plotter.but(style=plotter.style.scaled(_COUNT_GROWTH)), markers.scatter, radius, radius * BOTH_GROWTH
    )


def _bent_grid(plotter: Plotter, segments: Floats) -> None:
    pen = plotter.style.pen(tinted(plotter.colours.weights, GRID_OPACITY), 1)
    plotter.chords(plotter.view.pixels(segments.reshape(-1, 2)), pen, is_rough=True)


def score_places(frame: AnyFrame) -> tuple[Floats, float]:
    """Across, each point's score as a share of the round number returned. Up, a place in its class's row."""
    weights, samples = frame.model.rounded_weights(), frame.samples
    scores = settled(frame.model.scores(samples), weights[:-1], weights[-1])
    reach = round_step(float(np.abs(scores).max()) or 1)
    heights = np.empty(len(samples))
    for y in (1, -1):
        count = int(np.count_nonzero(samples.y == y))
        turns = np.arange(count)
        shares = (turns + 0.5) / max(count, 1) if len(samples) <= MOST_NAMED else turns * _GOLDEN % 1
        heights[samples.y == y] = y * (0.08 + 0.87 * shares)
    return np.column_stack([scores / reach, heights]), reach


def _strip(board: Board, frame: AnyFrame) -> Figure:
    places, reach = score_places(frame)
    scatter, line = Scatter(places, frame.samples.y), StraightLine(0, 1, 0)
    figure, tested = Figure(_STRIP, anchor=scatter), haloed(frame)
    if Layer.SHADING in board.shown_layers:
        figure.add(Role.BOUNDARY, boundary.sides, boundary=line)
    marks.add_halos(figure, scatter, tested)
    name = Notation(frame.settings).score if has_line(frame) else "w·h + b"
    figure.add(Role.MARKS, _score_axis, reach=reach, name=maths(name))
    # The points move at each step, so their number alone decides whether they are a crowd.
    markers = crowd.markers_of(scatter)._replace(most_ringed=MOST_NAMED)
    figure.add(Role.MARKS, crowd.points, markers=markers, is_faded=_fades(board, frame))
    _mark_points(figure, board, frame, markers, line, tested)
    return figure.add(
        Role.MARKS, _heading, detail=tr("Each point by its score. Height only spreads them out.")
    )


def _fades(board: Board, frame: AnyFrame) -> bool:
    return Layer.RINGS in board.shown_layers and fades_a_crowd(frame)


def _wrong(board: Board, frame: AnyFrame) -> Indices:
    is_shown = Layer.RINGS in board.shown_layers and not frame.is_testing
    return frame.mistakes if is_shown else crowd.NO_MISTAKES


def _mark_points(
    figure: Figure, board: Board, frame: AnyFrame, markers: crowd.Markers, line: StraightLine, tested: Indices
) -> None:
    notation, layers, scatter = Notation(frame.settings), board.shown_layers, markers.scatter
    crowd.add_mistakes(figure, markers, _wrong(board, frame))
    marks.add_raised(figure, scatter, tested)
    if Layer.NAMES in layers and len(frame.samples) <= MOST_NAMED:

        def name(index: int) -> str:
            return maths(notation.point(index))

        figure.add(
            Role.LABELS, names, scatter=scatter, indices=range(len(frame.samples)), name=name, boundary=line
        )


def _note_line(plotter: Plotter, line: StraightLine) -> None:
    plotter.obstacles.add_boundary(line)


def _heading(plotter: Plotter, detail: str, avoided: Floats = _NO_PLACES) -> None:
    html = paragraph(f"<b>{tr('Hidden space')}</b>") + or_briefly(quiet(detail), "", 1)
    corner_caption(plotter, html, avoided)


def _square_heading(plotter: Plotter, detail: str, line: StraightLine) -> None:
    """Clear of the line, and of the square with its axes."""
    across = np.linspace(_AXIS - 0.15, 1.5, 12)
    places: list[tuple[float, ...]] = [(u, v) for u in across for v in across]
    if segment := boundary.clip(plotter.view, line)[1]:
        places += [tuple(plotter.view.place(segment.pointAt(share))) for share in np.linspace(0, 1, 50)]
    _heading(plotter, detail, np.array(places))


def _square_axes(plotter: Plotter, names: list[str], low: int, axis: float, tip: float) -> None:
    """Each output runs from `low` to 1."""
    view = plotter.view
    edges = plotter.style.pen(tinted(plotter.colours.quiet, 0.22), 1.5)
    plotter.use(edges).drawPolygon(plotter.polygon([(low, low), (1, low), (1, 1), (low, 1)]))
    corner = view.pixel(axis, axis)
    plotter.arrow(corner, view.pixel(tip, axis), "quiet", 1)
    plotter.arrow(corner, view.pixel(axis, tip), "quiet", 1)
    right, down = QPointF(plotter.scale, 0), QPointF(0, plotter.scale)
    for value in range(low, 2):
        for foot, outward in ((view.pixel(value, axis), down), (view.pixel(axis, value), -right)):
            plotter.use(plotter.style.pen("quiet", 1)).drawLine(foot, foot + outward * 5)
            plotter.text(number(value), foot + outward * 17, "quiet", 16)
    plotter.text(names[0], view.pixel(tip, axis) + right * 20, "weights", 18)
    plotter.text(names[1], view.pixel(axis, tip) - down * 14, "weights", 18)


def _score_axis(plotter: Plotter, reach: float, name: str) -> None:
    view, drop = plotter.view, QPointF(0, 6 * plotter.scale)
    plotter.use(plotter.style.pen("quiet", 1)).drawLine(view.pixel(-1.1, -1.04), view.pixel(1.1, -1.04))
    for share in (-1, -0.5, 0, 0.5, 1):
        foot = view.pixel(share, -1.04)
        plotter.use(plotter.style.pen("quiet", 1)).drawLine(QLineF(foot, foot + drop))
        plotter.text(number(share * reach), foot + drop * 3, "quiet")
    plotter.text(name, view.pixel(0, -1.04) + drop * 6.5, "quiet", 16)
    plotter.use(plotter.style.pen("ink", 3)).drawLine(view.pixel(0, -1.04), view.pixel(0, 1.05))
