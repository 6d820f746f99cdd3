"""The step card, the log and the exports, with a unit for each class."""

import subprocess
import sys

import pytest

from perceptron_app.features.train.words.card import waiting_card
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book
from perceptron_resources.digits import digits

POINTS = [[0, 2], [2, 0], [-1, -1], [0.5, 1.5], [1.5, -0.5]]
THREE = Dataset.of(POINTS, [0, 1, 2, 0, 1], class_names=("a", "b", "c"))
BERKELEY = Dataset.of([[-2, 3, 1]], [2], class_names=("0", "1", "2"))


def show(lab, dataset, settings):
    lab.bench.load_board(Board(dataset=dataset, settings=settings))
    lab.settle()


def test_a_clicked_third_class_is_worked_by_argmax(lab):
    lab.keys("3")
    lab.click_at(1, 4)
    lab.keys("Home")
    lab.click("Step")
    assert "the largest score wins" in lab.words
    lab.pace("Go to the end")
    assert "Converged." in lab.words
    assert "f(x) = argmax" in lab.words
    assert len(lab.log) == lab.bench.frame.run.updates + 1


def test_berkeley_is_written_out_in_two_beats(lab):
    show(lab, BERKELEY, Multiclass(bias=False, w0="-2,2,1, 0,3,4, 1,4,-2"))
    lab.keys("T", "PgDown")
    assert "0×(−2) + 3×3 + 4×1 = ?" in lab.words
    assert "Which class wins?" in lab.words
    assert "13" not in lab.words
    lab.keys("PgDown")
    assert "0×(−2) + 3×3 + 4×1 = 13 wins" in lab.words
    assert "w = (1, 4, −2) + (−2, 3, 1) = (−1, 7, −1)" in lab.words
    assert "w = (0, 3, 4) − (−2, 3, 1) = (2, 0, 3)" in lab.words
    assert lab.log[1] == ["1", "x₁", "(−2, 2, 1)", "(2, 0, 3)", "(−1, 7, −1)"]


def test_a_tie_goes_to_the_first_class_and_the_card_says_so(lab):
    show(lab, THREE, Multiclass())
    lab.keys("Right")
    assert "wins the tie, as the first" in lab.words


@pytest.mark.parametrize(
    ("book", "test", "correction"),
    [
        (Book.LI_HANG, "+1 × (0×0 + 0×2 + 0) = 0 ≤ 0", "w = (0, 0) − (0, 2) = (0, −2)"),
        (Book.HAYKIN, "0×1 + 0×0 + 0×2 = 0 ⇒ −1 ≠ +1", "w = (0, 0, 0) + 2×(1, 0, 2) = (2, 0, 4)"),
        (Book.HAGAN, "0×0 + 0×2 + 0 = 0 ⇒ 1 ≠ 0", "W = (0, 0) − (0, 2) = (0, −2)"),
    ],
)
def test_one_against_all_tests_each_unit_in_the_way_of_the_book(lab, book, test, correction):
    show(lab, THREE, following(Multiclass(multiclass="one-vs-all"), book))
    lab.keys("Right")
    assert test in lab.words
    assert correction in lab.words


def test_class_names_stay_text(lab):
    show(lab, THREE.with_classes(["<b>a", "<i>", "x&lt;"]), Multiclass())
    lab.pace("Go to the end")
    assert all(name in lab.words for name in ("<b>a", "<i>", "x&lt;"))


def test_the_log_of_the_digits_names_the_two_units_that_changed(lab):
    show(lab, digits(), Multiclass(passes=1))
    lab.pace("Go to the end")
    assert lab.log[190] == ["190", "x₇₉₉", "2", "8"]


def test_a_narrow_log_keeps_its_numbers_whole(lab):
    lab.window.resize(1024, 768)
    show(lab, THREE, Multiclass(eta="1.1"))
    lab.pace("Go to the end")
    assert lab.log[3][2:] == ["+  a: (−0.55, 2.75), −1.1\n−  b: (1.65, −1.65), 0"]


def test_start_weights_are_typed_by_class(lab):
    show(lab, THREE, Multiclass())
    lab.set_rule("w0", "1, 2, 3, 4, 5, 6")
    assert [unit.w for unit in lab.bench.frame.run.start] == [(1, 2), (3, 4), (5, 6)]


def test_the_exported_script_ends_on_the_same_weights(lab, tmp_path):
    show(lab, THREE, Multiclass())
    lab.command("The run as a Python script…")
    lab.answer_file_dialog(tmp_path / "run.py")
    printed = subprocess.check_output([sys.executable, tmp_path / "run.py"], text=True)
    assert printed.splitlines()[-3:] == [
        "final class 0 w = -1/2 5/2 b = -1",
        "final class 1 w = 3/2 -3/2 b = 0",
        "final class 2 w = -1 -1 b = 1",
    ]


@pytest.mark.parametrize(
    ("dataset", "settings", "advice"),
    [
        (THREE.taken([]), Multiclass(), "Click the canvas"),
        (THREE.taken([0]), Multiclass(), "tool for b"),
        (THREE.taken([2]), Multiclass(), "tool for a"),
        (THREE, Perceptron(), "choose “Several classes”"),
    ],
)
def test_a_card_without_a_run_says_what_to_do(dataset, settings, advice):
    with pytest.raises(Refusal) as refusal:
        train(dataset, settings)
    assert advice in waiting_card(refusal.value, Board(dataset=dataset, settings=settings))
