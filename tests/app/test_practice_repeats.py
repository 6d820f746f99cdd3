"""Double clicks and repeated keys in the window's practice. They go to the QWindow, as real ones do."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.practice import Attempt
from perceptron_engine.rules.classes import Multiclass

# One against all asks yes or no twice running, as its second and third questions.
BOARD = Board(dataset=Dataset.of([[1, 2], [-1, 0]], [1, -1]), settings=Multiclass(multiclass="one-vs-all"))
AT_SCORES = Attempt()
AT_FIRST_TEST, AT_SECOND_TEST = (Attempt(question=number, steps=1, right=1) for number in (1, 2))
AT_WORKING = Attempt(steps=1, skipped=1, is_shown=True)
FINISHED = Attempt(steps=1, right=1, is_finished=True)


def after(lab, attempt, act):
    lab.bench.edit_board(BOARD.with_practice(attempt))
    lab.settle()
    lab.activate()
    act()
    lab.settle()
    assert lab.bench.board.practice != attempt
    assert QApplication.activeModalWidget() is None
    return lab.bench.board


def click(lab, text, times, pause):
    (button,) = [each for each in lab.visible(QPushButton) if each.text().strip("◀▶▾ ") == text]
    window, place = lab.window.windowHandle(), button.mapTo(lab.window, button.rect().center())
    for count in range(times):
        for half, delay in ((QTest.mousePress, pause if count else 1000), (QTest.mouseRelease, 1)):
            half(window, Qt.MouseButton.LeftButton, pos=place, delay=delay)
        lab.settle()


@pytest.mark.parametrize(
    ("attempt", "text"),
    [
        (AT_FIRST_TEST, "A mistake"),
        (AT_FIRST_TEST, "Skip"),
        (AT_SCORES, "Skip"),
        (AT_WORKING, "Step"),
        (AT_WORKING, "Go on"),
        (AT_FIRST_TEST, "Finish"),
        (FINISHED, "Start again"),
    ],
)
def test_two_or_three_quick_clicks_do_what_one_does(lab, attempt, text):
    once = after(lab, attempt, lambda: click(lab, text, 1, 0))
    for times in (2, 3):
        assert after(lab, attempt, lambda n=times: click(lab, text, n, 100)) == once


def test_a_second_click_counts_after_a_moment(lab):
    assert after(lab, AT_FIRST_TEST, lambda: click(lab, "A mistake", 2, 600)).practice.right == 3


@pytest.mark.parametrize(
    ("attempt", "key", "text"),
    [
        (AT_FIRST_TEST, Qt.Key.Key_Y, "y"),
        (AT_SECOND_TEST, Qt.Key.Key_Y, "y"),
        (AT_SCORES, Qt.Key.Key_PageDown, ""),
        (AT_WORKING, Qt.Key.Key_Return, "\r"),
    ],
)
def test_a_held_key_does_what_one_stroke_does(lab, attempt, key, text):
    def hold(repeats):
        window = lab.window.windowHandle()
        QTest.keyPress(window, key)
        for _ in range(repeats):
            lab.settle()
            offer, press = (
                QKeyEvent(kind, key, Qt.KeyboardModifier.NoModifier, text, True)
                for kind in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
            )
            offer.ignore()
            QApplication.sendEvent(window, offer)
            assert offer.isAccepted()  # So no shortcut gets it.
            QApplication.sendEvent(window, press)
        QTest.keyRelease(window, key)

    assert after(lab, attempt, lambda: hold(3)) == after(lab, attempt, lambda: hold(0))


@pytest.mark.parametrize(("released", "pressed", "right"), [(50, 150, 2), (900, 900, 2), (50, 900, 3)])
def test_a_second_stroke_counts_only_after_a_moment_with_the_key_up(lab, released, pressed, right):
    def strike_twice():
        kinds = (QEvent.Type.KeyPress, QEvent.Type.KeyRelease, QEvent.Type.KeyPress)
        for kind, time in zip(kinds, (0, released, pressed), strict=True):
            event = QKeyEvent(kind, Qt.Key.Key_Y, Qt.KeyboardModifier.NoModifier, "y")
            event.setTimestamp(5000 + time)
            QApplication.sendEvent(lab.window.windowHandle(), event)
            lab.settle()

    assert after(lab, AT_FIRST_TEST, strike_twice).practice.right == right
