"""Practice in the real window, by keys and clicks."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabBar

from lesson_texts import script_in
from perceptron_app.controls.text_view import FittedText
from perceptron_app.controls.timeline import Timeline
from perceptron_app.features.lessons.take_home.run_scenes import key_numbers
from perceptron_app.features.practice.card import ExerciseDialog, PracticeCard
from perceptron_app.features.train.canvas import Canvas
from perceptron_app.features.train.compare import compare_with
from perceptron_app.features.train.panels.book_selector import BookTable
from perceptron_app.features.train.panels.weight_log import WeightLogPanel
from perceptron_app.features.train.pictures import shown_pictures
from perceptron_app.features.train.tabs import shown_tab
from perceptron_app.state.computations import NO_OVERLAYS, shown_overlays
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.view import Layer
from perceptron_engine.formats.saved import read_document
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book

EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
PAIR = Dataset.of([[1, 2], [-1, 0]], [1, -1])
THREE = Dataset.of([[0, 2], [2, 0], [-1, -1]], [0, 1, 2], class_names=("a", "b", "c"))


def begin(lab, settings=None, points=EXAMPLE):
    lab.bench.load_example(Board(settings=settings or Perceptron(), dataset=points))
    lab.settle()
    lab.activate()
    lab.click("Let me try")


def press(lab, typing):
    """Types wherever the focus is. A bar stands for Enter, and a slash only parts the visits."""
    for character in typing.replace(" / ", ""):
        QApplication.processEvents()
        lab.activate()
        if character == "|":
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        else:
            QTest.keyClick(QApplication.focusWidget(), character)
    lab.settle()


def test_a_student_works_with_hints_and_gets_a_result(lab):
    begin(lab)
    press(lab, "0|n")
    assert "The score is exactly 0" in lab.words
    lab.click("A mistake")
    press(lab, "3|")
    assert "w needs 2 numbers, like 1, -2." in lab.words
    press(lab, ", 3|0|")
    assert "b must be corrected too" in lab.words
    assert len(lab.log) == 1
    press(lab, "5|")
    press(lab, "2/2|")
    assert "Visit 2" in lab.words
    assert "Well done" in lab.words
    lab.click("Skip")
    assert "w·x + b = 3×4 + 3×3 + 1 = 22" in lab.words
    press(lab, "|n")
    lab.click("Finish")
    assert "Right at the first try: 2 of 5 · Skipped: 1" in lab.words
    assert "Errors by kind: tie rule 1 · bias 1" in lab.words
    lab.click("Start again")
    assert "Visit 1" in lab.words
    assert "first try" not in lab.words
    lab.keys("Ctrl+Z")
    assert "2 of 5" in lab.words


@pytest.mark.parametrize(
    ("settings", "points", "typing", "steps"),
    [
        (Perceptron(), PAIR, "0|y(1,2)T|1| / 0|y2 2|0| / 6|n / -2|n", 10),
        (following(Perceptron(), Book.HAYKIN), PAIR, "0|y[2 2 4]'| / 0|n / 12|n / 0|n", 9),
        (following(Perceptron(eta="1/3"), Book.HAGAN), PAIR, "0|n / 0|y1/3 0|-1/3| / 0|n / -2/3|n", 9),
        (Perceptron(bias=False), PAIR, "0|y1 2| / -1|n / 5|n / -1|n", 9),
        (Perceptron(absolute=True, w0=(-7, 0)), PAIR, "-7|y2|-5 4|2| / 7|y4|-1 4|-2| / 5|n / -1|n", 12),
        (Perceptron(form="dual"), PAIR, "5 -1|-1 1|0|y1|1| / 0|y1|0| / 6|n / -2|n / 2 2|", 12),
        (KernelPerceptron(), PAIR, "36 0|0 4|0|y1|1| / 1|y1|0| / 36|n / -4|n", 11),
        (Perceptron(form="batch"), PAIR, "0|0|1 2|2 2|0|2 2|0| / 6|-2|0|", 6),
        (
            Multiclass(),
            THREE,
            "0|0|0|a / 0|0|0|a2 0|1|-2 0|-1| / 1|-1|0|a-1 -1|1|-1 1|-2| / "
            "0|1|-1|b-1 3|-1|2 -2|0| / -3|4|-1|b / -3|0|3|c / 5|-4|-1|a / -3|4|-1|b / -3|0|3|c",
            24,
        ),
        (
            Multiclass(multiclass="one-vs-all"),
            PAIR,
            "0|0|yy1 2|1|-1 -2|-1| / 0|0|yy-2 -2|0|2 2|0| / -6|6|nn / 2|-2|nn",
            16,
        ),
    ],
)
def test_each_form_is_worked_to_its_end_by_keyboard(lab, settings, points, typing, steps):
    begin(lab, settings, points)
    press(lab, typing)
    assert f"Finished Right at the first try: {steps} of {steps} No errors." in lab.words
    assert "Converged" in lab.words
    assert Layer.SHADING in lab.bench.board.shown_layers


def test_nothing_runs_ahead_of_the_student(lab):
    bench = lab.bench
    bench.load_example(
        Board(settings=Perceptron(form="dual", pocket=True, average=True, vote=True), dataset=EXAMPLE)
    )
    compare_with(bench, bench.board.settings.but(form="primal"))
    lab.settle()
    lab.keys("End")
    bench.look(panel="proofs", pictures=("weight-space",), layers=tuple(Layer))
    lab.command("Practice")
    press(lab, "18 21 6|21 25 7|6 7 2|0|y1|1|")
    for key in ("End", "Home", "End", "PgUp", "PgDown"):
        lab.keys(key)
        assert bench.frame.visit <= 2
        assert not re.search(r"of 18|wrong|Average|w =", lab.words)
    timeline = lab.find(Timeline)
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(timeline.width() - 1, 5))
    bench.playback.set_speed(1000)
    lab.click("Play")
    lab.qtbot.waitUntil(lambda: not bench.playback.is_playing)
    assert (bench.frame.visit, bench.frame.is_testing) == (2, True)
    assert lab.practice.attempt.skipped == 0
    assert ["Log", "Points", "Rule"] in [
        [bar.tabText(i) for i in range(bar.count()) if bar.isTabVisible(i)] for bar in lab.visible(QTabBar)
    ]
    assert lab.find(WeightLogPanel).model.keys == ["update", "points", "tested", "alpha", "b"]
    assert len(lab.log) == 2
    assert bench.board.shown_layers == {Layer.GRID, Layer.NAMES, Layer.PREVIOUS, Layer.HULLS}
    assert shown_pictures(bench.board) == ["plane"]
    assert shown_overlays(bench)._replace(hulls=None) == NO_OVERLAYS
    assert "Dual" not in lab.words
    QTest.mouseMove(lab.find(Canvas).surface, lab.pixel(4, 3))
    assert lab.canvas.reading == ""
    assert key_numbers(bench) == ""
    books = BookTable(bench)
    assert [books.model.item(0, column) for column in (3, 4, 5)] == [None] * 3
    offered = [action.text() for action in lab.window.menus.commands if action.isEnabled()]
    assert not [text for text in offered if text.startswith(("The run as", "The weight log", "Its answer"))]
    lab.click("Leave")
    assert (bench.frame.visit, bench.frame.is_testing) == (1, False)
    assert shown_tab(bench.board).id == "proofs"


def test_going_back_shows_the_work_and_scores_nothing_twice(lab):
    begin(lab)
    press(lab, "0|y3 3|1|")
    record = lab.practice.attempt
    lab.keys("Left")
    assert "w = (0, 0) + 1×(3, 3) = (3, 3)" in lab.words
    assert lab.find(PracticeCard).answers is None
    press(lab, "y|")
    assert lab.practice.attempt == record
    assert "What is the score?" in lab.words


def test_undo_takes_back_no_answer_but_brings_back_a_record(lab):
    begin(lab)
    lab.bench.edit_board(lab.bench.board.with_settings(Perceptron(pocket=True)))
    lab.settle()
    press(lab, "0|y3 3|1|22|")
    record = lab.practice.attempt
    lab.click_at(0, 5)
    assert "Practice starts afresh" in lab.words
    assert lab.practice.attempt.steps == 0
    lab.keys("Ctrl+Z")
    assert lab.practice.attempt == record
    lab.keys("Ctrl+Z")
    assert not lab.bench.board.settings.pocket
    assert lab.practice.attempt == record
    press(lab, "n")
    assert "Visit 3" in lab.words


def test_a_saved_document_reopens_in_mid_question(lab, tmp_path):
    begin(lab)
    assert not lab.window.isWindowModified()
    press(lab, "0|y3 3|0|")
    assert lab.window.isWindowModified()
    lab.command("Save as…")
    lab.answer_file_dialog(tmp_path / "mine.perceptron")
    assert not lab.window.isWindowModified()
    lab.command("New")
    assert not lab.practice.is_on
    lab.window.dialogs.open(tmp_path / "mine.perceptron")
    lab.settle()
    assert lab.find(PracticeCard).answers.texts == ("3 3", "0")
    assert "b must be corrected too" in lab.words
    lab.type_into(lab.find(PracticeCard).answers.fields[1], "1")
    assert "Right at the first try: 2 of 3" in lab.words


def test_the_record_is_in_the_recovery_copy(lab):
    begin(lab)
    press(lab, "0|y3")

    def copied():
        files = lab.window.files.home.rglob("*.perceptron")
        return [read_document(file).board.practice for file in files] == [lab.practice.attempt]

    lab.qtbot.waitUntil(lambda: not lab.bench.worker.jobs and copied())


def test_a_practice_file_opens_at_its_start(lab, tmp_path):
    begin(lab, Perceptron(form="dual"))
    lab.keys("PgDown", "PgDown")
    lab.click("Leave")
    lab.keys("End")
    lab.command("Save as a practice file…")
    lab.answer_file_dialog(tmp_path / "task.perceptron")
    lab.window.files.start(read_document(tmp_path / "task.perceptron"))
    lab.settle()
    assert "Work out the matrix" in lab.words
    assert lab.practice.attempt.steps == 0


def test_practice_goes_on_while_presenting(lab):
    begin(lab)
    press(lab, "0|y3 ")
    lab.keys("F5")
    press(lab, "3|1|")
    lab.keys("PgDown")
    assert "= 22" in lab.words


def test_a_scene_holds_no_record(lab):
    begin(lab)
    press(lab, "0|")
    lab.command("Add the current state as a scene")
    assert script_in(lab.bench.document.lesson).scenes[0].state.board.practice is None


def test_a_large_batch_says_why_it_cannot_be_practised(lab):
    begin(lab, Perceptron(form="batch"), Dataset.of([[n, 1] for n in range(14)], [1, -1] * 7))
    assert "scores all 14 points at every step" in lab.words
    assert not lab.bench.board.is_asking


def test_a_new_exercise_keeps_the_form_and_rate_and_has_its_sheets(lab, tmp_path):
    lab.bench.load(Document(board=Board(settings=Perceptron(form="dual", eta="1/2"), dataset=EXAMPLE)))
    lab.command("New exercise…")
    lab.type_into(lab.find(ExerciseDialog).form.fields["updates"], "6")
    assert lab.bench.frame.run.updates == 6
    assert lab.bench.board.settings == Perceptron(form="dual", eta="1/2")
    assert "Gram matrix" in lab.words
    for command, name in (("A worksheet as PDF…", "sheet.pdf"), ("Its answer key as PDF…", "key.pdf")):
        lab.command(command)
        lab.answer_file_dialog(tmp_path / name)
        lab.command("Practice")
    sheet, key = ((tmp_path / name).read_bytes() for name in ("sheet.pdf", "key.pdf"))
    assert re.search(rb"/MediaBox \[0 0 59[56]\S* 842", sheet)
    assert key != sheet


def test_the_result_shows_when_practice_began_on_the_proofs_tab(lab):
    lab.tab("Proofs")
    lab.command("Practice")
    press(lab, "0|")
    lab.click("Finish")
    assert "Right at the first try: 1 of 1" in lab.words


def test_a_run_that_repeats_ends_and_says_so(lab):
    begin(lab, Perceptron(), Dataset.of([[1, 0], [1, 0]], [1, -1]))
    press(lab, "0|y1 0|1| / 2|y0 0|0|")
    assert "Right at the first try: 6 of 6" in lab.words
    assert "this run never ends" in lab.words


def test_each_field_has_its_caption_beside_it(lab):
    begin(lab, Multiclass(), THREE)
    answers = lab.find(PracticeCard).answers
    captions = answers.findChildren(FittedText)
    assert [caption.text()[-2:] for caption in captions] == ["a:", "b:", "c:"]
    for caption, field in zip(captions, answers.fields, strict=True):
        assert caption.geometry().right() < field.geometry().left()
