"""The points' names, each in the clearest corner beside its point."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QSizeF

from perceptron_app.plot.obstacles import STROKE, rows_of
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.rich_text import laid_out
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.plane import Scatter

from .points import BOTH_GROWTH, marker_radius

MOST_NAMED, MOST_AT_ONE_PLACE = 12, 3
_CORNERS = ((1, -1), (-1, -1), (1, 1), (-1, 1))
_SIDES = ((0, -1), (1, 0), (-1, 0), (0, 1))


def names(
    plotter: Plotter,
    scatter: Scatter,
    indices: Sequence[int],
    name: Callable[[int], str],
    boundary: Boundary | None = None,
    prefers_above: bool = False,
    text_size: int = 22,
) -> None:
    """Points at the same place share one label. Labels keep off the `boundary`, and all other obstacles."""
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
            spots = _around(size, centre, radius + 3 * plotter.scale, outward=centre - middle)
            if prefers_above:
                above = centre - QPointF(0, 1.75 * radius + size.height() / 2)
                spots = [above, *spots, above - QPointF(0, size.height())]
            astray = [STROKE if _is_astray(spot, centre, centres) else 0 for spot in spots]
            box, cost = plotter.obstacles.place(size, rows_of(spots), np.array(astray))
            plotter.text(
                html, box.center(), "ink", text_size, backed=len(points) > MOST_NAMED or cost >= STROKE
            )


def _around(size: QSizeF, centre: QPointF, gap: float, outward: QPointF) -> list[QPointF]:
    """A label's centre in each corner, those that face away from the other points first, then each side."""
    corners = sorted(_CORNERS, key=lambda side: -round(side[0] * outward.x() + side[1] * outward.y()))
    wide, high = size.width() / 2, size.height() / 2
    shifts = [QPointF(x * (gap + wide), y * (0.8 * gap + high)) for x, y in corners]
    shifts += [QPointF(x * (1.6 * gap + wide), y * (1.4 * gap + high)) for x, y in _SIDES]
    return [centre + shift for shift in shifts]


def _is_astray(spot: QPointF, centre: QPointF, centres: list[QPointF]) -> bool:
    """Nearer to another point than to its own."""
    return len(centres) > 1 and min(centres, key=lambda other: QLineF(other, spot).length()) is not centre
