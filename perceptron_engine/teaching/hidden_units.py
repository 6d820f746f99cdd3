"""Hidden units to start from, drawn at random, or changed by hand."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from perceptron_engine.base.linear import Vector, Weights, dot
from perceptron_engine.base.numerals import exact, require_range
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.features import MAX_UNITS
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import MAX_SEED

_UNIT_STREAM = 12
_MOST_SAMPLED = 2_000


def flattened(units: Sequence[Weights]) -> Vector:
    return tuple(value for w, b in units for value in (*w, b))


def flipped(unit: Weights) -> Weights:
    """The same line, firing on its other side."""
    return Weights(tuple(-value for value in unit.w), -unit.b)


def with_units(settings: Learner, units: Sequence[Weights], seed: int | None = None) -> Learner:
    """Start weights stay only if there is still one for each unit."""
    w0 = settings.w0 if len(settings.w0) == len(units) else ()
    return settings.but(hidden=flattened(units), hidden_seed=seed, w0=w0)


def _sample(dataset: Dataset) -> Floats:
    """Enough points to show where the data lies. With none, the unit cube stands in."""
    if not len(dataset):
        return np.array([[0.0], [1.0]]).repeat(dataset.features, axis=1)
    return dataset.rows[:: len(dataset) // _MOST_SAMPLED + 1]


def first_units(dataset: Dataset, axes: tuple[int, ...]) -> list[Weights]:
    """One across each axis, off centre to keep clear of the other axis. A single axis is cut in thirds."""
    points = _sample(dataset)
    cuts = [(axis, 0.7) for axis in axes] if len(axes) == 2 else [(axes[0], 1 / 3), (axes[0], 2 / 3)]
    units = []
    for axis, share in cuts:
        low, spread = float(points[:, axis].min()), float(np.ptp(points[:, axis]))
        threshold = round(low + share * spread, 1 - math.floor(math.log10(spread or 1)))
        w = tuple(Fraction(feature == axis) for feature in range(dataset.features))
        units.append(Weights(w, -exact(threshold)))
    return units


def random_units(dataset: Dataset, count: int, seed: int) -> list[Weights]:
    """Each faces a random way, and passes between two random points. A larger count only adds units."""
    require_range("units", count, 1, MAX_UNITS)
    require_range("seed", seed, 0, MAX_SEED)
    points, random = _sample(dataset), RandomStream(seed, _UNIT_STREAM)
    spreads = np.ptp(points, axis=0)
    spreads[spreads == 0] = 1
    units = []
    for _ in range(count):
        first, second, share = random.uniform(3).tolist()
        start, end = points[int(first * len(points))], points[int(second * len(points))]
        through = start + share * (end - start)
        way = random.normal_pairs(dataset.features)[:, 0]
        # Scores then span about 10 over the data, so that two decimals place the line well.
        w = tuple(Fraction(f"{value:.2g}") for value in (10 * way / np.linalg.norm(way) / spreads).tolist())
        units.append(Weights(w, -round(dot(w, tuple(map(Fraction, through.tolist()))), 2)))
    return units
