"""A network's step card: the books' numbers, arithmetic that holds as printed, and the three presses."""

import math
import re

import numpy as np
import pytest
from PySide6.QtGui import QTextDocumentFragment

from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.features.train.words.card import step_card
from perceptron_app.plot.rich_text import fitted
from perceptron_app.state.presets import preset
from perceptron_app.text.markup import in_full
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.network import NetworkLearner

pytestmark = pytest.mark.usefixtures("qapp")
XOR = preset("xor-network")
RANDOM = np.random.default_rng(1)
WIDE = Dataset.of(RANDOM.integers(0, 17, (8, 64)), [1, -1] * 4)
UNLIKE_SCALES = Dataset.of(RANDOM.normal((2000, 0.002), (40, 0.001), (8, 2)), [1, -1] * 4)


def lines_of(html):
    texts = (QTextDocumentFragment.fromHtml(part).toPlainText() for part in in_full(html).split("</p>"))
    return [" ".join(text.split()) for text in texts if text.strip()]


def card(board, visit, unit=1, **moment):
    frame = Frame(train(board.dataset, board.settings), visit, **moment)
    return lines_of(step_card(frame, board.but(view=board.view.but(unit=unit))))


def with_rule(board, **changes):
    return board.but(settings=board.settings.but(**changes))


