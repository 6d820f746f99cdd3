"""Tells two fingers on a trackpad, which pan, from a wheel or a pinch, which zoom."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication, QNativeGestureEvent, QWheelEvent

_NOTCH, _ZOOM_PER_NOTCH, _PIXELS_PER_NOTCH = 120, 1.2, 60
_FINEST_WHEEL = 15
"""A high-resolution wheel turns by eighths of a notch."""
_PAUSE_MS = 400
_WITH_PHASES = ("cocoa", "wayland")
"""On these platforms, whatever comes without a phase is a wheel."""


class Motion(NamedTuple):
    shift: QPointF
    """How far the picture follows the fingers, in pixels."""
    zoom: float
    """Above 1 magnifies."""


def pinch_motion(event: QNativeGestureEvent) -> Motion:
    kind = event.gestureType()
    shift = event.delta() if kind is Qt.NativeGestureType.PanNativeGesture else QPointF()
    return Motion(shift, 1 + event.value() if kind is Qt.NativeGestureType.ZoomNativeGesture else 1)


class Scrolling:
    """Windows and X11 send fingers as a wheel that turns by odd amounts, and Windows a pinch with Ctrl."""

    def __init__(self) -> None:
        self._fingers_at: int | None = None

    def motion(self, event: QWheelEvent) -> Motion:
        turned = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or not self._is_fingers(event):
            return Motion(QPointF(), _ZOOM_PER_NOTCH ** (turned.y() / _NOTCH))
        if event.phase() is Qt.ScrollPhase.NoScrollPhase or event.pixelDelta().isNull():
            return Motion(QPointF(turned) * (_PIXELS_PER_NOTCH / _NOTCH), 1)
        return Motion(QPointF(event.pixelDelta()), 1)

    def _is_fingers(self, event: QWheelEvent) -> bool:
        turned, now = event.angleDelta(), event.timestamp()
        if event.phase() is not Qt.ScrollPhase.NoScrollPhase:
            return True
        if QGuiApplication.platformName().startswith(_WITH_PHASES):
            return bool(turned.x())
        # Fingers may move by a wheel's amount by chance, so a stroke stays one until it pauses.
        goes_on = self._fingers_at is not None and 0 <= now - self._fingers_at < _PAUSE_MS
        is_fingers = goes_on or bool(turned.x() or turned.y() % _FINEST_WHEEL)
        self._fingers_at = now if is_fingers else None
        return is_fingers
