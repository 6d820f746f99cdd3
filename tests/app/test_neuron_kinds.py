"""The Neuron tab under a smooth activation, with several classes and with a kernel."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from driver import LEFT
from perceptron_app.export import sheets
from perceptron_app.export.plot_dialog import plot_pages
from perceptron_app.features.train.canvas import Canvas
from perceptron_app.features.train.exhibits import train_exhibits
from perceptron_app.features.train.neuron.flow import Slot
from perceptron_app.features.train.neuron.panel import NeuronPanel, flow_of, neuron_exhibit
from perceptron_app.state.results import ComputedResults
from perceptron_app.views.exhibits import Display
from perceptron_engine.base import linear
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document
from perceptron_engine.document.view import Measure, ViewState
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.logistic import Logistic
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book


def scattered(rows, columns, classes):
    points = np.random.default_rng(0).integers(-4, 5, (rows, columns))
    if classes == 2:
        return Dataset.of(points, np.resize([1, -1], rows))
    return Dataset.of(points, np.arange(rows) % classes, class_names=tuple("jihgfedcba"[:classes]))


def test_the_logistic_error_is_what_moves_the_weights():
    flow = flow_of(Frame(train(scattered(4, 2, 2), Logistic(eta=1)), 2))
    assert float(flow.error) == pytest.approx(-1 / (1 + math.exp(-flow.response.score)))
    assert float(flow.after.b - flow.before.b) == pytest.approx(float(flow.error))


@pytest.mark.parametrize("scheme", ["argmax", "one-vs-all"])
def test_each_class_has_its_score_and_the_changed_units_are_marked(scheme):
    run = train(scattered(12, 2, 4), Multiclass(multiclass=scheme, passes=2))
    for visit in range(1, run.visits + 1):
        frame = Frame(run, visit)
        contest, step = flow_of(frame), frame.step
        assert contest.scores == tuple(linear.score(unit, contest.seen) for unit in step.before)
        earlier = run.model(frame.updates - bool(step.update))
        assert contest.winner == earlier.predict(run.samples)[contest.point]
        assert set(contest.corrected) == {c for c in range(4) if step.before[c] != step.after[c]}
        asked = flow_of(Frame(run, visit, is_testing=True))
        assert (asked.scores, asked.winner, asked.corrected) == ((), None, {})


@pytest.mark.parametrize("kernel", ["polynomial", "gaussian"])
def test_the_kernel_units_add_up_to_the_score(kernel):
    run = train(scattered(14, 2, 2), KernelPerceptron(kernel=kernel, passes=2))
    for visit in range(1, run.visits + 1):
        frame = Frame(run, visit)
        flow = flow_of(frame)
        assert sorted(flow.units) == frame.weights.support.tolist()
        assert float(linear.score(flow.before, flow.seen)) == pytest.approx(
            float(flow.response.score), abs=1e-9
        )
        assert flow.response.is_mistake == (frame.step.update is not None) == (flow.before != flow.after)
        if frame.step.update:
            assert flow.point in flow.units[:4]


@pytest.mark.parametrize(
    ("settings", "shape"),
    [
        (Logistic(), (4, 2, 2)),
        (Adaline(form="batch", eta="1e-6"), (6, 784, 2)),
        (Logistic(lift="hidden", hidden=(1, 1, 0, 1, -1, 0)), (6, 2, 2)),
        (Multiclass(), (6, 1, 2)),
        (Multiclass(bias=False), (6, 2, 3)),
        (Multiclass(multiclass="one-vs-all"), (20, 784, 10)),
        (KernelPerceptron(bias=False), (4, 1, 2)),
        (KernelPerceptron(kernel="gaussian", sigma="0.01"), (120, 3, 2)),
    ],
)
def test_no_learner_leaves_it_blank(lab, settings, shape):
    for book in (Book.LI_HANG, Book.HAYKIN, Book.HAGAN):
        run = train(scattered(*shape), following(settings, book).but(passes=1))
        for frame in (Frame(run, 0), Frame(run, 1, is_testing=True), Frame(run, run.visits)):
            for selected in (None, 1):
                image = QImage(390, 300, QImage.Format.Format_Grayscale8)
                with QPainter(image) as painter:
                    neuron_exhibit(frame, Board(), Plane(run.samples.dataset, (0, 1)), selected).paint(
                        painter, QSizeF(image.size()), lab.find(Canvas).look
                    )
                assert (np.frombuffer(image.constBits(), np.uint8) < 128).sum() > 500


@pytest.mark.parametrize(
    ("settings", "classes", "view", "word"),
    [
        (Logistic(), 2, ViewState(panel="neuron"), "error signal"),
        (Multiclass(), 3, ViewState(panel="neuron"), "a unit for each class"),
        (KernelPerceptron(), 2, ViewState(panel="neuron"), "is a unit"),
        (Adaline(), 2, ViewState(panel="curves", measure=Measure.LOSSES), "0/1 mistake"),
    ],
)
def test_exports_show_the_same(qapp, settings, classes, view, word):
    board = Board(dataset=scattered(9, 2, classes), settings=settings, view=view, cursor=Cursor(count=2))
    pages = plot_pages(train_exhibits(ComputedResults(Document(board=board)), Display()), "", "")
    assert any(word in sheets.svg(page, sheets.WIDE).decode() for _, page in pages)


def test_the_tab_follows_the_learner_and_a_kernel_weight_cannot_be_typed(lab):
    lab.preset("Three classes")
    lab.tab("Neuron")
    lab.keys("Right")
    assert sorted(lab.find(NeuronPanel).diagram.contest.corrected.values()) == [-1, 1]
    lab.preset("XOR, polynomial kernel")
    lab.tab("Neuron")
    lab.keys("Right")
    panel, board = lab.find(NeuronPanel), lab.bench.board
    assert (panel.diagram.flow, panel.flow.input_name(0), panel.flow.seen) == (panel.flow, "K(x₁, x)", (9,))
    QTest.mouseClick(panel, LEFT, pos=panel.places.pixels_of(Slot(0)).center().toPoint())
    assert lab.bench.board is board and not panel.field.isVisible()
