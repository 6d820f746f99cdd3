"""Standardising is exact where the deviation is rational, and says so where it is not."""

import math
import random
from fractions import Fraction as F

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

import ways
from perceptron_engine import train
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.standardising import standardised, unscaled
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.record import recorder
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.teaching.questions_by_form import why_no_practice


def points(rows):
    return Dataset.of(rows, [(-1) ** index for index in range(len(rows))])


def by_hand(column):
    """None if the deviation is irrational."""
    mean = sum(column, F(0)) / len(column)
    variance = sum((value - mean) ** 2 for value in column) / len(column)
    deviation = F(math.isqrt(variance.numerator), math.isqrt(variance.denominator))
    return [(value - mean) / (deviation or 1) for value in column] if deviation**2 == variance else None


def test_values_that_are_exactly_one_train_as_by_hand():
    run = train([[12], [0], [0], [12]], [1, -1, -1, 1], standardise=True)
    assert (run.w, run.b, run.updates, run.exact) == ((2,), 0, 2, True)


def test_every_rational_deviation_is_exact_and_no_other_claims_to_be():
    draw, rational = random.Random(1), 0
    for _ in range(600):
        unit = draw.choice([F(1), F(1, 3), F(1, 10), F(7)])
        column = [unit * draw.randint(-3, 4) for _ in range(draw.randint(2, 6))]
        scaled, wanted = standardised(points([[value] for value in column])), by_hand(column)
        assert scaled.is_rounded == (wanted is None)
        if wanted:
            rational += 1
            assert [scaled.coordinate(index, 0) for index in range(len(column))] == wanted
    assert rational > 100


def test_an_irrational_deviation_keeps_a_floats_precision_and_says_that_it_is_rounded():
    rows = [[1, 0.1, 1e-300], [2, 0.1, 2e-300], [3, 0.1, 3e-300]]
    root = math.sqrt(1.5)
    scaled = standardised(points(rows))
    assert np.allclose(scaled.points, [[-root, 0, -root], [0, 0, 0], [root, 0, root]], rtol=3e-16, atol=0)
    assert "rounded these points" in str(why_no_practice(Perceptron(), scaled))
    run = train(rows, [1, 1, -1], standardise=True)
    assert not run.exact
    assert "≈(−1.2247, 0, −1.2247)" in repr(run)


def test_a_saved_document_remembers_that_its_points_are_rounded():
    scaled = standardised(points([[1, 0], [2, 6], [4, 0], [9, 6]]))
    opened = decode(b"".join(encode(Document(board=Board(dataset=scaled)))), "saved").board.dataset
    assert opened == scaled
    assert [scaling.is_exact for scaling in opened.provenance.scalings] == [False, True]


@pytest.mark.parametrize("count", [50, 12_000])
@pytest.mark.parametrize("offset", [0, 1_700_000_000])
def test_it_agrees_with_scikit_learn_and_can_be_reversed(count, offset):
    near_zero = np.random.default_rng(1).normal(size=(count, 2)).round(1)
    rows = (near_zero + np.array([offset, 0])).round(1)
    scaled = standardised(points(rows))
    expected = StandardScaler().fit_transform(near_zero)
    assert np.allclose(scaled.points, expected, rtol=0, atol=1e-6 if offset and count > 50 else 1e-13)
    assert scaled.is_rounded
    assert unscaled(scaled, scaled.provenance.scalings) == points(rows)


def test_a_large_table_with_rational_deviations_is_exact():
    scaled = standardised(points(np.tile([[0.1, 5], [0.7, 5]], (10_000, 1))))
    assert (scaled.is_rounded, scaled.points[:2].tolist()) == (False, [[-1, 0], [1, 0]])


def test_a_large_table_keeps_a_floats_precision():
    scaled = standardised(points(np.tile([[-1000.0], [-1], [0], [1], [1000]], (5000, 1))))
    wanted = np.array([-1000, -1, 0, 1, 1000]) / math.sqrt(400_000.4)
    assert np.allclose(scaled.points[:5, 0], wanted, rtol=5e-16, atol=0)
    assert scaled.is_rounded


def test_sums_over_a_large_standardised_table_are_exact():
    scaled = standardised(points(np.random.default_rng(2).normal(size=(11_000, 2))))
    run = recorder.train(scaled, Perceptron(passes=2))
    alpha = run.alpha(run.updates).values()
    terms = [
        (count * int(y), scaled.row(i)) for i, (count, y) in enumerate(zip(alpha, scaled.labels, strict=True))
    ]
    assert run.final.w == tuple(sum(signed * x[j] for signed, x in terms) for j in range(2))


def order_by_hand(rows, labels, epochs, kernel):
    """The corrected points. A product of two standardised values is rational, whatever the deviation."""
    columns = [[value - F(sum(column), len(rows)) for value in column] for column in zip(*rows, strict=True)]
    variances = [sum(value**2 for value in column) / len(rows) or 1 for column in columns]
    corrected = []
    for index in list(range(len(rows))) * epochs:
        products = (
            kernel(sum(c[j] * c[index] / v for c, v in zip(columns, variances, strict=True))) * labels[j]
            for j in corrected
        )
        if labels[index] * (sum(products) + sum(labels[j] for j in corrected)) <= 0:
            corrected.append(index)
    return corrected


@pytest.mark.parametrize("way", ["compiled", "the rule alone"])
@pytest.mark.parametrize(
    ("options", "kernel"),
    [({}, lambda dot: dot), ({"kernel": "polynomial", "degree": 2}, lambda dot: (dot + 1) ** 2)],
)
def test_a_score_that_is_0_by_hand_is_a_tie_under_any_deviation(way, options, kernel, monkeypatch):
    ways.take(way, monkeypatch)
    draw = random.Random(2)
    for _ in range(160):
        count, features = draw.randint(3, 6), draw.randint(1, 3)
        rows = [[draw.randint(0, 3) for _ in range(features)] for _ in range(count)]
        labels = [1, -1, *(draw.choice([1, -1]) for _ in range(count - 2))]
        run = train(rows, labels, standardise=True, passes=6, **options)
        assert [step.point - 1 for step in run.steps] == order_by_hand(rows, labels, 6, kernel), rows
