"""Argmax and one against all, held to a naive loop in fractions."""

import random
from fractions import Fraction as F

import numpy as np
import pytest

import ways
from perceptron_engine.base import linear
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import DataReason, Dataset, labels_for
from perceptron_engine.data.samples import Samples
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.classes import ClassesReason, Multiclass
from perceptron_engine.runs.readings import pocket
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.timeline import Schedule
from perceptron_resources.digits import digits

KINDS = {
    "small": lambda r: r.randint(-2, 2),
    "tenths": lambda r: r.randint(-4, 4) / 10,
    "thirds": lambda r: F(r.randint(-4, 4), r.choice([3, 7])),
    "long": lambda r: r.choice([0.1 + 0.2, 0.3, -0.3, -(0.1 + 0.2), 0.6, r.random()]),
    "huge": lambda r: r.choice([10**40, -(10**40), 10**40 + 1, 1, -1, 0]),
    "tiny": lambda r: r.choice([1e-200, -1e-200, 1e-20, 0, 1]),
}


@pytest.fixture(params=["tiny chunks", "the rule alone"])
def either_loop(request, monkeypatch):
    ways.take(request.param, monkeypatch)


def problem(seed, kind):
    r = random.Random(f"{kind}{seed}")
    count, features, points = r.choice([2, 3, 4, 6, 10]), r.randint(1, 3), r.randint(2, 9)
    names = [str(n) for n in r.sample(range(-3, 14), count)]
    classes = np.array([0, 1, *(r.randrange(count) for _ in range(points - 2))])
    rows = [[KINDS[kind](r) for _ in range(features)] for _ in range(points)]
    dataset = Dataset.of(rows, labels_for(classes, count), class_names=tuple(names))
    options = {
        "multiclass": r.choice(["argmax", "one-vs-all"]),
        "eta": r.choice([1, 1, "0.1", "1/3"]),
        "tie": r.choice(list(linear.Tie)),
        "doubled": r.random() < 0.3,
        "bias": r.random() < 0.8,
        "order": r.choice(["cyclic", "cyclic", "first-mistake", "shuffle", "random-mistake", "listed"]),
        "listed": [r.randint(1, points) for _ in range(3)],
        "lift": r.choice(["none", "none", "none", "quadratic", "radius"]),
        r.choice(["passes", "max_epochs"]): r.randint(1, 12),
    }
    if r.random() < 0.3:
        options |= {"eta_final": "0.01", "eta_epochs": r.randint(2, 8)}
    if r.random() < 0.3:
        options["w0"] = [r.choice([-1, 0, "1/2"]) for _ in range(features)]
    if r.random() < 0.3 and options["bias"]:
        options["biases"] = [r.randint(-1, 1) for _ in range(count)]
    if r.random() < 0.3 and options["multiclass"] == "one-vs-all":
        options["threshold"] = r.choice([1, "0.2"])
    return dataset, Multiclass(**options)


def in_order(dataset):
    return sorted(range(dataset.class_count), key=lambda c: int(dataset.class_names[c]))


def winner(units, x, dataset):
    return max(in_order(dataset), key=lambda c: linear.score(units[c], x))


def due(units, x, own, dataset, settings):
    if settings.multiclass == "argmax":
        said = winner(units, x, dataset)
        return {} if said == own else {own: 1, said: -1}
    signs = {c: 1 if c == own else -1 for c in range(len(units))}
    test = settings.tie, settings.threshold
    return {c: y for c, y in signs.items() if linear.is_mistake(linear.score(units[c], x), y, *test)}


