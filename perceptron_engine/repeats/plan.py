"""What a set of trials varies, and the exact points and settings of each of its runs."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import MAX_SEED, Order

_START_STREAM = 11
START_STEPS = 100
"""A random start weight is a multiple of 1 over this, from −1 to 1."""


class Vary(StrEnum):
    ORDERS = "orders"
    STARTS = "starts"
    POINTS = "points"


class PlanReason(Reason):
    NO_ORDER = "This rule takes all the points at once, so it has no order to vary."
    DRAWN_START = "A network’s seed draws its start too. Type a start to vary the order alone."
    NO_START = "This rule builds its weights from the points alone, so it has no start to vary."
    NOT_DRAWN = "These points were not drawn at random, so there are no fresh ones to draw."


class Drawn(NamedTuple):
    dataset: Dataset
    test: Dataset | None = None
    target: Floats | None = None
    """The line that labelled the square [−1, 1]², if one did: w, then b."""
    places: int | None = None
    """No coordinate has more decimal places. Knowing it spares each run a search."""


class Drawing(Protocol):
    """Random points. The same seed always gives the same ones."""

    @property
    def seed(self) -> int: ...

    def drawn(self, seed: int) -> Drawn: ...


class Trial(NamedTuple):
    """One run, which is exactly `train(dataset, settings)`."""

    dataset: Dataset
    settings: Learner
    test: Dataset | None = None
    target: Floats | None = None


def seed_after(seed: int, index: int) -> int:
    return (seed + index) % (MAX_SEED + 1)


def in_random_order(settings: Learner) -> Learner:
    """A random mistake, or a shuffle for a rule that learns from every point. A batch rule stays as it is."""
    if not settings.order.is_random:
        for order in (Order.RANDOM_MISTAKE, Order.SHUFFLE):
            if not settings.refusal_of(order=order):
                return settings.but(order=order, listed=(), held_listed=())
    return settings


def why_not(vary: Vary, settings: Learner, drawing: Drawing | None = None) -> Reason | None:
    """Why this cannot be varied, if it cannot."""
    if vary is Vary.ORDERS and settings.draws_its_start:
        return PlanReason.DRAWN_START
    if vary is Vary.ORDERS:
        return None if settings.visits_one_point else PlanReason.NO_ORDER
    if vary is Vary.STARTS:
        return PlanReason.NO_START if settings.refusal_of(w0=(1,)) else None
    return None if drawing else PlanReason.NOT_DRAWN


def usual_variation(settings: Learner, drawing: Drawing | None = None) -> Vary:
    """The first that applies."""
    return next((vary for vary in Vary if not why_not(vary, settings, drawing)), Vary.ORDERS)


def random_start(seed: int, weights: int, bias: bool) -> Floats:
    """This many weights and then b, each times `START_STEPS`."""
    start = np.rint(RandomStream(seed, _START_STREAM).uniform(weights + 1, -START_STEPS, START_STEPS))
    start[-1] *= bias
    return start


def with_random_start(settings: Learner, dataset: Dataset) -> Learner:
    """Drawn by the settings' seed. Each class has its own w, and they share b."""
    if settings.learns_hidden_units:
        return settings.with_drawn_start(dataset.features)
    units = dataset.class_count if settings.takes_several_classes else 1
    count = settings.feature_map(dataset.features).count
    steps = random_start(settings.seed, units * count, settings.bias).tolist()
    *w, b = (Fraction(int(step), START_STEPS) for step in steps)
    rows = [tuple(w[first : first + count]) for first in range(0, len(w), count)]
    return settings.without_class_biases().but(b0=b).with_w0_rows(rows, dataset.features)


@dataclass(frozen=True)
class Plan:
    """Equal plans give equal runs. `drawing` is what drew `dataset`, if anything did."""

    dataset: Dataset
    settings: Learner
    vary: Vary = Vary.ORDERS
    test: Dataset | None = None
    drawing: Drawing | None = None

    def __post_init__(self) -> None:
        if reason := why_not(self.vary, self.settings, self.drawing):
            raise Refusal(reason, "vary")

    @classmethod
    def of_fresh_points(cls, drawing: Drawing, settings: Learner) -> "Plan":
        first = drawing.drawn(drawing.seed)
        return cls(first.dataset, settings, Vary.POINTS, first.test, drawing)

    @cached_property
    def shared_settings(self) -> Learner:
        """What every run has, but for its seed and any random start."""
        return in_random_order(self.settings) if self.vary is Vary.ORDERS else self.settings

    @cached_property
    def _own_points(self) -> Drawn:
        target = self.drawing.drawn(self.drawing.seed).target if self.drawing else None
        return Drawn(self.dataset, self.test, target)

    def seed(self, index: int) -> int:
        """Runs are counted from 0."""
        return seed_after(self.settings.seed, index)

    def points(self, index: int) -> Drawn:
        if self.drawing and self.vary is Vary.POINTS:
            return self.drawing.drawn(seed_after(self.drawing.seed, index))
        return self._own_points

    def trial(self, index: int) -> Trial:
        dataset, test, target, _ = self.points(index)
        settings = self.shared_settings.but(seed=self.seed(index))
        if self.vary is Vary.STARTS:
            settings = with_random_start(settings, dataset)
        return Trial(dataset, settings, test, target)
