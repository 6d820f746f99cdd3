"""Setting the last points aside for testing, so that nothing about them reaches the training points."""

from typing import NamedTuple

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset

from .standardising import rescaled, standardised, unscaled


class HoldOutReason(Reason):
    TOO_MANY = "Of {points:,} points, hold out 0 to {most:,}, so that some are left to train on."


class Split(NamedTuple):
    training: Dataset
    test: Dataset | None


def hold_out(dataset: Dataset, count: int, others: Dataset | None = None) -> Split:
    """The last `count` points become test points, ahead of any `others`.

    Standardised points are standardised afresh, from the training points alone.
    """
    most = max(len(dataset) - 1, 0)
    if not 0 <= count <= most:
        raise Refusal(HoldOutReason.TOO_MANY, "hold_out", points=len(dataset), most=most)
    scalings = dataset.provenance.scalings if len(dataset) else ()
    if scalings:
        dataset = unscaled(dataset, scalings)
        others = unscaled(others, scalings) if others else None
    cut = len(dataset) - count
    training, test = dataset.taken(slice(cut)), dataset.taken(slice(cut, None))
    if others:
        test = test.joined(others)
    if scalings:
        training = standardised(training)
        test = rescaled(test, training.provenance.scalings)
    return Split(training, test if len(test) else None)
