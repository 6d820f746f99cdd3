import csv
import json

import pytest

import ways
from perceptron_engine.cli import main
from perceptron_engine.formats.moon_tables import epochs_csv, seeds_csv, sweep_csv
from perceptron_engine.moons.experiment import MoonSetup, run_moons
from perceptron_engine.moons.studies import over_distances, over_seeds

NOISY = MoonSetup(distance=-4, label_noise=0.3)


@pytest.fixture(autouse=True)
def _low_cap(monkeypatch):
    ways.lower_the_cap(monkeypatch, 5000)


def column(text, name):
    return [row[name] for row in csv.DictReader("".join(text).splitlines())]


def test_the_curve_ends_at_the_cap_but_goes_on_at_zero_after_a_clean_epoch():
    capped, clean = run_moons(NOISY), run_moons(MoonSetup())
    assert (capped.stopped_at_cap, clean.stopped_at_cap) == (True, False)
    assert len(capped.learning_curve) == capped.trace.epochs < 50
    assert capped.learning_curve.sum() * 1000 / 4 == pytest.approx(capped.trace.updates)
    assert clean.learning_curve[clean.first_clean_epoch - 1 :].tolist() == [0] * (
        51 - clean.first_clean_epoch
    )


def test_a_run_that_passes_the_cap_in_its_last_epoch_is_whole():
    run = run_moons(NOISY.but(training_points=20_000, epochs=1))
    assert run.trace.updates > 5000
    assert not run.stopped_at_cap


def test_every_table_marks_the_stop():
    run = run_moons(NOISY)
    assert column(epochs_csv([run]), "stopped_at_cap") == ["0"] * (run.trace.epochs - 1) + ["1"]
    assert column(seeds_csv(list(over_seeds(NOISY, 2))), "stopped_at_cap") == ["1", "1"]
    sweep = list(sweep_csv((-4, 1), list(over_distances(NOISY.but(label_noise=0), (-4, 1), 1, False))))
    assert column(sweep, "stopped_at_cap") == ["1", "0"]
    assert column(sweep, "epochs")[1] == str(run_moons(MoonSetup()).first_clean_epoch)


def test_the_command_line_says_where_and_why(capsys):
    command = ["moons", "--distance", "-4", "--label-noise", "0.3"]
    main(command)
    assert (
        f"stopped early, after epoch {run_moons(NOISY).trace.epochs}: a run holds" in capsys.readouterr().out
    )
    main([*command, "--json"])
    assert json.loads(capsys.readouterr().out)["runs"][0]["stopped_at_cap"] is True