def value_of(text):
    text = re.sub(
        "×10([⁻⁰¹²³⁴-⁹]+)",
        lambda found: "e" + found[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")),
        text,
    )
    text = text.replace("−", "-").replace("×", "*").replace("²", "**2")
    text = re.sub(r"\(([^()]*,[^()]*)\)", r"array([\1])", text)
    return np.atleast_1d(
        eval(text, {"array": np.array, "tanh": math.tanh, "σ": lambda s: 1 / (1 + math.exp(-s))})
    )


def test_han_and_kambers_step_is_written_out():
    assert card(preset("han-kamber"), 1)[1:] == [
        "Update 1 x₁ = (1, 0, 1), t = 1",
        "FORWARD h₁ = σ(u₁·x + c₁), o = σ(w·h + b)",
        "h₁ = σ(0.2×1 + 0.4×0 − 0.5×1 − 0.4) ≈ 0.3318",
        "o = σ(−0.3×0.3318 − 0.2×0.525 + 0.1) ≈ 0.4739",
        "BACK δ = (t − o) o (1 − o), δ₁ = δw₁h₁(1 − h₁)",
        "δ = (1 − 0.4739)×0.4739×(1 − 0.4739) ≈ 0.13117",
        "δ₁ = 0.13117×(−0.3)×0.3318×(1 − 0.3318) ≈ −0.00872",
        "CORRECT u₁ ← u₁ + ηδ₁x, w ← w + ηδh, η = 0.9",
        "u₁ = (0.2, 0.4, −0.5) − 0.9×0.00872×(1, 0, 1) ≈ (0.1921, 0.4, −0.5079)",
        "c₁ = −0.4 − 0.9×0.00872 ≈ −0.4079",
        "w = (−0.3, −0.2) + 0.9×0.13117×(0.3318, 0.525) ≈ (−0.2608, −0.138)",
        "b = 0.1 + 0.9×0.13117 ≈ 0.2181",
    ]


def test_negnevitskys_step_is_written_out_for_the_second_unit():
    lines = card(with_rule(preset("negnevitsky"), max_epochs=1), 1, unit=2)
    results = {line.split()[0]: line.rpartition("≈ ")[2] for line in lines if "≈" in line}
    assert results == {
        "h₂": "0.8808",
        "o": "0.5097",
        "δ": "−0.12738",
        "δ₂": "−0.0147",
        "u₂": "(0.8985, 0.9985)",
        "c₂": "0.0985",
        "w": "(−1.2067, 1.0888)",
        "b": "−0.3127",
    }


@pytest.mark.parametrize(
    "board",
    [
        with_rule(XOR, passes=60),
        with_rule(XOR, passes=60, units=1, activation="logistic"),
        with_rule(XOR, passes=60, eta=30),
        with_rule(XOR, passes=60, form="batch"),
        with_rule(preset("spiral"), passes=1),
        Board(dataset=WIDE, settings=NetworkLearner(passes=5)),
        Board(dataset=UNLIKE_SCALES, settings=NetworkLearner(passes=5)),
    ],
)
def test_the_printed_numbers_give_the_printed_results(board):
    run = train(board.dataset, board.settings)
    for visit in np.linspace(1, run.visits - 1, 20).astype(int).tolist():
        frame, unit = Frame(run, visit), visit % board.unit_count
        lines = lines_of(step_card(frame, board.but(view=board.view.but(unit=unit + 1))))
        found = [re.fullmatch(r"([hoδucwb]\S*) = (.*) [=≈] (.*)", line) for line in lines]
        results = {}
        for name, worked, result in (each.groups() for each in found if each):
            places = max(map(len, re.findall(r"\.(\d+)", result)), default=0)
            assert value_of(worked) == pytest.approx(value_of(result), abs=2.01 * 10**-places), (name, worked)
            results[name[0]] = value_of(result)
        assert len(results) == (7 if board.settings.visits_one_point else 4)
        assert results["b"] == pytest.approx(frame.weights.output[-1], abs=1e-3)
        assert results["c"] == pytest.approx(frame.weights.hidden[unit, -1], abs=1e-2)


def test_a_small_correction_can_be_seen():
    (line,) = [
        each for each in card(with_rule(preset("han-kamber"), eta="0.001"), 1) if each.startswith("c₁")
    ]
    assert line == "c₁ = −0.4 − 0.001×0.00872 ≈ −0.400009"


def test_long_sums_say_what_the_other_terms_add():
    text = " ".join(card(Board(dataset=WIDE, settings=NetworkLearner(units=20, passes=1)), 2, unit=12))
    assert all(
        part in text for part in ("The other 63 inputs add", "The other 19 units add", "w₁₂ =", "u₁₂⁽")
    )


def test_a_batch_lists_the_points_and_corrects_by_their_sums():
    lines = card(with_rule(preset("negnevitsky"), form="batch", max_epochs=2), 1)
    assert lines[1] == "all the points at once, t = (0, 1, 1, 0)"
    assert lines[4].startswith("o ≈ (0.5097, ")
    assert lines[8] == "CORRECT u₁ ← u₁ + ηΣδ₁x, w ← w + ηΣδh, η = 0.1"


def test_the_start_states_the_rule():
    text = " ".join(card(XOR, 0))
    assert all(part in text for part in ("hⱼ = tanh(uⱼ·x + cⱼ)", "δⱼ = δwⱼ(1 − hⱼ²)", "b ← b + ηδ"))


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        (
            {"units": 1, "max_epochs": 50},
            r"Stopped at the limit\. Epochs: 50\. It may be stuck: .* still wrong\.",
        ),
        ({"eta": 1000, "max_epochs": 50}, r"Diverged\. The steps were so large that the output went flat"),
    ],
)
def test_a_run_that_fails_says_why(changes, advice):
    board = with_rule(preset("ring-network"), **changes)
    assert re.match(advice, " ".join(card(board, train(board.dataset, board.settings).visits)))


def test_each_press_adds_a_stage_and_gives_nothing_away(lab):
    lab.preset("Negnevitsky, XOR")
    lab.keys("T", "Right")
    assert "≈ 0.5097 What is the error δ?" in lab.words
    assert "BACK" not in lab.words
    lab.keys("Right")
    assert "≈ 0.0381 Which way will each weight move?" in lab.words
    assert "1.2067" not in lab.words
    lab.keys("Right")
    assert "(−1.2067, 1.0888)" in lab.words
    lab.bench.look(unit=2)
    assert "u₂ = (0.9, 1)" in lab.words


@pytest.mark.parametrize("units", [2, 3, 4])
def test_the_whole_step_fits_a_small_projector_in_type_that_can_be_read(lab, units):
    lab.window.resize(1280, 720)
    lab.bench.load_example(with_rule(preset("ring-network"), units=units, passes=2))
    lab.settle()
    words = lab.find(StepCard).words
    for _ in range(5):
        lab.keys("Right")
        text = fitted(words.html, words.text_style, words.width(), words.height())
        assert text.size().height() <= words.height()
        assert text.toPlainText().splitlines()[-1].startswith("b")
        *_, last = text.blocks()
        assert last.layout.formats()[0].format.font().pixelSize() >= 13
