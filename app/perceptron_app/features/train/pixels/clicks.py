"""Makes the click areas of a painted figure answer the mouse, in a panel or on a slide."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QWidget

from perceptron_app.i18n import tr
from perceptron_app.plot.plotter import ClickArea
from perceptron_app.state.workbench import Workbench
from perceptron_app.theme import Style
from perceptron_engine.data.handwriting import MOST_PLACES, PAD_SIDE

from .figure import PAD, paint_stroke
from .gallery import EARLIER, LATER

_LEAST_MOVE, _NOTCH = 8, 120
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class ClickHandler(QObject):
    """Its widget sets `areas` when it paints a figure, and calls `paint` last."""

    def __init__(self, bench: Workbench, widget: QWidget) -> None:
        super().__init__(widget)
        self._bench, self._widget = bench, widget
        self.areas: list[ClickArea] = []
        self._pad: ClickArea | None = None
        self._stroke: list[tuple[int, int]] = []
        """It joins the document when the button is released."""
        self._turned = 0
        widget.setMouseTracking(True)
        widget.installEventFilter(self)

    def click_area_at(self, pixel: QPointF) -> ClickArea | None:
        return next((found for found in self.areas if found.area.contains(pixel)), None)

    def paint(self, painter: QPainter, style: Style) -> None:
        if self._pad and self._stroke:
            if not self._bench.board.view.drawing:  # Cover the hint.
                painter.fillRect(self._pad.area.adjusted(1, 1, -1, -1), style.colour("paper"))
            paint_stroke(painter, tuple(self._stroke), self._pad.area, style)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self._turn_page(event.angleDelta().y())
        elif isinstance(event, QMouseEvent):
            is_left = event.button() is Qt.MouseButton.LeftButton
            if event.type() in _PRESSES and is_left:
                return self._press(event.position())
            if event.type() is QEvent.Type.MouseMove:
                self._move(event.position())
            elif event.type() is QEvent.Type.MouseButtonRelease and is_left:
                self._release()
        return False

    def _press(self, pixel: QPointF) -> bool:
        found = self.click_area_at(pixel)
        if found and found.name == PAD:
            self._pad, self._stroke = found, []
            self._move(pixel)
        elif found:
            self._bench.look(**found.changes)
        return found is not None

    def _move(self, pixel: QPointF) -> None:
        if self._pad is None:
            self._hover(self.click_area_at(pixel))
            return
        within = (pixel - self._pad.area.topLeft()) * (PAD_SIDE / self._pad.area.width())
        x, y = (min(PAD_SIDE, max(0, round(value))) for value in (within.x(), within.y()))
        if self._stroke and max(abs(x - self._stroke[-1][0]), abs(y - self._stroke[-1][1])) < _LEAST_MOVE:
            return
        if len(self._stroke) + sum(map(len, self._bench.board.view.drawing)) >= MOST_PLACES:
            self._bench.told.emit(tr("The pad is full. Clear it to draw again."))
            self._release()
            return
        self._stroke.append((x, y))
        self._widget.update()

    def _hover(self, found: ClickArea | None) -> None:
        if found is None:
            self._widget.unsetCursor()
        elif found.name == PAD:
            self._widget.setCursor(Qt.CursorShape.CrossCursor)
        else:
            self._widget.setCursor(Qt.CursorShape.PointingHandCursor)
        self._widget.setToolTip(found.name if found and "pictures" in found.changes else "")

    def _release(self) -> None:
        pad, stroke = self._pad, tuple(self._stroke)
        self._pad, self._stroke = None, []
        if pad and stroke:
            self._bench.look(drawing=(*self._bench.board.view.drawing, stroke), **pad.changes)

    def _turn_page(self, angle: int) -> None:
        self._turned += angle
        if abs(self._turned) >= _NOTCH:
            name, self._turned = EARLIER if self._turned > 0 else LATER, 0
            self.press(name)

    def press(self, name: str) -> None:
        """The area of this name, if it is on show."""
        found = next((found for found in self.areas if found.name == name), None)
        if found and self._widget.isVisible():
            self._bench.look(**found.changes)


def has_click_area_at(widget: QWidget | None, pixel: QPointF) -> bool:
    """`pixel` is in the widget's window."""
    clicks = (
        widget.findChild(ClickHandler, options=Qt.FindChildOption.FindDirectChildrenOnly) if widget else None
    )
    return bool(widget and clicks and clicks.click_area_at(widget.mapFrom(widget.window(), pixel)))
