from fractions import Fraction

import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from driver import LEFT
from perceptron_app.features.importing.dialog import ImportDialog
from perceptron_app.features.train.panels.data_strip import DataStrip

TABLE = "a,b,c,kind\n1,5,0,cat\n2,6,1,cat\n5,7,4,dog\n6,8,5,dog\n9,9,9,eel\n3,,1,cat\n"


def open_table(lab, path, text=TABLE):
    path.write_text(text, "utf-8")
    lab.window.dialogs.open(path)
    lab.settle()
    return lab.find(ImportDialog)


def test_the_user_picks_classes_and_axes(lab, tmp_path):
    dialog = open_table(lab, tmp_path / "pets.csv")
    lab.choose(dialog.grouping, "Two classes: +1 and −1")
    dialog.sides[0].item(2).setCheckState(Qt.CheckState.Checked)
    lab.choose(dialog.axes[1], "c")
    lab.click("Open")
    assert [point[-1] for point in lab.points] == [-1, -1, 1, 1, 1]
    assert lab.bench.plane.points[2].tolist() == [5, 4]
    assert "● +1: “dog, eel” ■ −1: “cat”" in lab.words
    assert "Line 7 was left out" in lab.words
    lab.choose(lab.find(DataStrip).axes[0], "c")
    assert lab.bench.plane.points[2].tolist() == [4, 5]
    lab.keys("End")
    assert "Converged" in lab.words


def test_dragging_in_a_slice_keeps_the_hidden_features(lab, tmp_path):
    lab.choose(open_table(lab, tmp_path / "pets.csv").grouping, "Two classes: +1 and −1")
    lab.click("Open")
    lab.choose(lab.find(DataStrip).axes[0], "a")
    lab.choose(lab.find(DataStrip).axes[1], "b")
    lab.drag((5, 7), (4, 7.5))
    assert lab.points[2] == (4, 7.5, 4, 1)


@pytest.mark.parametrize("text", ["only some words", "1,2,cat\n3,4,cat\n5,6,cat\n"])
def test_an_unusable_file_gets_a_message_and_changes_nothing(lab, tmp_path, text):
    before = lab.bench.document
    dialog = open_table(lab, tmp_path / "bad.csv", text)
    assert "bad.csv" in dialog.message.text()
    assert not dialog.open_button.isEnabled()
    lab.click("Cancel")
    assert lab.bench.document == before


def test_a_new_table_does_not_inherit_the_last_datas_rate_or_order(lab, tmp_path):
    lab.preset("Double moon, d = −4")
    lab.choose(open_table(lab, tmp_path / "pets.csv").grouping, "Two classes: +1 and −1")
    lab.click("Open")
    settings = lab.bench.board.settings
    assert (settings.eta, settings.eta_final, settings.order) == (1, None, "cyclic")


def test_a_missing_file_gets_a_message_without_a_dialog(lab, tmp_path):
    lab.window.dialogs.open(tmp_path / "gone.csv")
    lab.settle()
    assert "gone.csv does not exist" in lab.words
    assert not lab.visible(ImportDialog)


def test_cells_can_be_pasted_and_standardised_by_choice(lab):
    QApplication.clipboard().setText("<b>\t=1+1\ty\n10\t1\tno\n30\t5\tyes\n")
    lab.keys("Ctrl+V")
    dialog = lab.find(ImportDialog)
    assert not dialog.standardise.isChecked()
    lab.click(dialog.standardise)
    lab.click("Open")
    assert lab.points == [(-1, -1, -1), (1, 1, 1)]
    assert lab.bench.board.dataset.feature_names == ("z(<b>)", "z(=1+1)")


def test_a_dropped_file_opens_and_its_encoding_can_be_corrected(lab, tmp_path):
    path, data = tmp_path / "big5.csv", QMimeData()
    path.write_text("長,寬,類別\n1,2,貓\n3,4,狗\n", "big5")
    data.setUrls([QUrl.fromLocalFile(path)])
    lab.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    lab.settle()
    lab.choose(lab.find(ImportDialog).encoding, "big5")
    lab.click("Open")
    assert lab.bench.board.dataset.feature_names == ("長", "寬")


def test_another_sheet_can_be_chosen(lab, tmp_path):
    book = openpyxl.Workbook()
    for sheet, start in ((book.active, 1), (book.create_sheet("Week 2"), 5)):
        sheet.append([start, 2, "no"])
        sheet.append([3, 4, "yes"])
    book.save(tmp_path / "weeks.xlsx")
    lab.window.dialogs.open(tmp_path / "weeks.xlsx")
    lab.settle()
    lab.choose(lab.find(ImportDialog).sheet, "Week 2")
    lab.click("Open")
    assert lab.points == [(5, 2, -1), (3, 4, 1)]


