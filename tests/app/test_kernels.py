"""Kernels and a typed α, in the real window."""

import math
from fractions import Fraction as F

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from driver import LEFT
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.moons.page import MoonLine, MoonSheet
from perceptron_app.features.moons.state import active_trial
from perceptron_app.features.train.tabs.dual import DUAL, DualPanel
from perceptron_app.plot.layers import contour
from perceptron_app.state import editing
from perceptron_app.views.exhibits import Display
from perceptron_engine.data.boundary import Curve
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book

XOR = Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1])


def load(lab, settings, dataset=XOR):
    lab.bench.load_example(editing.fitted_board(dataset, settings, {}))
    lab.settle()


def dual_words(lab):
    panel = lab.find(DualPanel)
    parts = [widget.text() for widget in (*panel.findChildren(FlowingText), *panel.findChildren(QLabel))]
    return " ".join(" ".join(parts).split())


def test_choosing_the_learner_separates_xor_and_writes_each_step(lab):
    load(lab, Perceptron())
    lab.set_rule("learner", "Kernel perceptron")
    lab.keys("Home", "Right", "Right")
    assert "K(x₁, x₂) = (1×1 + 1×(−1) + 1)² = 1" in lab.words
    assert "+1 × (−1×1 − 1) = −2 mistake" in lab.words
    assert "α₂ = 0 + 1 = 1" in lab.words
    lab.keys("End")
    assert "f(x) = sign(−8x⁽¹⁾x⁽²⁾)" in lab.words
    lab.tab("Dual")
    model = lab.find(DualPanel).model
    assert [model.index(0, j).data() for j in range(4)] == ["9", "1", "1", "1"]
    assert "g(x) = −K(x₁, x) + K(x₂, x) + K(x₃, x) − K(x₄, x) = −8x⁽¹⁾x⁽²⁾" in dual_words(lab)


@pytest.mark.parametrize(
    ("sigma", "value", "score"),
    [("1", "exp(−(0² + 2²)/2) ≈ 0.1353", "≈ −0.1353"), ("0.01", "≈ 0", "≈ −exp(−20000)")],
)
def test_a_gaussian_step_is_marked_as_rounded(lab, sigma, value, score):
    load(lab, KernelPerceptron(kernel="gaussian", sigma=sigma, bias=False))
    assert "runs on floats" in lab.words
    lab.keys("Right", "Right")
    assert value in lab.words
    assert f"{score} mistake" in lab.words


def test_the_curve_follows_a_drag(lab):
    load(lab, KernelPerceptron(kernel="gaussian"))
    lab.keys("End")
    before = lab.canvas.grab().toImage()
    lab.drag((1, 1), (0.5, 0.5), (0, 0.5))
    assert lab.points[0] == (0, 0.5, -1)
    assert lab.bench.frame.samples.dataset == lab.bench.board.dataset
    assert not len(lab.bench.frame.mistakes)
    assert lab.canvas.grab().toImage() != before


def test_a_typed_alpha_gives_w_and_b_and_training_goes_on(lab):
    lab.tab("Dual")
    lab.keys("Right", "Right")
    lab.type_into(lab.find(DualPanel).field, "1/2, 0, 3")
    assert "w = Σ αᵢyᵢxᵢ = 0.5×(3, 3) − 3×(1, 1) = (−1.5, −1.5)" in dual_words(lab)
    assert "b = Σ αᵢyᵢ = 0.5 − 3 = −2.5" in dual_words(lab)
    assert decode(b"".join(encode(lab.bench.document)), "saved").board.settings.alpha0 == (F(1, 2), 0, 3)
    lab.keys("Right")
    assert "α₁ = 0.5 + 1 = 1.5" in lab.words
    assert lab.find(DualPanel).field.text() == "1.5, 0, 3"
    lab.keys("Ctrl+Z")
    assert lab.bench.board.settings == Perceptron()


@pytest.mark.parametrize(
    ("text", "words"), [("1, -1", "below 0"), ("1 1 1 1", "only 3"), ("a", "not a number")]
)
def test_a_bad_alpha_changes_nothing(lab, text, words):
    lab.tab("Dual")
    lab.type_into(lab.find(DualPanel).field, text)
    assert words in lab.words
    assert lab.bench.board.settings == Perceptron()


def test_one_alpha_is_retyped_from_its_row_and_stays_with_its_point(lab):
    load(lab, KernelPerceptron(alpha0=(1, 2, 3, 4)))
    lab.tab("Dual")
    panel = lab.find(DualPanel)
    header = panel.table.verticalHeader()
    QTest.mouseDClick(header.viewport(), LEFT, pos=QPoint(20, header.sectionPosition(2) + 10))
    QTest.keyClicks(panel.field, "1/3")
    QTest.keyClick(panel.field, Qt.Key.Key_Return)
    lab.settle()
    lab.click_at(1, -1)
    lab.keys("Del")
    assert lab.bench.frame.alpha.values() == [1, F(1, 3), 4]


def test_the_gaussian_kernel_separates_the_interlocked_moons(lab):
    lab.tab("Double moon")
    lab.type_into(lab.find(MoonLine).distance.field, "-4")
    lab.tab("All figures")
    assert "First clean epoch none" in lab.words
    lab.choose(lab.find(MoonLine).rule, "Gaussian kernel")
    lab.click("Settings")
    lab.type_into(lab.find(MoonSheet).form.fields["sigma"], "3")
    lab.click("Settings")
    run = active_trial(lab.bench).current.run
    assert run.test_error(run.trace.final) < 0.01
    assert f"Points with α above 0 {len(run.trace.final.support)}" in lab.words
    lab.click("Step through it in Train")
    lab.keys("End")
    assert lab.bench.frame.weights == run.trace.final


def test_haykins_point_has_no_bias_input_inside_the_kernel(lab):
    load(lab, following(KernelPerceptron(), Book.HAYKIN))
    lab.keys("Right")
    assert "#2 = (1, −1), d = +1" in lab.words


def test_a_slide_shows_the_kernel_matrix_and_the_score(lab):
    load(lab, KernelPerceptron())
    lab.tab("Dual")
    lab.keys("End")
    ((card,),) = (row.exhibits for row in DUAL.rows(lab.bench, Display()))
    words = " ".join(QTextDocumentFragment.fromHtml(card.html).toPlainText().split())
    assert "K(x, z) = (x·z + 1)²" in words
    assert "x₄ 1 1 1 9 α₄ = 1" in words
    assert words.endswith("= −8x⁽¹⁾x⁽²⁾")


@pytest.mark.parametrize("radius", [0.1, 1.4])
def test_a_drawn_curve_stays_within_a_pixel_of_the_true_one(lab, radius):
    load(lab, KernelPerceptron())
    view = lab.canvas.viewport
    path = contour.curve(view, Curve(lambda u, v: u * u + v * v - radius**2))
    for share in range(200):
        gap = path.pointAtPercent(share / 200) - view.pixel(0, 0)
        assert math.hypot(gap.x(), gap.y()) == pytest.approx(radius * view.zoom, abs=1)
