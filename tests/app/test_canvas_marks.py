"""The arrows, equation, distances and number line on the canvas, against the engine."""

import html
import itertools
import math
import re
from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from perceptron_app.features.train.figures.annotations import equation_text
from perceptron_app.features.train.figures.distances import distances_of, loss_sum
from perceptron_app.features.train.figures.plane import train_figure
from perceptron_app.features.train.figures.update_arrows import Update, arrows_in, step_shift, update_of
from perceptron_app.plot.figure import FigureLayout
from perceptron_app.plot.layers import number_line
from perceptron_app.plot.plotter import Device
from perceptron_app.plot.viewport import Viewport
from perceptron_app.state.computations import Overlays
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.presets import preset
from perceptron_app.text.equation import answer, equation
from perceptron_app.theme import Style
from perceptron_engine.analysis.separability import Overlap, analyse
from perceptron_engine.base.linear import Weights
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import Notation, following
from perceptron_engine.runs.settings import Book, Form
from perceptron_engine.runs.timeline import Unit
from problems import AND, EXAMPLE, XOR

VIEW = Viewport.showing((-5, -5, 5, 5), 500, 500)
LINE = Dataset(np.array([[1.0], [2], [4], [5]]), np.array([-1, -1, 1, 1], np.int8))


def plain(markup):
    text = re.sub(r"<[^>]*>", "", re.sub(r"</p>|<br>", "\n", markup))
    return html.unescape(text).replace("\N{NO-BREAK SPACE}", " ").strip()


def weights(*values):
    *w, b = map(Fraction, values)
    return Weights(tuple(w), b)


def frames(dataset, settings, most=25):
    run = train(dataset, settings)
    return [Frame(run, visit) for visit in range(min(run.visits, most) + 1)]


def painted(board, frame):
    """The sheet that the figure was painted on."""
    figure = train_figure(board, Plane(board.dataset, board.view.axes), frame)
    return FigureLayout(figure, figure.viewport(766, 516), Style(), Device(True, 1)).placed[-1].plotter


@pytest.mark.parametrize(
    "settings", [Perceptron(), Perceptron(form=Form.BATCH), following(Perceptron(), Book.HAYKIN), Adaline()]
)
def test_arrows_end_on_the_weights_before_and_after(settings):
    drawn = 0
    for frame in frames(EXAMPLE, settings):
        update = update_of(frame, Plane(EXAMPLE, (0, 1)))
        assert (update is not None) == bool(frame.step and frame.step.before.w != frame.step.after.w)
        if update and (arrows := arrows_in(VIEW, update)):
            drawn += 1
            assert arrows.origin == VIEW.pixel(0, 0)
            for tip, w in ((arrows.before, frame.step.before.w), (arrows.after, frame.weights.w)):
                assert VIEW.place(tip) == pytest.approx([float(each) * arrows.factor for each in w], abs=1e-9)
    assert drawn


@pytest.mark.parametrize(
    ("before", "after", "factor"),
    [
        ((1, 0), (1, 3), 1),
        ((10, 0), (10, 30), 0.1),
        ((0.01, 0), (0.01, 0.03), 100),
        ((100, 0), (100, 0.1), None),
    ],
)
def test_arrows_share_a_round_scale_or_give_way(before, after, factor):
    arrows = arrows_in(VIEW, Update(before, after, "w", "ηyx", "positive"))
    assert (arrows and arrows.factor) == factor


def test_the_step_is_named_by_its_point_or_as_a_sum():
    for settings, formula in ((Perceptron(), "ηyx₁"), (Perceptron(form=Form.BATCH), "η Σ yx")):
        assert update_of(frames(EXAMPLE, settings)[1], Plane(EXAMPLE, (0, 1))).formula == formula


def test_no_arrows_from_an_origin_out_of_view():
    view = Viewport.showing((10, 10, 20, 20), 500, 500)
    assert arrows_in(view, Update((12, 12), (15, 13), "w", "ηyx", "positive")) is None


