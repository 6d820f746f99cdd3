"""A view in three dimensions, which the mouse and the keyboard turn."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from perceptron_app import theme
from perceptron_app.features.train.nudging import ViewKeys
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Sheet
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.view import Picture, View

_DEGREES_PER_PIXEL, _DEGREES_PER_KEY = 0.4, 6
_WAYS = {
    Qt.Key.Key_Left.value: (-1, 0),
    Qt.Key.Key_Right.value: (1, 0),
    Qt.Key.Key_Up.value: (0, 1),
    Qt.Key.Key_Down.value: (0, -1),
}


class TurningView(FigureView):
    """The near side of the picture follows the mouse, or Shift and an arrow key."""

    def __init__(self, bench: Workbench, picture: Picture, name: str) -> None:
        super().__init__(theme.current(), name)
        self._bench, self._picture = bench, picture
        self._grip: tuple[QPointF, View] | None = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(
            tr("Drag, or press Shift and an arrow key, to turn. Double-click to turn back.")
        )
        ViewKeys.of(bench).pan_asked.connect(self._turn_unless_panning)

    def _turn(self, start: View, right: float, up: float) -> None:
        turn, tilt = (start.turn - right + 180) % 360 - 180, max(-90, min(90, start.tilt - up))
        self._bench.look(turn=round(turn, 1), tilt=round(tilt, 1))

    def _nudge(self, right: float, up: float) -> None:
        self._turn(self._bench.board.view, right * _DEGREES_PER_KEY, up * _DEGREES_PER_KEY)

    def _turn_unless_panning(self, across: float, up: float) -> None:
        """Without the focus, the keys go to the first view on screen."""
        first = min(self._bench.board.view.pictures, key=list(Picture).index)
        if self.isVisible() and first is self._picture:
            self._nudge((across > 0) - (across < 0), (up > 0) - (up < 0))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _WAYS:
            is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            if is_shifted and event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
                if event.type() is QEvent.Type.KeyPress:
                    self._nudge(*_WAYS[event.key()])
                event.accept()
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = (event.position(), self._bench.board.view)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            moved = (event.position() - self._grip[0]) * _DEGREES_PER_PIXEL
            self._turn(self._grip[1], moved.x(), -moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._turn(View(), 0, 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paint_over(self, sheet: Sheet) -> None:
        if not self._bench.is_presenting:
            corner = QPointF(sheet.view.width - 54 * sheet.scale, sheet.view.height - 18 * sheet.scale)
            sheet.text(tr("Drag to turn"), corner, "quiet", 14)
