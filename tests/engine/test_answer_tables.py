"""Answers as students type, paste and save them."""

import datetime
import re

import pytest
from openpyxl import Workbook

from answer_tables import BOOK, RULES, key_rows, mark_of, problem, result_of, slips_of, text_of
from perceptron_engine.cli import main
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.teaching.marking.markers import Marker
from perceptron_engine.teaching.marking.reasons import AnswerReason
from perceptron_engine.teaching.slips import Slip

STEPS = [(1, 3, 1), (3, 2, 0), (3, 1, -1), (3, 0, -2), (1, 3, -1), (3, 2, -2), (3, 1, -3)]
WIDE = str.maketrans("0123456789,-()", "０１２３４５６７８９，－（）")
STYLES = [
    ("", "{p},{w},{w},{b}"),
    ("", "{p} {w} {w} {b}"),
    ("", "{k},{p},{w},{w},{b}"),
    ("0,,0,0,0", "{k},{p},{w},{w},{b}"),
    ("0 0 0", "{p} {w} {w} {b}"),
    ("0 (0, 0) 0", "{k} x{p} ({w}, {w}) {b}"),
    ("start,0,0,0", "#{p},{w},{w},{b}"),
    ("", "x{low},({w},{w})T,{b}"),
    ("", "({x}, {x}); ({w}, {w}); {b}"),
    ("", "x{p}: w = ({w}, {w}), b = {b}"),
    ("", "{k}\t{p}\t-1\tyes\tw = ({w}, {w}), b = {b}"),
    ("Homework 2\n\nname: Student 7\npoint,w1,w2,b\n,0,0,0", "{p},{w},{w},{b}\n"),
    ("b;W2;W1;Point", "{b},0;{w},0;{w},0;{p}"),
    ("point,w0,w1,w2", "{p},{b},{w},{w}"),
    ("point,w0,w1,b", "{p},{w},{w},{b}"),
    ("k,x1,x2,y,w1,w2,b", "{k},{x},{x},1,{w},{w},{b}"),
    ("id,point,w1,w2,b", "{k},{p},{w},{w},{b}"),
    ("迭代次数，误分类点，w，b，w·x+b\n0，，0，0，0", "{k}，x{p}，({w}，{w})T，{b}，{w}x(1)+{w}x(2)"),
    ("点\t权值\t偏置", "点{p}\t[{w} {w}]\t{b}"),
    ("point\tw\tb", "x_{p}\t{w},{w}\t{b}"),
    ("point,w,b", 'x{p},"({w}, {w})",{b}'),
    ("point,w", "x{p},({w}, {w}, {b})"),
    ("| point | w⁽¹⁾ | w⁽²⁾ | b |\n|---|---|---|---|", "| x{low} | {w} | {w} | {b} |"),
    ("sep=;\npoint;new w1;new w2;new b;notes", "{p};{w};{w};{b};fine, I think"),
    ("# point w1 w2 b", "{p}.000000000000000000e+00 {w}.0 {w}.0 {b}.0"),
    (",,,\n,point,w1,w2,b", ",{p},{w},{w},{b},,"),
    ("step,point,w1,w2,b,note", "Step {k},{p},{w},{w},{b},Done."),
    ("step,point,w1,w2,b", "Step {k},{p},{w},{w},{b},That is all."),
    ("step,score,test,point,w1,w2,b", "{k},0,yes,{p},{w},{w},{b},Done."),
    ("步骤,点,w1,w2,b,备注", "第{k}步,x{p},{w},{w},{b},完成。"),
    ("step point w1 w2 b", "Step {k} x{p} {w} {w} {b}"),
    ("step,point,w1,w2,b", "next,{p},{w},{w},{b}."),
    ("", "Step {k},{p},{w},{w},{b},Done."),
    ("", "Step {k}: x{p} ({w}, {w}) {b}"),
    ("", "Step {k}: x{p}, w = ({w}, {w}), b = {b}"),
    ("Ann Lee, 20260001", "{p},{w},{w},{b}"),
    ("20260001, Ann Lee", "{p},{w},{w},{b}"),
    ("", "{k}. x{p} {w} {w} {b}"),
    ("", "{p},{w},{w},{b},wrong so update"),
    ("point,w1,w2,b", "{p},({w}),({w}),({b})"),
    ("point,w1,w2,b", "({p}),[{w}],[{w}],[{b}]"),
    ("", "{p},({w}),({w}),({b})"),
    ("point,w", "{p},({b}, {w}, {w})"),
    ('point,"(b, w1, w2)"', "{p},({b}, {w}, {w})"),
    ("point,ŵ", "{p},[{w} {w} {b}]"),
    ("point,w1,w2,w3", "{p},{b},{w},{w}"),
    ("point,w1,w2,w3", "{p},{w},{w},{b}"),
    ("", "{p},{b},{w},{w}"),
    ("", "x{p}: w = ({b}, {w}, {w})"),
    ("point;w1;w2;b", "{p};{w} + 0 = {w};{w};{b} (new)"),
    ("point;w;b", "{p};(0, 0) + ({w}, {w}) = ({w}, {w});{b} ✓"),
    ("point;w;b", "{p};w = (0, 0) + ({w}, {w}) = ({w}, {w});b = {b}"),
    ("\\begin{tabular}{cccc}\npoint&w1&w2&b\\\\ \\hline", "{p}&{w}&{w}&{b}\\\\ \\hline"),
]


