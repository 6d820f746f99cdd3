from fractions import Fraction

import numpy as np
import pytest

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.run import Stop
from perceptron_engine.teaching.by_hand import first_units, flattened

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])


def converges(dataset, axes=(0, 1)):
    settings = Perceptron(lift="hidden", hidden=flattened(first_units(dataset, axes)))
    return train(dataset, settings).stop is Stop.CONVERGED


@pytest.mark.parametrize("table", range(1, 15))
@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 0), (2, -1), ((1000, 0.01), (5000, 3)), (1e-20, 0), (1e30, 0)]
)
def test_they_solve_every_truth_table_at_any_scale(table, scale, shift):
    labels = np.array([1 if table >> row & 1 else -1 for row in range(4)])
    assert converges(Dataset(CORNERS * scale + shift, labels))


def test_on_xor_they_are_the_books_or_and_and():
    units = first_units(Dataset(CORNERS, np.array([-1, 1, 1, -1])), (0, 1))
    assert units == [((1, 1), Fraction(-1, 2)), ((1, 1), Fraction(-3, 2))]


def test_they_cut_out_a_middle_class_on_a_line():
    assert converges(Dataset(np.arange(7.0)[:, None], np.array([-1, 1, 1, -1, -1, -1, -1])), (0,))


def test_they_use_only_the_axes_in_view():
    dataset = Dataset(np.insert(CORNERS, 1, [5, 1, 2, 9], axis=1), np.array([-1, 1, 1, -1]))
    assert [unit.w[1] for unit in first_units(dataset, (2, 0))] == [0, 0]
    assert converges(dataset, (2, 0))


@pytest.mark.parametrize("rows", [[], [[1, 1]], [[1, 1], [1, 1]]])
def test_there_are_two_also_with_nothing_to_part(rows):
    dataset = Dataset.of(rows, [1, -1][: len(rows)]) if rows else Dataset.empty()
    assert len(first_units(dataset, (0, 1))) == 2
