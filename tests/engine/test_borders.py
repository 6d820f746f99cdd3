"""Boundaries traced from a classifier's answers."""

import numpy as np

from perceptron_engine.runs.borders import borders

BOUNDS = (-2, -2, 2, 2)


def test_a_border_lies_on_the_change_of_answer():
    (chain,) = borders(lambda places: np.where(np.hypot(*places.T) < 1, 1, -1), BOUNDS)
    assert np.abs(np.hypot(*chain.T) - 1).max() < 0.001


def test_each_border_between_three_classes_comes_once():
    chains = borders(lambda places: np.digitize(places[:, 0], [-1, 1]), BOUNDS)
    assert sorted(round(chain[:, 0].mean(), 2) for chain in chains) == [-1, 1]


def test_one_answer_has_no_border():
    assert borders(lambda places: np.ones(len(places), int), BOUNDS) == []
