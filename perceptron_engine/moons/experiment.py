"""Haykin's double moon: its set-up, its points and one run of the experiment."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from perceptron_engine.analysis.nearest import Corners
from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.base.numerals import exact, require_range
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.boundary import Boundary, Curve, StraightLine
from perceptron_engine.data.dataset import Dataset, Floats, Indices
from perceptron_engine.data.plane import Plane, Scatter
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.record.exact_run import KernelRun
from perceptron_engine.record.recorder import train
from perceptron_engine.repeats.plan import Drawn
from perceptron_engine.rules.kernel import SIGMA_LIMITS
from perceptron_engine.runs.kernel_model import KernelModel, boundary_on
from perceptron_engine.runs.kernels import Kernel, KernelWeights
from perceptron_engine.runs.network import Network, NetworkModel
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.run import Learner, Run, Stop
from perceptron_engine.runs.settings import Book, Order

from .course import Course, squared_errors
from .learners import TRAITS, BookFigures, MoonLearner, Traits

_TRAINING_STREAM, _TEST_STREAM, _NOISE_STREAM = 1, 2, 5
_PLACES = 4
_SIGMA_PER_RADIUS, _NORMALISED_SIGMA = Fraction(1, 5), Fraction(3, 10)


class MoonReason(Reason):
    TOO_WIDE = "The width can be at most twice the radius, where the moon's inner edge closes up."


class MoonSetup(Record, frozen=True, kw_only=True):
    """The settings of one experiment. The defaults are Haykin's."""

    radius: float = 10
    width: float = 6
    distance: float = 1
    training_points: int = 1000
    test_points: int = 2000
    epochs: int = 50
    eta: Fraction = Fraction(1, 10)
    eta_final: Fraction | None = Fraction(1, 100_000)
    normalise: bool = False
    """Some learners always do: see `is_normalised`."""
    by_area: bool = False
    """Otherwise the radii are uniform, so points are denser along the inner edge."""
    label_noise: float = 0
    """The share of training labels that are flipped. Test labels stay true."""
    seed: int = 1
    learner: MoonLearner = MoonLearner.PERCEPTRON
    sigma: Fraction | None = None
    """The kernel's, among the points as trained on. None for one that suits the radius."""

    def __post_init__(self) -> None:
        require_range("radius", self.radius, 0.1, 10_000)
        require_range("width", self.width, 0, 20_000)
        require_range("distance", self.distance, -10_000, 10_000)
        require_range("training_points", self.training_points, 2, 1_000_000)
        require_range("test_points", self.test_points, 2, 1_000_000)
        require_range("epochs", self.epochs, 1, 100_000)
        require_range("label_noise", self.label_noise, 0, 0.5)
        require_range("sigma", self.kernel_sigma, *SIGMA_LIMITS)
        if self.width > 2 * self.radius:
            raise Refusal(MoonReason.TOO_WIDE, "width")
        self.settings()

    @property
    def traits(self) -> Traits:
        return TRAITS[self.learner]

    @property
    def is_normalised(self) -> bool:
        return self.normalise or self.traits.descends

    def in_effect(self, name: str) -> object:
        """The value of a setting that the run follows."""
        return self.is_normalised if name == "normalise" else getattr(self, name)

    @property
    def kernel_sigma(self) -> Fraction:
        if self.sigma is not None:
            return self.sigma
        return _NORMALISED_SIGMA if self.normalise else exact(self.radius) * _SIGMA_PER_RADIUS

    def settings(self) -> Learner:
        learner = self.traits.base
        if self.traits.has_sigma:
            learner = learner.but(sigma=self.kernel_sigma)
        settings = learner.but(
            eta=self.eta,
            eta_final=self.eta_final,
            eta_epochs=max(2, self.epochs),
            order=Order.SHUFFLE,
            seed=self.seed,
            max_epochs=self.epochs,
        )
        return following(settings, Book.HAYKIN)

    def drawn(self, seed: int) -> Drawn:
        """The training and test points of this seed, as the learner gets them."""
        training, test = draw_moons(self, seed=seed), draw_moons(self, for_testing=True, seed=seed)
        if not self.is_normalised:
            return Drawn(training, test, places=_PLACES)
        scale = _centre_and_spread(training)
        return Drawn(_normalised(training, *scale), _normalised(test, *scale), places=_PLACES)

    def course(self, stop: Stop, epoch_updates: Indices) -> Course:
        return Course(self.traits.descends, self.training_points, self.epochs, stop, epoch_updates)

    @property
    def book_figures(self) -> BookFigures | None:
        """What the book reports for this set-up, if it is one of the book's."""
        books = MoonSetup(distance=self.distance, seed=self.seed, sigma=self.sigma, learner=self.learner)
        return None if differing_fields([self, books]) else self.traits.book.get(self.distance)

    @property
    def beta_limit(self) -> float:
        """The most that ‖(1, x)‖² can be, before any normalising."""
        reach = self.radius + self.width / 2
        if self.distance >= 0:
            return (math.hypot(self.radius, self.distance) + reach) ** 2 + 1
        # The direction away from the origin now misses the lower moon, so its far tip is farthest.
        return (self.radius + reach) ** 2 + self.distance**2 + 1


