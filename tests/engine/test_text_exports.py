"""The log, the points and the program as exported text."""

import csv
import re
import shutil
import subprocess
from fractions import Fraction

import pytest
from hypothesis import given

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.script import script_text
from perceptron_engine.formats.spreadsheet import points_csv
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.tables import choose, parse_table, select
from problems import EXAMPLE, datasets, problems

NAMED = Dataset(EXAMPLE.points, EXAMPLE.labels, ("=1+1", "50%_a"), ("<b>", "@a|\\input{x}"))

SLOW = Dataset.of([[5, 5], [4, 5]], [1, -1])
POINTS = Dataset.of([[-65.81, 62.53, 47.47, -44.08, -0.82], [5.17, 22.41, 54.01, 2.26, -73.25]], [1, -1])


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


def fragment(dataset):
    return "".join(log_text(WeightLog(train(dataset, Perceptron())), LogFormat.LATEX_FRAGMENT))


def test_a_fragment_is_the_table_alone():
    text = fragment(EXAMPLE)
    assert "$7$ & $x_{3}$ & $-2$ & $(1, 1)$ & $-3$" in text
    assert text.count(r"\begin{tabular}") == 1
    assert "document" not in text


def test_a_long_log_comes_in_tables_that_fit_a_slide():
    text = fragment(SLOW)
    tables = text.split(r"\begin{tabular}")[1:]
    assert len(tables) > 1
    assert max(table.count("\\\\\n") for table in tables) == 11
    assert "allowframebreaks" in text.splitlines()[0]


def has_beamer():
    return (
        shutil.which("pdflatex") and subprocess.run(["kpsewhich", "beamer.cls"], capture_output=True).stdout
    )


@pytest.mark.skipif(not has_beamer(), reason="needs LaTeX with Beamer")
@pytest.mark.parametrize(("points", "options"), [(EXAMPLE, ""), (SLOW, "[allowframebreaks]")])
def test_a_fragment_compiles_in_a_frame(tmp_path, points, options):
    text = options + "{Title}\n"
    text += fragment(Dataset(points.points, points.labels, ("50%_a", "#1"), ("<b>", "\\end{frame}")))
    slides = "\\documentclass{beamer}\\begin{document}\\begin{frame}" + text + "\\end{frame}\\end{document}"
    (tmp_path / "slides.tex").write_text(slides, "utf-8")
    result = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "slides"], cwd=tmp_path, capture_output=True
    )
    assert result.returncode == 0
    assert b"Overfull" not in result.stdout


def wide_log(passes):
    run = train(POINTS, Adaline(eta="0.00001", passes=passes))
    return "".join(log_text(WeightLog(run), LogFormat.LATEX))


def test_a_wide_table_gets_wide_paper():
    assert int(re.search(r"paperwidth=(\d+)pt", wide_log(2))[1]) > 700


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.parametrize("passes", [2, 30])
def test_a_wide_table_compiles_within_its_margins(tmp_path, passes):
    (tmp_path / "log.tex").write_text(wide_log(passes), "utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "log"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0
    assert b"Overfull" not in done.stdout
