"""What already stands on a sheet, so that each new label can keep off it."""

from collections.abc import Sequence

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


class Room:
    def __init__(self, view: Viewport) -> None:
        self._view = view
        self._boxes = np.empty((0, 5))
        """Each row: the centre, half the width and height, and the cost."""
        self._strokes = np.empty((0, 5))
        """Each row: the middle, the way from there to an end, and the cost."""
        self._boundaries: list[Boundary] = []
        self.labels: list[QRectF] = []

    def take(self, box: QRectF) -> None:
        """For a label."""
        self.labels.append(box)
        self.add_boxes([box], LABEL)

    def add_boxes(self, boxes: Sequence[QRectF], cost: float) -> None:
        rows = [(*_pair(box.center()), box.width() / 2, box.height() / 2, cost) for box in boxes]
        self._boxes = np.vstack([self._boxes, np.reshape(rows, (-1, 5))])

    def add_markers(self, points: Floats, radius: float, cost: float = MARKER) -> None:
        """Of a crowd, a sample."""
        pixels = self._view.pixels(points[:: len(points) // _MOST_MARKERS + 1])
        rows = np.hstack([pixels, np.tile((radius, radius, cost), (len(pixels), 1))])
        self._boxes = np.vstack([self._boxes, rows])

    def add_stroke(self, line: QLineF, cost: float = STROKE) -> None:
        self._strokes = np.vstack(
            [self._strokes, (*_pair(line.center()), line.dx() / 2, line.dy() / 2, cost)]
        )

    def add_boundary(self, boundary: Boundary) -> None:
        if boundary not in self._boundaries:
            self._boundaries.append(boundary)

    def costs(self, size: QSizeF, centres: Floats) -> Floats:
        """What a box of this size would cover at each centre."""
        view, wide, high = self._view, size.width() / 2, size.height() / 2
        x, y = centres.T[:, :, np.newaxis]
        is_off = (x < wide) | (x > view.width - wide) | (y < high) | (y > view.height - high)
        total = _OFF_THE_SHEET * is_off[:, 0]

        at_x, at_y, reach_x, reach_y, cost = self._boxes.T
        total += ((abs(x - at_x) < wide + reach_x) & (abs(y - at_y) < high + reach_y)) @ cost
        at_x, at_y, dx, dy, cost = self._strokes.T
        is_near = (abs(x - at_x) < wide + abs(dx)) & (abs(y - at_y) < high + abs(dy))
        total += (is_near & (abs((x - at_x) * dy - (y - at_y) * dx) < wide * abs(dy) + high * abs(dx))) @ cost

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
        return self._take_best(size, centres, self.costs(size, centres), extra)

    def place_if_clear(self, size: QSizeF, centres: Floats, most: float) -> QRectF | None:
        """Takes no place if each costs more than `most`."""
        costs = self.costs(size, centres)
        return self._take_best(size, centres, costs, 0)[0] if costs.min() <= most else None

    def _take_best(
        self, size: QSizeF, centres: Floats, costs: Floats, extra: Floats | float
    ) -> tuple[QRectF, float]:
        best = int(np.argmin(costs + _LATER_CHOICE * np.arange(len(centres)) + extra))
        box = QRectF(QPointF(), size)
        box.moveCenter(QPointF(*centres[best]))
        self.take(box)
        return box, float(costs[best])


def _pair(point: QPointF) -> tuple[float, float]:
    return point.x(), point.y()


def rows_of(pixels: Sequence[QPointF]) -> Floats:
    return np.array([_pair(pixel) for pixel in pixels])
