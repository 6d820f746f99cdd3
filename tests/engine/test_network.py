"""Backpropagation against its gradient, the books, and the rule written plainly."""

import csv
import io
import json
import tracemalloc
from contextlib import redirect_stdout
from fractions import Fraction

import numpy as np
import pytest

from perceptron_engine import compare, train, trials
from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document import point_edits
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor, Pace
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.script import script_text
from perceptron_engine.record import network_descent, recorder
from perceptron_engine.repeats.remedy import needs_remedy, remedy_for
from perceptron_engine.rules.network import NetworkLearner
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.teaching.shapes import Recipe, Shape

SQUARE, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]
HAN_KAMBER = {
    "learner": "network",
    "activation": "logistic",
    "eta": 0.9,
    "hidden": [0.2, 0.4, -0.5, -0.4, -0.3, 0.1, 0.2, 0.2],
    "w0": [-0.3, -0.2],
    "b0": 0.1,
    "passes": 1,
}
each_kind = pytest.mark.parametrize(
    "kind", [{"activation": a, "form": f} for a in ("tanh", "logistic") for f in ("primal", "batch")], ids=str
)


def flat(network):
    return np.concatenate([network.hidden.ravel(), network.output])


def loss(values, shape, activation, x, y):
    """½ Σ (t − o)², written without the engine."""
    hidden, output = values[: -shape[0] - 1].reshape(shape), values[-shape[0] - 1 :]
    unit = np.tanh if activation == "tanh" else lambda v: 1 / (1 + np.exp(-v))
    o = unit(unit(x @ hidden[:, :-1].T + hidden[:, -1]) @ output[:-1] + output[-1])
    return (((y if activation == "tanh" else y > 0) - o) ** 2).sum() / 2


def random_problem(seed, count=7):
    draw = np.random.default_rng(seed)
    x = draw.normal(size=(count, draw.integers(1, 5))).round(2)
    return x, np.resize([1, -1], count), int(draw.integers(1, 7))


def command(capsys, tmp_path, table, *options):
    (tmp_path / "points.csv").write_text(table, "utf-8")
    code = main(["train", str(tmp_path / "points.csv"), *options])
    printed = capsys.readouterr()
    return code, printed.out + printed.err


@each_kind
@pytest.mark.parametrize("passes", [3, 90], ids=["plain", "compiled"])
def test_every_update_goes_down_the_gradient_found_by_finite_differences(kind, passes):
    for seed in range(8):
        x, y, units = random_problem(seed)
        settings = NetworkLearner(units=units, seed=seed, passes=passes, order="cyclic").but(**kind, eta=0.3)
        run = recorder.train(Dataset.of(x, y), settings)
        for update in (1, 2, run.updates):
            step = run.update(update)
            before, given = flat(step.before), (step.before.hidden.shape, kind["activation"])
            points = x[step.points], y[step.points]
            slopes = [
                (loss(before + nudge, *given, *points) - loss(before - nudge, *given, *points)) / 2e-6
                for nudge in 1e-6 * np.eye(len(before))
            ]
            assert flat(step.after) - before == pytest.approx(-0.3 * np.array(slopes), abs=1e-8), seed


@each_kind
def test_a_jump_to_any_step_gives_the_same_bits_as_stepping_there(kind, monkeypatch):
    monkeypatch.setattr(network_descent, "_REPLAY_WORK", 900)
    monkeypatch.setattr(network_descent, "_MOST_CHECKPOINTS", 8)
    x, y, units = random_problem(1, 20)
    order = "shuffle" if kind["form"] == "primal" else "cyclic"
    settings = NetworkLearner(units=units, passes=40, order=order, eta_final=Fraction(1, 100), eta_epochs=9)
    run = recorder.train(Dataset.of(x, y), settings.but(**kind))
    in_turn = [run.weights(update) for update in range(run.updates + 1)]
    for update in np.random.default_rng(1).permutation(run.updates + 1)[:60].tolist():
        assert run.weights(update) == in_turn[update]


def test_memory_grows_with_checkpoints_and_not_with_visits():
    dataset = Recipe(shape=Shape.SPIRAL, seed=1).draw()
    recorder.train(dataset, NetworkLearner(passes=5))
    tracemalloc.start()
    run = recorder.train(dataset, NetworkLearner(passes=5000))
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert run.visits == 1_000_000 > 2 * kept


def test_han_and_kambers_step():
    run = train([[1, 0, 1]], [1], **HAN_KAMBER)
    assert [round(float(value), 3) for value in (*run.w, run.b)] == [-0.261, -0.138, 0.218]
    assert [[round(float(value), 3) for value in (*unit.w, unit.b)] for unit in run.hidden] == [
        [0.192, 0.4, -0.508, -0.408],
        [-0.306, 0.1, 0.194, 0.194],
    ]
    assert (run.exact, run.steps[0].hidden, run.predict([1, 0, 1])) == (False, run.hidden, 1)


def test_negnevitskys_step_on_a_table_of_one_row(capsys, tmp_path):
    start = ["--hidden=0.5,0.4,-0.8,0.9,1.0,0.1", "--w0=-1.2,1.1", "--b0=-0.3", "--eta=0.1", "--passes=1"]
    options = ["--learner=network", "--activation=logistic", *start]
    fields = json.loads(command(capsys, tmp_path, "1,1,0\n", *options, "--json")[1])
    assert [round(float(value), 4) for value in (*fields["w"], fields["b"])] == [-1.2067, 1.0888, -0.3127]
    assert [round(float(unit["b"]), 4) for unit in fields["hidden"]] == [-0.7962, 0.0985]
    text = command(capsys, tmp_path, "1,1,0\n", *options, "--steps")[1]
    assert "All are in class −1." in text
    assert "u₁, c₁" in text
    assert "u₂ = ≈(0.89853, 0.99853), c₂ = ≈0.098529" in text


