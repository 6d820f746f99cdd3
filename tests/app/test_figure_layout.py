"""What a paint lays out again, and what fast moves leave for later."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_app.export import sheets
from perceptron_app.features.train.figures.annotations import Annotations
from perceptron_app.features.train.tabs.confusion import ConfusionPanel
from perceptron_app.plot.chart import Chart, Series
from perceptron_app.plot.figure import Figure, FigureLayout, Role
from perceptron_app.plot.figure_cache import FigureCache
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.layers import grid
from perceptron_app.plot.plotter import Device
from perceptron_app.plot.viewport import Viewport
from perceptron_app.state import tempo
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.presets import preset
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import ChartExhibit
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.document import Document
from perceptron_engine.document.view import Layer
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron

VIEW, RASTER = Viewport.showing((0, 0, 1, 1), 100, 100), Device(True, 1)
MOONS = draw_moons(MoonSetup(distance=-4, training_points=100))
THREE = Dataset(MOONS.points, np.arange(100) % 3, (), ("A", "B", "C"))


def board_of(settings, dataset=MOONS, **view):
    board = fitted_board(dataset, settings, {})
    return board.but(view=board.view.but(**view))


BOARDS = {
    "plane": lambda: board_of(Perceptron()),
    "crowd": lambda: board_of(Perceptron(), draw_moons(MoonSetup(distance=-4, training_points=400))),
    "classes": lambda: board_of(Multiclass(), THREE),
    "kernel": lambda: board_of(KernelPerceptron(offset=100)),
    "curved classes": lambda: board_of(Multiclass(lift="product"), THREE),
    "3d": lambda: board_of(Perceptron(), pictures=("3d",)),
    "lift": lambda: board_of(Perceptron(lift="product"), pictures=("3d",)),
    "weights": lambda: board_of(Perceptron(), pictures=("weight-space",)),
    "compare": lambda: board_of(Perceptron()).but(rival=Perceptron(order="shuffle")),
    "digits": lambda: preset("digits"),
}


@pytest.fixture
def laid(monkeypatch):
    """The layers that are laid out from now on."""
    layers, place = [], FigureLayout._place
    monkeypatch.setattr(
        FigureLayout, "_place", lambda self, *given: layers.append(given[0]) or place(self, *given)
    )
    return layers


@pytest.fixture
def clock(lab, monkeypatch):
    """The tempo's time, which only the test moves."""

    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(tempo, "monotonic", lambda: clock.now)
    lab.bench.tempo._stillness.setInterval(60_000)
    return clock


def open_board(lab, board):
    lab.bench.load(Document(board=board))
    lab.settle()
    lab.bench.playback.step(3)
    lab.settle()


def step_fast(lab, clock, steps):
    for _ in range(steps):
        clock.now += 0.016
        lab.bench.playback.step()
        QApplication.processEvents()


def on_screen(lab):
    return lab.window.screen().grabWindow(lab.window.winId()).toImage()


def count(laid, *roles):
    return sum(layer.role in roles for layer in laid)


def test_a_layer_is_laid_out_again_only_if_its_arguments_or_the_view_change(qapp, laid):
    def draw(plotter, value):
        plotter.cover("ink")

    def layout(value, last, view=VIEW):
        return FigureLayout(
            Figure((0, 0, 1, 1)).add(Role.MARKS, draw, value=value), view, Style(), RASTER, last
        )

    points = np.zeros(3)
    first = layout([points, "a"], None)
    layout([points, "a"], first)
    assert len(laid) == 1
    layout([points, "b"], first)
    layout([points + 1, "a"], first)
    layout([points, "a"], first, Viewport.showing((0, 0, 2, 2), 100, 100))
    assert len(laid) == 4


