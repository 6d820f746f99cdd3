"""Adaline: every visit adds η(y − score)x, which descends the squared error.

It runs on floats, since exact weights would soon have thousands of digits. It keeps a checkpoint
every so often, and finds any other weights by replaying from there.
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from typing import Annotated, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.numerals import MAX_MAGNITUDE, rounded
from perceptron_engine.base.parameters import Parameter, Section
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.wording import translatable
from perceptron_engine.data.dataset import Dataset, Floats, Indices
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.rules import Weights
from perceptron_engine.runs.compiling import compiled_loop
from perceptron_engine.runs.model import Model
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.run import MAX_CORRECTIONS, Learner, LinearRun, Step, Stop
from perceptron_engine.runs.settings import RATE, Form

_NOISE = 1e-14
"""A weight that adds less than this share to any score is what rounding left of 0."""
_SETTLED = 1e-10
_DIVERGED_LOSS = 1000
"""Times the loss at the start."""
_UNCOMPILED_WORK = 60_000
"""Multiplications. A run this short does not wait for the compiler."""
_REPLAY_WORK, _UNCOMPILED_REPLAY_WORK = 300_000, 1_000
_MOST_EPOCHS_REPLAYED = 20


class AdalineReason(Reason):
    MISTAKES_ONLY = "Adaline learns from every point, not only from mistakes."
    DIVERGES_AT_ONCE = "The very first step would pass ±1e50. Choose a smaller rate."
    NO_BOUND = "The proof is about correcting mistakes. Adaline lowers the squared error instead."
    NO_PRACTICE = "Practice is for the perceptron’s rules. Choose the perceptron in the Rule tab."


def descend(x: Floats, y: NDArray[np.int8], weights: Floats, scan: Indices, eta: float, bias: bool) -> int:
    """Visits the points in `scan`, changing `weights` (b last). Returns the visits made in range."""
    features = x.shape[1]
    for done in range(len(scan)):
        i = scan[done]
        score = weights[features]
        for j in range(features):
            score += weights[j] * x[i, j]
        step = eta * (y[i] - score)
        weights[features] += step if bias else 0.0
        largest = abs(weights[features])
        for j in range(features):
            weights[j] += step * x[i, j]
            largest = max(largest, abs(weights[j]))
        if largest > MAX_MAGNITUDE:
            return done
    return len(scan)


@cache
def _compiled_descend() -> Callable[..., int]:
    arrays = "Array(f8, 2, 'C', readonly=True), Array(i1, 1, 'C', readonly=True), f8[::1], i4[::1]"
    return compiled_loop(descend, f"({arrays}, f8, b1)")


def stable_rate(samples: Samples, settings: Learner) -> Fraction:
    """A power of ten at which no step overshoots: at most 1 over ‖(x, 1)‖², or over its sum in a batch."""
    norms = np.einsum("ij,ij->i", samples.x, samples.x) + 1
    size = norms.max() if settings.visits_one_point else norms.sum()
    return Fraction(1, 10 ** min(50, math.ceil(math.log10(size))))


class AdalineRun(LinearRun):
    """Every visit is an update."""

    is_exact = False

    def __init__(self, samples: Samples, settings: Learner, passes: int | None, progress: Progress) -> None:
        self.samples, self.settings = samples, settings
        self._schedule = Schedule(settings, len(samples))
        self._limit = passes or settings.epoch_limit(len(samples), samples.features)
        is_short = self._limit * samples.x.size <= _UNCOMPILED_WORK or not settings.visits_one_point
        self._descend = descend if is_short else _compiled_descend()
        visit_work = samples.features + 4 if settings.visits_one_point else samples.x.size
        replay_work = _UNCOMPILED_REPLAY_WORK if self._descend is descend else _REPLAY_WORK
        self._spacing = max(1, min(replay_work // visit_work, _MOST_EPOCHS_REPLAYED * self._epoch_length(1)))
        """The visits between checkpoints."""
        self._sizes = np.append(np.maximum(samples.x.max(axis=0), -samples.x.min(axis=0)), 1)
        self._epoch_ends = [0]
        self._checkpoints = [(0, as_floats(self.start))]
        self.stop = self._train(passes is not None, progress)
        epoch_ends = np.array(self._epoch_ends)
        if not epoch_ends[-1]:
            raise Refusal(AdalineReason.DIVERGES_AT_ONCE, "eta")
        super().__init__(np.arange(1, epoch_ends[-1] + 1), epoch_ends, epoch_ends)
        self._remembered = lru_cache(maxsize=256)(self._replayed)
        start_loss = max(self.loss(self.model(0)), Fraction(len(samples)))
        if self.loss(self.model(self.updates)) > _DIVERGED_LOSS * start_loss:
            self.stop = Stop.DIVERGED

    def _train(self, is_fixed: bool, progress: Progress) -> Stop:
        weights = as_floats(self.start)
        for epoch in range(self._limit):
            first, length, before = self._epoch_ends[-1], self._epoch_length(epoch), weights.copy()
            for position in range(0, length, self._spacing):
                progress((epoch + position / length) / self._limit)
                end = min(position + self._spacing, length)
                reached = position + self._visit(weights, epoch, position, end)
                if reached < end:
                    if reached:
                        self._epoch_ends.append(first + reached)
                    return Stop.DIVERGED
                if first + end - self._checkpoints[-1][0] >= self._spacing or end < length:
                    self._checkpoints.append((first + end, weights.copy()))
            self._epoch_ends.append(first + length)
            if self._epoch_ends[-1] >= MAX_CORRECTIONS:
                return Stop.LIMIT
            is_still = np.abs(weights - before) @ self._sizes <= _SETTLED * (np.abs(weights) @ self._sizes)
            if is_still and not is_fixed and self._schedule.covers_all(epoch):
                return Stop.SETTLED
        return Stop.PASSES if is_fixed else Stop.LIMIT

    def _epoch_length(self, epoch: int) -> int:
        return len(self._schedule.scan(epoch)) if self.settings.visits_one_point else 1

    def _visit(self, weights: Floats, epoch: int, first: int, end: int) -> int:
        """Makes the epoch's visits from `first` up to `end`. Returns how many kept the weights in range."""
        x, y, settings = self.samples.x, self.samples.y, self.settings
        eta = float(settings.rate(epoch) if settings.rate_varies else settings.eta)
        with np.errstate(over="ignore", invalid="ignore"):
            if settings.visits_one_point:
                scan = self._schedule.scan(epoch)[first:end]
                return int(self._descend(x, y, weights, scan, eta, settings.bias))
            errors = y - (x @ weights[:-1] + weights[-1])
            weights += eta * np.append(errors @ x, errors.sum() if settings.bias else 0)
            return int(np.abs(weights).max() <= MAX_MAGNITUDE)

    def _replayed(self, updates: int) -> Weights:
        latest = bisect_right(self._checkpoints, updates, key=lambda checkpoint: checkpoint[0]) - 1
        visit, weights = self._checkpoints[latest][0], self._checkpoints[latest][1].copy()
        while visit < updates:
            epoch = bisect_right(self._epoch_ends, visit) - 1
            first, end = self._epoch_ends[epoch], min(updates, self._epoch_ends[epoch + 1])
            visit += self._visit(weights, epoch, visit - first, end - first)
        terms = np.abs(weights) * self._sizes
        weights[(terms < _NOISE * terms.sum()) & (self._sizes > 0)] = 0
        *w, b = map(rounded, weights.tolist())
        return Weights(tuple(w), b)

    def weights(self, updates: int) -> Weights:
        return self._remembered(updates) if updates else self.start

    def visited(self, visit: int) -> Indices:
        if not self.settings.visits_one_point:
            return np.arange(len(self.samples))
        epoch = bisect_right(self._epoch_ends, visit - 1) - 1
        position = visit - 1 - self._epoch_ends[epoch]
        return self._schedule.scan(epoch)[position : position + 1]

    def loss(self, model: Model) -> Fraction:
        errors = np.clip(self.samples.y - model.scores(self.samples), -1e150, 1e150)
        return rounded(float(errors @ errors) / 2)

    def rounded_loss(self, model: Model, mistakes: Indices) -> float:
        return float(self.loss(model))

    @property
    def loss_formula(self) -> str:
        notation = Notation(self.settings)
        return f"½ Σ ({notation.sign} − ({notation.score}))²"

    @property
    def tested_formula(self) -> str:
        return "e"

    def tested_value(self, step: Step) -> Fraction:
        return int(self.samples.y[step.points[0]]) - self.tested_score(step)

    def script_definitions(self) -> list[str]:
        moves = ["w = [wj + eta * error * xj for wj, xj in zip(w, x)]"]
        if self.settings.bias:
            moves.append("b = b + eta * error")
        in_range = f'if max(map(abs, [*w, b])) > {MAX_MAGNITUDE}:\n        raise SystemExit("It diverges.")'
        return ["\n    ".join(["def moved(w, b, x, error):", *moves, in_range, "return w, b"])]

    def script_epoch(self, order: str) -> list[str]:
        if self.settings.visits_one_point:
            return [
                f"for i in {order}:",
                "    x, y = data[i]",
                "    w, b = moved(w, b, x, float(y - score(x)))",
                '    print("point", i + 1, "w =", *w, "b =", b)',
            ]
        return [
            "for x, error in [(x, float(y - score(x))) for x, y in data]:",
            "    w, b = moved(w, b, x, error)",
            'print("epoch", epoch + 1, "w =", *w, "b =", b)',
        ]


