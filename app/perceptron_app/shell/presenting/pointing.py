"""Takes the mouse before any widget sees it, so that while presenting it points and draws."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QLineEdit, QWidget

from perceptron_app.controls.activity import Activity
from perceptron_app.controls.sheet import WordsOrSheet
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.features.lessons.playing.overview import Overview
from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.practice.card import PracticeCard
from perceptron_app.features.train.panels.transport import SlimTimeline
from perceptron_app.features.train.pictures import shown_angle
from perceptron_app.features.train.pictures.space import Grip, TurningView
from perceptron_app.features.train.pixels.clicks import has_click_area_at
from perceptron_app.i18n import tr
from perceptron_app.shell.notice import Notice
from perceptron_app.state.mode import Hand
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import ViewPanel

from .bar import StageBar
from .ink import Ink

_CONTROLS = (StageBar, Notice, Activity, Overview)
"""These take the mouse even from the pen."""
_VIEWERS = (SlimTimeline, ScaleBar, PracticeCard, QAbstractSlider, TurningView)
"""A click on these changes neither points nor settings."""
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


def _is_within(widget: QWidget | None, kinds: tuple[type, ...]) -> bool:
    while widget and not isinstance(widget, kinds):
        widget = widget.parentWidget()
    return widget is not None


def _only_looks(widget: QWidget | None) -> bool:
    while widget:
        if isinstance(widget, _VIEWERS) or (isinstance(widget, ViewPanel) and widget.view.only_looks):
            return True
        if widget.property("only_looks"):
            return True
        widget = widget.parentWidget()
    return False


def _answers_at(widget: QWidget | None, pixel: QPointF) -> bool:
    """Whether something that is painted there takes the mouse."""
    is_on_slide = isinstance(widget, SlideView) and widget.takes_mouse_at(pixel)
    return is_on_slide or has_click_area_at(widget, pixel)


class _SlideTurning:
    """Turns the 3D picture of a slide, which is a drawing and not a view of its own."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._grip: Grip | None = None

    def follow(self, event: QMouseEvent) -> None:
        if not (self._bench.mode.scene and self._bench.is_training and event.buttons()):
            self._grip = None
        elif event.type() is QEvent.Type.MouseButtonPress:
            angle = shown_angle(self._bench)
            self._grip = Grip(event.position(), angle) if angle else None
        elif self._grip:
            self._grip.drag_to(event.position(), self._bench)


class Pointing(QObject):
    """An event filter for the window's `QWindow`."""

    moved = Signal()

    def __init__(self, bench: Workbench, window: QWidget, ink: Ink) -> None:
        super().__init__(window)
        self._bench, self._window, self._ink = bench, window, ink
        self._turning = _SlideTurning(bench)
        self._is_taken = False
        """Whether the widgets are kept from the mouse. It holds from a press until its release."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            return self._take_mouse(event)
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            mode = self._bench.mode  # Tab would reach the fields.
            return not (mode.can_edit or mode.is_practising or self._bench.is_sheet_open)
        if isinstance(event, QWheelEvent | QNativeGestureEvent):
            return self._bench.mode.hand is Hand.PEN
        if event.type() in (QEvent.Type.Leave, QEvent.Type.KeyRelease):
            self._ink.point_at(None)
        return False

    def _is_on_sheet(self, target: QWidget | None) -> bool:
        """Whoever has opened the settings means to change them."""
        return self._bench.is_sheet_open and _is_within(target, (WordsOrSheet,))

    def _takes(self, target: QWidget | None, pixel: QPointF) -> bool:
        if _is_within(target, _CONTROLS):
            return False
        if self._bench.mode.hand is Hand.PEN:
            return True
        if self._is_on_sheet(target):
            return False
        return not self._bench.mode.can_edit and not _only_looks(target) and not _answers_at(target, pixel)

    def _take_mouse(self, event: QMouseEvent) -> bool:
        pixel, is_move = event.position(), event.type() is QEvent.Type.MouseMove
        target = self._window.childAt(pixel.toPoint())
        is_first_press = event.type() in _PRESSES and event.buttons() == event.button()
        if is_first_press or (is_move and not event.buttons()):
            self._is_taken = self._takes(target, pixel)
        if is_move and not event.buttons():
            self.moved.emit()
        self._show_pointer(pixel, target)
        if self._is_taken and self._bench.mode.hand is Hand.PEN:
            if event.type() in _PRESSES and event.button() is Qt.MouseButton.LeftButton:
                self._ink.begin_stroke(pixel)
            elif is_move and event.buttons() & Qt.MouseButton.LeftButton:
                self._ink.draw_to(pixel)
        elif self._is_taken:
            self._turning.follow(event)
            if is_first_press and isinstance(target, QAbstractButton | QLineEdit):
                self._bench.told.emit(tr("To change this while presenting, switch Edit on (M)."))
        return self._is_taken

    def _show_pointer(self, pixel: QPointF, target: QWidget | None) -> None:
        is_on_control = (
            _is_within(target, _CONTROLS) or self._is_on_sheet(target) or _answers_at(target, pixel)
        )
        points = self._is_taken or not (self._bench.mode.can_edit or is_on_control)
        self._ink.point_at(pixel if points else None, self._bench.mode.hand is Hand.PEN)
        cursor = Qt.CursorShape.BlankCursor if self._is_taken else (target or self._window).cursor()
        self._window.windowHandle().setCursor(cursor)
