"""Holds the numbers that the Li Hang lesson writes out to what the engine computes."""

import math
from fractions import Fraction

import pytest

from perceptron_app.features.lessons.scenes.presses import places, texts_at
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.results import ComputedResults
from perceptron_engine.analysis.separability import Overlap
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

    def says(self, words, press=-1):
        texts = texts_at(self.scene, self.places[press])
        return all(any(words in text.get(language, "") for text in texts) for language in ("en", "zh"))


def written(weights):
    return f"w = ({', '.join(map(str, weights.w))}), \\quad b = {weights.b}"


def picks(run):
    return [int(run.update(k).points[0]) + 1 for k in range(1, run.updates + 1)]


def test_the_first_lines_separate_the_points():
    frames = [Shown("The task").frames[-1], *Shown("The model as a hyperplane").frames]
    assert [len(frame.mistakes) for frame in frames] == [0] * len(frames)


def test_the_neuron_sums_what_the_words_do():
    shown = Shown("The model as a neuron")
    for press in (1, 2):
        frame = shown.frames[press]
        (w1, w2), b = frame.weights
        x1, x2 = frame.samples.row(int(frame.step.points[0]))
        assert shown.says(f"x_{press} = ({x1}, {x2})", press)
        assert shown.says(f"({w1 * x1} - {-w2 * x2} - {-b})", press)


def test_the_distances_and_the_loss():
    distance, loss = Shown("Distance"), Shown("The loss")
    frame = loss.frames[-1]
    assert distance.frames[-1].weights == frame.weights == ((3, 4), -20)
    first, second = -frame.samples.margins(frame.weights)[frame.mistakes]
    assert distance.says(f"/5 = {first / math.hypot(*frame.weights.w)}")
    assert loss.says(f"L = {first:g} + {second:g}")


def test_a_step_down_the_whole_gradient_lowers_the_loss():
    shown = Shown("The gradient")
    before, after = shown.frames[0], shown.frames[-1]
    gradient = [4 * (old - new) for old, new in zip(before.weights.w, after.weights.w, strict=True)]
    assert shown.says(f"({gradient[0]}, {gradient[1]})")
    assert after.weights == ((Fraction("3.25"), 3), before.weights.b)
    assert after.loss < before.loss == 13


def test_a_stochastic_step_corrects_its_point_and_raises_the_loss():
    shown = Shown("Stochastic")
    before, after = shown.frames[0], shown.frames[-1]
    assert shown.says(written(after.weights))
    assert (before.mistakes.tolist(), after.mistakes.tolist()) == ([0, 1], [1, 3])
    assert after.loss > before.loss == 13


def test_example_2_1():
    first, rest = Shown("Example 2.1: the first"), Shown("Example 2.1: to the end")
    assert [frame.step.worked.tested for frame in first.frames[1:]] == [0, 22, -7]
    assert all(first.says(written(first.frames[press].weights), press) for press in (1, 3))
    assert [frame.updates for frame in rest.frames] == [2, 3, 4, 5, 6, 7, 7]
    assert rest.frames[-1].weights == ((1, 1), -3)


def test_the_order_changes_the_line_and_the_rate_does_not():
    order, rate = Shown("Another order"), Shown("Another rate")
    assert picks(order.run)[:5] == [1, 3, 3, 3, 2]
    assert order.frames[-2].weights == order.run.final == ((2, 1), -5)
    tenth = Fraction("0.1")
    assert rate.frames[0].weights == ((1, 1), -3)
    assert rate.frames[-1].weights == ((tenth, tenth), -3 * tenth)


def test_the_floor_meets_the_ceiling():
    shown = Shown("Proof, part 3")
    assert shown.says(f"\\gamma^2 = {shown.verdict().margin_squared}")
    assert shown.verdict().bound == 117
    assert shown.places[-1].document.board.view.to_the_bound


def test_the_dual_form():
    counts, products = Shown("The dual form: count"), Shown("The dual form: only")
    assert counts.says(", ".join(f"x_{pick}" for pick in picks(counts.run)))
    assert counts.says(f"{picks(counts.run).count(1)}x_1 - {picks(counts.run).count(3)}x_3")
    points = products.run.samples.x
    assert products.says(f"(3, 3) \\cdot (4, 3) = {points[0] @ points[1]:g}")
    assert Shown("Example 2.2").frames[-2].weights == ((1, 1), -3)


def test_xor_is_back_at_zero_after_four_updates():
    frame = Shown("Exercise 2.1").frames[4]
    assert (frame.updates, frame.weights) == (4, ((0, 0), 0))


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
