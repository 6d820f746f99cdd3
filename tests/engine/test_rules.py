"""What every rule must do. A new rule joins these checks by being registered."""

import io
import itertools
import random
from contextlib import redirect_stdout
from fractions import Fraction

import numpy as np
import pytest

import ways
from every_rule import RULES, Hinge, every_exact_rule, every_rule, register_the_extra_rules
from passive_aggressive import SmallestStep
from perceptron_engine import train as train_in_library
from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.base.record import declared
from perceptron_engine.data.dataset import Dataset, labels_for
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.renumbering import with_new_rows
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.report import Report
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.formats.script import has_program, script_text
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import LeastMeanSquare
from perceptron_engine.rules.primal import Primal
from perceptron_engine.rules.registry import register
from perceptron_engine.runs.curves import curves
from perceptron_engine.runs.readings import best_of, pocket
from perceptron_engine.runs.rule import GradientRule
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.teaching.hand_forms import hand_form
from perceptron_engine.teaching.slips import Slip, slip_in_correction

OPTIONS = [
    {"eta": Fraction(1, 30)},
    {"eta_final": Fraction(1, 70), "eta_epochs": 4},
    {"bias": False},
    {"b0": Fraction(1, 2)},
    {"bias": False, "fixed_bias": Fraction(-1, 3)},
    {"tie": Tie.NEGATIVE},
    {"tie": Tie.POSITIVE},
    {"threshold": 1},
    {"doubled": True},
    {"order": "shuffle"},
    {"order": "first-mistake"},
    {"order": "random-mistake"},
    {"order": "listed", "listed": (2, 1, 2)},
    {"order": "listed", "listed": (4, 2, 1, 3), "repeat": True},
    {"passes": 5, "max_epochs": None},
]


@pytest.fixture(autouse=True)
def _with_the_extra_rules(monkeypatch):
    register_the_extra_rules(monkeypatch)


def problem(settings, seed):
    """A few points with many ties, and a few of the options that this learner takes."""
    draw = random.Random(seed)
    classes = draw.choice([2, 3, 4]) if settings.takes_several_classes else 2
    unit, count = draw.choice([1, Fraction(1, 10), Fraction(1, 3)]), draw.randint(4, 7)
    points = [[unit * draw.choice([-2, -1, 1, 2]), unit * draw.randint(-2, 2)] for _ in range(count)]
    labels = labels_for(np.arange(count) % classes, classes)
    settings = settings.but(max_epochs=6)
    for change in draw.sample(OPTIONS, 3):
        if change.keys() <= declared(type(settings)).keys() and not settings.refusal_of(**change):
            settings = settings.but(**change)
    return Dataset.of(points, labels, (), tuple("dbca"[:classes])), with_new_rows(settings, count)


def values_of(model):
    return [[*part.vector("alpha"), *part.vector("w"), part.b] for part in model.parameters()]


def test_the_suite_finds_every_rule():
    assert RULES.keys() >= {"primal", "dual", "batch", "absolute", "argmax", "one-vs-all", "all-rivals"}
    assert RULES.keys() >= {"kernel", "adaline", "adaline batch", "logistic", "passive-aggressive"}


@every_exact_rule
@pytest.mark.parametrize("way", ways.WAYS)
def test_each_recorded_step_is_what_the_rule_does_on_paper(settings, way, monkeypatch):
    ways.take(way, monkeypatch)
    for seed in range(12):
        run = train(*problem(settings, seed))
        paper = hand_form(run.settings, run.samples)
        state = paper.start
        for visit in range(1, run.visits + 1):
            step = run.step(visit)
            eta = run.settings.rate(step.epoch - 1)
            tested = step.points.tolist() if run.settings.visits_one_point else range(paper.count)
            due = [point for point in tested if paper.worked(state, point, eta).gains]
            assert bool(due) == (step.update is not None), seed
            state = paper.after(state, due, eta)
            assert paper.state_of(run, step.update or step.earlier) == state, seed
        if run.stop is not Stop.PASSES:
            assert (run.stop in (Stop.CONVERGED, Stop.SETTLED)) == (not paper.mistakes(state)), seed
        if run.stop is Stop.CONVERGED:
            assert not len(run.model(run.updates).mistakes(run.samples)), seed


