"""The command line and the library, for test points, the readings and the perceptron's relatives."""

import json
from fractions import Fraction

import pytest

from perceptron_engine import compare, train
from perceptron_engine.cli import main
from perceptron_engine.formats.log_text import LogFormat

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
TEST = ([[0, 0], [2, 1], [5, 0], [2, 2]], [-1, 1, -1, 1])
THREE = ([[0, 2], [2, 0], [-1, -1], [0.5, 1.5], [1.5, -0.5]], ["a", "b", "c", "a", "b"])
XOR = ([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1])
LEARNERS = [
    (XOR, ["--kernel=polynomial", "--vote"]),
    (XOR, ["--kernel=gaussian", "--vote"]),
    (XOR, ["--learner=adaline"]),
    (XOR, ["--learner=logistic"]),
    (XOR, ["--multiclass=argmax"]),
    (THREE, ["--multiclass=argmax"]),
    (THREE, ["--multiclass=one-vs-all"]),
]


@pytest.fixture
def table(tmp_path):
    def write(points, labels, name="points.csv"):
        rows = (f"{u},{v},{label}\n" for (u, v), label in zip(points, labels, strict=True))
        (tmp_path / name).write_text("".join(rows))
        return str(tmp_path / name)

    return write


@pytest.fixture
def output(capsys):
    def run(*arguments):
        assert main(arguments) == 0
        return capsys.readouterr().out

    return run


def test_json_and_text_give_the_same_readings(table, output):
    arguments = [
        "train",
        table(X, Y),
        "--passes=6",
        "--average",
        "--vote",
        "--test",
        table(*TEST, "test.csv"),
    ]
    fields, text = json.loads(output(*arguments, "--json")), output(*arguments)
    assert (fields["test"]["errors"], fields["test"]["confusion"]) == (2, [[1, 1], [1, 1]])
    assert (fields["average"]["w"], fields["average"]["b"]) == (["31/18", "31/18"], "-23/18")
    assert [voter["count"] for voter in fields["vote"]["weights"]] == [2, 3, 3, 1, 2, 3, 4]
    assert "Test errors: 2 of 4 (50.0%)." in text
    assert "Averaged over 18 visits: w = (31/18, 31/18), b = −23/18. Points wrong: 1. Test errors: 1" in text
    assert "  4 × update 7: w = (1, 1), b = −3" in text
    assert "true ↓ read as →" in text


@pytest.mark.parametrize(("data", "options"), LEARNERS)
def test_every_learner_prints_its_steps_and_readings(data, options, table, output):
    arguments = ["train", table(*data), *options, "--passes=3", "--pocket", "--average", "--hold-out=1"]
    fields = json.loads(output(*arguments, "--steps", "--json"))
    last = {name: value for name, value in fields["steps"][-1].items() if name != "points"}
    assert len(fields["steps"]) == fields["updates"]
    assert last.keys() <= fields["average"].keys()
    assert last == {name: fields[name] for name in last}
    text = output(*arguments, "--steps")
    assert f"Averaged over {fields['visits']} visits" in text
    assert ("on floats" in text) != fields["exact"]
    for kind in LogFormat:
        assert output(*arguments, f"--format={kind}").count("\n") > fields["updates"]


def test_analyse_says_why_it_needs_two_classes(table, capsys):
    assert main(["analyse", table(*THREE), "--classes=a,b,c"]) == 2
    assert "one line between two" in capsys.readouterr().err


def test_the_library_has_a_unit_for_each_class():
    run = train(*THREE, multiclass="argmax", passes=4, average=True, test=([[0, 3], [3, 0]], ["a", "c"]))
    assert run.units["a"] == ((Fraction(-1, 2), Fraction(5, 2)), -1)
    assert (run.w, run.b, run.classes) == (None, None, ("a", "b", "c"))
    assert run.steps[-1].units == run.units
    assert run.predict(THREE[0]) == THREE[1]
    assert (run.test_errors, run.confusion["c"]) == (1, {"a": 0, "b": 1, "c": 0})
    assert run.average.predict([0, 3]) == "a"


def test_the_library_has_alpha_under_a_kernel():
    run = train(*XOR, kernel="polynomial", degree=2, offset=1, passes=5, average=True, vote=True)
    assert (run.alpha, run.b, run.w) == ((1, 1, 1, 1), 0, None)
    assert run.predict([[2, 2], [2, -2]]) == run.vote.predict([[2, 2], [2, -2]]) == [-1, 1]
    assert sum(voter.votes for voter in run.vote.voters) == 20
    assert run.average.alpha[0] == 1


def test_held_out_points_do_not_reach_the_standardising():
    held = train([*X, [90, -70]], [*Y, -1], hold_out=1, standardise=True, test=TEST)
    alone = train(X, Y, standardise=True)
    assert (held.w, held.b) == (alone.w, alone.b)
    assert sum(sum(row.values()) for row in held.confusion.values()) == 5


def test_labels_stay_text_in_the_notebook():
    labels = ["<b>", "<b>", "$x$"]
    html = train(X, labels, test=(X, labels), vote=True)._repr_html_()
    assert "<b>" not in html
    assert html.count("<table") == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": X}, "as a pair"),
        ({"test": ([[1, 2, 3]], [1])}, "test: .* 2 features"),
        ({"test": ([[1, 2]], [7])}, r"test\[1\]\[0\]=7"),
        ({"hold_out": 3}, "hold_out=3"),
        ({"hold_out": 0.2}, "whole number"),
        ({"multiclass": "argmax", "positive": 1}, "positive=1"),
    ],
)
def test_the_library_names_a_wrong_argument(options, message):
    with pytest.raises(ValueError, match=message):
        train(X, Y, **options)


def test_compare_gives_each_set_up_the_shared_options():
    first, second = compare(X, Y, {}, {"learner": "adaline"}, passes=3, test=TEST).values()
    assert (first.exact, second.exact, first.epochs, second.epochs) == (True, False, 3, 3)
    assert second.test_errors == train(X, Y, learner="adaline", passes=3, test=TEST).test_errors
    for own, message in (({"eta": 1}, "the same"), ({"hold_out": 1}, "same points"), ("eta", "dict")):
        with pytest.raises(ValueError, match=message):
            compare(X, Y, {}, own)
