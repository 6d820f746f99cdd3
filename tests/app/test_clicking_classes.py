"""Several classes, made and edited with the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from driver import LEFT, RIGHT
from perceptron_app.features.train.class_choice import ClassChooser
from perceptron_app.features.train.panels.points_table import PointsPanel
from perceptron_app.features.train.pictures import offered_pictures
from perceptron_app.features.train.table_menu import NamesDialog
from perceptron_app.state.computations import shown_pocket
from perceptron_app.theme import LIGHT
from perceptron_engine.document.view import Layer


def classes(lab):
    dataset = lab.bench.board.dataset
    return "".join(dataset.class_names[number] for number in dataset.classes)


@pytest.fixture
def three(lab):
    """Example 2.1, and a third class at (1, 4)."""
    lab.keys("3")
    lab.click_at(1, 4)
    return lab


def test_a_third_class_starts_with_its_first_point_and_undoes_in_one_step(lab):
    before = lab.bench.board
    assert not lab.visible(ClassChooser)
    lab.keys("3")
    assert lab.bench.board == before
    viewport = lab.canvas.viewport
    lab.click_at(1, 4)
    assert lab.canvas.viewport == viewport
    assert classes(lab) == "AABC"
    assert lab.bench.board.settings.takes_several_classes
    assert "▲\N{NO-BREAK SPACE}C" in lab.canvas.figure.layers[-1].draw.caption
    lab.keys("End")
    assert lab.bench.frame.model.predict(lab.bench.frame.samples).tolist() == [0, 0, 1, 2]
    lab.keys("Ctrl+Z")
    assert (lab.bench.board.dataset, lab.bench.board.settings) == (before.dataset, before.settings)


def test_ten_classes_and_no_more(lab):
    lab.keys("3")
    for number in range(2, 10):
        lab.choose(lab.find(ClassChooser), f"New class\t{(number + 1) % 10}")
        lab.click_at(number / 2, 0.5 if number % 2 else 2)
    assert classes(lab) == "AABCDEFGHIJ"
    menu, _ = lab.menu_entry(lab.find(ClassChooser), "J\t0")
    assert not any("New class" in action.text() for action in menu.actions())
    menu.close()


def test_right_click_and_double_click_go_to_the_next_class(three):
    three.click_at(2, 2, RIGHT)
    three.keys("2")
    three.click_at(2, 4, RIGHT)
    assert classes(three) == "AABCAC"
    QTest.mouseClick(three.canvas, LEFT, pos=three.pixel(1, 1))
    QTest.mouseDClick(three.canvas, LEFT, pos=three.pixel(1, 1))
    assert classes(three) == "AACCAC"


def test_erasing_the_last_class_goes_back_to_the_perceptron(three):
    three.keys("1")
    three.click("Erase")
    three.click_at(1, 4)
    assert three.points == [(3, 3, 1), (4, 3, 1), (1, 1, -1)]
    assert three.bench.board.dataset.class_names == ("", "")
    assert three.bench.board.settings.has_line
    assert not three.visible(ClassChooser)


def test_an_emptied_middle_class_stays_until_it_is_removed(three):
    three.click("Erase")
    three.click_at(1, 1)
    assert three.bench.board.dataset.class_names == ("A", "B", "C")
    menu, removing = three.menu_entry(three.find(ClassChooser), "Remove a class and its points")
    removing.menu().actions()[1].trigger()
    menu.close()
    assert three.bench.board.dataset.class_names == ("A", "C")
    assert three.points == [(3, 3, 1), (4, 3, 1), (1, 4, -1)]


def test_the_table_takes_classes_by_name_and_renames_them(three):
    three.tab("Points")
    panel = three.find(PointsPanel)
    three.type_into(panel.entry, "2, 2, d")
    assert classes(three) == "AABCD"
    three.type_into(panel.entry, "2, 2, Q")
    assert "Type one of: A, B, C, D, E." in three.words
    assert panel.model.setData(panel.model.index(0, 3), "C")
    assert classes(three) == "CABCD"
    panel.menu.rename()
    dialog = three.find(NamesDialog)
    dialog.classes[2].selectAll()
    QTest.keyClicks(dialog.classes[2], "<cat>")
    three.click("Apply")
    assert panel.model.index(0, 3).data() == "<cat> ▲"
    assert "▲ <cat>" in three.words


def test_a_digit_typed_into_the_table_is_a_number(lab):
    lab.tab("Points")
    table = lab.find(PointsPanel).table
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 1))
    lab.keys("2")
    assert isinstance(QApplication.focusWidget(), QLineEdit)
    lab.keys("Return")
    assert (lab.points[0], lab.bench.class_number) == ((2, 3, 1), 0)


@pytest.mark.parametrize("lift", ["none", "quadratic"])
def test_each_region_has_the_colour_of_the_class_that_wins_there(three, lift):
    board = three.bench.board
    three.bench.edit_board(board.with_settings(board.settings.but(lift=lift)))
    three.settle()
    three.keys("End")
    three.bench.look(layers=(Layer.SHADING,))
    frame, image = three.bench.frame, three.canvas.grab().toImage()
    matches = []
    for u, v in np.random.default_rng(0).uniform(0.2, 4, (100, 2)).round(2).tolist():
        seen = frame.samples.map.exactly((u, v))
        winner = np.argmax([np.dot(unit.w, seen) + unit.b for unit in frame.weights])
        matches.append(image.pixelColor(three.pixel(u, v)).name() == LIGHT.side_of_number(winner).lower())
    assert sum(matches) >= 90  # The rest are under markers and borders.


def test_hovering_gives_every_score(three):
    three.keys("End")
    QTest.mouseMove(three.canvas, three.pixel(1, 4))
    w, b = three.bench.frame.weights[2]
    assert 'predicts <b class="class2">▲\N{NO-BREAK SPACE}C' in three.canvas.reading
    assert f">{w[0] + 4 * w[1] + b}<".replace("-", "−") in three.canvas.reading


def test_what_needs_one_line_is_not_offered(three):
    assert offered_pictures(three.bench.board) == ["plane"]
    menu, arrow = three.menu_entry(three.view_button, "Arrow w")
    assert (arrow.isEnabled(), arrow.text()) == (False, "Arrow w   (needs a learner with one line)")
    menu.close()


def test_a_pocket_never_outlasts_a_change_of_classes(lab):
    board = lab.bench.board
    lab.bench.edit_board(board.with_settings(board.settings.but(pocket=True)))
    lab.keys("End", "3")
    lab.click_at(1, 4)
    assert "Pocket (dotted)" in lab.canvas.figure.layers[-1].draw.caption
    counts = set()

    def note():
        if pocket := shown_pocket(lab.bench):
            counts.add((pocket.run.samples.dataset.class_count, lab.bench.frame.samples.dataset.class_count))

    lab.bench.changed.connect(note)
    lab.keys("4")
    lab.click_at(4, 0)
    assert counts == {(3, 3), (4, 4)}
