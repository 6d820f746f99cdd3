"""A `Learner` holds the settings that name a rule. Its `Run` gives a `Step` and a `Model` at any place."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Generic, Self

from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.reasons import Reason
from perceptron_engine.data.dataset import Dataset, Indices
from perceptron_engine.data.samples import Samples

from .alpha import Alpha, start_weights
from .kernels import Kernel
from .model import Model, Part, W
from .rule import Rule, Scored, Worked
from .settings import MAX_EPOCHS, Settings
from .timeline import Timeline, Unit

MAX_CORRECTIONS = 20_000_000
"""A run stops with the epoch in which it passes this: about 240 MB of record."""


class LearnerReason(Reason):
    NO_BOUND = "Novikoff’s proof is about the perceptron’s own correction, and this rule makes another."


class Stop(StrEnum):
    CONVERGED = "converged"
    """No point is wrong."""
    CYCLE = "cycle"
    LIMIT = "limit"
    PASSES = "passes"
    SETTLED = "settled"
    """An epoch no longer changes the weights. Points may still be wrong."""
    DIVERGED = "diverged"


class Step(Generic[W]):
    """One visit. Visits, epochs and updates count from 1; `points` are indices, from 0."""

    def __init__(self, run: "Run[W]", visit: int) -> None:
        self._run, self.visit = run, visit
        self.earlier, updates = run.count(Unit.UPDATE, visit - 1), run.count(Unit.UPDATE, visit)
        """The updates before it."""
        self.epoch = run.count(Unit.EPOCH, visit - 1) + 1
        self.update = updates if updates > self.earlier else None
        """None if the visit changed nothing."""
        self.points = run.visited(visit)
        """The point under test, or all the points in a batch sum."""
        self.eta = run.rate_at(visit)

    @cached_property
    def before(self) -> W:
        return self._run.weights(self.earlier)

    @cached_property
    def after(self) -> W:
        return self._run.weights(self.update) if self.update else self.before

    @cached_property
    def worked(self) -> Worked:
        """The visit to its first point."""
        return self.worked_on(int(self.points[0]))

    def worked_on(self, point: int) -> Worked:
        """What the rule makes of any point, with the weights before this step."""
        return self._visit(self.earlier, point)

    @cached_property
    def revisited(self) -> Worked:
        """What the rule makes of the same point with the weights after this step."""
        return self._visit(self.update or self.earlier, int(self.points[0]))

    def _visit(self, updates: int, point: int) -> Worked:
        run = self._run
        eta = run.settings.rate(self.epoch - 1) * run.settings.step_factor
        return run.rule.visit(run.scored(updates, point), eta)


class Learner(Settings, frozen=True, kw_only=True):
    """A subclass adds its own parameters as annotated fields, and its name as the record's `tag`."""

    title: ClassVar[str]
    """Its entry in the rule's sheet."""
    takes_several_classes: ClassVar[bool] = False
    has_w: ClassVar[bool] = True
    """Otherwise it scores by α alone or through learnt hidden units, and its boundary may curve."""
    chosen_by: ClassVar[str] = ""
    """An option of its own that also chooses this learner."""

    @property
    def rule(self) -> Rule:
        raise NotImplementedError

    @property
    def has_line(self) -> bool:
        """Whether it learns one w and one b."""
        return self.has_w and not self.takes_several_classes

    @property
    def visits_one_point(self) -> bool:
        return self.rule.visits_one_point

    @property
    def chooses_its_rate(self) -> bool:
        return self.rule.chooses_its_rate

    def kernel_on(self, samples: Samples) -> Kernel | None:
        """What compares two points, if that is not their dot product."""
        return None

    def start_units(self, samples: Samples) -> list[Weights]:
        """A single unit's start, or each class's by class number."""
        return [start_weights(self, samples)]

    def unit_count(self, features: int) -> int:
        """How many hidden units it has on points of this many features. It refuses units that do not fit."""
        seen = self.feature_map(features)
        seen.require_usable(0)
        return seen.count if seen.is_hidden else 0

    def hidden_units(self, dataset: Dataset) -> list[Weights]:
        """The fixed ones, or the start of those that learn."""
        return self.feature_map(dataset.features).units

    @property
    def draws_its_start(self) -> bool:
        """Whether the seed draws any of the start."""
        return False

    def with_drawn_start(self, features: int) -> Self:
        """Without a typed start, if the seed can draw one."""
        return self

    def samples_of(self, dataset: Dataset) -> Samples:
        """The points with their added features, if they can be trained on. One point is enough."""
        dataset.require_at_most_two_classes()
        return Samples(dataset, self.lift, self.hidden)

    def check_start(self, dataset: Dataset) -> None:
        """Refuses start weights that do not fit these points."""
        self.start(self.feature_map(dataset.features))

    def w0_rows(self, dataset: Dataset) -> list[Vector]:
        """`w0` as a row for each class, if it was given so, or else as one row."""
        return [self.w0]

    def with_w0_rows(self, rows: list[Vector], features: int) -> Self:
        """The reverse of `w0_rows`, for points of this many features."""
        return self.but(w0=tuple(value for row in rows for value in row))

    def with_classes_moved(self, old: Dataset, new: Dataset, sources: list[int | None]) -> Self:
        """Each class keeps its start. `sources` has each class's old number, or None for a new class."""
        return self

    def starts_by_class(self, dataset: Dataset) -> bool:
        return False

    def without_class_biases(self) -> Self:
        return self

    def suited_to(self, dataset: Dataset) -> Self:
        """With a rate that these points can bear, for a user who has just chosen this learner."""
        return self

    def why_no_bound(self) -> Reason | None:
        """Why Novikoff's proof does not cover this rule, if it does not."""
        return LearnerReason.NO_BOUND

    def why_no_picks(self) -> Reason | None:
        """Why the user cannot choose which mistake is corrected next, if that is so."""
        return None


