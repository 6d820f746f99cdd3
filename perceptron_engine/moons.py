"""Haykin's double moon: its set-up, its points and one run of the experiment."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from .books import following
from .chance import Chance
from .dataset import Dataset, Floats, Indices
from .numerals import require_range
from .progress import Progress, unwatched
from .reasons import Reason, Refusal
from .record import Record
from .rules import Tie, Weights
from .samples import Samples
from .settings import Book, Order, Settings
from .trace import Trace
from .training import train

_TRAINING_STREAM, _TEST_STREAM = 1, 2
_PLACES = 4


class MoonReason(Reason):
    TOO_WIDE = "The width can be at most twice the radius, where the moon's inner edge closes up."


class MoonSetup(Record, frozen=True, kw_only=True):
    """The defaults are the book's."""

    radius: float = 10
    width: float = 6
    distance: float = 1
    training_points: int = 1000
    test_points: int = 2000
    epochs: int = 50
    eta: Fraction = Fraction(1, 10)
    eta_final: Fraction | None = Fraction(1, 100_000)
    seed: int = 1

    def __post_init__(self) -> None:
        require_range("radius", self.radius, 0.1, 10_000)
        require_range("width", self.width, 0, 20_000)
        require_range("distance", self.distance, -10_000, 10_000)
        require_range("training_points", self.training_points, 2, 1_000_000)
        require_range("test_points", self.test_points, 2, 1_000_000)
        require_range("epochs", self.epochs, 1, 100_000)
        if self.width > 2 * self.radius:
            raise Refusal(MoonReason.TOO_WIDE, "width")
        self.settings()

    def settings(self) -> Settings:
        settings = Settings(
            eta=self.eta,
            eta_final=self.eta_final,
            eta_epochs=max(2, self.epochs),
            order=Order.SHUFFLE,
            seed=self.seed,
            max_epochs=self.epochs,
        )
        return following(settings, Book.HAYKIN)


@lru_cache(maxsize=4)
def _touching_moons(radius: float, width: float, count: int, seed: int, stream: int) -> Floats:
    """The moons at distance 0, upper and lower points in turn. A sweep reuses them at every distance."""
    chance = Chance(seed, stream)
    radii = chance.uniform(count, radius - width / 2, radius + width / 2)
    angles = chance.uniform(count, 0, np.pi)
    points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
    points[1::2] = points[1::2] * (1, -1) + (radius, 0)
    return points


def draw_moons(setup: MoonSetup, for_testing: bool = False) -> Dataset:
    count = setup.test_points if for_testing else setup.training_points
    stream = _TEST_STREAM if for_testing else _TRAINING_STREAM
    points = _touching_moons(setup.radius, setup.width, count, setup.seed, stream).copy()
    points[1::2, 1] -= setup.distance
    labels = np.ones(count, np.int8)
    labels[1::2] = -1
    return Dataset(points.round(_PLACES) + 0.0, labels)


@dataclass(frozen=True, eq=False)
class MoonRun:
    setup: MoonSetup
    trace: Trace
    test: Samples

    def test_mistakes(self, weights: Weights) -> Indices:
        return np.flatnonzero(self.test.mistakes(weights, Tie.NEGATIVE))

    @property
    def learning_curve(self) -> Floats:
        """The mean of (d − y)² in each epoch. It stays 0 after a clean one."""
        curve = np.zeros(self.setup.epochs)
        curve[: self.trace.epochs] = 4 * np.diff(self.trace.epoch_updates) / self.setup.training_points
        return curve

    @property
    def first_clean_epoch(self) -> int | None:
        updates = self.trace.epoch_updates
        return self.trace.epochs if updates[-1] == updates[-2] else None


def run_moons(setup: MoonSetup, progress: Progress = unwatched) -> MoonRun:
    trace = train(draw_moons(setup), setup.settings(), progress)
    return MoonRun(setup, trace, Samples(draw_moons(setup, for_testing=True)))
