"""The kernel perceptron in the double moon, on the command line and in its exported program."""

import json
from fractions import Fraction as F

import numpy as np
import pytest

from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.moon_tables import epochs_csv
from perceptron_engine.formats.script import script_text
from perceptron_engine.moons.experiment import MoonSetup, run_moons
from perceptron_engine.moons.studies import over_distances
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.runs.weight_log import WeightLog

POINTS = Dataset.of([[1, 1], [1, -1.5], [-0.5, 1], [-1, -1], [F(1, 3), 0]], [-1, 1, 1, -1, 1])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"degree": 3, "offset": "1/3", "tie": "positive", "doubled": True, "order": "shuffle"},
        {"alpha0": "1/2, 0, 2", "threshold": 2, "eta_final": "0.1", "order": "first-mistake"},
        {"kernel": "gaussian", "sigma": "2/3", "threshold": "0.5"},
        {"kernel": "gaussian", "sigma": "0.001", "bias": False, "tie": "negative"},
    ],
)
def test_the_exported_program_repeats_the_run(options):
    run, found = train(POINTS, KernelPerceptron(max_epochs=20, **options)), {}
    exec("".join(script_text(run)), found)
    assert (found["alpha"], found["b"]) == (run.final.alpha, run.final.b)


def test_the_log_has_alpha_and_b_and_no_w():
    log = WeightLog(train(POINTS, KernelPerceptron()))
    assert list(log.headers.values())[-2:] == ["α", "b"]
    assert log.cells(1)[-2:] == ["(1, 0, 0, 0, 0)", "−1"]


def test_the_moons_command_separates_the_interlocked_moons(capsys):
    main(["moons", "--distance=-4", "--kernel=gaussian", "--runs=5", "--json"])
    runs = json.loads(capsys.readouterr().out)["runs"]
    assert len(runs) == 5
    assert all(run["first_clean_epoch"] and run["test_error"] < 0.01 for run in runs)


@pytest.mark.parametrize("normalise", [False, True])
def test_the_drawn_curve_gives_the_test_mistakes(normalise):
    run = run_moons(MoonSetup(distance=-8, gaussian=True, normalise=normalise, epochs=3))
    scores = run.drawn_boundary(run.trace.final).score(*run.drawn_test.points.T)
    drawn, counted = np.flatnonzero(scores * run.test.y < 0), run.test_mistakes(run.trace.final)
    assert len(counted) > 50
    assert len(np.setxor1d(drawn, counted)) <= 1  # Normalised points are rounded.


def test_a_sweep_sets_the_kernel_beside_least_squares():
    ((point,),) = over_distances(MoonSetup(gaussian=True), (-4,), 1, with_pocket=True)
    assert point.last == point.pocket < 0.01 < point.least_squares


def test_the_table_of_epochs_leaves_w_empty_for_a_kernel():
    runs = [run_moons(MoonSetup(gaussian=gaussian, epochs=1)) for gaussian in (False, True)]
    header, *rows = (line.split(",") for line in "".join(epochs_csv(runs)).splitlines())
    line, kernel = (dict(zip(header, row, strict=True)) for row in rows)
    assert (kernel["w1"], kernel["sigma"], line["sigma"]) == ("", "2", "")
    assert int(kernel["points_with_alpha"]) == len(runs[1].trace.final.support)
