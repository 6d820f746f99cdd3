"""Lucide's icons, in the colours of a style."""

from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from perceptron_app.theme import Style, mixed
from perceptron_resources import icon_text

ICON_SIZE = 19
_PIXEL_RATIOS = (1, 2, 3)


def icon_size(style: Style, size: float = ICON_SIZE) -> QSize:
    return QSize(style.px(size), style.px(size))


@lru_cache(maxsize=128)
def icon(name: str, style: Style, role: str = "quiet", size: float = ICON_SIZE) -> QIcon:
    result, ink = QIcon(), style.colour(role).name()
    for mode, colour in (
        (QIcon.Mode.Normal, ink),
        (QIcon.Mode.Disabled, mixed(ink, style.colours.paper, 0.35)),
    ):
        renderer = QSvgRenderer(icon_text(name).replace("currentColor", colour).encode())
        for ratio in _PIXEL_RATIOS:
            pixmap = QPixmap(icon_size(style, size) * ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    return result
