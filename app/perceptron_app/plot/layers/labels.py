"""Labels that stand beside a place or a line, wherever they cover least."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QSizeF

from perceptron_app.plot.figure import Sheet
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.plot.room import FAINT

Spot = tuple[QPointF, QPointF]
"""A pixel, and the unit vector along which a label stands off from it."""

_FURTHER = {0: 0, 18: 0.5, 44: 2.5}
"""The cost of standing this many pixels further off."""
_STRAYED = 3.5
_SLID = 0.01
"""The cost of each pixel that a label slides to stay on the sheet."""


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


def _on_sheet(sheet: Sheet, centre: QPointF, size: QSizeF) -> QPointF:
    wide, high = size.width() / 2 + 5 * sheet.scale, size.height() / 2 + 2 * sheet.scale
    x = max(wide, min(centre.x(), sheet.view.width - wide))
    return QPointF(x, max(high, min(centre.y(), sheet.view.height - high)))


def label(
    sheet: Sheet,
    html: str,
    spots: Sequence[Spot],
    colour: str,
    size: float = 19,
    gap: float = 6,
    may_stray: bool = False,
) -> None:
    """At the clearest spot. Where none is clear it gets a backing or, with `may_stray`, goes to a corner."""
    box = laid_out(html, sheet.style, size=size).size()
    centres, extra = [], []
    for more, cost in _FURTHER.items():
        for spot in spots:
            wanted = _centre(spot, box, (gap + more) * sheet.scale)
            centres.append(_on_sheet(sheet, wanted, box))
            extra.append(cost + _SLID * (centres[-1] - wanted).manhattanLength() / sheet.scale)
    if may_stray:
        area = sheet.area
        for corner in (area.topLeft(), area.bottomLeft(), area.bottomRight(), area.topRight()):
            centres.append(_on_sheet(sheet, corner, box))
            extra.append(_STRAYED)
    taken, cost = sheet.room.place(box, centres, extra)
    sheet.text(html, taken.center(), colour, size, backed=cost > 1.5 * FAINT)
