"""Makes the runs of a plan, and keeps the figures of each."""

from collections.abc import Iterator
from typing import NamedTuple

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.data.dataset import Dataset, Floats, Indices
from perceptron_engine.data.samples import Samples
from perceptron_engine.fast.many_runs import Ended, ManyRuns, line_loop_for, whole_descent
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.readings import errors_of, samples_for
from perceptron_engine.runs.rule import GradientRule
from perceptron_engine.runs.run import AnyRun, Learner, Stop

from .plan import START_STEPS, Drawn, Plan, Vary, random_start, with_random_start

_RUNS_WORTH_COMPILING = 300
_DESCENTS_WORTH_COMPILING = 30


class Outcome(NamedTuple):
    samples: Samples
    """The training points."""
    stop: Stop
    visits: int
    last_update_visit: int
    epoch_updates: Indices
    """Entry e is the number of updates made in the first e epochs."""
    line: Floats | None
    """The final w and b, if the learner has a line."""
    error: float | None
    """The share of the test points, if there are any, that the final weights get wrong."""
    target: Floats | None
    """The line that labelled the points, if one did."""
    is_clean: bool
    """Whether it ends with no training point wrong, as a run may that never converges."""

    @property
    def updates(self) -> int:
        return int(self.epoch_updates[-1])

    @property
    def epochs(self) -> int:
        return len(self.epoch_updates) - 1


def outcome_of(run: AnyRun, points: Drawn) -> Outcome:
    model = run.model(run.updates)
    line = model.rounded_weights() if run.settings.has_line else None
    test = points.test
    error = len(errors_of(model, samples_for(run, test))) / len(test) if test else None
    is_clean = run.stop is Stop.CONVERGED or not len(model.mistakes(run.samples))
    counts = run.visits, run.last_update_visit, run.epoch_updates
    return Outcome(run.samples, run.stop, *counts, line, error, points.target, is_clean)


class Runner:
    """Makes about `runs` runs of one set-up, on sets of points of one size. Each ends as `train` would."""

    def __init__(self, settings: Learner, runs: int, varies_start: bool = False) -> None:
        self._settings, self._varies_start = settings, varies_start
        self._kind, self._is_long = line_loop_for(settings), runs >= _RUNS_WORTH_COMPILING
        self._descends_at_once = runs >= _DESCENTS_WORTH_COMPILING and isinstance(settings.rule, GradientRule)
        self._many: ManyRuns | None = None
        self._last: tuple[Dataset, Samples, Samples | None] | None = None

    def outcome(self, points: Drawn, seed: int, progress: Progress = unwatched) -> Outcome:
        progress(0)
        if outcome := self._compiled(points, seed):
            return outcome
        settings = self._settings.but(seed=seed)
        if self._varies_start:
            settings = with_random_start(settings, points.dataset)
        if self._descends_at_once and (outcome := self._descended(points, settings)):
            return outcome
        return outcome_of(train(points.dataset, settings, progress), points)

    def _samples(self, points: Drawn) -> tuple[Samples, Samples | None]:
        """The training and the test points."""
        if not self._last or self._last[0] is not points.dataset:
            settings = self._settings
            test = Samples(points.test, settings.lift, settings.hidden) if points.test else None
            self._last = points.dataset, settings.samples_of(points.dataset), test
        return self._last[1:]

    def _compiled(self, points: Drawn, seed: int) -> Outcome | None:
        settings, kind = self._settings, self._kind
        if not kind or not (self._is_long or kind.loop.is_built) or not kind.loop.is_compiled:
            return None
        samples, _ = self._samples(points)
        self._many = self._many or ManyRuns(kind, settings, samples)
        start = None
        if self._varies_start:
            start = random_start(seed, samples.features, settings.bias) / START_STEPS, START_STEPS
            start[0][-1] += float(settings.fixed_bias or 0)
        ended = self._many.run(samples, seed, start, points.places)
        return self._judged(ended, points, ended.stop is Stop.CONVERGED) if ended else None

    def _descended(self, points: Drawn, settings: Learner) -> Outcome | None:
        samples, _ = self._samples(points)
        ended = whole_descent(samples, settings)
        if ended is None or (wrong := ended.errors_on(samples)) is None:
            return None
        return self._judged(ended, points, is_clean=not wrong)

    def _judged(self, ended: Ended, points: Drawn, is_clean: bool) -> Outcome | None:
        samples, test = self._samples(points)
        error = None
        if test is not None:
            if (wrong := ended.errors_on(test)) is None:
                return None
            error = wrong / len(test)
        counts = ended.visits, ended.last_update_visit, ended.epoch_updates
        return Outcome(samples, ended.stop, *counts, ended.weights, error, points.target, is_clean)


def outcomes(plan: Plan, runs: int, progress: Progress = unwatched) -> Iterator[Outcome]:
    runner = Runner(plan.shared_settings, runs, plan.vary is Vary.STARTS)
    for index in range(runs):
        part = part_of(progress, index / runs, (index + 1) / runs)
        yield runner.outcome(plan.points(index), plan.seed(index), part)
