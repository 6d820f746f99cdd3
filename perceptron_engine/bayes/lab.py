"""The Bayes view: its state, the one-dimensional picture along w, and a perceptron to compare with."""

import math
from enum import StrEnum
from fractions import Fraction

import numpy as np

from perceptron_engine.base.linear import Weights, dot
from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Floats
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.books import following
from perceptron_engine.runs.run import Run
from perceptron_engine.runs.settings import Book, Order

from .gaussians import BayesReason, Gaussians, Performance

EPOCHS = 50
DERIVATION_LINES = 7

# Haykin's problem is one-dimensional. A second coordinate that is alike in both classes changes nothing.
PROBLEM_1_4 = Gaussians(
    mean1=(Fraction(-10), Fraction(0)),
    mean2=(Fraction(10), Fraction(0)),
    cov=(Fraction(1), Fraction(0), Fraction(0), Fraction(1)),
)
BAYES_PRESETS = (Gaussians(), Gaussians(prior=Fraction(3, 10), c21=Fraction(5)), PROBLEM_1_4)


class Aspect(StrEnum):
    """Which explanation the Bayes view shows."""

    ALONG_W = "along-w"
    DERIVATION = "derivation"


class BayesLab(Record, frozen=True, kw_only=True):
    """The saved state of the Bayes view."""

    gaussians: Gaussians = Gaussians()
    aspect: Aspect = Aspect.ALONG_W
    epoch: int = EPOCHS
    lines: int = 1
    """How many lines of the derivation are shown."""
    threshold: float | None = None
    """The value of t that the user has dragged the line to. None until it is dragged."""

    def __post_init__(self) -> None:
        if len(self.gaussians.mean1) != 2:
            raise Refusal(BayesReason.MEAN_LENGTH, "mean1", count=2)
        require_range("epoch", self.epoch, 0, EPOCHS)
        require_range("lines", self.lines, 1, DERIVATION_LINES)
        require_range("threshold", self.threshold or 0, -1e50, 1e50)


def train_on_samples(gaussians: Gaussians, progress: Progress = unwatched) -> Run:
    """Trains Haykin's perceptron on points drawn from the two Gaussians."""
    settings = Perceptron(eta=Fraction(1, 10), order=Order.SHUFFLE, seed=gaussians.seed, max_epochs=EPOCHS)
    return train(gaussians.draw(), following(settings, Book.HAYKIN), progress)


class AlongW:
    """The densities and the risk as functions of t = wᵀx/‖w‖. Class 1 lies toward larger t."""

    def __init__(self, gaussians: Gaussians) -> None:
        self.gaussians, line = gaussians, gaussians.bayes_line
        length = Fraction(math.hypot(*line.w))
        self.unit = tuple(value / length for value in line.w)
        self.means = [float(dot(self.unit, mean)) for mean in (gaussians.mean1, gaussians.mean2)]
        self.spread = gaussians.spread(self.unit)
        self.best = float(-line.b / length)
        """The value of t at the Bayes boundary, where the two weighted densities cross."""

    def places(self, count: int) -> Floats:
        """Values of t to plot: `count` over the whole range, and as many again near the two means."""
        bells = [mean + self.spread * np.linspace(-3.5, 3.5, count // 2) for mean in self.means]
        whole = np.linspace(
            min(bells[1][0], self.best - self.spread), max(bells[0][-1], self.best + self.spread), count
        )
        return np.unique(np.concatenate([*bells, whole]))

    def weighted_density(self, class_index: int, t: Floats) -> Floats:
        """A class's density at t, times its prior and the cost of getting it wrong."""
        z = (t - self.means[class_index]) / self.spread
        return np.asarray(
            float(self.gaussians.stakes[class_index])
            * np.exp(-z * z / 2)
            / (self.spread * math.sqrt(2 * math.pi))
        )

    def line(self, threshold: float) -> Weights:
        return Weights(self.unit, -Fraction(threshold))

    def judge(self, threshold: float) -> Performance:
        """The performance of the line at t = `threshold`."""
        scores = [mean - threshold for mean in self.means]
        return self.gaussians.performance(scores, self.spread)