def test_only_a_collinear_step_stands_aside():
    def shift(before, after):
        return step_shift(arrows_in(VIEW, Update(before, after, "w", "ηyx", "positive")), 1)

    assert shift((1, 0), (1, 3)).isNull()
    for before, after in (((3, 3), (2, 2)), ((0, 0), (3, 3)), ((1, 1), (0, 0))):
        assert not shift(before, after).isNull()
        assert QPointF.dotProduct(shift(before, after), QPointF(1, -1)) == pytest.approx(0)


def test_a_question_gives_nothing_away():
    run, plane = train(EXAMPLE, Perceptron()), Plane(EXAMPLE, (0, 1))
    frame = Frame(run, run.place(Unit.UPDATE, 2), is_testing=True)
    assert update_of(frame, plane) is None
    assert distances_of(frame, plane) is None
    assert plain(equation_text(frame)) == "3x⁽¹⁾ + 3x⁽²⁾ + 1 = 0"
    assert "sign" not in equation_text(Frame(run, run.visits, is_testing=True))


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ((1, -1, 0), "x⁽¹⁾ − x⁽²⁾ = 0"),
        ((0, -1, -1), "−x⁽²⁾ − 1 = 0"),
        (("1/3", "0.5", 2), "(1/3)x⁽¹⁾ + 0.5x⁽²⁾ + 2 = 0"),
        (("1.23456789", 0, 1), "1.235x⁽¹⁾ + 1 ≈ 0"),
    ],
)
def test_equation_reads_as_a_person_writes_it(values, text):
    assert plain(equation(weights(*values), Samples(EXAMPLE), Notation(Perceptron()))) == text


@pytest.mark.parametrize(
    ("book", "text"),
    [
        (Book.LI_HANG, "f(x) = sign(x⁽¹⁾ + x⁽²⁾ − 3)"),
        (Book.HAYKIN, "y = sgn(−3 + x₁ + x₂)"),
        (Book.HAGAN, "a = hardlim(p⁽¹⁾ + p⁽²⁾ − 3)"),
        (Book.LIN, "h(x) = sign(−3 + x⁽¹⁾ + x⁽²⁾)"),
    ],
)
def test_answer_in_each_book(book, text):
    assert plain(answer(weights(1, 1, -3), Samples(EXAMPLE), Notation(following(Perceptron(), book)))) == text


def test_features_go_by_name_and_long_sums_are_cut():
    notation = Notation(Perceptron())
    radius = equation(weights(0, 0, -2, 1), Samples(XOR, Lift.RADIUS), notation)
    assert plain(radius) == "−2((x⁽¹⁾)² + (x⁽²⁾)²) + 1 = 0"
    named = Dataset(EXAMPLE.points, EXAMPLE.labels, ("<b>age", "pay"))
    assert plain(equation(weights(2, -1, 0), Samples(named), notation)) == "2 × <b>age − pay = 0"
    wide = Samples(Dataset(np.eye(2, 9), np.array([1, -1])))
    assert plain(equation(weights(*[1] * 9, -2), wide, notation)) == "x⁽¹⁾ + x⁽²⁾ + x⁽³⁾ + … − 2 = 0"


@pytest.mark.parametrize("dataset", [EXAMPLE, AND, XOR, LINE])
@pytest.mark.parametrize("settings", [Perceptron(), Perceptron(threshold=Fraction(2))])
def test_distances_are_perpendicular_and_add_up_to_the_loss(dataset, settings):
    plane, checked = Plane(dataset, (0, 1)), 0
    for frame in frames(dataset, settings):
        if distances := distances_of(frame, plane):
            checked += 1
            (w,), b = plane.project(np.array([frame.weights.w], float)), float(frame.weights.b)
            ways = distances.points - distances.feet
            assert distances.points.tolist() == plane.points[frame.mistakes].tolist()
            assert distances.feet @ w + b == pytest.approx(0, abs=1e-9)
            assert ways @ (w[1], -w[0]) == pytest.approx(0, abs=1e-9)
            assert np.hypot(*ways.T) == pytest.approx(abs(distances.lengths))
            line = plain(loss_sum(frame, distances)).splitlines()[1].replace("−", "-").replace("- ", "+ -")
            terms, norm, loss = re.split(" [×=≈] ", line)
            assert Fraction(loss) == frame.loss
            total = math.fsum(map(float, terms.strip("()").split(" + ")))
            assert total * float(norm) == pytest.approx(float(loss), rel=2e-3, abs=2e-3)
    assert checked


