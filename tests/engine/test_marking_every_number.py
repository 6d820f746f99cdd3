"""No number in a table passes unmarked and unreported, and no right number is called a slip."""

import json
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from openpyxl import Workbook

from answer_tables import BOOK, RULES, key_rows, mark_of, problem, result_of, slips_of, text_of
from perceptron_engine import mark
from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.teaching.marking.markers import Marker
from perceptron_engine.teaching.marking.reasons import AnswerReason
from perceptron_engine.teaching.marking.report import first_cause, result_row
from perceptron_engine.teaching.slips import Slip

KEY = text_of(Perceptron(), BOOK, key_rows(Perceptron(), BOOK))
DUAL = Perceptron(form="dual")
THIRD = Perceptron(eta="1/3")


@pytest.mark.parametrize("row", ["Step 8,2,9,9,9,Done.", "last,2,9,9,9,Done.", "第8步,2,9,9,9,完成。"])
def test_a_wrong_row_with_a_remark_is_marked(row):
    header, *rows = KEY.splitlines()
    text = "\n".join([f"step,{header},note", *(f"Step {k},{each}," for k, each in enumerate(rows, 1)), row])
    assert slips_of(mark_of(text))[0] == (8, Slip.TOO_LONG)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Homework 2\n2026-10-05\n" + KEY + "It converged after 7 updates.\n", ()),
        (KEY + "It took 7 updates and 6 passes\n", (9,)),
        (KEY + "Total updates,7,,\n", ()),
        (KEY.replace(",", " ") + "Converged after 7 updates\n", ()),
        (KEY + "# 2,9,9,9\n", (9,)),
        ("2,9,9,9\n" + KEY, (1,)),
        (KEY + "I started from w = (0, 0), b = 0.\n", (9,)),
        (KEY + "point,x1,x2,y\n1,3,3,1\n2,4,3,1\n", (10, 11)),
        (KEY.replace("3,2,2,0\n", "3,2,2,0\nw = (9, 9)\n"), (4,)),
    ],
)
def test_numbers_outside_the_steps_are_reported(text, lines):
    marked = mark_of(text)
    assert (slips_of(marked), marked.unread_lines) == ([], lines)


def test_a_row_with_other_separators_is_not_called_left_out():
    assert result_of(KEY.replace("3,2,2,0", "3 2 2 0")).problem.reason is AnswerReason.OTHER_SEPARATOR


