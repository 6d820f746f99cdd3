"""The Neuron tab: its numbers and geometry against the engine, and weights set by hand."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, QSizeF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from driver import LEFT
from perceptron_app.export import sheets
from perceptron_app.export.plot_dialog import plot_pages
from perceptron_app.features.train.exhibits import train_exhibits
from perceptron_app.features.train.neuron.flow import Flow, Slot
from perceptron_app.features.train.neuron.layout import Layout
from perceptron_app.features.train.neuron.lettering import weight_runs
from perceptron_app.features.train.neuron.network_flow import FixedLayerFlow
from perceptron_app.features.train.neuron.panel import NeuronPanel
from perceptron_app.features.train.tabs import TABS
from perceptron_app.state.results import ComputedResults
from perceptron_app.views.exhibits import Display
from perceptron_engine.base import linear
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document
from perceptron_engine.document.view import ViewState
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book


def logic(inputs, rule):
    rows = list(product((0, 1), repeat=inputs))
    return Dataset.of(rows, [1 if rule(row) else -1 for row in rows])


EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
NAND, XOR = logic(2, lambda row: not all(row)), logic(2, lambda row: sum(row) == 1)
WIDE = Dataset.of(np.random.default_rng(1).integers(0, 9, (6, 784)), [1, -1] * 3)
TWO_LAYERS = Perceptron(lift="hidden", hidden=(1, 1, "-1/2", 1, 1, "-3/2"))
RULES = [following(Perceptron(), book) for book in Book]
RULES += [Perceptron(form="dual"), Perceptron(form="batch"), Perceptron(absolute=True)]
RULES += [Perceptron(bias=False), Perceptron(lift="quadratic"), Perceptron(threshold=2), TWO_LAYERS]


@pytest.mark.parametrize("settings", RULES)
def test_every_visit_flows_as_the_engine_worked_it(settings):
    run = train(NAND, settings.but(max_epochs=6))
    for visit in range(1, run.visits + 1):
        frame = Frame(run, visit)
        flow, step = Flow(frame), frame.step
        assert (flow.before, flow.after) == (step.before, step.after)
        assert [i for i, row in enumerate(flow.table) if row.response.is_mistake] == frame.mistakes.tolist()
        if not flow.has_band:
            assert [row.response.output for row in flow.table] == frame.model.predict(run.samples).tolist()
        if len(step.points):
            assert flow.response.score == linear.score(step.before, flow.seen) == step.worked.point.score
            assert flow.response.is_mistake == (step.update is not None)


@pytest.mark.parametrize(
    ("book", "output"), [(Book.LI_HANG, "+1"), (Book.HAYKIN, "−1"), (Book.HAGAN, "1"), (Book.FAUSETT, "0")]
)
def test_a_score_of_zero_follows_the_book(book, output):
    flow = Flow(Frame(train(EXAMPLE, following(Perceptron(), book)), 1))
    assert (flow.response.score, flow.output_name(flow.response.output)) == (0, output)
    assert ("counts as a mistake" in flow.note) == (book is Book.LI_HANG)


def test_adaline_takes_its_error_before_the_sign():
    run = train(EXAMPLE, Adaline())
    flow = Flow(Frame(run, 2))
    assert flow.response.output == flow.wanted
    assert flow.error == 1 - Fraction("0.22")
    assert flow.after.b - flow.before.b == flow.error / 100


@pytest.mark.parametrize("settings", [*RULES, Adaline()])
def test_the_start_and_the_first_beat_give_nothing_away(settings):
    run = train(NAND, settings.but(max_epochs=3))
    start, asked = Flow(Frame(run, 0)), Flow(Frame(run, 1, is_testing=True))
    for flow in (start, asked):
        assert (flow.response, flow.error, flow.after) == (None, None, run.start)
    assert start.point is None
    assert (asked.point is None) == (not settings.visits_one_point)
    assert [row.response for row in asked.table] == [None] * 4
    assert asked.caveat == ""


def test_hidden_units_show_their_scores_and_outputs():
    flow = FixedLayerFlow(Frame(train(XOR, TWO_LAYERS), 0), selected=1)
    assert (flow.given, flow.truth.seen) == ((0, 1), (1, 0))
    assert [(flow.unit_remark(unit).formula, flow.unit_output(unit)) for unit in (0, 1)] == [
        ("0.5 > 0", "1"),
        ("−0.5 ≤ 0", "0"),
    ]


def test_a_corrected_weight_shows_old_and_new():
    assert weight_runs(Fraction(-1), Fraction(3)) == [("−1 → ", "ink"), ("3", "weights")]
    assert weight_runs(Fraction(2), Fraction(2)) == [("2", "ink")]


@pytest.mark.parametrize("size", [QSizeF(484, 275), QSizeF(385, 315), QSizeF(853, 480), QSizeF(200, 120)])
@pytest.mark.parametrize(
    ("dataset", "settings"),
    [
        (EXAMPLE, Perceptron()),
        (logic(4, all), Perceptron()),
        (WIDE, Perceptron()),
    ],
)
def test_nothing_overlaps_and_the_folded_inputs_add_up(dataset, settings, size):
    flow = Flow(Frame(train(dataset, settings.but(max_epochs=2)), 2))
    layout = Layout(flow, size, 1)
    parts = [*layout.pills.values(), layout.box]
    if layout.table:
        parts.append(layout.table[1])
    assert not any(one.intersects(other) for one, other in combinations(parts, 2))
    assert all(QRectF(QPoint(), size / layout.zoom).contains(part) for part in parts)
    assert all(layout.slot_at(layout.pixels_of(slot).center()) == slot for slot in layout.pills)
    folded = [j for j in range(flow.features.count) if j not in layout.shown]
    assert flow.share_outside(layout.shown) == sum(flow.before.w[j] * flow.seen[j] for j in folded)
    if flow.is_logic and size.width() > 300:
        assert layout.table


@pytest.mark.parametrize(("book", "place"), [(Book.HAYKIN, 0), (Book.HAGAN, -1)])
def test_the_bias_stands_where_the_book_puts_it(book, place):
    flow = Flow(Frame(train(EXAMPLE, following(Perceptron(), book)), 0))
    assert Layout(flow, QSizeF(484, 275), 1).branches[place].slot == Slot(None)


def test_it_exports_with_no_window(qapp):
    board = Board(dataset=EXAMPLE, view=ViewState(panel="neuron"), cursor=Cursor(count=2))
    page = dict(plot_pages(train_exhibits(ComputedResults(Document(board=board)), Display()), "", ""))[
        "Neuron"
    ]
    drawn = sheets.svg(page, sheets.WIDE).decode()
    assert all(f">{text}<" in drawn for text in ("3 → ", "2", "7", "≠", "wanted"))


def show(lab, dataset, settings=None):
    lab.bench.load_board(Board(dataset=dataset, settings=settings or Perceptron()))
    lab.tab("Neuron")
    lab.messages = []
    lab.bench.told.connect(lab.messages.append)
    return lab.find(NeuronPanel)


def pixel(panel, slot):
    return panel.places.pixels_of(slot).center().toPoint()


def type_weight(lab, panel, slot, text):
    QTest.mouseClick(panel, LEFT, pos=pixel(panel, slot))
    assert panel.field.isVisible()
    lab.type_into(panel.field, text)
    assert not panel.field.isVisible()


def test_nand_is_built_by_hand(lab):
    panel = show(lab, NAND)
    for slot, text in ((Slot(0), "-2"), (Slot(1), "−2"), (Slot(None), "3")):
        type_weight(lab, panel, slot, text)
    assert lab.bench.frame.weights == ((-2, -2), 3)
    assert [row.response.score for row in panel.flow.table] == [3, 1, 1, -1]
    assert not any(row.response.is_mistake for row in panel.flow.table)
    lab.bench.select(3)
    assert (panel.flow.seen, panel.flow.response.output) == ((1, 1), -1)


def test_clicking_the_next_weight_keeps_what_was_typed(lab):
    panel = show(lab, NAND)
    for slot, text in ((Slot(0), "-2"), (Slot(1), "-2"), (Slot(None), "3")):
        QTest.mouseClick(panel, LEFT, pos=pixel(panel, slot))
        panel.field.insert(text)
    lab.keys("Return")
    assert lab.bench.frame.weights == ((-2, -2), 3)


def test_the_first_of_two_beats_hides_the_outcome(lab):
    panel = show(lab, NAND)
    lab.keys("T", "Right")
    assert (panel.flow.point, panel.flow.response, panel.flow.table[0].response) == (0, None, None)


def test_a_drag_in_mid_run_starts_from_the_weights_shown_and_is_one_undo_step(lab):
    panel = show(lab, EXAMPLE)
    lab.keys("Right")
    start, steps = pixel(panel, Slot(1)), len(lab.bench.history.past)
    QTest.mousePress(panel, LEFT, pos=start)
    for notches in (1, 2, 3):
        QTest.mouseMove(panel, start + QPoint(notches * panel.look.px(12), 0))
        lab.settle()
        assert lab.bench.frame.weights == ((3, 3 + Fraction(notches, 2)), 1)
    QTest.mouseRelease(panel, LEFT, pos=start)
    assert (lab.bench.frame.visit, len(lab.bench.history.past)) == (0, steps + 1)
    lab.keys("Ctrl+Z")
    assert lab.bench.board.settings == Perceptron()


@pytest.mark.parametrize(("text", "message"), [("two", "not a number"), ("1e99", "too large")])
def test_bad_input_changes_nothing(lab, text, message):
    panel = show(lab, EXAMPLE)
    lab.keys("Right")
    before = lab.bench.document
    QTest.mouseClick(panel, LEFT, pos=pixel(panel, Slot(0)))
    lab.type_into(panel.field, text)
    assert lab.bench.document == before
    assert [message in each for each in lab.messages] == [True]
    lab.keys("5", "Return")
    assert (lab.bench.frame.weights.w[0], panel.field.isVisible()) == (5, False)


def test_the_dual_form_says_why_it_takes_no_start_weights(lab):
    panel = show(lab, EXAMPLE, Perceptron(form="dual"))
    QTest.mouseClick(panel, LEFT, pos=pixel(panel, Slot(0)))
    assert not panel.field.isVisible()
    assert ["dual" in each for each in lab.messages] == [True]


def test_a_hidden_weight_is_set_and_the_seed_forgotten(lab):
    panel = show(lab, XOR, TWO_LAYERS.but(hidden_seed=4))
    QTest.mouseClick(panel, LEFT, pos=panel.places.in_pixels(panel.places.units[1]).center().toPoint())
    type_weight(lab, panel, Slot(None, unit=1), "-5/4")
    assert lab.bench.board.settings == TWO_LAYERS.but(hidden=(1, 1, "-1/2", 1, 1, "-5/4"))


def test_the_keyboard_reaches_folded_weights(lab):
    panel = show(lab, WIDE)
    panel.setFocus()
    lab.keys(*["Down"] * 9, "-", "2", "Return", "Shift+Up", "Shift+Up", "7", "Esc")
    assert {j: w for j, w in enumerate(lab.bench.frame.weights.w) if w} == {9: -1}
    assert 9 in panel.places.shown
    lab.keys("Ctrl+Z")
    assert lab.bench.frame.weights.w[9] == -2
    QTest.keyClick(panel, Qt.Key.Key_PageDown)
    assert lab.bench.frame.updates == 1


@pytest.mark.parametrize("language", ["en", "zh"])
def test_seven_tabs_fit_a_small_projector(open_lab, language):
    lab = open_lab(language)
    lab.window.resize(1024, 768)
    lab.settle()
    (bar,) = [bar for bar in lab.visible(QTabBar) if bar.count() == len(TABS)]
    assert lab.window.width() == 1024
    assert bar.sizeHint().width() <= bar.width()
