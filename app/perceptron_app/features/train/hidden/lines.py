"""The hidden units' lines on the plane, and where their names and handles stand."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary
from perceptron_app.plot.layers.labels import MOST_NAMED
from perceptron_app.plot.layers.points import marker_radius
from perceptron_app.plot.obstacles import FAINT
from perceptron_app.plot.plotter import DASHED, Plotter
from perceptron_app.plot.viewport import Viewport
from perceptron_app.state.tempo import Haste
from perceptron_app.text.markup import maths
from perceptron_app.theme import tinted
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.dataset import Dataset, Floats, Mask
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.board import Board
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.network import Network, NetworkRule
from perceptron_engine.runs.notation import Notation, subscript
from perceptron_engine.runs.run import Learner

MOST_NAMED_UNITS = 4
"""Of more units, only a network's chosen one has its name and handles."""
_MOST_DASHED, _MOST_DRAWN = 8, 30
TAG_RADIUS, HANDLE_RADIUS = 19, 8
_TAG_ASIDE = 26
"""A fixed unit's name stands on the side where it fires. A network's stand on their lines."""
_LINE_COST = 1.5 * FAINT
_CAPTION_BAND, _BUTTON_BAND = 60, 66
_BUTTON_WIDTH, _PALETTE = 200, (76, 230)
_SHARES, _TAG_SHARES = np.linspace(0, 1, 21), np.linspace(0, 1, 41)


class Track(NamedTuple):
    """Where one unit is drawn, in pixels."""

    segment: QLineF
    """Across the view, with the firing side on its left."""
    firing: QPointF
    tag: QPointF
    handles: tuple[QPointF, QPointF]


class UnitLines(NamedTuple):
    lines: list[StraightLine]
    chosen: int | None = None
    """None for fixed units, which are all drawn alike."""
    is_under_controls: bool = True
    """The tools and buttons float over a single plane, but stand beside two compared ones."""

    @property
    def named(self) -> list[int]:
        if len(self.lines) <= MOST_NAMED_UNITS:
            return list(range(len(self.lines)))
        return [] if self.chosen is None else [self.chosen]

    @property
    def strong(self) -> list[int]:
        """The mouse can take these. The others are faint, or left out."""
        is_dashed = self.chosen is not None and len(self.lines) <= _MOST_DASHED
        return list(range(len(self.lines))) if is_dashed else self.named

    def tracks(self, view: Viewport, scale: float, planes: tuple[Plane, ...]) -> dict[int, Track]:
        """Of the named units that are in view."""
        return _tracks(view, scale, planes, self)


def shown_network(board: Board, frame: AnyFrame | None) -> Network | None:
    """A learning one. Its start comes from the settings, so that a dragged line need not wait for the run."""
    settings, rule = board.settings, board.settings.rule
    if not isinstance(rule, NetworkRule):
        return None
    if board.cursor.count == 0 and settings.hidden and not (frame and frame.updates):
        try:
            return rule.start(Samples(board.dataset))
        except Refusal:
            return None
    return learnt_network(board, frame)


def learnt_network(board: Board, frame: AnyFrame | None) -> Network | None:
    """The frame's, if it has one of the board's shape."""
    weights, shape = frame.weights if frame else None, (board.unit_count, board.dataset.features + 1)
    return weights if isinstance(weights, Network) and weights.hidden.shape == shape else None


def unit_lines(board: Board, plane: Plane, frame: AnyFrame | None) -> UnitLines:
    is_alone = board.shown_rival is None
    if network := shown_network(board, frame):
        return UnitLines(network.unit_lines(plane), board.chosen_unit, is_alone)
    if board.settings.learns_hidden_units or not board.unit_count:
        return UnitLines([])
    return UnitLines(plane.unit_lines(board.settings.feature_map(board.dataset.features)), None, is_alone)


def unit_name(settings: Learner, dataset: Dataset, index: int) -> str:
    """Markup for the unit's output."""
    if settings.learns_hidden_units:
        return maths("h" + subscript(index + 1))
    return maths(Notation(settings).feature(settings.feature_map(dataset.features), index))


def planes_of(board: Board, plane: Plane) -> tuple[Plane, ...]:
    """Of the training points, and of any test points."""
    return (plane, plane.beside(board.test)) if board.test else (plane,)


