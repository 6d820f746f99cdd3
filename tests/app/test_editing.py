from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QPushButton

from driver import LEFT, RIGHT
from perceptron_app.features.train.panels.points_table import PointsPanel
from perceptron_app.state.computations import verdict_of
from perceptron_engine.record.recorder import train

EXAMPLE = [(3, 3, 1), (4, 3, 1), (1, 1, -1)]


def test_a_drag_during_play_recomputes_the_run_and_play_goes_on(lab):
    lab.pace("0.5 steps/s")
    lab.keys("Space")
    QTest.mousePress(lab.canvas, LEFT, pos=lab.pixel(1, 1))
    for place in ((1.5, 1), (2, 2.5)):
        QTest.mouseMove(lab.canvas, lab.pixel(*place))
        lab.settle()
        assert lab.points[2] == (*place, -1)
        assert lab.bench.frame.run.final == train(lab.bench.board.dataset, lab.bench.board.settings).final
    QTest.mouseRelease(lab.canvas, LEFT, pos=lab.pixel(2, 2.5))
    assert lab.bench.playback.is_playing
    lab.keys("Ctrl+Z")
    assert lab.points == EXAMPLE
    lab.keys("Ctrl+Shift+Z")
    assert lab.points[2] == (2, 2.5, -1)


def test_after_an_edit_the_cursor_keeps_its_place_and_the_view_holds_still(lab):
    view = lab.canvas.viewport
    lab.keys("Right", "Right", "Right")
    lab.click_at(5, 4)
    assert "Update 3" in lab.words
    lab.keys("End")
    lab.click_at(2, 2, RIGHT)
    assert lab.bench.frame.at_end
    assert lab.bench.frame.updates > 7
    assert lab.canvas.viewport == view


def test_select_delete_and_flip(lab):
    lab.click_at(4, 3)
    lab.keys("Del")
    assert lab.points == [(3, 3, 1), (1, 1, -1)]
    lab.click_at(3, 3)
    QTest.mouseDClick(lab.canvas, LEFT, pos=lab.pixel(3, 3))
    assert lab.points[0] == (3, 3, -1)


def test_a_double_click_on_empty_canvas_adds_one_point_of_the_chosen_class(lab):
    QTest.mouseDClick(lab.window.windowHandle(), LEFT, pos=lab.canvas.mapTo(lab.window, lab.pixel(5, 1)))
    assert lab.points == [*EXAMPLE, (5, 1, 1)]


def test_brush_and_erase_strokes_are_one_undo_each(lab):
    lab.tool("Brush")
    lab.drag((-2, 4), (-1.5, 4), (-1, 4), (-0.5, 4))
    brushed = lab.points
    assert len(brushed) == 6
    lab.click("Erase")
    lab.drag((2, 3), (5, 3))
    assert lab.points == brushed[2:]
    lab.keys("Ctrl+Z")
    assert lab.points == brushed
    lab.keys("Ctrl+Z")
    assert lab.points == EXAMPLE


def test_unsnapped_points_get_short_decimals(lab):
    lab.tool("No snap")
    lab.click_at(5.31234, 0.68765)
    assert lab.points[-1] == (5.3, 0.7, 1)


def test_panning_adds_no_point_and_fit_brings_the_points_back(lab):
    lab.drag((6, 1), (2, 1), (-3, 1))
    assert lab.points == EXAMPLE
    assert not lab.canvas.rect().contains(lab.pixel(3, 3))
    lab.keys("F")
    assert all(lab.canvas.rect().contains(lab.pixel(u, v)) for u, v, _ in EXAMPLE)


def test_erasing_keeps_a_listed_order_on_the_same_points(lab):
    lab.preset("Exercise 2.2")
    lab.click_at(3, 3)
    lab.keys("Del")
    assert lab.bench.board.settings.listed == (2, 2, 1, 2, 2)


def test_presets_and_redraws_can_be_undone(lab):
    lab.preset("Wide margin")
    drawn = lab.points
    lab.click("Redraw")
    assert lab.points != drawn
    lab.keys("Ctrl+Z", "Ctrl+Z")
    assert lab.points == EXAMPLE


def type_in_cell(lab, row, column, text):
    table = lab.find(PointsPanel).table
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, column)).center())
    QTest.keyClick(table, Qt.Key.Key_F2)
    lab.type_into(table.findChild(QLineEdit), text)


def test_points_can_be_typed(lab):
    lab.tab("Points")
    type_in_cell(lab, 1, 1, "4.25")
    lab.type_into(lab.find(PointsPanel).entry, "(−1, 1/2) -1")
    assert lab.points == [(3, 3, 1), (4.25, 3, 1), (1, 1, -1), (-1, 0.5, -1)]


@pytest.mark.parametrize(
    ("text", "words"),
    [("abc", "not a number"), ("NaN", "not a number"), ("1e300", "too large"), ("2²", "not a number")],
)
def test_a_bad_coordinate_gets_a_message_and_loses_nothing(lab, text, words):
    lab.tab("Points")
    type_in_cell(lab, 0, 1, text)
    assert words in lab.words
    assert lab.points == EXAMPLE


@pytest.mark.parametrize(
    ("key", "text", "words"),
    [
        ("eta", "0", "must be above 0"),
        ("eta", "<b>x", "“<b>x” is not a number"),
        ("w0", "1, 2, 3", "2, not 3"),
    ],
)
def test_a_bad_setting_gets_a_message_and_the_run_stays(lab, key, text, words):
    lab.set_rule(key, text)
    assert words in lab.words
    assert lab.bench.frame.run.final == ((1, 1), -3)


def test_settings_recompute_the_run(lab):
    fields = lab.rule_form().fields
    lab.set_rule("eta", "1/10")
    lab.choose(fields["order"], "As listed")
    lab.type_into(fields["listed"], "1,3,3,3,2,3,3,3,1,3,3")
    assert lab.bench.frame.run.final == ((Fraction(1, 5), Fraction(1, 10)), Fraction(-1, 2))


def test_a_typed_third_stays_a_third_through_other_edits(lab):
    lab.keys("Ctrl+L")
    lab.tab("Points")
    (entry,) = [field for field in lab.visible(QLineEdit) if field.accessibleName() == "New point"]
    for point in ("0, 0, +", "1/3, 0.5, −", "1, 3, +"):
        lab.type_into(entry, point)
    assert lab.bench.request(verdict_of(lab.bench.board)).value.margin_squared > 0
    lab.click_at(1 / 3, 0.5)
    lab.keys("Shift+Up")
    assert lab.bench.board.dataset.row(1) == (Fraction(1, 3), 1)
    assert "Not separable" in [button.text() for button in lab.visible(QPushButton)]
