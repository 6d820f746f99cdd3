"""The figures of many runs as arrays, and their summary."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Floats, Indices, Mask
from perceptron_engine.data.features import Lift
from perceptron_engine.runs.run import Stop

from .outcomes import outcomes
from .plan import Plan
from .square import disagreement

USUAL_RUNS = 1000
MAX_RUNS = 100_000
MOST_VALUES = 200_000_000
"""Runs × points × features."""
_BATCH_SECONDS = 0.15


class TrialsReason(Reason):
    TOO_LARGE = "These points allow at most {most:,} runs: runs × points × features can be 200,000,000."


class Summary(NamedTuple):
    mean: float
    median: float
    min: float
    max: float


def _summary(values: NDArray[Any]) -> Summary | None:
    if not len(values):
        return None
    return Summary(float(values.mean()), float(np.median(values)), values.min().item(), values.max().item())


class _Figures(NamedTuple):
    """What is kept of an outcome."""

    stop: Stop
    updates: int
    epochs: int
    line: Floats | None
    error: float | None
    target: Floats | None
    is_clean: bool


@dataclass(frozen=True, eq=False)
class Trials:
    """The runs made so far. Entry i of each array is of `plan.trial(i)`."""

    plan: Plan
    runs: int
    """How many were asked for."""
    seeds: Indices
    updates: Indices
    epochs: Indices
    converged: Mask
    stops: tuple[Stop, ...]
    lines: Floats | None
    """The final w and b as a row of floats, for a learner that has a line."""
    errors: Floats | None
    """The share of the test points, or else of a labelled square, that the final weights get wrong."""
    clean_count: int
    """How many end with no training point wrong, whether or not they converged."""

    @classmethod
    def of(cls, plan: Plan, runs: int, made: Sequence[_Figures]) -> "Trials":
        lines = None if made[0].line is None else np.array([each.line for each in made])
        errors = None if made[0].error is None else np.array([each.error for each in made])
        is_plain = plan.settings.lift is Lift.NONE
        if errors is None and lines is not None and made[0].target is not None and is_plain:
            errors = disagreement(lines, np.array([each.target for each in made]))
        return cls(
            plan,
            runs,
            np.array([plan.seed(index) for index in range(len(made))]),
            np.array([each.updates for each in made]),
            np.array([each.epochs for each in made]),
            np.array([each.stop is Stop.CONVERGED for each in made]),
            tuple(each.stop for each in made),
            lines,
            errors,
            sum(each.is_clean for each in made),
        )

    def __len__(self) -> int:
        return len(self.seeds)

    @property
    def is_complete(self) -> bool:
        return len(self) == self.runs

    @property
    def error_is_disagreement(self) -> bool:
        """Whether `errors` are shares of the square, and not of test points."""
        return self.errors is not None and not self.plan.points(0).test

    @property
    def converged_count(self) -> int:
        return int(self.converged.sum())

    @property
    def others(self) -> Counter[Stop]:
        """The runs that did not converge, by why they stopped."""
        return Counter(stop for stop, is_done in zip(self.stops, self.converged, strict=True) if not is_done)

    @property
    def update_summary(self) -> Summary | None:
        """Over the converged runs, if there are any."""
        return _summary(self.updates[self.converged])

    @property
    def error_summary(self) -> Summary | None:
        """Over the converged runs, if there are any."""
        return None if self.errors is None else _summary(self.errors[self.converged])


def most_runs(plan: Plan) -> int:
    return max(1, min(MAX_RUNS, MOST_VALUES // max(1, len(plan.dataset) * plan.dataset.features)))


def in_batches(plan: Plan, runs: int, progress: Progress = unwatched) -> Iterator[Trials]:
    """All the runs so far, a few times a second, and at last all of them."""
    require_range("runs", runs, 1, MAX_RUNS)
    if runs > most_runs(plan):
        raise Refusal(TrialsReason.TOO_LARGE, "runs", most=most_runs(plan))
    made: list[_Figures] = []
    due, shown = time.monotonic() + _BATCH_SECONDS, 0
    for outcome in outcomes(plan, runs, progress):
        counts = outcome.stop, outcome.updates, outcome.epochs
        made.append(_Figures(*counts, outcome.line, outcome.error, outcome.target, outcome.is_clean))
        # Each batch is a twentieth larger, so that building the arrays stays a small part of the work.
        if len(made) == runs or (20 * len(made) > 21 * shown and time.monotonic() > due):
            yield Trials.of(plan, runs, made)
            due, shown = time.monotonic() + _BATCH_SECONDS, len(made)


def run_trials(plan: Plan, runs: int, progress: Progress = unwatched) -> Trials:
    return next(batch for batch in in_batches(plan, runs, progress) if batch.is_complete)