@every_exact_rule
def test_every_way_stops_at_the_same_place(settings):
    for seed in range(12):
        dataset, chosen = problem(settings, seed)
        if settings.rule.accelerator and not chosen.passes:
            chosen = chosen.but(max_epochs=60)
        ends = set()
        for way in ways.WAYS:
            with pytest.MonkeyPatch.context() as patch:
                ways.take(way, patch)
                run = train(dataset, chosen)
            ends.add((run.stop, run.period, run.epochs, run.visits, run.updates, run.final))
        assert len(ends) == 1, seed


@every_rule
def test_a_worked_step_leads_from_its_weights_to_the_next(settings):
    for seed in range(6):
        run = train(*problem(settings, seed))
        for update in range(1, min(run.updates, 12) + 1):
            step = run.update(update)
            gained = [sum(step.worked_on(int(i)).gains.values()) for i in step.points]
            before, after = (sum(part.b for part in run.parameters(k)) for k in (update - 1, update))
            change = sum(gained) if run.settings.bias else 0
            assert after - before == (change if run.is_exact else pytest.approx(change, abs=1e-9)), seed


@every_rule
def test_the_average_is_the_mean_of_the_weights_after_every_visit(settings, monkeypatch):
    if settings.learns_hidden_units:
        assert "keeps no average" in str(settings.refusal_of(average=True))
        return
    ways.take("tiny chunks", monkeypatch)
    for seed in range(4):
        run = train(*problem(settings, seed))
        rows = np.array(
            [
                values_of(run.model(run.step(v).update or run.step(v).earlier))
                for v in range(1, run.visits + 1)
            ]
        )
        for visits in (run.visits, 1, (run.visits + 1) // 2):
            error = np.abs(rows[:visits].sum(axis=0) / visits - values_of(run.average(visits))).max()
            assert error <= (0 if run.is_exact else 1e-9), seed


@pytest.mark.parametrize(
    "name",
    [name for name, each in RULES.items() if has_program(each.rule) and not each.takes_several_classes],
)
@pytest.mark.parametrize("tie", list(Tie))
def test_the_exported_program_judges_a_score_of_zero_as_the_run_does(name, tie):
    settings = RULES[name].but(tie=tie, passes=2, max_epochs=None)
    run, variables = train(Dataset.of([[1, 2], [-1, 2], [0, -1]], [1, -1, -1]), settings), {}
    with redirect_stdout(io.StringIO()):
        exec("".join(script_text(run)), variables)
    assert variables["b"] == pytest.approx(run.parameters(run.updates)[0].b)


@every_rule
def test_the_exported_program_ends_on_the_same_weights(settings):
    if settings.rule.name == "made-up-descent":
        assert not has_program(settings.rule)
    if not has_program(settings.rule):
        with pytest.raises(Refusal, match="no Python program"):
            next(script_text(train(*problem(settings, 0))))
        return
    for seed in range(6):
        run, variables = train(*problem(settings, seed)), {}
        with redirect_stdout(io.StringIO()):
            exec("".join(script_text(run)), variables)
        biases = variables["b"] if run.settings.takes_several_classes else [variables["b"]]
        wanted = [part.b for part in run.parameters(run.updates)]
        assert biases == (wanted if run.is_exact else pytest.approx(wanted, abs=1e-9)), seed
        if w := list(run.parameters(run.updates)[0].vector("w")):
            found = variables["w"][0] if run.settings.takes_several_classes else variables["w"]
            assert found == (w if run.is_exact else pytest.approx(w, abs=1e-9)), seed


@every_rule
def test_the_best_weights_alone_are_the_pockets_last(settings):
    for seed in range(6):
        run = train(*problem(settings, seed))
        assert best_of(run)[:2] == pocket(run).records[-1][:2], seed


@every_rule
def test_it_is_saved_reported_and_logged(settings):
    dataset, settings = problem(settings, 1)
    board = Board(
        dataset=dataset,
        settings=settings.but(pocket=True, average=not settings.learns_hidden_units),
        rival=settings,
    )
    assert decode(b"".join(encode(Document(board=board))), "saved").board == board
    run = train(dataset, board.settings)
    report = Report(run, dataset)
    assert report.fields()["updates"] == run.updates > 0
    assert f"Updates: {run.updates}." in next(report.lines())
    assert len(curves(run).by_update.loss) == run.updates + 1
    for kind in LogFormat:
        assert "".join(log_text(WeightLog(run), kind)).count("\n") > run.updates


@pytest.mark.parametrize(
    "name", [name for name, each in RULES.items() if isinstance(each.rule, GradientRule) and each.has_line]
)
def test_a_long_gradient_run_follows_its_own_error(name):
    draw = np.random.default_rng(1)
    x, y = draw.normal(size=(400, 3)).round(2), draw.choice([1, -1], 400)
    settings = RULES[name].but(eta=Fraction(1, 1024), passes=60)
    inputs, weights = np.column_stack([x, np.ones(400)]), np.zeros(4)
    groups = [[i] for i in range(400)] if settings.visits_one_point else [slice(None)]
    for _, rows in itertools.product(range(60), groups):
        weights += settings.rule.error(inputs[rows] @ weights, y[rows]) @ inputs[rows] / 1024
    w, b = train(Dataset.of(x, y), settings).final
    assert [float(value) for value in (*w, b)] == pytest.approx(weights, abs=1e-9)


def test_passive_aggressive_takes_steps_that_are_fractions():
    run = train_in_library([[3, 3], [4, 3], [1, 1]], [1, 1, -1], learner="passive-aggressive", passes=1)
    assert [step.eta for step in run.steps] == [Fraction(1, 19), Fraction(26, 57)]
    assert Weights(run.w, run.b) == ((Fraction(-17, 57),) * 2, Fraction(-23, 57))


def test_a_mistake_that_the_rule_has_no_step_for_is_no_convergence():
    run = train_in_library([[0, 0], [1, 1]], [-1, 1], learner="passive-aggressive", bias=False)
    assert (run.stop, run.updates, run.errors) == ("settled", 1, 1)


def test_a_wrong_point_that_the_rule_lets_pass_is_no_convergence():
    run = train(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), RULES["uneven"].but(tau=-99))
    assert (run.stop, run.updates, run.model(1).mistakes(run.samples).tolist()) == ("settled", 1, [0, 1])