def add_unit_lines(figure: Figure, units: UnitLines) -> None:
    """Named fixed units have theirs drawn with their names."""
    lines, chosen = units.lines, units.chosen
    others = [line for index, line in enumerate(lines) if index != chosen]
    if len(units.strong) < len(lines) <= _MOST_DRAWN:
        figure.add(Role.MARKS, _faint_lines, lines=others, opacity=0.25 if chosen is None else 0.14)
    elif chosen is not None and len(lines) <= _MOST_DASHED:
        figure.add(Role.MARKS, _dashed_lines, lines=others)
    if chosen is not None:
        figure.add(Role.MARKS, boundary.line, boundary=lines[chosen], role="weights", width=2.5)


def are_lines_restless(board: Board, haste: Haste) -> bool:
    """A network's are in fast steps, and in a drag that trains it anew. Their names would only jump about."""
    return haste is Haste.STEPS or (haste is Haste.DRAG and board.cursor.count != 0)


def add_unit_names(figure: Figure, board: Board, plane: Plane, units: UnitLines) -> None:
    if units.named:
        names = [unit_name(board.settings, board.dataset, index) for index in units.named]
        figure.add(Role.MARKS, _names, planes=planes_of(board, plane), units=units, names=names)


def _is_uncovered(view: Viewport, scale: float, spots: Floats, is_under_controls: bool) -> Mask:
    """By the caption, or by the controls that may float over the plane."""
    x, y = spots.T / scale
    is_in_corner = np.minimum(x, view.width / scale - x) < _BUTTON_WIDTH
    is_under_button = is_in_corner & (y > view.height / scale - _BUTTON_BAND)
    is_under_palette = (x <= _PALETTE[0]) & (y <= _PALETTE[1])
    return np.asarray((y > _CAPTION_BAND) & ~((is_under_button | is_under_palette) & is_under_controls))


class _Spot(NamedTuple):
    pixel: QPointF
    is_free: bool
    """Whether it covers no point, name or handle."""


