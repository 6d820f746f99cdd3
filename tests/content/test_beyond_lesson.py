"""Holds the numbers and claims written in the lesson Beyond one line to the engine."""

from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise, product

import numpy as np

from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.lessons.slides.pictures import slide_pictures
from perceptron_app.features.train.pixels.scoring import shown_scoring
from perceptron_app.features.train.trials.state import trials_of
from perceptron_app.state.error_counts import shown_confusion, shown_errors
from perceptron_app.state.results import ComputedResults, RivalResults
from perceptron_engine.analysis.separability import Overlap, analyse
from perceptron_engine.base import linear
from perceptron_engine.data.samples import Samples
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.readings import Kind
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.voting import voters
from perceptron_engine.teaching.shapes import Recipe, Shape

SCENES = {scene.title["en"]: scene for scene in shipped_lesson("beyond").scenes}


@cache
def results(title):
    """After each press that changes the picture."""
    start = ComputedResults(SCENES[title].state)
    documents = (place.document for place in places(SCENES[title], start))
    return [ComputedResults(document) for document, _ in groupby(documents)]


def ticked(title):
    question = SCENES[title].question_at(len(SCENES[title].beats))
    (correct,) = question.correct
    return question.choices[correct]["en"]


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
    shown = frames("What one line can do")
    assert [frame.updates for frame in shown] == [0, 1, 2, 3, 4, 5]
    assert [len(frame.mistakes) == 0 for frame in shown] == [False] * 5 + [True]
    assert shown[-1].run.stop is Stop.CONVERGED
    clouds, iris, ring = frames("Three harder problems")
    assert iris.samples.dataset.class_count == 3
    assert all(isinstance(analyse(frame.samples.dataset), Overlap) for frame in (clouds, ring))


def test_the_line_keeps_jumping():
    start, *passes = frames("Test points")
    assert (len(start.samples), SCENES["Test points"].state.board.test_count) == (40, 20)
    assert isinstance(analyse(start.samples.dataset), Overlap)
    assert [frame.visit for frame in passes] == [40, 80, 120, 160, 200]
    assert all(earlier.weights != later.weights for earlier, later in pairwise(passes))
    assert len(passes[-1].mistakes) > min(len(frame.mistakes) for frame in passes)
    assert ticked("Test points") == "keep jumping"


def test_training_and_test_errors():
    (end,) = results("Training error and test error")
    assert end.frame.weights == frames("Test points")[-1].weights
    assert errors(end) == {Kind.LAST: (0.075 * 40, 0.2 * 20)}
    assert shown_confusion(results("The confusion table")[0]).counts[:, :2].tolist() == [[6, 4], [0, 10]]


def test_the_lowest_test_error_flatters():
    (end,) = results("Training error and test error")
    run, test = end.frame.run, Samples(end.document.board.test)
    best = min(map(run.model, range(run.updates + 1)), key=lambda model: len(model.mistakes(test)))
    fresh = [Samples(Recipe(Shape.CLOUDS, seed).draw()) for seed in range(1, 21)]
    fresh_error = np.mean([len(best.mistakes(each)) / len(each) for each in fresh])
    assert len(best.mistakes(test)) / len(test) < fresh_error
    assert ticked("Training error and test error") == "No: it flatters us"


def test_the_average_is_mits_and_creeps_towards_the_last_weights():
    shown = frames("The averaged perceptron")
    run = shown[-1].run
    assert [frame.weights.w for frame in shown] == [(-1, 4), (-13, -1), (-9, 18), (-9, 18)]
    assert (run.model(1).weights.w, run.updates) == ((2, 5), 12)
    assert run.average(3).weights.w == (0, Fraction(13, 3))
    mean = run.average(400).weights
    assert (*mean.w, mean.b) == tuple(map(Fraction, ("-9.0525", "17.5825", "1.9425")))
    gaps = [18 - run.average(visit).weights.w[1] for visit in range(shown[2].visit, 401)]
    assert all(0 < later < earlier for earlier, later in pairwise(gaps))
    assert ticked("The averaged perceptron") == "creep towards $w$"


def test_the_last_line_is_outvoted_and_then_wins():
    tallies = []
    for frame in frames("The voted perceptron")[1:]:
        counts = voters(frame.run, frame.visit).counts.tolist()
        is_correct = [2 not in frame.run.model(update).mistakes(frame.samples) for update in range(1, 8)]
        assert counts[:6] == [2, 3, 3, 1, 2, 3]
        tallies.append((np.dot(counts, is_correct), sum(counts)))
    assert tallies == [(5, 5 + 13), (14, 14 + 13)]
    shown = [errors(each) for each in results("The voted perceptron")[1:]]
    assert [(each[Kind.LAST][0], each[Kind.VOTE][0]) for each in shown] == [(0, 1), (0, 0)]
    assert ticked("The voted perceptron") == "Not always"


def test_the_four_readings():
    found = errors(results("One run, four answers")[-1])
    assert found == {Kind.LAST: (3, 4), Kind.POCKET: (1, 3), Kind.AVERAGE: (1, 2), Kind.VOTE: (2, 2)}
    assert ticked("One run, four answers") == "Yes"


