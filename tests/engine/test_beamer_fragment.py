import shutil
import subprocess

import pytest

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.weight_log import WeightLog
from problems import EXAMPLE

SLOW = Dataset.of([[5, 5], [4, 5]], [1, -1])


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
