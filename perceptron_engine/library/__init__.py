"""`train` and `analyse` for scripts and notebooks: plain values in, exact results out."""

from typing import Any

from perceptron_engine.analysis import separability
from perceptron_engine.learners.registry import all_options

from .analysis import Analysis
from .arguments import learner_from, naming_refusals
from .problem import Problem
from .trained import TrainedRun

__all__ = ["Analysis", "TrainedRun", "analyse", "train"]


def train(
    X: Any,
    y: Any,
    *,
    positive: Any = None,
    standardise: bool = False,
    test: Any = None,
    hold_out: int = 0,
    **options: Any,
) -> TrainedRun:
    """Trains on the points `X` with the labels `y`. Options are named as on the command line.

    `test` is a pair (X, y) of points that never train, and `hold_out` sets the last rows aside likewise.

    >>> run = train([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"], eta=0.1)
    >>> run.w, run.b, run.predict([0, 0])
    ((0.1, 0.1), -0.3, 'no')
    """
    with naming_refusals({**options, "hold_out": hold_out}):
        allowed = ["learner", "book", "test", "hold_out", *all_options()]
        learner = learner_from(options, allowed)
        problem = Problem(X, y, positive, standardise, learner.takes_several_classes, test, hold_out)
        return TrainedRun(problem, learner.train(problem.dataset))


def analyse(X: Any, y: Any, *, positive: Any = None, standardise: bool = False, **options: Any) -> Analysis:
    """Decides whether a line separates the two classes. The other options are `lift`, `hidden` and `bias`.

    >>> analyse([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).separable
    False
    """
    with naming_refusals(options):
        learner = learner_from(options, allowed=["lift", "hidden", "bias"])
        problem = Problem(X, y, positive, standardise)
        verdict = separability.analyse(problem.dataset, learner.bias, learner.lift, hidden=learner.hidden)
        return Analysis(problem, verdict)
