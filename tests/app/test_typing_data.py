from fractions import Fraction

from PySide6.QtTest import QTest

from driver import LEFT
from perceptron_app.features.train.panels.points_table import PointsPanel
from perceptron_app.features.train.table_menu import NamesDialog


def points_tab(lab):
    lab.tab("Points")
    return lab.find(PointsPanel)


def remove_feature(lab, panel, name):
    menu, entry = lab.menu_entry(panel.menu, "Remove a feature")
    (action,) = [action for action in entry.menu().actions() if action.text() == name]
    action.trigger()
    menu.close()
    lab.settle()


def fill(field, text):
    field.selectAll()
    field.insert(text)


def test_a_third_feature_can_be_typed_and_the_first_removed(lab):
    lab.set_rule("w0", "1, 2")
    panel = points_tab(lab)
    lab.choose(panel.menu, "Add a feature")
    lab.type_into(panel.entry, "0, 1, 1/3, -1")
    assert lab.bench.run.value.start.w == (1, 2, 0)
    remove_feature(lab, panel, "x⁽¹⁾")
    assert [lab.bench.board.dataset.row(i) for i in (0, 3)] == [(3, 0), (1, Fraction(1, 3))]
    assert lab.bench.run.value.start.w == (2, 0)
    remove_feature(lab, panel, "x⁽²⁾")
    assert lab.points == [(3, 1), (3, 1), (1, -1), (1, -1)]
    lab.keys(*["Ctrl+Z"] * 4)
    assert lab.points == [(3, 3, 1), (4, 3, 1), (1, 1, -1)]


def test_names_stay_text_and_a_class_can_be_typed_by_name(lab):
    panel = points_tab(lab)
    lab.choose(panel.menu, "Name features and classes…")
    dialog = lab.find(NamesDialog)
    for field, text in zip((dialog.features[0], *dialog.classes), ("<b>hours", "pass", "pass"), strict=True):
        fill(field, text)
    lab.click("Apply")
    assert "“pass” names two of them" in lab.words
    assert lab.bench.board.dataset.feature_names == ()
    fill(dialog.classes[1], "<i>fail")
    lab.click("Apply")
    assert lab.bench.board.dataset.feature_names == ("<b>hours", "x2")
    assert "−1: “<i>fail”" in lab.words
    lab.type_into(panel.entry, "0, 1, <i>Fail")
    assert lab.points[-1] == (0, 1, -1)


def test_a_truth_table_becomes_majority_by_double_clicks(lab):
    panel = points_tab(lab)
    lab.choose(panel.menu, "Truth table of 3 inputs")
    for row in (3, 5, 6):
        cell = panel.model.index(row, 4)
        panel.table.scrollTo(cell)
        centre = panel.table.visualRect(cell).center()
        QTest.mouseClick(panel.table.viewport(), LEFT, pos=centre)
        QTest.mouseDClick(panel.table.viewport(), LEFT, pos=centre)
        lab.settle()
    assert [y for *_, y in lab.points] == [1 if sum(x) >= 2 else -1 for *x, _ in lab.points]
    assert lab.bench.run.value.stop == "converged"


def test_undo_of_an_edit_copes_with_axes_that_did_not_exist_then(lab):
    panel = points_tab(lab)
    lab.choose(panel.menu, "Add a feature")
    lab.bench.look(axes=(0, 2))
    lab.keys("Ctrl+Z")
    assert (lab.bench.board.dataset.features, lab.bench.board.view.axes) == (2, (0, 1))
