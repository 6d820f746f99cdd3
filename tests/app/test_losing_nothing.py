"""Slow saves, other writers, lessons, and locks that cannot be judged."""

import os
import shutil
from fractions import Fraction

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from perceptron_app.shell.files.dialogs import RecoveryDialog
from perceptron_app.shell.files.recovery import Unsaved, new_slot, orphans, thin_out
from perceptron_app.state.presets import preset
from perceptron_engine.base.progress import unwatched
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import encode, read_document
from plain_lesson import PLAIN_SCRIPT

THEIRS = b"".join(encode(Document(board=preset("xor"))))


def size(path):
    return len(read_document(path).board.dataset)


def save_as(lab, path):
    lab.keys("Ctrl+Shift+S")
    lab.answer_file_dialog(path)


def copies(tmp_path):
    return [read_document(path).board for path in tmp_path.glob("home/recovery/*/*.perceptron")]


def wait_for_a_copy(lab, tmp_path):
    lab.qtbot.waitUntil(lambda: any(tmp_path.glob("home/recovery/*/*.perceptron")), timeout=30_000)
    lab.settle()


@pytest.fixture
def week(tmp_path):
    return tmp_path / "week.perceptron"


@pytest.mark.parametrize("swap", ["new", "preset"])
def test_a_slow_save_neither_names_the_next_document_nor_yields_to_its_save(lab, disk, week, tmp_path, swap):
    disk.clear()
    save_as(lab, week)
    lab.command("New") if swap == "new" else lab.preset("XOR")
    lab.click_at(2, 2)
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "next")
    disk.set()
    lab.settle()
    lab.keys("Ctrl+S")
    assert (size(week), size(tmp_path / "next.perceptron")) == (3, len(lab.points))
    assert lab.window.windowTitle().startswith("next")


@pytest.mark.parametrize("command", ["New", "Quit"])
def test_an_edit_made_during_the_save_before_leaving_is_asked_about(lab, disk, week, command):
    save_as(lab, week)
    lab.click_at(5, 1)
    disk.clear()
    lab.command(command)
    lab.click("Save")
    lab.click_at(5, 2)
    disk.set()
    lab.settle()
    assert len(lab.points) == 5
    lab.click("Save")
    assert size(week) == 5


def test_a_slow_open_gives_way_to_new(lab, disk, week, tmp_path):
    week.write_bytes(THEIRS)
    disk.clear()
    save_as(lab, tmp_path / "slow")
    lab.window.dialogs.open(week)
    lab.command("New")
    disk.set()
    lab.settle()
    assert (lab.points, lab.window.files.path) == ([], None)


def test_reopening_the_file_after_saving_its_changes_shows_them(lab, week):
    save_as(lab, week)
    lab.click_at(5, 1)
    lab.window.dialogs.open(week)
    lab.settle()
    lab.click("Save")
    assert (len(lab.points), lab.window.isWindowModified()) == (4, False)


def test_redo_does_not_bring_other_points_under_the_files_name(lab, week):
    save_as(lab, week)
    lab.preset("XOR")
    lab.keys("Ctrl+Z", "Ctrl+Shift+Z")
    assert lab.window.windowTitle().startswith("Untitled")


@pytest.mark.parametrize("answer", ["Cancel", "Replace", "Save as…"])
def test_a_file_changed_by_someone_else_is_only_replaced_on_request(lab, week, tmp_path, answer):
    save_as(lab, week)
    week.write_bytes(THEIRS)
    lab.keys("Ctrl+S")
    (question,) = [each for each in lab.visible(QLabel) if "has changed week.perceptron" in each.text()]
    assert question.height() >= question.heightForWidth(question.width())
    lab.click(answer)
    if answer == "Save as…":
        lab.answer_file_dialog(tmp_path / "mine")
        assert size(tmp_path / "mine.perceptron") == 3
    assert (week.read_bytes() == THEIRS) == (answer != "Replace")
    assert lab.window.isWindowModified() == (answer == "Cancel")


