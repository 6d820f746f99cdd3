"""What already stands in a figure, so that each new label can keep off it."""

import math
import operator
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF

from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.dataset import Floats

from .viewport import Viewport

FAINT, STROKE, MARKER, LABEL = 0.6, 2.0, 4.0, 10.0
"""The cost of covering each kind of thing."""
_OUT_OF_VIEW = 30.0
_LATER_CHOICE = 0.01
"""The cost of each place that is passed over."""
BARRED = 10_000.0
"""The cost of covering what no label may cover."""
_MOST_MARKERS = 400
_SAMPLED = np.sort(np.arange(_MOST_MARKERS) * (math.sqrt(5) - 1) / 2 % 1)
"""Shares of a crowd. Even strides would miss a class, where the classes take turns."""

Entry = tuple[str, Any]
"""A kind of thing, and what was noted of it."""


class Places(NamedTuple):
    """For a label's centre."""

    least: float
    """What counts against each, besides what the label would cover there."""
    centres: Sequence[Sequence[float]]
    extras: Sequence[float]
    """What counts against each in turn."""


class Choice(NamedTuple):
    x: float
    y: float
    cost: float


class Markers:
    """Counts the points in any box without looking at each."""

    def __init__(self, pixels: Floats) -> None:
        xs, ys = pixels.T.tolist()
        self._x, self._y = sorted(xs), sorted(ys)
        self._leftmost, self._topmost = (
            list(accumulate((1 << index for index in order), operator.or_, initial=0))
            for order in pixels.argsort(axis=0).T.tolist()
        )
        """At n, the first n points from that side, with a bit for each."""

    def within(self, left: float, top: float, right: float, bottom: float) -> int:
        first, last = bisect_right(self._x, left), bisect_left(self._x, right)
        if first >= last or top >= bottom:
            return 0
        across = self._leftmost[last] ^ self._leftmost[first]
        down = self._topmost[bisect_left(self._y, bottom)] ^ self._topmost[bisect_right(self._y, top)]
        return (across & down).bit_count()


def sample_of(points: Floats) -> Floats:
    """All of a few points."""
    if len(points) <= _MOST_MARKERS:
        return points
    return np.asarray(points.take((_SAMPLED * len(points)).astype(np.intp), axis=0))


def markers_at(points: Floats, view: Viewport) -> Markers:
    """Of a crowd, a sample."""
    return _markers_at(np.asarray(sample_of(points), float).tobytes(), view)


@lru_cache(maxsize=8)
def _markers_at(points: bytes, view: Viewport) -> Markers:
    return Markers(view.pixels(np.frombuffer(points).reshape(-1, 2)))


def _shape_of(box: QRectF, cost: float) -> tuple[float, ...]:
    x, y = box.x(), box.y()
    return y, y + box.height(), x, x + box.width(), 0, 0, cost


