"""What already stands on a sheet, so that each new label can keep off it."""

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
_OFF_THE_SHEET = 30.0
_LATER_CHOICE = 0.01
_MOST_MARKERS = 400
_FEW_PAIRS = 4000


Entry = tuple[str, Any]
"""A kind of thing, and what was noted of it."""


class Room:
    """Noting a thing costs nothing until a label asks."""

    def __init__(self, view: Viewport) -> None:
        self._view = view
        self.entries: list[Entry] = []
        self.was_read = False
        self._tabled = 0
        """So many entries are in the tables below."""
        self._boxes = np.empty((0, 5))
        """Each row: the centre, half the width and height, and the cost."""
        self._strokes = np.empty((0, 5))
        """Each row: the middle, the way from there to an end, and the cost."""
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
        self.entries += [
            ("box", (*_pair(box.center()), box.width() / 2, box.height() / 2, cost)) for box in boxes
        ]

    def add_markers(self, points: Floats, radius: float, cost: float = MARKER) -> None:
        """Of a crowd, a sample."""
        self.entries.append(("markers", (points[:: len(points) // _MOST_MARKERS + 1], radius, cost)))

    def add_stroke(self, line: QLineF, cost: float = STROKE) -> None:
        self.entries.append(("stroke", (*_pair(line.center()), line.dx() / 2, line.dy() / 2, cost)))

    def add_boundary(self, boundary: Boundary) -> None:
        self.entries.append(("boundary", boundary))

    def _fill_tables(self) -> None:
        boxes, strokes = [], []
        for kind, noted in self.entries[self._tabled :]:
            if kind == "box":
                boxes.append(noted)
            elif kind == "stroke":
                strokes.append(noted)
            elif kind == "markers":
                points, radius, cost = noted
                rows = np.empty((len(points), 5))
                rows[:, :2], rows[:, 2:] = self._view.pixels(points), (radius, radius, cost)
                self._boxes = np.concatenate([self._boxes, rows])
            elif kind == "boundary" and noted not in self._boundaries:
                self._boundaries.append(noted)
        if boxes:
            self._boxes = np.concatenate([self._boxes, boxes])
        if strokes:
            self._strokes = np.concatenate([self._strokes, strokes])
        self._tabled, self.was_read = len(self.entries), True

    def costs(self, size: QSizeF, centres: Floats) -> Floats:
        """What a box of this size would cover at each centre."""
        self._fill_tables()
        view, wide, high = self._view, size.width() / 2, size.height() / 2
        x, y = centres.T[:, :, np.newaxis]
        is_off = (x < wide) | (x > view.width - wide) | (y < high) | (y > view.height - high)
        total = _OFF_THE_SHEET * is_off[:, 0]

        at_x, at_y, reach_x, reach_y, cost = self._boxes_near(centres, wide, high)
        total += ((abs(x - at_x) < wide + reach_x) & (abs(y - at_y) < high + reach_y)) @ cost
        at_x, at_y, dx, dy, cost = self._strokes.T
        across, down, reach_x, reach_y = x - at_x, y - at_y, abs(dx), abs(dy)
        is_near = (abs(across) < wide + reach_x) & (abs(down) < high + reach_y)
        total += (is_near & (abs(across * dy - down * dx) < wide * reach_y + high * reach_x)) @ cost

        for boundary in self._boundaries:
            u = view.left + (x + wide * np.array([-1, 0, 1, -1, 0, 1])) / view.zoom
            v = view.top - (y + high * np.array([-1, -1, -1, 1, 1, 1])) / view.zoom_up
            scores = boundary.score(u, v)
            total += STROKE * ((scores.min(axis=1) < 0) & (scores.max(axis=1) > 0))
        return np.asarray(total)

    def _boxes_near(self, centres: Floats, wide: float, high: float) -> Floats:
        """The columns of the boxes that a label could touch at any of these centres."""
        columns = self._boxes.T
        if columns.shape[1] * len(centres) < _FEW_PAIRS:
            return columns
        (left, top), (right, bottom) = centres.min(axis=0).tolist(), centres.max(axis=0).tolist()
        x, y, reach_x, reach_y, _ = columns
        is_level = abs(y - (top + bottom) / 2) <= reach_y + (high + (bottom - top) / 2)
        return columns[:, is_level & (abs(x - (left + right) / 2) <= reach_x + (wide + (right - left) / 2))]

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
        box = QRectF(QPointF(), size)
        box.moveCenter(QPointF(*centres[best]))
        self.take(box)
        return box, float(costs[best])


def _pair(point: QPointF) -> tuple[float, float]:
    return point.x(), point.y()


def rows_of(pixels: Sequence[QPointF]) -> Floats:
    return np.array([_pair(pixel) for pixel in pixels])
