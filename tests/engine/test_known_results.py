"""The library against results from the books, from hand calculations and from scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Perceptron, SGDClassifier

from perceptron_engine import analyse, train

EXAMPLE = ([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
AND = ([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1])


def floats(weights):
    return [float(value) for value in (*weights.w, weights.b)]


@pytest.mark.parametrize(
    ("book", "first_point", "final"),
    [("li-hang", 1, ((1, 1), -3)), ("haykin", 1, ((2, 2), -6)), ("raschka", 3, ((2, 2), -6))],
)
def test_books_differ_on_example_2_1(book, first_point, final):
    run = train(*EXAMPLE, book=book)
    assert (run.steps[0].point, (run.w, run.b)) == (first_point, final)


def test_lin_may_end_with_a_point_on_the_line():
    run = train(*AND, book="lin")
    assert (run.w, run.b) == ((2, 1), -2)


def test_and_at_a_tenth_takes_the_18_updates_that_it_takes_by_hand():
    run = train(*AND, eta=Fraction(1, 10))
    assert (run.updates, run.w, run.b) == (18, (Fraction(3, 10), Fraction(1, 5)), Fraction(-2, 5))


def test_mit_homework():
    run = train([[2, 5], [3, 1], [9, 6], [12, 5]], [1, -1, 1, -1], passes=100, average=True)
    assert (run.visits, run.average.b) == (400, Fraction("1.9425"))
    assert run.average.w == (Fraction("-9.0525"), Fraction("17.5825"))


def test_a_hand_calculation_of_adaline_shows_no_rounding_noise():
    run = train(*EXAMPLE, learner="adaline", eta="0.1", passes=1)
    assert list(map(str, floats(run.steps[1]))) == ["-0.18", "-0.06", "-0.02"]


def test_the_batch_form_of_adaline_settles_on_least_squares():
    run = train(*EXAMPLE, learner="adaline", form="batch", eta="0.04", max_epochs=100_000)
    assert run.stop == "settled"
    assert floats(run) == pytest.approx([0, 1, -2], abs=1e-6)


def test_three_points_on_a_line_are_not_separable():
    assert analyse([[0, 0], [Fraction(1, 3), 1], [1, 3]], [1, -1, 1]).separable is False


@pytest.mark.parametrize("middle", [1, Fraction(1, 3), Fraction("0.1234567890123456")])
def test_standardising_keeps_the_verdict(middle):
    points = [[0, 0], [middle, middle], [3, 3], [0, 5]]
    assert analyse(points, [1, -1, 1, 1], standardise=True).separable is False


@pytest.mark.parametrize("seed", range(8))
def test_scikit_learn_agrees_where_there_are_no_ties(seed):
    chance = np.random.default_rng(seed)
    points = chance.normal(size=(60, 1 + seed))
    labels = np.where(points.sum(axis=1) + chance.normal(size=60) > 0, 1, -1)
    run = train(points, labels, max_epochs=40)
    peer = Perceptron(shuffle=False, tol=None, max_iter=run.epochs).fit(points, labels)
    assert [float(value) for value in run.w] == pytest.approx(peer.coef_[0])
    assert run.b == peer.intercept_[0]


@pytest.mark.parametrize("seed", range(3))
def test_the_average_is_scikit_learns(seed):
    chance = np.random.default_rng(seed)
    x, y = chance.integers(-9, 10, (40, 5)).astype(float), chance.choice([1, -1], 40)
    peer = SGDClassifier("perceptron", penalty=None, shuffle=False, tol=None, max_iter=20, average=True)
    peer.set_params(learning_rate="constant", eta0=1).fit(x, y)
    run = train(x, y, passes=20, average=True)
    assert floats(run.average) == pytest.approx([*peer.coef_[0], *peer.intercept_])


@pytest.mark.parametrize(("learner", "loss"), [("adaline", "squared_error"), ("logistic", "log_loss")])
@pytest.mark.parametrize("columns", [2, 37])
@pytest.mark.parametrize("average", [False, True])
def test_compiled_gradient_runs_agree_with_scikit_learn(learner, loss, columns, average):
    y = np.resize([1, -1, -1], 3000)
    x = np.random.default_rng(0).normal(y[:, np.newaxis] / columns, 1, (3000, columns)).round(2)
    run = train(x, y, learner=learner, eta="0.002", passes=12, average=average)
    peer = SGDClassifier(loss, penalty=None, shuffle=False, tol=None, max_iter=12, average=average)
    peer.set_params(learning_rate="constant", eta0=0.002).fit(x, y)
    ours = run.average if average else run
    assert floats(ours) == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=1e-8)
