"""The dual form's exported program, run."""

from fractions import Fraction

import numpy as np
import pytest

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.formats.script import script_text
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.books import following
from perceptron_engine.runs.settings import Book, Form, Order
from problems import EXAMPLE, XOR

DUAL = Perceptron(form=Form.DUAL)


def executed(run):
    lines = []
    names = {"print": lambda *words: lines.append(" ".join(map(str, words)))}
    exec("".join(script_text(run)), names)
    return names, lines


def assert_repeats(run):
    names, lines = executed(run)
    assert names["alpha"] == run.alpha(run.updates).values()
    assert (tuple(names["w"]), names["b"]) == run.final
    corrected = [int(line.split()[1]) - 1 for line in lines if line.startswith("point")]
    assert corrected == [run.update(number).points[0] for number in range(1, run.updates + 1)]


def test_example_2_2():
    run = train(EXAMPLE, DUAL)
    names, lines = executed(run)
    assert names["gram"] == [[18, 21, 6], [21, 25, 7], [6, 7, 2]]
    assert lines[-2:] == ["final alpha = 2 0 5", "final w = 1 1 b = -3"]
    assert "".join(script_text(run)).index("w = ") > "".join(script_text(run)).index("alpha[i] +=")


@pytest.mark.parametrize("book", Book)
@pytest.mark.parametrize("order", Order)
def test_every_book_and_order(book, order):
    listed = (3, 3, 2) if order is Order.LISTED else ()
    assert_repeats(train(EXAMPLE, following(DUAL, book).but(order=order, listed=listed, eta=Fraction(1, 3))))


@pytest.mark.parametrize(
    "options",
    [
        {"bias": False},
        {"alpha0": (1, 0, 2)},
        {"lift": Lift.PRODUCT},
        {"threshold": 1, "max_epochs": 3},
        {"eta_final": Fraction(1, 2), "eta_epochs": 3, "max_epochs": 5},
    ],
)
def test_other_options(options):
    assert_repeats(train(XOR, DUAL.but(**options)))


def test_many_points_need_only_some_rows_of_the_matrix():
    points = np.random.default_rng(1).integers(-50, 50, (400, 2))
    run = train(Dataset.of(points, np.where(points.sum(axis=1) > 0, 1, -1)), DUAL.but(max_epochs=2))
    assert_repeats(run)
    assert len(executed(run)[0]["gram"]) < 100
