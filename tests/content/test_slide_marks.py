"""What a slide's words name, its picture marks."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QSizeF

from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.lessons.slides.layout import column_of, layout_of, slide_words
from perceptron_app.features.lessons.slides.pictures import slide_pictures
from perceptron_app.features.moons.figures import farthest_point
from perceptron_app.features.train import proof_marks
from perceptron_app.plot.figure import FigureLayout
from perceptron_app.plot.layers import crowd
from perceptron_app.plot.plotter import Device
from perceptron_app.state.results import ComputedResults
from perceptron_app.theme import Style
from perceptron_engine.lessons.scenes import Shown
from perceptron_engine.moons.experiment import run_moons
from scenes import scene_in


def marks_of(state):
    figure = slide_pictures(Shown(plot=True), ComputedResults(state)).plots[0].exhibits[0].figure
    return {layer.draw for layer in figure.layers}


def test_the_widest_separator_marks_support_vectors_and_no_hull_points(qapp):
    scene = scene_in("beyond", "The widest separator")
    marks = marks_of(scene.states[-1])
    assert proof_marks.support_vectors in marks
    assert proof_marks.closest_pair not in marks


@pytest.mark.parametrize("size", [(450, 450), (620, 600)])
@pytest.mark.parametrize("lesson", ["li-hang", "haykin", "beyond"])
def test_words_about_rings_have_rings(qapp, lesson, size):
    checked = 0
    for scene in shipped_lesson(lesson).scenes:
        words = " ".join(beat.text.get("en", "") for beat in scene.beats)
        for state in scene.states if re.search("ringed|Rings mark", words) else ():
            figure = (
                slide_pictures(Shown(plot=True, card=True), ComputedResults(state))
                .plots[0]
                .exhibits[0]
                .figure
            )
            for placed in FigureLayout(
                figure, figure.viewport(*size), Style(scale=1.25), Device(True, 1)
            ).placed:
                if placed.layer.draw is crowd.mistakes:
                    assert not placed.layer.arguments["markers"].is_crowd(placed.plotter), scene.title
                    checked += 1
    assert checked


def test_the_point_in_both_hulls_has_its_letter(qapp):
    scene = scene_in("li-hang", "Exercise 2.3: if the hulls meet, no line works")
    assert proof_marks.name_common_point in marks_of(scene.states[-1])


def test_the_farthest_point_is_marked_only_once_the_class_has_guessed(qapp):
    scene = scene_in("haykin", "Puzzle: how large is β?")
    assert farthest_point not in marks_of(scene.state)
    assert farthest_point in marks_of(scene.states[-1])
    inputs = run_moons(scene.state.moons.setup).trace.samples.dataset.points
    assert inputs[np.argmax((inputs**2).sum(axis=1))].round().tolist() == [23, -2]


def test_a_definition_stays_on_the_slide_that_uses_it(qapp):
    layout = layout_of(QSizeF(1280, 720), has_picture=True)
    for title in ("The Gaussian kernel", "Adaline: aim the score at the label"):
        scene = scene_in("beyond", title)
        for place in places(scene, ComputedResults(scene.state)):
            words = slide_words(scene, place, None)
            assert len(column_of(words, layout).texts) == len(words.texts)
