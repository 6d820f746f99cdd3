import csv
from fractions import Fraction

import pytest
from hypothesis import given

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.script import script_text
from perceptron_engine.formats.spreadsheet import points_csv
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.tables import choose, parse_table, select
from problems import EXAMPLE, datasets, problems

NAMED = Dataset(EXAMPLE.points, EXAMPLE.labels, ("=1+1", "50%_a"), ("<b>", "@a|\\input{x}"))


def log_as(kind, **options):
    return "".join(log_text(WeightLog(train(NAMED, Perceptron(**options))), kind))


@given(problems())
def test_the_exported_script_reaches_the_same_weights(problem):
    run, names = train(*problem), {"print": lambda *_: None}
    exec("".join(script_text(run)), names)
    assert (tuple(names["w"]), names["b"]) == run.final
    assert not any(isinstance(value, float) for value in (*names["w"], names["b"]))


def test_markdown():
    text = log_as(LogFormat.MARKDOWN)
    assert "| 7 | x₃ | −2 | (1, 1) | −3 |" in text
    assert r"\<b\>" in text
    assert r"50\%\_a" in text


def test_latex():
    text = log_as(LogFormat.LATEX)
    assert r"$7$ & $x_{3}$ & $-2$ & $(1, 1)$ & $-3$ \\" in text
    assert r"50\%\_a" in text
    assert r"\textbackslash{}input\{x\}" in text


def test_csv_has_no_fraction_that_a_spreadsheet_would_take_for_a_date():
    rows = list(csv.reader(log_as(LogFormat.CSV, eta=Fraction(1, 3)).splitlines()))
    assert rows[-1][-3:] == ["0.333333333333333", "0.333333333333333", "-1"]


def test_no_name_becomes_a_formula():
    header, first, _, last = csv.reader("".join(points_csv(NAMED)).splitlines())
    assert (header[0], first[2], last) == ("'=1+1", "<b>", ["1", "1", "'@a|\\input{x}", "-1"])


@pytest.mark.parametrize("class_names", [("", ""), ("cat", "dog"), ("0", "7")])
@given(dataset=datasets())
def test_exported_points_open_again_as_the_same_points(class_names, dataset):
    table = parse_table(
        "".join(points_csv(Dataset(dataset.points, dataset.labels, (), class_names))), "points.csv"
    )
    again = select(table, choose(table)).dataset
    assert (again.points.tolist(), again.labels.tolist()) == (
        dataset.points.tolist(),
        dataset.labels.tolist(),
    )
