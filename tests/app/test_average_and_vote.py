"""The averaged and the voted perceptron in the window."""

import numpy as np

from perceptron_app.features.train.figures.other_lines import reading_lines
from perceptron_app.state.readings import shown_readings
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.rules.perceptron import Perceptron

HOMEWORK = Dataset.of([[2, 5], [3, 1], [9, 6], [12, 5]], [1, -1, 1, -1])


def set_up(lab, points, **settings):
    lab.bench.edit_board(lab.bench.board.with_points(points).but(settings=Perceptron(**settings)))
    lab.settle()


def readings(lab):
    shown_readings(lab.bench)
    lab.settle()
    return shown_readings(lab.bench)


def test_the_average_is_written_out_and_follows_the_cursor(open_lab):
    lab = open_lab()
    assert "Averaged" not in lab.words
    set_up(lab, HOMEWORK, passes=100, average=True, vote=True)
    lab.keys("End")
    assert "382×(−9, 18)] / 400 = (−9.0525, 17.5825)" in lab.words
    assert "votes 1 2 1 2 1 1 2 1 3 1 3 382" in lab.words
    lab.keys("Home", "Right", "Right")
    assert "[1×(2, 5) + 1×(−1, 4)] / 2 = (0.5, 4.5)" in lab.words


def test_the_boundaries_are_the_averaged_line_and_the_majority(open_lab):
    lab = open_lab()
    set_up(lab, HOMEWORK, passes=100, average=True, vote=True)
    lab.keys("End")
    average, vote = found = readings(lab)
    for reading, (*w, b) in ((average, (-9.0525, 17.5825, 1.9425)), (vote, (-9, 18, 2))):
        assert np.abs(np.concatenate(reading.borders) @ w + b).max() < 0.05
    assert "Voted: 0 wrong" in reading_lines(lab.bench.board.settings, found)