def naive(dataset, settings):
    """The point, corrections and weights of every visit, and why the run stops."""
    samples, schedule = Samples(dataset, settings.lift), Schedule(settings, len(dataset))
    data = [(samples.row(i), int(dataset.classes[i])) for i in range(len(dataset))]
    w = settings.w0 + (F(0),) * (samples.features - len(settings.w0))
    biases = dict(zip(in_order(dataset), settings.biases, strict=False))
    units = [Weights(w, biases.get(c, F(0))) for c in range(dataset.class_count)]
    factor = 2 if settings.doubled and settings.multiclass != "argmax" else 1
    history, seen = [], [] if settings.order == "listed" else [tuple(units)]
    for epoch in range(settings.passes or settings.max_epochs):
        is_clean = True
        for index in schedule.scan(epoch).tolist():
            x, own = data[index]
            signs = due(units, x, own, dataset, settings)
            for c, y in signs.items():
                units[c] = linear.correct(units[c], x, y, factor * settings.rate(epoch), settings.bias)
                is_clean = False
            history.append((index, signs, tuple(units)))
            if signs and settings.order.restarts:
                break
        if settings.passes:
            continue
        if is_clean and schedule.covers_all(epoch):
            return history, Stop.CONVERGED
        if tuple(units) in seen and not settings.order.is_random and not settings.rate_varies:
            return history, Stop.CYCLE
        seen.append(tuple(units))
    if settings.passes:
        return history, Stop.PASSES
    return history, Stop.LIMIT if any(due(units, *row, dataset, settings) for row in data) else Stop.CONVERGED


def mean(history):
    def of(values):
        return sum(values) / len(history)

    return tuple(
        Weights(tuple(map(of, zip(*(w for w, _ in unit), strict=True))), of(b for _, b in unit))
        for unit in zip(*(units for _, _, units in history), strict=True)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_every_visit_equals_the_naive_loop(kind, either_loop):
    for seed in range(30):
        dataset, settings = problem(seed, kind)
        history, stop = naive(dataset, settings)
        run = train(dataset, settings)
        assert (run.stop, run.visits) == (stop, len(history)), seed
        for visit in random.Random(seed).sample(range(1, run.visits + 1), run.visits):
            step = run.step(visit)
            signs = {unit: 1 if gain > 0 else -1 for unit, gain in step.worked.gains.items()}
            assert (step.points[0], signs, step.after) == history[visit - 1], seed


@pytest.mark.parametrize("kind", KINDS)
def test_average_predictions_and_loss_equal_their_definitions(kind, either_loop):
    for seed in range(30, 45):
        dataset, settings = problem(seed, kind)
        history, _ = naive(dataset, settings)
        run = train(dataset, settings)
        rows = [run.samples.row(i) for i in range(len(dataset))]
        assert run.average(0).weights == run.start
        for visits in (run.visits, 1, (run.visits + 1) // 2):
            assert run.average(visits).weights == mean(history[:visits]), seed
        for model in (run.model(0), run.model(run.updates // 2), run.average(run.visits)):
            units = tuple(model.weights)
            said = [dataset.label_of(winner(units, x, dataset)) for x in rows]
            assert model.predict(run.samples).tolist() == said, seed
            assert model.mistakes(run.samples).tolist() == np.flatnonzero(said != dataset.labels).tolist()
            assert run.loss(model) == -sum(
                y * linear.score(units[c], x)
                for x, own in zip(rows, dataset.classes.tolist(), strict=True)
                for c, y in due(units, x, own, dataset, settings).items()
            )


def test_the_pocket_holds_the_earliest_weights_with_fewest_mistakes():
    for seed in range(10):
        dataset, settings = problem(seed, "small")
        run = train(dataset, settings)
        errors = [len(run.model(update).mistakes(run.samples)) for update in range(run.updates + 1)]
        assert pocket(run).records[-1][:2] == (errors.index(min(errors)), min(errors))


BERKELEY = Dataset.of([[-2, 3, 1]], [2], class_names=("0", "1", "2"))


def test_berkeley_trains_on_its_one_point():
    run = train(BERKELEY, Multiclass(bias=False, w0="-2,2,1, 0,3,4, 1,4,-2", passes=1))
    assert list(run.step(1).worked.point.scores.values()) == [11, 13, 8]
    assert [unit.w for unit in run.final] == [(-2, 2, 1), (2, 0, 3), (-1, 7, -1)]


def test_princeton_has_two_classes_with_a_unit_each():
    points = Dataset.of([[5, -4, 3], [2, 3, -2], [4, 3, 2], [-6, -5, 7]], [1, -1, 1, -1], (), ("1", "0"))
    run = train(points, Multiclass(multiclass="one-vs-all", tie="negative", bias=False, passes=1))
    parts = run.model(run.updates).parameters()
    assert [(part.class_name, tuple(part.vector("w"))) for part in parts] == [
        ("0", (-8, -5, 3)),
        ("1", (11, 1, -4)),
    ]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"vote": True}, ClassesReason.NO_VOTE),
        ({"threshold": 1}, ClassesReason.NO_THRESHOLD),
        ({"w0": "1,2,3,4"}, ClassesReason.START_ROWS),
        ({"biases": "1,2"}, ClassesReason.START_BIASES),
        ({"biases": "1,2,3", "b0": 1}, ClassesReason.TWO_START_BIASES),
        ({}, DataReason.ONE_CLASS),
    ],
)
def test_what_has_no_meaning_is_refused(options, reason):
    with pytest.raises(Refusal) as refusal:
        train(BERKELEY, Multiclass(**options))
    assert refusal.value.reason is reason


