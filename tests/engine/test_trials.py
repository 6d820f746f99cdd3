"""Each run of a set of trials is exactly one call of `train`, whichever way it is made."""

import contextlib
import json
import random
from fractions import Fraction

import numpy as np
import pytest

import perceptron_engine
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.fast.many_runs import ManyRuns
from perceptron_engine.fast.units import LineLoop
from perceptron_engine.moons.experiment import MoonSetup, run_moons
from perceptron_engine.moons.studies import over_distances, over_seeds
from perceptron_engine.record.recorder import train
from perceptron_engine.repeats import results
from perceptron_engine.repeats.outcomes import outcome_of, outcomes
from perceptron_engine.repeats.plan import Plan, PlanReason, Vary, why_not
from perceptron_engine.repeats.results import in_batches, run_trials
from perceptron_engine.repeats.square import Square, disagreement
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import LEARNERS, configured
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.settings import MAX_SEED, Book, Order
from perceptron_engine.runs.timeline import SHUFFLE_STREAM, Schedule
from perceptron_engine.teaching.shapes import Recipe, Shape

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
EXAMPLE = Dataset.of(X, Y)
NEAR = Dataset.of([[1, 0], [0, 1], [-1, -1]], Y)
XOR = Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1])


@pytest.fixture(autouse=True)
def built_loop():
    LineLoop.loop.build()


def assert_as_train(plan, runs):
    for index, made in enumerate(outcomes(plan, runs)):
        trial = plan.trial(index)
        assert trial.settings.seed == (plan.settings.seed + index) % (MAX_SEED + 1)
        run = train(trial.dataset, trial.settings)
        wanted = outcome_of(run, plan.points(index))
        assert (made.stop, made.updates, made.epochs) == (run.stop, run.updates, run.epochs), trial.settings
        assert (made.visits, made.last_update_visit) == (run.visits, run.last_update_visit)
        assert made.epoch_updates.tolist() == run.epoch_updates.tolist()
        rounding = 1e-10 * max(1, run.samples.largest)  # Large coordinates may cancel in a float sum.
        assert made.line is wanted.line is None or made.line == pytest.approx(wanted.line, abs=rounding)
        assert made.error == pytest.approx(wanted.error, abs=1e-9)
        assert made.is_clean == wanted.is_clean


@pytest.mark.parametrize("learner", ["adaline", "logistic"])
@pytest.mark.parametrize("vary", [Vary.ORDERS, Vary.STARTS])
@pytest.mark.parametrize(
    "options", [{"eta": "0.01", "max_epochs": 40}, {"eta": "0.3", "max_epochs": 200}, {"eta": 5, "passes": 9}]
)
def test_a_descent_in_one_call_ends_as_train_does(learner, vary, options):
    for dataset in (EXAMPLE, XOR, NEAR):
        assert_as_train(Plan(dataset, configured(LEARNERS[learner](), options), vary, test=XOR), 30)


def test_kept_shuffles_give_the_same_runs_with_other_points_and_limits():
    for dataset, epochs in ((XOR, 200), (XOR, 900), (XOR, 30), (Dataset.of([*X, [0, 2]], [*Y, -1]), 900)):
        assert_as_train(Plan(dataset, Perceptron(order="shuffle", max_epochs=epochs)), 5)


def test_adalines_trials_do_not_go_epoch_by_epoch(monkeypatch):
    monkeypatch.setattr("perceptron_engine.repeats.outcomes.train", None)
    adaline = LEARNERS["adaline"]
    trials = run_trials(Plan(EXAMPLE, adaline(eta="0.01")), 100)
    assert (trials.others, trials.clean_count) == ({Stop.LIMIT: 100}, 100)
    assert run_trials(Plan(NEAR, adaline(eta="0.3"), Vary.STARTS), 30).others == {Stop.SETTLED: 30}


def random_points(chance, count, features):
    number = chance.choice(
        [
            lambda: chance.randint(-2, 2),
            lambda: chance.randint(-9, 9) / 10,
            lambda: Fraction(chance.randint(-4, 4), 3),
            lambda: chance.choice([0.1, 0.2, 0.1 + 0.2, 1e-9, 1e9]),
            chance.random,
        ]
    )
    labels = [1, -1, *chance.choices([1, -1], k=count - 2)]
    return Dataset.of([[number() for _ in range(features)] for _ in labels], labels)


