"""Wheels, fingers and pinches, as each platform's Qt sends them."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from perceptron_app.plot.figure_view import FigureView

SPOT = QPointF(200, 150)
PHASE, KEYS = Qt.ScrollPhase, Qt.KeyboardModifier


def scroll(view, angle, pixels=(0, 0), phase=PHASE.NoScrollPhase, keys=KEYS.NoModifier, time=0):
    buttons = Qt.MouseButton.NoButton
    event = QWheelEvent(
        SPOT, view.mapToGlobal(SPOT), QPoint(*pixels), QPoint(*angle), buttons, keys, phase, False
    )
    event.setTimestamp(time)
    QApplication.sendEvent(view, event)


def pinch(view, amount):
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(kind, device, 2, SPOT, SPOT, view.mapToGlobal(SPOT), amount, QPointF())
    QApplication.sendEvent(view, event)


def change(view, before):
    """How far what was under the mouse has moved, and the zoom."""
    moved = view.viewport.pixel(*before.place(SPOT)) - SPOT
    return pytest.approx((moved.x(), moved.y(), view.viewport.zoom / before.zoom), abs=1e-6)


@pytest.fixture(params=["Ctrl+1", "Ctrl+2", "Ctrl+3"])
def view(request, lab):
    lab.keys(request.param)
    return max(lab.visible(FigureView), key=lambda each: each.width() * each.height())


def test_two_fingers_pan_on_macos_and_wayland(lab, view):
    before = view.viewport
    scroll(view, (0, 0), phase=PHASE.ScrollBegin)
    scroll(view, (0, 120), (0, 60), PHASE.ScrollUpdate)
    scroll(view, (-20, 10), (-10, 5), PHASE.ScrollMomentum)
    scroll(view, (0, 0), phase=PHASE.ScrollEnd)
    lab.settle()
    assert change(view, before) == (-10, 65, 1)


def test_a_pinch_zooms_about_the_fingers(lab, view):
    before = view.viewport
    pinch(view, 0.1)
    pinch(view, 0.5)
    lab.settle()
    assert change(view, before) == (0, 0, 1.65)


def test_two_fingers_pan_on_windows_and_x11_until_they_pause(lab):
    before = lab.canvas.viewport
    for time, angle in enumerate([(0, 4), (0, 120), (-8, 0), (0, 30)]):
        scroll(lab.canvas, angle, time=16 * time)
    assert change(lab.canvas, before) == (-4, 77, 1)
    before = lab.canvas.viewport
    scroll(lab.canvas, (0, 120), time=1000)
    assert change(lab.canvas, before) == (0, 0, 1.2)


def test_a_pinch_on_windows_is_a_wheel_with_ctrl(lab):
    before = lab.canvas.viewport
    for turned in (7, 52, 61):
        scroll(lab.canvas, (0, turned), keys=KEYS.ControlModifier)
    assert change(lab.canvas, before) == (0, 0, 1.2)


def test_a_fine_wheel_zooms_though_libinput_gives_it_pixels(lab):
    before = lab.canvas.viewport
    for _ in range(8):
        scroll(lab.canvas, (0, 15), (0, 15))
    assert change(lab.canvas, before) == (0, 0, 1.2)


def test_a_pinch_zooms_3d(lab):
    lab.view("3D")
    view = lab.find(FigureView)
    before = view.viewport
    pinch(view, 0.5)
    lab.settle()
    assert change(view, before) == (0, 0, 1.5)
