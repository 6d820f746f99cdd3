"""From a course website's zip to its gradebook, in the window."""

import io
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from answer_tables import key_rows
from driver import LEFT
from marking_window import drop, opened, texts
from perceptron_app.export import sheets
from perceptron_app.features.marking.dialog import MarkDialog
from perceptron_app.features.marking.grades import GradesDialog
from perceptron_engine.formats.homework_files import table_files, write_folder
from perceptron_engine.formats.marking_files import decisions_path, read_decisions
from platforms import PHOTO, Canvas, table

PDF = b"%PDF-1.4\n%%EOF\n"
# The made-up class’s photos are only the start of a JPEG.
pytestmark = pytest.mark.qt_log_ignore("JPEG datastream contains no image", extend=True)


class Course:
    def __init__(self, lab, folder, count):
        self.lab, self.platform = lab, Canvas(count)
        self.homework = self.platform.homework()
        write_folder(folder / "set", table_files(self.homework))
        self.set_file = folder / "set" / "for the teacher" / "set.perceptron"
        self.zip = self.platform.write_zip(folder / "submissions.zip", self.homework)
        self.gradebook = folder / "grades.csv"
        self.gradebook.write_bytes(self.platform.gradebook(["3", *[""] * (count - 1)]))
        lab.keys("Ctrl+O")
        lab.answer_file_dialog(self.set_file)

    def add(self, name, content):
        with ZipFile(self.zip, "a") as archive:
            archive.writestr(name, content)

    def mark(self):
        self.dialog = opened(self.lab)
        drop(self.lab, self.dialog, self.zip)
        return self.dialog

    def pick(self, at):
        view = self.dialog.list
        view.scrollTo(index := view.model().index(at, 0))
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
        self.lab.settle()

    def scores(self):
        return [row[2] for row in texts(self.dialog.list)]

    def choose_gradebook(self):
        self.lab.click("Write the grades…")
        self.lab.click("Choose the gradebook…")
        self.lab.answer_file_dialog(self.gradebook)
        grades = self.lab.find(GradesDialog)
        assert not grades.confirm.isEnabled()
        self.lab.choose(grades.column, "HW3 (123456)")
        return grades


@pytest.fixture
def course(lab, tmp_path):
    return Course(lab, tmp_path, 8)


def type_in(lab, text):
    """Where the focus is, and with no wait between the keys."""
    lab.activate()
    for key in text:
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return if key == "\n" else key)
    lab.settle()


def sideways_photo():
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.new("RGB", (4000, 3000), "white").save(file, "JPEG", exif=exif)
    return file.getvalue()


def test_a_class_goes_from_its_zip_to_its_gradebook(lab, tmp_path):
    course = Course(lab, tmp_path, 40)
    dialog = course.dialog = opened(lab)
    lab.click("Open a zip or a table…")
    lab.answer_file_dialog(course.zip)
    assert len(dialog.results) == 40
    assert texts(dialog.list)[1] == ["0021002", "O’Núñez, José", "10", "late · correct"]
    lab.type_into(dialog.full_marks.fields["out_of"], "20")
    lab.click("Mark by eye: 4 left")
    type_in(lab, "16\n7,5\n18/20\n")
    assert course.scores()[4::10] == ["16", "7.5", "18", ""] and dialog.list.currentIndex().row() == 34
    assert dialog.next_by_eye.text() == "Mark by eye: 1 left"
    assert (
        dialog.tally.text()
        == "correct 24 · wrong 8 · to mark by eye 1 · no file 4 · marked by eye 3 · late 4"
    )
    course.pick(3)
    lab.choose(dialog.bar.attempt, "Attempt 1 · score 10")
    lab.type_into(dialog.full_marks.fields["out_of"], "5")
    course.gradebook.write_bytes(course.gradebook.read_bytes().replace(b"10.00", b"20.00"))
    grades = course.choose_gradebook()
    assert grades.maximum.text() == "This column is out of 20, so full marks are 20."
    assert grades.form.fields["out_of"].text() == "20"
    report = grades.report.toPlainText()
    assert "Dunmarrow, Bram (3 → 20)" in report and course.homework.students[34].label in report
    lab.click(grades.confirm)
    lab.answer_file_dialog(tmp_path / "filled.csv")
    expected = ["" if each.score is None else str(20 * each.score) for each in course.platform.people]
    expected[3], expected[4:30:10] = "10", ["16", "7.5", "18"]
    assert (tmp_path / "filled.csv").read_bytes() == course.platform.gradebook(expected).replace(
        b"10.00", b"20.00"
    )
    pages = [page.read_text("utf-8") for page in (tmp_path / "filled feedback").glob("*/feedback.html")]
    assert len(pages) == 35 and sum("7.5 out of 20" in page for page in pages) == 1
    assert "“filled feedback”" in grades.note.text()


