"""What the printed worksheets and keys hold."""

import re
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest

from perceptron_app.features.sheets.paper import Paper, WorksheetReason
from perceptron_app.features.sheets.printing import Layout, papers_pdf
from perceptron_app.features.sheets.tables import Updates, points_table
from perceptron_app.features.sheets.task import task
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import encode
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book, Form, Order
from perceptron_engine.teaching.hand_forms import HandReason, answer_header, hand_form, value_columns
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import has_order_longer_than, set_homework
from problems import AND, EXAMPLE, XOR

pytestmark = pytest.mark.usefixtures("qapp")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")

THREE = Dataset.of([[2, 0], [-1, 2], [-1, -2], [3, 1]], [0, 1, 2, 0], class_names=("A", "B", "C"))
QUICK = Dataset.of([[3, 3], [4, 3], [-1, -1]], [1, 1, -1])
SLOW = Dataset.of([[4, 4], [5, 4], [3, 3]], [1, 1, -1])
FORMS = {
    "primal": (Perceptron(eta=Fraction(1, 3), w0=(1, -1)), EXAMPLE),
    "absolute": (Perceptron(absolute=True), EXAMPLE),
    "dual": (Perceptron(form=Form.DUAL), EXAMPLE),
    "batch": (Perceptron(form=Form.BATCH), EXAMPLE),
    "no bias": (Perceptron(bias=False), XOR),
    "kernel": (KernelPerceptron(), XOR),
    "argmax": (Multiclass(), THREE),
    "one against all": (Multiclass(multiclass="one-vs-all"), THREE),
}


def texts(rows):
    return [[cell.text.replace("\xa0", " ").replace("−", "-") for cell in row] for row in rows]


def key_rows(settings, dataset):
    return texts(Updates(hand_form(settings, dataset)).worked_rows(train(dataset, settings)))


def pages_of(content):
    result = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=content, capture_output=True, check=True
    )
    return result.stdout.decode().split("\f")[:-1]


def row_numbers(page):
    return re.findall(r"^ *(\d+) *$", page.partition("after the update")[2], re.MULTILINE)


def test_the_key_of_example_2_1():
    rows = key_rows(Perceptron(), EXAMPLE)
    assert rows[1] == ["2", "", "22", "-7", "3", "2", "2", "0"]
    assert rows[6] == ["7", "10", "12", "-2", "3", "1", "1", "-3"]
    assert rows[7][1:4] == ["3", "4", "1"]


def test_the_dual_key_holds_the_gram_matrix_and_alpha_and_the_worksheet_does_not():
    dual = Perceptron(form=Form.DUAL)
    key, sheet = (texts(points_table(hand_form(dual, EXAMPLE), is_key).rows) for is_key in (True, False))
    assert [row[3:] for row in key] == [["18", "21", "6"], ["21", "25", "7"], ["6", "7", "2"]]
    assert [row[3:] for row in sheet] == [["", "", ""]] * 3
    assert key_rows(dual, EXAMPLE)[6][4:] == ["3", "2", "0", "5", "-3"]


def test_the_batch_key_has_the_mistakes_and_their_sum():
    first = key_rows(Perceptron(form=Form.BATCH), EXAMPLE)[0]
    assert first == ["1", "0", "0", "0", "(6, 5)", "1", "1 2 3", "6", "5", "1"]


def test_the_argmax_key_has_the_scores_and_both_corrections():
    first = key_rows(Multiclass(), THREE)[0]
    assert first == ["1", "0", "0", "0", "B", "A", "2", "1", "-2", "-1", "-1", "2", "1", "0", "0", "0"]


@pytest.mark.parametrize("book", Book)
@pytest.mark.parametrize("name", FORMS)
def test_the_frame_of_a_key_is_the_answer_table(name, book):
    settings, dataset = FORMS[name]
    run = train(dataset, following(settings, book))
    form = Paper(run).form()
    table = Updates(form).table(list(Updates(form).worked_rows(run)))
    assert {sum(cell.span for cell in row) for row in table.heads + table.rows} == {len(table.shares)}
    state = form.start
    for row in texts(table.rows[: run.updates]):
        points, *values = row[table.framed_from :]
        state = form.after(state, [int(point) - 1 for point in points.split()])
        assert len(values) + 1 == len(answer_header(form))
        assert list(map(Fraction, values)) == [column.value(state) for column in value_columns(form)]


