import pytest
from hypothesis import given
from hypothesis import settings as limits
from hypothesis import strategies as st

from answer_tables import (
    BOOK,
    RULES,
    XOR,
    key_rows,
    mark_of,
    off_by,
    problem,
    result_of,
    row_of,
    slips_of,
    text_of,
)
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.teaching.hand_forms import HandReason, hand_form
from perceptron_engine.teaching.marking.markers import Marker
from perceptron_engine.teaching.marking.reasons import AnswerReason
from perceptron_engine.teaching.marking.report import first_cause, joined, sequel
from perceptron_engine.teaching.slips import Slip, hint

ORDERS = [{"order": order} for order in ("cyclic", "first-mistake", "shuffle", "random-mistake", [3, 3, 2])]
EPOCHS = [
    {"eta_final": "0.5", "eta_epochs": 3},
    {"passes": 2},
    {"max_epochs": 3},
    {"form": "batch", "passes": 2},
]


@pytest.mark.parametrize("options", RULES + ORDERS + EPOCHS, ids=str)
@pytest.mark.parametrize("has_header", [True, False])
def test_the_key_is_correct_and_one_row_fewer_stops_too_soon(options, has_header):
    rule, points = problem(options)
    rows = key_rows(rule, points)
    mark = mark_of(text_of(rule, points, rows, has_header), rule, points, True)
    assert (slips_of(mark), mark.updates) == ([], len(rows))
    shorter = mark_of(text_of(rule, points, rows[:-1]), rule, points, True)
    assert slips_of(shorter) == [(len(rows), Slip.TOO_SOON)]


@limits(max_examples=60)
@given(st.sampled_from([each for each in RULES if each.get("form") != "batch"]), st.randoms())
def test_every_legal_order_is_accepted(options, random):
    rule, points = problem(options)
    form, rows = hand_form(rule, points), []
    state = form.start
    while mistakes := form.mistakes(state):
        point = random.choice(mistakes)
        state = form.after(state, [point])
        rows.append(row_of(form, [point], state))
    text = text_of(rule, points, rows)
    assert slips_of(mark_of(text, rule, points)) == []
    pairs = zip(rows, key_rows(rule, points), strict=False)
    parting = next((number for number, (own, key) in enumerate(pairs, 1) if own != key), None)
    assert slips_of(mark_of(text, rule, points, True))[:1] == (
        [(parting, Slip.OUT_OF_ORDER)] if parting else []
    )


@limits(max_examples=150)
@given(st.sampled_from(RULES), st.randoms(), st.sampled_from([1, -1, 2, 37]), st.booleans())
def test_every_altered_cell_is_found_at_its_row(options, random, amount, is_order_set):
    rule, points = problem(options)
    rows = key_rows(rule, points)
    at, column = random.randrange(len(rows)), random.randrange(len(rows[0]))
    others = [str(number) for number in range(1, len(points) + 1) if str(number) != rows[at][0]]
    rows[at][column] = off_by(rows[at][column], amount) if column else random.choice(others)
    assert mark_of(text_of(rule, points, rows), rule, points, is_order_set).first_wrong.number == at + 1