def test_a_label_is_placed_again_when_what_it_keeps_off_has_moved(qapp):
    seen = []

    def obstacle(plotter, left):
        plotter.obstacles.take(QRectF(left, 0, 9, 9))

    def label(plotter):
        seen.append(plotter.obstacles.labels[0].left())

    last = None
    for left in (1, 1, 2):
        figure = Figure((0, 0, 1, 1)).add(Role.MARKS, obstacle, left=left).add(Role.LABELS, label)
        last = FigureLayout(figure, VIEW, Style(), RASTER, last)
    assert seen == [1, 2]


def test_a_shape_that_is_changed_after_drawing_stays_where_it_was_drawn(qapp):
    def draw(plotter):
        box = QRectF(0, 0, 10, 10)
        plotter.painter.fillRect(box, "black")
        box.translate(50, 50)

    image = QImage(100, 100, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        FigureLayout(Figure((0, 0, 1, 1)).add(Role.MARKS, draw), VIEW, Style(), RASTER).paint(painter)
    assert [image.pixelColor(at, at).name() for at in (5, 55)] == ["#000000", "#ffffff"]


def test_a_step_leaves_the_grid_and_the_points_and_a_hover_leaves_everything(lab, laid):
    lab.window.preferences.change(animation=False)  # A glide would lay the line out during the hover.
    lab.settle()
    lab.keys("Right")
    laid.clear()
    lab.keys("Right")
    assert (
        count(laid, Role.AXES, Role.POINTS),
        sum(isinstance(each.draw, Annotations) for each in laid),
    ) == (0, 1)
    laid.clear()
    before = on_screen(lab)
    QTest.mouseMove(lab.canvas, lab.pixel(2, 2))
    lab.settle()
    assert on_screen(lab) != before
    assert not laid


def test_a_glide_lays_out_once_and_carries_the_arrow(lab, laid):
    lab.window.preferences.change(animation=True)
    lab.settle()
    lab.bench.look(layers=(Layer.ARROW, Layer.EQUATION, Layer.READOUT, Layer.SHADING))
    lab.keys("Right")
    laid.clear()
    lab.bench.playback.step()
    glide, arrows = lab.canvas.parent()._glide, set()
    purple = lab.canvas.plot_style.colour("weights").rgb()
    for moment in (10, 60, 150, glide.duration()):
        glide.setCurrentTime(moment)
        pixels = np.frombuffer((image := lab.canvas.grab().toImage()).constBits(), np.uint32)
        arrows.add(int(np.flatnonzero(pixels[image.width() * 150 :] == purple).mean()))
    assert len(arrows) == 4
    assert sum(isinstance(layer.draw, Annotations) for layer in laid) == 1
    assert count(laid, Role.HALOS) == 1


def start_a_glide(lab):
    lab.window.preferences.change(animation=True)
    lab.settle()
    lab.keys("Right")
    lab.bench.playback.step()
    glide = lab.canvas.parent()._glide
    glide.setCurrentTime(60)
    lab.bench.tempo.come_to_rest()
    return glide


def test_a_step_in_mid_glide_goes_on_from_the_line_on_screen(lab):
    glide = start_a_glide(lab)
    shown = lab.canvas.figure.boundary
    lab.bench.playback.step()
    glide.setCurrentTime(0)
    assert lab.canvas.figure.boundary == shown


@pytest.mark.parametrize("name", BOARDS)
def test_fast_steps_move_the_picture_each_time_and_the_labels_ten_times_a_second(lab, clock, laid, name):
    open_board(lab, BOARDS[name]())
    step_fast(lab, clock, 5)
    with_labels = 0
    for _ in range(21):
        laid.clear()
        step_fast(lab, clock, 1)
        assert count(laid, Role.BOUNDARY, Role.MARKS)
        assert not count(laid, Role.AXES, Role.POINTS)
        is_worded = lab.bench.tempo.words_are_due
        with_labels += is_worded
        # The Test tab of the digits follows the worker's counts.
        assert bool(count(laid, Role.LABELS)) == is_worded or (name == "digits" and with_labels)
    assert with_labels == 3


def pictures(lab):
    return [each for each in lab.visible(QWidget) if isinstance(getattr(each, "cache", None), FigureCache)]


def shown(lab, widgets):
    """What the screen holds. `grab` would paint it again."""
    QApplication.processEvents()
    screen = on_screen(lab)
    assert widgets
    return [screen.copy(QRect(each.mapTo(lab.window, QPoint()), each.size())) for each in widgets]


@pytest.mark.parametrize("ends_with_words", [False, True])
@pytest.mark.parametrize("name", BOARDS)
def test_at_rest_after_fast_steps_the_window_is_as_after_a_jump(lab, clock, name, ends_with_words):
    lab.window.preferences.change(animation=False)
    open_board(lab, BOARDS[name]())
    steps = 12
    step_fast(lab, clock, steps)
    while lab.bench.tempo.words_are_due != ends_with_words:
        step_fast(lab, clock, 1)
        steps += 1
    lab.settle()
    raced = shown(lab, pictures(lab) + lab.visible(ConfusionPanel))
    open_board(lab, BOARDS[name]())
    lab.bench.playback.step(steps)
    lab.settle()
    assert raced == shown(lab, pictures(lab) + lab.visible(ConfusionPanel))


@pytest.mark.parametrize("name", BOARDS)
def test_during_fast_steps_no_kept_image_is_out_of_date(lab, clock, name):
    open_board(lab, BOARDS[name]())
    step_fast(lab, clock, 4)
    for steps in (1, 2, 3, 7, 9):
        step_fast(lab, clock, steps)
        raced = shown(lab, pictures(lab))
        for each in pictures(lab):
            each.cache._kept.clear()
        lab.window.repaint()
        assert raced == shown(lab, pictures(lab))


def drag_fast(lab, clock, view, start, laid):
    """How many labels each move lays out, once the moves count as fast."""
    counts = []
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=start)
    for move in range(1, 9):
        clock.now += 0.01
        laid.clear()
        QTest.mouseMove(view, start + QPoint(-32, 9) * move)
        lab.qtbot.waitUntil(lambda: not lab.bench.run.is_pending)
        view.grab()
        counts.append(count(laid, Role.LABELS))
    assert lab.bench.tempo.is_fast
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=start + QPoint(-256, 72))
    return counts[4:]


