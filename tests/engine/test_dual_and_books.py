from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naive import dot, rows_of
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.books import book_of, following
from perceptron_engine.runs.settings import Book, Form
from problems import AND, EXAMPLE, datasets, problems, rates


def test_example_2_2():
    run = train(EXAMPLE, Perceptron(form=Form.DUAL))
    assert [[run.samples.gram(i, j) for j in range(3)] for i in range(3)] == [
        [18, 21, 6],
        [21, 25, 7],
        [6, 7, 2],
    ]
    assert run.alpha(run.updates).values() == [2, 0, 5]


@given(datasets(), rates)
def test_the_dual_algorithm_makes_the_primal_updates(dataset, eta):
    run = train(dataset, Perceptron(eta=eta, max_epochs=15))
    count, y = len(dataset), dataset.labels.tolist()
    matrix = [[run.samples.gram(i, j) for j in range(count)] for i in range(count)]
    alpha, b, corrected = [0] * count, 0, []
    for i in list(range(count)) * run.epochs:
        if y[i] * (sum(alpha[j] * y[j] * matrix[j][i] for j in range(count)) + b) <= 0:
            alpha[i] += eta
            b += eta * y[i]
            corrected.append(i)
    assert corrected == run.ledger.points[: run.updates].tolist()
    assert (alpha, b) == (run.alpha(run.updates).values(), run.final.b)


@given(problems(), st.integers(0, 30))
def test_alpha_rebuilds_the_weights_under_any_rule(problem, updates):
    dataset, options = problem
    run = train(dataset, options.but(w0=(), b0=Fraction(0)))
    updates = min(updates, run.updates)
    signed = [a * y for a, y in zip(run.alpha(updates).values(), dataset.labels.tolist(), strict=True)]
    weights = run.weights(updates)
    assert [dot(signed, column) for column in zip(*rows_of(dataset, options), strict=True)] == [
        *weights.w,
        weights.b,
    ]


@pytest.mark.parametrize(
    ("book", "first_point", "final"),
    [(Book.LI_HANG, 0, ((1, 1), -3)), (Book.HAYKIN, 0, ((2, 2), -6)), (Book.RASCHKA, 2, ((2, 2), -6))],
)
def test_books_differ_on_example_2_1(book, first_point, final):
    run = train(EXAMPLE, following(Perceptron(), book))
    assert (run.update(1).points[0], run.final) == (first_point, final)


def test_lin_may_end_with_a_point_on_the_line():
    assert train(AND, following(Perceptron(), Book.LIN)).final == ((2, 1), -2)


def test_a_changed_part_is_no_longer_the_book():
    assert [book_of(following(Perceptron(), book)) for book in Book] == list(Book)
    assert book_of(Perceptron(doubled=True)) is None