@pytest.mark.parametrize(("passes", "last", "averaged"), [(1, 721, 817), (10, 813, 834)])
def test_held_out_digits_read_correctly(passes, last, averaged):
    run = train(digits().taken(slice(898)), Multiclass(passes=passes))
    test = Samples(digits().taken(slice(898, None)))
    assert 899 - len(run.model(run.updates).mistakes(test)) == last
    assert 899 - len(run.average(run.visits).mistakes(test)) == averaged


def test_all_the_digits_converge():
    run = train(digits(), Multiclass())
    assert (run.stop, run.updates, run.epochs) == (Stop.CONVERGED, 4229, 179)


def test_one_against_all_gives_the_weights_of_scikit_learn():
    linear = pytest.importorskip("sklearn.linear_model")
    data = digits()
    run = train(data, Multiclass(multiclass="one-vs-all", passes=5))
    peer = linear.Perceptron(max_iter=5, tol=None, shuffle=False).fit(data.points, data.labels)
    assert np.array_equal(run.final.floats, np.column_stack([peer.coef_, peer.intercept_]))
    assert np.array_equal(run.model(run.updates).predict(run.samples), peer.predict(data.points))
    options = {"loss": "perceptron", "learning_rate": "constant", "eta0": 1, "penalty": None}
    peer = linear.SGDClassifier(max_iter=5, tol=None, shuffle=False, average=True, **options)
    peer.fit(data.points, data.labels)
    assert np.allclose(run.average(run.visits).weights.floats, np.column_stack([peer.coef_, peer.intercept_]))


def test_a_small_example_never_asks_for_the_compiler(monkeypatch):
    for loop in ways.LOOPS:
        monkeypatch.setattr(loop, "_built", None)
        monkeypatch.setattr(loop, "work_done_without", 0)
        monkeypatch.setattr(loop, "build", lambda: pytest.fail("It asked."))
    points = Dataset.of([[1, 1], [2, 5], [5, 1], [4, 4], [1.5, 2]], [0, 1, 2, 1, 0], (), ("a", "b", "c"))
    for scheme in ("argmax", "one-vs-all"):
        assert train(points, Multiclass(multiclass=scheme)).stop is Stop.CONVERGED


def test_a_run_is_cancelled_from_its_progress_call():
    def cancel(fraction):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        train(digits(), Multiclass(multiclass="one-vs-all", passes=1_000_000), cancel)


def test_start_weights_are_one_row_or_one_for_each_class():
    assert Multiclass(w0="1,2,3").w0_rows(BERKELEY) == [(1, 2, 3)]
    by_class = Multiclass(w0="1,2,3, 4,5,6, 7,8,9", lift="radius", passes=1)
    assert by_class.w0_rows(BERKELEY) == [(1, 2, 3), (4, 5, 6), (7, 8, 9)]
    start = train(BERKELEY.with_classes(["b", "c", "a"]), by_class).start
    assert [unit.w for unit in start] == [(4, 5, 6, 0), (7, 8, 9, 0), (1, 2, 3, 0)]
