"""Data sets to start from: random ones by name and seed, and truth tables."""

from collections.abc import Callable
from enum import StrEnum
from itertools import product

import numpy as np

from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.repeats.plan import Drawn
from perceptron_engine.repeats.square import Square, draw_square

_SHAPE_STREAM = 3
INPUT_COUNTS = (2, 3, 4)
_Classes = tuple[Floats, Floats]
"""The positive points, and the negative."""


class Shape(StrEnum):
    WIDE_MARGIN = "wide-margin"
    NARROW_MARGIN = "narrow-margin"
    CLOUDS = "clouds"
    OUTLIER = "outlier"
    RING = "ring"
    SPIRAL = "spiral"
    MOONS_APART = "moons-apart"
    MOONS_OVERLAPPING = "moons-overlapping"
    CALTECH = "caltech"


class Recipe(Record, frozen=True, omit_defaults=True):
    """A shape and a seed, which always draw the same points."""

    shape: Shape
    seed: int
    points: int = 10
    """How many, in Caltech's experiment. Each other shape has its own number."""

    def __post_init__(self) -> None:
        Square(self.points)  # It refuses a number that it cannot draw.

    def draw(self) -> Dataset:
        return self.drawn(self.seed).dataset

    def drawn(self, seed: int) -> Drawn:
        if self.shape is Shape.CALTECH:
            return draw_square(self.points, seed)
        if self.shape in _MOON_DISTANCES:
            return MoonSetup(distance=_MOON_DISTANCES[self.shape]).drawn(seed)
        positive, negative = _DRAWERS[self.shape](RandomStream(seed, _SHAPE_STREAM))
        # The classes alternate, so that a cyclic run meets both from the start.
        points = np.stack([positive, negative], axis=1).reshape(-1, 2)
        return Drawn(Dataset.of(points.round(1) + 0.0, np.tile([1, -1], len(positive))))


def _across_a_gap(random: RandomStream, gap: float, count: int) -> _Classes:
    angle = random.uniform(1, 0.3, 1.3)[0]
    across, along = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])

    def side(sign: int) -> Floats:
        depth, spread = random.uniform(count, 0, 2), random.uniform(count, -3, 3)
        depth[:2], spread[:2] = 0, (-2 * sign, 2.5 * sign)  # Two points on each edge fix the gap.
        points: Floats = np.outer(1.5 + sign * (gap / 2 + depth), across) + np.outer(spread, along)
        return points[::-1]

    return side(1), side(-1)


def _clouds(random: RandomStream) -> _Classes:
    return random.normal_pairs(30) + 0.7, random.normal_pairs(30) - 0.7


def _outlier(random: RandomStream) -> _Classes:
    positive, negative = _across_a_gap(random, 2, 12)
    negative[-1] = positive.mean(axis=0)
    return positive, negative


def _ring(random: RandomStream) -> _Classes:
    def circle(inner: float, outer: float) -> Floats:
        angle = (np.arange(20) * 7 % 20 + random.uniform(20)) * np.pi / 10
        radius = random.uniform(20, inner, outer)
        return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])

    return circle(0.3, 1.3), circle(2.2, 3)


def _spiral(random: RandomStream) -> _Classes:
    """Two arms of one and a half turns, which are the same but for half a turn."""

    def arm(sign: int) -> Floats:
        along = (np.arange(100) * 37 % 100 + random.uniform(100)) / 100
        angle, radius = 3 * np.pi * along, sign * (0.4 + 2.8 * along + random.uniform(100, -0.08, 0.08))
        return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])

    return arm(1), arm(-1)


_DRAWERS: dict[Shape, Callable[[RandomStream], _Classes]] = {
    Shape.WIDE_MARGIN: lambda random: _across_a_gap(random, 2.5, 12),
    Shape.NARROW_MARGIN: lambda random: _across_a_gap(random, 0.25, 12),
    Shape.CLOUDS: _clouds,
    Shape.OUTLIER: _outlier,
    Shape.RING: _ring,
    Shape.SPIRAL: _spiral,
}
_MOON_DISTANCES = {Shape.MOONS_APART: 1.0, Shape.MOONS_OVERLAPPING: -4.0}


def truth_table(inputs: int) -> Dataset:
    """Rows of 0 and 1 in counting order, labelled as AND."""
    rows = list(product((0, 1), repeat=inputs))
    return Dataset.of(rows, [1 if all(row) else -1 for row in rows])
