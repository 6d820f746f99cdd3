"""The logistic unit in the window, the three losses, and runs at the ends of the number range."""

import re

import numpy as np
import pytest

from perceptron_app.features.train.figures.losses import losses_plot, margins_of
from perceptron_app.learners.registry import presenter_of
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane, scatter_on
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Measure
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.logistic import Logistic
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.weight_log import WeightLog

EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
XOR = Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1])


def choose_logistic(lab, eta):
    lab.set_rule("learner", "Logistic unit")
    lab.set_rule("eta", eta)


def test_a_step_shows_the_score_the_probability_and_the_error(lab):
    choose_logistic(lab, "0.5")
    lab.keys("Right")
    assert "σ(s) = 1/(1 + exp(0)) = 0.5 e = 1 − 0.5 = 0.5" in lab.words
    assert "w = (0, 0) + 0.25×(3, 3) = (0.75, 0.75)" in lab.words
    lab.keys("Right")
    assert "s = 0.75×4 + 0.75×3 + 0.25 = 5.5 σ(s) = 1/(1 + exp(−5.5)) ≈ 0.99593" in lab.words
    assert "e = 1 − 0.99593 ≈ 0.0040701" in lab.words and "on floats" in lab.words
    lab.keys("End")
    assert "On separable points the weights grow for ever" in lab.words


def test_a_swinging_loss_is_told_with_a_rate_that_works(lab):
    lab.preset("Overlapping clouds")
    choose_logistic(lab, "20")
    lab.keys("End")
    assert "The loss swings upward" in lab.words and "η = 0.1 is safe" in lab.words
    lab.set_rule("eta", "0.1")
    lab.keys("End")
    assert "swings" not in lab.words


def test_the_canvas_marks_where_the_probability_is_a_tenth_and_nine_tenths():
    frame = Frame(train(EXAMPLE, Logistic(eta="0.5")), 1)
    (paint,) = presenter_of(frame.settings).marks(frame, scatter_on(Plane(EXAMPLE, (0, 1))))
    for level, share in zip(paint.keywords["lines"], (0.1, 0.9), strict=True):
        u = -level.boundary.constant / level.boundary.u_weight
        assert 1 / (1 + np.exp(-(0.75 * u + 0.25))) == pytest.approx(share)


@pytest.mark.parametrize(
    ("settings", "margins", "loss"),
    [
        (Perceptron(), [19, 22, -7], lambda m: np.maximum(0, -m)),
        (Adaline(eta="0.1"), [1.9, 2.2, -0.7], lambda m: (1 - m) ** 2 / 2),
        (Logistic(eta="0.5"), [4.75, 5.5, -1.75], lambda m: np.log(1 + np.exp(-m))),
    ],
)
def test_the_points_sit_on_the_running_learners_loss(settings, margins, loss):
    plot = losses_plot(Frame(train(EXAMPLE, settings), 1))
    series = plot.make().series
    points, lit = series[-2:]
    emphasised = max(series, key=lambda each: each.width)
    assert points.x == pytest.approx([*sorted(margins), margins[0]])
    assert [plot.cursor, *lit.x] == pytest.approx([margins[0]] * 2)
    for each in (points, lit, emphasised):
        assert each.y == pytest.approx(loss(each.x))


def test_with_several_classes_the_margin_is_over_the_best_other_class():
    points = Dataset.of([[0, 2], [2, 0], [-1, -1]], [0, 1, 2], class_names=("a", "b", "c"))
    run = train(points, Multiclass())
    frame = Frame(run, run.visits)
    scores = frame.model.scores(run.samples)
    assert margins_of(frame).tolist() == [row[i] - np.delete(row, i).max() for i, row in enumerate(scores)]


def test_the_three_losses_follow_the_steps(lab):
    choose_logistic(lab, "0.5")
    lab.tab("Curves")
    panel = lab.panel("curves")
    lab.click(panel.controls.buttons[Measure.LOSS])
    lab.click(panel.controls.losses)
    lab.keys("Right")
    assert panel.widgets[0].marked == 4.75
    lab.keys("Right", "Right")
    assert panel.widgets[0].marked == pytest.approx(-0.48529, abs=1e-4)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", [Adaline, Logistic])
def test_nothing_overflows_on_screen_or_in_the_log(lab, kind):
    cases = [(1, {"eta": 10**6}), (1, {"eta": 10**6, "form": "batch"}), (1e50, {"eta": "1e-50"})]
    for size, options in [*cases, (1, {"w0": (10**5, -(10**5))})]:
        dataset = Dataset.of(XOR.points * size, XOR.labels)
        lab.bench.load_board(Board(dataset=dataset, settings=kind(passes=9, **options)))
        lab.settle()
        lab.bench.look(measure=Measure.LOSSES)
        log = WeightLog(lab.bench.run.value)
        words = "".join(piece for each in LogFormat for piece in log_text(log, each))
        for keys in (["Right", "Right"], ["End"]):
            lab.keys(*keys)
            for tab in ("Neuron", "Curves", "Points"):
                lab.tab(tab)
                lab.window.grab()
            assert not re.search(r"\d{25}", lab.words)
            words += lab.words
        assert not re.search(r"\b(inf|nan)\b", words, re.IGNORECASE)
