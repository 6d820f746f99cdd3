import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from driver import LEFT
from perceptron_app.features.bayes.page import BayesLine, BayesSheet
from perceptron_app.features.train.setup_line import SetupLine
from perceptron_app.state.player import Player
from perceptron_app.text.markup import matrix

START = "w = (6/7, 4/7), b = −2/7, ξ = 1"


def test_dragging_a_mean_moves_the_bayes_line_in_one_undo(lab):
    lab.tab("Bayes")
    assert "≈22.5 % of all points are on the wrong side of the Bayes line." in lab.words
    lab.tab("All figures")
    assert START in lab.words
    assert f"Bayes {START} error ≈22.5 % risk ≈0.2248" in lab.words
    lab.drag((1, 1), (2, 1), (2.5, 0), view=lab.panel("gaussians").widgets[0])
    assert "w = (2, −1)" in lab.words
    lab.keys("Ctrl+Z")
    assert START in lab.words


def test_the_threshold_can_be_dragged_to_a_worse_risk(lab):
    lab.tab("Bayes")
    chart = lab.panel("along-w").widgets[1]
    QTest.mouseClick(chart, LEFT, pos=QPoint(chart.width() - 1, 60))
    assert "Your threshold has ≈50 %" in lab.words


def test_the_derivation_comes_a_line_at_a_time(lab):
    lab.tab("Bayes")
    lab.choose(lab.find(BayesLine).presets, "Haykin, Problem 1.4")
    lab.tab("Derivation")
    assert "Take logs" not in lab.words
    lab.keys(*["PgDown"] * 4)
    assert matrix([["1", "0"], ["0", "1"]]) in lab.panel("derivation").words.html
    assert "= 1 0 0 1 (−20, 0) = (−20, 0)" in lab.words
    assert "The bias" not in lab.words


def test_unequal_costs_make_the_risk_the_result(lab):
    lab.tab("Bayes")
    lab.choose(lab.find(BayesLine).presets, "A rare, costly class")
    gaussians = lab.bayes.lab.gaussians
    assert f"≈{gaussians.judge(gaussians.bayes_line).risk:.4f} is the risk of the Bayes line" in lab.words


def test_the_perceptron_plays_to_its_own_last_epoch(lab, qtbot):
    lab.tab("Bayes")
    lab.choose(lab.find(BayesLine).presets, "Haykin, Problem 1.4")
    lab.keys("Left")
    assert "epoch 1 of 2" in lab.words
    lab.click("Play")
    qtbot.waitUntil(lambda: not Player.of(lab.bench).is_playing, timeout=60_000)
    lab.choose(lab.find(BayesLine).presets, "Overlapping classes")
    assert "epoch 50 of 50" in lab.words


def test_the_samples_go_to_the_train_view(lab):
    lab.tab("Bayes")
    lab.click("Step through it in Train")
    assert lab.bench.board.dataset == lab.bayes.lab.gaussians.draw()


@pytest.mark.parametrize(
    ("key", "text", "words"),
    [
        ("cov", "1, 2, 2, 1", "positive definite"),
        ("prior", "1", "strictly between"),
        ("c21", "0", "must cost more"),
        ("mean2", "1, 1", "means are equal"),
        ("mean1", "3", "needs 2 numbers"),
    ],
)
def test_bad_input_gets_a_message_and_the_picture_stays(lab, key, text, words):
    lab.tab("Bayes")
    lab.click("Settings")
    field = lab.find(BayesLine).prior.field if key == "prior" else lab.find(BayesSheet).form.fields[key]
    lab.type_into(field, text)
    assert words in lab.words
    assert "≈22.5 % of all points" in lab.words


def test_absolute_correction_shows_its_inequality_and_excludes_a_rate(lab):
    fields = lab.rule_form().fields
    lab.click(fields["absolute"])
    lab.keys("Right", "Right")
    for words in ("η × (1×1 + 1×1 + 1) > 7 ⇒ η = 3", "w = (3, 3) − 3×(1, 1) = (0, 0)", "x₃ now scores −2"):
        assert words in lab.words
    assert not lab.find(SetupLine).rate.isVisible()
    assert not fields["form"].buttons["batch"].isEnabled()


def test_the_batch_rule_sums_all_the_mistakes(lab):
    lab.set_rule("form", "Batch")
    lab.keys("Right")
    assert "Mistakes (3): x₁, x₂, x₃" in lab.words
    assert "(3, 3) + (4, 3) − (1, 1) = (6, 5)" in lab.words
    assert "w = (0, 0) + 1×(6, 5) = (6, 5)" in lab.words


def test_the_pocket_is_a_curve_that_never_rises(lab):
    lab.preset("Overlapping clouds")
    lab.set_rule("pocket", True)
    lab.tab("Curves")
    lab.click("Points wrong")
    wrong, pocket = lab.panel("curves").widgets[0].chart.series
    assert list(pocket.y) == sorted(pocket.y, reverse=True)
    assert pocket.y[-1] <= min(wrong.y)
