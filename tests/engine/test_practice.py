from fractions import Fraction

import pytest

from perceptron_engine.base.numerals import parse_numbers
from perceptron_engine.learners.perceptron import Perceptron
from perceptron_engine.rules import Weights
from perceptron_engine.runs.books import following
from perceptron_engine.runs.settings import Book, Form
from perceptron_engine.teaching.exercises import Exercise
from perceptron_engine.teaching.practice import Hint, check_correction, check_test
from perceptron_engine.training import train
from problems import EXAMPLE

HAYKIN, RASCHKA = following(Perceptron(), Book.HAYKIN), following(Perceptron(), Book.RASCHKA)
THIRD = Perceptron(eta=Fraction(1, 3))


@pytest.mark.parametrize(
    ("settings", "visit", "says_mistake", "hint"),
    [
        (Perceptron(), 1, True, None),
        (Perceptron(), 2, False, None),
        (Perceptron(), 1, False, Hint.ZERO_COUNTS),
        (RASCHKA, 1, True, Hint.ZERO_ELSEWHERE),
        (Perceptron(threshold=Fraction(30)), 2, False, Hint.THRESHOLD),
        (Perceptron(), 18, True, Hint.BIAS_IN_SCORE),
        (Perceptron(), 3, False, Hint.SIGN_IN_TEST),
        (Perceptron(form=Form.BATCH), 2, False, Hint.BATCH_TEST),
    ],
)
def test_hints_on_the_test(settings, visit, says_mistake, hint):
    run = train(EXAMPLE, settings)
    assert check_test(run, run.step(visit), says_mistake) is hint


@pytest.mark.parametrize(
    ("settings", "typed", "hint"),
    [
        (THIRD, "2/3 2/3 0", None),
        (Perceptron(), "4 4 2", Hint.WRONG_SIGN),
        (Perceptron(), "2 2 2", Hint.BIAS_SIGN),
        (Perceptron(), "2 2 1", Hint.BIAS_FORGOTTEN),
        (THIRD, "0 0 -2/3", Hint.RATE_LEFT_OUT),
        (HAYKIN, "5 5 1", Hint.NOT_DOUBLED),
        (Perceptron(), "1 1 -1", Hint.DOUBLED),
        (Perceptron(), "-1 -1 -1", Hint.OLD_WEIGHTS_LEFT_OUT),
        (THIRD, "0.667 0.667 0", Hint.ROUNDED),
        (Perceptron(), "2 7 0", Hint.CHECK_W),
        (Perceptron(), "2 2 9", Hint.CHECK_B),
    ],
)
def test_hints_on_the_second_correction(settings, typed, hint):
    run, (*w, b) = train(EXAMPLE, settings), parse_numbers(typed)
    assert check_correction(run, run.update(2), Weights(tuple(w), b)) is hint


@pytest.mark.parametrize("book", Book)
@pytest.mark.parametrize("updates", [1, 5, 20])
def test_an_exercise_ends_in_the_chosen_number_of_updates(book, updates):
    settings = following(Perceptron(), book)
    dataset = Exercise(updates=updates).draw(settings)
    run = train(dataset, settings)
    assert (run.stop, run.updates) == ("converged", updates)
    assert set(dataset.points.ravel().tolist()) <= set(range(-3, 5))
