"""The pocket: the weights with the fewest training mistakes so far, and the earliest on a tie."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.samples import EPSILON, UNDERFLOW, as_floats
from perceptron_engine.learners.perceptron.run import Trace
from perceptron_engine.rules import Weights

from .curves import evenly

_WORK = 2_000_000_000
_MOST_UPDATES = 200_000
_BLOCK_MARGINS = 200_000


class Best(NamedTuple):
    update: int
    errors: int
    weights: Weights


@dataclass(frozen=True, eq=False)
class Pocket:
    trace: Trace
    records: list[Best]
    """The start, and each improvement on it."""
    checks_every_update: bool
    """Otherwise the run was too long for that, and only ends of epochs were checked."""

    def after(self, updates: int) -> Best:
        return self.records[bisect_right(self.records, updates, key=lambda best: best.update) - 1]


def _screened(trace: Trace) -> Iterator[tuple[int, int]]:
    """Each update, with a number of mistakes that it has at least. Floats find these in bulk."""
    samples, ledger, settings = trace.samples, trace.ledger, trace.settings
    signed = np.column_stack([samples.x, np.full(len(samples), settings.bias)]) * samples.y[:, np.newaxis]
    largest, size = max(samples.largest, settings.bias), max(1, _BLOCK_MARGINS // len(samples))
    weights, total = as_floats(ledger.start), 0.0
    for first in range(0, trace.updates, size):
        end = min(first + size, trace.updates)
        moves = signed[ledger.points[first:end]] * ledger.rounded_steps(first, end)[:, np.newaxis]
        path = np.cumsum(np.vstack([weights, moves]), axis=0)
        weights, total = path[-1], total + np.abs(path).sum() + 5 * np.abs(moves).sum()
        error = EPSILON * largest * (total + (samples.features + 8) * np.abs(path).sum(axis=1).max())
        limit = float(settings.threshold) * (1 - 2 * EPSILON) - error - UNDERFLOW * max(largest, 1)
        yield from enumerate(np.count_nonzero(path[1:] @ signed.T < limit, axis=1).tolist(), first + 1)


def pocket(trace: Trace, progress: Progress = unwatched) -> Pocket:
    samples, settings = trace.samples, trace.settings
    affordable = max(20, min(_MOST_UPDATES, _WORK // (len(samples) * (samples.features + 4))))
    reader = trace.reader()
    every = trace.updates <= affordable

    def judged(update: int) -> Best:
        weights = reader.weights(update)
        return Best(
            update,
            int(np.count_nonzero(samples.mistakes(weights, settings.tie, settings.threshold))),
            weights,
        )

    if every and not trace.is_batch:
        candidates = _screened(trace)
    else:
        epochs = evenly(1, trace.epochs, affordable if every else min(affordable, 20_000))
        candidates = ((update, 0) for update in trace.epoch_updates[epochs].tolist())
    records = [judged(0)]
    for update, at_least in candidates:
        if at_least < records[-1].errors or not update % 256:
            progress(update / max(1, trace.updates))
        if at_least < records[-1].errors and (best := judged(update)).errors < records[-1].errors:
            records.append(best)
    return Pocket(trace, records, every)
