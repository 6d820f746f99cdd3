"""A learning network on the canvas, in the set-up line and in hidden space."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSizeF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from driver import LEFT
from perceptron_app.features.train.canvas.gestures import Pointer
from perceptron_app.features.train.canvas.handles import movable_tracks
from perceptron_app.features.train.figures.plane import train_figure
from perceptron_app.features.train.hidden.figures import piled_outputs
from perceptron_app.features.train.hidden.lines import unit_lines
from perceptron_app.features.train.hidden.strip import UnitStrip
from perceptron_app.features.train.panels.feature_chooser import FeatureChooser
from perceptron_app.features.train.pictures import offered_pictures
from perceptron_app.features.train.pictures.hidden_space import HiddenSpace
from perceptron_app.features.train.setup_line import SetupLine
from perceptron_app.features.train.words.caption import caption
from perceptron_app.plot.layers import corner
from perceptron_app.plot.layers.blend import blend_of
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.presets import preset
from perceptron_app.state.tempo import Haste
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.document import Document
from perceptron_engine.rules.network import NetworkLearner
from perceptron_engine.runs.network import Network, activated
from perceptron_engine.runs.rule import Activation


def show(lab, board, count=None, pictures=("plane",), **settings):
    """A board or a preset, by default at the end of its run."""
    board = preset(board) if isinstance(board, str) else board
    view, cursor = board.view.but(panel="log", pictures=pictures), board.cursor.but(count=count)
    lab.bench.load(
        Document(board=board.but(settings=board.settings.but(**settings), view=view, cursor=cursor))
    )
    lab.settle()


def track(lab, unit):
    return movable_tracks(Pointer(lab.bench, lab.canvas.viewport, lab.canvas.plot_style.scale))[unit]


def drag(lab, start, *moves):
    start = start.toPoint()
    QTest.mousePress(lab.canvas, LEFT, pos=start)
    for move in moves:
        QTest.mouseMove(lab.canvas, start + QPoint(*move))
        lab.settle()
    QTest.mouseRelease(lab.canvas, LEFT, pos=start + QPoint(*moves[-1]))
    lab.settle()


def click(lab, pixel):
    QTest.mouseClick(lab.canvas, LEFT, pos=pixel.toPoint())
    lab.settle()


def painted(lab, figure):
    image = QImage(500, 500, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        figure.paint(painter, QSizeF(500, 500), lab.canvas.plot_style)
    return lambda *place: image.pixelColor(figure.viewport(500, 500).pixel(*place).toPoint())


def arguments(figure, name):
    return [layer.arguments[name] for layer in figure.layers if name in layer.arguments]


CROSS = {"hidden": (1, 0, "-0.25", 0, 1, "-0.25"), "w0": (1, "0.5")}
"""The lines u = ¼ and v = ¼."""


@pytest.mark.parametrize("activation", [Activation.TANH, Activation.LOGISTIC])
def test_the_blend_is_the_output_even_far_from_the_origin(activation):
    random, across, up = np.random.default_rng(1), 1e7 + np.linspace(-2, 2, 7), np.linspace(-2, 2, 5)
    hidden = random.normal(size=(5, 3))
    hidden[:, 2] -= 1e7 * hidden[:, 0]
    network = Network(hidden, random.normal(size=6), activation)
    blend = blend_of(network, Plane(Dataset.of([(0, 0)], [1]), (0, 1)))
    outputs = activated(activation, blend.score(*np.meshgrid(across, up)))
    wanted = outputs if activation is Activation.TANH else 2 * outputs - 1
    assert np.allclose(np.tanh(blend.sums(across, up)), wanted, atol=1e-5)


@pytest.mark.parametrize("haste", [Haste.NONE, Haste.STEPS])
def test_the_shading_deepens_with_the_output(lab, haste):
    show(lab, "spiral", 0, hidden=(1, 0, 0), w0=(2,))
    bench = lab.bench
    colour = painted(lab, train_figure(bench.board, bench.plane, bench.frame, haste=haste))
    sure, unsure, against = (colour(u, -3.3) for u in (3.3, 0.2, -3.3))
    assert sure.red() + 3 < unsure.red() < 236 and sure.blue() > sure.red()
    assert against.red() > against.blue() + 20


@pytest.mark.parametrize("weight", ["1e-9", "0.02"])
def test_an_unsure_network_still_shows_both_sides(lab, weight):
    show(lab, "xor-network", 0, hidden=(1, 0, "-0.5"), w0=(weight,))
    colour = painted(lab, lab.canvas.figure)
    positive, negative = colour(0.6, 0.4), colour(0.4, 0.4)
    assert positive.blue() > positive.red() + 25 and negative.red() > negative.blue() + 25


def test_a_click_on_a_name_chooses_its_unit_and_on_a_line_adds_a_point(lab):
    show(lab, "xor-network", 0, **CROSS)
    click(lab, track(lab, 1).tag)
    assert (lab.bench.board.chosen_unit, len(lab.points)) == (1, 4)
    assert arguments(lab.canvas.figure, "lines")[0] == [StraightLine(-0.25, 1, 0)]
    lab.click_at(0.25, 0.75)
    lab.click_at(0.6, 0.25)
    click(lab, track(lab, 1).handles[0] + QPointF(0, 13))
    assert (lab.bench.board.chosen_unit, len(lab.points)) == (1, 7)
    assert lab.bench.board.settings.hidden[:3] == (1, 0, Fraction(-1, 4))


@pytest.mark.parametrize(("count", "is_named"), [(0, True), (None, False)])
def test_names_wait_while_a_drag_trains_the_network_anew(lab, count, is_named):
    show(lab, "ring-network", count)
    figure = train_figure(lab.bench.board, lab.bench.plane, lab.bench.frame, haste=Haste.DRAG)
    assert bool(arguments(figure, "units")) is is_named
    assert arguments(lab.canvas.figure, "units")


def test_a_slice_speaks_of_marks_only_if_a_point_is_wrong_and_backs_its_words(lab, monkeypatch):
    backings, paint = [], corner._paint
    monkeypatch.setattr(corner, "_paint", lambda *given: (backings.append(given[-1]), paint(*given)))
    for count, is_wrong in ((0, True), (1, False)):
        show(lab, "han-kamber", count)
        words = caption(lab.bench.frame, lab.bench.plane, lab.bench.board.shown_layers, None, None)
        assert "A slice" in words and ("Only the marked" in words) is is_wrong
    u, _ = lab.canvas.viewport.place(QPointF(lab.canvas.width() - 60, 0))
    show(lab, "han-kamber", 0, hidden=(1, 0, 0, -round(u, 2)), w0=("0.1",), b0=1)
    lab.canvas.grab()
    assert backings[-1]


@pytest.mark.parametrize(
    ("entry", "changes"),
    [
        ("2 hidden units", {"units": 2}),
        ("6 hidden units", {"units": 6}),
        ("Activation: logistic", {"activation": Activation.LOGISTIC}),
        ("Another start", {"seed": 2}),
    ],
)
def test_a_network_is_compared_with_other_networks(lab, entry, changes):
    show(lab, "ring-network", 0, max_epochs=5)
    with pytest.raises(ValueError, match="not enough values"):
        lab.menu_entry(lab.view_button, "Book: Haykin")
    lab.view_button.menu().close()
    lab.view(entry)
    assert lab.bench.board.rival == lab.bench.board.settings.but(**changes)
    assert "hidden units" not in lab.words


@pytest.mark.parametrize("count", [0, None])
def test_names_cover_neither_points_nor_each_other_in_a_comparison(lab, count):
    lab.window.resize(1280, 720)
    show(lab, "ring-network", count)
    lab.view("Another start")
    view = lab.canvas.viewport
    tags = [track(lab, unit).tag.toTuple() for unit in range(3)]
    assert np.linalg.norm(view.pixels(lab.bench.plane.points)[:, None] - tags, axis=2).min() > 27
    assert min(math.dist(*pair) for pair in combinations(tags, 2)) >= 38


def test_a_point_on_a_line_is_dragged_and_the_network_retrains(lab):
    show(lab, "xor-network", 0, hidden=(1, 0, 0, 0, 1, 0, 1, 1, -1))
    settings = lab.bench.board.settings
    lab.drag((0, 1), (-0.2, 1.2), (-0.5, 1.5))
    assert (lab.points[1], lab.bench.board.settings) == ((-0.5, 1.5, 1), settings)
    lab.keys("End")
    before = lab.bench.frame.weights
    lab.drag((1, 1), (1.2, 1.2), (1.5, 1.5))
    assert lab.bench.frame.at_end and lab.bench.frame.weights != before
    assert np.sign(lab.canvas.figure.boundary.score(*lab.bench.plane.points.T)).tolist() == [-1, 1, 1, -1]


def test_turning_a_learnt_line_makes_the_weights_on_show_the_start(lab):
    show(lab, "ring-network")
    learnt, before, steps = lab.bench.frame.weights, lab.bench.board.settings, len(lab.bench.history.past)
    pivot, end = track(lab, 0).handles
    drag(lab, end, *((9 * move, 0) for move in range(1, 13)))
    settings, start = lab.bench.board.settings, lab.bench.frame.weights
    assert (lab.bench.frame.updates, len(lab.bench.history.past)) == (0, steps + 1)
    assert all((100 * value).denominator == 1 for value in (*settings.hidden, *settings.w0, settings.b0))
    assert np.allclose(start.hidden[1:], learnt.hidden[1:], atol=0.01)
    assert np.allclose(start.output, learnt.output, atol=0.005)
    assert np.hypot(*start.hidden[0, :2]) == pytest.approx(np.hypot(*learnt.hidden[0, :2]), abs=0.015)
    for pixel in (pivot, end + QPointF(108, 0)):
        assert abs(start.hidden_scores(np.array(lab.canvas.viewport.place(pixel)))[0]) < 0.05
    lab.keys("Ctrl+Z")
    assert lab.bench.board.settings == before


def test_dragging_a_dashed_line_chooses_it_and_slides_it(lab):
    show(lab, "xor-network", 0, **CROSS)
    lab.drag((0.6, 0.25), (0.6, 0.5), (0.7, 0.75))
    settings = lab.bench.board.settings
    assert (lab.bench.board.chosen_unit, settings.w0) == (1, (1, Fraction(1, 2)))
    assert settings.hidden[:5] == (1, 0, Fraction(-1, 4), 0, 1)
    assert settings.hidden[5] == pytest.approx(-0.75, abs=0.011)


def test_the_keyboard_chooses_slides_and_flips_a_unit(lab):
    show(lab, "xor-network", 0, **CROSS)
    lab.keys("H", "H", "H", "H", "Shift+Up", "X")
    *w, b = lab.bench.board.settings.hidden[3:]
    assert (lab.bench.board.chosen_unit, w) == (1, [0, -1]) and 0.25 < b < 0.4


def test_of_many_units_only_the_chosen_one_is_strong(lab):
    show(lab, "spiral", 0)
    lab.bench.look(unit=12)
    units = unit_lines(lab.bench.board, lab.bench.plane, lab.bench.frame)
    assert (len(units.lines), units.strong, units.named) == (20, [11], [11])
    drag(lab, track(lab, 11).tag, (20, 20))
    assert len(lab.bench.board.settings.hidden) == 60
    lab.type_into(lab.find(UnitStrip).count, "64")
    assert not arguments(lab.canvas.figure, "opacity")  # No faint lines are left.
    assert not lab.button("One hidden unit more").isEnabled()


def test_one_feature_slides_and_a_slice_keeps_the_other_weights(lab):
    line = Dataset.of([(0,), (1,), (2,), (3,)], [1, -1, -1, 1])
    show(lab, fitted_board(line, NetworkLearner(hidden=(2, -1, -2, 5)), {}), 0)
    drag(lab, track(lab, 0).handles[0], (lab.pixel(1, 0).x() - lab.pixel(0, 0).x(), 30))
    w, b = lab.bench.board.settings.hidden[:2]
    assert w == 2 and b == pytest.approx(-3, abs=0.03)
    show(lab, "han-kamber", 0)
    drag(lab, track(lab, 0).handles[0], (0, 60))
    turned = lab.bench.board.settings.hidden
    assert turned[2] == Fraction(-1, 2) and turned[:2] != (Fraction(1, 5), Fraction(2, 5))
    assert np.hypot(*map(float, turned[:2])) == pytest.approx(np.hypot(0.2, 0.4), abs=0.01)


def test_the_set_up_counts_the_units_and_draws_another_start(lab):
    show(lab, "xor-network", 0, b0=1, **CROSS)
    assert lab.find(SetupLine).rule.text() == "Network · tanh"
    assert lab.find(UnitStrip).count.text() == "2"
    lab.click("Draw at random")
    settings = lab.bench.board.settings
    assert (settings.units, settings.seed, settings.hidden, settings.w0, settings.b0) == (2, 2, (), (), 0)
    lab.click("One hidden unit more")
    assert len(lab.bench.frame.weights.hidden) == 3
    for _ in range(2):
        lab.click("One hidden unit fewer")
    assert not lab.button("One hidden unit fewer").isEnabled()
    told = []
    lab.bench.told.connect(told.append)
    lab.type_into(lab.find(UnitStrip).count, "65")
    assert (len(told), lab.find(UnitStrip).count.text()) == (1, "1")
    assert lab.rule_form().findChild(FeatureChooser) is None


def test_two_units_bend_the_grid_until_a_line_parts_the_points(lab):
    show(lab, "negnevitsky", pictures=("plane", "hidden-space"))
    network, figure = lab.bench.frame.weights, lab.find(HiddenSpace).widgets[0].figure
    places, (grid,) = arguments(figure, "markers")[0].scatter.points, arguments(figure, "segments")
    outputs = network.hidden_outputs(lab.bench.plane.points)
    assert np.allclose(places, outputs, atol=0.005) and np.array_equal(places[1], places[2])
    assert np.sign(figure.boundary.score(*places.T)).tolist() == [-1, 1, 1, -1]
    for place in outputs:  # The points are the corners of the grid.
        assert np.abs(grid - place).sum(axis=2).min() < 1e-9


def test_points_that_hide_each_other_in_hidden_space_are_counted(lab):
    show(lab, "ring-network", pictures=("plane", "hidden-space"), units=2)
    figure = lab.find(HiddenSpace).widgets[0].figure
    scatter = arguments(figure, "markers")[0].scatter
    assert scatter.counts[scatter.is_mixed].tolist() == [[5, 19]]
    colour, (u, v) = painted(lab, figure), scatter.places[scatter.is_mixed][0]
    left, right = colour(u - 0.04, v + 0.05), colour(u + 0.04, v + 0.05)
    assert left.blue() > left.red() + 100 and right.red() > right.blue() + 100


@pytest.mark.parametrize("copies", [1, 50])
def test_a_pile_never_takes_a_point_across_the_line(copies):
    network = Network(np.array([[1.0, 0, 0], [0, 1, 0]]), np.array([1, 0, -0.995]), Activation.TANH)
    x = np.tile([(2.9, 0), (3.1, 0), (4, 0)], (copies, 1))
    places = piled_outputs(network, x)
    assert np.sign(network.score_of(places[:3])).tolist() == [-1, 1, 1]
    assert np.array_equal(places[1], places[2])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_cube_opens_with_the_last_plane_nearly_edge_on(lab, seed):
    show(lab, "ring-network", pictures=("hidden-space",), seed=seed, max_epochs=200)
    camera = lab.find(HiddenSpace).widgets[0].figure.anchor[0].camera
    assert 0.03 < camera.facing(lab.bench.frame.weights.output[None, :3])[0] < 0.09
    lab.keys("Home")
    assert lab.find(HiddenSpace).widgets[0].figure.anchor[0].camera is camera


@pytest.mark.parametrize("name", ["ring-network", "xor-two-layers"])
def test_three_units_make_a_cube_that_turns(lab, name):
    show(lab, name, pictures=("hidden-space",))
    lab.type_into(lab.find(UnitStrip).count, "3")
    assert "3d" not in offered_pictures(lab.bench.board)
    view = lab.find(HiddenSpace).widgets[0]
    before = view.grab().toImage()
    QTest.mousePress(view, LEFT, pos=QPoint(200, 200))
    QTest.mouseMove(view, QPoint(260, 200))
    QTest.mouseRelease(view, LEFT, pos=QPoint(260, 200))
    lab.settle()
    assert lab.bench.board.view.turn != 24 and view.grab().toImage() != before
