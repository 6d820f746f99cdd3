"""A network's drawn start: lines spread through the data, as small random weights often fail on XOR."""

from fractions import Fraction

import numpy as np

from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.numerals import MAX_MAGNITUDE, exact
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.data.dataset import Dataset, Floats

from .rule import Activation

_UNIT_STREAM, _OUTPUT_STREAM = 13, 14
_MOST_SAMPLED = 2_000
_SLOPE = 1.5
"""Of a tanh unit's score, for each standard deviation of the points."""
_FARTHEST = 1.0
"""From the points' mean to a line, in standard deviations."""
_LARGEST_OUTPUT_WEIGHT = 0.3


def centre_and_spread(dataset: Dataset) -> tuple[Floats, Floats]:
    """Of each feature, from a sample. A feature that never changes has the spread of the widest."""
    if not len(dataset):
        return np.zeros(dataset.features), np.ones(dataset.features)
    points = dataset.rows[:: len(dataset) // _MOST_SAMPLED + 1]
    spread = np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), 0)
    return points.mean(axis=0), np.where(spread > 1000 / MAX_MAGNITUDE, spread, max(spread.max(), 1))


def _directions(random: RandomStream, count: int, features: int) -> Floats:
    """Of length 1. Three or more in a plane go evenly round it. Two at right angles would rarely do XOR."""
    if features == 1:
        return np.resize([1.0, -1.0], (count, 1))
    if features == 2 and count > 2:
        angles = np.pi * (random.uniform(1, 0, 2) + np.arange(count) / count + np.arange(count) % 2)
        return np.column_stack([np.cos(angles), np.sin(angles)])
    ways = random.normal_pairs(count * features)[:, 0].reshape(count, features)
    return np.asarray(ways / np.linalg.norm(ways, axis=1, keepdims=True))


def drawn_units(dataset: Dataset, count: int, seed: int, activation: Activation) -> list[Weights]:
    """Their numbers are short, so that the first step is easy by hand."""
    random, (centre, spread) = RandomStream(seed, _UNIT_STREAM), centre_and_spread(dataset)
    slope = _SLOPE if activation is Activation.TANH else 2 * _SLOPE  # The logistic curve is half as steep.
    scales = slope / spread
    places = (2 - np.floor(np.log10(scales / np.sqrt(dataset.features)))).astype(int).tolist()
    rows = (_directions(random, count, dataset.features) * scales).tolist()
    units = []
    for row, offset in zip(rows, random.uniform(count, -_FARTHEST, _FARTHEST).tolist(), strict=True):
        w = list(map(round, row, places))
        b = float(np.clip(slope * offset - w @ centre, -MAX_MAGNITUDE, MAX_MAGNITUDE))
        units.append(Weights(tuple(map(exact, w)), exact(round(b, 2))))
    return units


def drawn_output_weights(count: int, seed: int) -> Vector:
    largest = 100 * _LARGEST_OUTPUT_WEIGHT
    hundredths = np.rint(RandomStream(seed, _OUTPUT_STREAM).uniform(count, -largest, largest))
    return tuple(Fraction(int(each), 100) for each in hundredths.tolist())
