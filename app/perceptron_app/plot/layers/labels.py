"""Labels that stand beside a place or a line, wherever they cover least."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QTextDocument, QTransform

from perceptron_app.plot.obstacles import FAINT, STROKE
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.theme import tinted
from perceptron_engine.data.boundary import Boundary

LabelPlace = tuple[QPointF, QPointF]
"""A pixel, and the unit vector along which a label stands off from it."""

BARRED = 10_000.0
"""The cost of covering what no label may cover."""
_SPACE = 10
"""The pixels kept free either side of a label, so that two do not read as one."""
_FURTHER, _FURTHER_COSTS = np.array([0, 18, 44]).reshape(-1, 1, 1), np.array([0, 0.5, 2.5])
"""A label may stand this many pixels further off, at these costs."""
_STRAYED = 3.5
_WAYS = [QPointF(math.cos(turn * math.pi / 4), math.sin(turn * math.pi / 4)) for turn in range(8)]
_SLID = 0.01
"""The cost of each pixel that a label slides to stay in view."""


def unit(vector: QPointF) -> QPointF:
    length = math.hypot(vector.x(), vector.y())
    return vector / length if length else QPointF(1, 0)


def square_to(vector: QPointF) -> QPointF:
    """The unit vector at a right angle."""
    return unit(QPointF(-vector.y(), vector.x()))


def around(pixel: QPointF, first: QPointF) -> list[LabelPlace]:
    """Eight ways from a pixel, those nearest the direction `first` before the others."""
    x, y = first.x(), first.y()
    return [(pixel, way) for way in sorted(_WAYS, key=lambda way: -way.x() * x - way.y() * y)]


def along(line: QLineF, shares: Sequence[float], side: QPointF | None = None) -> list[LabelPlace]:
    """At these shares of a line's length, on one side or on both."""
    normal = square_to(line.p2() - line.p1())
    sides = (normal, -normal) if side is None else (side,)
    return [(pixel, way) for pixel in map(line.pointAt, shares) for way in sides]


class Label(NamedTuple):
    document: QTextDocument
    box: QRectF
    colour: str
    is_backed: bool

    def paint(self, plotter: Plotter) -> None:
        if self.is_backed:
            rim = 4 * plotter.scale
            painter = plotter.use(NO_PEN, tinted(plotter.colours.paper, 0.85))
            painter.drawRoundedRect(self.box.adjusted(-rim, 0, rim, 0), rim, rim)
        paint_document(
            plotter.painter, self.document, self.box.topLeft(), plotter.style.colour(self.colour).name()
        )


def label(
    plotter: Plotter, html: str, spots: Sequence[LabelPlace], colour: str, size: float = 19, **options: Any
) -> bool:
    """Draws what `placed_label` gives. False if it is left out."""
    placed = placed_label(plotter, html, spots, colour, size, **options)
    if placed:
        placed.paint(plotter)
    return placed is not None


def riding_arrow(
    plotter: Plotter, boundary: Boundary, shaft_on: Callable[[Boundary], QLineF | None], name: str, gap: float
) -> None:
    """An arrow that stands on the boundary, and carries its name along as that glides or is dragged."""
    if (shaft := shaft_on(boundary)) is None:
        return
    plotter.obstacles.add_stroke(shaft)
    placed = placed_label(
        plotter, name, around(shaft.p2(), unit(shaft.p2() - shaft.p1())), "weights", 21, gap
    )

    def ride(plotter: Plotter, boundary: Boundary) -> None:
        if (moved := shaft_on(boundary)) is None:
            return
        plotter.arrow(moved.p1(), moved.p2(), "weights")
        if placed:
            box, turn = QRectF(placed.box), QTransform().rotate(moved.angleTo(shaft))
            box.moveCenter(moved.p2() + turn.map(box.center() - shaft.p2()))
            placed._replace(box=box).paint(plotter)

    plotter.riders.append(ride)


def placed_label(
    plotter: Plotter,
    html: str,
    spots: Sequence[LabelPlace],
    colour: str,
    size: float = 19,
    gap: float = 6,
    may_stray: bool = False,
    widest: float = math.inf,
    limit: float = BARRED,
) -> Label | None:
    """At the clearest spot. Where none is clear it gets a backing or, with `may_stray`, goes to a corner.

    It wraps at `widest` pixels. None if every place costs `limit` or more.
    """
    document = laid_out(html, plotter.style, size=size)
    if document.size().width() > widest:
        wrapped = laid_out(html, plotter.style, widest, size)
        document = laid_out(html, plotter.style, math.ceil(wrapped.idealWidth()), size)
    box = document.size()
    half, scale = np.array([box.width() / 2, box.height() / 2]), plotter.scale
    rows = np.array([(pixel.x(), pixel.y(), way.x(), way.y()) for pixel, way in spots])
    pixels, ways = rows[:, :2], rows[:, 2:]
    reach = (abs(ways) @ half)[:, np.newaxis] + gap * scale
    wanted = (pixels + ways * (reach + _FURTHER * scale)).reshape(-1, 2)
    low = half + np.array([5, 2]) * scale
    high = np.maximum(low, (plotter.view.width, plotter.view.height) - low)
    centres = np.minimum(np.maximum(wanted, low), high)
    extra = _FURTHER_COSTS.repeat(len(spots)) + _SLID * abs(centres - wanted).sum(axis=1) / scale
    if may_stray:
        centres = np.concatenate([centres, [low, (low[0], high[1]), high, (high[0], low[1])]])
        extra = np.concatenate([extra, [_STRAYED] * 4])
    costs = plotter.obstacles.costs(box, centres)
    if costs.max() >= limit:
        (allowed,) = (costs < limit).nonzero()
        if not len(allowed):
            return None
        centres, costs, extra = centres[allowed], costs[allowed], extra[allowed]
    taken, cost = plotter.obstacles.take_best(box, centres, costs, extra)
    plotter.obstacles.add_boxes([taken.adjusted(-_SPACE * scale, 0, _SPACE * scale, 0)], STROKE)
    return Label(document, taken, colour, is_backed=cost > 1.5 * FAINT)
