"""The kernel perceptron, also in the double moon, on the command line and in its exported program."""

import json
import random
import tracemalloc
from decimal import Decimal, localcontext
from fractions import Fraction as F
from functools import cache
from itertools import product
from math import prod

import numpy as np
import pytest

import ways
from perceptron_engine.base.linear import Tie, dot
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.formats.moon_tables import epochs_csv
from perceptron_engine.formats.script import script_text
from perceptron_engine.moons.experiment import MoonSetup, run_moons
from perceptron_engine.moons.studies import over_distances
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.kernel_model import boundary_on, multiplied_out
from perceptron_engine.runs.readings import pocket
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.timeline import Schedule, Unit
from perceptron_engine.runs.voting import Poll, Vote
from perceptron_engine.runs.weight_log import WeightLog

XOR = Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1])
EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])

POINTS = Dataset.of([[1, 1], [1, -1.5], [-0.5, 1], [-1, -1], [F(1, 3), 0]], [-1, 1, 1, -1, 1])


def some_points(chance, features=None):
    """Few distinct values, so that ties abound."""
    count, features = chance.randint(2, 9), features or chance.randint(1, 3)
    unit = chance.choice([1, 1, F(1, 10), F(1, 3), F("0.123456789012")])
    points = [[unit * chance.randint(-3, 3) for _ in range(features)] for _ in range(count)]
    return Dataset.of(points, [1, -1, *(chance.choice([1, -1]) for _ in range(count - 2))])


def some_options(chance):
    order = chance.choice(["cyclic", "cyclic", "first-mistake", "shuffle", "random-mistake", "listed"])
    return {
        "eta": chance.choice([1, F(1, 10), F(2, 3)]),
        "eta_final": chance.choice([None, None, F(1, 7)]),
        "eta_epochs": 5,
        "bias": chance.random() < 0.7,
        "tie": chance.choice(list(Tie)),
        "doubled": chance.random() < 0.3,
        "threshold": chance.choice([0, 0, F(1, 5), 1]),
        "order": order,
        "listed": (2, 2, 1) if order == "listed" else (),
        chance.choice(["passes", "max_epochs"]): 12,
    }


def decimal(value):
    return Decimal(value.numerator) / value.denominator


def naive_sign(settings, rows, signed, x, constant):
    if settings.kernel == "polynomial":
        total = constant
        for z, a in zip(rows, signed, strict=True):
            total += a * (dot(x, z) + settings.offset) ** settings.degree
    else:
        terms = {F(0): constant}
        for z, a in zip(rows, signed, strict=True):
            distance = sum((p - q) ** 2 for p, q in zip(x, z, strict=True))
            terms[distance] = terms.get(distance, 0) + a
        with localcontext(prec=40):
            total = sum(decimal(a) * exp(-d / 2 / settings.sigma**2) for d, a in terms.items())
    return (total > 0) - (total < 0)


@cache
def exp(value):
    return decimal(value).exp()


def naive(dataset, settings, epochs):
    """The α, the b and the mistakes after each visit."""
    rows, labels = [dataset.row(i) for i in range(len(dataset))], dataset.labels.tolist()
    alpha = [*settings.alpha0, *[F(0)] * (len(rows) - len(settings.alpha0))]

    def bias():
        return dot(alpha, labels) if settings.bias else F(0)

    def is_wrong(i):
        signed, y = [a * y for a, y in zip(alpha, labels, strict=True)], labels[i]
        excess = y * naive_sign(settings, rows, signed, rows[i], bias() - y * settings.threshold)
        return excess < 0 or (excess == 0 and settings.tie.is_wrong_for(y))

    for epoch in range(epochs):
        for i in Schedule(settings, len(rows)).scan(epoch).tolist():
            if was_wrong := is_wrong(i):
                alpha[i] += settings.rate(epoch) * settings.step_factor
            yield list(alpha), bias(), is_wrong
            if was_wrong and settings.order.restarts:
                break


@pytest.fixture(params=["without numba", "tiny chunks", "the rule alone"])
def way(request, monkeypatch):
    ways.take(request.param, monkeypatch)


