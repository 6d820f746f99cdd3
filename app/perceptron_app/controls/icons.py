"""Icons that are drawn, so that they follow the theme and the scale."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton

from perceptron_app.plot.layers.points import draw_marker
from perceptron_app.plot.layers.shapes import draw_shape
from perceptron_app.theme import Style


def put_class_icon(button: QPushButton, y: int, style: Style) -> None:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, QPointF(30, 32), 27, y, Style(style.colours, 4))
    button.setIcon(QIcon(pixmap))
    button.setIconSize(QSize(style.px(16), style.px(16)))


def class_icon(number: int, style: Style, is_hollow: bool = False) -> QIcon:
    """A class number's shape, with no sign on it."""
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_shape(painter, QPointF(32, 32), 23, number, Style(style.colours, 3), is_hollow)
    return QIcon(pixmap)