def test_misleading_marks_are_barred():
    board, marks = fitted_board(EXAMPLE, Perceptron(), {}), {Layer.UPDATE, Layer.EQUATION, Layer.DISTANCES}
    assert not board.barred_layers
    assert board.with_settings(Adaline()).barred_layers == {Layer.DISTANCES}
    assert board.with_settings(Perceptron(lift=Lift.PRODUCT)).barred_layers == marks - {Layer.EQUATION}
    assert marks <= board.with_points(Dataset(np.eye(2, 3), np.array([1, -1]))).barred_layers


@pytest.mark.parametrize(
    "name", ["example-2-1", "exercise-2-2", "and", "hagan-test", "one-feature", "clouds", "ring"]
)
def test_labels_keep_off_each_other(qapp, name):
    board = preset(name)
    for frame in frames(board.dataset, board.settings):
        labels = painted(board, frame).obstacles.labels
        assert len(labels) > 2
        assert not any(a.intersects(b) for a, b in itertools.combinations(labels, 2)), frame.visit


def test_a_hidden_space_keeps_its_common_point_off_the_plane(qapp):
    settings = Perceptron(lift=Lift.HIDDEN, hidden=tuple(map(Fraction, (1, 0, 0))))
    board, plane = fitted_board(XOR, settings, {}), Plane(XOR, (0, 1))
    frame = frames(XOR, settings)[1]
    verdict = analyse(XOR, lift=Lift.HIDDEN, hidden=settings.hidden)
    assert isinstance(verdict, Overlap)
    figure = train_figure(board, plane, frame, overlays=Overlays(verdict=verdict))
    assert len(figure.layers) == len(train_figure(board, plane, frame).layers)


def test_the_threshold_stands_at_its_value(qapp):
    board = fitted_board(LINE, Perceptron(), {})
    run = train(LINE, board.settings)
    frame = Frame(run, run.visits)
    value = -frame.weights.b / frame.weights.w[0]
    assert Fraction(plain(equation_text(frame)).splitlines()[0].removeprefix("threshold x⁽¹⁾ = ")) == value
    plotter = painted(board, frame)
    line = Plane(LINE, (0, 1)).restrict_linear(np.array(frame.weights.w, float), float(frame.weights.b))
    assert number_line.crossings(plotter, line) == pytest.approx(
        [plotter.view.pixel(float(value), 0).x()], abs=1
    )


def test_a_number_line_takes_clicks_and_drags(lab):
    lab.bench.load_example(fitted_board(LINE, Perceptron(), {}))
    lab.settle()
    lab.click_at(3, 0.3)
    lab.drag((5, 0), (5.3, 0.2), (5.5, 0.4))
    assert lab.points == [(1, -1), (2, -1), (4, 1), (5.5, 1), (3, 1)]


def test_the_show_menu_and_the_last_card(lab):
    lab.keys("Right")
    assert lab.canvas.figure.layers[-1].draw.update.after == (3, 3)
    lab.view("Distances of the mistakes")
    assert lab.canvas.figure.layers[-1].draw.distances.lengths == pytest.approx([7 / math.sqrt(18)])
    lab.keys("End")
    assert "f(x) = sign(x⁽¹⁾ + x⁽²⁾ − 3)" in lab.words