def test_decisions_survive_closing_and_can_be_undone(lab, course):
    student = course.homework.students[5]
    course.add("answers.csv", table(course.homework, student))
    dialog = course.mark()
    lab.type_into(dialog.full_marks.fields["out_of"], "4")
    course.pick(8)
    lab.choose(dialog.bar.owner, student.label)
    assert dialog.list.currentIndex().row() == 5
    course.pick(3)
    lab.choose(dialog.bar.attempt, "Attempt 1 · score 2")
    course.pick(4)
    type_in(lab, "1")
    lab.click("Close")
    assert QApplication.activeModalWidget() is None
    dialog = course.mark()
    assert course.scores() == ["4", "4", "2", "2", "1", "4", "3", "4"]
    course.pick(5)
    lab.choose(dialog.bar.owner, "Take it back")
    course.pick(0)
    lab.type_into(dialog.bar.score, "0")
    assert course.scores()[0] == "0"
    lab.type_into(dialog.bar.score, " ")
    assert course.scores() == ["4", "4", "2", "2", "1", "", "3", "4", ""]


def test_a_photo_that_joined_the_wrong_students_table_can_be_taken_back(lab, course):
    course.add("photo.jpg", PHOTO)
    dialog = course.mark()
    course.pick(8)
    lab.choose(dialog.bar.owner, course.homework.students[0].label)
    assert len(dialog.results) == 8 and dialog.list.currentIndex().row() == 0
    lab.choose(dialog.bar.file, "File 2 of 2")
    lab.choose(dialog.bar.owner, "Take it back")
    assert texts(dialog.list)[8] == ["photo.jpg", "", "", "no such student"]


def test_an_unfinished_table_with_a_photo_waits_for_the_eye(lab, course):
    course.add(f"{course.homework.students[2].id}.jpg", sideways_photo())
    dialog = course.mark()
    assert [row[2:] for row in texts(dialog.list)[2:4]] == [
        ["", "to mark by eye · table 5"],
        ["10", "correct · attempt 2 of 2"],
    ]
    lab.click("Mark by eye: 2 left")
    assert dialog.eye.photo.isVisible()
    assert dialog.work.cause.text() == "The table alone would earn 50%. Step 3 is missing."
    type_in(lab, "9\n")
    assert course.scores()[2] == "9"


@pytest.mark.parametrize("text", ["11", "-1", "good", "4/5", "80%"])
def test_a_score_that_is_refused_stays_to_be_corrected(lab, course, text):
    dialog = course.mark()
    lab.type_into(dialog.bar.score, text)
    assert dialog.bar.message.text() == "Type a score from 0 to 10." and dialog.bar.score.text() == text
    assert dialog.list.currentIndex().row() == 0 and course.scores()[0] == "10"


