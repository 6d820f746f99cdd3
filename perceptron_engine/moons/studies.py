"""Repeats the double-moon experiment over seeds and over distances."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.samples import Samples
from perceptron_engine.record.recorder import train
from perceptron_engine.repeats.outcomes import Outcome, Runner, outcome_of, outcomes
from perceptron_engine.repeats.plan import Plan, seed_after
from perceptron_engine.runs.readings import best_of
from perceptron_engine.runs.run import AnyRun

from .course import curve_epochs, squared_errors
from .experiment import MoonSetup, beta_of

MAX_RUNS = 10_000
_LEAST_SPREAD = 1e-4


class SweepReason(Reason):
    EMPTY_RANGE = "The sweep must end at a greater distance than it starts."


class Study(StrEnum):
    """Which study the Double moon view shows."""

    RUN = "run"
    LEARNERS = "learners"
    PUZZLES = "puzzles"
    SEEDS = "seeds"
    SWEEP = "sweep"


class MoonLab(Record, frozen=True, kw_only=True):
    """The saved state of the Double moon view."""

    setups: tuple[MoonSetup, ...] = (MoonSetup(),)
    """One set-up, or two to compare. They share a seed."""
    active: int = 0
    study: Study = Study.RUN
    epoch: int | None = None
    """The epoch on show. None for the last."""
    update: int | None = None
    """If given, the place on show is after so many corrections, and `epoch` is not read."""
    runs: int = 100
    sweep_from: float = -8
    sweep_to: float = 2
    sweep_distances: int = 21
    sweep_pocket: bool = True

    def __post_init__(self) -> None:
        require_range("setups", len(self.setups), 1, 2)
        require_range("active", self.active, 0, len(self.setups) - 1)
        require_range("epoch", self.epoch or 0, 0, 100_000)
        require_range("update", self.update or 0, 0, 10**12)
        require_range("runs", self.runs, 1, MAX_RUNS)
        require_range("sweep_distances", self.sweep_distances, 2, 201)
        for field, distance in (("sweep_from", self.sweep_from), ("sweep_to", self.sweep_to)):
            require_range(field, distance, -10_000, 10_000)
        if self.sweep_to <= self.sweep_from:
            raise Refusal(SweepReason.EMPTY_RANGE, "sweep_to")

    @property
    def setup(self) -> MoonSetup:
        return self.setups[self.active]

    @property
    def epochs(self) -> int:
        return max(setup.epochs for setup in self.setups)

    @property
    def shown_epoch(self) -> int:
        return self.epochs if self.epoch is None else min(self.epoch, self.epochs)

    @property
    def distances(self) -> tuple[float, ...]:
        return tuple(np.linspace(self.sweep_from, self.sweep_to, self.sweep_distances).round(4).tolist())

    @property
    def keeps_pocket(self) -> bool:
        """In the sweep. A descent has other weights at every visit: too many to judge."""
        return self.sweep_pocket and not self.setup.traits.descends

    @property
    def names(self) -> list[str]:
        """What the set-ups are called. A lone one needs no name."""
        return ["A", "B"] if len(self.setups) > 1 else [""]

    def with_setup(self, setup: MoonSetup) -> "MoonLab":
        others = (each.but(seed=setup.seed) for each in self.setups)
        return self.but(setups=tuple(setup if i == self.active else other for i, other in enumerate(others)))


@dataclass(frozen=True, eq=False)
class SeedResult:
    """The figures of one seed's run."""

    seed: int
    updates: int
    epochs: int
    visits: int
    first_clean_epoch: int | None
    last_update_visit: int
    test_error: float
    beta: float
    stopped_at_cap: bool
    diverged: bool | None
    """None for a rule that cannot."""
    curve: Floats
    """The learning curve at those of `curve_epochs` that are known."""

    def fields(self) -> dict[str, object]:
        left_out = ("curve", "diverged") if self.diverged is None else ("curve",)
        return {name: value for name, value in vars(self).items() if name not in left_out}


def _recorded_outcomes(plan: Plan, runs: int, progress: Progress) -> Iterator[tuple[Outcome, AnyRun]]:
    """Each with the whole record of its run."""
    for index in range(runs):
        points, part = plan.points(index), part_of(progress, index / runs, (index + 1) / runs)
        run = train(points.dataset, plan.settings.but(seed=plan.seed(index)), part)
        yield outcome_of(run, points), run


