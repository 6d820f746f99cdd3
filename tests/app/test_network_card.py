"""A network's step card: the books' numbers, arithmetic that holds as printed, and the three presses."""

import math
import re

import numpy as np
import pytest
from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QTextDocumentFragment

from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.features.train.words.card import for_a_slide, step_card
from perceptron_app.plot.rich_text import fitted
from perceptron_app.state.presets import preset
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
    paragraphs = re.findall("<p .*?</p>", html)
    texts = (QTextDocumentFragment.fromHtml(part).toPlainText() for part in paragraphs)
    return [" ".join(text.split()) for text in (each.replace("\ufffc", "") for each in texts) if text.strip()]


def card(board, visit, unit=1, **moment):
    frame = Frame(train(board.dataset, board.settings), visit, **moment)
    return lines_of(step_card(frame, board.but(view=board.view.but(unit=unit))))


def with_rule(board, **changes):
    return board.but(settings=board.settings.but(**changes))


def value_of(text, known=None):
    """As a calculator gives it. `known` has the letters that earlier lines gave."""
    text = re.sub(
        "×10([⁻⁰¹²³⁴-⁹]+)",
        lambda found: "e" + found[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")),
        text,
    )
    text = text.replace("−", "-").replace("×", "*").replace("²", "**2").replace(" ", "")
    text = re.sub("h[₀-₉]+", "H", re.sub("δ[₀-₉]+", "D", text))
    text = re.sub(r"(?<=[ηδDHo)])(?=[δDHox(])", "*", text)
    text = re.sub(r"\(([^()]*,[^()]*)\)", r"array([\1])", text)
    functions = {"array": np.array, "tanh": math.tanh, "σ": lambda s: 1 / (1 + math.exp(-s))}
    return eval(text, functions | (known or {}))


def redone(lines):
    """For each line of working: its letter, its printed result, and whether a calculator gives that."""
    given = re.findall(r"([xtη])\S* [=≈] (\([^…)]*\)|[−\d.]+)", lines[1])
    known, results = {name: value_of(text) for name, text in given}, {}
    for line in lines[2:]:
        found = re.fullmatch(r"([hoδucwb]\S*) [=←] (.*) [=≈] (.*)", line)
        if found and "⁽" not in line:
            name, worked, result = found.groups()
            name = "H" if name[0] == "h" else "D" if name[0] == "δ" and name[1:] else name[0]
            places = [max(2, len(each.partition(".")[2])) for each in result.strip("()").split(", ")]
            gap = abs(value_of(worked, known) - value_of(result))
            known[name] = value_of(result)
            results[name] = known[name], bool(np.all(gap <= 0.5001 * 0.1 ** np.array(places)))
    return results


def test_han_and_kambers_step_is_written_out():
    heading, given, *lines = card(preset("han-kamber"), 1)
    assert heading == "Update 1 epoch 1"
    assert given.startswith("x₁ = (1, 0, 1), t = 1, η = 0.9, σ(s) =")
    assert lines == [
        "FORWARD",
        "h₁ = σ(0.2×1 + 0.4×0 − 0.5×1 − 0.4) ≈ 0.3318",
        "o = σ(−0.3×0.3318 − 0.2×0.525 + 0.1) ≈ 0.4739",
        "BACK",
        "δ = (t − o) o (1 − o) ≈ 0.13117",
        "δ₁ = δ×(−0.3)×h₁(1 − h₁) ≈ −0.00872",
        "CORRECT",
        "u₁ ← (0.2, 0.4, −0.5) + ηδ₁x ≈ (0.192, 0.4, −0.508)",
        "c₁ ← −0.4 + ηδ₁ ≈ −0.408",
        "w₁ ← −0.3 + ηδh₁ ≈ −0.2608",
        "b ← 0.1 + ηδ ≈ 0.2181",
    ]


def test_negnevitskys_step_is_written_out_for_both_units():
    def results(unit):
        lines = card(with_rule(preset("negnevitsky"), max_epochs=1), 1, unit)
        return " ".join(line.rpartition("≈ ")[2] for line in lines if "≈" in line)

    assert results(1) == "0.525 0.5097 −0.12738 0.0381 (0.5038, 0.4038) −0.7962 −1.2067 −0.3127"
    assert results(2) == "0.8808 0.5097 −0.12738 −0.0147 (0.8985, 0.9985) 0.0985 1.0888 −0.3127"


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
    run, misses = train(board.dataset, board.settings), 0
    for visit in np.linspace(1, run.visits - 1, 20).astype(int).tolist():
        frame, unit = Frame(run, visit), visit % board.unit_count
        results = redone(lines_of(step_card(frame, board.but(view=board.view.but(unit=unit + 1)))))
        misses += not all(holds for _, holds in results.values())
        assert len(results) == (8 if board.settings.visits_one_point else 4) - (board.dataset is WIDE)
        assert results["b"][0] == pytest.approx(frame.weights.output[-1], abs=5e-3)
        assert results["c"][0] == pytest.approx(frame.weights.hidden[unit, -1], abs=5e-3)
    assert misses <= 1


def test_a_small_correction_can_be_seen():
    assert "c₁ ← −0.4 + ηδ₁ ≈ −0.400009" in card(with_rule(preset("han-kamber"), eta="0.001"), 1)


def test_a_slide_leaves_the_asking_to_the_lesson():
    board = preset("han-kamber")
    html = step_card(Frame(train(board.dataset, board.settings), 1, is_testing=True), board)
    assert lines_of(html) == [*lines_of(for_a_slide(html)), "What is the error δ?"]


def test_long_sums_say_what_the_other_terms_add():
    text = " ".join(card(Board(dataset=WIDE, settings=NetworkLearner(units=20, passes=1)), 2, unit=12))
    assert all(
        part in text for part in ("The other 63 inputs add", "The other 19 units add", "w₁₂ ←", "u₁₂⁽")
    )


def test_a_batch_lists_the_points_and_corrects_by_their_sums():
    lines = card(with_rule(preset("negnevitsky"), form="batch", max_epochs=2), 1)
    assert lines[1].startswith("all the points at once, t = (0, 1, 1, 0), η = 0.1")
    assert lines[4].startswith("o ≈ (0.5097, ")
    assert lines[9] == "u₁ ← u₁ + ηΣδ₁x, w₁ ← w₁ + ηΣδh₁"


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
    assert "≈ −1.2067" in lab.words
    lab.bench.look(unit=2)
    assert "u₂ ← (0.9, 1)" in lab.words


def type_size(lab):
    """Of the line that works out o."""
    words = lab.find(StepCard).words
    text = fitted(words.html, words.text_style, words.width(), words.height())
    assert text.size().height() <= words.height()
    line = text.find(QRegularExpression("^o"))
    return line.charFormat().font().pixelSize()


@pytest.mark.parametrize("units", [2, 4])
@pytest.mark.parametrize(("size", "least"), [((1280, 700), 18), ((900, 600), 12)])
def test_the_three_presses_keep_one_size_that_can_be_read(lab, units, size, least):
    lab.window.resize(*size)
    lab.bench.load_example(with_rule(preset("ring-network"), units=units, passes=2))
    lab.settle()
    lab.keys("T")
    for _ in range(3):
        sizes = set()
        for _ in range(3):
            lab.keys("Right")
            sizes.add(type_size(lab))
        assert "CORRECT" in lab.words
        assert len(sizes) == 1
        assert min(sizes) >= least


def test_presenting_enlarges_the_step(lab):
    lab.bench.load_example(with_rule(preset("ring-network"), units=4, passes=2))
    lab.settle()
    lab.keys("Right", "Right", "Right", "F5")
    lab.window.resize(1280, 720)
    lab.settle()
    assert type_size(lab) >= 22