OPTIONS = {
    "book": list(Book),
    "order": ["cyclic", "first-mistake", "shuffle", "random-mistake", [2, 1]],
    "eta": ["0.1", "1/3", 2],
    "eta_final": ["0.01"],
    "threshold": ["0.2", 1],
    "absolute": [True],
    "form": ["dual", "batch"],
    "bias": [False],
    "b0": ["-0.3"],
    "lift": ["product"],
    "seed": [0, 77, MAX_SEED - 1],
}


@pytest.mark.parametrize("seed", range(12))
def test_each_run_is_train_with_the_next_seed(seed):
    chance = random.Random(seed)
    for _ in range(25):
        limit = "passes" if chance.random() < 0.1 else "max_epochs"
        settings = Perceptron(**{limit: chance.choice([1, 2, 5, 40, 400])})
        for name, values in OPTIONS.items():
            if chance.random() < (0.7 if name in ("book", "order") else 0.2):
                with contextlib.suppress(Refusal):
                    settings = configured(settings, {name: chance.choice(values)})
        features = 2 if settings.lift == "product" else chance.choice([1, 2, 2, 3, 17])
        dataset = random_points(chance, chance.randint(2, 7), features)
        test = chance.choice([None, random_points(chance, 5, features)])
        recipe = Recipe(chance.choice([Shape.CALTECH, Shape.OUTLIER]), seed)
        if not why_not(vary := chance.choice(list(Vary)), settings, recipe):
            assert_as_train(Plan(dataset, settings, vary, test, recipe if vary is Vary.POINTS else None), 4)


@pytest.mark.parametrize("vary", Vary)
@pytest.mark.parametrize("kind", LEARNERS.values())
def test_every_learner_is_repeated_or_says_why_not(kind, vary):
    recipe, settings = Recipe(Shape.CALTECH, 1), kind(max_epochs=20)
    if reason := why_not(vary, settings, recipe):
        with pytest.raises(Refusal) as raised:
            Plan(recipe.draw(), settings, vary, None, recipe)
        assert raised.value.reason is reason in (PlanReason.NO_START, PlanReason.DRAWN_START)
    else:
        assert_as_train(Plan(recipe.draw(), settings, vary, None, recipe), 3)


@pytest.mark.skipif(not LineLoop.loop.is_compiled, reason="needs numba")
def test_the_loop_settles_ties_and_hands_back_close_calls():
    settings = Perceptron(order=Order.RANDOM_MISTAKE)
    plain = Samples(EXAMPLE)
    assert ManyRuns(LineLoop, settings, plain).run(plain, 1).stop is Stop.CONVERGED
    close = Samples(Dataset.of([[0.1 + 0.2, 0.3], [1, -1]], [1, -1]))
    assert ManyRuns(LineLoop, settings.but(bias=False), close).run(close, 1) is None


@pytest.mark.parametrize("count", [3, 700, 3000])
def test_a_seeds_shuffles_do_not_depend_on_how_many_are_drawn_at_once(count):
    epochs = 120_000 // count
    rows = RandomStream(5, SHUFFLE_STREAM).permutations(epochs, count)
    schedule = Schedule(Perceptron(order=Order.SHUFFLE, seed=5), count)
    assert np.array_equal([schedule.scan(epoch) for epoch in range(epochs)], rows)


def test_the_moons_studies_equal_single_runs():
    setup = MoonSetup(distance=-2, training_points=200, label_noise=0.05, normalise=True, seed=4)
    rows = over_distances(setup, (1, -2), 3, False)
    for result, (_, point) in zip(over_seeds(setup, 3), rows, strict=True):
        run = run_moons(setup.but(seed=result.seed))
        assert result.test_error == point.last == run.test_error(run.trace.final)
        assert (result.updates, result.last_update_visit) == (run.trace.updates, run.last_update_visit)
        assert result.curve.tolist() == run.learning_curve().tolist()


