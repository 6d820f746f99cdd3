"""Hidden space as a figure: the unit square for two units, and otherwise the points by their scores."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.features.train import proof_marks as proof
from perceptron_app.features.train.emphasis import fades_a_crowd, haloed
from perceptron_app.features.train.words.caption import class_key
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary, crowd, marks
from perceptron_app.plot.layers.corner import corner_caption
from perceptron_app.plot.layers.labels import MOST_AT_ONE_PLACE, MOST_NAMED, names
from perceptron_app.plot.plotter import DASHED, Plotter
from perceptron_app.plot.viewport import Viewport, round_step
from perceptron_app.text.markup import maths, number, or_briefly, paragraph, quiet
from perceptron_app.theme import tinted
from perceptron_engine.analysis.separability import Overlap, Separable, Verdict
from perceptron_engine.data.boundary import StraightLine, settled
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.plane import Plane, Scatter
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import Frame
from perceptron_engine.runs.notation import Notation

from .strip import MOST_NAMED_UNITS, unit_count

_MOST_DRAWN = 30
_CAPTION_BAND = 60
_SHARES = np.linspace(0, 1, 21)
TAG_RADIUS = 19
_SQUARE = (-0.72, -0.72, 1.65, 2.0)
_AXIS = -0.52
_STRIP = (-1.2, -1.45, 1.2, 1.5)
_NO_PLACES = np.empty((0, 2))
_GOLDEN = (5**0.5 - 1) / 2


class Track(NamedTuple):
    """Where one unit is drawn, in pixels."""

    segment: QLineF
    """Across the view, with the firing side on its left."""
    firing: QPointF
    tag: QPointF
    handles: tuple[QPointF, QPointF]


def add_unit_lines(figure: Figure, board: Board, plane: Plane) -> None:
    """A crowd of units is faint, or left out."""
    count = unit_count(board)
    if not 0 < count <= _MOST_DRAWN:
        return
    features = board.settings.feature_map(board.dataset.features)
    lines = plane.unit_lines(features)
    if count > MOST_NAMED_UNITS:
        figure.add(Role.MARKS, _faint_lines, lines=lines)
        return
    names = [maths(Notation(board.settings).feature(features, index)) for index in range(count)]
    figure.add(Role.MARKS, _named_lines, plane=plane, lines=lines, names=names)


def tracks(view: Viewport, scale: float, plane: Plane, lines: list[StraightLine]) -> list[Track | None]:
    """None for a line out of view. Names and handles keep off the points, the caption and each other."""
    taken = view.pixels(plane.points[:: len(plane.points) // 200 + 1])
    if 0 < len(taken) <= MOST_NAMED:  # The points' names tend to stand on their outer corners.
        taken = np.vstack([taken, taken + np.sign(taken - taken.mean(axis=0)) * 28 * scale])

    def clearest(segment: QLineF, wanted: float, aside: QPointF, shares: np.ndarray) -> QPointF:
        nonlocal taken
        start, way = segment.p1() + aside, segment.p2() - segment.p1()
        spots = np.array([start.x(), start.y()]) + np.outer(shares, (way.x(), way.y()))
        gaps = np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1, initial=70 * scale) / (70 * scale)
        is_clear = view.holds(spots, -22 * scale) * 3.0 + (spots[:, 1] > _CAPTION_BAND * scale) * 2.0
        best = spots[(is_clear + 2 * gaps - np.abs(shares - wanted)).argmax()]
        taken = np.vstack([taken, best])
        return QPointF(*best)

    found: list[Track | None] = []
    for line in lines:
        segment, firing = boundary.clip(view, line)[1], boundary.direction(view, line)
        if segment is None or firing is None:
            found.append(None)
            continue
        # From the lower end, whichever side fires, so that a flip moves nothing along the line.
        low, high = sorted((segment.p1(), segment.p2()), key=lambda end: 0.1 * end.x() - end.y())
        upward = QLineF(low, high)
        first = clearest(upward, 0.2, QPointF(), _SHARES[:9])
        second = clearest(upward, 0.8, QPointF(), _SHARES[12:])
        tag = clearest(upward, 0.05, firing * (26 * scale), _SHARES)
        if firing.x() * upward.dy() > firing.y() * upward.dx():
            found.append(Track(upward, firing, tag, (first, second)))
        else:
            found.append(Track(QLineF(high, low), firing, tag, (second, first)))
    return found


def _named_lines(plotter: Plotter, plane: Plane, lines: list[StraightLine], names: list[str]) -> None:
    for track, name in zip(tracks(plotter.view, plotter.scale, plane, lines), names, strict=True):
        if track is None:
            continue
        ticks = int(track.segment.length() / (16 * plotter.scale)) + 1
        feet = [track.segment.pointAt(tick / ticks) for tick in range(ticks)]
        painter = plotter.use(plotter.style.pen("weights", 1.5))
        painter.drawLine(track.segment)
        painter.drawLines([QLineF(foot, foot + track.firing * (7 * plotter.scale)) for foot in feet])
        radius = TAG_RADIUS * plotter.scale
        plotter.use(plotter.style.pen("weights", 1), "paper").drawEllipse(track.tag, radius, radius * 0.8)
        plotter.text(name, track.tag, "weights", 18)


def _faint_lines(plotter: Plotter, lines: list[StraightLine]) -> None:
    segments = [segment for line in lines if (segment := boundary.clip(plotter.view, line)[1])]
    pen = plotter.style.pen(tinted(plotter.colours.weights, 0.25), 1)
    pen.setWidth(1 if plotter.is_raster else pen.width())  # Qt draws one-pixel lines many times quicker.
    plotter.use(pen).drawLines(segments)


def hidden_figure(
    board: Board, frame: Frame | None, verdict: Verdict | None = None, moving: Floats | None = None
) -> Figure:
    """`moving` holds the places of points that are on their way to other corners."""
    if frame is None or not frame.samples.map.is_hidden:
        return Figure(_SQUARE).add(
            Role.LABELS, _heading, detail=tr("The points appear here once there is a run.")
        )
    figure = _square(board, frame, verdict, moving) if frame.samples.features == 2 else _strip(board, frame)
    figure.legend = class_key(board.dataset, Notation(frame.settings))
    return figure


@lru_cache(maxsize=1)
def corners_of(samples: Samples) -> Scatter:
    return Scatter(samples.x, samples.y)


def _names_every_point(board: Board, frame: Frame, scatter: Scatter) -> bool:
    """Then a pile needs no count."""
    are_named = Layer.NAMES in board.shown_layers and len(frame.samples) <= MOST_NAMED
    return are_named and bool((scatter.counts.sum(axis=1) <= MOST_AT_ONE_PLACE).all())


def _square(board: Board, frame: Frame, verdict: Verdict | None, moving: Floats | None) -> Figure:
    samples, layers, notation = frame.samples, board.shown_layers, Notation(frame.settings)
    scatter = corners_of(samples) if moving is None else Scatter(moving, samples.y)
    is_shared = corners_of(samples).is_mixed.any()
    plane = Plane(samples.inputs, (0, 1))
    line = plane.restrict_linear(as_floats(frame.weights)[:-1], float(frame.weights.b))
    axes = [maths(notation.feature(samples.map, unit)) for unit in (0, 1)]
    has_counts = not _names_every_point(board, frame, scatter)
    figure = Figure(_SQUARE, anchor=scatter)
    if Layer.SHADING in layers:
        figure.add(Role.BOUNDARY, boundary.sides, boundary=line)
    tested = haloed(frame)
    marks.add_halos(figure, scatter, tested)
    if Layer.PREVIOUS in layers and frame.step and frame.step.before != frame.weights:
        before = as_floats(frame.step.before)
        old = plane.restrict_linear(before[:-1], before[-1])
        figure.add(Role.MARKS, boundary.line, boundary=old, role="quiet", width=1.5, dashes=DASHED)
    figure.add(Role.BOUNDARY, boundary.line, boundary=line)
    plain = None
    if verdict and verdict.samples.map == samples.map and len(verdict.samples) == len(samples):
        # In hidden space, the units' outputs are plain features.
        plain = replace(verdict, samples=Samples(samples.inputs))
    if isinstance(plain, Separable):
        figure.add(Role.MARKS, proof.widest_band, plane=plane, verdict=plain)
        figure.add(Role.MARKS, proof.closest_pair, plane=plane, verdict=plain)
    figure.add(Role.AXES, _square_axes, axes=axes)
    markers = crowd.markers_of(scatter)._replace(has_counts=has_counts)
    figure.add(Role.POINTS, crowd.points, markers=markers, is_faded=_fades(board, frame))
    if isinstance(plain, Overlap) and not is_shared:
        figure.add(Role.MARKS, proof.common_point, plane=plane, verdict=plain, settings=frame.settings)
    _mark_points(figure, board, frame, markers, line, tested)
    figure.add(Role.MARKS, boundary.pointer, boundary=line)
    figure.add(Role.MARKS, _note_line, line=line)
    if is_shared:
        detail = tr("Both classes share a corner, so no line can part them.")
    else:
        detail = tr("Each point is at its two units’ outputs.")
    return figure.add(Role.MARKS, _square_heading, detail=detail, line=line)


def score_places(frame: Frame) -> tuple[Floats, float]:
    """Across, each point's score as a share of the round number returned. Up, a place in its class's row."""
    weights, samples = as_floats(frame.weights), frame.samples
    scores = settled(frame.model.scores(samples), weights[:-1], weights[-1])
    reach = round_step(float(np.abs(scores).max()) or 1)
    heights = np.empty(len(samples))
    for y in (1, -1):
        count = int(np.count_nonzero(samples.y == y))
        turns = np.arange(count)
        shares = (turns + 0.5) / max(count, 1) if len(samples) <= MOST_NAMED else turns * _GOLDEN % 1
        heights[samples.y == y] = y * (0.08 + 0.87 * shares)
    return np.column_stack([scores / reach, heights]), reach


def _strip(board: Board, frame: Frame) -> Figure:
    places, reach = score_places(frame)
    scatter, line = Scatter(places, frame.samples.y), StraightLine(0, 1, 0)
    figure, tested = Figure(_STRIP, anchor=scatter), haloed(frame)
    if Layer.SHADING in board.shown_layers:
        figure.add(Role.BOUNDARY, boundary.sides, boundary=line)
    marks.add_halos(figure, scatter, tested)
    figure.add(Role.MARKS, _score_axis, reach=reach, name=maths(Notation(frame.settings).score))
    # The points move at each step, so their number alone decides whether they are a crowd.
    markers = crowd.markers_of(scatter)._replace(most_ringed=MOST_NAMED)
    figure.add(Role.MARKS, crowd.points, markers=markers, is_faded=_fades(board, frame))
    _mark_points(figure, board, frame, markers, line, tested)
    return figure.add(
        Role.MARKS, _heading, detail=tr("Each point by its score. Height only spreads them out.")
    )


def _fades(board: Board, frame: Frame) -> bool:
    return Layer.RINGS in board.shown_layers and fades_a_crowd(frame)


def _wrong(board: Board, frame: Frame) -> Indices:
    is_shown = Layer.RINGS in board.shown_layers and not frame.is_testing
    return frame.mistakes if is_shown else crowd.NO_MISTAKES


def _mark_points(
    figure: Figure, board: Board, frame: Frame, markers: crowd.Markers, line: StraightLine, tested: Indices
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


def _square_axes(plotter: Plotter, axes: list[str]) -> None:
    view = plotter.view
    edges = plotter.style.pen(tinted(plotter.colours.quiet, 0.22), 1.5)
    plotter.use(edges).drawPolygon(plotter.polygon([(0, 0), (1, 0), (1, 1), (0, 1)]))
    corner = view.pixel(_AXIS, _AXIS)
    plotter.arrow(corner, view.pixel(1.35, _AXIS), "quiet", 1)
    plotter.arrow(corner, view.pixel(_AXIS, 1.35), "quiet", 1)
    right, down = QPointF(plotter.scale, 0), QPointF(0, plotter.scale)
    for value in (0, 1):
        for foot, outward in ((view.pixel(value, _AXIS), down), (view.pixel(_AXIS, value), -right)):
            plotter.use(plotter.style.pen("quiet", 1)).drawLine(foot, foot + outward * 5)
            plotter.text(str(value), foot + outward * 15, "quiet", 16)
    plotter.text(axes[0], view.pixel(1.35, _AXIS) + right * 20, "weights", 18)
    plotter.text(axes[1], view.pixel(_AXIS, 1.35) - down * 14, "weights", 18)


def _score_axis(plotter: Plotter, reach: float, name: str) -> None:
    view, drop = plotter.view, QPointF(0, 6 * plotter.scale)
    plotter.use(plotter.style.pen("quiet", 1)).drawLine(view.pixel(-1.1, -1.04), view.pixel(1.1, -1.04))
    for share in (-1, -0.5, 0, 0.5, 1):
        foot = view.pixel(share, -1.04)
        plotter.use(plotter.style.pen("quiet", 1)).drawLine(QLineF(foot, foot + drop))
        plotter.text(number(share * reach), foot + drop * 3, "quiet")
    plotter.text(name, view.pixel(0, -1.04) + drop * 6.5, "quiet", 16)
    plotter.use(plotter.style.pen("ink", 3)).drawLine(view.pixel(0, -1.04), view.pixel(0, 1.05))
