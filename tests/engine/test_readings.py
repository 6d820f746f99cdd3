"""Fixed passes, the average and the vote, against loops that follow the definitions."""

import random
from fractions import Fraction

import numpy as np
import pytest

import ways
from perceptron_engine.base import linear
from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.absolute import absolute_rate
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.readings import Kind, Readings, confusion_of, errors_of, pocket, samples_for
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.timeline import Schedule
from perceptron_engine.runs.voting import voters

EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
RULES = [
    {},
    {"form": "dual", "eta": "1/3"},
    {"form": "batch", "eta": "0.1"},
    {"absolute": True},
    {"order": "first-mistake", "w0": (1, -2), "b0": "0.5"},
    {"order": "shuffle", "eta_final": "0.1", "eta_epochs": 5, "doubled": True},
    {"order": "random-mistake", "bias": False},
    {"order": "listed", "listed": (2, 2), "threshold": 1},
    {"lift": "quadratic"},
]


def random_points(chance, count):
    unit = chance.choice([1, Fraction(1, 10), Fraction(1, 3), Fraction(10**15 + 1, 10**16)])
    points = [[unit * chance.randint(-3, 3) for _ in range(2)] for _ in range(count)]
    return Dataset.of(points, [1, -1] + [chance.choice([1, -1]) for _ in range(count - 2)])


def after_each_visit(settings, samples):
    weights, history = settings.start(samples.map), []
    schedule = Schedule(settings, len(samples))
    for epoch in range(settings.passes):
        scan = schedule.scan(epoch).tolist()
        for group in [[index] for index in scan] if settings.visits_one_point else [scan]:
            tested, corrected = weights, False
            for index in group:
                x, y = samples.row(index), int(samples.y[index])
                score = linear.score(tested, x)
                if linear.is_mistake(score, y, settings.tie, settings.threshold):
                    rate = settings.rate(epoch) * settings.step_factor
                    if settings.absolute:
                        rate = absolute_rate(score, x, settings.bias)
                    weights, corrected = linear.correct(weights, x, y, rate, settings.bias), True
            history.append(weights)
            if corrected and settings.order.restarts:
                break
    return history


def mean(history):
    w = tuple(sum(column) / len(history) for column in zip(*(weights.w for weights in history), strict=True))
    return Weights(w, sum(weights.b for weights in history) / len(history))


def lead(history, x, tie):
    on_the_line = {Tie.MISTAKE: 0, Tie.POSITIVE: 1, Tie.NEGATIVE: -1}[tie]
    scores = [linear.score(weights, x) for weights in history]
    return sum(on_the_line if score == 0 else 1 if score > 0 else -1 for score in scores)


@pytest.mark.parametrize("seed", range(45))
def test_passes_average_and_vote_follow_their_definitions_at_any_visit(seed, monkeypatch):
    ways.take("tiny chunks", monkeypatch)
    chance = random.Random(seed)
    passes, tie = chance.randint(1, 12), chance.choice(list(Tie))
    settings = Perceptron(passes=passes, tie=tie, average=True, vote=True, **RULES[seed % len(RULES)])
    run = train(random_points(chance, chance.randint(2, 7)), settings)
    history = after_each_visit(settings, run.samples)
    assert (run.stop, run.epochs, run.visits, run.final) == (Stop.PASSES, passes, len(history), history[-1])

    readings, others = Readings(run), samples_for(run, random_points(chance, 6))
    for visits in [run.visits, *(chance.randint(1, run.visits) for _ in range(5))]:
        last, average, vote = (reading.model for reading in readings.at(visits))
        assert last.weights == history[visits - 1]
        assert average.weights == mean(history[:visits])
        listed = [
            run.weights(update) for update, count in zip(*vote.voters, strict=True) for _ in range(count)
        ]
        assert listed == history[:visits]
        leads = [lead(history[:visits], others.row(index), tie) for index in range(len(others))]
        assert vote.scores(others).tolist() == leads
        wrong = [i for i, y in enumerate(others.y.tolist()) if linear.is_mistake(leads[i], y, tie, 0)]
        assert errors_of(vote, others).tolist() == wrong


