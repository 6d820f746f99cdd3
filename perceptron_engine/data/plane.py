"""The two features on screen: the score as a function of just those, and the points with their piles."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .boundary import Boundary, Curve, Steps, StraightLine, Switches
from .dataset import Dataset, Floats, Indices, Mask
from .features import FeatureMap

MOST_STRETCH = 1e12

Bounds = tuple[float, float, float, float]
"""Left, bottom, right, top."""

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Plane:
    """A slice through the data's space. The features not shown are held at their rounded means."""

    def __init__(self, dataset: Dataset, axes: tuple[int, int]) -> None:
        self.dataset = dataset
        self.axes = axes[: min(2, dataset.features)]
        self.is_slice = dataset.features > 2
        self._last_switches: tuple[FeatureMap, Switches] | None = None
        self._beside: Plane | None = None

    def beside(self, others: Dataset) -> "Plane":
        """Other points, such as the test points, on the same axes."""
        last = self._beside
        if last is None or last.dataset is not others:
            last = self._beside = Plane(others, (self.axes[0], self.axes[-1]))
        return last

    @cached_property
    def points(self) -> Floats:
        """Where each point is drawn. A single feature lies along the horizontal axis."""
        if self.axes == (0, 1) and not self.is_slice:
            return self.dataset.points
        shown = np.zeros((len(self.dataset), 2))
        shown[:, : len(self.axes)] = self.dataset.rows.columns(self.axes)
        return shown

    @cached_property
    def held(self) -> Floats:
        """The slice's origin."""
        origin = np.zeros(self.dataset.features)
        if self.is_slice and len(self.dataset):
            origin[:] = [float(f"{mean:.3g}") for mean in self.dataset.rows.means.tolist()]
            origin[list(self.axes)] = 0
        return origin

    def project(self, points: Floats) -> Floats:
        shown = np.zeros((len(points), 2))
        shown[:, : len(self.axes)] = points[:, list(self.axes)]
        return shown

    def embed(self, u: float, v: float) -> Floats:
        """The full point at (u, v), with its other features from the slice."""
        point = self.held.copy()
        point[list(self.axes)] = (u, v)[: len(self.axes)]
        return point

    def restrict_linear(self, w: Floats, b: float) -> StraightLine:
        """The boundary of the score w·x + b on this plane."""
        v_weight = float(w[self.axes[1]]) if len(self.axes) > 1 else 0.0
        return StraightLine(
            float(w @ self.held + b if self.is_slice else b), float(w[self.axes[0]]), v_weight
        )

    def restrict_rows(self, rows: Floats) -> Floats:
        """`restrict_linear` for many scores. Each row has its bias last, before and after."""
        constants = rows[:, :-1] @ self.held + rows[:, -1]
        return np.column_stack([self.project(rows), constants])

    def restrict(self, weights: Floats, feature_map: FeatureMap) -> Boundary:
        """The boundary on this plane. `weights` are those of the mapped features, and then the bias."""
        if feature_map.is_hidden:
            return Steps.of(self._switches(feature_map), weights[:-1], float(weights[-1]))
        features, pairs = self.dataset.features, feature_map.pairs
        line = self.restrict_linear(weights[:features], weights[-1])
        if not pairs:
            return line
        # Each feature is a combination of (1, u, v), so the products are a quadratic form in those.
        basis = np.zeros((features, 3))
        basis[:, 0] = self.held
        for column, axis in enumerate(self.axes, 1):
            basis[axis, column] = 1
        left, right = np.array(pairs).T
        form = (basis[left].T * weights[features:-1]) @ basis[right]
        form += np.tril(form, -1).T
        constant, u_weight, v_weight, uu, uv, vv = form[np.triu_indices(3)].tolist()
        line = StraightLine(line.constant + constant, line.u_weight + u_weight, line.v_weight + v_weight)
        if uu == uv == vv == 0:
            return line
        return Curve(lambda u, v: line.score(u, v) + (uu * u + uv * v) * u + vv * v * v)

    def unit_lines(self, feature_map: FeatureMap) -> list[StraightLine]:
        """Where each hidden unit switches."""
        return self._switches(feature_map).lines

    def _switches(self, feature_map: FeatureMap) -> Switches:
        last = self._last_switches
        if last is None or last[0] != feature_map:
            lines = [self.restrict_linear(np.array(w, float), float(b)) for w, b in feature_map.units]
            last = self._last_switches = (feature_map, Switches(lines))
        return last[1]


def even_stretch(points: Floats) -> float:
    """The stretch at which the points spread as far across as up."""
    across, up = (float(np.ptp(points[:, axis])) if len(points) else 0 for axis in (0, 1))
    return float(f"{min(max(up / across, 1 / MOST_STRETCH), MOST_STRETCH):.3g}") if across and up else 1


