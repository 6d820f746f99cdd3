"""A round white ground for controls that float over a picture."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from perceptron_app import theme
from perceptron_app.plot.border import CORNER_RADIUS


class Plate(QWidget):
    """It is opaque within its mask, so Qt need not paint it again at each frame of the picture."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._look = theme.current()
        self.setLayout(layout)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def resizeEvent(self, event: QResizeEvent) -> None:
        outline, radius = QPainterPath(), self._look.px(CORNER_RADIUS) - 1
        outline.addRoundedRect(QRectF(self.rect()), radius, radius)
        self.setMask(QRegion(outline.toFillPolygon().toPolygon()))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, radius = self._look.colours, self._look.px(CORNER_RADIUS)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self._look.colour("paper"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._look.colour(theme.mixed(colours.border, colours.paper, 0.8)))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
