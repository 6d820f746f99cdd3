"""Shows a `Figure`, with panning and zooming."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app.theme import Style
from perceptron_engine.data.plane import zoomed

from .figure import Figure, Sheet
from .viewport import Viewport


class FigureView(QWidget):
    moved = Signal(object)
    """The bounds that the user has panned or zoomed to. The owner passes them back in a new figure."""

    def __init__(self, style: Style, name: str) -> None:
        super().__init__()
        self.plot_style = style
        self.figure = Figure((-1, -1, 1, 1))
        self._still = QImage()
        self._still_key: object = None
        self._pan_from: tuple[QPointF, Viewport] | None = None
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    @property
    def viewport(self) -> Viewport:
        return self.figure.viewport(self.width(), self.height())

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        view, style = self.viewport, self.plot_style
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(style.colours.paper))
            sheet = Sheet(painter, view, style)
            for layer in self.figure.under:
                layer(sheet)
            painter.drawImage(0, 0, self._still_image(view))
            for layer in self.figure.over:
                layer(sheet)
            self.paint_over(sheet)
            by_keyboard = self.hasFocus() and self.window().testAttribute(
                Qt.WidgetAttribute.WA_KeyboardFocusChange
            )
            sheet.use(style.pen("weights", 3) if by_keyboard else style.pen("border", 1))
            painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def paint_over(self, sheet: Sheet) -> None:
        """For what belongs to the mouse rather than to the figure, and is left out of exports."""

    def _still_image(self, view: Viewport) -> QImage:
        ratio = self.devicePixelRatioF()
        key = (self.figure.still_key, view, ratio, self.plot_style)
        if self.figure.still_key is None or key != self._still_key:
            self._still = QImage(self.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._still.setDevicePixelRatio(ratio)
            self._still.fill(Qt.GlobalColor.transparent)
            with QPainter(self._still) as painter:
                sheet = Sheet(painter, view, self.plot_style)
                for layer in self.figure.still:
                    layer(sheet)
            self._still_key = key
        return self._still

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.moved.emit(
            zoomed(
                self.viewport.bounds, 1.0015 ** event.angleDelta().y(), *self.viewport.place(event.position())
            )
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pan_from = (event.position(), self.viewport)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan_from and event.buttons():
            start, view = self._pan_from
            self.moved.emit(view.panned(event.position() - start))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pan_from = None
