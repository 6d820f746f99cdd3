"""The slider that moves through a run."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QAccessible, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider

from perceptron_app.i18n import tr
from perceptron_app.theme import CLASS_ROLES, Style
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.timeline import Unit

_MOST_COLOURED = 50
_MOST_VALUES = 2**31 - 1
_PAUSE_MS = 250
_WAYS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}
"""These jump by a tenth of the run. The window's own keys take single steps."""


class Timeline(QAbstractSlider):
    """Over the visits of a run, with a tick at each update in its point's colour.

    Its value as a slider is for screen readers, and follows only when the steps have paused.
    """

    def __init__(self, style: Style, go_to: Callable[[int], None]) -> None:
        super().__init__()
        self._style, self._go_to = style, go_to
        self.run: AnyRun | None = None
        self._visit, self._length = 0, 1
        self._is_testing = self._hides_future = False
        self._ticks: tuple[object, dict[str, list[QLineF]]] = (None, {})
        self.setAccessibleName(tr("Timeline"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.valueChanged.connect(go_to)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._tell_position)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._style.px(56), self._style.px(26))

    def show_frame(self, frame: AnyFrame | None, hides_future: bool, length: int | None = None) -> None:
        """Show the frame's place. `hides_future` hides the ticks ahead, which would give away mistakes.

        With a `length`, the track ends at that visit, and so does not tell how long the run is.
        """
        run, before = frame.run if frame else None, self._knob
        shown = (run, length or (run.visits if run else 1), hides_future, bool(frame and frame.is_testing))
        self._visit = frame.visit if frame else 0
        if QAccessible.isActive():
            self._pause.start()
        if shown != (self.run, self._length, self._hides_future, self._is_testing):
            self.run, self._length, self._hides_future, self._is_testing = shown
            self.update()
        elif (now := self._knob) != before:
            reach = self._style.px(12)
            self.update(min(before, now) - reach, 0, abs(now - before) + 2 * reach, self.height())

    def _tell_position(self) -> None:
        with QSignalBlocker(self):
            self.setMaximum(min(self._length, _MOST_VALUES))
            self.setValue(min(self._visit, _MOST_VALUES))
        self.setAccessibleDescription(
            tr("visit {visit:,} of {visits:,}", visit=self._visit, visits=self._length)
        )

    @property
    def _knob(self) -> int:
        """In whole pixels, so that a step too short to see paints nothing."""
        inset = self._style.px(12)
        return round(inset + (self.width() - 2 * inset) * self._visit / self._length)

    @property
    def _track(self) -> QRectF:
        inset, thickness = self._style.px(12), self._style.px(6)
        return QRectF(inset, (self.height() - thickness) / 2, self.width() - 2 * inset, thickness)

    def _tick_lines(self, run: AnyRun) -> dict[str, list[QLineF]]:
        """The ticks of the updates, by colour role: at most one in every few pixels."""
        if self._ticks[0] != (run, self._length, self.size()):
            track, reach = self._track, self._style.px(8)
            edges = np.linspace(0, self._length, max(2, int(track.width() / self._style.px(5))))
            counts = {run.count(Unit.UPDATE, int(edge)) for edge in edges} - {run.updates}
            lines: dict[str, list[QLineF]] = {}
            for visit in (run.place(Unit.UPDATE, count + 1) for count in sorted(counts)):
                x = track.left() + track.width() * visit / self._length
                role = self._colour_of(run, visit)
                middle = track.center().y()
                lines.setdefault(role, []).append(QLineF(x, middle - reach, x, middle + reach))
            self._ticks = ((run, self._length, self.size()), lines)
        return self._ticks[1]

    def _colour_of(self, run: AnyRun, visit: int) -> str:
        is_thinned = run.updates == run.visits > _MOST_COLOURED  # A sample would show false patterns.
        if is_thinned or not run.settings.visits_one_point:
            return "weights"
        return CLASS_ROLES[int(run.samples.dataset.classes[run.visited(visit)[0]])]

    def paintEvent(self, event: QPaintEvent) -> None:
        style, track, run, x = self._style, self._track, self.run, self._knob
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(style.colour("border"))
            painter.drawRoundedRect(track, track.height() / 2, track.height() / 2)
            if run is None:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            if self._hides_future:
                # The tick of a visit under test would peep out from behind the knob.
                painter.setClipRect(QRectF(0, 0, x - style.px(2) if self._is_testing else x, self.height()))
            for role, lines in self._tick_lines(run).items():
                pen = style.pen(role, 3 if run.updates < 50 else 1)
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
                painter.setPen(pen)
                painter.drawLines(lines)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipping(False)
            painter.setPen(style.pen("weights", 4) if self.hasFocus() else style.pen("paper", 2.5))
            painter.setBrush(style.colour("ink"))
            painter.drawEllipse(QPointF(x, track.center().y()), style.px(9), style.px(9))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._tell_position()
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := _WAYS.get(event.key()):
            self._go_to(min(self._length, max(0, self._visit + way * math.ceil(self._length / 10))))
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.run:
            share = (event.position().x() - self._track.left()) / self._track.width()
            self._go_to(round(min(1, max(0, share)) * self._length))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
