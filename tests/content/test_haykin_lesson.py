"""Holds the numbers and claims written in the Haykin lesson to the engine."""

import re

import pytest

from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.features.lessons.scenes.presses import places, texts_at
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.state.results import ComputedResults
from perceptron_engine.base import linear
from perceptron_engine.bayes.lab import AlongW, train_on_samples
from perceptron_engine.moons.experiment import run_moons
from scenes import texts_of

SCENES = {scene.title["en"]: scene for scene in shipped_lesson("haykin").scenes}
FACT = re.compile(r"\{[a-z_]{3,}\}")
VECTOR = re.compile(r"\\mathbf\{w\}(?:_o)? = \[(-?\d+), (-?\d+), (-?\d+)\]")


def frames(title):
    return [ComputedResults(state).frame for state in SCENES[title].states]


def fields(frame):
    dataset = frame.run.samples.dataset
    return [linear.score(frame.weights, tuple(map(int, point))) for point in dataset.points]


def wrong_points(frame):
    return [int(index) + 1 for index in frame.mistakes]


def fact(name, state):
    return with_typeset_facts(f"{{{name}}}", ComputedResults(state))


@pytest.mark.parametrize("title", SCENES)
def test_both_languages_write_the_same_weight_vectors(title):
    for text in texts_of(SCENES[title]):
        assert VECTOR.findall(text["en"]) == VECTOR.findall(text["zh"])


def test_each_written_weight_vector_is_the_one_in_the_picture():
    written, shown = [], []
    for scene in SCENES.values():
        state = scene.state
        for beat in scene.beats:
            state = beat.state or state
            for vector in VECTOR.findall(beat.text.get("en", "")):
                weights = ComputedResults(state).frame.weights
                written.append(tuple(map(int, vector)))
                shown.append((weights.b, *weights.w))
    assert len(written) == 10
    assert written == shown


@pytest.mark.parametrize("title", SCENES)
def test_a_quoted_fact_keeps_its_value_to_the_end_of_its_scene(title):
    scene = SCENES[title]
    results, seen = ComputedResults(scene.state), {}
    for place in places(scene, results):
        for text in texts_at(scene, place):
            for name in FACT.findall(text.get("en", "")):
                value = with_typeset_facts(name, results.for_document(place.document))
                assert seen.setdefault(name, value) == value


def test_the_neuron_and_its_bias():
    assert fields(frames("The signal-flow graph")[-1])[:2] == [1, -1]
    assert [wrong_points(frame) for frame in frames("The decision boundary")] == [[], [2]]


def test_a_fixed_step_leaves_a_point_wrong_that_absolute_correction_mends():
    fixed = frames("The rule at work")
    assert [frame.step.points[0] + 1 for frame in fixed[1:6]] == [1, 2, 4, 1, 2]
    assert 2 in wrong_points(fixed[2])
    assert wrong_points(fixed[-1]) == []
    before, after = frames("Absolute correction")
    assert (fields(before)[1], after.step.eta, fields(after)[1]) == (5, 2, -1)


def test_alpha_beta_and_the_bound():
    assert fields(frames("Must the rule stop?")[0]) == [1, -1, 2, -2]
    state = SCENES["The convergence theorem"].state
    assert [fact(name, state) for name in ("radius_squared", "bound")] == ["14", "42"]
    run = frames("The rule at work")[0].run
    assert (run.updates, run.final) == (5, frames("The convergence theorem")[0].run.final)


def test_the_batch_rule():
    (frame,) = frames("The perceptron's cost")
    assert (fields(frame)[1], fields(frame)[3], frame.loss) == (7, 12, 19)
    assert [wrong_points(frame) for frame in frames("The batch rule")] == [[1, 3], [2, 4], [], []]


def test_the_threshold_moves_down_to_the_least_risk():
    labs = [state.bayes for state in SCENES["The least risk"].states]
    along = AlongW(labs[0].gaussians)
    first, second, last = (along.judge(lab.threshold).risk for lab in labs)
    assert first > second > last
    assert labs[-1].threshold == pytest.approx(along.best, abs=1e-4)
    assert [state.bayes.gaussians.xi for state in SCENES["The likelihood ratio test"].states] == [1, 0.25]


def test_the_perceptron_never_settles_on_the_gaussians():
    run = train_on_samples(SCENES["Bayes beside the perceptron"].state.bayes.gaussians)
    assert len({run.weights_after_epoch(epoch) for epoch in (1, 2, 3, 4, 48, 49, 50)}) == 7


def test_the_moons():
    apart = run_moons(SCENES["Separable moons"].state.moons.setup)
    assert (apart.first_clean_epoch, apart.trace.updates) == (2, 6)
    assert apart.setup.beta_limit == pytest.approx(532.3, abs=0.05)
    assert run_moons(SCENES["Moons with no gap"].states[-1].moons.setup).first_clean_epoch
    overlapping = run_moons(SCENES["Moons that no line separates"].state.moons.setup)
    assert overlapping.trace.epochs == 50
    assert min(overlapping.learning_curve) > 0
