"""The menu bar: its roles on macOS, and the commands that stand for the Train page's menus."""

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from perceptron_app.controls import dialogs
from perceptron_app.features.train.panels.weight_log import WeightLogPanel
from perceptron_app.state.workbench import Tool
from perceptron_engine.document.view import Layer
from perceptron_engine.runs.timeline import Unit

ROLE = QAction.MenuRole


@pytest.mark.parametrize("language", ["en", "zh"])
def test_macos_is_left_to_guess_only_copy_and_paste(open_lab, language):
    menus = open_lab(language).window.menus
    for menu in menus.named.values():
        menu.aboutToShow.emit()
    actions = [
        action for menu in menus.named.values() for action in menu.actions() if not action.isSeparator()
    ]
    special = [(a.menuRole(), a.shortcut().toString()) for a in actions if a.menuRole() is not ROLE.NoRole]
    assert special == [
        (ROLE.QuitRole, "Ctrl+Q"),
        (ROLE.TextHeuristicRole, "Ctrl+C"),
        (ROLE.TextHeuristicRole, "Ctrl+V"),
        (ROLE.AboutRole, ""),
    ]


def test_copy_takes_the_cell_in_a_table_and_else_the_plot(lab):
    clipboard = QApplication.clipboard()
    lab.keys("Right", "Ctrl+C")
    assert not clipboard.image().isNull()
    table = lab.find(WeightLogPanel).table
    table.setFocus()
    table.setCurrentIndex(table.model().index(1, 3))
    lab.keys("Ctrl+C")
    assert clipboard.text() == "(3, 3)"
    clipboard.clear()


def test_presenting_needs_no_function_key(lab):
    lab.keys("Ctrl+Return")
    assert lab.window.isFullScreen()


@pytest.mark.parametrize(("typed", "is_asked"), [("week.perceptron", False), ("week", True)])
def test_after_a_panel_that_asks_only_another_name_is_asked_about(
    lab, tmp_path, monkeypatch, typed, is_asked
):
    monkeypatch.setattr(dialogs, "panel_asks_to_replace", lambda: True)
    path = tmp_path / "week.perceptron"
    path.write_text("old")
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / typed)
    assert ("Replace it?" in lab.words, path.read_bytes() == b"old") == (is_asked, is_asked)


def test_tools_pace_and_marks_are_commands(lab):
    for text in ("Brush", "Snap 1", "Step by epoch", "30 steps/s", "Convex hulls"):
        lab.command(text)
    bench, board = lab.bench, lab.bench.board
    assert (bench.tool, board.view.snap, board.cursor.stride) == (Tool.BRUSH, 1, Unit.EPOCH)
    assert (bench.playback.speed, Layer.HULLS in board.shown_layers) == (30, True)
    lab.keys("Ctrl+R")
    enabled = {action.text() for action in lab.window.menus.commands if action.isEnabled()}
    assert enabled.isdisjoint({"Step by epoch", "The widest-margin line"})
