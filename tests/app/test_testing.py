"""Test points in the real window: getting them, the Test tab, and the curves."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from perceptron_app.features.train import testing
from perceptron_app.features.train.page import TrainPage
from perceptron_app.features.train.tabs.confusion import ConfusionPanel, share_text
from perceptron_app.features.train.testing import HoldOutDialog
from perceptron_app.state.editing import fitted_board
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.holding_out import with_held_out
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import LEARNERS
from perceptron_engine.runs.readings import errors_of, samples_for
from perceptron_resources.digits import digits

LOAD = "Load test points from a file…"


def tabs(lab):
    bar = lab.find(TrainPage).tabs.bar
    return [bar.tabText(index) for index in range(bar.count()) if bar.isTabVisible(index)]


def load(lab, tmp_path, text):
    (path := tmp_path / "test.csv").write_text(text)
    lab.command(LOAD)
    lab.answer_file_dialog(path)


def click_cell(lab, cell):
    panel = lab.find(ConfusionPanel)
    QTest.mouseClick(panel, Qt.MouseButton.LeftButton, pos=panel.box(cell).center().toPoint())
    lab.settle()


@pytest.fixture
def tested(lab, tmp_path):
    """Example 2.1 ends at x₁ + x₂ − 3: two right, one wrong, and one on the line."""
    load(lab, tmp_path, "4,4,1\n0,0,-1\n1,0,1\n2,1,1\n")
    lab.keys("End")
    return lab


@pytest.fixture
def twenty(lab):
    dataset = Dataset.of([[i, i % 3] for i in range(20)], [1] * 12 + [-1] * 8)
    lab.bench.load_board(fitted_board(dataset, Perceptron(), {}))
    lab.settle()
    return lab


def test_the_first_screen_shows_nothing_of_testing(lab):
    assert "Test" not in tabs(lab)
    assert not lab.visible(testing.TestingButton)


def test_a_file_of_test_points_is_counted_at_the_cursor(tested):
    panel = tested.find(ConfusionPanel)
    assert "50 % 2 of 4 test points right" in panel.text()
    assert panel.table.confusion.counts.tolist() == [[1, 1, 1], [0, 1, 0]]
    tested.keys("Home")
    assert "0 of 4 test points right" in panel.text()
    tested.keys("Ctrl+Z")
    assert "Test" not in tabs(tested)
    assert tested.log


def test_a_file_that_does_not_fit_loses_nothing(tested, tmp_path):
    told, before = [], tested.bench.board
    tested.bench.told.connect(told.append)
    load(tested, tmp_path, "1,2,3,4,1\n5,6,7,8,-1\n")
    assert tested.bench.board == before
    assert "test.csv" in told[0]


def test_cells_lead_to_their_points_by_mouse_and_keyboard(tested):
    panel = tested.find(ConfusionPanel)
    click_cell(tested, (0, 1))
    assert "In this cell: no. 3" in panel.text()
    click_cell(tested, (0, 1))
    assert tested.bench.board.cell is None
    tested.activate()
    panel.setFocus()
    tested.keys("Right", "Right", "Right", "Right")
    assert tested.bench.board.cell == (0, 2)
    assert "In this cell: no. 4" in panel.text()
    tested.keys("Down")
    assert "This cell is empty" in panel.text()


def test_a_quarter_is_held_out_and_put_back(twenty):
    before = twenty.points
    twenty.command("Hold out a quarter of each class")
    assert twenty.bench.board.test.labels.tolist() == [1, 1, 1, -1, -1]
    assert len(twenty.bench.frame.samples) == 15
    drop = twenty.find(testing.TestingButton)
    assert drop.text() == "Test: 5 held out"
    twenty.choose(drop, "Put the held-out points back")
    assert twenty.points == before
    assert not twenty.visible(testing.TestingButton)


def test_the_last_rows_are_held_out_and_too_many_are_refused(twenty):
    twenty.command("Hold out another share, or the last rows…")
    dialog = twenty.find(HoldOutDialog)
    twenty.choose(dialog.form.fields["way"], "The last rows")
    twenty.type_into(dialog.form.fields["rows"], "20")
    assert dialog.isVisible()
    assert twenty.bench.board.test is None
    twenty.type_into(dialog.form.fields["rows"], "3")
    assert twenty.bench.board.test.points[:, 0].tolist() == [17, 18, 19]


def test_clicked_test_points_do_not_retrain_and_can_be_removed(lab):
    run = lab.bench.run.value
    lab.command("Clicks add test points")
    lab.click_at(2, 4)
    assert (lab.bench.board.test_count, len(lab.points)) == (1, 3)
    assert lab.bench.run.value is run
    lab.command("Remove the added test points")
    assert lab.bench.board.test is None


def test_readings_stand_side_by_side_and_in_the_curves(tested):
    board = tested.bench.board
    tested.bench.edit_board(board.with_settings(board.settings.but(pocket=True, average=True, vote=True)))
    tested.settle()
    tested.settle()
    text = tested.find(ConfusionPanel).text()
    assert "Last weights Pocket Averaged Voted training 0 % 0 %" in text
    assert "test 50 % 50 %" in text
    tested.tab("Curves")
    tested.click("Points wrong")
    ends = {series.name: series.y[-1] for series in tested.panel("curves").widgets[0].chart.series}
    assert list(ends) == ["training", "test: last weights", "test: pocket", "test: averaged", "test: voted"]
    assert (ends["training"], ends["test: last weights"]) == (0, 50)


def test_several_classes_are_judged_on_their_training_points(lab):
    dataset = Dataset.of([[0, 4], [4, 0], [-3, -3]], [0, 1, 2], class_names=("a", "<b>", "c"))
    lab.bench.load_board(fitted_board(dataset, Multiclass(), {}))
    lab.settle()
    assert "Dual" not in tabs(lab)
    assert not {"Pick", "Drag line", "No verdict"} & {each.text() for each in lab.visible(QPushButton)}
    lab.tab("Test")
    lab.keys("End")
    assert "3 of 3 training points right" in lab.find(ConfusionPanel).text()
    lab.tab("Curves")
    for widget in lab.panel("curves").controls.buttons.values():
        lab.click(widget)
        assert lab.panel("curves").widgets[0].chart.series


@pytest.mark.parametrize(
    ("count", "total", "text"),
    [
        (1, 2, "50 %"),
        (1, 8, "12.5 %"),
        (674, 899, "≈75.0 %"),
        (9999, 10_000, "≈99.9 %"),
        (1, 10**6, "≈0.1 %"),
    ],
)
def test_a_share_is_never_rounded_to_all_or_none(count, total, text):
    assert " ".join(share_text(count, total).split()) == text


@pytest.mark.parametrize("kind", LEARNERS.values(), ids=LEARNERS)
def test_every_learner_is_tested_and_has_every_curve(twenty, kind):
    board = twenty.bench.board
    settings = kind(passes=3, average=not kind.learns_hidden_units).suited_to(board.dataset)
    twenty.bench.edit_board(board.with_settings(settings))
    twenty.command("Hold out a quarter of each class")
    twenty.keys("End")
    frame, test = twenty.bench.frame, twenty.bench.board.test
    wrong = len(errors_of(frame.model, samples_for(frame.run, test)))
    assert f"{5 - wrong} of 5 test points right" in twenty.find(ConfusionPanel).text()
    twenty.tab("Curves")
    panel = twenty.panel("curves")
    for widget in panel.controls.buttons.values():
        twenty.click(widget)
        assert panel.widgets[0].chart.series
    twenty.click(panel.controls.losses)
    assert "score" in panel.widgets[0].chart.x_name
    twenty.click(panel.widgets[0])
    assert twenty.bench.frame.at_end
    twenty.click("Points wrong")
    assert panel.widgets[0].chart.series[1].y[-1] == pytest.approx(20 * wrong)


def test_test_points_are_unsaved_work_and_are_saved(twenty, tmp_path):
    twenty.command("Save as…")
    twenty.answer_file_dialog(path := tmp_path / "work.perceptron")
    before = twenty.points
    twenty.command("Hold out a quarter of each class")
    assert twenty.window.files.is_modified
    test = twenty.bench.board.test
    twenty.command("Save")
    twenty.command("New")
    twenty.command("Open…")
    twenty.answer_file_dialog(path)
    assert twenty.bench.board.test == test
    twenty.command("Put the held-out points back")
    assert twenty.points == before


def test_under_a_kernel_the_verdict_speaks_of_a_straight_line(lab):
    xor = Dataset.of([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1])
    lab.bench.load_board(fitted_board(xor, KernelPerceptron(), {}))
    lab.settle()
    buttons = {each.text() for each in lab.visible(QPushButton)}
    assert "No straight line" in buttons
    assert not {"Pick", "Drag line"} & buttons


def test_a_cell_of_pictures_opens_the_gallery(lab):
    board = fitted_board(digits(), Multiclass(passes=1), {}, axes=(20, 28))
    lab.bench.load_board(with_held_out(board, 899))
    lab.tab("Test")
    lab.keys("End")
    assert "721 of 899 test points right" in lab.find(ConfusionPanel).text()
    click_cell(lab, (3, 8))
    assert (lab.bench.board.cell, lab.bench.board.view.pictures) == ((3, 8), ("gallery",))
