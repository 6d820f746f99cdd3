from fractions import Fraction

import pytest
from PySide6.QtCore import QLineF
from PySide6.QtWidgets import QPushButton

from perceptron_app.features.train.canvas.panel import Surface
from perceptron_app.features.train.exhibits import train_exhibits
from perceptron_app.plot.figure import FigureLayout
from perceptron_app.plot.plotter import Device
from perceptron_app.state.error_counts import shown_error_curves
from perceptron_app.state.results import ComputedResults, RivalResults
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import Display
from perceptron_engine.cli import main
from perceptron_engine.formats.saved import decode, encode


def compare_with(lab, text):
    lab.view(text)


def sides(lab):
    """The headings from left to right."""
    buttons = [button for button in lab.visible(QPushButton) if button.objectName() == "side"]
    return sorted(buttons, key=lambda button: button.mapTo(lab.window, button.pos()).x())


def frames(lab):
    return lab.bench.frame, RivalResults(lab.bench).frame


def test_two_rates_are_named_by_the_rate_and_step_together(lab):
    compare_with(lab, "η = 0.1")
    assert [side.text() for side in sides(lab)] == ["η = 1", "η = 0.1"]
    lab.keys("PgDown", "PgDown")
    whole, small = frames(lab)
    assert (whole.weights, small.weights) == (((2, 2), 0), ((Fraction(1, 5), Fraction(1, 5)), 0))
    lab.keys("PgUp")
    assert [frame.updates for frame in frames(lab)] == [1, 1]


def test_both_sides_draw_the_update_and_w_to_one_scale(lab):
    compare_with(lab, "η = 0.1")
    lab.keys("PgDown", "PgDown")
    assert "w = (2, 2)" in lab.words and "w = (0.2, 0.2)" in lab.words
    (row,) = train_exhibits(lab.bench, Display()).main
    for figures in ([each.figure for each in lab.visible(Surface)], [each.figure for each in row.exhibits]):
        drawn = []
        for figure in figures:
            notes = FigureLayout(figure, figure.viewport(380, 480), Style(), Device(True, 1)).placed[-1]
            drawn.append(notes.layer.draw.arrows(notes.plotter))
        small, large = sorted(QLineF(arrows.origin, arrows.after).length() for arrows in drawn)
        assert large == pytest.approx(10 * small)
        assert all(arrows.before != arrows.after for arrows in drawn)


@pytest.mark.parametrize("preset", ["Example 2.1", "AND", "XOR"])
def test_another_order_corrects_another_point_first_and_is_written_out(lab, preset):
    lab.preset(preset)
    for _ in range(2):  # The second time, both are shuffled.
        compare_with(lab, "Compare with another order")
        firsts = [int(frame.run.update(1).points[0]) for frame in frames(lab)]
        assert firsts[0] != firsts[1]
        assert all(f"visits x{'₁₂₃₄'[first]}," in lab.words for first in firsts)
        lab.view("Stop comparing")


def test_choosing_a_side_gives_it_the_log_and_moves_nothing(lab):
    compare_with(lab, "Book: Haykin")
    lab.keys("PgDown")
    lab.click(sides(lab)[0])
    lab.tab("Log")
    assert [(side.text(), side.isChecked()) for side in sides(lab)] == [("Li Hang", True), ("Haykin", False)]
    assert lab.log[1][-2:] == ["(3, 3)", "1"]
    lab.view("Stop comparing")
    assert (sides(lab), lab.bench.board.settings.notation) == ([], "li-hang")
    lab.keys("Ctrl+Z")
    assert len(sides(lab)) == 2


def test_the_longer_run_goes_on_after_the_chosen_one_has_ended(lab):
    compare_with(lab, "Adaline")
    lab.click(sides(lab)[0])
    lab.keys(*["PgDown"] * 20)
    perceptron, adaline = frames(lab)
    assert (perceptron.visit, perceptron.at_end, adaline.visit) == (18, True, 20)
    assert "7 updates · converged" in lab.words
    lab.click("Step")
    assert frames(lab)[1].visit == 21


def test_a_drag_on_either_side_retrains_both(lab):
    compare_with(lab, "η = 0.1")
    for surface, start, end in zip(lab.visible(Surface), [(1, 1), (1, 2)], [(1, 2), (0, 2)], strict=True):
        lab.drag(start, end, view=surface)
        assert all(tuple(frame.samples.x[2]) == end for frame in frames(lab))


def test_a_comparison_is_saved_and_exported_with_its_names(lab):
    lab.preset("Perceptron and Adaline")
    reopened = decode(b"".join(encode(lab.bench.document)), "compared")
    (row,) = train_exhibits(ComputedResults(reopened), Display()).main
    assert [plot.name for plot in row.exhibits] == ["Perceptron · η = 1", "Adaline · η = 0.01"]


def test_a_two_class_learner_is_not_offered_for_three_classes(lab):
    lab.preset("Three classes")
    menu, action = lab.menu_entry(lab.view_button, "Adaline")
    menu.close()
    assert not action.isEnabled()
    assert "two classes only" in action.text()


def test_the_error_curves_start_where_the_canvases_do(lab):
    lab.preset("Perceptron and Adaline")
    for side in (lab.bench, RivalResults(lab.bench)):
        errors = shown_error_curves(side).value
        assert (errors.visits[0], errors.curves[0].shares[0]) == (0, 1)


def test_a_saved_comparison_runs_on_the_command_line(lab, tmp_path, capsys):
    lab.preset("Two rates")
    (path := tmp_path / "two.perceptron").write_bytes(b"".join(encode(lab.bench.document)))
    assert main(["compare", str(path)]) == 0
    assert {"η = 1", "η = 0.1"} <= set(capsys.readouterr().out.splitlines())


def test_the_proof_does_not_explain_a_kernels_success_by_the_book(lab):
    lab.preset("XOR, polynomial kernel")
    lab.tab("Proofs")
    assert "rest on the line" not in lab.words
    assert "does not limit “Kernel perceptron”" in lab.words