@pytest.mark.parametrize("kernel", ["polynomial", "gaussian"])
def test_every_decision_is_the_naive_loops(kernel, way):
    for seed in range(60):
        chance = random.Random(seed)
        dataset = some_points(chance)
        settings = KernelPerceptron(
            kernel=kernel,
            degree=chance.randint(1, 5),
            offset=chance.choice([0, 1, F(1, 3)]),
            sigma=chance.choice([F(1, 50), F(1, 2), 1]),
            alpha0=chance.choice([(), (), (F(1, 3), 2)]),
            **some_options(chance),
        )
        run, seen = train(dataset, settings), []
        for visit, (alpha, b, is_wrong) in enumerate(naive(dataset, settings, run.epochs), 1):
            seen.append(alpha)
            model = run.model(run.count(Unit.UPDATE, visit)) if visit % 7 == 0 else None
            after = run.step(visit).after
            assert (after.alpha, after.b) == (alpha, b), seed
            if model:
                assert model.mistakes(run.samples).tolist() == list(filter(is_wrong, range(len(alpha)))), seed
        assert run.visits == len(seen)
        assert run.average(run.visits).weights.alpha == [sum(a) / len(seen) for a in zip(*seen, strict=True)]
        assert run.is_exact == (kernel == "polynomial")
        assert (run.stop is Stop.PASSES) == bool(settings.passes)


def explicit(dataset, degree):
    """Features whose dot product is (x·z + 1)ᵖ: every product of p entries of (x, 1)."""
    rows = [(*dataset.row(i), F(1)) for i in range(len(dataset))]
    return Dataset.of([[prod(parts) for parts in product(x, repeat=degree)] for x in rows], dataset.labels)


def test_a_polynomial_kernel_is_the_primal_rule_on_explicit_features(way):
    stops = set()
    for seed in range(80):
        chance = random.Random(seed)
        dataset, degree, options = some_points(chance, 2), chance.randint(1, 3), some_options(chance)
        run = train(dataset, KernelPerceptron(degree=degree, **options))
        primal = train(explicit(dataset, degree), Perceptron(**options))
        assert (run.stop, run.epochs, run.period) == (primal.stop, primal.epochs, primal.period), seed
        assert run.update_visits.tolist() == primal.update_visits.tolist()
        assert run.loss(run.model(run.updates)) == primal.loss(primal.model(run.updates))
        assert [best[:2] for best in pocket(run).records] == [best[:2] for best in pocket(primal).records]
        votes = [Vote(Poll(each), each.visits).scores(each.samples).tolist() for each in (run, primal)]
        assert votes[0] == votes[1], seed
        stops.add(run.stop)
    assert stops == {Stop.CONVERGED, Stop.CYCLE, Stop.LIMIT, Stop.PASSES}


def test_a_linear_kernel_is_example_2_2():
    run = train(EXAMPLE, KernelPerceptron(degree=1, offset=0))
    assert (run.final.alpha, run.final.b, run.updates, run.epochs) == ([2, 0, 5], -3, 7, 6)
    assert multiplied_out(run.kernel, run.final) == {(0,): 1, (1,): 1, (): -3}


def test_xor_multiplies_out_to_one_product():
    run = train(XOR, KernelPerceptron())
    assert multiplied_out(run.kernel, run.final) == {(0, 1): -8}


def test_one_place_in_both_classes_makes_a_gaussian_run_repeat():
    run = train(Dataset.of([[0, 0], [0, 0], [3, 3]], [1, -1, 1]), KernelPerceptron(kernel="gaussian"))
    assert (run.stop, run.period) == (Stop.CYCLE, 2)


def test_far_from_every_point_the_nearest_decides():
    run = train(XOR, KernelPerceptron(kernel="gaussian", sigma="0.001", bias=False))
    far = Dataset.of([[500, 700], [500, -700], [-0.2, 0.1], [-1e9, -1e9]], [-1, 1, 1, -1])
    assert run.model(run.updates).predict(Samples(far)).tolist() == [-1, 1, 1, -1]
    curve = boundary_on(Plane(XOR, (0, 1)), run.kernel, run.final)
    u, v = np.meshgrid(np.linspace(-900, 900, 10), np.linspace(-900, 900, 8))
    assert (np.sign(curve.score(u, v)) == -np.sign(u * v)).all()


@pytest.mark.parametrize("kernel", ["polynomial", "gaussian"])
@pytest.mark.parametrize("features", [1, 2, 4])
def test_the_picture_has_the_sign_of_the_score(kernel, features):
    points = np.random.default_rng(features).normal(size=(30, features)).round(2)
    dataset = Dataset.of(points, np.where((points**2).sum(axis=1) > features * 0.8, 1, -1))
    run = train(dataset, KernelPerceptron(kernel=kernel, degree=3, passes=4))
    plane = Plane(dataset, (0, 1) if features < 3 else (2, 0))
    u, v = np.meshgrid(np.linspace(-3, 3, 14), np.linspace(-3, 3, 12))
    places = [plane.embed(*place) for place in zip(u.ravel(), v.ravel(), strict=True)]
    wanted = run.model(run.updates).predict(Samples(Dataset.of(np.array(places), np.ones(u.size))))
    curve = boundary_on(plane, run.kernel, run.final)
    assert set(wanted) == {1, -1}
    assert (np.sign(curve.score(u, v)).ravel() == wanted).all()
    assert (np.sign(curve.score(u.ravel(), v.ravel())) == wanted).all()


