"""Lucide's icons, in the colours of a style."""

from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from perceptron_app.theme import Style, mixed
from perceptron_resources import icon_text

ICON_SIZE = 19
_PIXEL_RATIOS = (1, 2, 3)


def icon_size(style: Style, size: float = ICON_SIZE) -> QSize:
    return QSize(style.px(size), style.px(size))


@lru_cache(maxsize=128)
def icon(name: str, style: Style, role: str = "quiet", size: float = ICON_SIZE, gap: int = 0) -> QIcon:
    """With a `gap` of so many pixels on its right, or if negative on its left."""
    result, ink, side = QIcon(), style.colour(role).name(), style.px(size)
    # A dark button turns pale when it is disabled, so its icon cannot stay the colour of paper.
    disabled = style.colours.faint if role == "paper" else mixed(ink, style.colours.paper, 0.35)
    colours = {QIcon.Mode.Normal: ink, QIcon.Mode.Disabled: disabled}
    for mode, colour in colours.items():
        renderer = QSvgRenderer(icon_text(name).replace("currentColor", colour).encode())
        for ratio in _PIXEL_RATIOS:
            pixmap = QPixmap(QSize(side + abs(gap), side) * ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter, QRectF(max(0, -gap) * ratio, 0, side * ratio, side * ratio))
            result.addPixmap(pixmap, mode)
    return result
