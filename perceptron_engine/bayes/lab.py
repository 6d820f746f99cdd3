"""Two Gaussians with a shared covariance, their Bayes classifier, and the Bayes page's state."""

import math
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.linear import Vector, Weights, dot
from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.run import Run
from perceptron_engine.runs.settings import MAX_SEED, Book, Order

_SAMPLE_STREAM = 4
_LARGEST, _SMALLEST = 1e9, 1e-9

EPOCHS = 50
DERIVATION_LINES = 7


class BayesReason(Reason):
    MEAN_LENGTH = "Each mean needs {count} numbers."
    EQUAL_MEANS = "The means are equal, so no line can tell the classes apart."
    COVARIANCE_LENGTH = "The covariance needs {count} numbers, row by row."
    NOT_SYMMETRIC = "The covariance must be symmetric."
    NOT_POSITIVE = (
        "The covariance must be positive definite: variances above 0, and a correlation between −1 and 1."
    )
    PRIOR = "A prior must lie strictly between 0 and 1."
    CHEAP_ERROR = "An error must cost more than the right answer for the same true class."


def _vector(*values: str) -> Vector:
    return tuple(map(Fraction, values))


class Gaussians(Record, frozen=True, kw_only=True):
    """cᵢⱼ is the cost of deciding class i when the truth is class j."""

    mean1: Vector = _vector("1", "1")
    mean2: Vector = _vector("-1", "0")
    cov: Vector = _vector("2", "0.5", "0.5", "1")
    prior: Fraction = Fraction(1, 2)
    """The prior probability of class 1."""
    c11: Fraction = Fraction(0)
    c12: Fraction = Fraction(1)
    c21: Fraction = Fraction(1)
    c22: Fraction = Fraction(0)
    samples: int = 200
    seed: int = 1

    def __post_init__(self) -> None:
        size = len(self.mean1)
        require_range("mean1", size, 1, 50)
        if len(self.mean2) != size:
            raise Refusal(BayesReason.MEAN_LENGTH, "mean2", count=math.isqrt(len(self.cov)))
        if len(self.cov) != size * size:
            raise Refusal(BayesReason.COVARIANCE_LENGTH, "cov", count=size * size)
        for field in ("mean1", "mean2", "cov", "c11", "c12", "c21", "c22"):
            values = getattr(self, field)
            for value in values if isinstance(values, tuple) else (values,):
                require_range(field, value, -_LARGEST, _LARGEST)
        if max(map(abs, self.gap)) < _SMALLEST:
            raise Refusal(BayesReason.EQUAL_MEANS, "mean2")
        if self.rows != list(zip(*self.rows, strict=True)):
            raise Refusal(BayesReason.NOT_SYMMETRIC, "cov")
        self.inverse()
        if not _SMALLEST <= self.prior <= 1 - _SMALLEST:
            raise Refusal(BayesReason.PRIOR, "prior")
        if min(self.c21 - self.c11, self.c12 - self.c22) < _SMALLEST:
            raise Refusal(BayesReason.CHEAP_ERROR, "costs")
        require_range("samples", self.samples, 2, 100_000)
        require_range("seed", self.seed, 0, MAX_SEED)

    @property
    def rows(self) -> list[Vector]:
        size = len(self.mean1)
        return [self.cov[start : start + size] for start in range(0, size * size, size)]

    @property
    def gap(self) -> Vector:
        return tuple(a - b for a, b in zip(self.mean1, self.mean2, strict=True))

    def inverse(self) -> list[Vector]:
        """C⁻¹, by elimination. C is positive definite exactly when every pivot is above 0."""
        size = len(self.mean1)
        rows = [[*row, *(Fraction(i == j) for j in range(size))] for i, row in enumerate(self.rows)]
        for k in range(size):
            if (pivot := rows[k][k]) < _SMALLEST * max(float(self.rows[k][k]), _SMALLEST):
                raise Refusal(BayesReason.NOT_POSITIVE, "cov")
            unit = [value / pivot for value in rows[k]]
            rows = [
                unit if i == k else [a - row[k] * b for a, b in zip(row, unit, strict=True)]
                for i, row in enumerate(rows)
            ]
        return [tuple(row[size:]) for row in rows]

    def weighed(self, mean: Vector) -> Fraction:
        """μᵀC⁻¹μ"""
        return dot(mean, (dot(row, mean) for row in self.inverse()))

    @property
    def log_ratio(self) -> Weights:
        """log p(x|1) − log p(x|2) = wᵀx + b"""
        w = tuple(dot(row, self.gap) for row in self.inverse())
        return Weights(w, (self.weighed(self.mean2) - self.weighed(self.mean1)) / 2)

    @property
    def stakes(self) -> tuple[Fraction, Fraction]:
        """p₁(c₂₁ − c₁₁) and p₂(c₁₂ − c₂₂): what getting each class wrong adds to the risk."""
        return self.prior * (self.c21 - self.c11), (1 - self.prior) * (self.c12 - self.c22)

    @property
    def xi(self) -> Fraction:
        return self.stakes[1] / self.stakes[0]

    @property
    def bayes_line(self) -> Weights:
        """The log ratio minus log ξ. Class 1 is decided where it is above 0."""
        w, b = self.log_ratio
        return Weights(w, b - Fraction(math.log(self.xi)))

    def spread(self, w: Vector) -> float:
        """The standard deviation of w·x within a class."""
        return math.sqrt(dot(w, (dot(row, w) for row in self.rows)))

    def judge(self, line: Weights) -> "Performance":
        """The performance of any line, from the normal distribution and not from samples."""
        scores = [float(dot(line.w, mean) + line.b) for mean in (self.mean1, self.mean2)]
        return self.performance(scores, self.spread(line.w))

    def performance(self, scores: list[float], spread: float) -> "Performance":
        """The performance of a line, from its mean score in each class and the standard deviation."""
        missed = [float(scores[0] <= 0), float(scores[1] > 0)]
        if spread:
            missed = [_normal_below(-scores[0] / spread), _normal_below(scores[1] / spread)]
        unavoidable = self.prior * self.c11 + (1 - self.prior) * self.c22
        risk = float(unavoidable) + float(self.stakes[0]) * missed[0] + float(self.stakes[1]) * missed[1]
        return Performance(float(self.prior) * missed[0] + float(1 - self.prior) * missed[1], risk)

    @property
    def root(self) -> Floats:
        """L with LLᵀ = C."""
        return np.linalg.cholesky(np.array(self.rows, float)).astype(np.float64)

    def draw(self) -> Dataset:
        """Random points in two dimensions, with the classes mixed in the prior's proportion."""
        random, count = RandomStream(self.seed, _SAMPLE_STREAM), self.samples
        noise = random.normal_pairs(count) @ self.root.T
        first = random.permutations(1, count)[0] < min(count - 1, max(1, round(self.prior * count)))
        points = noise + np.where(
            first[:, np.newaxis], np.array(self.mean1, float), np.array(self.mean2, float)
        )
        places = max(0, 2 - math.floor(math.log10(self.root.diagonal().min()) + 0.5))
        return Dataset.of(points.round(places) + 0.0, np.where(first, 1, -1), class_names=("C₁", "C₂"))


class Performance(NamedTuple):
    error_rate: float
    risk: float


def _normal_below(z: float) -> float:
    return math.erfc(-z / math.sqrt(2)) / 2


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