class Run(Timeline, ABC, Generic[W]):
    """A finished run, with random access by visit, update and epoch."""

    period = 0
    """After a cycle: the number of updates that repeat."""

    def __init__(
        self,
        samples: Samples,
        settings: Learner,
        stop: Stop,
        update_visits: Indices | None,
        epoch_visits: Indices,
        epoch_updates: Indices,
    ) -> None:
        super().__init__(update_visits, epoch_visits, epoch_updates)
        self.samples, self.settings, self.rule, self.stop = samples, settings, settings.rule, stop

    @abstractmethod
    def model(self, updates: int) -> Model[W]:
        """After this many updates."""

    @abstractmethod
    def average(self, visits: int) -> Model[W]:
        """The mean of the weights after each of the first `visits`. Before any visit, the start."""

    @abstractmethod
    def scored(self, updates: int, point: int) -> Scored:
        """A training point's scores after this many updates."""

    @abstractmethod
    def visited(self, visit: int) -> Indices:
        """The `points` of this visit's step."""

    @abstractmethod
    def loss(self, model: Model[W]) -> Fraction:
        """The value of the rule's `loss_formula`, over the training points."""

    @abstractmethod
    def rounded_loss(self, model: Model[W], mistakes: Indices) -> float:
        """The same from floats, for a curve."""

    def weights(self, updates: int) -> W:
        return self.model(updates).weights

    def parameters(self, updates: int) -> Sequence[Part]:
        return self.model(updates).parameters()

    def alpha(self, updates: int, only: int | None = None) -> Alpha | None:
        """None if it keeps no α. Asking for `only` one point's entry is much quicker on a long run."""
        return None

    def safer_rate(self) -> Fraction | None:
        """If the rate made the loss diverge or swing upward: a smaller one that will not."""
        return None

    def mistake_floors(self) -> Iterable[Indices]:
        """In blocks: a number of mistakes that each update has at least, if the run can tell quickly."""
        return ()

    def reader(self) -> Self:
        """The same run for another thread."""
        return self

    def rate_at(self, visit: int) -> Fraction:
        return self.settings.rate(self.count(Unit.EPOCH, visit - 1))

    @cached_property
    def start(self) -> W:
        return self.weights(0)

    @cached_property
    def final(self) -> W:
        return self.weights(self.updates)

    @property
    def is_on_floats(self) -> bool:
        return False

    @property
    def is_exact(self) -> bool:
        """Whether neither the rule nor standardising rounded anything."""
        return not self.is_on_floats and not self.samples.dataset.is_rounded

    @property
    def is_full(self) -> bool:
        return self.updates >= MAX_CORRECTIONS

    @property
    def can_continue(self) -> bool:
        return self.stop is Stop.LIMIT and not self.is_full and self.epochs < MAX_EPOCHS

    def weights_after_epoch(self, epoch: int) -> W:
        """The final weights, for an epoch past the last."""
        return self.weights(int(self.epoch_updates[min(epoch, self.epochs)]))

    def step(self, visit: int) -> Step[W]:
        return Step(self, visit)

    def update(self, number: int) -> Step[W]:
        return self.step(self.place(Unit.UPDATE, number))


AnyRun = Run[object]
