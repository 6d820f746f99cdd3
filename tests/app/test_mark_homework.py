import csv
import threading
from random import Random

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from answer_tables import key_rows, text_of
from driver import LEFT
from marking_window import drop, opened, texts
from naive import naive_solution
from perceptron_app.controls.activity import Activity
from perceptron_app.features.sheets.paper import papers_of
from perceptron_engine.formats.homework_files import table_files, write_folder
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import set_homework
from perceptron_engine.teaching.marking import markers
from perceptron_engine.teaching.roster import numbered

SLIPPED = "point\tw\tb\nx1\t(3, 3)\t1\nx3\t(2, 2)\t1\nx3\t(1, 1)\t0\n"


def paste(lab, text):
    QApplication.clipboard().setText(text)
    lab.click("Paste")


@pytest.fixture
def handed_in(lab, tmp_path):
    """A set of three is open. One answer is correct, one stops too soon, and one is missing."""
    students = [Student(id="001", name="<b>Student 1</b>"), Student(id="002", name="=2"), Student(id="003")]
    homework = set_homework(Homework(), students)
    write_folder(tmp_path / "set", table_files(homework))
    lab.keys("Ctrl+O")
    lab.answer_file_dialog(tmp_path / "set" / "for the teacher" / "set.perceptron")
    (folder := tmp_path / "handed in").mkdir()
    for student, last in zip(homework.students, (4, 2), strict=False):
        problem = (homework.settings, homework.dataset(student))
        (folder / f"{student.id}.csv").write_text(text_of(*problem, key_rows(*problem)[:last]))
    (folder / "photo.png").write_bytes(b"\x89PNG")
    return folder


def test_a_pasted_table_shows_the_right_step_under_the_wrong_one(lab):
    dialog, document = opened(lab), lab.bench.document
    assert "point, w1, w2, b" in dialog.work.cause.text() and not dialog.save.isEnabled()
    QApplication.clipboard().setText(SLIPPED)
    lab.keys("Ctrl+V")
    assert dialog.work.verdict.text() == "Step 2 is the first that is wrong."
    assert "The later steps follow correctly from it." in dialog.work.cause.text()
    assert texts(dialog.work.table)[1:4] == [
        ["2", "x₃", "2", "2", "1", "✗ bias"],
        ["", "x₃", "2", "2", "0", "← should be"],
        ["3", "x₃", "1", "1", "0", "✓"],
    ]
    assert not dialog.list.isVisible() and lab.bench.document == document


def test_the_order_can_be_required(lab):
    dialog = opened(lab)
    paste(lab, "2,4,3,1\n")
    assert dialog.work.verdict.text() == "Step 2 is missing."
    lab.choose(dialog.order, "The rule’s own order")
    assert "x₁ comes next." in dialog.work.cause.text()


@pytest.mark.parametrize("any_order", [True, False])
@pytest.mark.parametrize("order", ["first-mistake", "shuffle"])
def test_a_set_is_marked_in_the_order_of_its_sheets(lab, tmp_path, order, any_order):
    plan = Homework(settings=Perceptron(order=order), any_order=any_order)
    homework = set_homework(plan, numbered(8).students)
    assert {paper.takes_any_order for paper in papers_of(homework)} == {any_order}
    write_folder(tmp_path / "set", table_files(homework))
    lab.keys("Ctrl+O")
    lab.answer_file_dialog(tmp_path / "set" / "for the teacher" / "set.perceptron")
    lines, random = ["student,point,w1,w2,b"], Random(1)
    for student in homework.students:
        rows = naive_solution(homework, student, random)
        lines += ["{},{},{w1},{w2},{b}".format(student.id, point, **values) for point, values in rows]
    dialog = opened(lab)
    paste(lab, "\n".join([*lines, "# 1,9,9,9"]))
    assert (dialog.tally.text() == "correct 8") == any_order
    assert texts(dialog.list)[0][-1].endswith("part unmarked")
    assert f"not marked: {len(lines) + 1}." in dialog.work.cause.text()


def test_a_file_that_cannot_be_read_says_why(lab, tmp_path):
    (path := tmp_path / "answers.csv").write_text("point,w1,w2,b\n1,1,1,3-Jan\n")
    dialog = opened(lab)
    lab.click("Open a zip or a table…")
    lab.answer_file_dialog(path)
    assert "is a date" in dialog.work.cause.text()


def test_a_folder_is_listed_shown_and_saved(lab, handed_in, tmp_path):
    dialog = opened(lab)
    lab.click("Choose a folder…")
    lab.answer_file_dialog(handed_in)
    assert texts(dialog.list) == [
        ["001", "<b>Student 1</b>", "10", "correct"],
        ["002", "=2", "5", "step 3: stopped too soon"],
        ["003", "", "", "no file"],
        ["photo.png", "", "", "no such student"],
    ]
    second = dialog.list.visualRect(dialog.list.model().index(1, 0)).center()
    QTest.mouseClick(dialog.list.viewport(), LEFT, pos=second)
    assert dialog.work.verdict.text() == "Step 3 is missing."
    lab.click("Save the results…")
    lab.answer_file_dialog(tmp_path / "results.csv")
    saved = list(csv.reader((tmp_path / "results.csv").read_text("utf-8-sig").splitlines()))
    assert saved[2][:5] == ["'002", "'=2", "wrong", "3", "stopped too soon"]
    assert dialog.note.text() == "Exported results.csv."


def test_a_table_with_no_id_is_marked_for_the_chosen_student(lab, handed_in):
    dialog = opened(lab)
    paste(lab, (handed_in / "001.csv").read_text())
    assert dialog.work.verdict.text() == "No such student"
    lab.choose(dialog.problem, "001 <b>Student 1</b>")
    assert dialog.work.verdict.text() == "Every step is correct."


def test_dropped_files_are_marked(lab, handed_in):
    dialog = opened(lab)
    drop(lab, dialog, handed_in / "002.csv")
    assert dialog.work.verdict.text() == "Step 3 is missing."
    drop(lab, dialog, handed_in / "001.csv", handed_in / "002.csv")
    assert dialog.tally.text() == "correct 1 · wrong 1 · no file 1"


def test_marking_can_be_cancelled(lab, handed_in, monkeypatch, qtbot):
    is_ready, read = threading.Event(), markers.tables_in_file
    monkeypatch.setattr(markers, "tables_in_file", lambda *given: is_ready.wait(30) and read(*given))
    monkeypatch.setattr(lab, "is_stalled", lambda topic: topic == "marking")
    dialog = opened(lab)
    drop(lab, dialog, handed_in)
    cancel = dialog.findChild(Activity).cancel
    qtbot.waitUntil(cancel.isVisible)
    lab.click(cancel)
    is_ready.set()
    assert dialog.work.verdict.text() == "Cancelled before it finished." and not dialog.results
