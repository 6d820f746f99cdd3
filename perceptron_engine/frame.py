"""One moment of a run. Every view and export draws from this, so they cannot disagree."""

from fractions import Fraction
from functools import cached_property
from typing import Generic, TypeGuard, overload

import numpy as np

from .data.dataset import Indices
from .runs.alpha import Alpha
from .runs.model import W
from .runs.network import Network
from .runs.rule import Activation
from .runs.run import AnyRun, Run
from .runs.timeline import Unit


class Frame(Generic[W]):
    def __init__(self, run: Run[W], visit: int, is_testing: bool = False, is_back: bool = False) -> None:
        """With `is_testing`, the moment before this visit's outcome is known."""
        self.run, self.visit, self.is_testing = run, visit, is_testing and visit > 0
        self.is_back = is_back and self.is_testing and run.settings.learns_hidden_units
        """A network's errors have gone back, and its weights are not yet corrected."""
        self.samples, self.settings = run.samples, run.settings
        self.step = run.step(visit) if visit else None
        self.updates = run.count(Unit.UPDATE, visit - 1 if self.is_testing else visit)
        self.model = run.model(self.updates)
        self.weights = self.model.weights
        self.at_end = visit == run.visits and not self.is_testing

    def __eq__(self, other: object) -> bool:
        """The same moment of the same run, so that a frame can be among the inputs of a computation."""
        return isinstance(other, Frame) and self._moment == other._moment

    def __hash__(self) -> int:
        return hash(self._moment)

    @property
    def _moment(self) -> tuple[int, int, bool, bool]:
        return id(self.run), self.visit, self.is_testing, self.is_back

    @cached_property
    def loss(self) -> Fraction:
        return self.run.loss(self.model)

    @cached_property
    def alpha(self) -> Alpha | None:
        return self.run.alpha(self.updates)

    @cached_property
    def mistakes(self) -> Indices:
        """The points that the current weights get wrong."""
        return self.model.mistakes(self.samples)

    @property
    def lit_points(self) -> Indices:
        """Those that the step singles out. A batch's mistakes would answer the question, so they wait."""
        if self.step is None:
            return np.empty(0, np.intp)
        is_shown = self.run.rule.visits_one_point or not (self.is_testing or self.run.is_on_floats)
        return self.step.points if is_shown else self.step.points[:0]


AnyFrame = Frame[object]


@overload
def has_line(subject: AnyFrame | None) -> TypeGuard[Frame]: ...


@overload
def has_line(subject: AnyRun | None) -> TypeGuard[Run]: ...


def has_line(subject: AnyFrame | AnyRun | None) -> bool:
    """Whether its weights are one w and one b."""
    return subject is not None and subject.settings.has_line


def with_line(frame: AnyFrame | None) -> Frame | None:
    """For what only one w and one b can show."""
    return frame if has_line(frame) else None


def network_of(frame: AnyFrame | None) -> Network | None:
    """Its hidden units and its output unit, whether the hidden ones learn or are fixed."""
    if frame is not None and isinstance(frame.weights, Network):
        return frame.weights
    if has_line(frame) and frame.samples.map.is_hidden:
        return Network.of(frame.samples.map.units, frame.weights, Activation.STEP)
    return None
