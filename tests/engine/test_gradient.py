"""Adaline and the logistic unit against naive loops and scikit-learn, and at the ends of the number range."""

import math
import random
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.script import script_text
from perceptron_engine.record.ledger import Ledger
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.logistic import Logistic
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.curves import curves
from perceptron_engine.runs.run import Stop

EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
XOR = Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1])
ERRORS = {Adaline: lambda score, y: y - score, Logistic: lambda score, y: y / (1 + math.exp(y * score))}
BOTH = pytest.mark.parametrize("kind", ERRORS)


def clouds(rows, columns, seed=0):
    labels = np.resize([1, -1, -1], rows)
    points = np.random.default_rng(seed).normal(labels[:, np.newaxis] / columns, 1, (rows, columns))
    return Dataset.of(points.round(2), labels)


def floats(weights):
    return [float(value) for value in (*weights.w, weights.b)]


def naive_weights(run):
    """At the start and after every visit."""
    settings, history = run.settings, [floats(run.start)]
    for visit in range(1, run.visits + 1):
        before, after = history[-1], list(history[-1])
        for i in run.visited(visit):
            x, y = [*run.samples.x[i], int(settings.bias)], int(run.samples.y[i])
            error = ERRORS[type(settings)](sum(w * xj for w, xj in zip(before, x, strict=True)), y)
            after = [w + float(run.rate_at(visit)) * error * xj for w, xj in zip(after, x, strict=True)]
        history.append(after)
    return np.array(history)


@BOTH
@pytest.mark.parametrize("seed", range(16))
def test_every_update_and_every_average_is_the_naive_loops(kind, seed):
    chance = random.Random(seed)
    dataset = clouds(chance.randint(3, 30), chance.randint(1, 4), seed)
    ways = [{}, {"form": "batch"}, {"order": "shuffle"}, {"order": "listed", "listed": (2, 2, 1, 3) * 30}]
    extras = [{}, {"bias": False}, {"b0": 1}, {"eta_final": "0.001", "eta_epochs": 4}, {"lift": "radius"}]
    settings = kind(passes=chance.randint(1, 25), **ways[seed % 4], **chance.choice(extras))
    run = train(dataset, settings.suited_to(dataset))
    expected = naive_weights(run)
    for visit in chance.sample(range(1, run.visits + 1), min(run.visits, 25)):
        assert floats(run.weights(visit)) == pytest.approx(expected[visit], abs=1e-9)
        mean = expected[1 : visit + 1].mean(axis=0)
        assert floats(run.average(visit).weights) == pytest.approx(mean, abs=1e-9)
    assert run.average(0).weights == run.start


@BOTH
@pytest.mark.parametrize("columns", [2, 37])
def test_a_replay_repeats_the_run_to_the_last_bit(kind, columns):
    recorded = train(clouds(40_000, columns), kind(eta="0.002", passes=3, order="shuffle"))._descent
    assert len(recorded._checkpoints) > 2
    while len(recorded._checkpoints) > 1:  # Each is found again from the one before it.
        visit, weights = recorded._checkpoint_visits.pop(), recorded._checkpoints.pop()
        assert recorded.weights(visit).tolist() == weights.tolist()


@BOTH
@pytest.mark.parametrize("options", [{"bias": False}, {"order": "shuffle", "eta_final": "0.001", "b0": 1}])
def test_compiled_runs_agree_with_the_naive_loop(kind, options):
    run = train(clouds(400, 3), kind(passes=60, **options))
    expected = naive_weights(run)
    for visit in (1, 2, 401, 8001, 12_345, run.visits):
        assert floats(run.weights(visit)) == pytest.approx(expected[visit], abs=1e-9)


@BOTH
@pytest.mark.parametrize("features", [2, 37])
def test_each_loop_compiles(kind, features):
    ledger = Ledger(kind().samples_of(clouds(10, features)), kind())
    assert kind().rule.accelerator(ledger, np.zeros(features + 1)).is_compiled


def test_the_batch_rule_settles_on_logistic_regression():
    dataset = clouds(60, 2)
    run = train(dataset, Logistic(form="batch").suited_to(dataset).but(max_epochs=20_000))
    peer = LogisticRegression(C=1e12, tol=1e-10).fit(dataset.points, dataset.labels)
    assert (run.stop, run.safer_rate()) == (Stop.SETTLED, None)
    assert floats(run.final) == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=1e-5)


def test_growing_weights_on_separable_points_are_no_divergence():
    run = train(EXAMPLE, Logistic(eta="0.5"))
    assert (run.stop, run.safer_rate()) == (Stop.LIMIT, None)
    assert run.loss(run.model(run.updates)) < Fraction(1, 20)
    assert float(run.loss(run.model(0))) == pytest.approx(3 * math.log(2))


@pytest.mark.parametrize(
    "settings", [Logistic(eta=1, form="batch"), Logistic(eta=30), Logistic(eta=10**6), Adaline(eta="0.3")]
)
def test_too_large_a_rate_gets_one_that_works(settings):
    dataset = clouds(60, 2)
    rate = train(dataset, settings.but(passes=40)).safer_rate()
    assert rate < settings.eta
    calm = train(dataset, settings.but(passes=40, eta=rate))
    assert (calm.stop, calm.safer_rate()) == (Stop.PASSES, None)
    assert calm.loss(calm.model(calm.updates)) < calm.loss(calm.model(0))


@BOTH
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", ["primal", "batch"])
@pytest.mark.parametrize(
    ("size", "options"),
    [
        (1, {"eta": 10**6}),
        (1e50, {"eta": "1e-50"}),
        (1, {"w0": (10**5, -(10**5))}),
        (1e-200, {"eta": "1e40"}),
    ],
)
def test_nothing_overflows(kind, form, size, options):
    run = train(Dataset.of(XOR.points * size, XOR.labels), kind(form=form, passes=8, **options))
    course = curves(run).by_update
    assert np.isfinite(course.loss).all() and np.abs(course.weights).max() <= 1e50
    assert np.isfinite(floats(run.average(run.visits).weights)).all()


def test_errors_and_losses_at_far_scores():
    assert Logistic().rule.error(np.array([-1e5, 0, 1e5]), 1).tolist() == [1, 0.5, 0]
    assert Logistic().rule.losses(np.array([-1e5, 1e5])).tolist() == [1e5, 0]
    assert Perceptron().rule.losses(np.array([-2.0, 3])).tolist() == [2, 0]
    assert Adaline().rule.losses(np.array([-1.0, 1, 3])).tolist() == [2, 0, 2]


@pytest.mark.parametrize("options", [{}, {"form": "batch"}, {"order": "shuffle"}, {"w0": (10**5, -(10**5))}])
def test_the_logistic_script_ends_on_the_same_weights(options):
    run = train(XOR, Logistic(passes=5, **options))
    output = subprocess.check_output([sys.executable, "-c", "".join(script_text(run))], text=True)
    words = output.splitlines()[-1].split()
    assert [float(word) for word in words if word[-1].isdigit()] == pytest.approx(floats(run.final))


@BOTH
@pytest.mark.parametrize("options", [{"vote": True}, {"order": "first-mistake"}])
def test_options_about_mistakes_are_refused(kind, options):
    with pytest.raises(Refusal):
        kind(**options)
