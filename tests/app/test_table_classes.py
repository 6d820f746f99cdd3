"""Opening tables of several classes and of pictures, and choosing from them again."""

from PySide6.QtCore import Qt

from perceptron_app.features.importing.dialog import ImportDialog
from perceptron_engine.document.holding_out import with_held_out
from perceptron_engine.formats.spreadsheet import points_csv
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.tables import parse_table
from perceptron_engine.tables.matching import matched
from perceptron_resources.digits import digits

PETS = "a,b,c,kind\n9,9,9,eel\n1,5,0,cat\n5,7,4,dog\n2,6,1,cat\n6,8,5,dog\n8,9,7,eel\n"


def open_table(lab, tmp_path, text):
    (tmp_path / "table.csv").write_text(text, "utf-8")
    lab.window.dialogs.open(tmp_path / "table.csv")
    lab.settle()
    return lab.find(ImportDialog)


def untick(lab, entries, place):
    entries.item(place).setCheckState(Qt.CheckState.Unchecked)
    lab.settle()


def test_a_table_opens_with_all_its_classes_and_can_go_down_to_two(lab, tmp_path):
    open_table(lab, tmp_path, PETS)
    lab.click("Open")
    assert lab.bench.board.dataset.class_names == ("cat", "dog", "eel")
    assert type(lab.bench.board.settings) is Multiclass
    lab.click("Columns…")
    untick(lab, lab.find(ImportDialog).classes, 1)
    assert "Rows of other classes, not used: 2." in lab.words
    lab.click("Apply")
    assert lab.bench.board.dataset.class_names == ("eel", "cat")
    assert type(lab.bench.board.settings) is Perceptron
    lab.click("Columns…")
    lab.find(ImportDialog).classes.item(1).setCheckState(Qt.CheckState.Checked)
    lab.settle()
    lab.click("Apply")
    assert len(lab.points) == 6


def test_of_more_than_ten_classes_the_first_ten_are_offered(lab, tmp_path):
    rows = "".join(
        f"{index * 0.7:.1f},{index % 5}.5,{name}\n" for index, name in enumerate("abcdefghijkl" * 2)
    )
    dialog = open_table(lab, tmp_path, rows)
    assert "has 12 classes" in dialog.question.text()
    assert not dialog.open_button.isEnabled()
    dialog.classes.item(11).setCheckState(Qt.CheckState.Checked)
    lab.settle()
    assert "11 classes are more than the 10" in dialog.message.text()
    untick(lab, dialog.classes, 0)
    lab.click("Open")
    assert lab.bench.board.dataset.class_names == tuple("bcdefghijl")


def test_pictures_can_be_switched_off_and_on(lab, tmp_path):
    dialog = open_table(lab, tmp_path, "".join(points_csv(digits().taken(slice(30)))))
    assert dialog.picture_preview.isVisible()
    assert [name for _, name in dialog.picture_preview.pictures[:3]] == ["0", "1", "2"]
    assert not dialog.standardise.isEnabled()
    lab.click(dialog.pictures)
    lab.click("Open")
    assert lab.bench.board.dataset.picture_side == 0
    lab.click("Columns…")
    lab.click(lab.find(ImportDialog).pictures)
    lab.click("Apply")
    assert lab.bench.board.dataset.picture_side == 8


def test_test_points_follow_a_change_of_columns_classes_and_scale(lab, tmp_path):
    open_table(lab, tmp_path, PETS)
    lab.click("Open")
    lab.bench.edit_board(with_held_out(lab.bench.board, 3))
    lab.click("Columns…")
    dialog = lab.find(ImportDialog)
    untick(lab, dialog.features, 1)
    untick(lab, dialog.classes, 1)
    lab.click(dialog.standardise)
    lab.click("Apply")
    board = lab.bench.board
    assert board.dataset.points[:, 0].tolist() == [1, -1]
    assert (board.test.points[:, 0].tolist(), board.test.labels.tolist()) == ([-0.75, 0.75], [-1, 1])
    assert board.held_out == 2
    assert matched(parse_table(PETS, "again.csv"), board.dataset).dataset == board.dataset.joined(board.test)