def over_seeds(
    setup: MoonSetup, runs: int, progress: Progress = unwatched, with_curves: bool = True
) -> Iterator[SeedResult]:
    """One result for each of `runs` seeds, counting up from the set-up's own."""
    require_range("runs", runs, 1, MAX_RUNS)
    plan, descends = Plan.of_fresh_points(setup, setup.settings()), setup.traits.descends
    epochs = curve_epochs(setup.epochs)
    made: Iterator[tuple[Outcome, AnyRun | None]] = ((each, None) for each in outcomes(plan, runs, progress))
    if descends and with_curves:
        made = _recorded_outcomes(plan, runs, progress)
    for index, (outcome, run) in enumerate(made):
        course = setup.course(outcome.stop, outcome.epoch_updates)
        known = epochs[epochs <= course.last_known_epoch] if with_curves else epochs[:0]
        done = (index + 1) / runs
        curve = (
            squared_errors(course, run, known, part_of(progress, done, done))
            if run
            else course.errors_by_corrections(known)
        )
        assert outcome.error is not None
        yield SeedResult(
            plan.seed(index),
            outcome.updates,
            outcome.epochs,
            outcome.visits,
            course.first_clean_epoch,
            outcome.last_update_visit,
            outcome.error,
            float(beta_of(outcome.samples)),
            course.stopped_at_cap,
            course.diverged if descends else None,
            curve,
        )


def _least_squares_error(training: Samples, test: Dataset) -> float:
    """The test error of the least-squares line through the training labels, on floats, for comparison."""
    columns = np.empty((4, len(training)))
    columns[:2], columns[2], columns[3] = training.x.T, 1, training.y
    (uu, uv, u, uy), (_, vv, v, vy), (_, _, n, y) = np.inner(columns[:3], columns).tolist()
    across, up, both = uu - u * u / n, vv - v * v / n, uv - u * v / n
    # The normal equations are quicker, and as good unless the points are nearly on one line.
    if (determinant := across * up - both**2) > _LEAST_SPREAD * uu * vv:
        p, q = uy - u * y / n, vy - v * y / n
        w = [(up * p - both * q) / determinant, (across * q - both * p) / determinant]
        b = (y - w[0] * u - w[1] * v) / n
    else:
        *w, b = np.linalg.lstsq(columns[:3].T, training.y)[0]
    return int(np.count_nonzero((test.points.dot(w) > -b) != (test.labels > 0))) / len(test)


class SweepPoint(NamedTuple):
    """One run of a sweep. The first three fields are the test errors of three sets of weights."""

    last: float
    pocket: float
    """NaN if the pocket was left out."""
    least_squares: float
    converged: bool
    epochs: int
    stopped_at_cap: bool
    diverged: bool


def over_distances(
    setup: MoonSetup,
    distances: tuple[float, ...],
    runs: int,
    with_pocket: bool,
    progress: Progress = unwatched,
) -> Iterator[list[SweepPoint]]:
    """A row for each seed. The distances share a seed's points and shuffles, which saves drawing them."""
    total, settings = runs * len(distances), setup.settings()
    setups, runner = [setup.but(distance=distance) for distance in distances], Runner(settings, total)
    for done in range(runs):
        row, seed = [], seed_after(setup.seed, done)
        for place, each in enumerate(setups, done * len(distances)):
            part, points = part_of(progress, place / total, (place + 1) / total), each.drawn(seed)
            assert points.test is not None
            best = np.nan
            if with_pocket:  # It needs the whole record of the run.
                run = train(points.dataset, settings.but(seed=seed), part)
                outcome, kept = outcome_of(run, points), best_of(run, part)
                best = len(run.model(kept.update).mistakes(Samples(points.test))) / len(points.test)
            else:
                outcome = runner.outcome(points, seed, part)
            assert outcome.error is not None
            fitted = _least_squares_error(outcome.samples, points.test)
            course = each.course(outcome.stop, outcome.epoch_updates)
            ending = course.first_clean_epoch is not None, course.epochs, course.stopped_at_cap
            row.append(SweepPoint(outcome.error, best, fitted, *ending, course.diverged))
        yield row
