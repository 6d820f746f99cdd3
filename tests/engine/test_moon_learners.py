"""Each learner on the double moon."""

import csv
import json
from fractions import Fraction
from pathlib import Path
from statistics import median

import numpy as np
import pytest

from lesson_texts import fence, script_in, source_of
from perceptron_engine.cli import main
from perceptron_engine.formats.moon_tables import epochs_csv, sweep_csv
from perceptron_engine.formats.saved import decode, encode, read_document
from perceptron_engine.moons.contest import Score, over_learners, score_of
from perceptron_engine.moons.experiment import MoonSetup, run_moons
from perceptron_engine.moons.learners import MoonLearner
from perceptron_engine.moons.studies import over_distances, over_seeds


def test_side_by_side_each_has_the_error_of_its_own_run():
    setup = MoonSetup(distance=-4)
    scores = dict(over_learners(setup))
    assert [2000 * scores[each].test_error for each in MoonLearner] == pytest.approx([191, 194, 164, 1, 0])
    assert scores == {each: score_of(run_moons(setup.but(learner=each))) for each in MoonLearner}


@pytest.mark.parametrize(("distance", "least", "most"), [(0, 0, 0), (-4, 0, 0), (-5, 0.0005, 0.0015)])
def test_the_networks_median_errors_are_the_books(distance, least, most):
    results = over_seeds(MoonSetup(distance=distance, learner="network"), 21, with_curves=False)
    assert least <= median(result.test_error for result in results) <= most


@pytest.mark.parametrize("radius", [0.1, 10, 10_000])
@pytest.mark.parametrize("distance", [-10_000, -10, -0.1, 0, 3, 10_000])
@pytest.mark.parametrize("width", [0, 2])
def test_no_learner_diverges_at_the_usual_rate(radius, distance, width):
    setup = MoonSetup(radius=radius, width=width * radius, distance=distance, training_points=200, epochs=10)
    assert all(score.test_error < 0.5 for _, score in over_learners(setup))


@pytest.mark.parametrize("eta", [1, 10**50])
def test_a_large_rate_is_reported_as_divergence(eta):
    setup = MoonSetup(eta=Fraction(eta), epochs=3)
    assert list(over_learners(setup, [MoonLearner.ADALINE])) == [("adaline", Score(None))]


def test_the_studies_tell_divergence_from_the_cap():
    setup = MoonSetup(learner="adaline", eta=Fraction(1))
    (result,) = over_seeds(setup, 1)
    assert (result.fields()["diverged"], result.stopped_at_cap) == (True, False)
    (row,) = csv.DictReader("".join(sweep_csv([1], list(over_distances(setup, (1,), 1, False)))).splitlines())
    assert (float(row["diverged"]), float(row["stopped_at_cap"])) == (1, 0)


@pytest.mark.parametrize(
    ("learner", "error"),
    [
        ("adaline", lambda score, y: y - score),
        ("logistic", lambda score, y: (y + 1) / 2 - 1 / (1 + np.exp(-score))),
        ("network", lambda score, y: y - np.tanh(score)),
    ],
)
def test_a_descents_curve_is_its_squared_error_after_each_epoch(learner, error):
    setup = MoonSetup(distance=-4, learner=learner, epochs=6)
    run = run_moons(setup)
    trace = run.trace
    scores = [trace.model(updates).scores(trace.samples) for updates in trace.epoch_updates]
    expected = [np.mean(error(each, trace.samples.y) ** 2) for each in scores]
    assert run.learning_curve() == pytest.approx(expected)
    (result,) = over_seeds(setup, 1)
    assert result.curve == pytest.approx(expected[1:] + expected[-1:] * (6 - trace.epochs))
    rows = csv.DictReader("".join(epochs_csv([run])).splitlines())
    assert [float(row["mean_squared_error"]) for row in rows] == pytest.approx(expected[1:])


def test_the_networks_drawn_curve_gives_its_test_mistakes():
    run = run_moons(MoonSetup(distance=-8, learner="network", epochs=3))
    scores = run.drawn_boundary(run.trace.final).score(*run.drawn_test.points.T)
    drawn, counted = np.flatnonzero(scores * run.test.y < 0), run.test_mistakes(run.trace.final)
    assert len(counted) > 50
    assert len(np.setxor1d(drawn, counted)) <= 1  # Normalised points are rounded.


def test_a_books_figure_needs_the_books_set_up():
    network = MoonSetup(distance=-5, learner="network")
    assert network.book_figures.test_error == network.but(normalise=True).book_figures.test_error == 0.0015
    for changes in ({"distance": 1}, {"epochs": 9}, {"learner": "adaline"}, {"learner": "perceptron"}):
        assert network.but(**changes).book_figures is None


def test_a_released_kernel_opens_as_the_learner_and_saves_as_one():
    document = read_document(Path(__file__).with_name("version-3.perceptron"))
    saved = b"".join(encode(document))
    assert b'"gaussian":' not in saved
    assert decode(saved, "again").moons.setup.learner is MoonLearner.KERNEL


@pytest.mark.parametrize(
    ("keys", "learners"),
    [
        (["learner: network", "compare: {learner: adaline}"], ["network", "adaline"]),
        (["sigma: 3", "compare: {kernel: none}"], ["kernel", "perceptron"]),
        (["sigma: 3", "learner: logistic"], ["logistic"]),
    ],
)
def test_a_fence_chooses_the_learner_and_shows_them_all(keys, learners):
    (scene,) = script_in(source_of("## A\n\n" + fence("page: moons", "tab: learners", *keys))).scenes
    lab = scene.state.moons
    assert (lab.study, [setup.learner for setup in lab.setups]) == ("learners", learners)


@pytest.mark.parametrize("learner", MoonLearner)
def test_the_command_runs_it(learner, capsys):
    assert main(["moons", f"--learner={learner}", "--distance=-4", "--json"]) == 0
    (result,) = json.loads(capsys.readouterr().out)["runs"]
    assert result["test_error"] == score_of(run_moons(MoonSetup(distance=-4, learner=learner))).test_error


def test_the_command_says_what_it_used_and_what_went_wrong(capsys):
    main(["moons", "--learner=network"])
    assert "normalised points, at η = 0.1 to 0.00001, with 20 tanh units." in capsys.readouterr().out
    main(["moons", "--learner=adaline", "--eta=1"])
    assert "Seed 1 diverged." in capsys.readouterr().out
    assert main(["moons", "--learner=adaline", "--sigma=1"]) == 2
    assert "--sigma: This option is for --learner kernel." in capsys.readouterr().err
