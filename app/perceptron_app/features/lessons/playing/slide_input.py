"""The keys and the mouse on a slide, before they reach the window's commands."""

from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from perceptron_app.features.lessons.scenes.presses import Cell
from perceptron_app.features.lessons.slides.blocks import CHOICE
from perceptron_app.features.lessons.slides.guessed_line import HANDLE_RADIUS, PLANE
from perceptron_app.features.lessons.slides.layout import unit_of
from perceptron_app.plot.plotter import ClickArea
from perceptron_app.state.workbench import Workbench

from .counting import counting_key, type_in
from .guessing import LineDrag, guessing_key
from .jumping import number_key, overview_key
from .lesson import Browsing, Holding, Lesson

_NUMBER_MS = 5000
"""A scene's number that no Enter follows is then forgotten."""
_PLAIN = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_CURSORS = {CHOICE: Qt.CursorShape.PointingHandCursor, PLANE: Qt.CursorShape.CrossCursor}


class SlideKeys(QObject):
    def __init__(self, bench: Workbench, widget: QWidget) -> None:
        super().__init__(widget)
        self._bench, self._lesson = bench, Lesson.of(bench)
        self._idle = QTimer(self, singleShot=True, interval=_NUMBER_MS)
        self._idle.timeout.connect(self._forget_number)
        widget.installEventFilter(self)

    def _action(self, event: QKeyEvent) -> Callable[[], object] | None:
        bench, lesson, playing, key = self._bench, self._lesson, self._bench.mode.lesson, event.key()
        if playing is None or event.modifiers() & ~_PLAIN:
            return None
        task = lesson.task
        if key == Qt.Key.Key_Escape and lesson.is_taking_keys:
            return partial(lesson.take_up, None)
        if isinstance(task, Cell):
            return counting_key(bench, task, key)
        if isinstance(task, Holding):
            return guessing_key(bench, task, key, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        if isinstance(task, Browsing):
            return number_key(bench, key) or overview_key(bench, task.scene, len(playing.scenes), key)
        return number_key(bench, key)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() is QEvent.Type.KeyRelease:
            return False
        if (action := self._action(event)) is None:
            return False
        event.accept()
        if event.type() is QEvent.Type.KeyPress:
            self._idle.start()
            action()
        return True

    def _forget_number(self) -> None:
        if self._lesson.typed and not isinstance(self._lesson.task, Cell):
            self._lesson.show_typed("")


class SlideMouse(QObject):
    """Clicks on choices, and drags of the class's line."""

    def __init__(self, bench: Workbench, widget: QWidget) -> None:
        super().__init__(widget)
        self._bench, self._widget = bench, widget
        self._areas: list[ClickArea] = []
        self._drag: LineDrag | None = None
        widget.installEventFilter(self)

    def take_own(self, areas: list[ClickArea]) -> list[ClickArea]:
        """Gives back the others."""
        self._areas = [each for each in areas if each.name in _CURSORS]
        return [each for each in areas if each.name not in _CURSORS]

    def area_at(self, pixel: QPointF) -> ClickArea | None:
        return next((each for each in self._areas if each.area.contains(pixel)), None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        pixel, found = event.position(), self.area_at(event.position())
        if event.type() is QEvent.Type.MouseButtonRelease:
            self._drag = None
        elif self._drag:
            self._drag.move_to(pixel)
        elif found and event.type() in _PRESSES and event.button() is Qt.MouseButton.LeftButton:
            self._press(found, pixel)
        elif found:
            self._widget.setCursor(_CURSORS[found.name])
        return bool(found or self._drag)

    def _press(self, found: ClickArea, pixel: QPointF) -> None:
        if found.name == CHOICE:
            type_in(self._bench, cast(Cell, found.changes["cell"]))
        else:
            self._drag = LineDrag(
                self._bench, found, pixel, 2.5 * HANDLE_RADIUS * unit_of(self._widget.size())
            )
