"""Points on two axes, and the piles that they form where several share one place."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .dataset import Floats, Indices, Mask
from .plane import Plane

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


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
