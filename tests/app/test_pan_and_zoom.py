import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driver import LEFT, RIGHT
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.layers.boundary import line
from perceptron_engine.data.boundary import Curve

VIEWS = [
    ((-2, -2, 6, 6), 1),
    ((20, 0, 70, 150_000), 3000),
    ((0, 0, 1e-90, 1e-90), 1),
    ((-1e50, -1e50, 1e50, 1e50), 1),
    ((1e9, 1e9, 1e9 + 1, 1e9 + 1), 1),
]
SPOT = QPoint(200, 150)


def turn_wheel(view, notches):
    event = QWheelEvent(
        QPointF(SPOT),
        QPointF(view.mapToGlobal(SPOT)),
        QPoint(),
        QPoint(0, 120 * notches),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(view, event)


def look_at(lab, bounds, stretch):
    lab.bench.look(bounds=bounds, stretch=stretch)
    lab.settle()
    return lab.canvas.viewport


@pytest.mark.parametrize("button", [LEFT, RIGHT, Qt.MouseButton.MiddleButton])
def test_a_drag_carries_the_plane_with_the_mouse_and_adds_no_point(lab, button):
    points, end = lab.points, SPOT + QPoint(60, -40)
    for bounds, stretch in VIEWS:
        before = look_at(lab, bounds, stretch)
        QTest.mousePress(lab.canvas, button, pos=SPOT)
        QTest.mouseMove(lab.canvas, SPOT + QPoint(20, 20))
        QTest.mouseMove(lab.canvas, end)
        assert lab.pixel(*before.place(SPOT)) == end
        QTest.mouseRelease(lab.canvas, button, pos=end)
        assert lab.pixel(*before.place(SPOT)) == end
        assert lab.bench.board.view.bounds != bounds
    assert lab.points == points


def test_the_wheel_zooms_about_the_mouse_and_keeps_the_stretch(lab):
    for bounds, stretch in VIEWS:
        before = look_at(lab, bounds, stretch)
        turn_wheel(lab.canvas, 1)
        after = lab.canvas.viewport
        assert after.zoom / before.zoom == pytest.approx(1.2, abs=0.01)
        assert after.zoom / after.zoom_up == pytest.approx(stretch)
        assert lab.pixel(*before.place(SPOT)) == SPOT


@pytest.mark.parametrize("notches", [10, -10])
def test_zooming_stops_at_a_limit_and_the_view_then_holds_still(lab, notches):
    for _ in range(80):
        turn_wheel(lab.canvas, notches)
    limit = lab.canvas.viewport.bounds
    turn_wheel(lab.canvas, notches)
    assert lab.canvas.viewport.bounds == pytest.approx(limit, rel=1e-14)
    assert 1e-12 < limit[2] - limit[0] < 1e53


def test_keys_pan_and_zoom(lab):
    before = lab.canvas.viewport
    lab.keys("Shift+Right")
    assert (before.pixel(0, 0) - lab.canvas.viewport.pixel(0, 0)).x() == pytest.approx(before.width / 10)
    lab.keys("=")
    assert lab.canvas.viewport.zoom == pytest.approx(1.25 * before.zoom)


def test_a_click_that_slips_adds_its_point_and_does_not_pan(lab):
    before, start = lab.canvas.viewport, lab.pixel(5, 1)
    QTest.mousePress(lab.canvas, LEFT, pos=start)
    QTest.mouseMove(lab.canvas, start + QPoint(2, 2))
    QTest.mouseRelease(lab.canvas, LEFT, pos=start + QPoint(2, 2))
    assert lab.points[-1] == (5, 1, 1)
    assert lab.canvas.viewport == before


def test_a_boundary_is_drawn_from_any_function(lab, qtbot):
    view = FigureView(lab.canvas.plot_style, "Wave")
    qtbot.addWidget(view)
    view.show_figure(
        Figure((-4, -2, 4, 2)).add(Role.BOUNDARY, line, boundary=Curve(lambda u, v: v - np.sin(u)))
    )
    view.show()
    image = view.grab().toImage()
    for u in (-3, -1, 0.5, 2):
        assert image.pixelColor(view.viewport.pixel(u, np.sin(u)).toPoint()).lightness() < 60
        assert image.pixelColor(view.viewport.pixel(u, np.sin(u) + 0.5).toPoint()).lightness() > 200
