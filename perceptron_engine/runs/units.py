"""The linear units of any learner's weights, and what a step did to each."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Protocol, runtime_checkable

import numpy as np

from perceptron_engine.data.samples import Samples
from perceptron_engine.rules import Weights

from .run import AnyRun, Step


@runtime_checkable
class _SeveralUnits(Protocol):
    def exact_scores(self, samples: Samples, index: int) -> tuple[Fraction, ...]: ...


def units_of(weights: object) -> Sequence[Weights]:
    """One unit, one for each class, or none where the weights are no w and b, as under a kernel."""
    if isinstance(weights, Weights):
        return (weights,)
    if isinstance(weights, _SeveralUnits) and isinstance(weights, Sequence):
        return weights
    return ()


def exact_scores(weights: object, samples: Samples, index: int) -> tuple[Fraction, ...]:
    """What each unit makes of one point."""
    if isinstance(weights, Weights):
        numerators, denominator = samples.whole_scores(weights, np.array([index]))
        return (Fraction(numerators[0], denominator),)
    return weights.exact_scores(samples, index) if isinstance(weights, _SeveralUnits) else ()


def corrections(run: AnyRun, step: Step[object]) -> dict[int, Fraction]:
    """For each unit that a visit to one point changed, the multiple of the point that it gained."""
    before, after = units_of(step.before), units_of(step.after)
    if not step.update or not after:
        return {}
    if signs := run.corrected(step.update):
        return {unit: sign * step.eta * run.settings.step_factor for unit, sign in signs.items()}
    index = int(step.points[0])
    largest = int(np.abs(run.samples.x[index]).argmax())
    value, gain = run.samples.row(index)[largest], after[0].w[largest] - before[0].w[largest]
    multiple = gain / value if value else after[0].b - before[0].b
    return {0: multiple} if multiple else {}
