"""The experiment of Caltech's Learning from Data: points in [−1, 1]², labelled by a random line."""

from collections.abc import Sequence

import numpy as np

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.runs.run import Learner

from .plan import Drawn, Plan, Vary, in_random_order

MOST_POINTS = 10_000
_MOST_VISITS = 10_000_000
"""Sets the usual epoch limit. That of `train` would cut off the longest runs, and lower the mean."""
_SQUARE_STREAM = 13
_PLACES = 4
_STEPS = 10**_PLACES

Polygon = list[tuple[float, float]]
_SQUARE: Polygon = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


class Square(Record, frozen=True):
    points: int
    seed: int = 1

    def __post_init__(self) -> None:
        require_range("points", self.points, 2, MOST_POINTS)

    def drawn(self, seed: int) -> Drawn:
        return draw_square(self.points, seed)


def draw_square(points: int, seed: int) -> Drawn:
    """All is drawn again if the points are in one class, or one is on the line."""
    random = RandomStream(seed, _SQUARE_STREAM)
    while True:
        whole = np.rint(random.uniform(2 * points + 4, -_STEPS, _STEPS)).reshape(-1, 2) + 0.0
        (x, y), (other_x, other_y) = whole[:2].tolist()
        u, v, b = y - other_y, other_x - x, x * other_y - other_x * y
        scores = whole[2:].dot((u, v))
        labels = np.sign(scores + b).astype(np.int8)
        if np.count_nonzero(labels) == points > np.count_nonzero(scores > -b) > 0:
            target = np.array([u / _STEPS, v / _STEPS, b / _STEPS**2])
            return Drawn(Dataset(whole[2:] / _STEPS, labels), target=target, places=_PLACES)


def with_room_to_converge(settings: Learner, points: int) -> Learner:
    """A far higher epoch limit, if none is set and the rule is sure to converge on the square's points."""
    if settings.rule.always_separates and settings.bias and not (settings.max_epochs or settings.passes):
        return settings.but(max_epochs=_MOST_VISITS // points)
    return settings


def square_plan(points: int, settings: Learner, vary: Vary | None = None) -> Plan:
    """The whole experiment: the settings' seed draws the points too, and the order is random."""
    square = Square(points, settings.seed)
    dataset = square.drawn(square.seed).dataset
    settings = with_room_to_converge(settings, points)
    return Plan(dataset, in_random_order(settings), vary or Vary.POINTS, drawing=square)


def _clipped(polygon: Polygon, u: float, v: float, b: float) -> Polygon:
    """The part where ux + vy + b > 0."""
    kept: Polygon = []
    if not polygon:
        return kept
    x, y = polygon[0]
    here = u * x + v * y + b
    for next_x, next_y in (*polygon[1:], polygon[0]):
        there = u * next_x + v * next_y + b
        if here > 0:
            kept.append((x, y))
        if (here > 0) != (there > 0):
            share = here / (here - there)
            kept.append((x + share * (next_x - x), y + share * (next_y - y)))
        x, y, here = next_x, next_y, there
    return kept


def _area(polygon: Polygon) -> float:
    if not polygon:
        return 0.0
    (x, y), total = polygon[0], 0.0
    for next_x, next_y in (*polygon[1:], polygon[0]):
        total += x * next_y - next_x * y
        x, y = next_x, next_y
    return abs(total) / 2


def disagreement(line: Sequence[float], target: Sequence[float]) -> float:
    """The share of the square that two lines label differently. Each is w, then b."""
    positive = _clipped(_SQUARE, *target)
    both = _area(_clipped(positive, *line))
    return max(0.0, _area(positive) + _area(_clipped(_SQUARE, *line)) - 2 * both) / 4
