import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driver import LEFT
from perceptron_app.features.train.canvas.handles import handles
from perceptron_app.features.train.panels.book_selector import BookSelector, BookTable
from perceptron_app.features.train.tabs.dual import DualPanel
from perceptron_engine.data.dataset import Dataset


def test_the_verdict_follows_a_dragged_point(lab):
    verdict = lab.verdict
    assert verdict.text() == "Separable"
    lab.drag((1, 1), (3.5, 3))
    assert verdict.text() == "Not separable"
    lab.click(verdict)
    assert "(3.5, 3) lies in both hulls" in lab.words


def test_xor_gives_four_inequalities_and_their_contradiction(lab):
    lab.preset("XOR")
    lab.tab("Proofs")
    for words in (
        "w⁽¹⁾ − w⁽²⁾ + b > 0",
        "−w⁽¹⁾ − w⁽²⁾ + b < 0",
        "● rows, times 1/2, gives b > 0",
        "■ rows, times 1/2, gives b < 0",
        "does not apply",
    ):
        assert words in lab.words


def test_added_features_let_xor_and_the_ring_converge(lab):
    for preset, features in (("XOR", "Add the product"), ("Ring", "Add quadratics")):
        lab.preset(preset)
        lab.set_rule("features", features)
        lab.keys("End")
        assert "Converged" in lab.words
        assert lab.verdict.text() == "Separable"
    image, colours = lab.canvas.grab().toImage(), lab.canvas.plot_style.colours
    assert image.pixelColor(lab.pixel(-4.3, -0.4)).name().upper() == colours.negative_side


def test_the_bound_stands_beside_the_count_or_says_why_not(lab):
    lab.tab("Proofs")
    assert "7 updates ≤ (R/γ)² = 117" in lab.words
    assert "closest points are (3, 3) and (1, 1)" in lab.words
    lab.click("To the bound")
    ceiling, *_, floor = lab.panel("proofs").widgets[1].chart.series
    assert (ceiling.x[-1], round(ceiling.y[-1] - floor.y[-1], 9)) == (117, 0)
    lab.preset("Exercise 2.2")
    lab.tab("Proofs")
    assert "The proof starts from zero weights" in lab.words


def test_example_2_2_in_the_dual_form(lab):
    lab.tab("Dual")
    lab.click("Choose the form…")
    assert lab.bench.is_sheet_open
    lab.set_rule("form", "Dual")
    assert not lab.find(DualPanel).choose_form.isVisible()
    lab.keys(*["Right"] * 7)
    model = lab.find(DualPanel).model
    assert [model.index(model.active, column).data() for column in range(3)] == ["6", "7", "2"]
    for words in ("−1 × (2×6 − 4×2 − 2) = −2 mistake", "α₃ = 4 + 1 = 5", "2×(3, 3) − 5×(1, 1) = (1, 1)"):
        assert words in lab.words
    lab.tab("Log")
    assert lab.log[-1] == ["7", "x₃", "−2", "(2, 0, 5)", "(1, 1)", "−3"]


def test_the_dual_form_says_why_it_does_not_apply(lab):
    lab.preset("Exercise 2.2")
    lab.tab("Dual")
    assert not lab.find(DualPanel).field.isVisible()
    assert "starts from zero" in lab.words


def test_weight_space_shades_the_solutions_of_two_parameters(lab):
    board = lab.bench.board
    points = Dataset(np.array([(1.0, 2.0), (1.0, -2.0)]), np.array([1, -1], np.int8))
    lab.bench.edit_board(board.with_points(points).with_settings(board.settings.but(bias=False)))
    lab.view("Plane + Weight space")
    lab.keys("End")
    view = lab.panel("weight-space").widgets[0]
    image = view.grab().toImage()
    inside, outside = (image.pixelColor(view.viewport.pixel(*w).toPoint()) for w in ((0.3, 1.7), (1.3, 0.2)))
    assert inside.green() > inside.red() + 15
    assert outside.name() == "#ffffff"


def test_picks_become_the_listed_order(lab):
    lab.tool("Pick")
    lab.click_at(4, 3)
    lab.click_at(3, 3)
    assert "x₁ is on the correct side already" in lab.words
    lab.click_at(1, 1)
    assert "already" not in lab.words
    assert lab.bench.board.settings.listed == (2, 3)
    assert lab.log[-1] == ["2", "x₃", "−8", "(3, 2)", "0"]


def test_dragging_the_line_sets_the_start_weights(lab):
    lab.tool("Drag line")
    lab.drag(handles(lab.canvas._pointer())[0], (0, 4))
    lab.drag(handles(lab.canvas._pointer())[1], (4, 0))
    assert lab.bench.frame.weights == ((1, 1), -4)
    assert len(lab.bench.frame.mistakes) == 0
    lab.click_at(2, 2)
    assert lab.bench.frame.weights == ((-1, -1), 4)


def test_hovering_reads_the_score(lab):
    lab.keys("End")
    QTest.mouseMove(lab.canvas, lab.pixel(1, 3))
    assert "(1, 3)" in " ".join(lab.canvas.reading.split())
    assert '">1</span>, predicts +1' in lab.canvas.reading


def test_a_book_changes_rule_labels_and_notation_together(lab):
    lab.click(lab.rule_form().findChild(BookSelector).button)
    books = QApplication.activePopupWidget().findChild(BookTable)
    assert [books.model.index(1, column).data() for column in range(6)] == [
        "Haykin",
        "class −1",
        "η(d − y)x",
        "7",
        "(2, 2)",
        "−6",
    ]
    QTest.mouseClick(
        books.table.viewport(), LEFT, pos=books.table.visualRect(books.model.index(2, 0)).center()
    )
    lab.keys("Right")
    for words in ("p₃ = (1, 1), t = 0", "a = 1 when Wp + b ≥ 0", "a = 1 ≠ t", "W ← W + η(t − a)pᵀ"):
        assert words in lab.words
    lab.set_rule("notation", "Haykin")
    assert "w = (0, 0, 0) − 1×(1, 1, 1) = (−1, −1, −1)" in lab.words
    assert "mixed" in lab.rule_form().findChild(BookSelector).button.text()


def test_at_the_limit_the_card_gives_the_verdict(lab):
    lab.preset("Double moon, d = −4")
    lab.keys("End")
    assert "Stopped at the limit. Epochs: 50. No line separates these points." in lab.words
