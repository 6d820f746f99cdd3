"""The log and the script of a run with a unit for each class."""

import csv
from fractions import Fraction

import pytest

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.report import model_fields, model_lines
from perceptron_engine.formats.script import script_text
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_resources.digits import digits

from .test_multiclass import in_order, problem

POINTS = [[0, 2], [2, 0], [-1, -1], [0.5, 1.5], [1.5, -0.5]]


def three_classes(names=("a", "b", "c")):
    return train(Dataset.of(POINTS, [0, 1, 2, 0, 1], class_names=names), Multiclass())


def text_of(run, kind):
    return "".join(log_text(WeightLog(run), kind))


@pytest.mark.parametrize("kind", ["small", "thirds", "long"])
def test_the_script_makes_every_correction_of_the_run(kind, capsys):
    for seed in range(25):
        dataset, settings = problem(seed, kind)
        run, order = train(dataset, settings), in_order(dataset)
        exec("".join(script_text(run)), {})

        def line(opening, number, units, order=order):
            w, b = units[number]
            return f"{opening} class {order.index(number)} w = {' '.join(map(str, w))} b = {b}"

        expected = [
            line(f"point {step.points[0] + 1}", number, step.after)
            for step in map(run.update, range(1, run.updates + 1))
            for number in step.worked.point.scores
            if number in step.worked.gains
        ]
        printed = capsys.readouterr().out.splitlines()
        assert sorted(printed[: len(expected)]) == sorted(expected), seed
        assert printed[len(expected) :] == [line("final", number, run.final) for number in order], seed


def test_few_classes_stand_side_by_side():
    log = WeightLog(three_classes())
    assert list(log.headers.values()) == ["k", "point", "a: w, b", "b: w, b", "c: w, b"]
    assert log.cells(1) == ["1", "x₂", "(−2, 0), −1", "(2, 0), 1", "(0, 0), 0"]
    assert log.unchanged(1) == {"unit2"}


def test_ten_classes_name_only_the_units_that_changed():
    log = WeightLog(train(digits(), Multiclass(passes=1)))
    assert list(log.headers.values()) == ["k", "point", "+ηx", "−ηx"]
    assert log.cells(190) == ["190", "x₇₉₉", "2", "8"]


def test_a_file_has_a_line_for_each_unit_that_changed():
    rows = list(csv.reader(text_of(three_classes(), LogFormat.CSV).splitlines()))
    assert rows[0] == ["k", "epoch", "point", "class", "w·x + b", "eta", "w1", "w2", "b"]
    assert [row[3] for row in rows[1:4]] == ["a", "b", "c"]
    assert rows[6:8] == [
        ["2", "1", "3", "a", "1", "1", "-1", "1", "-2"],
        ["2", "1", "3", "c", "0", "1", "-1", "-1", "1"],
    ]


def test_class_names_stay_text():
    run = three_classes(("=1+1", "a|*b*\n<i>", r"\x{50%}_$"))
    assert "'=1+1" in text_of(run, LogFormat.CSV)
    assert r"| a\|\*b\* \<i\> |" in text_of(run, LogFormat.MARKDOWN)
    assert r"& \textbackslash{}x\{50\%\}\_\$ &" in text_of(run, LogFormat.LATEX)
    assert "50%" not in "".join(script_text(run))
    assert "ctexart" in text_of(three_classes(("甲", "乙", "丙")), LogFormat.LATEX)


def test_units_are_listed_in_the_order_of_their_names():
    run = three_classes(("10", "9", "-1"))
    model = run.model(run.updates)
    units = model_fields(model)["units"]
    assert [unit["class"] for unit in units] == ["-1", "9", "10"]
    assert (units[2]["w"], units[2]["b"]) == run.final[0]
    assert isinstance(units[0]["b"], Fraction)
    assert model_lines(run.model(0), 9)[0] == "-1: w = (0, 0), b = 0"
