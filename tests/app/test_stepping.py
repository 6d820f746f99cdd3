import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from driver import LEFT, RIGHT
from perceptron_app.features.train.panels.transport import Transport
from perceptron_app.features.train.panels.weight_log import WeightLogPanel

BOOK_TABLE = [
    ["0", "start", "", "(0, 0)", "0"],
    ["1", "x₁", "0", "(3, 3)", "1"],
    ["2", "x₃", "−7", "(2, 2)", "0"],
    ["3", "x₃", "−4", "(1, 1)", "−1"],
    ["4", "x₃", "−1", "(0, 0)", "−2"],
    ["5", "x₁", "−2", "(3, 3)", "−1"],
    ["6", "x₃", "−5", "(2, 2)", "−2"],
    ["7", "x₃", "−2", "(1, 1)", "−3"],
]


def test_it_opens_on_example_2_1_ready_to_step(lab):
    assert "Perceptron Lab" in lab.window.windowTitle()
    assert lab.points == [(3, 3, 1), (4, 3, 1), (1, 1, -1)]
    assert lab.log == BOOK_TABLE[:1]


def test_example_2_1_clicked_onto_an_empty_canvas_gives_the_books_table(lab):
    lab.keys("Ctrl+L")
    assert "No points yet" in lab.words
    lab.click_at(3.1, 2.9)
    lab.click_at(4, 3)
    assert "Choose the tool for −1" in lab.words
    lab.click_at(1, 1, RIGHT)
    for _ in range(8):
        lab.click("Step")
    assert lab.log == BOOK_TABLE
    assert "Converged. Updates: 7. Epochs: 6." in lab.words
    for update in range(7, -1, -1):
        lab.click("Back")
        assert lab.find(WeightLogPanel).model.current == update
    assert "update 0 of 7" in lab.words


def test_the_card_tests_with_the_old_weights_and_corrects_them(lab):
    lab.keys(*["Right"] * 6)
    for line in ("−1 × (3×1 + 3×1 − 1) = −5 mistake", "w = (3, 3) − 1×(1, 1) = (2, 2)", "b = −1 − 1 = −2"):
        assert line in lab.words


def test_a_correct_visit_is_written_out_too(lab):
    lab.pace("Step by visit")
    lab.keys("PgDown", "PgDown")
    assert "+1 × (3×4 + 3×3 + 1) = 22 no mistake" in lab.words
    assert "KEEP w = (3, 3) b = 1" in lab.words


def test_stepping_by_epoch(lab):
    lab.keys("Right")
    lab.pace("Step by epoch")
    lab.keys("Right", "Right")
    assert "visit 6 of 18" in lab.words


def test_a_click_in_the_log_or_on_the_timeline_jumps_there(lab):
    lab.keys("End")
    table = lab.find(WeightLogPanel).table
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(4, 1)).center())
    assert "Now w = 0, so there is no line." in lab.words
    timeline = lab.find(Transport).position.timeline
    QTest.mouseClick(timeline, LEFT, pos=QPoint(timeline.width() - 1, 5))
    assert "Visit 18" in lab.words and "update 7 of 7" in lab.words


def test_play_runs_to_the_end_and_stops(lab, qtbot):
    lab.pace("100 steps/s")
    lab.keys("Space")
    qtbot.waitUntil(lambda: not lab.bench.playback.is_playing)
    assert lab.log == BOOK_TABLE


def test_a_cycle_is_never_called_converged(lab):
    lab.preset("XOR")
    lab.keys("End")
    assert "Repeats every 4 updates" in lab.words
    assert "onverged" not in lab.words


def test_a_run_stopped_at_the_limit_can_continue(lab):
    lab.set_rule("max_epochs", "3")
    lab.pace("Go to the end")
    assert "Stopped at the limit" in lab.words
    lab.click("Continue")
    assert "Converged" in lab.words


def test_curves_follow_the_run(lab):
    lab.tab("Curves")
    lab.click("Per epoch")
    updates, wrong = lab.panel("curves").widgets[0].chart.series
    assert (updates.name, list(updates.y)) == ("updates in the epoch", [2, 1, 1, 2, 1, 0])
    assert (wrong.name, list(wrong.y)) == ("points wrong after it", [1, 1, 2, 1, 0, 0])


@pytest.mark.parametrize(
    ("updates", "upper_right", "lower_left"),
    [(0, "paper", "paper"), (4, "negative_side", "negative_side"), (7, "positive_side", "negative_side")],
)
def test_the_sides_are_shaded_by_the_sign_of_the_score(lab, qtbot, updates, upper_right, lower_left):
    lab.keys(*["Right"] * updates)
    colours = lab.canvas.plot_style.colours

    def check():
        image = lab.canvas.grab().toImage()
        found = [image.pixelColor(lab.pixel(*place)).name().upper() for place in ((5.5, 2.5), (-1.5, 0.5))]
        assert found == [getattr(colours, upper_right), getattr(colours, lower_left)]

    qtbot.waitUntil(check)


def test_a_vertical_line_is_drawn(lab, qtbot):
    lab.preset("Exercise 2.2")
    lab.keys("End")
    qtbot.waitUntil(lambda: lab.canvas.grab().toImage().pixelColor(lab.pixel(2, -0.7)).lightness() < 60)


def test_long_numbers_shorten_to_fit_the_log_and_are_marked_once_in_the_card(lab):
    lab.preset("Double moon, d = −4")
    lab.keys("End", "Left")
    table = lab.find(WeightLogPanel).table
    assert table.horizontalHeader().length() <= table.viewport().width()
    assert "×≈" not in lab.words
    assert ") ≈ (" in lab.words


def test_after_enter_in_a_field_the_arrow_keys_step_again(lab):
    lab.set_rule("eta", "0.5")
    lab.keys("Right")
    assert "Update 1" in lab.words
