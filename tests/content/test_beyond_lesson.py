"""Holds the numbers and claims written in the lesson Beyond one line to the engine."""

from fractions import Fraction
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QSizeF

from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.lessons.slides.layout import column_of, slide_words, stacked_layout
from perceptron_app.features.lessons.slides.pictures import slide_pictures
from perceptron_app.features.train.pixels.scoring import shown_scoring
from perceptron_app.state.error_counts import shown_confusion, shown_errors
from perceptron_app.state.results import ComputedResults, RivalResults
from perceptron_engine.analysis.separability import Overlap, analyse
from perceptron_engine.base import linear
from perceptron_engine.runs.readings import Kind
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.voting import voters

SCENES = {scene.title["en"]: scene for scene in shipped_lesson("beyond").scenes}


@cache
def results(title):
    return [ComputedResults(state) for state in SCENES[title].states]


def frames(title):
    return [each.frame for each in results(title)]


def errors(shown):
    """Training and test errors, by reading."""
    return {kind: tuple(counts) for kind, counts in shown_errors(shown).items()}


def true_and_said(frame):
    point = frame.step.points[0]
    said = frame.run.model(frame.updates - 1).predict(frame.samples)
    return frame.samples.dataset.classes[point], said[point]


def test_the_opening_shows_one_success_and_three_other_kinds_of_data():
    _, solved, clouds, iris, ring = frames("What one line can do")
    assert solved.run.stop is Stop.CONVERGED
    assert iris.samples.dataset.class_count == 3
    assert all(isinstance(analyse(frame.samples.dataset), Overlap) for frame in (clouds, ring))
    assert clouds.samples.dataset == frames("Test points")[0].samples.dataset


def test_training_and_test_errors():
    boards = [state.board for state in SCENES["Test points"].states]
    assert [(len(board.dataset), board.test_count) for board in boards[:2]] == [(60, 0), (40, 20)]
    assert errors(results("Test points")[-1]) == {Kind.LAST: (3, 4)}
    by_pass = results("Training error and test error")[1:]
    assert [(each.frame.visit, errors(each)[Kind.LAST][1]) for each in by_pass] == [
        (120, 3),
        (160, 7),
        (200, 4),
    ]
    assert shown_confusion(results("The confusion table")[0]).counts[:, :2].tolist() == [[6, 4], [0, 10]]


def test_the_average_is_mits():
    shown = frames("The averaged perceptron")
    assert [frame.weights.w for frame in shown] == [(2, 5), (-1, 4), (-13, -1), (-9, 18)]
    assert shown[1].run.average(3).weights.w == (0, Fraction(13, 3))
    mean = shown[-1].run.average(400).weights
    assert (*mean.w, mean.b) == tuple(map(Fraction, ("-9.0525", "17.5825", "1.9425")))


def test_the_last_line_is_outvoted_and_then_wins():
    tallies = []
    for frame in frames("The voted perceptron"):
        counts = voters(frame.run, frame.visit).counts.tolist()
        is_correct = [2 not in frame.run.model(update).mistakes(frame.samples) for update in range(1, 8)]
        assert counts[:6] == [2, 3, 3, 1, 2, 3]
        tallies.append((np.dot(counts, is_correct), sum(counts)))
    assert tallies == [(5, 5 + 13), (14, 14 + 13)]
    assert [errors(each)[Kind.VOTE][0] for each in results("The voted perceptron")] == [1, 0]


def test_the_four_readings():
    found = errors(results("One run, four answers")[-1])
    assert found == {Kind.LAST: (3, 4), Kind.POCKET: (1, 3), Kind.AVERAGE: (1, 2), Kind.VOTE: (2, 2)}


def test_berkeleys_step():
    before, *_, after = frames("Several classes: the largest score wins")
    assert before.model.scores(before.samples).tolist() == [[11, 13, 8]]
    assert [unit.w for unit in after.weights] == [(-2, 2, 1), (2, 0, 3), (-1, 7, -1)]
    assert after.model.scores(after.samples).tolist() == [[11, -1, 22]]


def test_three_classes_by_both_rules():
    steps = frames("Three classes, three regions")[1:]
    assert [(frame.step.points[0] + 1, *true_and_said(frame)) for frame in steps] == [
        (2, 1, 0),
        (3, 2, 0),
        (4, 0, 1),
    ]
    assert len(steps[-1].mistakes) == 0
    end = frames("One against all")[-1]
    is_own = end.samples.dataset.classes[:, np.newaxis] == np.arange(3)
    assert np.array_equal(end.model.scores(end.samples) > 0, is_own)


def test_iris():
    end = results("Three species of iris")[-1]
    assert shown_confusion(end).counts[:, :3].tolist() == [[50, 0, 0], [0, 50, 0], [0, 17, 33]]
    assert with_typeset_facts("{average_wrong}", end) == "6"