_FORM = Parameter(
    translatable("Form"),
    Section.FORM,
    help="default: primal",
    choices={Form.PRIMAL: translatable("One point at a time"), Form.BATCH: translatable("Batch")},
)


class Adaline(Learner, frozen=True, kw_only=True, tag="adaline"):
    """Widrow and Hoff's least-mean-square rule, with targets of ±1.

    >>> run = Adaline(eta="0.1", passes=1).train(Dataset.of([[1], [-2]], [1, -1]))
    >>> [float(value) for value in (*run.final.w, run.final.b)]
    [0.28, 0.01]
    """

    title: ClassVar[str] = "Adaline"

    eta: Annotated[Fraction, RATE] = Fraction(1, 100)
    form: Annotated[Form, _FORM] = Form.PRIMAL

    def check(self) -> None:
        if self.order.restarts:
            raise Refusal(AdalineReason.MISTAKES_ONLY, "order")
        super().check()

    @property
    def rule(self) -> str:
        return "adaline"

    @property
    def visits_one_point(self) -> bool:
        return self.form is not Form.BATCH

    def train(self, dataset: Dataset, progress: Progress = unwatched) -> AdalineRun:
        return AdalineRun(self.samples_of(dataset), self, self.passes, progress)

    def suited_to(self, dataset: Dataset) -> Self:
        if not len(dataset):
            return self
        return self.but(eta=min(self.eta, stable_rate(Samples(dataset, self.lift, self.hidden), self)))

    def why_no_bound(self) -> Reason:
        return AdalineReason.NO_BOUND

    def why_no_picks(self) -> Reason:
        return AdalineReason.MISTAKES_ONLY

    def why_no_practice(self) -> Reason:
        return AdalineReason.NO_PRACTICE
