import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from driver import LEFT
from perceptron_app.features.train.canvas.gestures import Pointer
from perceptron_app.features.train.canvas.handles import movable_tracks
from perceptron_app.features.train.hidden.figures import score_places
from perceptron_app.features.train.hidden.strip import UnitStrip
from perceptron_app.features.train.pictures.hidden_space import HIDDEN_SPACE, HiddenSpace
from perceptron_app.plot.layers import contour
from perceptron_app.state.results import ComputedResults
from perceptron_app.state.workbench import Tool
from perceptron_app.views.exhibits import Display
from perceptron_engine.base import linear
from perceptron_engine.base.numerals import exact
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.samples import as_floats
from perceptron_engine.formats.saved import decode, encode


def layered(lab, preset="XOR"):
    lab.preset(preset)
    lab.set_rule("features", "A hidden layer")


def on_the_axes(lab):
    """Two units that leave XOR as it was."""
    layered(lab)
    settings = lab.bench.board.settings.but(hidden=(1, 0, "-0.4", 0, 1, "-0.4"))
    lab.bench.edit_board(lab.bench.board.with_settings(settings))
    lab.settle()


def track(lab, unit):
    return movable_tracks(Pointer(lab.bench, lab.canvas.viewport, lab.canvas.plot_style.scale))[unit]


def drag_handle(lab, unit, end, place):
    start = lab.canvas.viewport.place(track(lab, unit).handles[end])
    lab.drag(start, tuple(np.mean([start, place], axis=0)), place)


def corners(lab):
    return lab.bench.frame.samples.x.tolist()


def verdict(lab):
    return lab.verdict.text()


@pytest.mark.parametrize("preset", ["XOR", "AND", "Example 2.1", "Iris, separable"])
def test_the_first_units_solve_what_two_lines_can(lab, preset):
    layered(lab, preset)
    assert verdict(lab) == "Separable"
    lab.keys("End")
    assert len(lab.bench.frame.mistakes) == 0


def test_dragging_two_lines_across_xor_makes_it_converge(lab):
    assert not lab.visible(UnitStrip)
    on_the_axes(lab)
    points, undo_steps = lab.points, len(lab.bench.history.past)
    assert corners(lab) == [[1, 1], [1, 0], [0, 1], [0, 0]]
    assert verdict(lab) == "Not separable"

    drag_handle(lab, 0, 0, (-1, 2))
    drag_handle(lab, 0, 1, (2, -1))
    drag_handle(lab, 1, 0, (-2, 1))
    drag_handle(lab, 1, 1, (1, -2))
    assert (lab.points, len(lab.bench.history.past)) == (points, undo_steps + 4)
    assert corners(lab) == [[1, 1], [0, 1], [0, 1], [0, 0]]
    assert verdict(lab) == "Separable"

    lab.keys("End")
    assert len(lab.bench.frame.mistakes) == 0
    (w1, w2), b = lab.bench.frame.weights
    assert lab.find(HiddenSpace).widgets[0].figure.boundary == StraightLine(b, w1, w2)
    on_plane = lab.canvas.figure.boundary.score(*lab.bench.plane.points.T)
    assert np.sign(on_plane).tolist() == [-1, 1, 1, -1]


def test_a_click_on_a_name_flips_the_unit_and_the_points_travel(lab, qtbot):
    on_the_axes(lab)
    space = lab.find(HiddenSpace)
    QTest.mouseClick(lab.canvas, LEFT, pos=track(lab, 0).tag.toPoint())
    qtbot.waitUntil(lambda: space.moving is not None and 0 < space.moving[0, 0] < 1)
    assert corners(lab) == [[0, 1], [0, 0], [1, 1], [1, 0]]
    qtbot.waitUntil(lambda: space.moving is None)
    lab.keys("Ctrl+Z")
    assert corners(lab) == [[1, 1], [1, 0], [0, 1], [0, 0]]


