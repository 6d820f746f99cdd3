"""Many runs of one set-up through the compiled loops, keeping only their figures."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import EPSILON, UNDERFLOW, Samples, as_floats
from perceptron_engine.record.descent import input_sizes, moved_and_allowed
from perceptron_engine.record.history import settings_denominator
from perceptron_engine.record.ledger import Ledger
from perceptron_engine.runs.rule import GradientRule
from perceptron_engine.runs.run import MAX_CORRECTIONS, Learner, Stop
from perceptron_engine.runs.settings import Order
from perceptron_engine.runs.timeline import SHUFFLE_STREAM

from .gradient_loops import AdalineLoop
from .line_loop import CLEAN_EPOCH, PAUSED, UNDECIDED, padded
from .units import LineLoop, loop_switches, rounding_finds_weights

_LEAST_DRAWN = 600
"""Visits. Drawing fewer shuffles at once saves no time."""
_MOST_POINTS_KEPT, _LAST_SEED_KEPT, _MOST_VISITS_KEPT = 50, 1000, 32_000
"""A visit is kept in one byte, so all that is kept takes at most 32 MB."""

Scans = NDArray[np.int32]
_ONE_CLASS_ORDER = np.zeros(1, np.int64)
_NO_MARKS = np.empty((0, 2))
_MOST_VALUES = 500_000
"""Visits × features. A longer run gains little."""
_CLOSE = 1e-4
"""An epoch that is within this share of counting as settled is left to `train`."""
_DRIFT = 1e-9
"""Of the weights' size: more than the rounding of `_MOST_VALUES` steps."""
_HIGH_LOSS = 100
"""For each point. Only `train` tells whether such a run has diverged."""


@lru_cache(maxsize=1)
def kept_shuffles(count: int) -> dict[int, NDArray[np.uint8]]:
    """By seed. Each move of a dragged point repeats the same seeds on as many points."""
    return {}


class Shuffles:
    """For runs of at most `epochs` on `count` points."""

    def __init__(self, count: int, epochs: int) -> None:
        self._count, self._epochs = count, epochs
        self._kept = kept_shuffles(count) if count <= _MOST_POINTS_KEPT else None
        self._seed: int | None = None
        self._blocks: list[Scans] = []

    def of(self, seed: int) -> Iterator[tuple[int, Scans]]:
        """Blocks of epochs, each with its end. Those of the last seed are not drawn again."""
        if seed != self._seed:
            known = self._kept.get(seed) if self._kept else None
            self._seed = seed
            self._blocks = [] if known is None else [known[: self._epochs].astype(np.int32)]
        elif len(self._blocks) > 1:
            self._blocks = [np.concatenate(self._blocks)]
        end, random = 0, None
        for rows in self._blocks:
            end += len(rows)
            yield end, rows
        while end < self._epochs:
            if random is None:
                random = RandomStream(seed, SHUFFLE_STREAM)
                if end:
                    random.skip(end * self._count)
            more = min(max(_LEAST_DRAWN // self._count + 1, 24 - end, end // 2), self._epochs - end)
            self._blocks.append(random.permutations(more, self._count))
            end += more
            if self._kept is not None and seed <= _LAST_SEED_KEPT and end * self._count <= _MOST_VISITS_KEPT:
                self._kept[seed] = np.concatenate(self._blocks, dtype=np.uint8, casting="unsafe")
            yield end, self._blocks[-1]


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
        moved, allowed = moved_and_allowed(changes, ends, input_sizes(samples.x))
        if len(still := np.flatnonzero(moved <= allowed * (1 + _CLOSE))):
            if moved[still[0]] >= allowed[still[0]] * (1 - _CLOSE):
                return None
            stop, epochs, weights = Stop.SETTLED, int(still[0]) + 1, ends[still[0]].copy()
    if rule.losses(samples.y * (samples.x @ weights[:-1] + weights[-1])).mean() > _HIGH_LOSS:
        return None
    drift = _DRIFT * float(np.abs(weights).sum() + np.abs(start).sum() + eta * samples.largest)
    return Ended(stop, epochs * count, epochs * count, count * np.arange(epochs + 1), weights, drift)
