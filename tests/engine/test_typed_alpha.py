"""A start α, in the plain dual form and with a kernel."""

from fractions import Fraction as F

import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.holding_out import put_back, with_held_out, with_share_held_out
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured

EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])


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