def differing_fields(setups: Sequence[MoonSetup]) -> list[str]:
    """The names of the settings in which these set-ups are not all alike."""
    return [name for name in MoonSetup.__struct_fields__ if len({s.in_effect(name) for s in setups}) > 1]


@lru_cache(maxsize=4)
def _touching_moons(radius: float, width: float, by_area: bool, count: int, seed: int, stream: int) -> Floats:
    """The moons at distance 0, upper and lower points in turn. A sweep reuses them at every distance."""
    random = RandomStream(seed, stream)
    inner, outer = radius - width / 2, radius + width / 2
    radii = (
        np.sqrt(random.uniform(count, inner**2, outer**2)) if by_area else random.uniform(count, inner, outer)
    )
    angles = random.uniform(count, 0, np.pi)
    points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
    points[1::2] = points[1::2] * (1, -1) + (radius, 0)
    return points


def draw_moons(setup: MoonSetup, for_testing: bool = False, seed: int | None = None) -> Dataset:
    seed = setup.seed if seed is None else seed
    count = setup.test_points if for_testing else setup.training_points
    stream = _TEST_STREAM if for_testing else _TRAINING_STREAM
    points = _touching_moons(setup.radius, setup.width, setup.by_area, count, seed, stream).copy()
    points[1::2, 1] -= setup.distance
    labels = np.ones(count, np.int8)
    labels[1::2] = -1
    if setup.label_noise and not for_testing:
        labels[
            RandomStream(seed, _NOISE_STREAM).permutations(1, count)[
                0, : int(setup.label_noise * count + 1e-9)
            ]
        ] *= -1
    points.round(_PLACES, out=points)
    points += 0.0
    return Dataset(points, labels)


def _centre_and_spread(training: Dataset) -> tuple[Floats, Floats]:
    return training.points.mean(axis=0), np.maximum(training.points.std(axis=0), 10.0**-_PLACES)


def _normalised(dataset: Dataset, centre: Floats, spread: Floats) -> Dataset:
    return Dataset(((dataset.points - centre) / spread).round(_PLACES) + 0.0, dataset.labels)


def beta_of(samples: Samples) -> Fraction:
    """max ‖(1, x)‖²"""
    return Corners(samples, bias=True).radius_squared()


MoonWeights = Weights | KernelWeights | Network


