"""Haykin's double moon and Bayes classifier."""

import csv
import json
from fractions import Fraction
from statistics import median

import numpy as np
import pytest
from hypothesis import given

import ways
from naive import dot, is_wrong, rows_of
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.bayes.lab import PROBLEM_1_4, AlongW, Gaussians
from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.moon_tables import epochs_csv, seeds_csv, sweep_csv
from perceptron_engine.moons.experiment import MoonSetup, draw_moons, run_moons
from perceptron_engine.moons.studies import over_distances, over_seeds
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs import readings as pocket_module
from perceptron_engine.runs.readings import pocket
from perceptron_engine.runs.settings import Form
from problems import EXAMPLE, datasets, long_decimals, problems, small_integers, tenths

LOPSIDED = Gaussians(prior=Fraction(3, 10), c11=Fraction(1, 2), c21=Fraction(5), c22=Fraction(-1))

NOISY = MoonSetup(distance=-4, label_noise=0.3)


@given(datasets(kinds=(small_integers, tenths, long_decimals)))
def test_absolute_correction_takes_the_smallest_whole_step_that_puts_the_point_right(dataset):
    options = Perceptron(absolute=True, max_epochs=8, w0=(Fraction(17, 2),) * dataset.features)
    run, rows = train(dataset, options), rows_of(dataset, options)
    for step in map(run.update, range(1, run.updates + 1)):
        x, y = rows[step.points[0]], dataset.labels[step.points[0]].item()
        assert y * dot([*step.after.w, step.after.b], x) > 0
        assert step.eta.denominator == 1
        assert (
            (step.eta - 1) * dot(x, x) <= abs(dot([*step.before.w, step.before.b], x)) < step.eta * dot(x, x)
        )


def test_absolute_correction_stops_with_a_reason_at_the_origin():
    with pytest.raises(Refusal, match="Point 2 is at the origin"):
        train(Dataset.of([[1, 1], [0, 0]], [1, -1]), Perceptron(absolute=True, bias=False))


def test_the_batch_rule_on_example_2_1():
    run = train(EXAMPLE, Perceptron(form=Form.BATCH))
    assert (run.updates, run.final, run.update(7).points.tolist()) == (12, ((3, 1), -7), [0, 1])


@given(problems())
def test_the_pocket_holds_the_earliest_weights_with_the_fewest_mistakes(problem):
    dataset, options = problem
    run, points = (
        train(dataset, options),
        list(zip(rows_of(dataset, options), dataset.labels.tolist(), strict=True)),
    )
    kept, errors = pocket(run), []
    for update in range(run.updates + 1):
        w, b = run.weights(update)
        errors.append(sum(is_wrong([*w, b], x, y, options) for x, y in points))
        assert kept.after(update)[:2] == (errors.index(min(errors)), min(errors))


def test_a_long_runs_pocket_is_checked_at_epoch_ends_and_says_so(monkeypatch):
    monkeypatch.setattr(pocket_module, "_MOST_UPDATES", 100)
    kept = pocket(run_moons(MoonSetup(distance=-4)).trace)
    assert not kept.checks_every_update
    assert {best.update for best in kept.records} <= set(kept.run.epoch_updates.tolist())


def test_a_hundred_runs_fall_in_the_reference_ranges():
    apart, touching, overlapping = (list(over_seeds(MoonSetup(distance=d), 100)) for d in (1, 0, -4))
    assert all(run.first_clean_epoch for run in apart)
    assert 12 <= median(run.updates for run in apart) <= 20
    assert 30 <= sum(run.first_clean_epoch is not None for run in touching) <= 70
    assert 0.1 <= median(run.test_error for run in overlapping) <= 0.116
    assert all(480 < run.beta < MoonSetup().beta_limit for run in apart)
    assert round(MoonSetup().beta_limit, 1) == 532.3


def test_the_sweep_ranks_the_methods_as_expected():
    apart, overlapping = np.mean(list(over_distances(MoonSetup(), (1, -4), 12, True)), axis=0)
    assert apart[2:4] == pytest.approx([0.0083, 1], abs=0.002)
    assert overlapping[2:4] == pytest.approx([0.101, 0], abs=0.005)
    assert overlapping[1] < overlapping[2] < overlapping[0]


def test_normalising_is_fitted_on_the_training_points_only():
    run = run_moons(MoonSetup(normalise=True, training_points=20))
    assert run.trace.samples.x.mean(axis=0) == pytest.approx(0, abs=1e-4)
    assert np.abs(run.test.x.mean(axis=0)).max() > 0.01
    *w, b = run.drawn_line(run.trace.final)
    assert (run.drawn_test.points @ w + b) * run.test.y == pytest.approx(
        run.test.margins(run.trace.final), abs=1e-3
    )