def test_every_front_end_gives_the_unread_lines(tmp_path, capsys):
    text, sentence = KEY + "# 2,9,9,9\n", "These lines hold numbers that were not marked: 9."
    assert sentence in result_row(result_of(text))
    assert mark(BOOK.points, BOOK.labels, text).unread == sentence
    (points := tmp_path / "points.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    (answers := tmp_path / "answers.csv").write_text(text)
    main(["mark", str(points), str(answers)])
    assert sentence in capsys.readouterr().out
    main(["mark", str(points), str(answers), "--json"])
    assert json.loads(capsys.readouterr().out)["unread_lines"] == [9]


def test_answers_beside_a_blank_sheet_are_marked_and_other_sheets_reported(tmp_path):
    book = Workbook()
    book.active.append(["point", "w1", "w2", "b"])
    for rows in (key_rows(Perceptron(), BOOK), [[2, 9, 9, 9]]):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(list(map(int, row)))
    book.save(tmp_path / "a.xlsx")
    (result,) = Marker(Perceptron(), BOOK, False).mark_path(tmp_path / "a.xlsx")
    assert (slips_of(result.mark), result.mark.unread_sheets) == ([], (3,))


@pytest.mark.parametrize(
    "line",
    [
        "w = ({}, 1), b = -3",
        "Final answer: w = ({}, 1) and b = −3.",
        "所以 w=({},1)T，b=-3",
        "w = (-3, {}, 1)",
        "w = Σαᵢyᵢxᵢ = ({}, 1)",
        "w = 2(3, 3) - 5(1, 1) = ({}, 1)",
    ],
)
@pytest.mark.parametrize("rule", [Perceptron(), DUAL])
@pytest.mark.parametrize("whose", ["", "7,Ann,"])
def test_a_result_under_the_table_is_marked(line, rule, whose):
    header, *rows = text_of(rule, BOOK, key_rows(rule, BOOK)).splitlines(keepends=True)
    table = "".join(["student,name," * bool(whose) + header, *(whose + row for row in rows)])
    right = mark_of(table + line.format(1), rule)
    assert (slips_of(right), right.unread_lines) == ([], ())
    assert slips_of(mark_of(table + line.format(99), rule)) == [(7, Slip.WRITTEN_OUT)]


@pytest.mark.parametrize(
    ("heading", "pattern"), [("w1,w2", "{w},{w}"), ("w", "({w}, {w})"), ("w", "({b}, {w}, {w})")]
)
def test_w_beside_alpha_is_marked(heading, pattern):
    def table(wrong_row):
        lines = [f"point,alpha1,alpha2,alpha3,b,{heading}"]
        for k, (point, *alpha, b) in enumerate(key_rows(DUAL, BOOK), 1):
            w = 99 if k == wrong_row else 3 * alpha[0] - alpha[2]
            lines.append(",".join(map(str, [point, *alpha, b, pattern.format(w=w, b=b)])))
        return "\n".join(lines)

    assert slips_of(mark_of(table(None), DUAL)) == []
    for row in range(1, 8):
        assert slips_of(mark_of(table(row), DUAL)) == [(row, Slip.WRITTEN_OUT)]
    assert first_cause(mark_of(table(7), DUAL)).endswith("On line 8, w should be (1, 1) and b should be −3.")


@pytest.mark.parametrize("row", ["Final,{},1,-3", "Answer,{},1,-3", "converged,{},1,", "w,{},1"])
def test_a_closing_row_is_marked(row):
    assert slips_of(mark_of(KEY + row.format(1))) == []
    assert slips_of(mark_of(KEY + row.format(99))) == [(7, Slip.WRITTEN_OUT)]


def test_w_that_is_no_numbers_is_reported():
    marked = mark_of("point,alpha1,alpha2,alpha3,b,w\n1,1,0,0,1,x1\n", DUAL)
    assert (slips_of(marked), marked.unread_lines) == ([(2, Slip.TOO_SOON)], (2,))


def test_a_class_called_b_is_no_bias():
    rule, points = problem({"multiclass": "argmax"})
    lines = ["class,point,w1,w2,b"]
    for point, *values in key_rows(rule, points):
        lines += [
            ",".join(map(str, [name, point, *values[3 * at : 3 * at + 3]])) for at, name in enumerate("abc")
        ]
    marked = mark_of("\n".join(lines), rule, points)
    assert (slips_of(marked), marked.unread_lines) == ([], ())


def test_b_keeps_one_place_throughout():
    assert slips_of(mark_of("point,w\n1,(1, 3, 3)\n3,(0, 2, 2)\n3,(1, 1, -1)\n"))[0][0] == 3


def digits(value, places, rounding=ROUND_HALF_UP):
    return (Decimal(value.numerator) / value.denominator).quantize(Decimal(10) ** -places, rounding)


@pytest.mark.parametrize("options", [each for each in RULES if "absolute" not in each], ids=str)
@pytest.mark.parametrize(("places", "rounding"), [(3, ROUND_HALF_UP), (4, ROUND_DOWN), (10, ROUND_HALF_UP)])
def test_rounded_or_cut_digits_are_right_and_hide_no_slip(options, places, rounding):
    rule, points = problem(options | {"eta": "2/7"})
    exact = key_rows(rule, points)

    def slips(rows):
        written = [[point, *(f"{digits(each, places, rounding):f}" for each in row)] for point, *row in rows]
        return slips_of(mark_of(text_of(rule, points, written), rule, points, True))

    assert slips(exact) == []
    for error in (Fraction(2, 7), Fraction(1, 100)):
        assert slips([*exact[:-1], [*exact[-1][:-1], exact[-1][-1] + error]])[0][0] == len(exact)


@pytest.mark.parametrize("rate", [Decimal("0.3333"), Decimal("0.333333333"), 1 / 3])
def test_work_may_go_on_from_rounded_numbers(rate):
    rows, state = [], [0 * rate] * 3
    for point, *_ in key_rows(THIRD, BOOK):
        step = (3, 3, 1) if point == "1" else (-1, -1, -1)
        state = [value + rate * each for value, each in zip(state, step, strict=True)]
        rows.append([point, *state])
    assert slips_of(mark_of(text_of(THIRD, BOOK, rows), THIRD)) == []


@pytest.mark.parametrize(
    ("b", "slip"),
    [
        *((each, Slip.TOO_SOON) for each in ("0.333", "0.3333333333", "≈0.333", "0.333…", "1/3 ≈ 0.33")),
        ("0.33", Slip.ROUNDED),
        ("0.3", Slip.ROUNDED),
        ("0.334", Slip.ROUNDED),
        ("0.336", Slip.CHECK_B),
        ("0.3433333333", Slip.CHECK_B),
        ("-0.333", Slip.BIAS_SIGN),
        ("0.000", Slip.BIAS_FORGOTTEN),
    ],
)
def test_which_digits_stand_for_a_third(b, slip):
    assert mark_of(f"point,w1,w2,b\n1,1,1,{b}\n", THIRD).first_wrong.slip is slip


def test_a_slip_in_rounded_digits_counts_once():
    rows = "1,1,1,0.333\n3,0.667,0.667,0.333\n3,0.333,0.333,0\n3,0,0,-0.333\n1,1,1,0\n3,0.667,0.667,-0.333\n"
    assert slips_of(mark_of("point,w1,w2,b\n" + rows, THIRD)) == [
        (2, Slip.BIAS_FORGOTTEN),
        (7, Slip.TOO_SOON),
    ]


def test_digits_too_few_to_show_the_correction_are_not_enough():
    points, rule = Dataset.of([[1], [-1]], [1, -1]), Perceptron(eta="0.0001", w0=("-0.5",))
    assert mark_of("point,w1,b\n1,-0.500,0.0001\n", rule, points).first_wrong.number == 1
    assert mark_of("point,w1,b\n1,-0.4999,0.0001\n", rule, points).first_wrong.number == 2
