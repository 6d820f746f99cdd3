"""The LaTeX log keeps its last columns on the page."""

import re
import shutil
import subprocess

import pytest

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.runs.weight_log import WeightLog

POINTS = Dataset.of([[-65.81, 62.53, 47.47, -44.08, -0.82], [5.17, 22.41, 54.01, 2.26, -73.25]], [1, -1])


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
