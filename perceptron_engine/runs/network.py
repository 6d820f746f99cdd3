"""A network of one hidden layer and one output unit, its drawn start, and what a rule for it must give."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.numerals import MAX_MAGNITUDE, exact, rounded
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.data.boundary import Curve, StraightLine
from perceptron_engine.data.dataset import Dataset, Floats, Indices
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples, as_floats, labels_by_sign, mistakes_by_sign

from .model import Model, Part
from .rule import Activation, GradientRule, sigmoid

_BLOCK_VALUES = 500_000
_UNIT_STREAM, _OUTPUT_STREAM = 13, 14
_MOST_SAMPLED = 2_000
_SLOPE = 1.5
"""Of a tanh unit's score, for each standard deviation of the points."""
_FARTHEST = 1.0
"""From the points' mean to a line, in standard deviations."""
_LARGEST_OUTPUT_WEIGHT = 0.3


def activated(activation: Activation, scores: Any) -> Floats:
    """What a hidden unit puts out."""
    if activation is Activation.STEP:
        return np.asarray(scores > 0, np.float64)
    return np.asarray(np.tanh(scores)) if activation is Activation.TANH else sigmoid(scores)


def _written(row: Floats) -> Weights:
    *w, b = map(rounded, row.tolist())
    return Weights(tuple(w), b)


class Network:
    """It never changes. In each row of weights, the bias is last."""

    def __init__(self, hidden: Floats, output: Floats, activation: Activation) -> None:
        self.hidden, self.output, self.activation = hidden, output, activation

    @classmethod
    def of(cls, units: Sequence[Weights], output_unit: Weights, activation: Activation) -> "Network":
        """From exact weights, which it keeps."""
        network = cls(np.array([as_floats(unit) for unit in units]), as_floats(output_unit), activation)
        network.units, network.output_unit = list(units), output_unit
        return network

    @cached_property
    def units(self) -> list[Weights]:
        return [_written(row) for row in self.hidden]

    @cached_property
    def output_unit(self) -> Weights:
        return _written(self.output)

    @cached_property
    def _key(self) -> tuple[bytes, bytes, Activation]:
        return self.hidden.tobytes(), self.output.tobytes(), self.activation

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def hidden_scores(self, x: Floats) -> Floats:
        """Points × units, or one for each unit if `x` is one point."""
        return np.asarray(x @ self.hidden[:, :-1].T + self.hidden[:, -1])

    def hidden_outputs(self, x: Floats) -> Floats:
        return activated(self.activation, self.hidden_scores(x))

    def score_of(self, hidden_outputs: Floats) -> Floats:
        """The output unit's score, whose sign is the class."""
        return np.asarray(hidden_outputs @ self.output[:-1] + self.output[-1])

    def blocks(self, count: int) -> list[slice]:
        """Of this many points, so that the hidden outputs of one block take little memory."""
        size = _BLOCK_VALUES // len(self.hidden)
        return [slice(first, first + size) for first in range(0, max(count, 1), size)]

    def scores(self, x: Floats) -> Floats:
        return np.concatenate([self.score_of(self.hidden_outputs(x[rows])) for rows in self.blocks(len(x))])

    def unit_lines(self, plane: Plane) -> list[StraightLine]:
        """Where each hidden unit's score is 0."""
        return [StraightLine(c, u, v) for u, v, c in plane.restrict_rows(self.hidden).tolist()]

    def on_plane(self, plane: Plane) -> "Network":
        """The same network as a function of the two places (u, v) alone."""
        return Network(plane.restrict_rows(self.hidden), self.output, self.activation)

    def boundary(self, plane: Plane) -> Curve:
        flat = self.on_plane(plane)

        def score(u: Floats, v: Floats) -> Floats:
            places = np.stack(np.broadcast_arrays(u, v), axis=-1)
            return flat.scores(places.reshape(-1, 2)).reshape(places.shape[:-1])

        return Curve(score)


class NetworkModel(Model[Network]):
    def scores(self, samples: Samples) -> Floats:
        return self.weights.scores(samples.x)

    def _signs(self, samples: Samples) -> Indices:
        return np.asarray(np.sign(self.scores(samples)), np.int8)

    def mistakes(self, samples: Samples) -> Indices:
        return np.flatnonzero(mistakes_by_sign(self._signs(samples) * samples.y, samples.y, self.tie))

    def predict(self, samples: Samples) -> Indices:
        return labels_by_sign(self._signs(samples), self.tie)

    def rounded_weights(self) -> Floats:
        """The output unit's."""
        return self.weights.output

    def parameters(self) -> list[Part]:
        return [Part(self.weights.output_unit._asdict(), hidden=self.weights.units)]


class Trace(NamedTuple):
    """Points on their way forward and back. Each array has a row for each point."""

    hidden: Floats
    """The hidden units' outputs, h."""
    score: Floats
    output: Floats
    target: Floats
    delta: Floats
    hidden_deltas: Floats


class NetworkRule(GradientRule):
    """Its `error` is the output unit's δ."""

    @abstractmethod
    def start(self, samples: Samples) -> Network: ...

    @abstractmethod
    def trace(self, network: Network, x: Floats, y: Indices) -> Trace: ...

    @abstractmethod
    def corrected(self, network: Network, x: Floats, y: Indices, eta: float) -> Network:
        """After one update, which adds up the steps of all these points."""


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