def test_names_follow_a_dragged_point_at_every_move(lab, clock, laid):
    assert all(drag_fast(lab, clock, lab.canvas, lab.pixel(3, 3), laid))


def test_in_a_crowd_a_drag_leaves_the_labels_and_the_grid(lab, clock, laid):
    open_board(lab, BOARDS["plane"]())
    assert not any(drag_fast(lab, clock, lab.canvas, lab.pixel(*MOONS.points[0]), laid))
    assert not count(laid, Role.AXES)


@pytest.mark.parametrize("name", ["plane", "3d"])
def test_labels_follow_a_pan_or_a_turn_at_every_move(lab, clock, laid, name):
    open_board(lab, BOARDS[name]())
    assert all(drag_fast(lab, clock, lab.find(FigureView), QPoint(30, 30), laid))


def test_an_axis_number_makes_way_for_a_point_that_stands_on_it(qapp):
    view, points = Viewport.showing((-1, -1, 2, 2), 300, 300), ((0, 0), (0, 1), (1, 0))
    rings = [QRectF(view.pixel(*point), view.pixel(*point)).adjusted(-19, -19, 19, 19) for point in points]
    for places, hidden in (((), 3), (points, 0)):
        numbers = grid._numbers(view, Style(), grid.SLIDE_NUMBER_SIZE, places)
        assert sum(box.intersects(ring) for box in numbers.boxes for ring in rings) == hidden
        assert [text for text, _ in numbers.texts].count("1") == 2


def test_a_value_that_is_undefined_leaves_a_gap_in_a_chart(qapp):
    chart = Chart("", "update", [Series("", [0, 1, 2], [np.nan, 1, 2], "weights")])
    drawn = sheets.svg(ChartExhibit(0, lambda: chart).paint, QSize(400, 300))
    assert drawn.count(b"<circle") == 2 and b"nan" not in drawn