def test_a_rule_that_decides_in_its_own_way_must_name_itself_and_its_loss():
    with pytest.raises(TypeError, match="its own name"):
        type("Nameless", (Primal,), {"visit": lambda rule, point, eta: None})
    with pytest.raises(TypeError, match="its own losses"):
        type("Lossless", (LeastMeanSquare,), {"name": "lossless", "error": lambda rule, score, y: y})


def test_an_exact_rule_may_have_its_own_loss(monkeypatch):
    monkeypatch.setattr(SmallestStep, "losses", lambda rule, margins: np.maximum(0, 1 - margins))
    run = train(*problem(RULES["passive-aggressive"].but(max_epochs=1), 3))
    wanted = sum(max(0, 1 - run.step(1).worked_on(i).tested) for i in range(len(run.samples)))
    assert run.loss(run.model(0)) == curves(run).by_update.loss[0] == wanted > 0


def test_all_rivals_gives_the_weights_of_tou_and_gonzalez():
    run = train_in_library([[0, 0], [1, 1], [-1, 1]], list("abc"), multiclass="all-rivals")
    assert [(unit.w, unit.b) for unit in run.units.values()] == [((0, -2), 0), ((2, 0), -2), ((-2, 0), -2)]


def test_under_all_rivals_the_points_wrong_are_those_that_it_would_correct():
    for seed in range(12):
        run = train(*problem(RULES["all-rivals"], seed))
        paper = hand_form(run.settings, run.samples)
        for updates in range(run.updates + 1):
            wrong = run.model(updates).mistakes(run.samples).tolist()
            assert wrong == paper.mistakes(paper.state_of(run, updates)), seed
    tied = train_in_library(
        [[0, 0], [1, 1], [-1, 1]], list("abc"), multiclass="all-rivals", passes=1, test=([[0, 0]], ["a"])
    )
    assert (tied.errors, tied.test_errors, tied.confusion["a"]["a"]) == (1, 1, 0)


def test_a_true_class_that_gains_once_for_each_rival_is_told_so():
    paper = hand_form(RULES["all-rivals"], Dataset.of([[0, 0], [1, 1], [-1, 1]], [0, 1, 2], (), tuple("abc")))
    answer = tuple(Weights((0, 0), b) for b in (2, -1, -1))
    assert slip_in_correction(paper, paper.start, [0], answer) is Slip.GAINED_FOR_EACH


def test_a_run_that_settles_after_a_rise_is_not_told_to_lower_its_rate():
    run = train(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), Hinge(eta=1))
    assert (run.stop, run.loss(run.model(run.updates)), run.safer_rate()) == ("settled", 0, None)


def test_two_learners_cannot_share_a_tag():
    class Twin(Hinge, frozen=True, kw_only=True, tag="adaline"):
        pass

    with pytest.raises(TypeError, match="adaline is taken"):
        register(Twin)
