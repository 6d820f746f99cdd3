"""The points and their separating plane in three dimensions."""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.data.samples import Samples, as_floats

from .geometry import Box, box_around, heights
from .separability import Separable

MOST_SHOWN = 600
_MESH = 28


class Upright(Enum):
    """What the third axis holds."""

    FEATURE = auto()
    LIFT = auto()
    """A feature made from the other two."""
    BIAS = auto()
    """The constant input 1."""


def upright_of(features: FeatureMap, bias: bool) -> Upright | None:
    """None where three dimensions would show nothing true."""
    if features.count == 2:
        return Upright.BIAS if bias and not features.pairs else None
    if features.count == 3:
        return Upright.LIFT if features.pairs else Upright.FEATURE
    return Upright.FEATURE if features.count > 3 and features.is_plain else None


class Space:
    """With more than three features: those on `axes` and the next one, sliced at the others' means."""

    def __init__(self, samples: Samples, upright: Upright, axes: tuple[int, int]) -> None:
        self.samples, self.upright = samples, upright
        self.columns = list(range(samples.features))
        if samples.features > 3:
            self.columns = [*axes, next(column for column in self.columns if column not in axes)]

    def places(self, indices: Indices | slice, raised: float = 1) -> Floats:
        chosen = self.samples.x[indices]
        places = np.ones((len(chosen), 3))
        places[:, : len(self.columns)] = chosen[:, self.columns]
        if self.upright is Upright.LIFT:
            places[:, 2] *= raised
        return places

    def exactly(self, index: int) -> Vector:
        row = self.samples.row(index)
        chosen = tuple(row[column] for column in self.columns)
        return (*chosen, type(row[0])(1)) if self.upright is Upright.BIAS else chosen

    @cached_property
    def shown(self) -> Indices:
        """Every point, or a fixed sample in which a rare class still appears."""
        y = self.samples.y
        if len(y) <= MOST_SHOWN:
            return np.arange(len(y))
        random, parts = np.random.default_rng(0), []
        for label in (1, -1):
            members = np.flatnonzero(y == label)
            count = max(min(20, len(members)), round(MOST_SHOWN * len(members) / len(y)))
            parts.append(random.choice(members, count, replace=False))
        return np.sort(np.concatenate(parts))

    @cached_property
    def extent(self) -> Floats:
        """The least and the greatest of each coordinate."""
        extent = np.ones((2, 3))
        for axis, column in enumerate(self.columns):
            extent[:, axis] = self.samples.x[:, column].min(), self.samples.x[:, column].max()
        return extent

    @cached_property
    def _rest(self) -> Floats:
        """The means of the features that are not shown, and 0 for those that are."""
        means = np.asarray(self.samples.x.mean(axis=0))
        means[self.columns] = 0
        return means

    def box(self, to_scale: bool = False) -> Box:
        """Room for every point. With `to_scale`, the bias is never stretched, however large the others."""
        low, high = self.extent
        if self.upright is Upright.BIAS:
            places = np.array([low, high, (0, 0, 0)])
            width = float(np.ptp(places[:, :2], axis=0).max())
            if not (to_scale or 0.2 < width < 12):
                return box_around(np.vstack([places, (0, 0, 1.6)]), 0.12, 1)
            return box_around(np.vstack([places, (0, 0, min(2, width))]), 0.12, np.inf)
        if self.upright is Upright.LIFT:
            box = box_around(np.array([low, high, (*low[:2], 0)]), 0.04, 1.6)
            spare = (high - low) * (0.16, 0.16, 0) if len(self.samples) <= 12 else 0
            return Box(box.low - spare, box.high + spare, box.is_to_scale)
        return box_around(self.extent, 0.1 if len(self.samples) <= 40 else 0.01, 3)

    def plane(self, weights: Weights) -> Floats:
        """The row (n, c) with n·p + c equal to the score at each place p."""
        floats = as_floats(weights)
        if self.upright is Upright.BIAS:
            return np.append(floats, 0)
        return np.append(floats[self.columns], floats[-1] + floats[:-1] @ self._rest)

    def lifted(self, floor: Floats, raised: float = 1) -> Floats:
        """Places on the floor, of any shape, carried up to the lifted surface."""
        rows = floor.reshape(-1, 2)
        return np.hstack([rows, raised * self.samples.map.products(rows)]).reshape(*floor.shape[:-1], 3)

    @cached_property
    def surface(self) -> Floats:
        """The lifted surface as triangles."""
        box = self.box()
        across, up = (np.linspace(box.low[axis], box.high[axis], _MESH) for axis in (0, 1))
        nodes = self.lifted(np.stack(np.meshgrid(across, up), axis=-1))
        halves = [
            np.stack([nodes[:-1, :-1], middle, nodes[1:, 1:]], axis=2)
            for middle in (nodes[1:, :-1], nodes[:-1, 1:])
        ]
        return np.concatenate(halves).reshape(-1, 3, 3)


class Measures(NamedTuple):
    """Where Novikoff's R and γ lie."""

    plane: Floats
    """The best separator, with a unit normal."""
    farthest: int
    """The point at distance R from the origin."""
    nearest: list[int]
    """Up to one point of each class at distance γ from the plane."""
    feet: Floats
    """Where their perpendiculars meet it."""


def measures(space: Space, verdict: Separable) -> Measures:
    """For a space whose three axes are all the parameters."""
    w, b = verdict.best
    size = max(map(abs, (*w, b)))  # A very narrow margin has weights too large for floats.
    plane = space.plane(Weights(tuple(value / size for value in w), b / size))
    plane /= np.linalg.norm(plane[:3])
    places, y = space.places(slice(None)), space.samples.y
    distances = heights(plane, places)
    margins = distances * y
    closest = [int(np.where(y == label, margins, np.inf).argmin()) for label in (1, -1)]
    least = margins.min()
    nearest = [index for index in closest if margins[index] <= least + 1e-9 * abs(least)]
    feet = places[nearest] - np.outer(distances[nearest], plane[:3])
    return Measures(plane, int(np.einsum("ij,ij->i", places, places).argmax()), nearest, feet)
