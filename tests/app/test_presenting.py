import re

import pytest
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QLabel,
    QLineEdit,
    QPushButton,
    QTabBar,
    QWidget,
)

from perceptron_app import theme
from perceptron_app.controls.chooser import DropButton
from perceptron_app.features.train.panels.points_table import PointsPanel
from perceptron_app.features.train.panels.transport import Transport
from perceptron_app.i18n import tr
from perceptron_app.shell import preferences
from views import every_view


def test_presenting_is_large_and_lean_and_escape_never_quits(lab):
    lab.keys("Right", "F5")
    assert lab.window.isFullScreen()
    assert not lab.visible(Transport)
    assert "Update 1" in lab.words
    lab.keys("M")
    lab.click_at(5, 1)
    lab.drag((5, 1), (5, 2))
    assert lab.points[-1] == (5, 2, 1)
    lab.keys("Esc", "Esc", "Esc")
    assert lab.window.isVisible()
    assert lab.visible(Transport)
    assert theme.fitting_scale(1, 1920, 1080, is_presenting=True) > 2


def test_the_screen_can_be_blanked_and_a_click_only_brings_it_back(lab):
    lab.keys("F5", ".")
    assert lab.window.grab().toImage().pixelColor(200, 200).name() == "#000000"
    lab.keys("PgDown")
    assert lab.window.grab().toImage().pixelColor(200, 200).name() != "#000000"
    assert lab.bench.frame.visit == 0


@pytest.mark.parametrize("focus", ["table", "cell editor", "number field"])
def test_clicker_keys_step_whatever_has_the_focus(lab, focus):
    lab.tab("Rule" if focus == "number field" else "Points")
    if focus == "number field":
        lab.rate_field.setFocus()
    else:
        table = lab.find(PointsPanel).table
        table.setFocus()
        table.setCurrentIndex(table.model().index(0, 1))
        lab.keys(*["F2"] * (focus == "cell editor"))
    lab.keys("PgDown", "PgDown", "PgDown", "PgUp")
    assert "Update 2" in lab.words
    assert not lab.window.isWindowModified()


def test_a_step_in_two_beats(lab):
    lab.keys("T", "PgDown", "PgDown", "PgDown")
    assert "−1 × (3×1 + 3×1 + 1) = ?" in lab.words
    assert (lab.bench.frame.weights, len(lab.log)) == (((3, 3), 1), 2)
    lab.keys("PgDown")
    assert "Update 2" in lab.words
    lab.keys("PgUp")
    assert "Update 1" in lab.words


def test_the_canvas_works_from_the_keyboard(lab):
    lab.keys("[", "Shift+Right", "Shift+Up", "X")
    assert lab.points[2] == (1.5, 1.5, 1)
    lab.keys("A", "X", "P")
    assert lab.bench.board.settings.listed == (4,)
    lab.keys("F1")
    assert "Flip the selected point X" in lab.words


def test_language_theme_and_size_change_without_losing_work(lab):
    lab.click_at(5, 1)
    lab.keys("Right")
    before = lab.bench.document
    lab.command("Dark theme")
    lab.keys("Ctrl++")
    assert theme.current() == theme.Style(theme.DARK, 1.1)
    lab.window.choose_language("zh")
    lab.settle()
    assert ("第 1 次更新" if preferences.has_chinese_font() else "No Chinese font") in lab.words
    assert lab.bench.document == before
    lab.keys("Ctrl+Z")
    assert len(lab.points) == 3


def test_without_a_chinese_font_it_says_so_in_english(open_lab, monkeypatch):
    monkeypatch.setattr(preferences, "has_chinese_font", lambda: False)
    words = open_lab("zh").words
    assert "No Chinese font is installed" in words
    assert "Press Step" in words or "three points" in words


def test_without_animation_the_line_is_there_at_once(lab):
    lab.command("Animation")
    lab.keys("Right", "Right")
    assert lab.canvas.grab().toImage().pixelColor(lab.pixel(-0.7, 0.7)).lightness() < 60


def faults(lab):
    yield from re.findall(r"&\w+;|</\w+>", lab.words)
    for widget in lab.visible(QWidget):
        name = getattr(widget, "text", widget.accessibleName)() or type(widget).__name__
        grows_with_data = name in (tr("Points"), tr("Gram matrix")) and len(lab.points) > 4
        scrolls = isinstance(widget, QAbstractScrollArea) and widget.horizontalScrollBar().maximum()
        if scrolls and not grows_with_data:
            yield f"{name} scrolls sideways"
        is_text = isinstance(widget, QPushButton | QTabBar) or (
            isinstance(widget, QLabel) and not widget.wordWrap()
        )
        if is_text and not isinstance(widget, DropButton) and widget.width() < widget.sizeHint().width() - 2:
            yield f"{name} is squeezed"
        if is_text and not widget.parentWidget().rect().contains(widget.geometry()):
            yield f"{name} sticks out"
        hint = widget.placeholderText() if isinstance(widget, QLineEdit) else ""
        if hint and widget.fontMetrics().horizontalAdvance(hint) > widget.width() - theme.current().px(16):
            yield f"{hint} is cut short"
        if isinstance(widget, DropButton) and widget.text().endswith("…"):
            yield f"{name} is cut short"
        if isinstance(widget, QLineEdit | QTabBar | DropButton) and not widget.accessibleName():
            yield f"{name} has no accessible name"


# 960 × 540 is 1920 × 1080 at a scale factor of 2.
@pytest.mark.parametrize(
    ("size", "code", "magnify"),
    [((1024, 768), "en", 0), ((960, 540), "en", 0), ((1280, 720), "zh", 0), ((1920, 1080), "en", 9)],
)
def test_every_view_fits(open_lab, qtbot, size, code, magnify):
    lab = open_lab(code)
    lab.window.resize(*size)
    qtbot.waitUntil(lambda: theme.current().scale == theme.fitting_scale(1, *size, is_presenting=False))
    lab.keys("End", *["Ctrl++"] * magnify)
    for _ in every_view(lab.bench):
        lab.settle()
        QApplication.processEvents()  # On Windows, a table updates its scroll bars one turn later.
        assert lab.window.size().toTuple() == size
        assert list(faults(lab)) == []


def test_enlarging_for_the_hall_leaves_the_window_as_it_was(lab):
    usual = theme.current().scale
    lab.keys("F5")
    presented = theme.fitting_scale(1, *lab.window.screen().size().toTuple(), is_presenting=True)
    lab.qtbot.waitUntil(lambda: theme.current().scale == presented)
    lab.keys("Ctrl++")
    assert theme.current().scale > presented
    lab.keys("Esc")
    lab.qtbot.waitUntil(lambda: theme.current().scale == usual)


def test_full_screen_chosen_through_the_desktop_stays(lab):
    lab.window.showFullScreen()
    lab.keys("Right")
    assert (lab.window.isFullScreen(), lab.bench.mode.is_presenting) == (True, False)
    lab.keys("F5", "Esc")
    assert (lab.window.isFullScreen(), lab.bench.mode.is_presenting) == (True, False)