def test_unlike_scales_fill_the_canvas_and_can_still_be_edited(lab, tmp_path):
    table = "age,income,buys\n25,30000,no\n35,90000,yes\n50,40000,no\n60,120000,yes\n"
    open_table(lab, tmp_path / "people.csv", table)
    lab.click("Open")
    spread = lab.pixel(60, 120_000) - lab.pixel(25, 30_000)
    assert min(spread.x(), -spread.y()) > lab.canvas.height() / 3
    lab.drag((50, 40_000), (45, 60_000))
    assert lab.points[2] == (pytest.approx(45, abs=0.2), pytest.approx(60_000, abs=500), -1)
    lab.keys("End")
    assert "try Standardise, under Columns" in lab.words
    lab.view("Equal scales on both axes")
    assert lab.pixel(25, 0).x() == pytest.approx(lab.pixel(60, 0).x(), abs=1)
    lab.keys("F5")
    assert "+1: “yes”" in lab.words


def test_columns_and_standardise_can_be_changed_after_the_file_is_gone(lab, tmp_path):
    open_table(lab, tmp_path / "pets.csv", "a,b,c,kind\n1,5,0,cat\n3,9,1,dog\n")
    lab.click("Open")
    (tmp_path / "pets.csv").unlink()
    lab.click("Columns…")
    dialog = lab.find(ImportDialog)
    dialog.features.item(1).setCheckState(Qt.CheckState.Unchecked)
    lab.click(dialog.standardise)
    assert "Columns not used: b." in lab.words
    lab.click("Apply")
    assert lab.points == [(-1, -1, -1), (1, 1, 1)]
    lab.click("Columns…")
    dialog = lab.find(ImportDialog)
    dialog.features.item(1).setCheckState(Qt.CheckState.Checked)
    lab.click(dialog.standardise)
    lab.click("Apply")
    assert lab.points == [(1, 5, 0, -1), (3, 9, 1, 1)]
    lab.keys("Ctrl+Z")
    assert lab.bench.board.dataset.feature_names == ("z(a)", "z(c)")


def test_edited_points_can_be_standardised_and_keep_their_class_names(lab, tmp_path):
    open_table(lab, tmp_path / "pets.csv", "a,b,kind\n1,5,cat\n3,9,dog\n2,7,dog\n")
    lab.click("Open")
    lab.click_at(2, 7)
    lab.keys("Del")
    lab.click("Columns…")
    lab.click(lab.find(ImportDialog).standardise)
    lab.click("Apply")
    assert lab.points == [(-1, -1, -1), (1, 1, 1)]
    assert lab.bench.board.dataset.class_names == ("dog", "cat")


def test_a_doubtful_guess_must_be_confirmed_or_changed(lab, tmp_path):
    dialog = open_table(lab, tmp_path / "pets.csv", "n,a,kind\n1,5,cat\n2,7,cat\n3,6,dog\n4,9,dog\n")
    assert "may only number the rows" in dialog.question.text()
    assert not dialog.open_button.isEnabled()
    lab.click(dialog.confirm)
    lab.click("Open")
    assert len(lab.points) == 4


def test_record_numbers_start_unticked_and_left_out_lines_are_named(lab, tmp_path):
    rows = "".join(f"{610_000 + n * 37 % 101},{n % 5}.5,{n % 3}.5,{'ab'[n % 2]}\n" for n in range(12))
    dialog = open_table(lab, tmp_path / "ward.csv", "Ward 3\npatient,a,b,kind\n" + rows + "# the end\n")
    assert "“patient”" in dialog.question.text()
    assert "titles or comments: 1, 15." in dialog.summary.text()
    lab.click(dialog.confirm)
    lab.click("Open")
    assert lab.bench.board.dataset.feature_names == ("a", "b")


def test_the_header_chooser_answers_for_a_first_row_of_numbers(lab, tmp_path):
    dialog = open_table(lab, tmp_path / "small.csv", "0,1,2\n1,0,0\n2,2,1\n1,1,0\n")
    assert "could be a header" in dialog.question.text()
    lab.choose(dialog.header, "yes")
    lab.click("Open")
    assert (len(lab.points), lab.bench.board.dataset.feature_names) == (3, ("0", "1"))


def test_one_column_for_each_class_opens_as_classes(lab, tmp_path):
    rows = "".join(f"{n % 5}.5,{n % 4}.5,{('1,0,0', '0,1,0', '0,0,1')[n % 3]}\n" for n in range(12))
    open_table(lab, tmp_path / "trees.csv", "a,b,ash,elm,oak\n" + rows)
    lab.click("Open")
    dataset = lab.bench.board.dataset
    assert (dataset.feature_names, dataset.class_names) == (("a", "b"), ("ash", "elm", "oak"))


def test_a_pasted_third_is_exact_and_survives_export(lab, tmp_path):
    QApplication.clipboard().setText("0\t0\t+1\n1/3\t1\t-1\n-1\t-3\t+1\n1\t3\t+1\n-5/3\t-5\t-1\n")
    lab.keys("Ctrl+V")
    lab.click("Open")
    pasted = lab.bench.board.dataset
    lab.command("The points as CSV…")
    lab.answer_file_dialog(tmp_path / "points.csv")
    lab.window.dialogs.open(tmp_path / "points.csv")
    lab.settle()
    lab.click("Open")
    assert lab.bench.board.dataset is not pasted
    assert lab.bench.board.dataset.fractions == {(1, 0): Fraction(1, 3), (4, 0): Fraction(-5, 3)}
