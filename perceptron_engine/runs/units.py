"""The linear units of any learner's weights, and what a step did to each."""

from fractions import Fraction

from perceptron_engine.rules import Vector, Weights

from .run import Step


def units_of(weights: object) -> tuple[Weights, ...]:
    """One unit, one for each class, or none where the weights are no w and b, as under a kernel."""
    if isinstance(weights, Weights):
        return (weights,)
    if isinstance(weights, tuple) and all(isinstance(unit, Weights) for unit in weights):
        return weights
    return ()


def corrections(step: Step[object], x: Vector) -> dict[int, Fraction]:
    """For each unit that a visit to x changed, the multiple of x that it gained."""
    largest = max(range(len(x)), key=lambda feature: abs(float(x[feature])))
    multiples = {}
    for number, (before, after) in enumerate(zip(units_of(step.before), units_of(step.after), strict=True)):
        gain = after.w[largest] - before.w[largest]
        multiple = gain / x[largest] if x[largest] else after.b - before.b
        if multiple:
            multiples[number] = multiple
    return multiples
