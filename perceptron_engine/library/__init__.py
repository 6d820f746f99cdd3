"""The functions for scripts and notebooks: plain values in, exact results out."""

from collections.abc import Mapping
from typing import Any

from perceptron_engine.analysis import separability
from perceptron_engine.rules.differences import names_by_difference

from .arguments import SET_UP, learner_from, naming_refusals, wrong_value
from .homework import Exercise, Exercises, Marked, exercises, mark
from .problem import Problem
from .repeating import LabellingCount, TrialRuns, labellings, trials
from .results import Analysis, TrainedRun, trained

__all__ = [
    "Analysis",
    "Exercise",
    "Exercises",
    "LabellingCount",
    "Marked",
    "TrainedRun",
    "TrialRuns",
    "analyse",
    "compare",
    "exercises",
    "labellings",
    "mark",
    "train",
    "trials",
]

_OF_THE_POINTS = ("positive", "standardise", "test", "hold_out", "classes")


def train(
    X: Any,
    y: Any,
    *,
    positive: Any = None,
    standardise: bool = False,
    test: Any = None,
    hold_out: int = 0,
    classes: Any = None,
    **options: Any,
) -> TrainedRun:
    """Trains on the points `X` with the labels `y`. Options are named as on the command line.

    `test` is a pair (X, y) of points that never train, and `hold_out` sets the last rows aside likewise.
    With `multiclass`, `classes` lists all the labels, if some have no point.

    >>> run = train([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"], eta=0.1)
    >>> run.w, run.b, run.predict([0, 0])
    ((0.1, 0.1), -0.3, 'no')
    """
    with naming_refusals({**options, "hold_out": hold_out}):
        learner = learner_from(options, [*SET_UP, "test", "hold_out"])
        problem = Problem(X, y, positive, standardise, learner.takes_several_classes, test, hold_out, classes)
        problem.require_rows_fit(options)
        return trained(problem, learner)


def compare(
    X: Any, y: Any, first: Mapping[str, Any], second: Mapping[str, Any], **shared: Any
) -> dict[str, TrainedRun]:
    """Trains two set-ups on the same points, and names each by what differs. `shared` goes to both.

    >>> runs = compare([[3, 3], [4, 3], [1, 1]], [1, 1, -1], {}, {"eta": 0.1})
    >>> {name: run.b for name, run in runs.items()}
    {'η = 1': -3, 'η = 0.1': -0.3}
    """
    learners = []
    for name, own in (("first", first), ("second", second)):
        if not isinstance(own, Mapping):
            raise wrong_value(name, own, 'Give its options as a dict, like {"eta": 0.1}.')
        if changed := [option for option in _OF_THE_POINTS if option in own]:
            raise wrong_value(name, own, f"Both set-ups use the same points, so give {changed[0]}= to both.")
        options = {
            option: value for option, value in {**shared, **own}.items() if option not in _OF_THE_POINTS
        }
        with naming_refusals(options):
            learners.append(learner_from(options, SET_UP))
    names = names_by_difference(learners[0], learners[1])
    if names[0] == names[1]:
        raise wrong_value("second", second, "The two set-ups are the same.")
    return {name: train(X, y, **{**shared, **own}) for name, own in zip(names, (first, second), strict=True)}


def analyse(X: Any, y: Any, *, positive: Any = None, standardise: bool = False, **options: Any) -> Analysis:
    """Decides whether a line separates the two classes. The other options are `lift`, `hidden` and `bias`.

    >>> analyse([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).separable
    False
    """
    with naming_refusals(options):
        learner = learner_from(options, allowed=["lift", "hidden", "bias"])
        problem = Problem(X, y, positive, standardise)
        problem.require_rows_fit(options)
        verdict = separability.analyse(problem.dataset, learner.bias, learner.lift, hidden=learner.hidden)
        return Analysis(problem, verdict)
