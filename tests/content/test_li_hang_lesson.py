"""Holds the numbers that the Li Hang lesson writes out to what the engine computes."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from perceptron_app.features.lessons.scenes.facts import FACTS
from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.train.trials.state import trials_of
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.results import ComputedResults
from perceptron_engine import analyse, labellings, train
from perceptron_engine.analysis.separability import Overlap
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.runs.run import Stop
from scenes import scene_in


class Shown:
    """The scene whose English title starts with `title`, press by press."""

    def __init__(self, title):
        self.scene = scene_in("li-hang", title)
        results = ComputedResults(self.scene.state)
        self.places = list(places(self.scene, results))
        self.results = [results.for_document(place.document) for place in self.places]
        self.frames = [each.frame for each in self.results]
        self.run = self.frames[-1].run

    def verdict(self):
        return self.results[-1].request(verdict_of(self.places[-1].document.board)).value

    def trials(self):
        return self.results[-1].request(trials_of(self.places[-1].document.board)).value

    def fact(self, name):
        return FACTS[name](self.results[-1])

    def ticked(self, number=0):
        question = [beat.question for beat in self.scene.beats if beat.question][number]
        (correct,) = question.correct
        return question.choices[correct]["en"]

    def says(self, words, press=-1):
        place = self.places[press]
        texts = [beat.text for beat in self.scene.beats[: place.beat + 1]]
        if question := self.scene.question_at(place.beat):
            texts += [question.text, question.answer]
        return all(any(words in text.get(language, "") for text in texts) for language in ("en", "zh"))


def picks(run):
    return [int(run.update(k).points[0]) + 1 for k in range(1, run.updates + 1)]


def test_the_first_lines_separate_the_points():
    frames = [Shown("The task").frames[-1], *Shown("The model as a hyperplane").frames]
    assert [len(frame.mistakes) for frame in frames] == [0] * len(frames)


@pytest.mark.parametrize("title", [scene.title["en"] for scene in shipped_lesson("li-hang").scenes[:-1]])
def test_a_prediction_comes_before_each_update(title):
    shown = Shown(title)
    for place, before, after in zip(shown.places, shown.frames, shown.frames[1:], strict=False):
        if after.updates > before.updates:
            question = shown.scene.question_at(place.beat)
            is_open = question and question.choices and not place.shows_answer
            assert is_open or shown.scene.beats[place.beat].asks_for_a_line


def test_the_neuron_puts_out_what_the_words_do():
    shown = Shown("The model as a neuron")
    first, second = shown.frames[1], shown.frames[-1]
    assert [int(frame.step.points[0]) for frame in (first, second)] == [0, 1]
    assert shown.says("x_1 = ({}, {})".format(*first.samples.row(0)))
    assert shown.says("x_2 = ({}, {})".format(*first.samples.row(1)))
    assert second.model.scores(second.samples)[:2].tolist() == [3, -3]
    assert shown.ticked() == "$-1$"


def test_doubling_keeps_the_line():
    shown = Shown("The model as a hyperplane")
    (w, b), doubled = shown.frames[3].weights, shown.frames[-1].weights
    assert doubled == (tuple(2 * each for each in w), 2 * b)
    assert shown.ticked() == "stays"


def test_the_distances_and_the_loss():
    distance, loss = Shown("Distance"), Shown("The loss")
    frame = loss.frames[-1]
    assert distance.frames[-1].weights == frame.weights == ((3, 4), -20)
    x = distance.frames[-1].samples.row(distance.scene.state.board.view.measured - 1)
    assert distance.says(f"x = ({x[0]}, {x[1]})")
    assert distance.ticked() == f"${3 * x[0] + 4 * x[1] - 20}/{math.hypot(*frame.weights.w):g}$"
    first, second = -frame.samples.margins(frame.weights)[frame.mistakes]
    assert loss.says(f"L = {first:g} + {second:g}")


def test_a_step_down_the_whole_gradient_lowers_the_loss():
    shown = Shown("The gradient")
    before, after = shown.frames[0], shown.frames[-1]
    gradient = [4 * (old - new) for old, new in zip(before.weights.w, after.weights.w, strict=True)]
    assert shown.says(f"({gradient[0]}, {gradient[1]})")
    assert shown.ticked() == f"$w - ({gradient[0]}, {gradient[1]})/4$"
    assert after.weights == ((Fraction("3.25"), 3), before.weights.b)
    assert after.loss < before.loss == 13


def test_a_stochastic_step_goes_on_from_there_and_raises_the_loss():
    shown = Shown("Stochastic")
    before, after = shown.frames[0], shown.frames[-1]
    assert before.weights == Shown("The gradient").frames[-1].weights
    assert (before.mistakes.tolist(), after.mistakes.tolist()) == ([0, 1], [1])
    assert after.loss > before.loss
    assert shown.says(f"{float(before.loss)}") and shown.ticked() == "rises"


def test_example_2_1():
    first, rest = Shown("Example 2.1: the first"), Shown("Example 2.1: to the end")
    assert [first.frames[press].step.worked.tested for press in (1, 3, 4)] == [0, 22, -7]
    assert (first.frames[1].weights.w, first.ticked(0)) == ((3, 3), "Add $x_1$ to $w$")
    last = first.frames[-1]
    assert (last.samples.margins(last.weights)[2], first.ticked(1)) == (-4, "No, but less wrong")
    assert [frame.updates for frame in rest.frames] == [2, 3, 4, 5, 6, 7, 7]
    assert rest.frames[-1].weights == ((1, 1), -3)


def test_the_order_changes_the_line_and_the_rate_does_not():
    order, rate = Shown("Another order"), Shown("Another rate")
    w, b = Shown("Example 2.1: to the end").run.final
    assert order.scene.state.board.view.reference == rate.scene.state.board.view.reference == (*w, b)
    assert picks(order.run)[:5] == [1, 3, 3, 3, 2]
    assert order.frames[-1].weights == order.run.final == ((2, 1), -5)
    assert order.ticked() == "On another line"
    assert rate.frames[-1].weights == rate.run.final == ((w[0] / 10, w[1] / 10), b / 10)
    assert rate.ticked() == f"{rate.run.updates}, to that line"


@pytest.mark.parametrize(
    ("title", "view"),
    [
        ("A thousand runs", "trials"),
        ("How tight", "trials"),
        ("Is XOR rare", "labellings"),
        ("With more points", "labellings"),
    ],
)
def test_a_count_shows_only_after_its_question(title, view):
    shown = Shown(title)
    views = [place.document.board.view for place in shown.places]
    assert shown.scene.question_at(0).choices
    assert [view in (each.panel, *each.pictures) for each in views] == [False, True, True]
    assert [place.shows_answer for place in shown.places] == [False, False, True]


def test_a_thousand_runs_take_three_numbers_of_updates():
    shown = Shown("A thousand runs")
    assert [Shown(title).run.updates for title in ("Example 2.1: to the end", "Another order")] == [7, 11]
    trials = shown.trials()
    shares = {updates: count / 1000 for updates, count in Counter(trials.updates.tolist()).items()}
    assert shares == pytest.approx({4: 1 / 2, 7: 1 / 4, 11: 1 / 4}, abs=0.02)
    assert (shown.fact("converged_runs"), shown.fact("mean_updates")) == ("1,000", "6.5")
    assert shown.ticked() == "Just a few values"


def test_the_slowest_order_takes_under_a_tenth_of_the_bound():
    shown = Shown("How tight")
    assert shown.scene.state.board.dataset == Shown("The task").scene.state.board.dataset
    assert shown.says(shown.fact("converged_runs"))
    assert (shown.fact("most_updates"), shown.fact("bound")) == ("15", "199")
    assert shown.ticked() == "under a tenth of it"


def test_other_data_reach_the_bound():
    points, labels = [[3, 0], [0, 3]], [1, -1]
    assert train(points, labels).updates == math.floor(analyse(points, labels).certificate.bound) == 2


def test_the_floor_meets_the_ceiling():
    shown = Shown("Proof, part 3")
    assert shown.says(f"\\gamma^2 = {shown.verdict().margin_squared}")
    assert shown.verdict().bound == 117
    assert shown.places[-1].document.board.view.to_the_bound


def test_copies_of_the_points_keep_the_bound():
    shown = Shown("Proof, part 3")
    board, samples = shown.scene.state.board, shown.run.samples
    copies = Dataset.of([samples.row(i) for i in range(3)] * 100, np.tile(samples.y, 100))
    assert shown.results[0].request(verdict_of(board.but(dataset=copies))).value.bound == 117
    assert shown.ticked() == "stays"


def test_the_dual_form():
    counts, products, dual = map(Shown, ("The dual form: count", "The dual form: only", "Example 2.2"))
    picked = picks(counts.run)
    assert counts.says(", ".join(f"x_{pick}" for pick in picked))
    assert counts.says(f"{picked.count(1)}x_1 - {picked.count(3)}x_3")
    assert counts.ticked() == f"${tuple(map(picked.count, (1, 2, 3)))}$"
    points, updated = products.run.samples.x, products.frames[-1]
    assert products.says(f"(3, 3) \\cdot (4, 3) = {points[0] @ points[1]:g}")
    assert ([updated.alpha[i] for i in range(3)], updated.weights.b) == ([1, 0, 0], 1)
    assert products.ticked() == r"$\alpha_1$ and $b$"
    assert (picks(dual.run), dual.frames[-2].weights) == (picked, counts.run.final)


def test_xor_is_back_at_zero_after_four_updates():
    shown = Shown("Exercise 2.1")
    assert (shown.frames[4].updates, shown.frames[4].weights) == (4, ((0, 0), 0))
    assert shown.ticked() == "Go round in a circle"


def test_a_line_separates_14_labellings_of_xors_points():
    shown = Shown("Is XOR rare")
    counted = labellings(shown.run.samples.x)
    assert shown.says(f"2^4 = {counted.all}")
    assert shown.ticked() == str(counted.separable) == "14"


def test_ten_points_have_covers_count():
    shown = Shown("With more points")
    points = shown.run.samples.x
    counted = labellings(points)
    assert shown.says(f"2^{{10}} = {counted.all}")
    assert counted.separable == counted.cover == 10**2 - 10 + 2
    assert shown.says(str(counted.separable)) and shown.ticked() == "About 100"
    assert labellings(points[:6]).separable == 32


def test_exercise_2_2():
    shown = Shown("Exercise 2.2")
    assert shown.says(", ".join(f"x_{pick}" for pick in picks(shown.run)))
    assert shown.frames[-2].weights == shown.frames[-1].weights == ((1, 0), -2)


def test_the_hulls_meet_and_then_are_parted_by_the_bisector():
    assert isinstance(Shown("Exercise 2.3: if the hulls meet").verdict(), Overlap)
    apart = Shown("Exercise 2.3: if they are apart")
    assert apart.verdict().closest == ((4, 3), (2, 2))
    assert apart.says("p = (4, 3)") and apart.says("q = (2, 2)")
    assert apart.frames[-1].weights == ((2, 1), Fraction("-8.5"))


@pytest.mark.parametrize("title", ["A way out", "Another way out"])
def test_each_way_out_ends_with_no_mistake(title):
    assert len(Shown(title).frames[-1].mistakes) == 0


def test_the_lifted_plane_uses_only_the_new_feature():
    shown = Shown("A way out")
    assert shown.run.stop is Stop.CONVERGED
    assert [bool(weight) for weight in shown.run.final.w] == [False, False, True]
    assert shown.ticked() == "Only the new one"


def test_the_hidden_layer_gives_the_strip_where_both_units_fire():
    shown = Shown("Another way out")
    w, b = shown.run.final
    assert shown.frames[-3].weights == (w, b)
    assert [h for h in ((0, 1), (1, 0), (1, 1)) if w[0] * h[0] + w[1] * h[1] + b > 0] == [(1, 1)]
    assert shown.ticked() == "a strip"