@pytest.mark.parametrize(
    ("options", "rows", "step", "slip"),
    [
        ({}, "1,3,3,1 3,2,2,1", 2, Slip.BIAS_FORGOTTEN),
        ({}, "1,3,3,1 3,2,2,2", 2, Slip.BIAS_SIGN),
        ({}, "1,3,3,1 3,4,4,2", 2, Slip.WRONG_SIGN),
        ({}, "1,3,3,1 3,-1,-1,-1", 2, Slip.OLD_WEIGHTS_LEFT_OUT),
        ({}, "1,3,3,1 3,3,3,1", 2, Slip.NOT_CORRECTED),
        ({}, "1,3,3,1 3,3,3,0", 2, Slip.WEIGHTS_FORGOTTEN),
        ({}, "1,3,3,1 2,7,6,2", 2, Slip.SIGN_IN_TEST),
        ({}, "1,3,3,1 2,2,2,0", 2, Slip.OTHER_POINT),
        ({}, "1,4,3,1", 1, Slip.OTHER_POINT),
        ({}, "1,0,0,0", 1, Slip.ZERO_COUNTS),
        ({}, "1,6,6,2", 1, Slip.DOUBLED),
        ({}, "1,3,5,1", 1, Slip.CHECK_W),
        ({}, "1,3,3,5", 1, Slip.CHECK_B),
        ({}, "start,1,1,0 3,0,0,-1", 1, Slip.WRONG_START),
        ({"w0": [1, 1], "b0": -3}, "1,4,4,-2", 1, Slip.TOO_LONG),
        ({"w0": [1, 1], "b0": -5, "margin": 1}, "1,1,1,-5", 1, Slip.NOT_CORRECTED),
        ({"w0": [1, 1], "b0": "-6.5"}, "3,0,0,-7.5", 1, Slip.BIAS_IN_SCORE),
        ({"book": "haykin"}, "1,1,3,3", 1, Slip.NOT_DOUBLED),
        ({"book": "hagan"}, "1,3,3,1", 1, Slip.ZERO_ELSEWHERE),
        ({"eta": "0.5"}, "1,3,3,1", 1, Slip.RATE_LEFT_OUT),
        ({"eta": "0.01", "b0": "-0.11"}, "1,0.03,0.03,-0.11", 1, Slip.BIAS_FORGOTTEN),
        ({"eta": "1/3"}, "1,1,1,0.33", 1, Slip.ROUNDED),
        ({"absolute": True}, "1,3,3,1 3,2,2,0", 2, Slip.ABSOLUTE_RATE),
        ({"form": "dual"}, "1,1,0,0,1 3,1,0,-1,0", 2, Slip.ALPHA_SIGN),
        ({"form": "dual"}, "1,0,1,0,1", 1, Slip.OTHER_POINT),
        ({"form": "batch"}, "1+2,7,6,2", 1, Slip.POINT_LEFT_OUT),
        ({"form": "batch"}, "1+2+3,6,5,1 1+3,8,7,1", 2, Slip.EXTRA_POINT),
        ({"form": "batch"}, "1+2+3,2,2,0", 1, Slip.ONE_AT_A_TIME),
        ({"form": "batch"}, "1+2+3,2,5/3,1/3", 1, Slip.MEAN_FOR_SUM),
        ({"multiclass": "argmax"}, "1,0,0,0,0,0,0,0,2,1", 1, Slip.ONE_UNIT_ONLY),
        ({"multiclass": "argmax"}, "1,0,-2,-1,0,-2,-1,0,2,1", 1, Slip.EXTRA_UNIT),
        ({"multiclass": "argmax"}, "1,0,2,1,0,0,0,0,-2,-1", 1, Slip.CLASSES_SWAPPED),
        ({"multiclass": "argmax"}, "3,-1,-1,1,1,1,-1,0,0,0", 1, Slip.FIRST_WINS),
    ],
)
def test_a_slip_is_named(options, rows, step, slip):
    rule, points = problem(options)
    mark = mark_of(text_of(rule, points, [[row] for row in rows.split()]), rule, points)
    assert slips_of(mark)[0] == (step, slip)


def test_later_steps_are_judged_from_the_slip():
    rows = "1,3,3,1\n3,2,2,1\n3,1,1,0\n3,0,0,-1\n1,3,3,0\n3,2,2,-1\n3,1,1,-2\n3,0,0,-3\n1,3,3,-2\n3,2,2,-3\n"
    mark = mark_of(rows + "3,1,1,-4\n")
    assert mark.first_wrong.right == ((2,), (((2, 2), 0),))
    assert joined(sequel(mark)) == "The later steps follow correctly from it."
    mark = mark_of(rows.replace("3,2,2,-3", "3,2,9,-3"))
    assert (
        joined(sequel(mark))
        == "The later steps follow from it, except step 10. The work also stops too soon."
    )


def test_rounding_counts_once():
    rows = "1,1,1,0.33\n3,0.67,0.67,0\n3,0.34,0.34,-0.33\n3,0.01,0.01,-0.66\n1,1.01,1.01,-0.33\n"
    mark = mark_of(rows + "3,0.68,0.68,-0.66\n3,0.35,0.35,-0.99\n", Perceptron(eta="1/3"))
    assert slips_of(mark) == [(1, Slip.ROUNDED)]


def test_a_cycle_may_end_once_the_weights_repeat():
    for rule in (Perceptron(), Perceptron(form="dual"), Perceptron(form="batch")):
        rows = key_rows(rule, XOR)
        assert slips_of(mark_of(text_of(rule, XOR, rows), rule, XOR, True)) == []
    assert slips_of(mark_of("1,-1,-1,-1\n2,0,-2,0\n", dataset=XOR)) == [(3, Slip.TOO_SOON)]


def test_work_past_the_passes_goes_on_too_long():
    text = text_of(Perceptron(), BOOK, key_rows(Perceptron(), BOOK)[:3])
    assert slips_of(mark_of(text, Perceptron(passes=1))) == [(3, Slip.TOO_LONG)]


def test_the_cause_gives_the_score_in_the_books_notation():
    rule, _ = problem({"book": "hagan"})
    assert first_cause(mark_of("3,-1,-1,-1\n3,-2,-2,-2\n", rule)) == (
        "p₃ is no mistake here: its score is −3. "
        "Check the signs: class 1 needs a score above 0, and class 0 one below."
    )
    assert all("{" not in str(hint(slip, hand_form(rule, BOOK))) and slip.kind for slip in Slip)


def test_limits_and_floats_are_refused():
    with pytest.raises(Refusal) as floats:
        Marker(Adaline(), BOOK, False)
    with pytest.raises(Refusal) as large:
        Marker(Perceptron(), Dataset.of([[n] for n in range(201)], [1] * 200 + [-1]), False)
    assert (floats.value.reason, large.value.reason) == (HandReason.ON_FLOATS, AnswerReason.LARGE_PROBLEM)
    assert result_of("1,3,3,1\n" * 1100).problem.reason is AnswerReason.MANY_ROWS