def test_a_file_created_during_a_slow_save_stays(lab, disk, week):
    disk.clear()
    save_as(lab, week)
    week.write_bytes(THEIRS)
    disk.set()
    lab.settle()
    lab.click("Cancel")
    assert week.read_bytes() == THEIRS


@pytest.mark.parametrize("mishap", [os.utime, os.remove])
def test_a_touched_or_deleted_file_is_saved_without_a_question(lab, week, mishap):
    save_as(lab, week)
    mishap(week)
    lab.click_at(5, 1)
    lab.keys("Ctrl+S")
    assert size(week) == 4


def test_recovery_is_offered_once_presenting_ends(open_lab, tmp_path):
    crashing = open_lab()
    crashing.click_at(5, 1)
    wait_for_a_copy(crashing, tmp_path)
    (folder,) = tmp_path.glob("home/recovery/*/")
    shutil.copytree(folder, folder.with_name("crashed"))
    lab = open_lab()
    lab.keys("F5")
    lab.window.dialogs.offer_recovery()
    lab.keys("PgDown")
    assert "never saved" not in lab.words
    lab.keys("Esc")
    lab.click("Restore")
    assert len(lab.bench.board.dataset) == 4
    assert "never saved" not in lab.words


@pytest.mark.parametrize("has_changed", [False, True])
def test_a_restored_copy_knows_whether_its_file_has_changed(open_lab, week, tmp_path, has_changed):
    crashing = open_lab()
    save_as(crashing, week)
    crashing.click_at(5, 1)
    wait_for_a_copy(crashing, tmp_path)
    (folder,) = tmp_path.glob("home/recovery/*/")
    shutil.copytree(folder, folder.with_name("crashed"))
    if has_changed:
        week.write_bytes(THEIRS)
    lab = open_lab()
    lab.window.dialogs.offer_recovery()
    lab.click("Restore")
    lab.keys("Ctrl+S")
    assert ("has changed week.perceptron" in lab.words) == has_changed
    assert (week.read_bytes() == THEIRS) == has_changed


@pytest.mark.parametrize("way_out", ["End lesson", "back", "scene", "preset", "New", "Quit", "crash"])
def test_a_point_added_in_a_lesson_is_kept_without_a_question(open_lab, tmp_path, way_out):
    lab = open_lab()
    lab.lesson.start(PLAIN_SCRIPT, 4)
    lab.keys("E")
    lab.click_at(0, 4)
    dataset = lab.bench.board.dataset
    ways = {
        "back": lambda: lab.keys("E"),
        "scene": lambda: lab.lesson.start(lab.bench.mode.lesson.script, 5),
        "preset": lambda: lab.preset("XOR"),
        "crash": lambda: wait_for_a_copy(lab, tmp_path),
    }
    ways.get(way_out, lambda: lab.command(way_out))()
    lab.settle()
    assert QApplication.activeModalWidget() is None
    assert dataset in [board.dataset for board in copies(tmp_path)]
    if way_out == "Quit":
        lab.qtbot.waitUntil(lab.window.isHidden)
        lab = open_lab()
        lab.window.dialogs.offer_recovery()
        assert lab.visible(RecoveryDialog) == []
    assert ("kept under File > Recover unsaved work" in lab.words) == (way_out != "crash")


def test_playing_a_lesson_and_looking_at_presets_in_it_leaves_no_copy(lab, tmp_path):
    lab.lesson.start(PLAIN_SCRIPT, 4)
    lab.keys(*["PgDown"] * 8, "E")
    lab.preset("AND")
    lab.preset("XOR")
    lab.command("End lesson")
    assert copies(tmp_path) == []


def test_a_pasted_table_and_a_changed_rate_outlive_the_presets_after_them(lab, tmp_path):
    QApplication.clipboard().setText("1,2,1\n3,4,-1\n")
    lab.keys("Ctrl+V")
    lab.click("Open")
    lab.preset("XOR")
    lab.bench.edit_board(lab.bench.board.with_settings(lab.bench.board.settings.but(eta=Fraction(7))))
    lab.preset("AND")
    lab.window.close()
    assert sorted((len(board.dataset), board.settings.eta) for board in copies(tmp_path)) == [(2, 1), (4, 7)]


