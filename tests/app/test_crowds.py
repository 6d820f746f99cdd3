"""Mistakes among many points, at rest and while steps rush by."""

import numpy as np
import pytest

from perceptron_app.plot.layers import crowd
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.tempo import Haste
from perceptron_app.theme import LIGHT
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.view import Layer
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron

PLACES = np.array([(u, v) for u in range(1, 13) for v in range(1, 11)], float)
LABELS = np.where(PLACES.sum(axis=1) + np.random.default_rng(0).normal(0, 2, len(PLACES)) > 12, 1, -1)


def show(lab, settings, labels=LABELS):
    board = fitted_board(Dataset(PLACES, labels), settings, {})
    lab.bench.load_board(board)
    lab.settle()
    lab.bench.look(layers=[each for each in board.view.layers if each.value in ("shading", "rings")])
    lab.bench.playback.step(40)
    lab.settle()


def rush(lab):
    for _ in range(4):
        lab.bench.playback.step()
    assert lab.bench.tempo.haste is Haste.STEPS


def strong_points(lab, labels=LABELS):
    image = lab.canvas.grab().toImage()
    colours = [image.pixelColor(lab.pixel(*place)).name().upper() for place in PLACES]
    return {index for index, colour in enumerate(colours) if colour == LIGHT.of_class(labels[index])}


def clear_of_line_and_halo(lab):
    """The points whose side is the same a little way all around them."""
    frame, boundary = lab.bench.frame, lab.canvas.figure.boundary
    around = [
        boundary.score(*(PLACES + shift).T) > 0 for shift in 0.2 * np.mgrid[-1:2, -1:2].reshape(2, -1).T
    ]
    return set(np.flatnonzero(np.ptp(np.array(around, int), axis=0) == 0).tolist()) - set(frame.lit_points)


@pytest.mark.parametrize("settings", [Perceptron(), KernelPerceptron(kernel="gaussian", sigma=4)])
@pytest.mark.parametrize("is_rushing", [False, True])
def test_just_the_mistakes_are_strong(lab, settings, is_rushing):
    show(lab, settings)
    if is_rushing:
        rush(lab)
        assert lab.canvas.figure.layers[0].draw is crowd.ground_by_side
    clear = clear_of_line_and_halo(lab)
    wrong = set(lab.bench.frame.mistakes.tolist()) & clear
    assert wrong and strong_points(lab) & clear == wrong


def test_under_a_margin_the_mistakes_are_not_read_off_the_sides(lab):
    show(lab, Perceptron(threshold=30))
    rush(lab)
    clear = clear_of_line_and_halo(lab)
    assert strong_points(lab) & clear == set(lab.bench.frame.mistakes.tolist()) & clear


def test_no_point_fades_once_none_is_wrong(lab):
    labels = np.where(PLACES[:, 0] > PLACES[:, 1] + 0.5, 1, -1)
    show(lab, Perceptron(), labels)
    lab.keys("End")
    assert strong_points(lab, labels) >= clear_of_line_and_halo(lab)


def is_crowd(lab):
    rings = next(each for each in lab.canvas.cache.layout.placed if each.layer.draw is crowd.mistakes)
    return rings.layer.arguments["markers"].is_crowd(rings.plotter)


def test_a_dense_cluster_is_a_crowd_at_every_step_until_it_is_magnified(lab):
    lab.preset("Iris, separable")
    for _ in range(4):
        lab.keys("Right")
        lab.canvas.grab()
        assert is_crowd(lab)
    lab.bench.look(bounds=(4.8, 1.2, 5.4, 1.7))
    lab.canvas.grab()
    assert not is_crowd(lab)


def test_a_crowd_stays_faded_while_a_point_is_being_tested(lab):
    show(lab, Perceptron())
    lab.bench.seek(lab.bench.board.cursor.but(in_two_beats=True, is_testing=True))
    lab.settle()
    assert lab.bench.frame.is_testing
    assert strong_points(lab) == set(lab.bench.frame.lit_points)


def test_the_count_stands_in_one_place_at_rest_and_in_a_rush(lab):
    show(lab, Perceptron())
    lab.bench.look(layers=(Layer.RINGS, Layer.READOUT))
    boxes = []
    for move in (lab.settle, lambda: rush(lab)):
        move()
        lab.canvas.grab()
        boxes.append(next(box for kind, box in lab.canvas.cache.layout.placed[-1].added if kind == "label"))
    assert boxes[0].topRight() == boxes[1].topRight()
    assert boxes[0].right() > 0.95 * lab.canvas.width()


def test_the_card_only_counts_while_steps_rush_and_works_the_step_at_rest(lab):
    show(lab, Perceptron())
    lab.bench.playback.set_speed(100)
    lab.bench.playback.toggle()
    lab.qtbot.waitUntil(lambda: "Update" in lab.words and "on the" not in lab.words)
    lab.bench.playback.pause()
    lab.settle()
    assert f"Update {lab.bench.frame.updates} " in lab.words
    assert "on the" in lab.words