@pytest.mark.parametrize("scale", [F(1, 10**200), F(10**14)])
def test_extreme_magnitudes_stay_exact(scale):
    dataset = Dataset.of([[scale * x for x in XOR.row(i)] for i in range(4)], XOR.labels)
    settings = KernelPerceptron(degree=4, offset=0, passes=5)
    *_, (alpha, b, _) = naive(dataset, settings, 5)
    run = train(dataset, settings)
    assert (run.final.alpha, run.final.b) == (alpha, b)
    far = Samples(Dataset.of([[1e50, 1e50], [1e50, -1e50]], [-1, 1]))
    assert train(XOR, KernelPerceptron(degree=10)).model(4).predict(far).tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"degree": 11}, "from 1 to 10"),
        ({"sigma": 0}, "Choose a value"),
        ({"offset": -1}, "Choose a value"),
        ({"w0": (1, 1)}, "no w"),
        ({"lift": "product"}, "takes the place"),
        ({"alpha0": (-1,)}, "below 0"),
        ({"alpha0": (1, 1, 1)}, "only 2 training points"),
        ({"degree": 4}, "1e150"),
    ],
)
def test_what_has_no_meaning_is_refused(options, words):
    with pytest.raises(Refusal, match=words):
        train(Dataset.of([[1e20, 0], [0, 1]], [1, -1]), KernelPerceptron(**options))


def test_a_gaussian_too_wide_to_tell_the_points_apart_is_refused():
    assert train(XOR, KernelPerceptron(kernel="gaussian", sigma=2000, passes=3)).epochs == 3
    with pytest.raises(Refusal, match="all look alike"):
        train(XOR, KernelPerceptron(kernel="gaussian", sigma=3000))


def ring(count):
    points = np.random.default_rng(1).uniform(-1, 1, (2 * count, 2))
    radii = np.hypot(*points.T)
    keep = np.flatnonzero(np.abs(radii - 0.7) > 0.08)[:count]
    return Dataset.of(points[keep].round(4), np.where(radii[keep] > 0.7, 1, -1))


def test_large_data_never_holds_the_whole_matrix():
    dataset = ring(100_000)
    ways.build_loops()
    tracemalloc.start()
    run = train(dataset, KernelPerceptron(kernel="gaussian", sigma="0.3"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.stop is Stop.CONVERGED
    assert peak < 250e6
    middle = run.model(run.updates // 2)
    assert middle.mistakes(run.samples).tolist() == middle.mistakes(Samples(dataset)).tolist()


def test_choosing_the_learner_gives_a_run_that_converges():
    for dataset, kernel in ((XOR, "polynomial"), (EXAMPLE, "polynomial"), (ring(200), "gaussian")):
        settings = KernelPerceptron().suited_to(dataset)
        assert (settings.kernel, train(dataset, settings).stop) == (kernel, Stop.CONVERGED)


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
    run = run_moons(MoonSetup(distance=-8, learner="kernel", normalise=normalise, epochs=3))
    scores = run.drawn_boundary(run.trace.final).score(*run.drawn_test.points.T)
    drawn, counted = np.flatnonzero(scores * run.test.y < 0), run.test_mistakes(run.trace.final)
    assert len(counted) > 50
    assert len(np.setxor1d(drawn, counted)) <= 1  # Normalised points are rounded.


def test_a_sweep_sets_the_kernel_beside_least_squares():
    ((point,),) = over_distances(MoonSetup(learner="kernel"), (-4,), 1, with_pocket=True)
    assert point.last == point.pocket < 0.01 < point.least_squares


def test_the_table_of_epochs_leaves_w_empty_for_a_kernel():
    runs = [run_moons(MoonSetup(learner=learner, epochs=1)) for learner in ("perceptron", "kernel")]
    header, *rows = (line.split(",") for line in "".join(epochs_csv(runs)).splitlines())
    line, kernel = (dict(zip(header, row, strict=True)) for row in rows)
    assert (kernel["w1"], kernel["sigma"], line["sigma"]) == ("", "2", "")
    assert int(kernel["points_with_alpha"]) == len(runs[1].trace.final.support)
