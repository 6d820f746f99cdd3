"""The functions that ask about many runs or many labellings: `trials` and `labellings`."""

from typing import Any

import numpy as np

from perceptron_engine.analysis.labellings import Labellings, count_labellings
from perceptron_engine.base.numerals import as_whole
from perceptron_engine.base.record import chosen
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.report import labellings_lines, summary_lines
from perceptron_engine.repeats.plan import Plan, Vary, usual_variation
from perceptron_engine.repeats.results import USUAL_RUNS, Trials, run_trials
from perceptron_engine.repeats.square import square_plan

from .arguments import SET_UP, learner_from, naming_refusals, read_points, wrong_value
from .problem import Problem
from .results import Separator, SharedPoint, TrainedRun, certificate_of, trained


class TrialRuns:
    """Entry i of each array is of `run(i)`. The summaries are of the converged runs only, or None."""

    def __init__(self, trials: Trials, problem: Problem | None) -> None:
        self._trials, self._problem = trials, problem
        self.seeds, self.updates, self.epochs = trials.seeds, trials.updates, trials.epochs
        self.converged, self.lines, self.errors = trials.converged, trials.lines, trials.errors
        self.update_summary, self.error_summary = trials.update_summary, trials.error_summary

    def __len__(self) -> int:
        return len(self._trials)

    def __repr__(self) -> str:
        return "\n".join(summary_lines(self._trials))

    def run(self, index: int) -> TrainedRun:
        """One run in full, counted from 0, as `train` gives it."""
        if not -len(self) <= index < len(self):
            raise IndexError(f"run({index}): There are {len(self):,} runs.")
        dataset, settings, *_ = self._trials.plan.trial(range(len(self))[index])
        has_units = settings.takes_several_classes
        problem = self._problem or Problem(dataset.points, dataset.labels, None, False, has_units)
        return trained(problem, settings)


def _whole(name: str, value: Any) -> int:
    try:
        return as_whole(value)
    except ValueError:
        raise wrong_value(name, value, "Give a whole number.") from None


def trials(
    X: Any = None,
    y: Any = None,
    *,
    runs: int = USUAL_RUNS,
    vary: str | None = None,
    points: int | None = None,
    positive: Any = None,
    standardise: bool = False,
    test: Any = None,
    hold_out: int = 0,
    **options: Any,
) -> TrialRuns:
    """Repeats `train` with seeds that count up from `seed`. `vary` is "orders", "starts" or "points".

    With `points` in the place of `X` and `y`, each run draws that many, labelled by a random line.

    >>> sorted(set(trials([[3, 3], [4, 3], [1, 1]], [1, 1, -1], runs=50).updates.tolist()))
    [4, 7, 11]
    """
    own = {"hold_out": hold_out, "runs": runs, "vary": vary, "points": points}
    with naming_refusals(options | own):
        learner = learner_from(options, [*SET_UP, "test", *own])
        varied = None if vary is None else chosen(vary, {each.value: each for each in Vary}, "vary")
        if points is None:
            problem = Problem(X, y, positive, standardise, learner.takes_several_classes, test, hold_out)
            problem.require_rows_fit(options)
            plan = Plan(problem.dataset, learner, varied or usual_variation(learner), problem.test)
        elif standardise or hold_out or any(value is not None for value in (X, y, positive, test)):
            unused = "X, y, positive, standardise, test and hold_out"
            raise wrong_value("points", points, f"This draws its own points, so leave out {unused}.")
        else:
            problem, plan = None, square_plan(_whole("points", points), learner, varied)
        return TrialRuns(run_trials(plan, _whole("runs", runs)), problem)


class LabellingCount:
    """`separable` of `all` the labellings. `cover` is the count for points in general position."""

    def __init__(self, counted: Labellings) -> None:
        self._counted = counted
        self.all, self.separable, self.cover = counted.all, counted.separable, counted.cover

    def certificate(self, y: Any) -> Separator | SharedPoint:
        """The proof for one labelling, given as +1 or −1 for each point. All may be alike."""
        labels, count = np.asarray(y, object), len(self._counted.samples)
        if labels.shape != (count,) or not all(label in (1, -1) for label in labels):
            raise wrong_value("y", y, f"Give +1 or −1 for each of the {count} points.")
        return certificate_of(self._counted.verdict(labels.tolist()))

    def __repr__(self) -> str:
        return "\n".join(labellings_lines(self._counted))


def labellings(X: Any, **options: Any) -> LabellingCount:
    """Counts the labellings of up to 16 points that a line separates. It takes `lift`, `hidden` and `bias`.

    >>> square = labellings([[0, 0], [0, 1], [1, 0], [1, 1]])
    >>> square.separable, square.all
    (14, 16)
    """
    with naming_refusals(options):
        learner = learner_from(options, allowed=["lift", "hidden", "bias"])
        points = read_points(X)
        dataset = Dataset(
            points.coordinates, np.ones(len(points.coordinates), np.int8), fractions=points.fractions
        )
        return LabellingCount(count_labellings(dataset, learner.bias, learner.lift, hidden=learner.hidden))
