"""Problems as courses set them: a fixed threshold, a margin, one class, and an order that repeats."""

import json
import random
from fractions import Fraction

import pytest

from answer_tables import key_rows, mark_of, slips_of, text_of
from perceptron_engine import train as train_in_library
from perceptron_engine import trials
from perceptron_engine.base.numerals import split_point
from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.holding_out import with_held_out
from perceptron_engine.formats.saved import encode
from perceptron_engine.lessons.fence import Setup, with_rule
from perceptron_engine.lessons.fence_writing import Wanted, shortest_fence
from perceptron_engine.lessons.shelf import Shelf
from perceptron_engine.lessons.values import Entries
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured, switched

X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]
AND = Dataset.of(X, [-1, -1, -1, 1])
NEGNEVITSKY = {"book": "hagan", "eta": "0.1", "w0": "0.3,-0.1", "fixed_bias": "-0.2"}
FIXED = configured(Perceptron(), NEGNEVITSKY)
REPEATED = configured(Perceptron(), {"order": [4, 2, 1, 3], "repeat": True})


@pytest.fixture
def command(tmp_path, capsys):
    table = tmp_path / "and.csv"
    table.write_text("0,0,0\n0,1,0\n1,0,0\n1,1,1\n")

    def run(name, *options, file=table):
        status = main([name, str(file), *map(str, options), "--json"])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return run


def test_a_fixed_bias_gives_negnevitskys_table():
    run = train_in_library(X, Y, **NEGNEVITSKY)
    assert [[10 * w for w in step.w] for step in run.steps] == [
        [2, -1],
        [3, 0],
        [2, 0],
        [1, 0],
        [2, 1],
        [1, 1],
    ]
    assert (run.b, run.epochs, run.stop) == (Fraction(-1, 5), 5, "converged")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--form=dual"], "b cannot be fixed"),
        (["--kernel=polynomial"], "cannot be fixed"),
        (["--learner=network"], "learns its bias"),
        (["--multiclass=argmax"], "changes nothing"),
        (["--b0=1"], "no start of its own"),
        (["--no-bias"], "not both"),
    ],
)
def test_what_cannot_take_a_fixed_bias_says_why(command, options, words):
    assert words in command("train", "--fixed-bias=-0.2", *options)


def test_no_verdict_is_given_for_a_fixed_bias(command, tmp_path):
    saved = tmp_path / "fixed.perceptron"
    saved.write_bytes(b"".join(encode(Document(board=Board(dataset=AND, settings=FIXED)))))
    assert "do not apply" in command("analyse", file=saved)
    assert "do not apply" in command("analyse", "--labellings", "--fixed-bias=1")
    assert command("train", "--no-bias", file=saved)["b"] == "0"


def test_another_learner_keeps_a_fixed_bias_or_else_learns_b():
    assert switched(FIXED, Adaline).fixed_bias == Fraction(-1, 5)
    assert switched(FIXED, KernelPerceptron).bias


def test_options_that_choose_another_learner_keep_what_a_document_fixed_or_refuse(command, tmp_path):
    saved = tmp_path / "fixed.perceptron"
    saved.write_bytes(b"".join(encode(Document(board=Board(dataset=AND, settings=FIXED)))))
    kept = configured(FIXED.but(threshold=1), {"multiclass": "one-vs-all"})
    assert (kept.fixed_bias, kept.bias, kept.threshold) == (Fraction(-1, 5), False, 1)
    assert "one fixed b for all" in command("train", "--multiclass=argmax", file=saved)
    assert command("train", "--multiclass=argmax", "--no-bias", file=saved)["updates"] > 0


def test_trials_vary_w_and_leave_a_fixed_bias():
    draw = random.Random(1)
    points = [[draw.randint(0, 99) / 100, draw.randint(0, 99) / 100] for _ in range(200)]
    points = [point for point in points if abs(sum(point) - 1) > 0.05]
    labels = [int(sum(point) > 1) for point in points]
    made = trials(points, labels, runs=300, vary="starts", fixed_bias="-1/3", eta="0.1")
    for index in (0, 150, 299):
        assert (made.run(index).b, made.run(index).updates) == (Fraction(-1, 3), made.updates[index])