def test_sampling_by_area_and_label_noise():
    radii = [
        np.hypot(*draw_moons(MoonSetup(by_area=flag, training_points=40_000)).points[::2].T)
        for flag in (False, True)
    ]
    assert [each.mean() for each in radii] == pytest.approx([10, 10.3], abs=0.05)
    noisy = MoonSetup(label_noise=0.07)
    assert (draw_moons(noisy).labels != draw_moons(MoonSetup()).labels).sum() == 70
    assert draw_moons(noisy, for_testing=True) == draw_moons(MoonSetup(), for_testing=True)


@pytest.mark.parametrize("line", [LOPSIDED.bayes_line, Weights((Fraction(-1), Fraction(3)), Fraction(1))])
def test_error_and_risk_agree_with_simulation(line):
    chance, count = np.random.default_rng(0), 400_000
    first = chance.random(count) < 0.3
    x = chance.multivariate_normal([0, 0], [[2, 0.5], [0.5, 1]], count) + np.where(
        first[:, None], [1, 1], [-1, 0]
    )
    says_first = x @ np.array(line.w, float) + float(line.b) > 0
    costs = np.where(says_first, np.where(first, 0.5, 1), np.where(first, 5, -1))
    assert LOPSIDED.judge(line) == pytest.approx(((says_first != first).mean(), costs.mean()), abs=0.008)


def test_the_risk_is_least_where_a_changes_sign():
    along = AlongW(LOPSIDED)
    at_best = np.array([along.best])
    assert along.weighted_density(0, at_best) == pytest.approx(along.weighted_density(1, at_best))
    assert along.judge(along.best) == pytest.approx(LOPSIDED.judge(LOPSIDED.bayes_line))
    assert all(along.judge(along.best + shift).risk > along.judge(along.best).risk for shift in (-0.05, 0.05))


def test_problem_1_4():
    assert (PROBLEM_1_4.log_ratio, PROBLEM_1_4.xi) == (((-20, 0), 0), 1)


def test_samples_follow_the_prior_and_the_covariance():
    samples = LOPSIDED.but(samples=20_000).draw()
    first = samples.points[samples.labels > 0]
    assert len(first) == 6000
    assert [*first.mean(axis=0), *np.cov(first.T).ravel()] == pytest.approx([1, 1, 2, 0.5, 0.5, 1], abs=0.08)


@pytest.fixture
def low_cap(monkeypatch):
    ways.lower_the_cap(monkeypatch, 5000)


def column(text, name):
    return [row[name] for row in csv.DictReader("".join(text).splitlines())]


@pytest.mark.usefixtures("low_cap")
def test_the_curve_ends_at_the_cap_but_goes_on_at_zero_after_a_clean_epoch():
    capped, clean = run_moons(NOISY), run_moons(MoonSetup())
    assert (capped.stopped_at_cap, clean.stopped_at_cap) == (True, False)
    assert len(capped.learning_curve()) == capped.trace.epochs < 50
    assert capped.learning_curve().sum() * 1000 / 4 == pytest.approx(capped.trace.updates)
    assert clean.learning_curve()[clean.first_clean_epoch - 1 :].tolist() == [0] * (
        51 - clean.first_clean_epoch
    )


@pytest.mark.usefixtures("low_cap")
def test_a_run_that_passes_the_cap_in_its_last_epoch_is_whole():
    run = run_moons(NOISY.but(training_points=20_000, epochs=1))
    assert run.trace.updates > 5000
    assert not run.stopped_at_cap


@pytest.mark.usefixtures("low_cap")
def test_every_table_marks_the_stop():
    run = run_moons(NOISY)
    assert column(epochs_csv([run]), "stopped_at_cap") == ["0"] * (run.trace.epochs - 1) + ["1"]
    assert column(seeds_csv(list(over_seeds(NOISY, 2))), "stopped_at_cap") == ["1", "1"]
    sweep = list(sweep_csv((-4, 1), list(over_distances(NOISY.but(label_noise=0), (-4, 1), 1, False))))
    assert column(sweep, "stopped_at_cap") == ["1", "0"]
    assert column(sweep, "epochs")[1] == str(run_moons(MoonSetup()).first_clean_epoch)


@pytest.mark.usefixtures("low_cap")
def test_the_command_line_says_where_and_why(capsys):
    command = ["moons", "--distance", "-4", "--label-noise", "0.3"]
    main(command)
    assert (
        f"stopped early, after epoch {run_moons(NOISY).trace.epochs}: a run holds" in capsys.readouterr().out
    )
    main([*command, "--json"])
    assert json.loads(capsys.readouterr().out)["runs"][0]["stopped_at_cap"] is True
