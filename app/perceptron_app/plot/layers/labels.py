"""Labels that stand beside a place or a line, wherever they cover least."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QSizeF

from perceptron_app.plot.figure import Sheet
from perceptron_app.plot.rich_text import laid_out

Spot = tuple[QPointF, QPointF]
"""A pixel, and the unit vector along which a label stands off from it."""

_FURTHER = {0: 0, 18: 0.5, 44: 2.5}
"""The cost of standing this many pixels further off."""


def unit(vector: QPointF) -> QPointF:
    length = math.hypot(vector.x(), vector.y())
    return vector / length if length else QPointF(1, 0)


def square_to(vector: QPointF) -> QPointF:
    """The unit vector at a right angle."""
    return unit(QPointF(-vector.y(), vector.x()))


def around(pixel: QPointF, first: QPointF) -> list[Spot]:
    """Eight ways from a pixel, those nearest the direction `first` before the others."""
    ways = [QPointF(math.cos(turn * math.pi / 4), math.sin(turn * math.pi / 4)) for turn in range(8)]
    return [(pixel, way) for way in sorted(ways, key=lambda way: -QPointF.dotProduct(way, first))]


def along(line: QLineF, shares: Sequence[float], side: QPointF | None = None) -> list[Spot]:
    """At these shares of a line's length, on one side or on both."""
    normal = square_to(line.p2() - line.p1())
    sides = (normal, -normal) if side is None else (side,)
    return [(line.pointAt(share), way) for share in shares for way in sides]


def _centre(spot: Spot, size: QSizeF, gap: float) -> QPointF:
    pixel, way = spot
    return pixel + way * (gap + (abs(way.x()) * size.width() + abs(way.y()) * size.height()) / 2)


def label(
    sheet: Sheet, html: str, spots: Sequence[Spot], colour: str, size: float = 19, gap: float = 6
) -> None:
    """At the clearest spot. Where none is clear, the label gets a backing."""
    box = laid_out(html, sheet.style, size=size).size()
    centres = [_centre(spot, box, (gap + more) * sheet.scale) for more in _FURTHER for spot in spots]
    taken, cost = sheet.room.place(box, centres, [cost for cost in _FURTHER.values() for _ in spots])
    sheet.text(html, taken.center(), colour, size, backed=cost > 0)