def test_berkeleys_step():
    after = frames("One correction by hand")[-1]
    assert after.run.model(0).scores(after.samples).tolist() == [[11, 13, 8]]
    assert [unit.w for unit in after.weights] == [(-2, 2, 1), (2, 0, 3), (-1, 7, -1)]
    assert after.model.scores(after.samples).tolist() == [[11, -1, 22]]
    assert ticked("One correction by hand") == "Class 1"


def test_a_mistake_changes_two_of_three_classes():
    steps = frames("Three classes, three scores")[1:]
    assert [(frame.step.points[0] + 1, *true_and_said(frame)) for frame in steps] == [
        (2, 1, 0),
        (3, 2, 0),
        (4, 0, 1),
    ]
    assert len(steps[-1].mistakes) == 0
    for frame in steps:
        before = frame.run.model(frame.updates - 1).weights
        assert {unit for unit in range(3) if frame.weights[unit] != before[unit]} == {*true_and_said(frame)}
    assert ticked("Three classes, three scores") == "The true class and the class said"


def test_one_against_all_leaves_places_with_no_claim_and_with_two():
    end = frames("One against all")[-1]
    is_own = end.samples.dataset.classes[:, np.newaxis] == np.arange(3)
    assert np.array_equal(end.model.scores(end.samples) > 0, is_own)
    grid = product(range(-3, 4), repeat=2)
    assert {sum(linear.score(unit, point) > 0 for unit in end.weights) for point in grid} == {0, 1, 2}
    assert ticked("One against all") == "None, one or more"


def test_iris_gets_worse_with_more_passes():
    *passes, averaged = results("Three species of iris")
    assert [(each.frame.visit / 150, len(each.frame.mistakes)) for each in passes] == [
        (25, 6),
        (50, 43),
        (100, 17),
    ]
    assert with_typeset_facts("{average_wrong}", averaged) == "6"
    assert ticked("Three species of iris") == "More than 6"


def test_the_digits():
    assert with_typeset_facts("{test_right} {test_rows}", results("A picture is a point")[-1]) == "813 899"
    assert ticked("A picture is a point") == f"About {round(10 * 813 / 899)} in 10"
    assert [true_and_said(frame) for frame in frames("Picture plus picture")] == [(2, 8)]
    last, cell, averaged = results("Which digits go wrong?")
    assert errors(last) == {Kind.LAST: (34, 86), Kind.AVERAGE: (16, 65)}
    wrong = shown_confusion(last).counts[:, :10] * (1 - np.eye(10))
    assert wrong[cell.document.board.cell] == wrong.max() == 11
    assert len(shown_confusion(averaged).mistakes) == 65
    board = last.document.board
    one_pass = last.document.but(board=board.but(settings=board.settings.but(passes=1)))
    assert [899 - test for _, test in errors(ComputedResults(one_pass)).values()] == [721, 817]


def test_a_drawn_three_is_read_and_so_is_a_face():
    (three,) = results("Draw your own")
    assert shown_scoring(three).answers.drawn.answer.said == 3
    board = three.document.board
    face = (((300, 200), (300, 350)), ((700, 200), (700, 350)), ((200, 600), (500, 800), (800, 600)))
    drawn = ComputedResults(three.document.but(board=board.but(view=board.view.but(drawing=face))))
    assert shown_scoring(drawn).answers.drawn.answer.said in range(10)
    assert ticked("Draw your own") == "Some digit"


def test_picture_plus_picture_is_the_whole_picture_of_its_slide(qapp):
    title = "Picture plus picture"
    shown = slide_pictures(SCENES[title].beats[0].shown, results(title)[0])
    assert (shown.plots, shown.split()) == ((), None)
    assert shown.card[0].exhibits[0].html.count("<img") == 6


def test_the_dual_form_leaves_out_one_point():
    assert (
        with_typeset_facts("{alpha} {w} {b}", results("Weights are made of points")[-1])
        == "(2, 0, 5) (1, 1) −3"
    )
    assert ticked("Weights are made of points") == "$x_2$"


def test_the_kernels():
    xor = frames("XOR with a kernel")[-1]
    assert xor.updates == 4
    assert xor.model.scores(xor.samples).tolist() == (-8 * xor.samples.dataset.points.prod(axis=1)).tolist()
    assert ticked("XOR with a kernel") == "Two crossing lines"
    ring = frames("The Gaussian kernel")[-1]
    start, _, moons = frames("The Gaussian kernel on the moons")
    assert [(frame.updates, len(frame.mistakes)) for frame in (ring, moons)] == [(11, 0), (13, 0)]
    alpha = ring.run.alpha(ring.updates)
    assert [alpha[point] > 0 for point in range(len(ring.samples))].count(True) == 11
    assert (len(ring.samples), len(moons.samples)) == (40, 1000)
    assert ticked("The Gaussian kernel") == "About 10"
    assert ticked("The Gaussian kernel on the moons") == "Under 20"
    assert isinstance(analyse(start.samples.dataset), Overlap)


