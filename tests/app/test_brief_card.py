"""A small card says less before its type gets tiny."""

import numpy as np
import pytest

from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.plot.rich_text import fitted
from perceptron_app.text.markup import in_full, or_briefly, wordings
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.rules.classes import Multiclass

CLASSES = np.arange(30) % 3
POINTS = (np.random.default_rng(0).normal(size=(30, 4)) + 4 * np.eye(4)[CLASSES]).round(5)
NAMES = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
BIRDS = Dataset.of(POINTS, CLASSES, NAMES, ("Adelie", "Chinstrap", "Gentoo"))


def test_wordings_give_way_by_rank():
    html = or_briefly("one", or_briefly("<b>1</b>", "-->", 3), 2) + or_briefly(" two", "", 1)
    assert [in_full(each) for each in wordings(html)] == ["one two", "one", "<b>1</b>", "-->"]


@pytest.mark.parametrize("scheme", ["argmax", "one-vs-all"])
@pytest.mark.parametrize("keys", [("Right", "Right"), ("End",), ("F5", "End")])
def test_long_arithmetic_gives_way_only_in_a_small_card(lab, scheme, keys):
    lab.window.resize(1024, 768)
    lab.bench.load_board(Board(dataset=BIRDS, settings=Multiclass(multiclass=scheme)))
    lab.settle()
    lab.keys(*keys)
    words = lab.find(StepCard).words
    small, large = (
        fitted(words.html, words.text_style, *size) for size in (words.size().toTuple(), (2000, 2000))
    )
    assert small.defaultFont().pixelSize() >= 0.75 * large.defaultFont().pixelSize()
    assert large.toPlainText().count("×") >= 12
    assert "<!--" not in large.toPlainText()
