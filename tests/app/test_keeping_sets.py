"""A written set never changes, its roster goes nowhere else, and the dialogs lose nothing unasked."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from answer_tables import key_rows, text_of
from lesson_texts import fence, script_in, source_of
from perceptron_app.features.homework.dialog import HomeworkDialog
from perceptron_app.features.marking.dialog import MarkDialog
from perceptron_app.shell.files.recovery import About, Unsaved, new_slot
from perceptron_app.state.presets import preset
from perceptron_engine.base.progress import unwatched
from perceptron_engine.document.document import Document
from perceptron_engine.formats.homework_files import exercise_board, table_files, write_folder
from perceptron_engine.formats.saved import encode, read_document
from perceptron_engine.formats.storage import fingerprint
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import class_names_for, set_homework

NAME = "Surname"
ROSTER = [Student(id=f"202600{n}", name=f"{NAME} {letter}") for n, letter in enumerate("ABC")]
HOMEWORK = set_homework(Homework(settings=Perceptron(eta="1/2"), seed=77), ROSTER)


@pytest.fixture
def set_file(tmp_path):
    write_folder(tmp_path / "last week", table_files(HOMEWORK))
    return tmp_path / "last week/for the teacher/set.perceptron"


@pytest.fixture
def older(tmp_path):
    """A lecture that carries a set, and a scene of its first exercise."""
    state = Document(board=exercise_board(HOMEWORK, HOMEWORK.students[0]).but(title={}))
    lesson = source_of(fence("document: first.perceptron"), {"first.perceptron": b"".join(encode(state))})
    document = Document(board=preset("xor"), lesson=lesson, homework=HOMEWORK)
    (path := tmp_path / "lecture.perceptron").write_bytes(b"".join(encode(document)))
    return path


def open_file(lab, path):
    lab.keys("Ctrl+O")
    lab.answer_file_dialog(path)


def save_as(lab, path):
    lab.keys("Ctrl+Shift+S")
    lab.answer_file_dialog(path)


def write_set(lab, parent, roster=None):
    lab.command("Set homework…")
    if roster:
        lab.find(HomeworkDialog).roster.setPlainText(roster)
    lab.click("Write the set…")
    lab.answer_file_dialog(parent)


def with_names(folder):
    return [path for path in folder.rglob("*.perceptron") if NAME.encode() in path.read_bytes()]


def wait_for_a_copy(lab, tmp_path):
    lab.qtbot.waitUntil(lambda: any(tmp_path.glob("home/recovery/*/*.perceptron")), timeout=30_000)
    lab.settle()


def test_last_weeks_set_outlives_a_new_set_and_a_save_on_quitting(lab, set_file, tmp_path):
    before = set_file.read_bytes()
    open_file(lab, set_file)
    write_set(lab, tmp_path)
    lab.click_at(5, 1)
    lab.window.close()
    lab.click("Save")
    assert set_file.read_bytes() == before
    lab.answer_file_dialog(tmp_path / "mine")
    assert len(read_document(tmp_path / "mine.perceptron").board.dataset) == 5
    assert {path.name for path in with_names(tmp_path)} == {"set.perceptron"}


@pytest.mark.parametrize("command", ["Save as…", "Save as a practice file…"])
@pytest.mark.parametrize("kind", ["own file", "older document", "newer release"])
def test_nothing_is_written_over_a_set(lab, set_file, older, command, kind):
    target = older if kind == "older document" else set_file
    if kind == "newer release":
        target.write_bytes(target.read_bytes().replace(b'"version": ', b'"version": 9'))
    before = target.read_bytes()
    lab.command(command)
    lab.answer_file_dialog(target)
    lab.click("Replace")
    assert target.read_bytes() == before
    assert f"{target.name} holds a set of homework" in lab.words


def test_a_set_that_took_the_open_files_place_is_not_replaced(lab, set_file, tmp_path):
    save_as(lab, week := tmp_path / "week.perceptron")
    shutil.copy(set_file, week)
    lab.keys("Ctrl+S")
    assert week.read_bytes() == set_file.read_bytes()
    assert "holds a set of homework" in lab.words


@pytest.mark.parametrize("origin", ["set just now", "opened"])
def test_the_roster_is_in_no_document_scene_practice_file_or_copy(lab, set_file, tmp_path, origin):
    if origin == "opened":
        open_file(lab, set_file)
    else:
        write_set(lab, tmp_path, f"{NAME} A\n{NAME} B")
    lab.command("Save as a practice file…")
    lab.answer_file_dialog(tmp_path / "practice")
    lab.command("Practice as one web page…")
    lab.answer_file_dialog(tmp_path / "page")
    lab.keys("Ctrl+K", "Ctrl+1")
    lab.click_at(5, 1)
    lab.preset("XOR")
    wait_for_a_copy(lab, tmp_path)
    assert {path.name for path in with_names(tmp_path)} == {"set.perceptron"}
    save_as(lab, tmp_path / "lecture.md")
    save_as(lab, tmp_path / "lecture.perceptron")
    assert {path.name for path in with_names(tmp_path)} == {"set.perceptron"}
    assert NAME not in (tmp_path / "page.html").read_text("utf-8")
    lab.command("Mark homework…")
    assert lab.find(MarkDialog).problem.isEnabled()


def exported(source, target):
    subprocess.run([sys.executable, "-m", "perceptron_app", source, "--export", target], check=True)
    return target.read_bytes()


def test_the_command_exports_names_only_on_a_sets_sheets(set_file, tmp_path):
    assert NAME.encode() not in exported(set_file, tmp_path / "run.html")
    (older := tmp_path / "older.perceptron").write_bytes(
        b"".join(encode(Document(board=preset("example-2-1"), homework=HOMEWORK)))
    )
    width, height = re.search(
        rb"/MediaBox \[0 0 (\S+) (\S+)\]", exported(older, tmp_path / "run.pdf")
    ).groups()
    assert float(width) > float(height)  # Slides, rather than the class's worksheets.


@pytest.mark.parametrize("way", ["Close the set", "New"])
def test_the_open_set_is_named_on_screen_until_it_is_closed(lab, set_file, way):
    open_file(lab, set_file)
    assert str(Path("last week/for the teacher/set.perceptron")) in lab.words
    assert not lab.window.isWindowModified()
    lab.command(way) if way == "New" else lab.click(way)
    assert "set.perceptron" not in lab.words
    lab.command("Mark homework…")
    assert not lab.find(MarkDialog).problem.isEnabled()


@pytest.mark.parametrize("options", [{"eta": "1/2"}, {"order": "shuffle"}, {"multiclass": "argmax"}], ids=str)
def test_a_latecomer_changes_nobody_whatever_the_canvas_and_the_fields_say(lab, tmp_path, options):
    rule = configured(Perceptron(), options)
    earlier = set_homework(
        HOMEWORK.but(settings=rule, class_names=class_names_for(rule), students=()), ROSTER
    )
    write_folder(tmp_path / "earlier", table_files(earlier))
    open_file(lab, tmp_path / "earlier/for the teacher/set.perceptron")
    lab.preset("XOR")
    lab.command("Set homework…")
    dialog = lab.find(HomeworkDialog)
    lab.type_into(dialog.form.fields["updates"], "6")
    dialog.roster.appendPlainText("2026009\tLate")
    lab.click("Use the open set’s seed, to add a latecomer")
    assert "from the open set" in dialog.rule.text()
    lab.click("Write the set…")
    lab.answer_file_dialog(tmp_path)
    later = read_document(tmp_path / "Homework/for the teacher/set.perceptron").homework
    assert (later.but(students=later.students[:3]), len(later.students)) == (earlier, 4)


def test_an_older_document_keeps_its_set_says_so_and_passes_it_to_no_other_file(lab, older, tmp_path):
    open_file(lab, older)
    assert "lecture.perceptron also holds a set of homework" in lab.words
    assert (len(lab.points), len(script_in(lab.bench.document.lesson).scenes)) == (4, 1)
    assert not lab.window.isWindowModified()
    lab.click_at(2, 2)
    wait_for_a_copy(lab, tmp_path)
    assert with_names(tmp_path) == [older]
    lab.keys("Ctrl+S")
    assert (read_document(older).homework, len(read_document(older).board.dataset)) == (HOMEWORK, 5)
    save_as(lab, tmp_path / "for students")
    lab.keys("Ctrl+S")
    assert with_names(tmp_path) == [older]
    assert "also holds" not in lab.words


@pytest.mark.parametrize("answer", ["Move it to its own file…", "Delete it", "Cancel"])
def test_an_older_document_can_drop_its_set(lab, older, tmp_path, answer):
    open_file(lab, older)
    lab.click("Take the set out…")
    lab.click(answer)
    if answer.startswith("Move"):
        lab.answer_file_dialog(tmp_path / "moved")
    holders = {"Delete it": [], "Cancel": [older]}.get(answer, [tmp_path / "moved.perceptron"])
    assert with_names(tmp_path) == holders
    assert [read_document(path).homework for path in holders] == [HOMEWORK] * len(holders)
    assert len(script_in(read_document(older).lesson).scenes) == 1
    assert ("also holds" in lab.words) == (answer == "Cancel")


def test_a_set_stays_in_its_older_document_if_it_cannot_be_moved(lab, older, set_file):
    open_file(lab, older)
    lab.click("Take the set out…")
    lab.click("Move it to its own file…")
    lab.answer_file_dialog(set_file)
    lab.click("Replace")
    assert read_document(older).homework == HOMEWORK


@pytest.mark.parametrize("kind", ["own file", "older document"])
def test_a_restored_copy_leaves_the_set_in_the_file_that_it_came_from(lab, set_file, older, tmp_path, kind):
    origin, other = set_file if kind == "own file" else older, HOMEWORK.but(seed=1)
    slot, about = new_slot(tmp_path / "home"), About(fingerprint=fingerprint(origin))
    slot.write(Unsaved(Document(board=preset("and"), homework=other), origin, about), unwatched)
    slot.release()
    lab.window.dialogs.offer_recovery()
    lab.click("Restore")
    lab.keys("Ctrl+S")
    assert read_document(origin).homework == HOMEWORK
    assert lab.bench.open_set.homework == other
    assert (read_document(origin).board.dataset == preset("and").dataset) == (kind == "older document")


@pytest.mark.parametrize("way_out", ["Close", "Esc", "quit"])
def test_a_typed_roster_is_asked_about(lab, tmp_path, way_out):
    lab.command("Set homework…")
    dialog = lab.find(HomeworkDialog)
    QTest.keyClicks(dialog.roster, "Student A")
    ways = {"Close": dialog.close, "Esc": lambda: QTest.keyClick(dialog, Qt.Key.Key_Escape)}
    leave = ways.get(way_out, lab.window.close)
    leave()
    lab.click("Cancel")
    assert dialog.isVisible() and dialog.roster.toPlainText() == "Student A"
    leave()
    lab.click("Discard the roster")
    assert not lab.visible(HomeworkDialog)
    assert lab.window.isHidden() == (way_out == "quit")


def test_a_roster_from_a_file_or_a_set_is_not_asked_about_and_typing_comes_back(lab, set_file, tmp_path):
    open_file(lab, set_file)
    lab.command("Set homework…")
    lab.find(HomeworkDialog).close()
    assert QApplication.activeModalWidget() is None
    (tmp_path / "roster.csv").write_text("id,name\n1,Student A\n")
    lab.command("Set homework…")
    dialog = lab.find(HomeworkDialog)
    QTest.keyClicks(dialog.roster, "typed")
    lab.click("Open a roster…")
    lab.answer_file_dialog(tmp_path / "roster.csv")
    dialog.roster.undo()
    assert "typed" in dialog.roster.toPlainText()
    dialog.roster.redo()
    dialog.close()
    assert QApplication.activeModalWidget() is None


@pytest.fixture
def marking(lab, set_file, tmp_path):
    """One table from a folder, and one pasted and given to its student."""
    problems = [(HOMEWORK.settings, HOMEWORK.dataset(student)) for student in HOMEWORK.students]
    first, second, _ = (text_of(*problem, key_rows(*problem)) for problem in problems)
    (folder := tmp_path / "handed in").mkdir()
    (folder / "2026000.csv").write_text(first)
    open_file(lab, set_file)
    lab.command("Mark homework…")
    dialog = lab.find(MarkDialog)
    lab.click("Choose a folder…")
    lab.answer_file_dialog(folder)
    QApplication.clipboard().setText(second)
    lab.click("Paste")
    lab.choose(dialog.bar.owner, HOMEWORK.students[1].label)
    assert dialog.tally.text() == "correct 2 · no file 1"
    return dialog


@pytest.mark.parametrize("way_out", ["Close", "quit", "another folder"])
def test_unsaved_marking_is_asked_about_and_saved_first(lab, marking, tmp_path, way_out):
    (tmp_path / "other").mkdir()

    def choose_another():
        lab.click("Choose a folder…")
        lab.answer_file_dialog(tmp_path / "other")

    leave = {"Close": marking.close, "quit": lab.window.close}.get(way_out, choose_another)
    leave()
    lab.click("Cancel")
    assert marking.tally.text() == "correct 2 · no file 1"
    leave()
    lab.click("Save…")
    lab.answer_file_dialog(tmp_path / "results.csv")
    assert (tmp_path / "results.csv").read_text("utf-8").count("correct") == 2
    assert bool(lab.visible(MarkDialog)) == (way_out == "another folder")
    assert lab.window.isHidden() == (way_out == "quit")


def test_tables_of_a_set_that_come_one_at_a_time_add_up(lab, set_file, tmp_path):
    problems = [(HOMEWORK.settings, HOMEWORK.dataset(student)) for student in HOMEWORK.students]
    first, second, third = (text_of(*problem, key_rows(*problem)) for problem in problems)
    (tmp_path / "2026001.csv").write_text(second)
    (folder := tmp_path / "handed in").mkdir()
    (folder / "2026002.csv").write_text(third)
    open_file(lab, set_file)
    lab.command("Mark homework…")
    dialog = lab.find(MarkDialog)
    QApplication.clipboard().setText(first)
    lab.click("Paste")
    lab.choose(dialog.bar.owner, HOMEWORK.students[0].label)
    lab.click("Open a zip or a table…")
    lab.answer_file_dialog(tmp_path / "2026001.csv")
    assert dialog.tally.text() == "correct 2 · no file 1"
    lab.click("Choose a folder…")
    lab.answer_file_dialog(folder)
    assert dialog.tally.text() == "correct 3"


def test_marking_stays_open_if_its_results_cannot_be_written(lab, marking, tmp_path):
    marking._save(tmp_path / "unplugged/results.csv", marking.accept)
    lab.settle()
    assert "could not be written" in marking.note.text()
    marking.close()
    lab.click("Don’t save")
    assert not lab.visible(MarkDialog)


def test_saved_marking_and_a_lone_table_for_the_canvas_close_at_once(lab, marking, tmp_path):
    lab.click("Save the results…")
    lab.answer_file_dialog(tmp_path / "results.csv")
    marking.close()
    assert QApplication.activeModalWidget() is None
    lab.click("Close the set")
    lab.command("Mark homework…")
    QApplication.clipboard().setText("1,3,3,1\n")
    lab.click("Paste")
    lab.find(MarkDialog).close()
    assert QApplication.activeModalWidget() is None