@pytest.mark.parametrize("table", ["1,1,cat\n", "".join(f"{n * n % 7},{n * 3 % 11},1\n" for n in range(30))])
def test_one_class_is_refused_where_its_side_is_unknown_or_the_table_long(capsys, tmp_path, table):
    code, text = command(capsys, tmp_path, table, "--learner=network", "--label=3")
    assert (code, "has only the class" in text) == (2, True)


@pytest.mark.parametrize("points", [SQUARE, (2 * np.array(SQUARE) - 1).tolist()])
def test_with_no_settings_it_learns_xor_from_95_seeds_of_100(points):
    assert trials(points, XOR, runs=100, learner="network").converged.sum() >= 95


def test_trials_vary_the_start_and_two_units_often_fail():
    found = trials(SQUARE, XOR, runs=40, units=2)
    stops = [train(SQUARE, XOR, units=2, seed=seed).stop for seed in range(1, 41)]
    assert 10 < found.converged.sum() == stops.count("converged") < 35


def test_it_learns_the_ring_and_the_spiral():
    ring, spiral = (Recipe(shape=shape, seed=1).draw() for shape in (Shape.RING, Shape.SPIRAL))
    for seed in range(1, 11):
        assert recorder.train(ring, NetworkLearner(seed=seed)).stop == "converged"
    assert recorder.train(spiral, NetworkLearner(units=20, order="shuffle")).stop == "converged"


@pytest.mark.parametrize(
    ("scale", "changes", "stop", "helps"),
    [
        (1, {"units": 1}, "limit", ("units", 2)),
        (1, {"eta": 500}, "diverged", ("eta", Fraction(1, 20))),
        (1000, {"units": 3}, "limit", ("standardise", None)),
    ],
)
def test_a_stuck_or_diverged_run_is_offered_a_change_that_works(scale, changes, stop, helps):
    run = recorder.train(Dataset.of(scale * np.array(SQUARE), XOR), NetworkLearner(seed=2).but(**changes))
    assert (run.stop, needs_remedy(run)) == (stop, True)
    remedy = remedy_for(run)
    assert (remedy.change, remedy.value) == helps
    mended = recorder.train(remedy.dataset, remedy.settings)
    assert (mended.stop, mended.epochs) == ("converged", remedy.epochs)


def test_nothing_is_offered_where_nothing_helps(capsys, tmp_path):
    assert "Try" not in command(capsys, tmp_path, "1,1,1\n1,1,-1\n", "--learner=network")[1]
    text = command(capsys, tmp_path, "0,0,0\n0,1,1\n1,0,1\n1,1,0\n", "--units=1", "--seed=2")[1]
    assert "the network may be stuck" in text
    assert "Try --units 2. Points wrong after epoch" in text


def test_a_step_comes_in_three_presses_and_goes_back_in_three():
    run = recorder.train(Dataset.of(SQUARE, XOR), NetworkLearner())
    pace, cursors = Pace(run), [Cursor(in_two_beats=True)]
    for _ in range(4):
        cursors.append(pace.stepped(cursors[-1], 1))
    assert [(each.visit(run), each.is_testing, each.is_back) for each in cursors[1:]] == [
        (1, True, False),
        (1, True, True),
        (1, False, False),
        (2, True, False),
    ]
    assert [pace.stepped(each, -1) for each in cursors[1:]] == cursors[:-1]


@each_kind
def test_the_exported_program_and_log_end_on_the_same_hidden_units(kind):
    x, y, units = random_problem(2)
    run, variables = recorder.train(Dataset.of(x, y), NetworkLearner(units=units, passes=5).but(**kind)), {}
    with redirect_stdout(io.StringIO()):
        exec("".join(script_text(run)), variables)
    assert [[*u, c] for u, c in variables["hidden"]] == pytest.approx(run.final.hidden, abs=1e-12)
    *_, last = csv.DictReader("".join(log_text(WeightLog(run), LogFormat.CSV)).lstrip("\ufeff").splitlines())
    logged = [float(last[name]) for name in ("u1_1", f"c{units}", f"w{units}", "b")]
    assert logged == pytest.approx([*run.final.hidden.ravel()[[0, -1]], *run.final.output[-2:]])


def test_a_typed_start_follows_its_features():
    settings = NetworkLearner(hidden=(1, 2, 3, 4, 5, 6), w0=(7, 8))
    board = point_edits.with_new_feature(Board(dataset=Dataset.of(SQUARE, XOR), settings=settings))
    assert (board.settings.hidden, board.settings.w0) == ((1, 2, 0, 3, 4, 5, 0, 6), (7, 8))
    assert isinstance(recorder.train(board.dataset, board.settings).final, Network)


def test_compared_networks_are_named_by_what_differs_and_judged_on_test_points():
    runs = compare(SQUARE, XOR, {"units": 3}, {"units": 8}, test=([[0.1, 0.9], [0.9, 0.9]], [1, -1]))
    assert {name: run.test_errors for name, run in runs.items()} == {
        "Hidden units: 3": 0,
        "Hidden units: 8": 0,
    }
    typed = compare(SQUARE, XOR, {}, {"hidden": [1, 2, 3]}, learner="network", passes=1)
    assert list(typed) == ["Hidden units: 4", "Hidden units (1, 2, 3)"]