class _Room:
    """Finds places along lines that keep off the points, the controls, other lines and earlier places."""

    def __init__(
        self, view: Viewport, scale: float, planes: tuple[Plane, ...], is_under_controls: bool
    ) -> None:
        self._view, self._scale, self._is_under_controls = view, scale, is_under_controls
        points = view.pixels(np.vstack([plane.points[:: len(plane.points) // 200 + 1] for plane in planes]))
        self._taken, self._radii = points, np.full(len(points), marker_radius(len(planes[0].points)))
        if 0 < len(points) <= MOST_NAMED:  # The points' names tend to stand on their outer corners.
            self._taken = np.vstack([points, points + np.sign(points - points.mean(axis=0)) * 28 * scale])
            self._radii = np.append(self._radii, np.zeros(len(points)))

    def take(self, pixel: QPointF, radius: float) -> QPointF:
        self._taken = np.vstack([self._taken, (pixel.x(), pixel.y())])
        self._radii = np.append(self._radii, radius)
        return pixel

    def clearest(
        self, along: QLineF, shares: Floats, wanted: float, radius: float, others: list[QLineF]
    ) -> _Spot:
        """For a disc of this radius."""
        view, scale = self._view, self._scale
        spots = np.array([along.x1(), along.y1()]) + np.outer(shares, (along.dx(), along.dy()))
        distances = np.hypot(spots[:, :1] - self._taken[:, 0], spots[:, 1:] - self._taken[:, 1]) / scale
        gaps = distances.min(axis=1, initial=70) / 70
        for other in others:
            across = (spots - other.p1().toTuple()) @ (other.dy(), -other.dx()) / (other.length() or 1)
            gaps = np.minimum(gaps, 0.3 + np.abs(across) / (50 * scale))
        is_free = (distances >= self._radii + radius).all(axis=1)
        is_seen = view.holds(spots, -22 * scale) * 3.0
        is_seen += _is_uncovered(view, scale, spots, self._is_under_controls) * 2.0
        best = (is_seen + 1.5 * is_free + 2 * gaps - np.abs(shares - wanted)).argmax()
        return _Spot(QPointF(*spots[best]), bool(is_free[best]))


def _upward(segment: QLineF) -> QLineF:
    """From the lower end, whichever side fires, so that a flip moves nothing along the line."""
    return QLineF(*sorted((segment.p1(), segment.p2()), key=lambda end: 0.1 * end.x() - end.y()))


def _tracks(view: Viewport, scale: float, planes: tuple[Plane, ...], units: UnitLines) -> dict[int, Track]:
    """Names come before handles. In a network, a name with no room is left out, but for the chosen one."""
    room, is_fixed = _Room(view, scale, planes, units.is_under_controls), units.chosen is None
    seen: dict[int, tuple[QLineF, QPointF]] = {}
    for index in units.named:
        line = units.lines[index]
        if (segment := boundary.clip(view, line)[1]) and (firing := boundary.direction(view, line)):
            seen[index] = _upward(segment), firing

    def clearest(index: int, along: QLineF, shares: Floats, wanted: float, radius: float) -> _Spot:
        others = [segment for other, (segment, _) in seen.items() if other != index]
        return room.clearest(along, shares, wanted, radius, others)

    tags: dict[int, QPointF] = {}
    for index, (upward, firing) in seen.items():
        along = upward.translated(firing * (_TAG_ASIDE * scale)) if is_fixed else upward
        spot = clearest(index, along, _TAG_SHARES, 0.05, TAG_RADIUS)
        if spot.is_free or is_fixed or index == units.chosen:
            tags[index] = room.take(spot.pixel, TAG_RADIUS)
    found = {}
    for index, tag in tags.items():
        (upward, firing), handles = seen[index], []
        for shares, wanted in ((_SHARES[:9], 0.2), (_SHARES[12:], 0.8)):
            if is_fixed or index == units.chosen:
                spot = clearest(index, upward, shares, wanted, HANDLE_RADIUS)
                handles.append(room.take(spot.pixel, HANDLE_RADIUS))
            else:  # They are not drawn.
                handles.append(upward.pointAt(wanted))
        first, second = handles
        if firing.x() * upward.dy() > firing.y() * upward.dx():
            found[index] = Track(upward, firing, tag, (first, second))
        else:
            found[index] = Track(QLineF(upward.p2(), upward.p1()), firing, tag, (second, first))
    return found


def _names(plotter: Plotter, planes: tuple[Plane, ...], units: UnitLines, names: list[str]) -> None:
    """A fixed unit's line is drawn with its name, and has ticks on the side where it fires."""
    if units.chosen is not None:  # Words keep off these, or get a backing.
        for segment in _segments(plotter, [units.lines[index] for index in units.strong]):
            plotter.obstacles.add_stroke(segment, _LINE_COST)
    for index, track in units.tracks(plotter.view, plotter.scale, planes).items():
        if units.chosen is None:
            ticks = int(track.segment.length() / (16 * plotter.scale)) + 1
            feet = [track.segment.pointAt(tick / ticks) for tick in range(ticks)]
            painter = plotter.use(plotter.style.pen("weights", 1.5))
            painter.drawLine(track.segment)
            painter.drawLines([QLineF(foot, foot + track.firing * (7 * plotter.scale)) for foot in feet])
        radius, is_chosen = TAG_RADIUS * plotter.scale, index == units.chosen
        painter = plotter.use(plotter.style.pen("weights", 1), "weights" if is_chosen else "paper")
        painter.drawEllipse(track.tag, radius, radius * 0.8)
        name = names[units.named.index(index)]
        plotter.obstacles.take(plotter.text(name, track.tag, "paper" if is_chosen else "weights", 18))


def _segments(plotter: Plotter, lines: list[StraightLine]) -> list[QLineF]:
    return [segment for line in lines if (segment := boundary.clip(plotter.view, line)[1])]


def _dashed_lines(plotter: Plotter, lines: list[StraightLine]) -> None:
    pen = plotter.style.pen(tinted(plotter.colours.weights, 0.75), 1.5, DASHED)
    plotter.lines(_segments(plotter, lines), pen)


def _faint_lines(plotter: Plotter, lines: list[StraightLine], opacity: float) -> None:
    pen = plotter.style.pen(tinted(plotter.colours.weights, opacity), 1)
    pen.setWidth(1 if plotter.is_raster else pen.width())  # Qt draws one-pixel lines many times quicker.
    plotter.use(pen).drawLines(_segments(plotter, lines))
