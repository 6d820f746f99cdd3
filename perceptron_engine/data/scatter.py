"""Points on two axes, and the piles that they form where several share one place."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .dataset import Floats, Indices, Mask
from .plane import Plane

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Scatter:
    """Arrays by pile and class have the negative class in column 0."""

    def __init__(self, points: Floats, labels: Indices) -> None:
        self.points, self.labels = points, labels
        self.pile_of, members = _find_piles(points)
        self.places = points[members]
        """Where each pile is."""
        self.counts = self.count(np.flatnonzero(self.pile_of >= 0))
        self.is_mixed: Mask = np.asarray(self.counts.all(axis=1))
        self.marker_count = len(points) - int(self.counts.sum()) + len(self.places)

    def count(self, indices: Indices) -> Indices:
        """How many of these points lie in each pile, by class."""
        piles = self.pile_of[indices]
        piled = piles >= 0
        cells = 2 * piles[piled] + (self.labels[indices[piled]] > 0)
        return np.bincount(cells, minlength=2 * len(self.places)).reshape(-1, 2)

    def alone(self, indices: Indices) -> Indices:
        """Those of these points that are in no pile."""
        return indices[self.pile_of[indices] < 0] if len(self.places) else indices

    @cached_property
    def singles(self) -> Indices:
        return np.flatnonzero(self.pile_of < 0)

    def splits_a_pile(self, indices: Indices) -> bool:
        """Whether these are some, but not all, of one class's points in one place."""
        counts = self.count(indices)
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


@lru_cache(maxsize=1)
def scatter_on(plane: Plane) -> Scatter:
    return Scatter(plane.points, plane.dataset.labels)
