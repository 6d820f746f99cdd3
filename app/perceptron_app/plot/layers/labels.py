"""Labels and the points' names, each where it hides least."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QTransform

from perceptron_app.plot.obstacles import BARRED, FAINT, LABEL, STROKE, Places
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.recording import when_painting
from perceptron_app.plot.rich_text import Text, laid_out, paint_document
from perceptron_engine.data.boundary import Boundary, StraightLine
from perceptron_engine.data.plane import Scatter

from .grid import side_scores
from .points import BOTH_GROWTH, marker_radius

LabelPlace = tuple[QPointF, QPointF]
"""A pixel, and the unit vector along which a label stands off from it."""

_SPACE = 10
"""The pixels kept free either side of a label, so that two do not read as one."""
_FURTHER = ((0, 0), (18, 0.5), (44, 2.5))
"""A label may stand this many pixels further off, at these costs."""
_STRAYED = 3.5
_WAYS = [QPointF(math.cos(turn * math.pi / 4), math.sin(turn * math.pi / 4)) for turn in range(8)]
_SLID = 0.01
"""The cost of each pixel that a label slides to stay in view."""
MOST_NAMED, MOST_AT_ONE_PLACE = 12, 3
_CORNERS = ((1, -1), (-1, -1), (1, 1), (-1, 1))
_SIDES = ((0, -1), (1, 0), (-1, 0), (0, 1))
_ON_THE_LINE, _CLEARLY = 1e-6, 1.3
_STEEPEST = 0.96
"""The sine of the steepest slope that words are read along."""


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
    document: Text
    box: QRectF
    is_backed: bool


def label(
    plotter: Plotter, html: str, spots: Sequence[LabelPlace], colour: str, size: float = 19, **options: Any
) -> QRectF | None:
    """Draws what `_placed` gives. Returns its box, or None if it is left out."""
    if (placed := _placed(plotter, html, spots, size, **options)) is None:
        return None
    document, box, is_backed = placed
    plotter.write(document, box, colour, is_backed)
    plotter.labels.append((document, QTransform.fromTranslate(box.x(), box.y())))
    return box


def label_along(plotter: Plotter, html: str, line: QLineF, colour: str, size: float) -> bool:
    """Turned to run beside a line. False if that is too steep or short, or no place is clear enough."""
    start, end = sorted((line.p1(), line.p2()), key=QPointF.x)
    way, document = unit(end - start), laid_out(html, plotter.style, size=size)
    width, height = document.size().width(), document.size().height()
    spare = line.length() - width - 2 * height
    if abs(way.y()) > _STEEPEST or spare < 0:
        return False
    # A chain of upright squares stands for the turned box.
    side = height / (way.x() + abs(way.y()))
    count, square = math.ceil(width / side) + 1, QSizeF(side, side)
    # Every third first, so that what is in the way is met sooner.
    order = sorted(range(count), key=lambda link: link % 3)
    links = [way * (width * (link / (count - 1) - 0.5)) for link in order]
    up = -square_to(way) * (height / 2 + 5 * plotter.scale)
    best, least = None, STROKE
    for share, aside in product((0.2, 0.8, 0.05, 0.95, 0.35, 0.65, 0.5), (up, -up)):
        centre = start + way * (height + width / 2 + share * spare) + aside
        cost = plotter.obstacles.worst(square, [centre + link for link in links], least)
        if cost < least:
            best, least = centre, cost
        if not least:
            break
    if best is None:
        return False
    half = QPointF(side, side) / 2
    plotter.obstacles.add_boxes([QRectF(best + link - half, square) for link in links], LABEL)
    turn = QTransform(way.x(), way.y(), -way.y(), way.x(), best.x(), best.y())
    turn.translate(-width / 2, -height / 2)
    plotter.labels.append((document, turn))
    when_painting(plotter.painter, _paint_turned, document, turn, plotter.style.colour(colour).name())
    return True


def _paint_turned(painter: QPainter, document: Text, turn: QTransform, colour: str) -> None:
    painter.save()
    painter.setTransform(turn, combine=True)
    paint_document(painter, document, QPointF(), colour)
    painter.restore()


def riding_arrow(
    plotter: Plotter, boundary: Boundary, shaft_on: Callable[[Boundary], QLineF | None], name: str, gap: float
) -> None:
    """An arrow that stands on the boundary, and carries its name along as that glides or is dragged."""
    if (shaft := shaft_on(boundary)) is None:
        return
    plotter.obstacles.add_stroke(shaft)
    placed = _placed(plotter, name, around(shaft.p2(), unit(shaft.p2() - shaft.p1())), 21, gap)

    def ride(plotter: Plotter, boundary: Boundary) -> None:
        if (moved := shaft_on(boundary)) is None:
            return
        plotter.arrow(moved.p1(), moved.p2(), "weights")
        if placed:
            box, turn = QRectF(placed.box), QTransform().rotate(moved.angleTo(shaft))
            box.moveCenter(moved.p2() + turn.map(box.center() - shaft.p2()))
            plotter.write(placed.document, box, "weights", placed.is_backed)

    plotter.riders.append(ride)
    plotter.shafts.append(shaft_on)


def _placed(
    plotter: Plotter,
    html: str,
    spots: Sequence[LabelPlace],
    size: float,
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
    box, scale = document.size(), plotter.scale
    best = plotter.obstacles.clearest(box, _rounds(plotter, box, spots, gap, may_stray), limit)
    if best is None:
        return None
    taken = plotter.obstacles.take_choice(box, best)
    plotter.obstacles.add_boxes([taken.adjusted(-_SPACE * scale, 0, _SPACE * scale, 0)], STROKE)
    return Label(document, taken, is_backed=best.cost > 1.5 * FAINT)


def _rounds(
    plotter: Plotter, box: QSizeF, spots: Sequence[LabelPlace], gap: float, may_stray: bool
) -> Iterator[Places]:
    """Ever further off from the spots, and slid into view."""
    wide, high, scale = box.width() / 2, box.height() / 2, plotter.scale
    left, top = wide + 5 * scale, high + 2 * scale
    right, bottom = max(left, plotter.view.width - left), max(top, plotter.view.height - top)
    rows = [(pixel.x(), pixel.y(), way.x(), way.y()) for pixel, way in spots]
    for further, cost in _FURTHER:
        centres, slides = [], []
        for x, y, across, down in rows:
            reach = abs(across) * wide + abs(down) * high + (gap + further) * scale
            x, y = x + across * reach, y + down * reach
            inside = (x, y)
            if not (left <= x <= right and top <= y <= bottom):
                inside = (min(max(x, left), right), min(max(y, top), bottom))
            centres.append(inside)
            slides.append(_SLID * (abs(inside[0] - x) + abs(inside[1] - y)) / scale)
        yield Places(cost, centres, slides)
    if may_stray:
        yield Places(_STRAYED, [(left, top), (left, bottom), (right, bottom), (right, top)], [0] * 4)


def names(
    plotter: Plotter,
    scatter: Scatter,
    indices: Sequence[int],
    name: Callable[[int], str],
    boundary: Boundary | None = None,
    prefers_above: bool = False,
    text_size: int = 22,
    divide: StraightLine | None = None,
) -> None:
    """Points at the same place share one label. Labels keep off the `boundary`, and all other obstacles.

    Each stays on its point's side of the `divide`, if it can.
    """
    points = scatter.points
    places: dict[tuple[float, float], list[str]] = {}
    for index in indices:
        places.setdefault((points[index, 0], points[index, 1]), []).append(name(index))
    centres = [plotter.view.pixel(*place) for place in places]
    middle = sum(centres, QPointF()) / max(1, len(centres))
    radius = marker_radius(scatter.marker_count) * plotter.scale
    if scatter.is_mixed.any():
        radius *= BOTH_GROWTH
    plotter.obstacles.add_markers(points[list(indices)], 0.75 * radius)
    if boundary is not None:
        plotter.obstacles.add_boundary(boundary)
    for centre, labels in zip(centres, places.values(), strict=True):
        if plotter.area.contains(centre):
            html = ", ".join(labels[:MOST_AT_ONE_PLACE])
            if len(labels) > MOST_AT_ONE_PLACE:
                html += "…"
            size = laid_out(html, plotter.style, size=text_size).size()
            spots = _around(
                size, centre, max(radius + 8 * plotter.scale, 16 * plotter.scale), outward=centre - middle
            )
            if prefers_above:
                above = centre - QPointF(0, 2.1 * radius + size.height() / 2)
                spots = [above, *spots, above - QPointF(0, size.height())]
            astray = [
                STROKE if _is_astray(spot, centre, centres) or is_across else 0
                for spot, is_across in zip(spots, _across(plotter, divide, centre, spots), strict=True)
            ]
            best = plotter.obstacles.clearest(
                size, [Places(0, [(spot.x(), spot.y()) for spot in spots], astray)]
            )
            assert best  # There is no limit.
            box = plotter.obstacles.take_choice(size, best)
            plotter.text(html, box.center(), "ink", text_size, backed=best.cost >= STROKE)


def _around(size: QSizeF, centre: QPointF, gap: float, outward: QPointF) -> list[QPointF]:
    """A label's centre in each corner, those that face away from the other points first, then each side."""
    corners = sorted(_CORNERS, key=lambda side: -round(side[0] * outward.x() + side[1] * outward.y()))
    wide, high = size.width() / 2, size.height() / 2
    shifts = [QPointF(x * (0.95 * gap + wide), y * (0.7 * gap + high)) for x, y in corners]
    shifts += [QPointF(x * (1.3 * gap + wide), y * (1.1 * gap + high)) for x, y in _SIDES]
    return [centre + shift for shift in shifts]


def _across(plotter: Plotter, line: StraightLine | None, centre: QPointF, spots: list[QPointF]) -> list[bool]:
    if line is None:
        return [False] * len(spots)
    own, *others = side_scores(plotter.view, line, [centre, *spots])
    return [own * other < -_ON_THE_LINE * other**2 for other in others]


def _is_astray(spot: QPointF, centre: QPointF, centres: list[QPointF]) -> bool:
    """Not clearly nearer to its own point than to any other."""
    reach = _CLEARLY * QLineF(centre, spot).length()
    return any(QLineF(other, spot).length() < reach for other in centres if other is not centre)