@pytest.mark.parametrize(
    ("options", "takes_any_order", "words"),
    [
        ({}, False, "go on to the next point"),
        ({}, True, "any one point that is a mistake"),
        ({"order": Order.FIRST_MISTAKE}, True, "any one point that is a mistake"),
        ({"order": Order.FIRST_MISTAKE}, False, "begin a new pass at point 1"),
        ({"order": Order.LISTED, "listed": (3, 3, 2)}, False, "points 3, 3, 2"),
        ({"order": Order.SHUFFLE}, False, "the next of these orders"),
        ({"passes": 2}, False, "after 2 passes"),
        ({"tie": "negative"}, False, "exactly 0 gives the output"),
    ],
)
def test_the_task_says_how_to_work(options, takes_any_order, words):
    paper = Paper(train(EXAMPLE, Perceptron(**options)), takes_any_order=takes_any_order)
    assert words in task(paper, paper.form())


@needs_poppler
def test_the_rows_do_not_tell_when_the_run_ends():
    quick, slow = (
        pages_of(papers_pdf([Paper(train(each, Perceptron()))], False)) for each in (QUICK, EXAMPLE)
    )
    assert len(quick) == len(slow) == 1
    assert row_numbers(quick[0]) == row_numbers(slow[0])
    assert len(row_numbers(slow[0])) >= 14


@needs_poppler
@pytest.mark.parametrize("is_key", [False, True])
def test_long_papers_have_every_row_and_never_share_a_leaf(is_key):
    runs = [train(each, Perceptron()) for each in (QUICK, SLOW, QUICK)]
    pages = pages_of(papers_pdf([Paper(run, str(n), f"Student {n}") for n, run in enumerate(runs)], is_key))
    each = len(pages) // 3
    assert each % 2 == 0
    assert ["Student 0" in pages[0], "Student 1" in pages[each], "Student 2" in pages[2 * each]] == [True] * 3
    assert re.search(rf"^ *{runs[1].updates}\b", "".join(pages[each : 2 * each]), re.MULTILINE)


def test_a_free_order_gets_rows_for_its_long_orders():
    run = train(AND, Perceptron())
    assert not has_order_longer_than(hand_form(Perceptron(), QUICK), 1)
    assert has_order_longer_than(hand_form(Perceptron(), EXAMPLE), 10)
    assert Layout(Paper(run, takes_any_order=True), False).page_count() == 2
    assert Layout(Paper(train(QUICK, Perceptron()), takes_any_order=True), False).page_count() == 1


@needs_poppler
@pytest.mark.parametrize("name", ["<b>Student</b> &amp; {7}", "007", "Student 7 " * 20 + "end"])
def test_a_name_stays_whole_text(name):
    (page,) = pages_of(papers_pdf([Paper(train(EXAMPLE, Perceptron()), "1", name)], False))
    heading = re.sub(r"Worksheet|Exercise\s1|Name|\s", "", page.partition("Train")[0])
    assert heading == name.replace(" ", "")


@pytest.mark.parametrize("name", FORMS)
def test_every_form_prints(name):
    settings, dataset = FORMS[name]
    sheet, key = (papers_pdf([Paper(train(dataset, settings))], is_key) for is_key in (False, True))
    assert sheet != key
    assert b"/Subtype /Image" not in sheet + key


def test_refusals():
    wide = Dataset.of([[1] * 30, [-1] * 30], [1, -1])
    for run, reason in (
        (train(EXAMPLE, Adaline()), HandReason.ON_FLOATS),
        (train(wide, Perceptron()), WorksheetReason.TOO_WIDE),
        (train(EXAMPLE, Perceptron(passes=200)), WorksheetReason.TOO_LONG),
    ):
        with pytest.raises(Refusal) as raised:
            papers_pdf([Paper(run)], False)
        assert raised.value.reason is reason


def test_printing_can_be_cancelled_between_papers():
    def cancel(share):
        if share > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        papers_pdf([Paper(train(EXAMPLE, Perceptron()))] * 4, False, cancel)


@needs_poppler
@pytest.mark.parametrize(("options", "title"), [([], "Worksheet"), (["--sheets", "keys"], "Answer key")])
def test_the_command_prints_a_set(tmp_path, options, title):
    homework = set_homework(Homework(), [Student(id="007"), Student(id="008", name="Student 8")])
    source, target = tmp_path / "set.perceptron", tmp_path / "out.pdf"
    source.write_bytes(b"".join(encode(Document(homework=homework))))
    command = [sys.executable, "-m", "perceptron_app", "--language", "en", source, "--export", target]
    subprocess.run([*command, *options], check=True)
    first, second = pages_of(target.read_bytes())
    assert title in first
    assert re.search(r"Exercise\s007", first)
    assert re.search(r"Student\s8", second)
