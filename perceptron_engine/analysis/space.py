"""The points with their separating plane in three dimensions, and a run seen among the weights."""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.data.plane import Bounds
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.frame import Frame
from perceptron_engine.runs.settings import Settings

from .geometry import Box, Face, box_around, cut, heights, solid
from .separability import Separable

MOST_SHOWN = 600
_MESH = 28

_MOST_CUTS = 200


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


def weight_axes(frame: Frame, axes: tuple[int, int]) -> list[int]:
    """Columns of (w, b): those of the canvas's two features, or w and b for a single feature."""
    return [0, frame.samples.features] if frame.samples.dataset.features == 1 else list(axes)


def constraints(frame: Frame, axes: list[int]) -> Floats:
    """A row (c, p, q) for each point, which is correct where c + p·u + q·v > 0.

    u and v are the weights on `axes`. The other weights keep their values.
    """
    samples, others = frame.samples, as_floats(frame.weights)
    others[axes] = 0
    inputs = [samples.x[:, axis] if axis < samples.features else frame.settings.has_bias for axis in axes]
    rest = (samples.x @ others[:-1] + others[-1]) * samples.y - float(frame.settings.threshold)
    return np.array([rest, inputs[0] * samples.y, inputs[1] * samples.y]).T


def solution_region(rows: Floats, bounds: Bounds) -> Floats:
    """The corners of the part of `bounds` where every constraint holds."""
    left, bottom, right, top = bounds
    polygon = np.array([(1, left, bottom), (1, right, bottom), (1, right, top), (1, left, top)], float)
    if ((rows[:, 0] <= 0) & (rows[:, 1] == 0) & (rows[:, 2] == 0)).any():
        return polygon[:0, 1:]
    settled: set[bytes] = set()
    for _ in range(_MOST_CUTS):
        corner = next((corner for corner in polygon if corner.tobytes() not in settled), None)
        if corner is None:
            break
        worst = rows[(rows @ corner).argmin()]
        if worst @ corner < -1e-9 * (np.abs(worst) @ np.abs(corner)):
            polygon = cut(polygon, polygon @ worst)
        settled.add(corner.tobytes())
    # Constraints that meet only along an edge or at a point leave no room for a strict solution.
    centre = polygon.mean(axis=0) if len(polygon) else None
    is_open = centre is not None and (rows @ centre).min() > 1e-12 * np.abs(rows[0] * polygon).max()
    return polygon[:, 1:] if is_open else polygon[:0, 1:]


def has_three_parameters(features: int, settings: Settings) -> bool:
    return features + settings.bias == 3


def half_spaces(samples: Samples, settings: Settings, indices: slice = slice(None)) -> Floats:
    """For three parameters p: a row (n, c) for each point, which is correct where n·p + c > 0."""
    x, y = samples.x[indices], samples.y[indices]
    rows = np.ones((len(y), 4))
    rows[:, : samples.features] = x
    rows *= y[:, None]
    rows[:, 3] = y * float(settings.fixed_bias or 0) - float(settings.threshold)
    return rows


def solution_cone(
    samples: Samples, settings: Settings, box: Box, progress: Progress = unwatched
) -> list[Face]:
    """The faces of the part of `box` where three parameters get every point right."""
    return solid(half_spaces(samples, settings), box, progress)