def test_a_photo_stands_upright_beside_its_key(lab, course):
    student = course.homework.students[5]
    course.add(f"{student.id}.jpg", sideways_photo())
    dialog = course.mark()
    course.pick(5)
    assert dialog.eye.photo.isVisible() and dialog.eye.photo.picture.size().toTuple() == (1500, 2000)
    key = key_rows(course.homework.settings, course.homework.dataset(student))
    shown = [[cell.replace("−", "-") for cell in row[2:]] for row in texts(dialog.eye.key)]
    assert shown == [[str(value) for value in row[1:]] for row in key]
    course.pick(7)
    assert dialog.work.table.isVisible()
    lab.choose(dialog.bar.file, "File 2 of 2")
    assert dialog.eye.key.isVisible() and "cannot be shown here" in dialog.eye.message.text()


@pytest.mark.parametrize(("suffix", "content"), [("pdf", PDF), ("pdf", b"<html>1"), ("html", b"<html>1")])
def test_only_a_safe_document_opens_outside_and_only_on_a_click(lab, course, monkeypatch, suffix, content):
    copies = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not copies.append(Path(url.toLocalFile())))
    course.add(f"{course.homework.students[5].id}.{suffix}", content)
    dialog = course.mark()
    course.pick(5)
    assert dialog.eye.key.isVisible() and not copies and dialog.eye.viewer.isVisible() == (content == PDF)
    if content == PDF:
        assert "damaged" in dialog.eye.message.text()
        lab.click("Open in the system’s viewer")
        assert [(each.name, each.read_bytes()) for each in copies] == [("handed-in.pdf", PDF)]
        lab.click("Close")
        assert not copies[0].exists()


@pytest.mark.parametrize(("count", "words"), [(2, ""), (9, "These are the first 6 of 9 pages.")])
def test_a_pdfs_pages_stand_beside_the_key(lab, course, count, words):
    def page(colour):
        return lambda painter, size, style: painter.fillRect(
            0, 0, size.width(), size.height(), QColor(colour)
        )

    content = sheets.pdf([page("red"), *[page("blue")] * (count - 1)], QSize(600, 800))
    course.add(f"{course.homework.students[5].id}.pdf", content)
    eye = course.mark().eye
    course.pick(5)
    picture = eye.photo.picture
    assert eye.key.isVisible() and eye.photo.isVisible() and eye.message.text() == words
    assert [picture.pixelColor(600, y).name() for y in (800, 2400)] == ["#ff0000", "#0000ff"]
    assert round(picture.height() / 1600) == min(count, 6)


def test_scores_that_cannot_be_saved_are_held_until_they_can(lab, course):
    dialog = course.mark()
    decisions_path(course.set_file).mkdir()
    lab.type_into(dialog.bar.score, "9")
    type_in(lab, "8\n")
    assert "not saved yet" in dialog.trouble.text() and course.scores()[:5:4] == ["9", "8"]
    lab.click("Close")
    lab.click("Cancel")
    assert lab.visible(MarkDialog)
    decisions_path(course.set_file).rmdir()
    lab.click("Try again")
    assert not dialog.trouble.isVisible()
    assert sorted(10 * score for score in read_decisions(course.set_file).scores.values()) == [8, 9]


def test_quitting_saves_a_score_that_is_being_typed(lab, course, qtbot):
    course.mark()
    course.pick(4)
    type_in(lab, "6")
    lab.window.close()
    qtbot.waitUntil(lab.window.isHidden)
    assert [10 * score for score in read_decisions(course.set_file).scores.values()] == [6]


def test_neither_the_gradebook_nor_earlier_feedback_is_replaced(lab, course, tmp_path):
    course.mark()
    before, grades = course.gradebook.read_bytes(), course.choose_gradebook()
    lab.click("Choose the gradebook…")
    lab.answer_file_dialog(course.zip)
    assert "submissions.zip" in grades.note.text() and "(3 → 10)" in grades.report.toPlainText()
    lab.click(grades.confirm)
    lab.answer_file_dialog(course.gradebook)
    lab.click("Replace")
    assert "Choose another name" in grades.note.text() and course.gradebook.read_bytes() == before
    (tmp_path / "filled feedback").mkdir()
    lab.click(grades.confirm)
    lab.answer_file_dialog(tmp_path / "filled.csv")
    assert (tmp_path / "filled feedback 2" / "feedback.zip").exists()
