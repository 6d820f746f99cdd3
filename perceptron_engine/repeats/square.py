"""The experiment of Caltech's Learning from Data: points in [−1, 1]², labelled by a random line."""

import numpy as np

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.runs.run import Learner

from .plan import Drawn, Plan, Vary, in_random_order

MOST_POINTS = 10_000
_MOST_VISITS = 10_000_000
"""Sets the usual epoch limit. That of `train` would cut off the longest runs, and lower the mean."""
_SQUARE_STREAM = 13
_PLACES = 4
_STEPS = 10**_PLACES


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


def disagreement(lines: Floats, targets: Floats) -> Floats:
    """For each pair of rows (w, then b), the share of the square that the two lines label differently.

    Between the places where a line meets an edge or the other line, the height of that part is linear.
    """
    (u, v, b), (other_u, other_v, other_b) = lines.T, targets.T
    with np.errstate(all="ignore"):
        places = [-(b + side * v) / u for side in (1, -1)]
        places += [-(other_b + side * other_v) / other_u for side in (1, -1)]
        places.append((v * other_b - other_v * b) / (u * other_v - other_u * v))
    ends = np.sort(np.nan_to_num([*places, -np.ones(len(u)), np.ones(len(u))]).clip(-1, 1), axis=0)
    middles = (ends[1:] + ends[:-1]) / 2
    (low, high), (other_low, other_high) = _positive_span(lines, middles), _positive_span(targets, middles)
    both = np.maximum(0, np.minimum(high, other_high) - np.maximum(low, other_low))
    heights = (high - low) + (other_high - other_low) - 2 * both
    return np.asarray(np.maximum(0, (heights * np.diff(ends, axis=0)).sum(axis=0)) / 4)


def _positive_span(lines: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest y in the square at which ux + vy + b > 0. They are equal if there is none."""
    u, v, b = lines.T
    with np.errstate(all="ignore"):
        edge = np.where(v == 0, np.where(u * x + b > 0, -1, 1), -(u * x + b) / v).clip(-1, 1)
    return np.where(v < 0, -1, edge), np.where(v < 0, edge, 1)
