"""Setting the last points aside for testing, so that nothing about them reaches the training points."""

from typing import NamedTuple

import numpy as np

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset

from .standardising import rescaled, standardised, unscaled


class HoldOutReason(Reason):
    TOO_MANY = "Of {points:,} points, hold out 0 to {most:,}, so that some are left to train on."
    WHOLE_CLASS = (
        "The last rows hold every point of class “{name}”, so it could not be learnt. "
        "Hold out at most {most:,}, or mix the rows first."
    )


class Split(NamedTuple):
    training: Dataset
    test: Dataset | None


def _require_every_class(dataset: Dataset, count: int) -> None:
    last_to_appear = int(np.unique(dataset.classes, return_index=True)[1].max())
    most = len(dataset) - 1 - last_to_appear
    if count > most:
        number = int(dataset.classes[last_to_appear])
        name = dataset.class_names[number][:60] or str(dataset.label_of(number))
        raise Refusal(HoldOutReason.WHOLE_CLASS, "hold_out", name=name, most=most)


def hold_out(dataset: Dataset, count: int, others: Dataset | None = None) -> Split:
    """The last `count` points become test points, ahead of any `others`.

    Standardised points are standardised afresh, from the training points alone.
    """
    most = max(len(dataset) - 1, 0)
    if not 0 <= count <= most:
        raise Refusal(HoldOutReason.TOO_MANY, "hold_out", points=len(dataset), most=most)
    if count:
        _require_every_class(dataset, count)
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
