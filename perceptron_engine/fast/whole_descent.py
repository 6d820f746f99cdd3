"""A gradient rule's whole run in one call. On a few points, `train` spends its time between the epochs."""

import numpy as np

from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.record.descent import SETTLED
from perceptron_engine.record.ledger import Ledger
from perceptron_engine.runs.rule import GradientRule
from perceptron_engine.runs.run import Learner, Stop
from perceptron_engine.runs.settings import Order
from perceptron_engine.runs.timeline import SHUFFLE_STREAM

from .gradient_loops import AdalineLoop
from .many_runs import Ended

_MOST_VALUES = 500_000
"""Visits × features. A longer run gains little."""
_CLOSE = 1e-4
"""An epoch that is within this share of counting as settled is left to `train`."""
_DRIFT = 1e-9
"""Of the weights' size: more than the rounding of `_MOST_VALUES` steps."""
_HIGH_LOSS = 100
"""For each point. Only `train` tells whether such a run has diverged."""


def whole_descent(samples: Samples, settings: Learner) -> Ended | None:
    """As `train` ends, but for rounding. None if only `train` can tell, as when a step may overshoot."""
    rule, count = settings.rule, len(samples)
    if not (
        isinstance(rule, GradientRule) and rule.accelerator and issubclass(rule.accelerator, AdalineLoop)
    ):
        return None
    epochs, eta = settings.epoch_limit(count, samples.features), float(settings.eta)
    is_plain = rule.visits_one_point and not settings.rate_varies and settings.order is not Order.LISTED
    if not is_plain or epochs * samples.x.size > _MOST_VALUES:
        return None
    inputs = np.column_stack([samples.x, np.full(count, float(settings.bias))])
    if eta * rule.curvature * (inputs**2).sum(axis=1).max() > 2:  # Rounding errors could then grow.
        return None
    start = as_floats(settings.start(samples.map))
    loop = rule.accelerator(Ledger(samples, settings), start)
    scans = np.tile(np.arange(count, dtype=np.int32), (epochs, 1))
    if settings.order.is_random:
        scans = RandomStream(settings.seed, SHUFFLE_STREAM).permutations(epochs, count)
    weights, steps = start.copy(), np.empty(scans.shape)
    if not loop.is_compiled or loop.descend(weights, scans.ravel(), steps.ravel(), eta) < scans.size:
        return None

    stop = Stop.PASSES if settings.passes else Stop.LIMIT
    if not settings.passes:
        by_point = np.empty_like(steps)
        np.put_along_axis(by_point, scans, steps, axis=1)
        changes = by_point @ inputs
        ends = start + changes.cumsum(axis=0)
        sizes: Floats = np.append(np.abs(samples.x).max(axis=0), 1)
        moved, allowed = np.abs(changes) @ sizes, SETTLED * (np.abs(ends) @ sizes)
        if len(still := np.flatnonzero(moved <= allowed * (1 + _CLOSE))):
            if moved[still[0]] >= allowed[still[0]] * (1 - _CLOSE):
                return None
            stop, epochs, weights = Stop.SETTLED, int(still[0]) + 1, ends[still[0]].copy()
    if rule.losses(samples.y * (samples.x @ weights[:-1] + weights[-1])).mean() > _HIGH_LOSS:
        return None
    drift = _DRIFT * float(np.abs(weights).sum() + np.abs(start).sum() + eta * samples.largest)
    return Ended(stop, epochs * count, epochs * count, count * np.arange(epochs + 1), weights, drift)
