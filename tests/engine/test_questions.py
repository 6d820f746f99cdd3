"""The questions of practice, against hand calculations and against the run."""

from fractions import Fraction

import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book
from perceptron_engine.teaching.questions import Miss, fault_in, read_answer
from perceptron_engine.teaching.questions_by_form import PracticeReason, visit_of, why_no_practice
from perceptron_engine.teaching.slips import Slip

EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
XOR = Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1])
THREE = Dataset.of([[0, 2], [2, 0], [-1, -1]], [0, 1, 2], class_names=("a", "b", "c"))
DUAL, BATCH = Perceptron(form="dual"), Perceptron(form="batch")


def many(count, features=2):
    return Dataset.of([[n % 7 - 3] + [n % 5] * (features - 1) for n in range(count)], [1, -1] * (count // 2))


def asked(settings, points, number):
    run = train(points, settings)
    return visit_of(run, number or run.visits).questions


@pytest.mark.parametrize(
    ("settings", "points", "number", "expected"),
    [
        (Perceptron(), EXAMPLE, 2, {"score": [[22]], "test": [[0]]}),
        (Perceptron(), EXAMPLE, 3, {"score": [[7]], "test": [[1]], "correction": [[2, 2], [0]]}),
        (
            following(Perceptron(), Book.HAYKIN),
            EXAMPLE,
            1,
            {"score": [[0]], "test": [[1]], "correction": [[2, 6, 6]]},
        ),
        (
            Perceptron(absolute=True),
            EXAMPLE,
            3,
            {"score": [[7]], "test": [[1]], "rate": [[3]], "correction": [[0, 0], [-2]]},
        ),
        (
            DUAL,
            EXAMPLE,
            1,
            {
                "matrix": [[18, 21, 6], [21, 25, 7], [6, 7, 2]],
                "score": [[0]],
                "test": [[1]],
                "correction": [[1], [1]],
            },
        ),
        (DUAL, EXAMPLE, 0, {"score": [[-1]], "test": [[0]], "final-w": [[1, 1]]}),
        (
            BATCH,
            EXAMPLE,
            2,
            {
                "score": [[34], [40], [12]],
                "mistakes": [[3]],
                "sum": [[-1, -1], [-1]],
                "correction": [[5, 4], [0]],
            },
        ),
        (KernelPerceptron(), XOR, 2, {"score": [[-2]], "test": [[1]], "correction": [[1], [0]]}),
    ],
)
def test_a_visit_asks_for_the_hand_calculation(settings, points, number, expected):
    questions = asked(settings, points, number)
    assert [(q.ask, list(map(list, q.answer))) for q in questions] == list(expected.items())


def test_argmax_asks_for_each_score_the_winner_and_two_corrections():
    scores, winner, added, taken = asked(Multiclass(), THREE, 2)
    assert scores.answer == ((0,), (0,), (0,))
    assert winner.answer == ((0,),)
    assert (added.unit, added.answer) == (1, ((2, 0), (1,)))
    assert (taken.unit, taken.answer) == (0, ((-2, 0), (-1,)))


@pytest.mark.parametrize(
    ("settings", "number", "place", "texts", "slip"),
    [
        (Perceptron(), 3, 0, ["6"], Slip.BIAS_IN_SCORE),
        (Perceptron(), 3, 0, ["-7"], Miss.MARGIN_FOR_SCORE),
        (Perceptron(), 3, 0, ["5"], Miss.BIAS_SIGN_IN_SCORE),
        (Perceptron(), 3, 0, ["0"], Miss.EARLIER_WEIGHTS),
        (Perceptron(), 3, 0, ["70"], Miss.CHECK_SCORE),
        (Perceptron(), 3, 0, ["(7)"], None),
        (Perceptron(), 1, 1, ["0"], Slip.ZERO_COUNTS),
        (Perceptron(), 3, 2, ["(4,4)T", "2"], Slip.WRONG_SIGN),
        (Perceptron(), 3, 2, ["2 2", "1"], Slip.BIAS_FORGOTTEN),
        (Perceptron(), 3, 2, ["2 2", "9"], Slip.CHECK_B),
        (Perceptron(eta=Fraction(1, 3)), 1, 2, ["1 1", "0。33"], Slip.ROUNDED),
        (Perceptron(absolute=True), 3, 2, ["7/3"], Miss.ONLY_TO_THE_LINE),
        (Perceptron(absolute=True), 3, 2, ["4"], Miss.BIAS_INPUT_LEFT_OUT),
        (DUAL, 1, 0, ["19 22 7", "21 25 7", "6 7 2"], Miss.BIAS_IN_GRAM),
        (DUAL, 3, 2, ["-1", "0"], Slip.ALPHA_SIGN),
        (DUAL, 4, 0, ["24"], Miss.LABELS_LEFT_OUT),
        (DUAL, 0, 2, ["11 11"], Miss.LABELS_LEFT_OUT),
        (DUAL, 0, 2, ["2 2"], Miss.ALPHA_LEFT_OUT),
        (KernelPerceptron(), 1, 0, ["18 21 6", "21 25 7", "6 7 2"], Miss.KERNEL_UNFINISHED),
        (BATCH, 1, 1, ["0"], Slip.ZERO_COUNTS),
        (BATCH, 1, 1, ["x₃，x1 #2"], None),
        (BATCH, 1, 2, ["8 7", "3"], Miss.LABELS_LEFT_OUT),
        (BATCH, 1, 2, ["7 6", "2"], Slip.POINT_LEFT_OUT),
    ],
)
def test_a_slip_is_named(settings, number, place, texts, slip):
    question = asked(settings, EXAMPLE, number)[place]
    fault = fault_in(question, read_answer(question, texts))
    assert (fault and fault.slip) is slip


def test_the_example_has_as_many_numbers_as_the_books_w():
    question = asked(following(Perceptron(), Book.HAYKIN), EXAMPLE, 1)[2]
    with pytest.raises(Refusal, match=r"w needs 3 numbers, like 1, -2, 3\. The first is the bias\."):
        read_answer(question, ["6, 6"])


@pytest.mark.parametrize("text", ["4", "1.5", "0, 1", "one", ","])
def test_only_points_can_be_listed(text):
    with pytest.raises(Refusal, match="from 1 to 3"):
        read_answer(asked(BATCH, EXAMPLE, 1)[1], [text])


def test_a_large_matrix_is_asked_for_a_few_entries_at_a_time():
    run = train(many(100), DUAL.but(max_epochs=2))
    for number in (1, 2, 60, 150, run.visits):
        visit = visit_of(run, number)
        assert all(len(q.fields) <= 3 and len(q.fields[0].answer) <= 2 for q in visit.questions)
        score = sum(map(visit.term, visit.terms)) + visit.rest + visit.before[0].b
        assert score == visit.step.worked.point.score
    assert visit.questions[-1].answer == (run.final.w,)


@pytest.mark.parametrize(
    ("settings", "points", "reason"),
    [
        (Adaline(), EXAMPLE, PracticeReason.ON_FLOATS),
        (KernelPerceptron(kernel="gaussian"), XOR, PracticeReason.ON_FLOATS),
        (BATCH, many(14), PracticeReason.LARGE_BATCH),
        (Perceptron(), many(4, 10), PracticeReason.MANY_FEATURES),
        (Perceptron(), many(1002), PracticeReason.MANY_POINTS),
    ],
)
def test_what_cannot_be_practised_says_why(settings, points, reason):
    assert why_no_practice(settings, points).reason is reason