def test_the_digits():
    assert [true_and_said(frame) for frame in frames("Picture plus picture")] == [(2, 8), (5, 2), (8, 9)]
    last, cell, averaged = results("Which digits go wrong?")
    assert errors(last) == {Kind.LAST: (34, 86), Kind.AVERAGE: (16, 65)}
    wrong = shown_confusion(last).counts[:, :10] * (1 - np.eye(10))
    assert wrong[cell.document.board.cell] == wrong.max() == 11
    assert len(shown_confusion(averaged).mistakes) == 65
    board = last.document.board
    one_pass = last.document.but(board=board.but(settings=board.settings.but(passes=1)))
    assert [899 - test for _, test in errors(ComputedResults(one_pass)).values()] == [721, 817]
    assert shown_scoring(results("Draw your own")[0]).answers.drawn.answer.said == 3


def test_picture_plus_picture_is_the_whole_picture_of_its_slide(qapp):
    title = "Picture plus picture"
    shown = slide_pictures(SCENES[title].beats[0].shown, results(title)[0])
    assert (shown.plots, shown.split()) == ((), None)
    assert shown.card[0].exhibits[0].html.count("<img") == 6


@pytest.mark.parametrize(
    "title", ["Several classes: the largest score wins", "Picture plus picture", "One stray point"]
)
def test_a_flat_picture_stands_above_its_words_on_a_narrow_slide(qapp, title):
    scene, shown = SCENES[title], results(title)[0]
    assert slide_pictures(scene.beats[0].shown, shown).lies_flat
    layout = stacked_layout(QSizeF(960, 720))
    assert layout.picture.bottom() < layout.column.top()
    for place in places(scene, shown):
        assert not column_of(slide_words(scene, place, None), layout).overflows
    assert stacked_layout(QSizeF(1280, 720)) is None


def test_the_dual_form_and_the_kernels():
    assert (
        with_typeset_facts("{alpha} {w} {b}", results("Weights are made of points")[-1])
        == "(2, 0, 5) (1, 1) −3"
    )
    xor = frames("A kernel bends the line")[-1]
    assert xor.updates == 4
    assert xor.model.scores(xor.samples).tolist() == (-8 * xor.samples.dataset.points.prod(axis=1)).tolist()
    ring = frames("The Gaussian kernel")[-1]
    start, moons = frames("The Gaussian kernel on the moons")
    assert [(frame.updates, len(frame.mistakes)) for frame in (ring, moons)] == [(11, 0), (13, 0)]
    assert len(moons.samples) == 1000
    assert isinstance(analyse(start.samples.dataset), Overlap)


def test_adaline_descends_and_then_diverges():
    start = frames("Adaline: aim the score at the label")[0]
    end, diverged = frames("Adaline depends on its rate")
    assert (start.loss, round(end.loss), end.updates, len(end.mistakes)) == (50, 3, 200, 0)
    models = [diverged.run.model(update) for update in range(diverged.updates + 1)]
    losses = [((model.scores(end.samples) - end.samples.y) ** 2).sum() for model in models]
    assert all(later > earlier for earlier, later in pairwise(losses[2:]))
    assert losses[-1] > 10 * losses[0]


def test_the_logistic_line_comes_to_rest():
    end = frames("The logistic unit")[-1]
    assert len(end.mistakes) > 0
    assert np.allclose(np.array(end.step.before.w, float), np.array(end.weights.w, float), atol=1e-4)


def test_a_near_stray_point_upsets_the_perceptron_and_a_far_one_adaline():
    shown = results("One stray point")[1:] + results("A far stray point")
    assert shown[0].frame.mistakes.tolist() == [7]
    assert len(shown[1].frame.mistakes) == 4
    first, second, far = (RivalResults(each).frame for each in shown)
    assert first.mistakes.tolist() == second.mistakes.tolist() == [7]
    assert np.allclose(np.array(first.weights.w, float), np.array(second.weights.w, float), atol=0.01)
    inputs, y = np.c_[far.samples.dataset.points, np.ones(13)], far.samples.y
    least_squares = np.linalg.lstsq(inputs, y, rcond=None)[0]
    assert far.mistakes.tolist() == np.flatnonzero(y * (inputs @ least_squares) <= 0).tolist()
    assert len(far.mistakes) == 4


def test_the_widest_separator_depends_on_its_support_vectors_alone():
    frame = frames("The widest separator")[0]
    assert frame.weights == frames("What one line can do")[1].weights
    dataset = frame.samples.dataset
    widest = analyse(dataset).widest
    distances = np.abs([float(linear.score(widest, tuple(point))) for point in dataset.points])
    assert analyse(dataset.taken(np.flatnonzero(distances < 1.001))).widest == widest
