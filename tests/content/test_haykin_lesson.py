"""Holds the numbers and claims written in the Haykin lesson to the engine."""

import re

import numpy as np
import pytest

from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.features.lessons.scenes.presses import places, pressed_back
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.moons.state import shown_moment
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


def ticked(title):
    (question,) = [beat.question for beat in SCENES[title].beats if beat.question]
    (place,) = question.correct
    return question.choices[place]["en"]


def moon_run(title):
    return run_moons(SCENES[title].state.moons.setup)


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
            asked = beat.question.text["en"] if beat.question else ""
            for vector in VECTOR.findall(beat.text.get("en", "") + asked):
                weights = ComputedResults(state).frame.weights
                written.append(tuple(map(int, vector)))
                shown.append((weights.b, *weights.w))
    assert len(written) == 9
    assert written == shown


@pytest.mark.parametrize("title", SCENES)
def test_a_quoted_fact_keeps_its_value_to_the_end_of_its_scene(title):
    scene = SCENES[title]
    results, seen = ComputedResults(scene.state), {}
    for place in places(scene, results):
        for text in (beat.text for beat in scene.beats[: place.beat + 1]):
            for name in FACT.findall(text.get("en", "")):
                value = with_typeset_facts(name, results.for_document(place.document))
                assert seen.setdefault(name, value) == value


@pytest.mark.parametrize("title", list(SCENES)[1:])
def test_a_prediction_comes_before_any_picture_moves(title):
    scene = SCENES[title]
    moves = [place for place, beat in enumerate(scene.beats) if place and beat.state]
    asks = [place for place, beat in enumerate(scene.beats) if beat.question or beat.asks_for_a_line]
    worked_examples = {"The convergence theorem": 1}
    if moves := moves[worked_examples.get(title, 0) :]:
        assert asks[0] < moves[0]


def test_the_neuron_gives_the_sign_of_its_field():
    last = frames("The signal-flow graph")[-1]
    assert (last.step.points[0] + 1, fields(last)[0], fields(last)[3]) == (4, 1, -2)
    assert ticked("The signal-flow graph") == "$v = -2$, $y = -1$"


def test_a_greater_bias_slides_the_line_down():
    before, after = frames("The decision boundary")
    assert before.weights.w == after.weights.w
    assert [-frame.weights.b / frame.weights.w[1] for frame in (before, after)] == [1, -0.5]
    assert (ticked("The decision boundary"), wrong_points(after)) == ("slides down", [2])


def test_a_correction_spoils_another_point():
    before, after = frames("The error-correction rule")
    assert (wrong_points(before), wrong_points(after), fields(after)[1]) == ([2], [1], -2.5)
    assert ticked("The error-correction rule") == "Another one"


def test_a_smaller_rate_only_scales_the_weights():
    whole, tenth = (frames(title)[0].run for title in ("The rule at work", "A smaller rate"))
    assert whole.updates == tenth.updates == 5
    assert [10 * each for each in (*tenth.final.w, tenth.final.b)] == [*whole.final.w, whole.final.b]
    assert ticked("A smaller rate") == "5: the same line"


def test_a_fixed_step_leaves_a_point_wrong_that_absolute_correction_mends():
    fixed = frames("The rule at work")
    assert [frame.step.points[0] + 1 for frame in fixed[1:6]] == [1, 2, 4, 1, 2]
    assert 2 in wrong_points(fixed[2])
    assert wrong_points(fixed[-1]) == []
    before, after = frames("Absolute correction")
    assert before.weights == fixed[1].weights
    assert (fields(before)[1], after.step.eta, fields(after)[1]) == (5, 2, -1)
    assert ticked("Absolute correction") == "2"


def test_alpha_beta_and_the_bound():
    assert fields(frames("Must the rule stop?")[0]) == [1, -1, 2, -2]
    state = SCENES["The convergence theorem"].state
    assert [fact(name, state) for name in ("radius_squared", "bound")] == ["14", "42"]
    run = frames("The rule at work")[0].run
    assert (run.updates, run.final) == (5, frames("The convergence theorem")[0].run.final)


def test_another_order_has_another_length_under_the_same_bound():
    last = frames("Another order")[-1]
    assert (last.run.updates, wrong_points(last)) == (2, [])
    assert ticked("Another order") == f"At most {fact('bound', SCENES['Another order'].state)}"


def test_the_batch_rule():
    (frame,) = frames("The perceptron's cost")
    assert (fields(frame)[1], fields(frame)[3], frame.loss) == (7, 12, 19)
    before, after = frames("The batch rule")
    assert (wrong_points(before), wrong_points(after), after.loss) == ([2, 4], [], 0)
    assert ticked("The batch rule") == "$[{}, {}, {}]^T$".format(after.weights.b, *after.weights.w)


def test_the_threshold_moves_down_to_the_least_risk():
    labs = [state.bayes for state in SCENES["The least risk"].states[1:]]
    along = AlongW(labs[0].gaussians)
    first, second, last = (along.judge(lab.threshold).risk for lab in labs)
    assert first > second > last
    assert labs[-1].threshold == pytest.approx(along.best, abs=1e-4)
    t = along.places(120)
    assert np.array_equal(along.weighted_density(1, t) < along.weighted_density(0, t), t > along.best)
    assert ticked("The least risk") == r"All with $A(\mathbf{x}) < 0$"


def test_a_dearer_miss_moves_the_line_towards_the_other_mean():
    before, after = (state.bayes.gaussians for state in SCENES["The likelihood ratio test"].states)
    assert (before.xi, after.xi) == (1, 0.25)
    far, near = (abs(linear.score(each.bayes_line, each.mean2)) for each in (before, after))
    assert before.bayes_line.w == after.bayes_line.w
    assert near < far
    assert ticked("The likelihood ratio test") == r"moves towards $\boldsymbol{\mu}_2$"


def test_the_perceptron_never_settles_on_the_gaussians():
    run = train_on_samples(SCENES["Bayes beside the perceptron"].state.bayes.gaussians)
    assert len({run.weights_after_epoch(epoch) for epoch in (1, 2, 3, 48, 49, 50)}) == 6
    assert ticked("Bayes beside the perceptron") == "keeps moving"


def test_the_presses_show_each_correction_of_the_moons_and_go_back():
    scene, run = SCENES["The double moon"], moon_run("The double moon")
    results = ComputedResults(scene.state)
    reached = list(places(scene, results))
    made = [run.corrections_at(*shown_moment(place.document.moons, results)) for place in reached]
    assert made == [0, 0, 1, 2, 3, 4, 5, 6, 6, 6]
    assert [pressed_back(place, results) for place in reached[1:]] == reached[:-1]
    assert (run.first_clean_epoch, ticked("The double moon")) == (2, "Under 50")


def test_moons_with_no_gap_take_far_longer():
    run = moon_run("Moons with no gap")
    assert (run.first_clean_epoch, run.trace.updates) == (36, 323)
    assert ticked("Moons with no gap") == "Much later"


def test_the_error_on_interlocking_moons_goes_up_and_down():
    run = moon_run("Moons that no line separates")
    first, second, fifth = (run.test_error(run.trace.weights_after_epoch(epoch)) for epoch in (1, 2, 5))
    assert first > second < fifth
    assert run.trace.epochs == 50
    assert min(run.learning_curve()) > 0
    assert ticked("Moons that no line separates") == "fluctuates"


def test_beta_of_the_moons():
    run = moon_run("Puzzle: how large is β?")
    assert 500 < run.beta < run.setup.beta_limit == pytest.approx(532.3, abs=0.05)
    assert ticked("Puzzle: how large is β?") == "Over 500"
