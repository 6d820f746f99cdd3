"""The pointer and the pen's strokes, drawn over the whole window."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from perceptron_app.theme import tinted

_RED = "#D7263D"


class Ink(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.strokes: list[list[QPointF]] = []
        """In shares of the width and height, so that they keep their place on another screen."""
        self.pointer: QPointF | None = None
        self._is_pen = False
        self.hide()

    @property
    def _line_width(self) -> float:
        return self.height() / 180

    def point_at(self, pixel: QPointF | None, is_pen: bool = False) -> None:
        for place in (self.pointer, pixel):
            if place is not None:
                self._repaint(place, place)
        self.pointer, self._is_pen = pixel, is_pen

    def begin_stroke(self, pixel: QPointF) -> None:
        self.strokes.append([])
        self.draw_to(pixel)

    def draw_to(self, pixel: QPointF) -> None:
        if not self.strokes:  # Erased in the middle of a stroke.
            self.strokes.append([])
        stroke = self.strokes[-1]
        self._repaint(self._to_pixels().map(stroke[-1]) if stroke else pixel, pixel)
        stroke.append(QPointF(pixel.x() / self.width(), pixel.y() / self.height()))

    def erase(self) -> None:
        self.strokes = []
        self.update()

    def _to_pixels(self) -> QTransform:
        return QTransform.fromScale(self.width(), self.height())

    def _repaint(self, start: QPointF, end: QPointF) -> None:
        reach = 6 * self._line_width
        self.update(QRectF(start, end).normalized().adjusted(-reach, -reach, reach, reach).toAlignedRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self._line_width
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen = QPen(QColor(_RED), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            for stroke in self.strokes:
                line = self._to_pixels().map(QPolygonF(stroke))
                painter.drawPoint(line.first())
                painter.drawPolyline(line)
            if self.pointer is not None:
                radius = width if self._is_pen else 4.5 * width
                painter.setPen(QPen(QColor(_RED), 0.7 * width))
                painter.setBrush(tinted(_RED, 1 if self._is_pen else 0.18))
                painter.drawEllipse(self.pointer, radius, radius)