def test_runs_that_do_not_converge_are_never_averaged_in():
    trials = run_trials(Plan(EXAMPLE, Perceptron(max_epochs=7)), 200)
    assert (trials.update_summary.min, trials.update_summary.max) == (4, 7)
    assert trials.update_summary.mean < trials.updates.mean()
    assert trials.others == {Stop.LIMIT: 200 - trials.converged_count}
    assert run_trials(Plan(XOR, Perceptron(max_epochs=9)), 5).update_summary is None


def test_batches_grow_and_a_job_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(results, "_BATCH_SECONDS", -1)
    plan = Plan(EXAMPLE, Perceptron())
    batches = list(in_batches(plan, 3))
    assert [(len(batch), batch.is_complete) for batch in batches] == [(1, False), (2, False), (3, True)]

    def cancel(share):
        if share >= 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        run_trials(plan, 10, cancel)


@pytest.mark.parametrize(
    ("line", "share"),
    [
        ((2, 0, 0), 0),
        ((-1, 0, 0), 1),
        ((0, 1, 0), 1 / 2),
        ((1, 1, 0), 1 / 4),
        ((2, 0, -1), 1 / 4),
        ((0, 0, 0), 1 / 2),
    ],
)
def test_the_share_of_the_square_labelled_wrongly(line, share):
    assert disagreement(np.array([line], float), np.array([[1.0, 0, 0]])) == pytest.approx([share])


def test_disagreement_is_the_share_of_a_fine_grid_that_two_lines_label_differently():
    lines, targets = np.random.default_rng(1).integers(-3, 4, (2, 200, 3)).astype(float)
    across, up = np.meshgrid(np.linspace(-1, 1, 301)[:-1] + 0.0031, np.linspace(-1, 1, 301)[:-1] + 0.0037)
    grid = np.array([across.ravel(), up.ravel(), np.ones(across.size)])
    counted = [
        ((line @ grid > 0) != (target @ grid > 0)).mean() for line, target in zip(lines, targets, strict=True)
    ]
    assert disagreement(lines, targets) == pytest.approx(counted, abs=0.005)


def test_the_target_line_labels_both_classes():
    for seed in range(50):
        dataset, _, target, _ = Square(2).drawn(seed)
        assert np.sign(dataset.points @ target[:2] + target[2]).tolist() == dataset.labels.tolist()
        assert dataset.labels.sum() == 0


def test_the_command_gives_trains_fields_for_each_seed(tmp_path, capsys):
    (path := tmp_path / "points.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")

    def fields(*arguments):
        assert main([*arguments, str(path), "--json", "--eta=1/3", "--pocket"]) == 0
        return json.loads(capsys.readouterr().out)

    runs = fields("trials", "--runs=3", "--seed=8")["runs"]
    assert [run.pop("seed") for run in runs] == [8, 9, 10]
    for seed, run in enumerate(runs, 8):
        assert run.items() <= fields("train", "--order=random-mistake", f"--seed={seed}").items()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either a FILE or --points"),
        ("--points 1", "--points: "),
        ("--points 10 --runs 100001", "--runs: "),
        ("--points 10000 --runs 10001", "at most 10,000 runs"),
        ("--points 10 --hold-out 2", "--hold-out: "),
        ("--points 10 --form dual --vary starts", "no start to vary"),
    ],
)
def test_the_command_refuses(arguments, message, capsys):
    assert main(["trials", *arguments.split()]) == 2
    assert message in capsys.readouterr().err


def test_the_library_gives_any_run_in_full():
    for trials in (
        perceptron_engine.trials(X, Y, runs=5, vary="starts"),
        perceptron_engine.trials(points=10, runs=5),
    ):
        assert [trials.run(index).updates for index in range(5)] == trials.updates.tolist()
        assert [*trials.run(-1).w, trials.run(-1).b] == pytest.approx(trials.lines[-1].tolist())
    with pytest.raises(ValueError, match="vary"):
        perceptron_engine.trials(X, Y, vary="points")


def test_the_usual_limit_keeps_the_long_runs_of_caltechs_experiment():
    trials = perceptron_engine.trials(points=100)
    assert trials.converged.all()
    assert trials.updates.max() > 1000
