"""The Train page says what is set up and how the run ended, and keeps the steps within reach."""

import pytest
from PySide6.QtCore import QSizeF

from perceptron_app.features.train.neuron.network_flow import FixedLayerFlow
from perceptron_app.features.train.neuron.network_layout import NetworkLayout
from perceptron_app.features.train.panels.points_table import PointsPanel
from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.features.train.panels.weight_log import WeightLogPanel
from perceptron_app.features.train.setup_line import SetupLine
from perceptron_app.features.train.space.points import space_scene


def test_another_order_ends_elsewhere_and_stopping_leaves_the_first(lab):
    settings = lab.bench.board.settings
    lab.command("Compare with another order")
    lab.keys("End")
    assert "w = (1, 1) b = −3" in lab.words and "w = (1, 0) b = −2" in lab.words
    lab.command("Stop comparing")
    assert lab.bench.board.settings == settings


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("order", "Shuffled each epoch", "shuffled"),
        ("form", "Dual", "dual"),
        ("features", "A hidden layer", "hidden layer"),
        ("features", "Add the product", "added features"),
    ],
)
def test_the_rules_button_says_what_is_not_plain(lab, key, value, words):
    lab.window.resize(1024, 768)
    lab.set_rule(key, value)
    assert lab.find(SetupLine).rule.text().endswith(f" · {words}")


def test_a_second_click_on_the_verdict_or_a_preset_leaves_the_proof(lab):
    for panel in ("proofs", "log", "proofs"):
        lab.click(lab.verdict)
        assert lab.bench.board.view.panel == panel
    lab.preset("XOR")
    assert lab.bench.board.view.panel == "log"
    lab.click(lab.verdict)
    assert "add features or a hidden layer" in lab.words


def test_the_last_card_leads_with_the_result_and_keeps_the_last_test(lab):
    lab.keys("End")
    text = " ".join(lab.find(StepCard).words.text().split())
    assert text.startswith("Converged. Updates: 7.")
    assert text.index("w = (1, 1) b = −3") < text.index("Visit 18 epoch 6, with the final weights")
    assert text.endswith("= 1 no mistake")


def test_a_small_window_keeps_the_tested_column_and_the_whole_hint(lab):
    lab.window.resize(1024, 768)
    lab.set_rule("eta", "0.25")
    lab.keys("End")
    assert lab.find(WeightLogPanel).model.shows("tested")
    lab.tab("Points")
    entry = lab.find(PointsPanel).entry
    assert entry.width() > entry.fontMetrics().horizontalAdvance(entry.placeholderText()) + 20


def test_a_network_in_a_small_place_is_not_shrunk_for_its_table(lab):
    lab.preset("XOR")
    lab.set_rule("features", "A hidden layer")
    assert NetworkLayout(FixedLayerFlow(lab.bench.frame), QSizeF(340, 310), 1).zoom > 0.9


def test_the_bias_has_its_axis_and_its_plane_veils_no_point(lab):
    scene = space_scene(lab.bench)
    assert "bias input" in [label.html for label in scene.labels]
    assert not scene.veils_markers
