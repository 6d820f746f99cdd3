"""Each fact stands once on the canvas, and nothing stands under its controls."""

import numpy as np
import pytest
from PySide6.QtCore import QMarginsF, QPointF

from perceptron_app.features.train.exhibits import shown_exhibits, train_exhibits
from perceptron_app.features.train.pixels.scoring import shown_scoring
from perceptron_app.plot.figure import Role
from perceptron_app.plot.layers import labels
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.theme import LIGHT, Style
from perceptron_app.views.exhibits import Display


def caption(figure):
    return " ".join(laid_out(figure.layers[-1].draw.caption, Style()).toPlainText().split())


def turned_words(lab):
    """Each text that is turned, with the slope that it runs along."""
    lab.canvas.grab()
    calls = lab.canvas.cache.layout.placed[-1].recording.calls
    turned = [arguments for paint, arguments in calls if paint is labels._paint_turned]
    return {" ".join(text.toPlainText().split()): -turn.m12() / turn.m11() for text, turn, _ in turned}


def test_the_weights_stand_on_a_picture_only_when_it_has_no_card(lab):
    lab.keys(*["Right"] * 6)
    assert caption(lab.canvas.figure) == "1 of 3 wrong"
    assert caption(shown_exhibits(lab.bench, Display())[0].figure) == "1 of 3 wrong"
    for alone in (
        shown_exhibits(lab.bench, Display(card=False)),
        train_exhibits(lab.bench, Display()).listed(),
    ):
        assert caption(alone[0].figure) == "w = (2, 2) b = −2 1 of 3 wrong"


def test_the_equation_runs_along_its_line(lab):
    lab.keys(*["Right"] * 6)
    ((text, slope),) = turned_words(lab).items()
    assert text.endswith("− 2 = 0")
    assert slope == pytest.approx(-1)


def test_the_widest_margin_line_is_named_or_said_to_be_missing(lab):
    lab.view("The widest-margin line")
    assert turned_words(lab)["widest margin"] == pytest.approx(-1)
    lab.preset("XOR")
    assert "widest margin" not in turned_words(lab)
    assert "Not separable, so no widest margin" in caption(lab.canvas.figure)


def test_no_halo_stays_after_convergence(lab):
    def lit():
        return [
            index for layer in lab.canvas.figure.of_role(Role.HALOS) for index in layer.arguments["indices"]
        ]

    lab.keys("Right")
    assert lit() == [0]
    lab.keys("End")
    assert lit() == []


def test_the_picture_under_test_loses_its_halo_at_convergence(lab):
    def has_halo():
        image = lab.window.grab().toImage()
        row = (image.pixelColor(x, y).name().upper() for x in range(60) for y in range(150, 350, 20))
        return LIGHT.focus in row

    lab.preset("Digits, 3 or 8")
    lab.keys("Right")
    assert has_halo()
    lab.keys("End")
    assert lab.bench.frame.run.stop == "converged"
    assert not has_halo()


@pytest.mark.parametrize("preset", ["Example 2.1", "Double moon, d = −4", "Clouds, with test points", "Ring"])
@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (900, 900)])
def test_fitted_points_and_their_labels_are_clear_of_the_controls(lab, preset, size):
    lab.window.resize(*size)
    lab.preset(preset)
    lab.keys("Right", "F")
    lab.canvas.grab()
    controls, pixels = lab.canvas.cache.covered, lab.canvas.viewport.pixels(lab.bench.plane.points)
    assert len(controls) >= 3
    for control in controls:
        assert not any((control + QMarginsF(6, 6, 6, 6)).contains(QPointF(*pixel)) for pixel in pixels)
        placed = lab.canvas.cache.layout.placed[-1].added
        assert not any(control.intersects(box) for kind, box in placed if kind == "label")


def test_under_all_rivals_the_pictures_show_what_sets_each_class_apart(lab):
    lab.preset("Digits, 8 × 8")
    lab.keys(*["Right"] * 5)
    assert not shown_scoring(lab.bench).is_centred
    lab.bench.edit_board(lab.bench.board.with_settings(lab.bench.board.settings.but(multiclass="all-rivals")))
    lab.settle()
    scoring = shown_scoring(lab.bench)
    weights = np.array(scoring.weights)
    assert weights.mean() < -1
    assert scoring.pictured.sum(axis=0) == pytest.approx(0, abs=1e-9)
    assert scoring.pictured - scoring.pictured[0] == pytest.approx(weights - weights[0])
