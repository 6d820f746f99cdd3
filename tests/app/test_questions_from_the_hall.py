"""Changing the set-up while presenting. Clicks go in through the `QWindow`, as real ones do."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from driver import LEFT
from lesson_texts import fence, script_in
from perceptron_app import theme
from perceptron_app.features.train.rule_sheet import RuleSheet
from perceptron_app.features.train.setup_line import SetupLine
from perceptron_app.features.train.view_chooser import ViewChooser
from perceptron_app.shell.presenting.bar import StageBar
from perceptron_app.state.mode import Hand
from perceptron_engine.document.view import Layer
from perceptron_engine.runs.settings import Order

SCRIPT = script_in("## The rule\n" + fence("preset: example-2-1"))


def hall_scale(lab):
    return theme.fitting_scale(1, *lab.window.size().toTuple(), is_presenting=True)


def present(lab):
    lab.keys("F5")
    lab.qtbot.waitUntil(lambda: theme.current().scale == hall_scale(lab))
    lab.settle()


def move_mouse(lab):
    for x in (20, 30):
        QTest.mouseMove(lab.window.windowHandle(), QPoint(x, 200))
    lab.settle()


def click(lab, widget, at=None):
    pixel = widget.mapTo(lab.window, at or widget.rect().center())
    QTest.mouseClick(lab.window.windowHandle(), LEFT, pos=pixel)
    lab.settle()


@pytest.fixture
def exploring(lab):
    lab.lesson.start(SCRIPT)
    present(lab)
    move_mouse(lab)
    click(lab, lab.button("Explore"))
    return lab


@pytest.mark.parametrize("is_in_lesson", [True, False])
def test_each_usual_question_is_two_clicks_away(lab, request, is_in_lesson):
    if is_in_lesson:
        request.getfixturevalue("exploring")
    else:
        present(lab)
    move_mouse(lab)
    click(lab, lab.find(SetupLine).rate.slider, QPoint(1, 10))
    assert float(lab.bench.board.settings.eta) == 0.001
    click(lab, lab.find(SetupLine).rule)
    click(lab, lab.find(RuleSheet).form.fields["order"].buttons[Order.SHUFFLE])
    assert lab.bench.board.settings.order is Order.SHUFFLE
    lab.keys("Esc")
    before = set(lab.bench.board.view.layers)
    for text in ("The update as arrows", "The widest-margin line", "Compare with another order"):
        move_mouse(lab)
        button = lab.find(ViewChooser).button
        assert lab.menu_entry(button, text)[0] is button.menu()
        lab.choose(button, text)
    assert before ^ set(lab.bench.board.view.layers) == {Layer.UPDATE, Layer.PROOF}
    assert lab.bench.board.shown_rival
    assert (lab.window.isFullScreen(), theme.current().scale) == (True, hall_scale(lab))


def test_exploring_keeps_the_size_the_clicker_and_the_blank_screen(exploring):
    lab = exploring
    assert theme.current().scale == hall_scale(lab)
    lab.keys("PgDown", "Down", "Down", "Up")
    assert "Update 2" in lab.words
    lab.keys(".")
    assert lab.window.grab().toImage().pixelColor(200, 200).name() == "#000000"
    lab.keys("PgDown")
    click(lab, lab.canvas, lab.pixel(4, 1))
    assert (len(lab.points), lab.visible(StageBar)) == (4, [])
    click(lab, lab.button("Back to the lesson"))
    assert (lab.bench.mode.scene, lab.bench.document) == (SCRIPT.scenes[0], SCRIPT.scenes[0].state)


def test_the_pen_draws_over_the_page_and_the_mouse_can_put_it_down(exploring):
    lab = exploring
    lab.keys("D")
    move_mouse(lab)
    click(lab, lab.canvas)
    assert (len(lab.window.presentation.ink.strokes), len(lab.points)) == (1, 3)
    click(lab, lab.find(StageBar).pen)
    assert (lab.bench.mode.hand, lab.visible(StageBar)) == (Hand.POINTER, [])


def test_the_projector_says_nothing_after_the_last_scene(lab):
    lab.lesson.start(SCRIPT)
    present(lab)
    lab.keys("PgDown", "PgDown")
    move_mouse(lab)
    assert not lab.window.notice.is_showing
    assert not lab.button("Step").isEnabled()


def test_news_of_a_kept_copy_waits_until_presenting_ends(exploring):
    lab = exploring
    lab.set_rule("eta", "1/2")
    lab.click("Back to the lesson")
    assert not lab.window.notice.is_showing
    lab.keys("Esc")
    assert "kept under File > Recover unsaved work" in lab.words
