"""Shows a `Figure` in a pyqtgraph view, which pans and zooms it."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QImage, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app.theme import Style

from .figure import Figure, Paint, Sheet
from .figure_items import BoundaryItem, LayersItem, PlaneBox
from .layers.boundary import LiveBoundary
from .viewport import Viewport

pg.setConfigOption("mouseRateLimit", 0)  # Dropping moves would leave a pan short of the mouse.


class FigureView(QWidget):
    """The mouse comes here first, so that a subclass can keep a drag from panning the view."""

    moved = Signal(object)
    """The bounds that the user has panned or zoomed to. The owner passes them back in a new figure."""

    def __init__(self, style: Style, name: str) -> None:
        super().__init__()
        self.plot_style = style
        self._still = QImage()
        self._still_key: object = None
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.box = PlaneBox()
        self._graphics = _graphics_view(self, self.box)
        self._below = LayersItem(self.box, self._sheet)
        self.boundary_item = BoundaryItem(self.box, self._sheet)
        self._above = LayersItem(self.box, self._sheet)
        self.box.sigRangeChanged.connect(self.redraw)
        self.box.sigRangeChangedManually.connect(self._report_move)
        self.set_figure(Figure((-1, -1, 1, 1)))

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    @property
    def viewport(self) -> Viewport:
        return Viewport.showing(self.box.bounds, self.width(), self.height(), self.figure.stretch)

    def show_figure(self, figure: Figure) -> None:
        self.set_figure(figure)
        self.redraw()

    def set_figure(self, figure: Figure) -> None:
        """For the next paint."""
        self.figure = figure
        self.box.show_bounds(figure.bounds, figure.stretch)
        layers: list[Paint] = [self._paint_paper, *figure.under, self._paint_still, *figure.over]
        line = next((layer for layer in layers if isinstance(layer, LiveBoundary)), None)
        split = layers.index(line) if line else len(layers)
        self._below.layers = layers[:split]
        self.boundary_item.line = line
        self._above.layers = [*layers[split + 1 :], self.paint_over, self._paint_border]

    def redraw(self) -> None:
        self._graphics.viewport().update()

    def paint_over(self, sheet: Sheet) -> None:
        """For marks that follow the mouse. Exports leave them out."""

    def _report_move(self) -> None:
        self.moved.emit(self.box.bounds)

    def _sheet(self, painter: QPainter) -> Sheet:
        return Sheet(painter, self.viewport, self.plot_style)

    def _paint_paper(self, sheet: Sheet) -> None:
        sheet.painter.fillRect(self.rect(), QColor(sheet.colours.paper))

    def _paint_still(self, sheet: Sheet) -> None:
        """The still layers, from an image that is kept until they or the view change."""
        if not self.figure.still:
            return
        ratio = self.devicePixelRatioF()
        key = (self.figure.still_key, sheet.view, ratio, self.plot_style)
        if self.figure.still_key is None or key != self._still_key:
            self._still_key = None  # A layer may fail.
            if self._still.size() != self.size() * ratio:
                self._still = QImage(self.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._still.setDevicePixelRatio(ratio)
            self._still.fill(Qt.GlobalColor.transparent)
            with QPainter(self._still) as painter:
                still_sheet = self._sheet(painter)
                for layer in self.figure.still:
                    layer(still_sheet)
            self._still_key = key
        sheet.painter.drawImage(0, 0, self._still)

    def _paint_border(self, sheet: Sheet) -> None:
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            pen = sheet.style.pen("weights", 3)
        else:
            pen = sheet.style.pen("border", 1)
        sheet.use(pen).drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._graphics.resize(self.size())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.box.updateMatrix()  # pyqtgraph otherwise waits for the next paint.
        if event.angleDelta().y():
            self._graphics.wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.box.updateMatrix()
        self._graphics.mousePressEvent(event)
        event.accept()  # Or Qt sends the rest of the drag to the parent.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._graphics.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._graphics.mouseReleaseEvent(event)


def _graphics_view(parent: QWidget, box: PlaneBox) -> pg.GraphicsView:
    view = pg.GraphicsView(parent, background=None)
    view.setCentralItem(box)
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    view.scene().minDragTime = 0  # Pan from the first pixel.
    # Every change repaints the whole view, paper included: see `FigureView.redraw`.
    view.setViewportUpdateMode(view.ViewportUpdateMode.NoViewportUpdate)
    view.setCacheMode(view.CacheModeFlag.CacheNone)
    view.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
    return view