def test_threshold_is_refused_outside_the_book_where_it_is_the_margin(command):
    refusal = command("train", "--threshold=0.2")
    assert "--margin" in refusal and "--fixed-bias" in refusal
    by_margin = command("train", "--margin=0.2")
    assert by_margin["w"] == command("train", "--book=fausett", "--threshold=0.2")["w"]
    assert "--margin: The margin cannot be below 0" in command("train", "--margin=-1")
    with pytest.raises(ValueError, match="fixed_bias="):
        train_in_library(X, Y, threshold=0.2)


@pytest.mark.parametrize("key", ["margin", "threshold"])
def test_a_fence_takes_the_margin_by_either_key(key):
    assert with_rule(Perceptron(), Entries.of({key: "2"}), AND).threshold == 2


def test_a_fence_is_written_with_the_options_own_names():
    shelf, before = Shelf(None, {}, ["plane"], ["log"]), Setup(Document(board=Board(dataset=AND)))
    settings = REPEATED.but(threshold=1, **REPEATED.bias_fixed_at(Fraction(-1, 5)))
    after = Setup(Document(board=Board(dataset=AND, settings=settings)))
    assert shortest_fence(Wanted(after), before, shelf).keys() == {"margin", "fixed-bias", "order", "repeat"}
    freed = Setup(Document(board=Board(dataset=AND, settings=REPEATED)))
    assert shortest_fence(Wanted(freed), after, shelf) == {"margin": "0", "fixed-bias": "none"}


@pytest.mark.parametrize(
    ("settings", "points"), [(FIXED, AND), (REPEATED, AND), (Perceptron(), Dataset.of([[1, 2]], [-1]))]
)
def test_their_keys_are_marked_correct(settings, points):
    rows = key_rows(settings, points)
    mark = mark_of(text_of(settings, points, rows), settings, points, True)
    assert (slips_of(mark), mark.updates) == ([], train(points, settings).updates)


def test_a_fence_fixes_and_frees_the_bias():
    fixed = with_rule(Perceptron(b0=1), Entries.of({"fixed-bias": "-0.2"}), AND)
    assert (fixed.bias, fixed.start_b) == (False, Fraction(-1, 5))
    assert with_rule(fixed, Entries.of({"fixed-bias": "none"}), AND) == Perceptron()


@pytest.mark.parametrize(
    "options", [{}, {"form": "dual"}, {"form": "batch"}, {"kernel": "gaussian"}, {"learner": "adaline"}]
)
def test_one_point_is_enough_for_a_step(options):
    assert train_in_library([[1, 2]], [-1], passes=1, **options).updates == 1


def test_a_repeated_order_is_the_run_on_the_points_in_that_order():
    for labels, stop in (([-1, -1, -1, 1], "converged"), ([-1, 1, 1, -1], "cycle")):
        points = Dataset.of(X, labels)
        runs = train(points, REPEATED), train(points.taken([3, 1, 0, 2]), Perceptron())
        assert len({(run.stop, run.period, run.visits, run.final) for run in runs}) == 1
        assert runs[0].stop == stop


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ("1,2,2,3,4", "names point 2 again"),
        ("4,2,1", "leaves out point 3"),
        ("shuffle", "Only a listed order"),
    ],
)
def test_only_a_list_of_each_point_once_repeats(command, order, words):
    assert words in command("train", f"--order={order}", "--repeat")


def test_a_repeated_order_follows_points_that_come_and_go():
    board = Board(dataset=Dataset.of(X, [1, -1, -1, 1]), settings=REPEATED)
    assert board.without_points([1]).settings.listed == (3, 1, 2)
    assert board.with_points(board.dataset.joined(AND.taken([0]))).settings.listed == (4, 2, 1, 3, 5)
    held = with_held_out(board, 1)
    assert (held.settings.listed, held.settings.repeat) == ((2, 1, 3), True)
    assert with_held_out(held, 0).settings == REPEATED
    assert with_held_out(with_held_out(board, 2), 1).settings.listed == (2, 1, 3)


@pytest.mark.parametrize(
    "text", ["[3, 4], -1", "（３，４），－１", "【3，4】 -1", "(3,4); -1", "((3, 4)ᵀ, −1)"]
)
def test_a_point_may_stand_in_brackets_before_its_class(text):
    assert split_point(text) == ["3", "4", "-1"]
