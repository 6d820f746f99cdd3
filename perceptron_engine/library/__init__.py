"""`train` and `analyse` for scripts and notebooks: plain values in, exact results out."""

from typing import Any

from perceptron_engine.analysis import separability
from perceptron_engine.learners.registry import all_options
from perceptron_engine.runs.run import is_linear

from .analysis import Analysis
from .arguments import learner_from, naming_refusals
from .problem import Problem
from .trained import TrainedRun

__all__ = ["Analysis", "TrainedRun", "analyse", "train"]


def train(X: Any, y: Any, *, positive: Any = None, standardise: bool = False, **options: Any) -> TrainedRun:
    """Trains on the points `X` with the two labels in `y`. Options are named as on the command line.

    >>> run = train([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"], eta=0.1)
    >>> run.w, run.b, run.predict([0, 0])
    ((0.1, 0.1), -0.3, 'no')
    """
    with naming_refusals(options):
        learner = learner_from(options, allowed=["learner", "book", *all_options()])
        problem = Problem(X, y, positive, standardise)
        run = learner.train(problem.dataset)
        assert is_linear(run)
        return TrainedRun(problem, run)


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
