"""The seam between learners and all that reads them: a `Learner` trains, and its `Run` gives a `Model`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Generic, Self, TypeGuard

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason
from perceptron_engine.data.dataset import Dataset, Indices
from perceptron_engine.data.samples import Samples
from perceptron_engine.rules import Vector, Weights

from .activation import Activation
from .alpha import Alpha
from .model import LinearModel, Model, Part, W
from .settings import MAX_EPOCHS, Settings
from .timeline import Timeline, Unit

MAX_CORRECTIONS = 20_000_000
"""A run stops with the epoch in which it passes this: about 240 MB of record."""


class Stop(StrEnum):
    CONVERGED = "converged"
    """No point is wrong."""
    CYCLE = "cycle"
    LIMIT = "limit"
    PASSES = "passes"
    SETTLED = "settled"
    """An epoch no longer changes the weights. Points may still be wrong."""
    DIVERGED = "diverged"


@dataclass(frozen=True, eq=False)
class Step(Generic[W]):
    """One visit. Visits, epochs and updates count from 1; `points` are indices, from 0."""

    visit: int
    epoch: int
    update: int | None
    """None if the visit changed nothing."""
    points: Indices
    """The point under test, or all the points in a batch sum."""
    before: W
    after: W
    eta: Fraction


class Learner(Settings, frozen=True, kw_only=True):
    """A subclass adds its own parameters as annotated fields, and its name as the record's `tag`."""

    title: ClassVar[str]
    """Its entry in the Rule tab."""
    is_linear: ClassVar[bool] = True
    """Whether it learns one w and one b."""
    takes_several_classes: ClassVar[bool] = False
    uses_kernel: ClassVar[bool] = False
    """Whether it scores by α and a kernel, so that it has no w and its boundary may curve."""
    chosen_by: ClassVar[str] = ""
    """An option of its own that also chooses this learner."""
    activation: ClassVar[Activation] = Activation.STEP
    """What its error is taken through."""
    descends_distances: ClassVar[bool] = False
    """Whether its loss is ‖w‖ times the mistakes' distances to the line."""

    @property
    def rule(self) -> str:
        """Names the way of working a step. The window has a presenter under each such name."""
        raise NotImplementedError

    def train(self, dataset: Dataset, progress: Progress = unwatched) -> "AnyRun":
        raise NotImplementedError

    @classmethod
    def warm_up(cls) -> None:
        """Compiles its loop, if that is worth doing before the first long run."""

    def samples_of(self, dataset: Dataset) -> Samples:
        """The points with their added features, if they can be trained on."""
        dataset.require_both_classes()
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
        raise NotImplementedError

    def why_no_picks(self) -> Reason | None:
        """Why the user cannot choose which mistake is corrected next, if that is so."""
        raise NotImplementedError


class Run(Timeline, ABC, Generic[W]):
    """A finished run, with random access by visit, update and epoch."""

    is_on_floats: ClassVar[bool] = False
    reports_alpha: ClassVar[bool] = False
    """Whether α belongs in its log and its result."""

    settings: Learner
    samples: Samples
    stop: Stop
    period = 0
    """After a cycle: the number of updates that repeat."""

    @abstractmethod
    def weights(self, updates: int) -> W:
        """After this many updates."""

    @abstractmethod
    def model(self, updates: int) -> Model[W]: ...

    def average(self, visits: int) -> Model[W]:
        """The mean of the weights after each of the first `visits`. Before any visit, the start."""
        raise NotImplementedError

    @abstractmethod
    def visited(self, visit: int) -> Indices:
        """The `points` of this visit's step."""

    @abstractmethod
    def loss(self, model: Model[W]) -> Fraction:
        """What this learner descends, over the training points."""

    @abstractmethod
    def rounded_loss(self, model: Model[W], mistakes: Indices) -> float:
        """The same from floats, for a curve."""

    @property
    @abstractmethod
    def loss_formula(self) -> str: ...

    @property
    @abstractmethod
    def tested_formula(self) -> str:
        """What a visit to one point works out first."""

    @abstractmethod
    def tested_value(self, step: Step[W]) -> Fraction:
        """The value of `tested_formula`."""

    def script_variables(self) -> Sequence[Part]:
        """For the exported program: what its loop changes, at the start."""
        return self.model(0).parameters()

    def script_ending(self) -> list[str]:
        """For the exported program: lines that turn its variables into the model's parameters."""
        return []

    def script_score(self) -> str:
        """For the exported program: the function `score`."""
        return "def score(x):\n    return sum(wj * xj for wj, xj in zip(w, x)) + b"

    @abstractmethod
    def script_definitions(self) -> list[str]:
        """For the exported program: Python functions that its loop needs besides `score`."""

    @abstractmethod
    def script_epoch(self, order: str) -> list[str]:
        """For the exported program: the lines of one epoch, which visits the indices in `order`."""

    def alpha(self, updates: int, only: int | None = None) -> Alpha | None:
        """None if it keeps no α. Asking for `only` one point's entry is much quicker on a long run."""
        return None

    def corrected(self, update: int) -> dict[int, int]:
        """With a unit for each class: +1 by the class that this update adds its point to, −1 by the rest
        that it changes."""
        return {}

    def unit_scores(self, step: Step[W]) -> tuple[Fraction, ...]:
        """With a unit for each class: the scores that the step's point was tested by, by class number."""
        return ()

    def safer_rate(self) -> Fraction | None:
        """If the rate made the loss diverge or swing upward: a smaller one that will not."""
        return None

    def mistake_floors(self) -> Iterator[int] | None:
        """For each update, a number of mistakes that it has at least, if the run can tell quickly."""
        return None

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
        earlier, updates = self.count(Unit.UPDATE, visit - 1), self.count(Unit.UPDATE, visit)
        return Step(
            visit=visit,
            epoch=self.count(Unit.EPOCH, visit - 1) + 1,
            update=updates if updates > earlier else None,
            points=self.visited(visit),
            before=self.weights(earlier),
            after=self.weights(updates),
            eta=self.rate_at(visit),
        )

    def update(self, number: int) -> Step[W]:
        return self.step(self.place(Unit.UPDATE, number))

    def quick_update(self, number: int) -> tuple[Sequence[Part], Fraction] | None:
        """The parameters after an update and its `tested_value`, if there is a quicker way than its step."""
        return None

    def tested_score(self: "Run[Weights]", step: Step) -> Fraction:
        """w·x + b of the step's point, with the weights that it was tested by."""
        numerators, denominator = self.samples.whole_scores(step.before, step.points[:1])
        return Fraction(numerators[0], denominator)


AnyRun = Run[object]


class LinearRun(Run[Weights]):
    """A run that learns one w and one b."""

    @cached_property
    def start(self) -> Weights:
        return self.settings.start(self.samples.map)

    def model(self, updates: int) -> Model:
        return LinearModel(self.weights(updates), self.settings.tie, self.settings.threshold)


def is_linear(run: AnyRun | None) -> TypeGuard[Run]:
    return isinstance(run, LinearRun)