def test_the_keyboard_slides_turns_and_flips_a_unit(lab):
    on_the_axes(lab)
    lab.keys("H", "Shift+Right")
    *w, b = lab.bench.board.settings.hidden[:3]
    assert w == [1, 0] and -1 < b < -0.4
    lab.keys("X")
    assert lab.bench.board.settings.hidden[:3] == (-1, 0, -b)
    lab.keys("H", "Shift+Right")
    turned = lab.bench.board.settings.hidden
    assert turned[0] < 0 and turned[1] != 0
    lab.keys("Esc", "Shift+Right")
    assert lab.bench.board.settings.hidden == turned


def test_a_bad_count_gets_a_message_and_changes_nothing(lab):
    layered(lab)
    board, told, strip = lab.bench.board, [], lab.find(UnitStrip)
    lab.bench.told.connect(told.append)
    for text in ("201", "0", "two", ""):
        lab.type_into(strip.count, text)
        assert (lab.bench.board, strip.count.text()) == (board, "2")
    assert len(told) == 4
    lab.type_into(strip.count, "3")
    assert lab.bench.board.settings.hidden[:6] == board.settings.hidden
    assert lab.bench.frame.samples.features == 3


def test_the_line_tool_is_put_down_under_a_hidden_layer(lab):
    lab.tool("Drag line")
    lab.set_rule("features", "A hidden layer")
    assert lab.bench.tool is Tool.ADD
    menu, _ = lab.menu_entry(lab.button("More tools"), "Pick")
    menu.close()
    assert "Drag line" not in [action.text() for action in menu.actions()]


def test_random_units_part_the_moons_and_the_pictures_agree_with_the_engine(lab):
    layered(lab, "Double moon, d = −4")
    strip = lab.find(UnitStrip)
    lab.type_into(strip.count, "200")
    lab.click("Draw at random")
    lab.keys("End")
    frame, view = lab.bench.frame, lab.canvas.viewport
    assert (strip.seed.text(), len(frame.mistakes), verdict(lab)) == ("1", 0, "Separable")

    shaded = contour.step_region(
        view, lab.bench.plane.restrict(as_floats(frame.weights), frame.samples.map), 1
    )
    for x, y in np.random.default_rng(1).uniform(0, (view.width, view.height), (60, 2)).tolist():
        seen = frame.samples.map.exactly(tuple(map(exact, view.place(QPointF(x, y)))))
        assert shaded.contains(QPointF(x, y)) == (linear.score(frame.weights, seen) > 0)
    places, reach = score_places(frame)
    scores = [float(linear.score(frame.weights, frame.samples.row(index))) for index in range(20)]
    assert np.allclose(places[:20, 0] * reach, scores)


def test_the_preset_converges_and_reopens_as_saved(lab):
    lab.preset("XOR in two layers")
    lab.keys("End")
    assert corners(lab) == [[1, 0], [1, 1], [1, 1], [0, 1]]
    assert len(lab.bench.frame.mistakes) == 0
    assert lab.visible(HiddenSpace)
    lab.click("Draw at random")
    assert decode(b"".join(encode(lab.bench.document)), "saved") == lab.bench.document


def test_hidden_space_is_drawn_with_no_window(lab):
    lab.preset("XOR in two layers")
    lab.keys("End")
    figure = HIDDEN_SPACE.rows(ComputedResults(lab.bench.document), Display())[0].exhibits[0].figure
    image = QImage(500, 500, QImage.Format.Format_RGB32)
    style = lab.canvas.plot_style
    with QPainter(image) as painter:
        figure.paint(painter, QSizeF(500, 500), style)
    view = figure.viewport(500, 500)
    shades = [image.pixelColor(view.pixel(*place).toPoint()) for place in ((0.9, 0.9), (0.2, 0.2))]
    assert shades == [style.colour("positive_side"), style.colour("negative_side")]


def test_on_a_number_line_either_handle_slides_the_threshold(lab):
    layered(lab, "One feature")
    for end, threshold in ((0, 3), (1, 1)):
        drag_handle(lab, 0, end, (threshold, lab.canvas.viewport.place(track(lab, 0).handles[end])[1]))
        w, b = lab.bench.board.settings.hidden[:2]
        assert w == 1 and abs(b + threshold) <= 0.25
