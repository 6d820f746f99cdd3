"""Problems from other courses, entered as a student would."""

from fractions import Fraction

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_app.features.importing.dialog import ImportDialog
from perceptron_app.features.practice.card import PracticeCard
from perceptron_app.features.train.canvas_area import VerdictButton
from perceptron_app.features.train.panels.points_table import PointsPanel
from perceptron_engine.document.board import Board
from perceptron_engine.teaching.by_hand import with_start_line


def enter(lab, *points):
    lab.bench.edit_board(Board())
    lab.tab("Points")
    for point in points:
        lab.type_into(lab.find(PointsPanel).entry, point)


def answer(lab, *texts):
    for field, text in zip(lab.find(PracticeCard).answers.fields, texts, strict=True):
        lab.type_into(field, text)


def test_a_typed_threshold_gives_negnevitskys_table(lab):
    enter(lab, "(0, 0), 0", "[0, 1], 0", "（１，０），０", "【1，1】 1")
    for key, value in (
        ("fixed_bias", "0.2"),
        ("w0", "0.3, -0.1"),
        ("eta", "0.1"),
        ("tie", "The positive class"),
    ):
        lab.set_rule(key, value)
    run = lab.bench.run.current
    assert (run.updates, run.epochs, run.final) == (6, 5, ((Fraction(1, 10),) * 2, Fraction(-1, 5)))
    lab.keys("Right")
    assert "− 0.2" in lab.words and "b stays" in lab.words
    lab.set_rule("fixed_bias", "")
    assert (lab.bench.board.settings.bias, lab.bench.board.settings.start_b) == (True, 0)


def test_a_learner_that_cannot_keep_the_threshold_says_so(lab):
    told = []
    lab.bench.told.connect(told.append)
    lab.set_rule("fixed_bias", "0.2")
    lab.set_rule("learner", "Adaline")
    assert (lab.bench.board.settings.fixed_bias, told) == (Fraction(-1, 5), [])
    lab.set_rule("learner", "Kernel perceptron")
    assert lab.bench.board.settings.bias and "b learns again" in told[-1]


def test_a_first_point_in_brackets_sets_the_features_for_zuradas_example(lab):
    enter(lab, "[1 -2 0 -1]ᵀ, -1", "[0 1.5 -0.5 -1]ᵀ, -1", "[-1 1 0.5 -1]ᵀ, 1")
    for key, value in (("bias", False), ("w0", "[1 -1 0 0.5]"), ("eta", "0.2"), ("passes", "1")):
        lab.set_rule(key, value)
    assert [10 * w for w in lab.bench.run.current.final.w] == [6, -4, 1, 5]


def test_a_table_of_one_row_opens_and_trains(lab, tmp_path):
    (tmp_path / "one.csv").write_text("0,1,1\n")
    lab.window.dialogs.open(tmp_path / "one.csv")
    lab.settle()
    assert lab.visible(ImportDialog)
    lab.keys("Return")
    assert lab.points == [(0, 1, 1)] and lab.bench.run.current.updates == 1


def test_a_fixed_bias_shows_no_verdict_for_a_free_one(lab):
    assert lab.verdict.text() == "Separable"
    lab.set_rule("fixed_bias", "-1")
    assert not lab.visible(VerdictButton)
    lab.tab("Proofs")
    assert "No proof for a fixed bias" in lab.words and "Separable" not in lab.words
    lab.tab("Log")
    lab.view("Labellings")
    assert "do not apply to a fixed bias" in lab.words


def test_fausetts_book_offers_only_its_own_theta(lab):
    lab.preset("Fausett, AND")
    fields = lab.rule_form().fields
    assert fields["threshold"].text() == "0.2" and fields["fixed_bias"].isHidden()


def test_a_dragged_line_keeps_a_fixed_bias(lab):
    lab.preset("Negnevitsky, AND")
    settings, plane = lab.bench.board.settings, lab.bench.plane
    moved = with_start_line(settings, plane, (2, 0), (0, 1))
    assert (moved.w0, moved.start_b) == ((Fraction(1, 10), Fraction(1, 5)), Fraction(-1, 5))
    assert with_start_line(settings, plane, (1, 1), (2, 2)) == settings


def test_one_point_asks_for_the_other_class_and_takes_a_step(lab):
    enter(lab)
    lab.click_at(1, 2)
    assert "Choose the tool for −1" in lab.words and not lab.visible(VerdictButton)
    assert lab.bench.frame.updates == 0
    lab.keys("Right")
    assert lab.bench.frame.weights == ((1, 2), 1)


def test_a_listed_order_repeats_once_it_names_each_point(lab):
    lab.set_rule("order", "As listed")
    lab.set_rule("listed", "3, 1")
    lab.set_rule("repeat", True)
    assert "leaves out point 2" in lab.words
    lab.set_rule("listed", "3, 1, 2")
    lab.set_rule("repeat", True)
    run = lab.bench.run.current
    assert [int(run.visited(visit)[0]) + 1 for visit in range(1, 7)] == [3, 1, 2, 3, 1, 2]


@pytest.mark.parametrize(
    ("text", "point"), [("(5, 6)", (5, 6, 1)), ("[5, 6], -1", (5, 6, -1)), ("(5)", (5, 3, 1))]
)
def test_a_cell_takes_a_whole_point_in_brackets(lab, text, point):
    lab.tab("Points")
    model = lab.find(PointsPanel).model
    assert model.setData(model.index(0, 1), text)
    assert lab.points[0] == point


def test_practice_opens_in_front_of_the_rules_settings(lab):
    lab.rule_form()
    lab.command("Practice")
    assert QApplication.focusWidget() is lab.find(PracticeCard).answers.fields[0]


def test_practice_takes_the_focus_and_names_the_wrong_weight_at_the_second_try(lab):
    enter(lab, "(3, 4), +1")
    lab.click("Let me try")
    QTest.keyClicks(QApplication.focusWidget(), "0")
    lab.keys("Return", "Y")
    answer(lab, "3, 7", "1")
    assert "Check w" in lab.words and "second weight" not in lab.words
    lab.type_into(lab.find(PracticeCard).answers.fields[0], "3, 8")
    assert "The second weight is wrong." in lab.words


def test_clearing_the_canvas_keeps_the_settings_that_the_user_chose(lab):
    board = lab.bench.board
    chosen = board.settings.but(eta="0.1", w0=("0.3", "-0.1"), passes=1)
    lab.bench.edit_board(board.with_settings(chosen.but(order="listed", listed=(3, 1, 2), repeat=True)))
    lab.keys("Ctrl+L")
    assert (lab.points, lab.bench.board.settings) == ([], chosen)
    lab.preset("Negnevitsky, AND")
    lab.keys("Ctrl+L")
    assert (lab.bench.board.settings.eta, lab.bench.board.settings.fixed_bias) == (1, None)
