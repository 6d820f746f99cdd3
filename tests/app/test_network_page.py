"""The Train page around a network: choosing it, its trials, and the way out of a stuck run."""

import numpy as np
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QPushButton

from perceptron_app.state import editing
from perceptron_app.state.editing import fitted_board
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.view import Measure
from perceptron_engine.rules.network import NetworkLearner
from perceptron_engine.runs.timeline import Unit

SQUARE, XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [-1, 1, 1, -1]


def test_choosing_a_network_opens_its_diagram_and_offers_no_practice(lab):
    lab.preset("XOR")
    lab.set_rule("learner", "Network")
    lab.close_sheet()
    lab.keys("End")
    assert (lab.bench.board.view.panel, lab.bench.frame.run.stop) == ("neuron", "converged")
    assert "Let me try" not in {button.text() for button in lab.visible(QPushButton)}
    lab.tab("Network")


def test_a_stuck_run_says_so_and_one_press_frees_it(lab):
    lab.bench.load_example(fitted_board(Dataset.of(SQUARE, XOR), NetworkLearner(units=1, seed=2), {}))
    lab.keys("End")
    assert "It may be stuck" in lab.words
    lab.click("Try 2 hidden units")
    assert "Converged." in lab.words
    lab.keys("Ctrl+Z")
    assert lab.bench.board.settings.units == 1


def test_points_of_great_size_are_standardised_with_their_test_points(lab):
    board = fitted_board(Dataset.of(1000 * SQUARE, XOR), NetworkLearner(units=3, seed=2), {})
    lab.bench.load_example(board.but(test=Dataset.of([[0, 900]], [1])))
    lab.keys("End")
    lab.click("Standardise the points")
    board = lab.bench.board
    assert (board.dataset.points.tolist()[1], board.test.points.tolist()) == ([-1, 1], [[-1, 0.8]])
    assert board.view.bounds[2] < 5
    assert "Converged." in lab.words


def test_trials_say_how_often_two_units_fail(lab):
    lab.preset("XOR, network")
    board = lab.bench.board
    lab.bench.edit_board(board.with_settings(board.settings.but(units=2)).but(view=board.view.but(runs=100)))
    lab.tab("Trials")
    assert "64 of 100 runs converged" in lab.words
    assert "The other 36 failed." in lab.words


def test_a_presets_own_step_size_does_not_outlast_it(lab):
    lab.preset("Spiral, network")
    assert lab.bench.board.cursor.stride is Unit.EPOCH
    lab.preset("Han and Kamber, one step back")
    assert lab.bench.board.cursor.pace == {"stride": Unit.UPDATE, "in_two_beats": True}
    lab.preset("XOR")
    assert not lab.bench.board.cursor.in_two_beats
    lab.keys("T")
    lab.preset("AND")
    assert lab.bench.board.cursor.in_two_beats


def test_train_on_goes_past_the_first_epoch_with_no_point_wrong(lab):
    lab.preset("XOR, network")
    lab.keys("End")
    first = lab.bench.frame
    lab.click("Train on")
    assert (first.run.epochs, lab.bench.frame.run.epochs, lab.bench.frame.at_end) == (8, 100, True)
    assert lab.bench.frame.loss < first.loss / 10


def test_the_network_stays_for_other_points_unless_they_have_several_classes(lab, tmp_path):
    lab.preset("Negnevitsky, XOR")
    editing.clear(lab.bench)
    assert lab.bench.board.settings == NetworkLearner().but(activation="logistic")
    for labels, is_network in (("abab", True), ("abcabc", False)):
        (path := tmp_path / "own.csv").write_text(
            "u,v,class\n" + "".join(f"{n * n % 5}.5,{n % 4}.1,{label}\n" for n, label in enumerate(labels)),
            "utf-8",
        )
        lab.window.dialogs.open(path)
        lab.settle()
        lab.click("Open")
        assert (len(lab.bench.board.dataset), lab.bench.board.settings.learns_hidden_units) == (
            len(labels),
            is_network,
        )


def test_its_curves_name_the_output_weights(lab):
    lab.preset("Ring, network")
    lab.bench.look(panel="curves", measure=Measure.WEIGHTS)
    lab.settle()
    chart = lab.panel("curves").widgets[0].chart
    assert [QTextDocumentFragment.fromHtml(each.name).toPlainText() for each in chart.series][:4] == [
        "w₁",
        "w₂",
        "w₃",
        "b",
    ]
