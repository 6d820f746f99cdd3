import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import ways
from naive import is_wrong, naive_run, rows_of
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.fast.units import UnitLoop
from perceptron_engine.frame import Frame
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.curves import curves
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.settings import Order
from perceptron_engine.runs.timeline import Schedule, Unit
from problems import EXAMPLE, XOR, problems


def assert_same_as_naive(dataset, options):
    run = train(dataset, options)
    stop, epochs, visits = naive_run(dataset, options)
    assert (run.stop, run.epochs, run.visits) == (stop, epochs, len(visits))
    rows, labels = rows_of(dataset, options), dataset.labels.tolist()
    for visit in random.Random(0).sample(range(1, run.visits + 1), min(run.visits, 30)):
        frame, (points, updated, w) = Frame(run, visit), visits[visit - 1]
        assert (frame.step.points.tolist(), frame.step.update is not None) == (points, updated)
        assert [*frame.weights.w, frame.weights.b] == w
        assert frame.mistakes.tolist() == [
            i for i, x in enumerate(rows) if is_wrong(w, x, labels[i], options)
        ]
    assert [*run.final.w, run.final.b] == visits[-1][2]


@pytest.mark.parametrize("way", ways.WAYS)
@settings(max_examples=200)
@given(problem=problems())
def test_every_decision_equals_the_naive_loop(way, problem):
    with pytest.MonkeyPatch.context() as patch:
        ways.take(way, patch)
        assert_same_as_naive(*problem)


@pytest.mark.parametrize("features", [15, 16, 17, 33])
@pytest.mark.parametrize("changes", [{"eta": Fraction(1, 10)}, {"absolute": True}, {"bias": False}])
def test_padding_wide_rows_changes_no_decision(features, changes):
    ways.build_loops()
    chance = np.random.default_rng(features)
    dataset = Dataset.of(chance.integers(-1, 2, (70, features)) / 10, chance.choice([-1, 1], 70))
    assert_same_as_naive(dataset, Perceptron(max_epochs=8, **changes))


@given(problem=problems())
def test_the_floats_stay_within_their_error_bound(problem):
    dataset, options = problem
    ways.build_loops()
    run_loop = UnitLoop._run_loop

    def checked(loop):
        status, ledger = run_loop(loop), loop.ledger
        exact = type(loop.recorder.history)(ledger).present[0]  # Summed afresh, not rounded from the floats.
        pairs = zip(loop._weights[0].tolist(), [*exact.w, exact.b], strict=True)
        assert sum(abs(Fraction(rounded) - true) for rounded, true in pairs) <= loop._drift[0]
        return status

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(UnitLoop, "_run_loop", checked)
        train(dataset, options)


def test_example_2_1():
    run = train(EXAMPLE, Perceptron())
    assert (run.stop, run.updates, run.visits, run.epochs) == (Stop.CONVERGED, 7, 18, 6)
    assert [run.update(k).points[0] + 1 for k in range(1, 8)] == [1, 3, 3, 3, 1, 3, 3]
    assert run.final == ((1, 1), -3)
    assert (run.place(Unit.UPDATE, 6), run.count(Unit.EPOCH, 12)) == (12, 4)


def test_xor_is_a_cycle_of_four_updates():
    run = train(XOR, Perceptron())
    assert (run.stop, run.period, run.epochs) == (Stop.CYCLE, 4, 1)


def test_a_long_run_gives_the_same_weights_in_any_order_of_look_up():
    run = train(draw_moons(MoonSetup(distance=-4)), Perceptron(max_epochs=1500))
    assert run.updates > 3 * run.history.spacing
    for updates in (run.updates, 5, 70_000, 69_999, 32_768):
        assert run.weights(updates) == run.samples.signed_sum(run.ledger.points[:updates])


def test_a_run_stops_when_its_record_is_full(monkeypatch):
    ways.lower_the_cap(monkeypatch, 1000)
    run = train(draw_moons(MoonSetup(distance=-4)), Perceptron())
    assert run.stop is Stop.LIMIT
    assert run.epoch_updates[-2] < 1000 <= run.updates


def test_shuffles_are_frozen_and_fair():
    schedule = Schedule(Perceptron(order=Order.SHUFFLE), 3)
    assert [schedule.scan(epoch).tolist() for epoch in (0, 1, 20_000)] == [[2, 0, 1], [1, 2, 0], [1, 2, 0]]
    counts = Counter(tuple(schedule.scan(epoch)) for epoch in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


def test_curves_keep_updates_in_an_epoch_apart_from_points_wrong_after_it():
    result = curves(train(EXAMPLE, Perceptron()))
    assert result.updates_in_epoch.tolist() == [2, 1, 1, 2, 1, 0]
    assert result.by_epoch.wrong.tolist() == [1, 1, 2, 1, 0, 0]
    assert result.by_update.loss.tolist() == [0, 7, 4, 1, 4, 5, 2, 0]
    assert not result.is_sampled


def test_raising_from_progress_cancels():
    def cancel(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(draw_moons(MoonSetup(distance=-4)), Perceptron(max_epochs=1_000_000), cancel)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: Perceptron(eta=Fraction(0)), "above 0"),
        (lambda: Dataset.of([[float("nan"), 1]], [1]), "not a number"),
        (lambda: Dataset.of([[1e300, 1]], [1]), "too large"),
        (lambda: train(Dataset.empty(), Perceptron()), "no points"),
        (lambda: train(EXAMPLE, Perceptron(order=Order.LISTED, listed=(1, 9))), "point 9"),
        (lambda: train(EXAMPLE, Perceptron(w0=(Fraction(1),))), "2, not 1"),
        (lambda: MoonSetup(width=21), "twice the radius"),
    ],
)
def test_bad_input_is_refused_with_its_cause(attempt, words):
    with pytest.raises(Refusal, match=words):
        attempt()
