"""Many runs of one set-up through the compiled line loop, keeping only their figures."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import EPSILON, UNDERFLOW, Samples, as_floats
from perceptron_engine.record.history import settings_denominator
from perceptron_engine.runs.run import MAX_CORRECTIONS, Learner, Stop
from perceptron_engine.runs.settings import Order

from .line_loop import CLEAN_EPOCH, PAUSED, UNDECIDED, padded
from .shuffles import Scans, Shuffles
from .units import LineLoop, loop_switches, rounding_finds_weights

_ONE_CLASS_ORDER = np.zeros(1, np.int64)
_NO_MARKS = np.empty((0, 2))


class Ended(NamedTuple):
    stop: Stop
    visits: int
    last_update_visit: int
    epoch_updates: Indices
    weights: Floats
    """w, then b."""
    drift: float
    """No less than ‖weights − the exact ones‖₁."""

    def errors_on(self, samples: Samples) -> int | None:
        """How many of these points are wrong. None if rounding could change that."""
        margins = samples.x @ self.weights[:-1]
        margins += self.weights[-1]
        margins *= samples.y
        rounding = (samples.features + 8) * EPSILON * sum(map(abs, self.weights.tolist()))
        error = max(samples.largest, 1) * (self.drift + rounding + UNDERFLOW)
        wrong = int(np.count_nonzero(margins < -error))
        return wrong if wrong == np.count_nonzero(margins <= error) else None


def line_loop_for(settings: Learner) -> type[LineLoop] | None:
    """The accelerator that `ManyRuns` would use, if it can make these runs."""
    kind = settings.rule.accelerator
    is_plain = not (settings.passes or settings.alpha0 or settings.order is Order.LISTED)
    return kind if kind and issubclass(kind, LineLoop) and is_plain else None


class ManyRuns:
    """For sets of points that are all as large as `first`. What the runs share is worked out once."""

    def __init__(self, kind: type[LineLoop], settings: Learner, first: Samples) -> None:
        self._loop, self._is_random = kind.loop.function, settings.order.is_random
        self._switches, self._bias = loop_switches(settings, kind.variant), float(settings.has_bias)
        self._steps = *settings.rounded_steps, float(settings.threshold)
        (start,) = settings.start_units(first)
        self._start, self._denominator = as_floats(start), settings_denominator(settings, [start])
        self._limit = settings.epoch_limit(len(first), first.features)
        # One run is at most one chunk of work, so that a cancel never waits for long.
        self._epochs = min(self._limit, kind.chunk_work // (len(first) * (first.features + kind.visit_work)))
        self._room = room = min((self._epochs + 1) * len(first), MAX_CORRECTIONS)
        self._visits, self._epoch_updates = np.empty(room, np.int64), np.zeros(self._epochs + 2, np.int64)
        self._record: tuple[NDArray[Any], ...] = (
            np.empty(room, np.int32),
            self._visits,
            np.empty((room, 1), kind.gain_type),
            self._epoch_updates,
            np.zeros(self._epochs + 2, np.int64),
            np.zeros(first.features + 1),
            _NO_MARKS,
        )
        self._in_turn = np.arange(len(first), dtype=np.int32)[np.newaxis]
        self._samples, self._x = first, padded(first.x)
        self._shuffles = Shuffles(len(first), self._epochs)
        self._weights, self._drifts = np.empty((1, len(self._start))), np.empty(1)

    def _visit(
        self, scans: Scans, end: int, place: tuple[int, int, int], sizes: tuple[float, ...]
    ) -> tuple[int, int, int, int]:
        reach = place[0], end, 2**62, self._room, self._room
        state = self._x, self._samples.y, _ONE_CLASS_ORDER, self._weights, self._drifts
        reached: tuple[int, int, int, int] = self._loop(
            *state, scans, reach, place, self._switches, sizes, *self._record
        )
        return reached

    def run(
        self, samples: Samples, seed: int, start: tuple[Floats, int] | None = None, places: int | None = None
    ) -> Ended | None:
        """None if only `train` can tell: after a close call, or in a long run or one that may cycle.

        `start` is w and b in the place of the settings' own, with a denominator that they all have.
        `places` is the most decimal places that a coordinate has, if that is known.
        """
        if samples is not self._samples:
            self._samples, self._x = samples, padded(samples.x)
        floats, times = start or (self._start, 1)
        scale = samples.decimals.denominator if places is None or samples.map.pairs else 10**places
        denominator = self._denominator * times * scale
        quantum = 1 / (denominator * scale)
        sizes = *self._steps, max(samples.largest, self._bias), quantum
        self._weights[0], self._drifts[0] = floats, EPSILON * sum(map(abs, floats.tolist())) + UNDERFLOW
        blocks = self._shuffles.of(seed) if self._is_random else [(self._epochs, self._in_turn)]
        status, epochs, visits, updates = PAUSED, 0, 0, 0
        for end, scans in blocks:
            status, epochs, visits, updates = self._visit(scans, end, (epochs, visits, updates), sizes)
            if status == UNDECIDED or updates >= self._room:
                return None
            if status == CLEAN_EPOCH:
                break
        final, drift = self._weights[0].copy(), self._drifts.item()
        if status != CLEAN_EPOCH:
            if epochs < self._limit or not self._is_random:
                return None
            # A run that reaches the limit with nothing to correct has converged too.
            status, _, _, more = self._visit(self._in_turn, epochs + 1, (epochs, visits, updates), sizes)
            if status == UNDECIDED and more == updates:
                return None
        if rounding_finds_weights(drift, denominator):
            final = np.array([round(each * denominator) / denominator for each in final.tolist()])
        stop = Stop.CONVERGED if status == CLEAN_EPOCH else Stop.LIMIT
        last = self._visits.item(updates - 1) if updates else 0
        return Ended(stop, visits, last, self._epoch_updates[: epochs + 1].copy(), final, drift)