def written(top, pattern, steps=STEPS):
    rows = (
        pattern.format(k=k, p=p, w=w, b=b, low="₀₁₂₃"[p], x=3 if p == 1 else 1)
        for k, (p, w, b) in enumerate(steps, 1)
    )
    return "\n".join([top, *rows, ""])


@pytest.mark.parametrize(("top", "pattern"), STYLES)
@pytest.mark.parametrize(
    "typed", [str, lambda text: text.replace("-", "−"), lambda text: text.translate(WIDE)]
)
def test_any_way_of_writing_gives_the_clean_result(top, pattern, typed):
    mark = mark_of(top + typed(written("", pattern)))
    assert (slips_of(mark), mark.updates) == ([], 7)
    slipped = mark_of(top + typed(written("", pattern, [*STEPS[:2], (3, 1, 0)])))
    assert slips_of(slipped) == [(3, Slip.BIAS_FORGOTTEN), (4, Slip.TOO_SOON)]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("header", ["点,w1,w2,b", "误分类点,权值1,权值2,偏置"])
def test_encodings(tmp_path, encoding, header):
    (path := tmp_path / "a.csv").write_text(written(header, "{p},{w},{w},{b}"), encoding, newline="\r\n")
    (result,) = Marker(Perceptron(), BOOK, False).mark_path(path)
    assert result.problem is None and slips_of(result.mark) == []


@pytest.mark.parametrize("options", RULES, ids=str)
@pytest.mark.parametrize("kind", LogFormat)
def test_the_exported_log_is_correct(options, kind):
    rule, points = problem(options)
    run = train(points, rule)
    mark = mark_of("".join(log_text(WeightLog(run), kind)), rule, points, True)
    assert (slips_of(mark), mark.updates) == ([], run.updates)


