"""Teach > Set homework, by clicks."""

import re
import shutil
import subprocess
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_app.controls.activity import Activity
from perceptron_app.features.homework import request
from perceptron_app.features.homework.dialog import HomeworkDialog
from perceptron_engine.formats.saved import read_document
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.teaching.homework import Homework
from perceptron_engine.teaching.homework_setting import set_homework
from perceptron_engine.teaching.roster import numbered


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "desk").mkdir()
    return tmp_path / "desk"


def opened(lab, **fields):
    lab.command("Set homework…")
    dialog = lab.find(HomeworkDialog)
    for key, text in fields.items():
        lab.type_into(dialog.form.fields[key], text)
    return dialog


def write(lab, desk):
    lab.click("Write the set…")
    lab.answer_file_dialog(desk)


def page_count(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_one_action_writes_the_set_in_the_current_rule(lab, desk, tmp_path):
    rule = Perceptron(form="dual", eta="1/3")
    lab.bench.edit_board(lab.bench.board.but(settings=rule))
    (tmp_path / "roster.csv").write_text(
        "Autumn\nid,name\n0021001,<b>Student A\n0021002,Student B\n", "utf-16"
    )
    dialog = opened(lab, updates="5")
    assert "Dual · η = 1/3" in dialog.rule.text()
    lab.click("Open a roster…")
    lab.answer_file_dialog(tmp_path / "roster.csv")
    assert "exercises: 2" in dialog.note.text()
    assert "Autumn" in dialog.note.text()
    assert dialog.preview.sheet is not None
    assert not dialog.form.fields["count"].isVisible()
    write(lab, desk)

    assert sorted(path.relative_to(desk / "Homework").as_posix() for path in desk.rglob("*.*")) == [
        "for students/0021001 _b_Student A.csv",
        "for students/0021001 _b_Student A.pdf",
        "for students/0021002 Student B.csv",
        "for students/0021002 Student B.pdf",
        "for the teacher/answers of the class.csv",
        "for the teacher/keys.pdf",
        "for the teacher/set.perceptron",
        "for the teacher/summary.csv",
        "for the teacher/worksheets.pdf",
    ]
    homework = lab.bench.open_set.homework
    assert (homework.settings, homework.updates) == (rule, 5)
    assert read_document(desk / "Homework/for the teacher/set.perceptron").homework == homework
    assert page_count(desk / "Homework/for the teacher/worksheets.pdf") == 2


def test_the_set_is_open_for_marking_and_is_no_change_to_the_document(lab, desk):
    document = lab.bench.document
    opened(lab, count="2")
    write(lab, desk)
    assert (lab.bench.document, lab.window.files.is_modified) == (document, False)
    assert read_document(lab.bench.open_set.path).homework == lab.bench.open_set.homework


def test_a_folder_that_cannot_be_written_is_reported_and_keeps_the_choices(lab, desk):
    dialog = opened(lab, count="2", seed="5")
    dialog._write(desk / "unplugged")
    lab.settle()
    assert "could not be written" in dialog.note.text()
    assert lab.bench.open_set is None
    write(lab, desk)
    assert lab.bench.open_set.homework.seed == 5


def test_a_latecomer_gets_a_new_folder_and_changes_nobody(lab, desk):
    dialog = opened(lab, seed="9")
    QApplication.clipboard().setText("Student A\nStudent A")
    QTest.keyClick(dialog.roster, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    write(lab, desk)
    dialog = opened(lab)
    lab.click("Use the open set’s seed, to add a latecomer")
    QTest.keyClick(dialog.roster, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(dialog.roster, "Student C")
    write(lab, desk)
    first, second = (
        read_document(desk / name / "for the teacher/set.perceptron").homework.students
        for name in ("Homework", "Homework 2")
    )
    assert [student.label for student in second] == ["1 Student A", "2 Student A", "3 Student C"]
    assert second[:2] == first


MOODLE = """Identifier,Full name,Email address,Status,Grade
Participant 657703,Bram Dunmarrow,bdunma11@example.org,No submission,85.00
Participant 657711,Bram Dunmarrow,bdunma12@example.org,No submission,72.50
Participant 657725,Ilse Varnholt,ivarnh3@example.org,No submission,91.00
"""
HEADING = {"course": "<b>ML {201}", "title": "Homework 3 & more", "due": "5 October, 23:59"}


def write_for_moodle(lab, desk):
    (desk.parent / "grades.csv").write_text(MOODLE)
    dialog = opened(lab)
    for key, text in HEADING.items():
        lab.type_into(dialog.heading.fields[key], text)
    lab.click("Open a roster…")
    lab.answer_file_dialog(desk.parent / "grades.csv")
    shown = dialog.roster.toPlainText(), dialog.note.text()
    write(lab, desk)
    return shown


def test_identifiers_and_the_heading_are_shown_saved_and_kept_for_a_latecomer(lab, desk):
    listed, note = write_for_moodle(lab, desk)
    assert listed.splitlines()[3] == "3\tIlse Varnholt\t657725\tivarnh3@example.org"
    assert "kept: 1 | Bram Dunmarrow | 657703 | bdunma11@example.org." in note
    first = read_document(lab.bench.open_set.path).homework
    assert first.students[1].identifiers == ("657711", "bdunma12@example.org")
    assert {key: getattr(first, key) for key in HEADING} == HEADING

    dialog = opened(lab)
    assert [dialog.heading.fields[key].text() for key in HEADING] == [HEADING["course"], "", ""]
    lab.click("Use the open set’s seed, to add a latecomer")
    QTest.keyClick(dialog.roster, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(dialog.roster, "Student C")
    write(lab, desk)
    second = lab.bench.open_set.homework
    assert second.but(students=second.students[:3]) == first and second.students[3].label == "4 Student C"


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_a_students_own_sheet_has_the_heading_and_nobody_else(lab, desk):
    write_for_moodle(lab, desk)
    own = desk / "Homework/for students/2 Bram Dunmarrow (bdunma12@example_org).pdf"
    text = subprocess.run(["pdftotext", own, "-"], capture_output=True, encoding="utf-8").stdout
    text = " ".join(text.split())
    x1, x2, _ = lab.bench.open_set.homework.students[1].points[0]
    for part in (*HEADING.values(), "(bdunma12@example.org)", f"({x1}, {x2})".replace("-", "−")):
        assert part in text
    assert page_count(own) == 1 and "bdunma11" not in text and "Varnholt" not in text


def test_exercises_kept_from_the_preview_are_those_of_the_seed(lab, desk):
    opened(lab, seed="5", updates="3", count="4")
    write(lab, desk)
    assert lab.bench.open_set.homework == set_homework(Homework(seed=5, updates=3), numbered(4).students)


def test_a_title_that_does_not_fit_a_sheet_is_refused(lab):
    dialog = opened(lab)
    lab.type_into(dialog.heading.fields["title"], "x" * 81)
    assert "up to 80 characters" in lab.words and not dialog.heading.commit()


def test_practice_files_open_in_practice_and_hold_one_exercise(lab, desk):
    lab.click(opened(lab, count="2").form.fields["with_practice"])
    write(lab, desk)
    homework, path = lab.bench.open_set.homework, desk / "Homework/practice files/2.perceptron"
    assert read_document(path).homework is None
    lab.window.files.open(path, lambda proceed: proceed())
    lab.settle()
    assert lab.bench.mode.is_practising
    assert lab.bench.board.dataset == homework.dataset(homework.students[1])


def test_a_rule_on_floats_is_refused(lab):
    lab.bench.edit_board(lab.bench.board.but(settings=Adaline()))
    dialog = opened(lab)
    assert "rounded numbers" in dialog.note.text()
    assert not dialog.confirm.isEnabled()


def test_cancelling_leaves_nothing(lab, desk, qtbot, monkeypatch):
    may_go_on, papers_pdf = threading.Event(), request.papers_pdf

    def slowly(*arguments):
        may_go_on.wait(20)
        return papers_pdf(*arguments)

    monkeypatch.setattr(request, "papers_pdf", slowly)
    monkeypatch.setattr(lab, "is_stalled", lambda topic: topic.startswith("export"))
    dialog = opened(lab, count="2")
    write(lab, desk)
    cancel = dialog.findChild(Activity).cancel
    qtbot.waitUntil(lambda: cancel.isVisible() and any(desk.iterdir()))
    lab.click(cancel)
    may_go_on.set()
    qtbot.waitUntil(lambda: not any(desk.iterdir()))
    assert lab.bench.open_set is None
    assert dialog.confirm.isEnabled()