def test_the_average_stays_exact_under_huge_absolute_steps():
    settings = Perceptron(absolute=True, passes=60, w0=(-(10**14) - 1,), bias=False)
    run = train(Dataset.of([[1], [-1], [0.5]], [1, -1, 1]), settings)
    history = after_each_visit(settings, run.samples)
    for visits in (180, 1, 179):
        assert run.average(visits).weights == mean(history[:visits])


def test_a_million_passes_go_on_past_convergence():
    run = train(EXAMPLE, Perceptron(passes=10**6))
    assert (run.updates, run.visits) == (7, 3 * 10**6)
    assert run.step(run.visits).points.tolist() == [2]
    assert voters(run, run.visits).counts[-1] == 3 * 10**6 - 14


def test_voters_can_be_listed_in_part():
    run = train(EXAMPLE, Perceptron(passes=6))
    assert voters(run, 18).counts.tolist() == [2, 3, 3, 1, 2, 3, 4]
    assert [part.tolist() for part in voters(run, 18, 0, 3)] == [[1, 2], [2, 3]]
    assert [part.tolist() for part in voters(run, 18, 6)] == [[6, 7], [3, 4]]
    assert not voters(run, 0).counts.size


def test_before_any_visit_every_reading_is_the_start():
    run = train(EXAMPLE, Perceptron(w0=(1, 1), b0=-6, pocket=True, average=True, vote=True))
    readings = Readings(run, pocket(run)).at(0)
    assert [reading.kind for reading in readings] == list(Kind)
    assert [reading.model.mistakes(run.samples).tolist() for reading in readings] == [[0]] * 4


def test_errors_ignore_the_threshold_and_agree_with_the_confusion_table():
    run = train(EXAMPLE, Perceptron(threshold=5, w0=(1, 1), b0=-3))
    others = samples_for(run, Dataset.of([[0, 0], [2, 1], [5, 0], [2, 2]], [-1, 1, -1, 1]))
    assert errors_of(run.model(0), others).tolist() == [1, 2]
    assert confusion_of(run.model(0), others).tolist() == [[1, 1], [1, 1]]


@pytest.mark.parametrize("tie", list(Tie))
def test_the_pocket_of_a_long_run_in_the_plane_is_the_best_of_every_update(tie):
    chance = np.random.default_rng(4)
    x = chance.integers(-20, 21, (700, 2)) / 10
    y = np.where(x.sum(axis=1) + chance.normal(size=700) > 0, 1, -1)
    run = train(Dataset.of(x, y), Perceptron(passes=12, tie=tie, eta="0.1"))
    wrong = [len(run.model(update).mistakes(run.samples)) for update in range(run.updates + 1)]
    records = [
        (update, count) for update, count in enumerate(wrong) if count < min(wrong[:update], default=701)
    ]
    assert run.updates * len(y) > 1_000_000
    assert [best[:2] for best in pocket(run).records] == records


@pytest.mark.parametrize("kernel", ["polynomial", "gaussian"])
def test_a_kernels_vote_adds_up_its_voters_answers_near_and_far(kernel):
    chance = np.random.default_rng(2)
    points = Dataset.of(chance.normal(size=(12, 2)).round(1), [1, -1] * 6)
    run = train(points, KernelPerceptron(kernel=kernel, passes=3, vote=True, tie=Tie.POSITIVE))
    places = chance.normal(size=(30, 2)).round(1) * np.arange(1, 31)[:, np.newaxis]
    others, vote = samples_for(run, Dataset.of(places, [1] * 30)), Readings(run).model(Kind.VOTE, run.visits)
    leads = sum(count * run.model(update).predict(others) for update, count in zip(*vote.voters, strict=True))
    assert vote.scores(others).tolist() == leads.tolist()