def test_adaline_moves_on_when_no_point_is_wrong():
    *_, clean, end = frames("Adaline: aim the score at the label")
    assert [(frame.updates, len(frame.mistakes)) for frame in (clean, end)] == [(25, 0), (200, 0)]
    first, last = (-frame.weights.w[0] / frame.weights.w[1] for frame in (clean, end))
    assert last - first > 0.05
    assert ticked("Adaline: aim the score at the label") == "No"


def test_adaline_descends_and_then_diverges():
    start = frames("Adaline: aim the score at the label")[0]
    end, diverged = frames("Adaline at a larger rate")
    assert (start.loss, round(end.loss), end.updates, len(end.mistakes)) == (50, 3, 200, 0)
    models = [diverged.run.model(update) for update in range(diverged.updates + 1)]
    losses = [((model.scores(end.samples) - end.samples.y) ** 2).sum() for model in models]
    assert all(later > earlier for earlier, later in pairwise(losses[2:]))
    assert losses[-1] > 10 * losses[0]
    assert ticked("Adaline at a larger rate") == "grow"


def test_the_logistic_line_comes_to_rest():
    end = frames("The logistic unit")[-1]
    assert len(end.mistakes) > 0
    assert np.allclose(np.array(end.step.before.w, float), np.array(end.weights.w, float), atol=1e-4)
    assert ticked("The logistic unit") == "come to rest"


def test_only_adalines_loss_rises_on_the_correct_side():
    *_, logistic, adaline = (frame.run.rule for frame in frames("Three rules, three losses"))
    margins = np.array([1.0, 2.0, 3.0])
    assert all(np.diff(adaline.losses(margins)) > 0)
    assert all(np.diff(logistic.losses(margins)) < 0)
    assert ticked("Three rules, three losses") == "Adaline"


def test_a_near_stray_point_upsets_the_perceptron_and_a_far_one_adaline():
    _, before, _, after = results("One stray point")
    assert (before.frame.mistakes.tolist(), len(after.frame.mistakes)) == ([7], 4)
    first, second = (RivalResults(each).frame for each in (before, after))
    far = frames("A far stray point")[-1]
    assert first.mistakes.tolist() == second.mistakes.tolist() == [7]
    assert np.allclose(np.array(first.weights.w, float), np.array(second.weights.w, float), atol=0.01)
    inputs, y = np.c_[far.samples.dataset.points, np.ones(13)], far.samples.y
    least_squares = np.linalg.lstsq(inputs, y, rcond=None)[0]
    assert far.mistakes.tolist() == np.flatnonzero(y * (inputs @ least_squares) <= 0).tolist()
    assert len(far.mistakes) == 4
    assert ticked("A far stray point") == "Others too"


def test_the_widest_separator_depends_on_its_support_vectors_alone():
    frame = frames("The widest separator")[0]
    assert frame.weights == frames("What one line can do")[-1].weights
    dataset = frame.samples.dataset
    widest = analyse(dataset).widest
    distances = np.abs([float(linear.score(widest, tuple(point))) for point in dataset.points])
    assert analyse(dataset.taken(np.flatnonzero(distances < 1.001))).widest == widest
    assert np.count_nonzero(distances < 1.001) <= 4
    assert ticked("The widest separator") == "Only a few"


def test_the_smooth_units_fence_in_the_ring():
    (frame,) = frames("Make every unit smooth")
    assert (frame.visit, len(frame.weights.hidden), len(frame.mistakes)) == (0, 3, 0)


def test_the_step_by_hand_comes_in_three_presses_with_negative_hidden_errors():
    shown = frames("One step back by hand")
    assert [(frame.is_testing, frame.is_back) for frame in shown] == [
        (True, False),
        (True, True),
        (False, False),
    ]
    trace = shown[0].run.rule.trace(shown[0].weights, shown[0].samples.x, shown[0].samples.y)
    assert (trace.delta.round(4).tolist(), trace.hidden_deltas.round(4).tolist()) == (
        [0.1312],
        [[-0.0087, -0.0065]],
    )
    assert ticked("One step back by hand") == "negative"


def test_xor_is_learnt_after_96_passes():
    *earlier, last = frames("XOR, learnt")
    assert all(len(frame.mistakes) for frame in earlier)
    assert not len(last.mistakes)
    assert train(last.samples.dataset, last.settings.but(passes=None)).epochs == 96


def test_two_units_solve_xor_from_64_starts_and_four_from_all():
    last = results("Does it always work?")[-1]
    board = last.document.board
    assert (last.frame.run.stop, len(last.frame.mistakes)) == (Stop.LIMIT, 1)
    boards = (board.with_settings(board.settings.but(units=units)) for units in (2, 4))
    assert [last.request(trials_of(each)).value.converged_count for each in boards] == [64, 100]


def test_the_ring_needs_three_units():
    _, two, three = frames("A fence round the ring")
    assert [(len(frame.weights.hidden), len(frame.mistakes)) for frame in (two, three)] == [(2, 6), (3, 0)]


def test_on_the_moons_the_line_misses_a_tenth_and_the_network_none():
    errors = [with_typeset_facts("{test_error}", each) for each in results("The network on the moons")[:2]]
    assert [error.split()[0] for error in errors] == ["9.55", "0"]
