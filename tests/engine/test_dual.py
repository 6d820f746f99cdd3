"""The dual form: its Gram matrix, a start α and its exported program; and the books' conventions."""

from fractions import Fraction
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from naive import dot, rows_of
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.holding_out import put_back, with_held_out, with_share_held_out
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.formats.script import script_text
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured
from perceptron_engine.runs.notation import book_of, following
from perceptron_engine.runs.settings import Book, Form, Order
from problems import EXAMPLE, XOR, datasets, problems, rates

DUAL = Perceptron(form=Form.DUAL)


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


def test_a_changed_part_is_no_longer_the_book():
    assert [book_of(following(Perceptron(), book)) for book in Book] == list(Book)
    assert book_of(Perceptron(doubled=True)) is None


@pytest.mark.parametrize("lift", [lift for lift in Lift if lift is not Lift.HIDDEN])
@pytest.mark.parametrize("places", [1, 17])
def test_a_gram_entry_is_the_exact_product(lift, places):
    samples = Samples(Dataset.of(np.random.default_rng(0).normal(size=(2, 5)).round(places), [1, -1]), lift)
    for i, j in ((0, 0), (0, 1)):
        assert samples.gram(i, j) == dot(samples.row(i), samples.row(j))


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


def test_the_program_for_example_2_2():
    run = train(EXAMPLE, DUAL)
    names, lines = executed(run)
    assert names["gram"] == [[18, 21, 6], [21, 25, 7], [6, 7, 2]]
    assert lines[-2:] == ["final alpha = 2 0 5", "final w = 1 1 b = -3"]
    assert "".join(script_text(run)).index("w = ") > "".join(script_text(run)).index("alpha[i] +=")


@pytest.mark.parametrize("book", Book)
@pytest.mark.parametrize("order", Order)
def test_the_program_in_every_book_and_order(book, order):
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
def test_the_program_with_other_options(options):
    assert_repeats(train(XOR, DUAL.but(**options)))


def test_many_points_need_only_some_rows_of_the_matrix():
    points = np.random.default_rng(1).integers(-50, 50, (400, 2))
    run = train(Dataset.of(points, np.where(points.sum(axis=1) > 0, 1, -1)), DUAL.but(max_epochs=2))
    assert_repeats(run)
    assert len(executed(run)[0]["gram"]) < 100


def test_the_books_alpha_gives_the_books_line():
    run = train(EXAMPLE, configured(Perceptron(), {"alpha0": "2,0,5"}))
    assert (run.start, run.updates) == (((1, 1), -3), 0)


@pytest.mark.parametrize("bias", [True, False])
def test_training_goes_on_from_alpha_as_from_its_weights(bias):
    options = {"eta": F(1, 2), "bias": bias, "max_epochs": 30}
    dual = train(EXAMPLE, Perceptron(form="dual", alpha0=("1/3", 2), **options))
    primal = train(EXAMPLE, Perceptron(w0=(9, 7), b0=F(7, 3) if bias else 0, **options))
    kernel = train(EXAMPLE, KernelPerceptron(degree=1, offset=0, alpha0=("1/3", 2), **options))
    assert (dual.start, dual.final, dual.updates) == (primal.start, primal.final, primal.updates)
    assert dual.alpha(0).values() == [F(1, 3), 2, 0]
    assert dual.alpha(dual.updates).values() == kernel.final.alpha == kernel.alpha(kernel.updates).values()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"alpha0": "1,-1"}, "below 0"),
        ({"alpha0": "1,1,1,1"}, "only 3"),
        ({"alpha0": "1", "form": "batch"}, "needs the dual form"),
    ],
)
def test_an_alpha_with_no_meaning_is_refused(options, words):
    with pytest.raises(Refusal, match=words):
        train(EXAMPLE, configured(Perceptron(), options))


@pytest.mark.parametrize("settings", [Perceptron(form="dual"), KernelPerceptron()])
def test_each_alpha_stays_with_its_point(settings):
    points = Dataset.of([[n, 0] for n in range(1, 9)], [1, -1] * 4)
    board = Board(dataset=points, settings=settings.but(alpha0=range(1, 9)))
    held = with_share_held_out(board, F(1, 4))
    for edited in (board.without_points([0, 4]), with_held_out(board, 3), held):
        assert list(edited.settings.alpha0) == edited.dataset.points[:, 0].tolist()
        assert not edited.held_out or put_back(edited) == board
    grown = board.with_points(points.added([0, 5], 1))
    assert train(grown.dataset, grown.settings).alpha(0).values() == [*range(1, 9), 0]


def eight_points(**options):
    settings = Perceptron(form="dual", **options)
    return Board(
        dataset=Dataset.of([[n, 0] for n in range(1, 9)], [1, -1] * 4), settings=settings, rival=settings
    )


@pytest.mark.parametrize("listed", [(8, 1, 7, 7, 3), (8, 7), (2, 1)])
def test_a_held_out_point_gets_its_alpha_and_its_turns_back_after_saving(listed):
    board = eight_points(alpha0=(0, 2, 0, 0, 0, 0, 7, 8), order="listed", listed=listed)
    for held in (with_held_out(with_held_out(board, 1), 3), with_share_held_out(board, F(1, 2))):
        assert train(held.dataset, held.settings).visits
        assert put_back(decode(b"".join(encode(Document(board=held))), "saved").board) == board


def test_alpha_and_turns_follow_their_points_through_edits_made_while_they_are_held_out():
    held = with_held_out(eight_points(alpha0=range(1, 9), order="listed", listed=(8, 1, 7, 2, 6)), 3)
    edited = held.without_test_points([1]).without_points([0])
    whole = put_back(edited.with_points(edited.dataset.added([0, 0], 1)))
    across = whole.dataset.points[:, 0].tolist()
    assert list(whole.settings.alpha0) == across == [2, 3, 4, 5, 0, 6, 8]
    assert [across[number - 1] for number in whole.settings.listed] == [8, 2, 6]
