"""Each class number's shape. `text.class_marks` has the same shapes as characters."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from perceptron_app.theme import Style

Corners = list[tuple[float, float]]
REACH = 1.35
"""No shape goes further from its centre than this many radii."""


def _star(radii: list[float], repeats: int, turn: float = 0) -> Corners:
    """Corners at even angles, clockwise from `turn` degrees past the top, taking these radii in turn."""
    count = len(radii) * repeats
    angles = [math.radians(turn + 360 * corner / count) for corner in range(count)]
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii * repeats, angles, strict=True)]


def _cross(turn: float) -> Corners:
    arm = [(-0.42, -1.1), (0.42, -1.1), (0.42, -0.42)]
    angles = [math.radians(turn + 90 * quarter) for quarter in range(4)]
    return [
        (x * math.cos(a) - y * math.sin(a), x * math.sin(a) + y * math.cos(a)) for a in angles for x, y in arm
    ]


_CORNERS = {
    1: _star([0.9 * math.sqrt(2)], 4, 45),
    2: _star([1.3], 3),
    3: _star([1.22], 4),
    4: _star([REACH, 0.64], 5),
    5: _star([1.3], 3, 180),
    6: _cross(0),
    7: _star([1.3], 3, 270),
    8: _star([1.3], 3, 90),
    9: _cross(45),
}
"""Class 0 is a disc."""


def use_solid(painter: QPainter, radius: float, colour: str, style: Style) -> None:
    """A rim of paper parts a marker from its neighbours."""
    painter.setPen(style.pen("paper", min(1.5, radius / style.scale / 6)))
    painter.setBrush(style.brush(colour))


def draw_shape(
    painter: QPainter, centre: QPointF, radius: float, number: int, style: Style, is_hollow: bool = False
) -> None:
    """Training points are solid, and test points hollow."""
    colours = style.colours
    if is_hollow:
        width = min(3, max(1, radius / style.scale / 3.4))
        radius -= width * style.scale / 2
        painter.setPen(style.pen(colours.of_number(number), width))
        painter.setBrush(QColor(colours.paper))
    else:
        use_solid(painter, radius, colours.of_number(number), style)
    if number == 0:
        painter.drawEllipse(centre, radius, radius)
    elif number == 1:
        half = radius * 0.9
        painter.drawRect(QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half))
    else:
        painter.drawPolygon(QPolygonF([centre + QPointF(x, y) * radius for x, y in _CORNERS[number]]))