@dataclass(frozen=True, eq=False)
class MoonRun:
    """One finished experiment, with its test points."""

    setup: MoonSetup
    trace: Run[MoonWeights]
    test: Samples
    drawn_test: Dataset
    """The test points before any normalising."""
    centre: Floats
    spread: Floats
    _judged: deque[tuple[MoonWeights, Indices]] = field(default_factory=lambda: deque(maxlen=2))
    """The test mistakes of the latest curved boundaries, since a table asks for them several times."""

    @cached_property
    def test_scatter(self) -> Scatter:
        return Scatter(self.drawn_test.points, self.drawn_test.labels)

    def drawn_line(self, weights: Weights) -> Floats:
        """The same line among the points as drawn: w, then b."""
        floats = as_floats(weights)
        w = floats[:-1] / self.spread
        return np.append(w, floats[-1] - w @ self.centre)

    @property
    def _kernel(self) -> Kernel:
        assert isinstance(self.trace, KernelRun)
        return self.trace.kernel

    def drawn_boundary(self, weights: MoonWeights) -> Boundary:
        """Among the points as drawn."""
        if isinstance(weights, Weights):
            u_weight, v_weight, bias = map(float, self.drawn_line(weights))
            return StraightLine(bias, u_weight, v_weight)
        plane = Plane(self.trace.samples.dataset, (0, 1))
        trained = (
            weights.boundary(plane)
            if isinstance(weights, Network)
            else boundary_on(plane, self._kernel, weights)
        )
        if isinstance(trained, StraightLine):  # Every place has the same sign.
            return trained
        (left, bottom), (across, up) = self.centre, self.spread
        return Curve(lambda u, v: trained.score((u - left) / across, (v - bottom) / up))

    def test_mistakes(self, weights: MoonWeights) -> Indices:
        if isinstance(weights, Weights):
            return np.flatnonzero(self.test.mistakes(weights, Tie.NEGATIVE))
        for known, mistakes in tuple(self._judged):
            if known == weights:
                return mistakes
        if isinstance(weights, Network):
            mistakes = NetworkModel(weights, Tie.NEGATIVE).mistakes(self.test)
        else:
            mistakes = KernelModel(weights, Tie.NEGATIVE, kernel=self._kernel).mistakes(self.test)
        self._judged.append((weights, mistakes))
        return mistakes

    def corrections_at(self, epoch: int, further: int = 0) -> int:
        """How many are made by the end of this epoch, with up to `further` of the next one's."""
        made, trace = self.trace.epoch_updates, self.trace
        return int(min(made[min(epoch, trace.epochs)] + further, made[min(epoch + 1, trace.epochs)]))

    def drawn_training(self, index: int) -> Floats:
        """A training point before any normalising."""
        return np.asarray(self.trace.samples.dataset.points[index] * self.spread + self.centre)

    def support_size(self, epoch: int) -> int | None:
        """How many points have α above 0 after this epoch. None without a kernel."""
        weights = self.trace.weights_after_epoch(epoch)
        return len(weights.support) if isinstance(weights, KernelWeights) else None

    def test_error(self, weights: MoonWeights) -> float:
        return len(self.test_mistakes(weights)) / len(self.test)

    def confusion(self, weights: MoonWeights) -> dict[tuple[int, int], int]:
        """Counts of test points by true class and output."""
        wrong, counts = self.test.y[self.test_mistakes(weights)], {}
        for y in (1, -1):
            counts[y, -y] = int(np.count_nonzero(wrong == y))
            counts[y, y] = int(np.count_nonzero(self.test.y == y)) - counts[y, -y]
        return counts

    @cached_property
    def beta(self) -> Fraction:
        return beta_of(self.trace.samples)

    @cached_property
    def course(self) -> Course:
        return self.setup.course(self.trace.stop, self.trace.epoch_updates)

    @property
    def stopped_at_cap(self) -> bool:
        return self.course.stopped_at_cap

    def learning_curve(self, progress: Progress = unwatched) -> Floats:
        """At the course's `plotted_epochs`."""
        return squared_errors(self.course, self.trace, self.course.plotted_epochs, progress)

    @property
    def first_clean_epoch(self) -> int | None:
        return self.course.first_clean_epoch

    @property
    def last_update_visit(self) -> int:
        return self.trace.last_update_visit


def run_moons(setup: MoonSetup, progress: Progress = unwatched) -> MoonRun:
    training, drawn_test = draw_moons(setup), draw_moons(setup, for_testing=True)
    test, centre, spread = drawn_test, np.zeros(2), np.ones(2)
    if setup.is_normalised:
        centre, spread = _centre_and_spread(training)
        training, test = _normalised(training, centre, spread), _normalised(test, centre, spread)
    return MoonRun(
        setup, train(training, setup.settings(), progress), Samples(test), drawn_test, centre, spread
    )