class Obstacles:
    """Noting a thing costs nothing until a label asks."""

    def __init__(self, view: Viewport, covered: Sequence[QRectF] = ()) -> None:
        self._view = view
        self.covered = covered
        """By controls that float over the figure. They count as labels."""
        self.entries: list[Entry] = []
        self.was_read = False
        self._tabled = 0
        """So many entries are in the tables below."""
        self._markers: list[tuple[Markers, float, float]] = []
        """With their radius and their cost."""
        self._shapes: list[tuple[float, ...]] = [_shape_of(box, BARRED) for box in covered]
        """Boxes and strokes: the top, bottom, left and right, the way from centre to end, and the cost."""
        self._boundaries: list[Boundary] = []

    @property
    def labels(self) -> list[QRectF]:
        self.was_read = True
        return [*self.covered, *(box for kind, box in self.entries if kind == "label")]

    def holds_just(self, entries: list[Entry]) -> bool:
        return len(entries) == len(self.entries) and all(map(operator.is_, entries, self.entries))

    def take(self, box: QRectF) -> None:
        """For a label."""
        self.entries.append(("label", box))
        self.add_boxes([box], LABEL)

    def add_boxes(self, boxes: Sequence[QRectF], cost: float) -> None:
        self.entries += [("shape", _shape_of(box, cost)) for box in boxes]

    def add_markers(self, points: Floats, radius: float, cost: float = MARKER) -> None:
        self.entries.append(("markers", (points, radius, cost)))

    def add_stroke(self, line: QLineF, cost: float = STROKE) -> None:
        xs, ys = sorted((line.x1(), line.x2())), sorted((line.y1(), line.y2()))
        self.entries.append(("shape", (*ys, *xs, line.dx() / 2, line.dy() / 2, cost)))

    def add_boundary(self, boundary: Boundary) -> None:
        self.entries.append(("boundary", boundary))

    def _fill_tables(self) -> None:
        for kind, noted in self.entries[self._tabled :]:
            if kind == "shape":
                self._shapes.append(noted)
            elif kind == "markers":
                points, radius, cost = noted
                self._markers.append((markers_at(points, self._view), radius, cost))
            elif kind == "boundary" and noted not in self._boundaries:
                self._boundaries.append(noted)
        self._tabled, self.was_read = len(self.entries), True

    def _boundary_costs(self, wide: float, high: float, centres: Sequence[Sequence[float]]) -> list[float]:
        if not (self._boundaries and centres):
            return [0] * len(centres)
        view, (x, y) = self._view, np.array(centres).T[:, :, np.newaxis]
        u = view.left + (x + wide * np.array([-1, 0, 1, -1, 0, 1])) / view.zoom
        v = view.top - (y + high * np.array([-1, -1, -1, 1, 1, 1])) / view.zoom_up
        scores = np.array([boundary.score(u, v) for boundary in self._boundaries])
        return list(STROKE * ((scores.min(axis=2) < 0) & (scores.max(axis=2) > 0)).sum(axis=0))

    def _cost(self, x: float, y: float, wide: float, high: float, enough: float = math.inf) -> float:
        """Of a box that reaches so far from its centre. The count may stop once it is `enough`."""
        left, top, right, bottom = x - wide, y - high, x + wide, y + high
        is_out = left < 0 or top < 0 or x > self._view.width - wide or y > self._view.height - high
        total = _OUT_OF_VIEW * is_out
        for markers, radius, cost in self._markers:
            total += cost * markers.within(left - radius, top - radius, right + radius, bottom + radius)
            if total >= enough:
                return total
        for shape in self._shapes:
            if shape[0] < bottom and shape[1] > top and shape[2] < right and shape[3] > left:
                upper, lower, first, last, dx, dy, cost = shape
                # A box has no direction, and so passes this test.
                aside = (x - (first + last) / 2) * dy - (y - (upper + lower) / 2) * dx
                if abs(aside) < (wide * (lower - upper) + high * (last - first)) / 2:
                    total += cost
        return total

    def costs(self, size: QSizeF, centres: Floats) -> Floats:
        """What a box of this size would cover at each centre."""
        self._fill_tables()
        wide, high, rows = size.width() / 2, size.height() / 2, centres.tolist()
        covered = [self._cost(x, y, wide, high) for x, y in rows]
        return np.asarray(np.add(covered, self._boundary_costs(wide, high, rows)))

    def worst(self, size: QSizeF, centres: Sequence[QPointF], enough: float) -> float:
        """The most that a box of this size would cover at any centre. The search stops at `enough`."""
        self._fill_tables()
        wide, high, most = size.width() / 2, size.height() / 2, 0.0
        for centre in centres:
            if (most := max(most, self._cost(centre.x(), centre.y(), wide, high, enough))) >= enough:
                break
        return most

    def clearest(self, size: QSizeF, rounds: Iterable[Places], limit: float = math.inf) -> Choice | None:
        """The first among equals. None if every place costs `limit` or more.

        The rounds come by rising `least`, so the search ends as soon as no later place can win.
        """
        self._fill_tables()
        wide, high, passed = size.width() / 2, size.height() / 2, 0.0
        best, best_total = None, math.inf
        for least, centres, extras in rounds:
            crossings = self._boundary_costs(wide, high, centres)
            for (x, y), extra, crossing in zip(centres, extras, crossings, strict=True):
                if (cost := crossing + self._cost(x, y, wide, high, min(limit, best_total))) < limit:
                    if (total := cost + passed + least + extra) < best_total:
                        best, best_total = Choice(x, y, cost), total
                    passed += _LATER_CHOICE
                if best_total <= least + passed:
                    return best
        return best

    def take_choice(self, size: QSizeF, choice: Choice) -> QRectF:
        width, height = size.width(), size.height()
        box = QRectF(choice.x - width / 2, choice.y - height / 2, width, height)
        self.take(box)
        return box

    def place_if_clear(self, size: QSizeF, centres: Floats, most: float) -> QRectF | None:
        """Takes the clearest place, or none if each costs more than `most`."""
        limit = math.nextafter(most, math.inf)
        choice = self.clearest(size, [Places(0, centres.tolist(), [0] * len(centres))], limit)
        return self.take_choice(size, choice) if choice else None


def rows_of(pixels: Sequence[QPointF]) -> Floats:
    return np.array([(pixel.x(), pixel.y()) for pixel in pixels])