@pytest.mark.parametrize("options", [[], ["--form=dual"], ["--form=batch"], ["--book=haykin"]], ids=str)
def test_the_printed_steps_are_correct(tmp_path, capsys, options):
    (points := tmp_path / "points.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    main(["train", str(points), "--steps", *options])
    (answers := tmp_path / "steps.txt").write_text(capsys.readouterr().out, "utf-8")
    assert main(["mark", str(points), str(answers), *options]) == 0
    assert "Every step is correct." in capsys.readouterr().out


@pytest.mark.parametrize("pattern", ["{p},{b},{w},{w}", "{p},{w},{w},{b}", "#{p},({b}, {w}, {w})"])
def test_b_may_come_first_in_the_books_that_put_it_there(pattern):
    doubled = [(p, 2 * w, 2 * b) for p, w, b in STEPS]
    rule, _ = problem({"book": "haykin"})
    assert slips_of(mark_of(written("", pattern, doubled), rule)) == []
    assert slips_of(mark_of(written("", pattern, [*doubled[:2], (3, 2, 0)]), rule))[0] == (
        3,
        Slip.BIAS_FORGOTTEN,
    )


def visits(unchanged):
    run, lines = train(BOOK, Perceptron()), ["visit,point,y(w·x + b),a mistake?,w1,w2,b"]
    for step in map(run.step, range(1, run.visits + 1)):
        values = ",".join(map(str, (*step.after.w, step.after.b)))
        ending = f"yes,{values}" if step.update else f"no,{unchanged or values}"
        lines.append(f"{step.visit},x{step.points[0] + 1},{step.worked.tested},{ending}")
    return [*lines, "19,x1,,,,,", "20,,,,,,"]


@pytest.mark.parametrize("unchanged", ["", ",,", "—,—,—", "不变,,"])
def test_rows_for_visits_with_no_mistake(unchanged):
    lines = visits(unchanged)
    mark = mark_of("\n".join(lines), is_order_set=True)
    assert (slips_of(mark), mark.updates) == ([], 7)
    missed = mark_of("\n".join([*lines[:3], "3,x3,7,no,,,"])).first_wrong
    assert (missed.number, missed.line, missed.slip) == (2, 4, Slip.SIGN_IN_TEST)


def test_brackets_mean_minus_only_in_a_table_that_has_no_other_minus():
    header = "point,w1,w2,b\n"
    accounts = re.sub(r"-(\d)", r"(\1)", written("point,w1,w2,b", "{p},{w},{w},{b}"))
    assert slips_of(mark_of(accounts)) == []
    assert slips_of(mark_of(accounts.replace("(3)", "(4)"))) == [(7, Slip.CHECK_B)]
    assert slips_of(mark_of(accounts.replace("(3)", "-3")))[0][0] == 3
    assert slips_of(mark_of(header + "3,(1),(1),(1)\n"))[0] == (1, Slip.WRONG_SIGN)
    assert slips_of(mark_of(header + "3,(-1),-1,1-\n")) == [(2, Slip.TOO_SOON)]


def test_the_printed_key_with_its_two_rows_of_headings():
    text = (
        "y(w·x + b) mistake after the update\nupdate x₁ x₂ x₃ point w⁽¹⁾ w⁽²⁾ b\nstart 0 0 0\n1 0 1 3 3 1\n"
    )
    text += "2 22 −7 3 2 2 0\n" + written("", "{k} 5 {p} {w} {w} {b}").split("\n", 3)[3]
    mark = mark_of("Correct: w ← w + ηyx, b ← b + ηy\n" + text + "3 4 1 No point is a mistake.\n")
    assert (slips_of(mark), mark.updates) == ([], 7)
    rule, points = problem({"multiclass": "argmax"})
    text = (
        ",a,,,b,,,c,,\npoint" + ",w1,w2,b" * 3 + "\n" + text_of(rule, points, key_rows(rule, points), False)
    )
    assert slips_of(mark_of(text, rule, points)) == []


def test_the_dual_table_as_li_hang_prints_it():
    text = "k,0,1,2,3,4,5,6,7\n,,x1,x3,x3,x3,x1,x3,x3\nα1,0,1,1,1,1,2,2,2\nα2,0,0,0,0,0,0,0,0\n"
    text += "α3,0,0,1,2,3,3,4,5\nb,0,1,0,-1,-2,-1,-2,-3\n"
    mark = mark_of(text, Perceptron(form="dual"))
    assert (slips_of(mark), mark.updates) == ([], 7)


def test_a_workbook_with_thirds(tmp_path):
    rule, book, path = Perceptron(eta="1/3"), Workbook(), tmp_path / "a.xlsx"
    book.active.append(["Notes"])
    sheet = book.create_sheet("Answers")
    for row in [["point", "w1", "w2", "b"], *([*map(float, row)] for row in key_rows(rule, BOOK))]:
        sheet.append(row)
    book.save(path)
    assert slips_of(Marker(rule, BOOK, False).mark_path(path)[0].mark) == []
    sheet["D2"] = datetime.date(2026, 1, 3)
    book.save(path)
    assert str(Marker(rule, BOOK, False).mark_path(path)[0].problem).startswith(
        "a.xlsx: “2026-01-03” on line 2 is a date. A spreadsheet turns a fraction like 1/3 into one."
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", AnswerReason.NO_TABLE),
        ("I could not do it.", AnswerReason.NO_TABLE),
        ("point,w1,b\n1,3,1", AnswerReason.COLUMNS_MISSING),
        ("point,alpha1,alpha2,alpha3,b\n1,1,0,0,1", AnswerReason.COLUMNS_MISSING),
        ("point,w1,w2,w3,b\n1,3,3,3,1", AnswerReason.EXTRA_COLUMN),
        ("point,w1,w2,b,w1,w2,b\n1,0,0,0,3,3,1", AnswerReason.COLUMN_TWICE),
        ("1,0,3,3,1\n3,-7,2,2,0", AnswerReason.NEEDS_HEADER),
        ("point,w1,w2,b\n1,1,5,1,5,0,5", AnswerReason.UNEVEN),
        ("point,w1,w2,b\n1,3,3,1\n3,2,0", AnswerReason.UNEVEN),
        ("point,w1,w2,b\n1,3,three,1", AnswerReason.NOT_A_NUMBER),
        ("point,w1,w2,b\n1,3,3,1\nthird,2,two,0", AnswerReason.NO_SUCH_POINT),
        ("point,w1,w2,b\n1,1,1,1月3日", AnswerReason.DATE),
        ("1,1,1,03-Jan\n3,02-Mar,02-Mar,0", AnswerReason.DATE),
        ("point,w,b\n1,(3;3;3),1", AnswerReason.VECTOR_LENGTH),
        ("point,w1,w2,b\n4,3,3,1", AnswerReason.NO_SUCH_POINT),
        ("point,w1,w2,b\n0,3,3,1\n2,2,2,0", AnswerReason.FROM_ZERO),
        ("point,w1,w2,b\n1,3,3,1\n,2,2,0", AnswerReason.NO_POINT),
        ("point,w1,w2,b\nx1 x2,7,6,2", AnswerReason.ONE_POINT),
    ],
)
def test_an_unclear_table_gets_its_cause(text, reason):
    assert result_of(text).problem.reason is reason
