import os
import subprocess
import sys
import textwrap

import pytest
from PySide6.QtWidgets import QApplication, QPushButton

from perceptron_app.shell.files.dialogs import RecoveryDialog
from perceptron_app.shell.files.recovery import Unsaved, new_slot, thin_out
from perceptron_engine.base.progress import unwatched
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import read_document
from perceptron_engine.formats.storage import write_atomically


def python(program, *arguments):
    return subprocess.run(
        [sys.executable, "-c", textwrap.dedent(program), *map(str, arguments)], capture_output=True, text=True
    )


def test_a_saved_lecture_reopens_on_the_same_step(open_lab, tmp_path):
    lab = open_lab()
    lab.click_at(5, 1)
    lab.keys("Right", "Right", "Right")
    assert lab.window.isWindowModified()
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "week 2.1")
    assert not lab.window.isWindowModified()
    assert lab.window.windowTitle().startswith("week 2.1")

    later = open_lab()
    assert later.window.preferences.now.recent == (str(tmp_path / "week 2.1.perceptron"),)
    later.keys("Ctrl+O")
    later.answer_file_dialog(tmp_path / "week 2.1.perceptron")
    assert (later.bench.document, later.log, later.words) == (lab.bench.document, lab.log, lab.words)


def test_saving_takes_what_is_being_typed(lab, tmp_path):
    field = lab.rate_field
    field.setFocus()
    field.insert("5")
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "typed")
    assert read_document(tmp_path / "typed.perceptron").board.settings.eta == 51


def test_closing_asks_first_and_saves_before_it_goes(lab, tmp_path):
    lab.click_at(5, 1)
    lab.window.close()
    lab.click("Cancel")
    assert lab.window.isVisible()
    lab.window.close()
    lab.click("Save")
    lab.answer_file_dialog(tmp_path / "kept")
    assert not lab.window.isVisible()
    assert len(read_document(tmp_path / "kept.perceptron").board.dataset) == 4


def test_stepping_and_browsing_presets_are_no_work(lab):
    lab.keys("Right")
    lab.preset("XOR")
    assert not lab.window.isWindowModified()
    lab.click_at(2, 2)
    assert lab.window.isWindowModified()


def test_an_existing_file_is_only_replaced_on_request(lab, tmp_path):
    (tmp_path / "old.perceptron").write_text("precious")
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "old")
    lab.click("Cancel")
    assert (tmp_path / "old.perceptron").read_text() == "precious"


@pytest.mark.parametrize(
    ("text", "words"), [('{"format": "perceptron-lab", "version": 99}', "newer"), ("{", "damaged")]
)
def test_a_bad_document_is_refused_by_name_and_changes_nothing(lab, tmp_path, text, words):
    lab.click_at(5, 1)
    before, path = lab.bench.document, tmp_path / "bad.perceptron"
    path.write_text(text)
    lab.window.dialogs.open(path)
    lab.settle()
    assert "bad.perceptron" in lab.words
    assert words in lab.words
    assert lab.bench.document == before


def test_the_work_of_two_crashed_windows_is_offered_and_a_live_windows_is_not(open_lab, qtbot, tmp_path):
    crash = """
        import os, sys
        from pathlib import Path
        from PySide6.QtWidgets import QApplication
        from perceptron_app.shell.window import Window
        application, home = QApplication([]), Path(sys.argv[1])
        windows = [Window(home), Window(home)]
        for height, window in zip((7, 8), windows):
            board = window.bench.board
            window.bench.edit_board(board.with_points(board.dataset.added([0, height], 1)))
        while len(list(home.glob("recovery/*/*.perceptron"))) < 3:
            application.processEvents()
        os._exit(1)
    """
    live = open_lab()
    live.click_at(5, 1)
    qtbot.waitUntil(lambda: bool(list(tmp_path.glob("home/recovery/*/*.perceptron"))), timeout=30_000)
    assert python(crash, tmp_path / "home").stderr == ""
    heights = set()
    for left in (2, 1):
        lab = open_lab()
        lab.window.dialogs.offer_recovery()
        buttons = [b for b in lab.find(RecoveryDialog).findChildren(QPushButton) if b.text() == "Restore"]
        assert len(buttons) == left
        lab.click(buttons[0])
        assert lab.window.isWindowModified()
        heights.add(lab.points[-1][1])
    assert heights == {7, 8}


