"""The points' names, each in the clearest corner beside its point."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from perceptron_app.plot.figure import Sheet
from perceptron_app.plot.rich_text import laid_out
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.scatter import Scatter

from .points import BOTH_GROWTH, marker_radius

MOST_NAMED = 12
_SIZE = 22
_CORNERS = ((1, -1), (-1, -1), (1, 1), (-1, 1))


def names(
    sheet: Sheet,
    scatter: Scatter,
    indices: Sequence[int],
    name: Callable[[int], str],
    boundary: Boundary | None = None,
) -> None:
    """Points at the same place share one label. Labels keep off the `boundary`."""
    points = scatter.points
    places: dict[tuple[float, float], list[str]] = {}
    for index in indices:
        places.setdefault((points[index, 0], points[index, 1]), []).append(name(index))
    centres = [sheet.view.pixel(*place) for place in places]
    middle = sum(centres, QPointF()) / max(1, len(centres))
    radius = marker_radius(scatter.marker_count) * sheet.scale
    if scatter.is_mixed.any():
        radius *= BOTH_GROWTH
    reach = QPointF(radius, radius) * 1.2
    taken = [QRectF(centre - reach, centre + reach) for centre in centres]
    for centre, labels in zip(centres, places.values(), strict=True):
        if sheet.area.contains(centre):
            html = ", ".join(labels[:3])
            if len(labels) > 3:
                html += "…"
            box = QRectF(QPointF(), laid_out(html, sheet.style, size=_SIZE).size())
            boxes = _around(box, centre, radius + 3 * sheet.scale, outward=centre - middle)
            others = [each for each in taken if each.center() != centre]
            taken.append(
                min(
                    boxes,
                    key=lambda each: (
                        _clashes(sheet, each, others, boundary) + _is_astray(each, centre, centres)
                    ),
                )
            )
            sheet.text(html, taken[-1].center(), "ink", _SIZE, backed=len(points) > MOST_NAMED)


def _around(box: QRectF, centre: QPointF, gap: float, outward: QPointF) -> list[QRectF]:
    """The box in each corner, those that face away from the other points first."""
    corners = sorted(_CORNERS, key=lambda side: -round(side[0] * outward.x() + side[1] * outward.y()))
    shifts = [QPointF(x * (gap + box.width() / 2), y * (0.8 * gap + box.height() / 2)) for x, y in corners]
    return [box.translated(centre + shift - box.center()) for shift in shifts]


def _is_astray(box: QRectF, centre: QPointF, centres: list[QPointF]) -> bool:
    """Nearer to another point than to its own."""
    return min(centres, key=lambda other: QLineF(other, box.center()).length()) is not centre


def _clashes(sheet: Sheet, box: QRectF, others: list[QRectF], boundary: Boundary | None) -> int:
    """A penalty for covering other boxes, leaving the sheet and crossing the boundary."""
    count = 2 * sum(map(box.intersects, others))
    if not sheet.area.contains(box):
        count += 3
    if boundary is not None:
        ends = (box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight())
        u, v = np.array([sheet.view.place(end) for end in ends]).T
        values = boundary.score(u, v)
        count += int(values.min() < 0 < values.max())
    return count