def stretch_for(points: Floats) -> float:
    """Equal scales, unless they would squeeze the points into a strip, as they do ages against incomes."""
    stretch = even_stretch(points)
    return 1 if 1 / 3 <= stretch <= 3 else stretch


def bounds_around(points: Floats, margin: float = 0.16, stretch: float = 1) -> Bounds:
    """A view of these points, with the origin too if it is near."""
    if not len(points):
        return -2, -2, 6, 6
    low = np.array([points[:, 0].min() * stretch, points[:, 1].min()])
    high = np.array([points[:, 0].max() * stretch, points[:, 1].max()])
    size = float((high - low).max())
    if np.maximum(low, -high).max() <= (size / 2 or np.inf):
        low, high = np.minimum(low, 0), np.maximum(high, 0)
    if (high > low).any():
        # Views narrower than this could not tell neighbouring floats apart.
        size = max(float((high - low).max()), 1e-9 * float(np.abs(high).max()), 1e-100)
    else:
        size = 8
    pad = size * margin
    if len(points) <= 12:  # Room for their names.
        pad *= 1.7
    elif len(points) > 200:
        pad *= 0.5
    (left, bottom), (right, top) = (low - pad).tolist(), (high + pad).tolist()
    return left / stretch, bottom, right / stretch, top


class Scatter:
    """Arrays by pile and class have a column for each of `column_classes`."""

    def __init__(
        self, points: Floats, labels: Indices, class_count: int = 2, plane: Plane | None = None
    ) -> None:
        self.plane = plane
        """The slice that the points were projected on, if any."""
        self.points, self.labels, self.class_count = points, labels, class_count
        self.has_several_classes = class_count > 2
        self.column_classes = tuple(range(class_count)) if self.has_several_classes else (1, 0)
        self.pile_of, members = piles_on(plane) if plane and points is plane.points else _find_piles(points)
        self.places = points[members]
        """Where each pile is."""
        self.counts = self.count(np.flatnonzero(self.pile_of >= 0))
        self.is_mixed: Mask = np.asarray(np.count_nonzero(self.counts, axis=1) > 1)
        self.marker_count = len(points) - int(self.counts.sum()) + len(self.places)

    def count(self, indices: Indices) -> Indices:
        """How many of these points lie in each pile, by class."""
        piles = self.pile_of[indices]
        piled = piles >= 0
        labels, columns = self.labels[indices[piled]], self.class_count
        cells = columns * piles[piled] + (labels if self.has_several_classes else labels > 0)
        return np.bincount(cells, minlength=columns * len(self.places)).reshape(-1, columns)

    @cached_property
    def classes(self) -> Indices:
        """Each point's class number."""
        return self.labels if self.has_several_classes else (self.labels < 0).astype(np.int8)

    def alone(self, indices: Indices) -> Indices:
        """Those of these points that are in no pile."""
        return indices[self.pile_of[indices] < 0] if len(self.places) else indices

    @cached_property
    def singles(self) -> Indices:
        return np.flatnonzero(self.pile_of < 0)

    def splits_a_pile(self, indices: Indices) -> bool:
        """Whether these are some, but not all, of one class's points in one place."""
        counts = self.count(indices)
        if self.has_several_classes:  # A ring then goes round the whole pile.
            return bool((counts.any(axis=1) & (counts < self.counts).any(axis=1)).any())
        return bool(((counts > 0) & (counts < self.counts)).any())


class _Piles(NamedTuple):
    pile_of: Indices
    """Each point's pile, or −1 if it is alone."""
    members: Indices
    """One point of each pile."""


def _find_piles(points: Floats) -> _Piles:
    """Groups the points that share a place."""
    # One key for both coordinates sorts several times quicker than pairs do. Adding 0 turns −0 into 0.
    across, up = ((points[:, axis] + 0.0).view(np.uint64) for axis in (0, 1))
    keys = across + up.byteswap() * _SCRAMBLE
    order = np.argsort(keys)
    repeats = np.zeros(len(points) + 1, bool)
    repeats[1:-1] = np.diff(keys[order]) == 0
    starts = repeats[1:] & ~repeats[:-1]
    piled = repeats[1:] | repeats[:-1]
    pile_of = np.full(len(points), -1, np.int32)
    pile_of[order[piled]] = np.cumsum(starts[piled]) - 1
    return _Piles(pile_of, order[starts])


def piles_on(plane: Plane) -> _Piles:
    """The dataset keeps the last, so that the worker can find them before the window asks."""
    last: tuple[tuple[int, ...], _Piles] | None = plane.dataset.memo.get("piles")
    if last is None or last[0] != plane.axes:
        last = plane.dataset.memo["piles"] = plane.axes, _find_piles(plane.points)
    return last[1]


@lru_cache(maxsize=2)  # The training points and the test points.
def scatter_on(plane: Plane) -> Scatter:
    return Scatter(plane.points, plane.dataset.labels, plane.dataset.class_count, plane)