def test_a_clean_exit_leaves_nothing_to_recover(lab, qtbot, tmp_path):
    lab.click_at(5, 1)
    qtbot.waitUntil(lambda: bool(list(tmp_path.glob("home/recovery/*/*.perceptron"))), timeout=30_000)
    lab.window.close()
    lab.click("Don’t save")
    assert list(tmp_path.glob("home/recovery/*")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("mishap", ["full disk", "kill"])
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, mishap):
    path = tmp_path / "lecture.perceptron"
    write_atomically(path, [b"old"])
    program = """
        import os, resource, signal, sys
        from pathlib import Path
        from perceptron_engine.formats.storage import write_atomically
        def pieces():
            yield b"new" * 5000
            if sys.argv[2] == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            yield b"more" * 2000
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
        write_atomically(Path(sys.argv[1]), pieces())
    """
    done = python(program, path, mishap)
    assert (
        done.returncode == -9 if mishap == "kill" else "could not be written (File too large)" in done.stderr
    )
    assert path.read_bytes() == b"old"


def test_damaged_preferences_mean_the_defaults(open_lab, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "preferences.json").write_bytes(b'{"recent": 7, \xff')
    assert open_lab().window.preferences.now.recent == ()


def test_a_save_that_fails_keeps_the_window_and_the_mark(lab, tmp_path):
    (tmp_path / "stick").mkdir()
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "stick" / "week")
    (tmp_path / "stick").rename(tmp_path / "unplugged")
    lab.click_at(5, 1)
    lab.window.close()
    lab.click("Save")
    assert "week.perceptron could not be written" in lab.words
    assert lab.window.isVisible()
    assert lab.window.isWindowModified()


def test_other_points_never_get_saved_over_the_open_file(lab, tmp_path):
    lab.click_at(5, 1)
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "week")
    lab.preset("XOR")
    assert lab.window.windowTitle().startswith("Untitled")
    lab.keys("Ctrl+Z")
    assert lab.window.windowTitle().startswith("week")
    QApplication.clipboard().setText("1,2,1\n3,4,-1\n")
    lab.keys("Ctrl+V")
    lab.click("Open")
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "pasted")
    assert len(read_document(tmp_path / "week.perceptron").board.dataset) == 4


@pytest.mark.parametrize(
    ("answer", "in_file", "on_canvas", "is_modified"),
    [("Save", 5, 24, False), ("Don’t save", 3, 24, False), ("Cancel", 3, 5, True)],
)
def test_a_preset_asks_about_the_open_files_changes(lab, tmp_path, answer, in_file, on_canvas, is_modified):
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "week")
    lab.click_at(5, 1)
    lab.click_at(5, 2)
    lab.preset("Wide margin")
    assert "Save the changes to week?" in lab.words
    assert len(lab.points) == 5
    lab.click(answer)
    assert len(read_document(tmp_path / "week.perceptron").board.dataset) == in_file
    assert (len(lab.points), lab.window.isWindowModified()) == (on_canvas, is_modified)
    assert lab.window.windowTitle().startswith("week" if answer == "Cancel" else "Untitled")


def offered(lab):
    return [
        b
        for dialog in lab.visible(RecoveryDialog)
        for b in dialog.findChildren(QPushButton)
        if b.text() == "Restore"
    ]


def test_own_points_that_a_preset_replaces_outlive_the_window(open_lab, tmp_path):
    lab = open_lab()
    lab.click_at(5, 1)
    own = lab.points
    lab.preset("XOR")
    assert "Your changes are kept" in lab.words
    lab.preset("AND")
    lab.click_at(2, 2)
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "other")
    lab.window.close()

    later = open_lab()
    later.window.dialogs.offer_recovery()
    assert offered(later) == []
    later.command("Recover unsaved work…")
    (restore,) = offered(later)
    later.click(restore)
    assert (later.points, later.window.isWindowModified()) == (own, True)


def test_a_lessons_own_points_are_kept_when_a_preset_takes_their_place(lab):
    lab.keys("Ctrl+K", "Ctrl+1")
    lab.preset("XOR")
    assert "Your changes" not in lab.words
    lab.click_at(2, 2)
    lab.preset("AND")
    lab.command("Recover unsaved work…")
    assert len(offered(lab)) == 1


def test_only_the_twenty_newest_quiet_copies_stay(tmp_path):
    slots = [new_slot(tmp_path) for _ in range(23)]
    for age, slot in enumerate(slots):
        slot.write(Unsaved(Document()), unwatched)
        if age != 22:
            slot.make_quiet()
        os.utime(slot.file, (1e9 - age, 1e9 - age))
        slot.release()
    thin_out(tmp_path)
    assert [age for age, slot in enumerate(slots) if not slot.file.exists()] == [20, 21]
