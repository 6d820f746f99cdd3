"""Makes the runs of a plan, and keeps the figures of each."""

from collections.abc import Iterator
from typing import NamedTuple

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.features import Lift
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.readings import errors_of, samples_for
from perceptron_engine.runs.run import Stop

from .plan import Plan
from .square import disagreement


class Outcome(NamedTuple):
    stop: Stop
    updates: int
    epochs: int
    line: Floats | None
    error: float | None


def outcomes(plan: Plan, runs: int, progress: Progress = unwatched) -> Iterator[Outcome]:
    for index in range(runs):
        trial = plan.trial(index)
        run = train(trial.dataset, trial.settings, part_of(progress, index / runs, (index + 1) / runs))
        model, error = run.model(run.updates), None
        line = model.rounded_weights() if trial.settings.has_line else None
        if trial.test:
            error = len(errors_of(model, samples_for(run, trial.test))) / len(trial.test)
        elif trial.target is not None and line is not None and trial.settings.lift is Lift.NONE:
            error = disagreement(line.tolist(), trial.target.tolist())
        yield Outcome(run.stop, run.updates, run.epochs, line, error)
