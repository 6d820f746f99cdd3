"""Lessons as files: opening, saving, following another editor, and losing nothing."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QUrl

from fonts import need_chinese_font
from lesson_editing import (
    IN_CHINESE,
    TWO_SCENES,
    click_after,
    faults_shown,
    open_lesson,
    text_of,
    type_in,
    wait_for_colour,
    write_picture,
)
from lesson_texts import fence, source_of
from perceptron_app.features.lessons.editing.editor import LessonEditor
from perceptron_app.shell.files.lesson_saving import write_lesson
from perceptron_app.shell.files.recovery import orphans
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.formats.saved import read_document

WITH_FILES = f"## Seen\n\n![](figs/a.png)\n\n## Rows\n\n{fence('table: rows.csv')}"
THEIRS = TWO_SCENES.replace("After", "Theirs")


@pytest.fixture
def week(lab, tmp_path):
    (tmp_path / "week.zh.md").write_text(IN_CHINESE, "utf-8")
    open_lesson(lab, tmp_path / "week.md", TWO_SCENES)
    return tmp_path / "week.md"


@pytest.fixture
def illustrated(lab, tmp_path):
    write_picture(tmp_path / "figs/a.png")
    (tmp_path / "rows.csv").write_text("a,b,y\n1,2,1\n2,1,-1\n")
    open_lesson(lab, tmp_path / "seen.qmd", WITH_FILES)
    return tmp_path / "seen.qmd"


def save_as(lab, path):
    lab.keys("Ctrl+Shift+S")
    lab.answer_file_dialog(path)


def save_by_renaming(path, text):
    (scratch := path.with_name("scratch")).write_text(text, "utf-8")
    path.unlink()
    scratch.rename(path)


def wait(lab, condition):
    lab.qtbot.waitUntil(condition, timeout=60_000)
    lab.settle()


def kept_texts(tmp_path):
    return [read_document(slot.file).lesson.texts["en"] for slot in orphans(tmp_path / "home")]


def test_a_dropped_translation_opens_its_lesson(lab, week):
    lab.keys("Ctrl+N")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(week.with_name("week.zh.md")))])
    lab.window.dialogs.take(data)
    lab.settle()
    assert lab.bench.document.lesson.texts == {"en": TWO_SCENES, "zh": IN_CHINESE}
    assert lab.window.preferences.now.recent[0] == str(week)
    assert not lab.find(LessonEditor).text.canInsertFromMimeData(data)


def test_save_writes_the_text_as_typed_with_its_own_line_ends(lab, tmp_path):
    (path := tmp_path / "week.md").write_bytes(b"## One  \r\n\r\n\tWords")
    editor = open_lesson(lab, path)
    click_after(lab, "Words")
    type_in(lab, "!")
    assert editor.status.text() == "Not saved"
    lab.keys("Ctrl+S")
    assert (path.read_bytes(), editor.status.text()) == (b"## One  \r\n\r\n\tWords!", "Saved")


@pytest.mark.parametrize("name", ["copy.md", "copy.perceptron"])
def test_a_copy_elsewhere_has_every_file_that_the_lesson_uses(lab, illustrated, tmp_path, name):
    (folder := tmp_path / "stick").mkdir()
    save_as(lab, folder / name)
    for used in ("figs/a.png", "rows.csv"):
        (tmp_path / used).unlink()
    type_in(lab, " ")
    lab.keys("Ctrl+S", "Ctrl+N")
    open_lesson(lab, folder / name)
    assert (text_of(lab), faults_shown(lab)) == (" " + WITH_FILES, [])


@pytest.mark.parametrize("other", ["rows.csv", "copy.zh.md"])
def test_saving_elsewhere_replaces_no_other_file(lab, illustrated, tmp_path, other):
    (folder := tmp_path / "stick").mkdir()
    (folder / other).write_text("Another")
    save_as(lab, folder / "copy.md")
    assert f"another {other} is in that folder" in lab.words
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [(other, "Another")]


@pytest.mark.parametrize(
    "source",
    [
        source_of("## A", **{"../../x": "## B"}),
        source_of(fence("table: ../x.csv"), {"../x.csv": b"1"}),
        source_of(fence("table: .profile"), {".profile": b"1"}),
        source_of(fence("table: week.zh.md"), {"week.zh.md": b"1"}),
    ],
)
def test_a_document_cannot_choose_where_its_parts_are_written(tmp_path, source):
    (folder := tmp_path / "a/b").mkdir(parents=True)
    with pytest.raises(Refusal):
        write_lesson(source, None, folder / "week.md", None)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_preset_leaves_the_lesson_saved_but_ones_own_points_are_asked_about(lab, week, tmp_path):
    lab.keys("Ctrl+1")
    lab.preset("AND")
    assert not lab.window.isWindowModified()
    lab.click_at(2, 2)
    lab.keys("Ctrl+S")
    assert "Saved the lesson alone" in lab.words
    lab.keys("Ctrl+4")
    assert lab.find(LessonEditor).status.text() == "Saved"
    lab.keys("Ctrl+Q")
    assert "week holds only the lesson" in lab.words
    lab.click("Save")
    lab.answer_file_dialog(tmp_path / "all")
    saved = read_document(tmp_path / "all.perceptron")
    assert (len(saved.board.dataset), saved.lesson.texts["en"]) == (5, TWO_SCENES)


def test_points_that_are_in_a_saved_scene_need_no_question(lab, week):
    lab.keys("Ctrl+1")
    lab.click_at(5, 1)
    lab.keys("Ctrl+K", "Ctrl+S")
    assert not lab.window.isWindowModified()


def test_unsaved_text_is_recovered_with_its_folder(lab, open_lab, illustrated, tmp_path):
    type_in(lab, " ")
    wait(lab, lambda: bool(lab.window.files._own_copy._slots))
    lab.window.files._own_copy._slots.pop().release()  # As after a crash.
    later = open_lab()
    later.command("Recover unsaved work…")
    later.click("Restore")
    assert (text_of(later), faults_shown(later)) == (" " + WITH_FILES, [])
    later.keys("Ctrl+S")
    assert illustrated.read_text() == " " + WITH_FILES


def test_a_change_in_another_editor_reloads_again_and_again(lab, week):
    for text in (THEIRS, THEIRS + "More\n"):
        save_by_renaming(week, text)
        wait(lab, lambda text=text: text_of(lab) == text)
        editor = lab.find(LessonEditor)
        assert (editor.text.toPlainText(), editor.status.text()) == (text, "Saved")


def test_a_changed_picture_reloads(lab, illustrated, tmp_path):
    wait_for_colour(lab, "#00c800")
    write_picture(tmp_path / "figs/a.png", "#c80000")
    wait_for_colour(lab, "#c80000")


def test_a_changed_translation_joins_unsaved_typing(lab, week):
    type_in(lab, " ")
    save_by_renaming(week.with_name("week.zh.md"), IN_CHINESE + "新")
    lab.keys("Ctrl+S")
    assert lab.bench.document.lesson.texts == {"en": " " + TWO_SCENES, "zh": IN_CHINESE + "新"}
    assert week.read_text() == " " + TWO_SCENES


@pytest.mark.parametrize("answer", ["Keep mine", "Take the file’s"])
@pytest.mark.parametrize("saves_at_once", [False, True])
def test_a_clash_loses_neither_side(lab, week, tmp_path, answer, saves_at_once):
    type_in(lab, "Mine")
    week.write_text(THEIRS)
    if saves_at_once:
        lab.keys("Ctrl+S")
    wait(lab, lambda: "and so have you" in lab.words)
    lab.click(answer)
    lab.keys("Ctrl+S")
    sides = ["Mine" + TWO_SCENES, THEIRS]
    assert [week.read_text(), *kept_texts(tmp_path)] == (sides if answer == "Keep mine" else sides[::-1])


def test_the_version_that_was_left_is_restored_without_losing_the_other(lab, week, tmp_path):
    type_in(lab, "Mine")
    week.write_text(THEIRS)
    wait(lab, lambda: "and so have you" in lab.words)
    lab.click("Take the file’s")
    lab.command("Recover unsaved work…")
    lab.click("Restore")
    lab.keys("Ctrl+S")
    wait(lab, lambda: "and so have you" in lab.words)
    lab.click("Keep mine")
    lab.keys("Ctrl+S")
    assert (week.read_text(), THEIRS in kept_texts(tmp_path)) == ("Mine" + TWO_SCENES, True)


def test_a_reload_leaves_a_playing_lesson_alone(lab, week):
    click_after(lab, "Before")
    lab.keys("F5", "PgDown")
    week.write_text(THEIRS)
    wait(lab, lambda: text_of(lab) == THEIRS)
    assert ("Before After" in lab.words, "Reloaded" in lab.words) == (True, False)


def test_a_lesson_whose_file_has_gone_is_not_saved(lab, week):
    week.unlink()
    wait(lab, lab.window.isWindowModified)
    lab.keys("Ctrl+S")
    assert week.read_text() == TWO_SCENES


def test_a_lesson_opened_while_presenting_plays(lab, tmp_path):
    (tmp_path / "week.md").write_text(TWO_SCENES)
    lab.bench.present(True)
    lab.window.dialogs.open(tmp_path / "week.md")
    lab.settle()
    assert ("First words" in lab.words, lab.visible(LessonEditor)) == (True, [])


def export(*arguments):
    command = [sys.executable, "-m", "perceptron_app", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_the_command_exports_in_the_lessons_only_language_with_its_files(qapp, tmp_path):
    need_chinese_font()
    write_picture(tmp_path / "a.png")
    (tmp_path / "week.qmd").write_text("---\nlang: zh\n---\n\n## 一\n\n![](a.png)\n", "utf-8")
    assert export(tmp_path / "week.qmd", "--export", tmp_path / "week.html").returncode == 0
    assert '<html lang="zh' in (tmp_path / "week.html").read_text("utf-8")


def test_the_command_prints_all_faults_at_once(tmp_path):
    (tmp_path / "week.md").write_text(f"## A\n\n{fence('prest: xor')}\n## B\n\n![](gone.png)\n")
    done = export(tmp_path / "week.md", "--export", tmp_path / "week.pdf")
    assert (done.returncode, "Line 4" in done.stderr, "Line 9" in done.stderr) == (2, True, True)
