"""The edge of a picture in the window."""

from functools import lru_cache
from itertools import product

from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from perceptron_app.theme import Style, mixed

CORNER_RADIUS = 10


def paint_border(
    painter: QPainter, area: QRect, style: Style, role: str = "border", width: float = 1
) -> None:
    """With round corners. Four fills and four copies are several times quicker than stroking it."""
    edge, radius = round(0.5 + width * style.scale / 2), style.px(CORNER_RADIUS)
    left, top, across, down = area.x(), area.y(), area.width(), area.height()
    colour = QColor(mixed(getattr(style.colours, role), style.colours.paper, 0.35 if role == "border" else 1))
    for side in (
        (left, top, across, edge),
        (left, top + down - edge, across, edge),
        (left, top, edge, down),
        (left + across - edge, top, edge, down),
    ):
        painter.fillRect(*side, colour)
    corners = _corners(radius, edge, colour.name(), style.colours.paper, painter.device().devicePixelRatioF())
    for (is_right, is_low), image in corners.items():
        painter.drawImage(left + is_right * (across - radius), top + is_low * (down - radius), image)


@lru_cache(maxsize=8)
def _corners(radius: int, edge: int, colour: str, paper: str, ratio: float) -> dict[tuple[int, int], QImage]:
    """By whether each is on the right, and whether it is low. Outside its arc it is paper."""
    corners = {}
    for is_right, is_low in product((0, 1), repeat=2):
        image = QImage(QSize(radius, radius) * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(QColor(paper))
        centre = QPointF(1 - is_right, 1 - is_low) * radius
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawEllipse(centre, radius, radius)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
            painter.drawEllipse(centre, radius - edge, radius - edge)
        corners[is_right, is_low] = image
    return corners