def test_a_preset_asks_nothing_during_a_presentation(lab, week, tmp_path):
    save_as(lab, week)
    lab.click_at(5, 1)
    dataset = lab.bench.board.dataset
    lab.keys("F5")
    lab.bench.load_example(preset("xor"))
    lab.settle()
    assert QApplication.activeModalWidget() is None
    assert dataset in [board.dataset for board in copies(tmp_path)]


@pytest.mark.parametrize("name", ["out.csv", "unplugged/out.csv"])
def test_quitting_waits_for_an_export_and_is_called_off_if_it_fails(lab, disk, tmp_path, name):
    disk.clear()
    lab.window.files.export(tmp_path / name, lambda progress: disk.wait() and [b"whole"])
    lab.window.close()
    assert "will close when" in lab.words
    disk.set()
    lab.settle()
    if name == "out.csv":
        lab.qtbot.waitUntil(lab.window.isHidden)
        assert (tmp_path / name).read_bytes() == b"whole"
    else:
        lab.qtbot.wait(200)
        assert "out.csv could not be written" in lab.words
        assert "Unknown error" not in lab.words


@pytest.mark.parametrize("answer", ["Restore", "Discard"])
@pytest.mark.parametrize("lock", ["empty", "corrupt", "other computer", "cloned computer"])
def test_a_copy_whose_window_may_be_alive_is_offered_and_left_whole(lab, tmp_path, lock, answer):
    slot = new_slot(tmp_path / "home")
    slot.write(Unsaved(Document(board=preset("xor"))), unwatched)
    lock_file = slot.folder.with_suffix(".lock")
    machine = lock_file.read_bytes().split(b"\n")[3]
    slot.release()
    content = {
        "empty": b"",
        "corrupt": b"\xff\x00junk",
        "other computer": b"4321\npython\nhall\n0123\n4567\n",
        "cloned computer": b"4321\npython\nhall\n" + machine + b"\n4567\n",
    }[lock]
    lock_file.write_bytes(content)
    lab.window.dialogs.offer_recovery()
    assert "another computer" in lab.words
    lab.click(answer)
    assert len(lab.points) == (4 if answer == "Restore" else 3)
    assert (size(slot.file), lock_file.read_bytes()) == (4, content)
    assert orphans(tmp_path / "home") == []


def test_recent_quiet_copies_stay_however_many_follow(tmp_path):
    for _ in range(23):
        slot = new_slot(tmp_path)
        slot.write(Unsaved(Document()), unwatched)
        slot.make_quiet()
        slot.release()
    thin_out(tmp_path)
    assert len(orphans(tmp_path)) == 23


@pytest.mark.parametrize("field", ["test", "rival"])
def test_test_points_and_a_rival_outlive_a_preset(lab, tmp_path, field):
    board = lab.bench.board
    work = {"test": board.test_or_empty.added([7, 7], 1), "rival": board.settings.but(eta=Fraction(7))}[field]
    lab.bench.edit_board(board.but(**{field: work}))
    lab.preset("XOR")
    assert [getattr(board, field) for board in copies(tmp_path)] == [work]


def test_a_saved_lessons_own_points_outlive_a_preset_and_a_save(lab, week, tmp_path):
    lab.keys("Ctrl+K", "Ctrl+1")
    lab.click_at(5, 1)
    dataset = lab.bench.board.dataset
    save_as(lab, week)
    lab.preset("XOR")
    lab.keys("Ctrl+S")
    lab.window.close()
    assert [board.dataset for board in copies(tmp_path)] == [dataset]


def test_a_practice_file_never_replaces_the_open_document(lab, week):
    lab.keys("Ctrl+K", "Ctrl+1")
    save_as(lab, week)
    lab.command("Save as a practice file…")
    lab.answer_file_dialog(week)
    lab.click("Replace")
    assert read_document(week).lesson == lab.bench.document.lesson is not None
    assert "week.perceptron is the open document" in lab.words
