"""Where the hidden units send the points, and the plane's grid."""

import math
from functools import lru_cache

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.plot.layers.crowd import MOST_RINGED
from perceptron_app.plot.solid.projection import joined
from perceptron_app.plot.viewport import round_step
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.rule import Activation

GRID_OPACITY = 0.6
_MOST_CELLS, _NODES = 11, 33
"""Across the points, and along each line of the grid."""
_PILE_REACH, _SATURATED = 0.06, 0.01
"""Shares of an output's range."""


def least_output(network: Network) -> int:
    """The greatest is 1."""
    return -1 if network.activation is Activation.TANH else 0


def piled_outputs(network: Network, x: Floats) -> Floats:
    """Points that would hide each other share one place, so that they are counted. None changes sides.

    In a crowd, they pile up only where the units are saturated.
    """
    outputs, low = network.hidden_outputs(x), least_output(network)
    sides = np.sign(network.score_of(outputs))
    if len(outputs) > MOST_RINGED:
        ends = np.where(outputs > (low + 1) / 2, 1, low)
        piled = np.where(np.abs(outputs - ends) < _SATURATED * (1 - low), ends, outputs)
        return np.where((np.sign(network.score_of(piled)) == sides)[:, None], piled, outputs)
    is_near = np.linalg.norm(outputs - outputs[:, None], axis=2) < _PILE_REACH * (1 - low)
    is_near &= sides == sides[:, None]
    is_left, neighbours = np.ones(len(outputs), bool), is_near.sum(axis=1)
    for first in np.argsort(-neighbours, kind="stable")[: np.count_nonzero(neighbours > 1)].tolist():
        if is_left[first]:
            pile = is_near[first] & is_left
            outputs[pile], is_left[pile] = outputs[pile].mean(axis=0), False
    return outputs


def _rules(values: Floats) -> Floats:
    """Round numbers that span these values."""
    low, high = float(values.min()), float(values.max())
    step = round_step((high - low or abs(high) or 1) / _MOST_CELLS)
    return np.arange(math.floor(low / step), math.ceil(high / step) + 1, dtype=float) * step


@lru_cache(maxsize=1)
def _flat_grid(plane: Plane) -> Floats:
    """Paths over the points. A single feature has just its number line."""
    rules = [_rules(plane.points[:, axis]) for axis in range(len(plane.axes))]
    along = [np.linspace(each[0], each[-1], _NODES) for each in rules]
    if len(rules) == 1:
        return np.linspace(rules[0][0], rules[0][-1], 4 * _NODES).reshape(1, -1, 1)
    level = np.stack(np.meshgrid(along[0], rules[1]), axis=-1)
    upright = np.stack(np.meshgrid(rules[0], along[1], indexing="ij"), axis=-1)
    return np.concatenate([level, upright])[:, :, np.argsort(plane.axes)]


def bending_note(samples: Samples) -> str:
    if samples.dataset.features == 1:
        return tr("The units bend the number line.")
    return tr("The units bend the plane’s grid.")


def bent_grid(network: Network, plane: Plane) -> Floats:
    """As segments. None where steps send every place to a corner, or where the points lie off the plane."""
    fits = len(plane.dataset) and plane.dataset.features == network.hidden.shape[1] - 1
    if network.activation is Activation.STEP or plane.is_slice or not fits:
        return np.empty((0, 2, len(network.hidden)))
    return joined(network.hidden_outputs(_flat_grid(plane)))
