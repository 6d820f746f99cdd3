"""The hidden units on the plane: a line for each, with its name and ticks on the side where it fires."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary
from perceptron_app.plot.layers.names import MOST_NAMED
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.viewport import Viewport
from perceptron_app.text.markup import maths
from perceptron_app.theme import tinted
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.runs.notation import Notation

from .editing import MOST_NAMED_UNITS, unit_count

_MOST_DRAWN = 30
_CAPTION_BAND = 125
_SHARES = np.linspace(0, 1, 21)
TAG_RADIUS = 19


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
