"""What already stands in a figure, so that each new label can keep off it."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF

from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.dataset import Floats

from .viewport import Viewport

FAINT, STROKE, MARKER, LABEL = 0.6, 2.0, 4.0, 10.0
"""The cost of covering each kind of thing."""
_OUT_OF_VIEW = 30.0
_LATER_CHOICE = 0.01
_MOST_MARKERS = 400
_FEW_PAIRS = 4000
_NO_MARKERS, _NO_SHAPES = np.empty((4, 0)), np.empty((7, 0))


Entry = tuple[str, Any]
"""A kind of thing, and what was noted of it."""


class Obstacles:
    """Noting a thing costs nothing until a label asks."""

    def __init__(self, view: Viewport) -> None:
        self._view = view
        self.entries: list[Entry] = []
        self.was_read = False
        self._tabled = 0
        """So many entries are in the tables below."""
        self._markers = _NO_MARKERS
        """Each column: the centre, the radius and the cost."""
        self._shapes = _NO_SHAPES
        """Boxes and strokes. Each column: the centre, half the size, the way to an end, and the cost."""
        self._boundaries: list[Boundary] = []

    @property
    def labels(self) -> list[QRectF]:
        self.was_read = True
        return [box for kind, box in self.entries if kind == "label"]

    def holds_just(self, entries: list[Entry]) -> bool:
        return len(entries) == len(self.entries) and all(map(operator.is_, entries, self.entries))

    def take(self, box: QRectF) -> None:
        """For a label."""
        self.entries.append(("label", box))
        self.add_boxes([box], LABEL)

    def add_boxes(self, boxes: Sequence[QRectF], cost: float) -> None:
        for box in boxes:
            wide, high = box.width() / 2, box.height() / 2
            self.entries.append(("shape", (box.x() + wide, box.y() + high, wide, high, 0, 0, cost)))

    def add_markers(self, points: Floats, radius: float, cost: float = MARKER) -> None:
        """Of a crowd, a sample."""
        self.entries.append(("markers", (points[:: len(points) // _MOST_MARKERS + 1], radius, cost)))

    def add_stroke(self, line: QLineF, cost: float = STROKE) -> None:
        dx, dy = line.dx() / 2, line.dy() / 2
        self.entries.append(("shape", (line.x1() + dx, line.y1() + dy, abs(dx), abs(dy), dx, dy, cost)))

    def add_boundary(self, boundary: Boundary) -> None:
        self.entries.append(("boundary", boundary))

    def _fill_tables(self) -> None:
        shapes = []
        for kind, noted in self.entries[self._tabled :]:
            if kind == "shape":
                shapes.append(noted)
            elif kind == "markers":
                points, radius, cost = noted
                columns = np.empty((4, len(points)))
                columns[:2], columns[2], columns[3] = self._view.pixels(points).T, radius, cost
                self._markers = np.concatenate([self._markers, columns], axis=1)
            elif kind == "boundary" and noted not in self._boundaries:
                self._boundaries.append(noted)
        if shapes:
            self._shapes = np.concatenate([self._shapes, np.array(shapes).T], axis=1)
        self._tabled, self.was_read = len(self.entries), True

    def costs(self, size: QSizeF, centres: Floats) -> Floats:
        """What a box of this size would cover at each centre."""
        self._fill_tables()
        view, wide, high = self._view, size.width() / 2, size.height() / 2
        x, y = centres.T[:, :, np.newaxis]
        at_x, at_y, reach_x, reach_y, dx, dy, cost = self._shapes
        across, down = x - at_x, y - at_y
        is_near = (abs(across) < wide + reach_x) & (abs(down) < high + reach_y)
        # A box has no direction, and so passes the second test.
        total = (is_near & (abs(across * dy - down * dx) < wide * reach_y + high * reach_x)) @ cost

        (left, top), (right, bottom) = centres.min(axis=0).tolist(), centres.max(axis=0).tolist()
        if left < wide or top < high or right > view.width - wide or bottom > view.height - high:
            is_off = (x < wide) | (x > view.width - wide) | (y < high) | (y > view.height - high)
            total += _OUT_OF_VIEW * is_off[:, 0]

        at_x, at_y, radius, cost = markers = self._markers
        if len(cost) * len(centres) >= _FEW_PAIRS:  # Only those that some centre could touch.
            is_level = abs(at_y - (top + bottom) / 2) <= radius + (high + (bottom - top) / 2)
            is_near = is_level & (abs(at_x - (left + right) / 2) <= radius + (wide + (right - left) / 2))
            at_x, at_y, radius, cost = markers.compress(is_near, axis=1)
        if len(cost):
            total += ((abs(x - at_x) < wide + radius) & (abs(y - at_y) < high + radius)) @ cost

        for boundary in self._boundaries:
            u = view.left + (x + wide * np.array([-1, 0, 1, -1, 0, 1])) / view.zoom
            v = view.top - (y + high * np.array([-1, -1, -1, 1, 1, 1])) / view.zoom_up
            scores = boundary.score(u, v)
            total += STROKE * ((scores.min(axis=1) < 0) & (scores.max(axis=1) > 0))
        return np.asarray(total)

    def place(self, size: QSizeF, centres: Floats, extra: Floats) -> tuple[QRectF, float]:
        """Takes the clearest of these places, or the first among equals. Returns its box and its cost.

        `extra` is a further cost for each place.
        """
        return self.take_best(size, centres, self.costs(size, centres), extra)

    def place_if_clear(self, size: QSizeF, centres: Floats, most: float) -> QRectF | None:
        """Takes no place if each costs more than `most`."""
        costs = self.costs(size, centres)
        return self.take_best(size, centres, costs, 0)[0] if costs.min() <= most else None

    def take_best(
        self, size: QSizeF, centres: Floats, costs: Floats, extra: Floats | float
    ) -> tuple[QRectF, float]:
        """Like `place`, for one who has the `costs` already."""
        best = int((costs + _LATER_CHOICE * np.arange(len(centres)) + extra).argmin())
        (x, y), width, height = centres[best].tolist(), size.width(), size.height()
        box = QRectF(x - width / 2, y - height / 2, width, height)
        self.take(box)
        return box, float(costs[best])


def rows_of(pixels: Sequence[QPointF]) -> Floats:
    return np.array([(pixel.x(), pixel.y()) for pixel in pixels])
