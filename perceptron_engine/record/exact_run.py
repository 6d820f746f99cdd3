"""The runs of exact rules, read from their history: with one line, a unit for each class, or a kernel."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from typing import Generic, Self

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.compiling import CompiledLoop
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import rounded
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import EPSILON, UNDERFLOW, Samples
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.kernel_model import KernelModel
from perceptron_engine.runs.kernels import Kernel, KernelWeights, Score
from perceptron_engine.runs.model import LinearModel, Model, Part, W
from perceptron_engine.runs.rule import Scored
from perceptron_engine.runs.run import MAX_CORRECTIONS, Run, Stop
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.runs.units import ClassesModel, Units, signs_against_all, summed
from perceptron_engine.runs.voting import Ballots, VotesInBulk, ballots_in_turn, ballots_of

from .history import History, KernelHistory, S, UnitHistory
from .ledger import tally

Counter = Callable[[Floats, Floats, float], NDArray[np.int64]]

_BLOCK_MARGINS, _COMPILED_BLOCK_MARGINS = 200_000, 20_000_000
_MOST_IN_BLOCK = 8192
_WORTH_COMPILING = 1_000_000


def _count_by_matrix(path: Floats, signed: Floats, limit: float) -> NDArray[np.int64]:
    """For each row of weights, the margins below `limit`. `signed` has y(x, 1) in each column."""
    return np.asarray(np.count_nonzero(path @ signed < limit, axis=1))


def _count_in_the_plane(path: Floats, signed: Floats, limit: float) -> NDArray[np.int64]:
    """The same for two features, where storing the margins would take longer than finding them."""
    counts = np.empty(len(path), np.int64)
    first, second, y = signed[0], signed[1], signed[2]
    for row in range(len(path)):
        u, v, b, count = path[row, 0], path[row, 1], path[row, 2], 0
        for i in range(len(y)):
            count += u * first[i] + v * second[i] + b * y[i] < limit
        counts[row] = count
    return counts


_PLANE_COUNTER = CompiledLoop(_count_in_the_plane, "(f8[:, ::1], f8[:, ::1], f8)", fastmath={"contract"})


def sure_mistakes(history: UnitHistory) -> Iterator[Indices]:
    """The counts, a block of corrections at a time."""
    ledger = history.ledger
    samples, settings, corrections = ledger.samples, ledger.settings, ledger.corrections
    signed = np.ascontiguousarray(np.vstack([samples.x.T, np.ones(len(samples))]) * samples.y)
    count: Counter = _count_by_matrix
    is_worthwhile = _PLANE_COUNTER.is_built or corrections * len(samples) > _WORTH_COMPILING
    if samples.features == 2 and is_worthwhile and _PLANE_COUNTER.is_compiled:
        count = _PLANE_COUNTER.function
    margins = _BLOCK_MARGINS if count is _count_by_matrix else _COMPILED_BLOCK_MARGINS
    size, largest = (
        max(1, min(_MOST_IN_BLOCK, margins // len(samples))),
        max(samples.largest, settings.has_bias),
    )
    weights, drift = None, 0.0
    for first in range(0, corrections, size):
        path, more_drift = history.rounded_path(first, min(first + size, corrections), weights)
        weights, drift = path[-1], drift + more_drift
        rounding = (samples.features + 8) * (samples.features + 1) * EPSILON * np.abs(path).max()
        error = largest * (drift + rounding) + UNDERFLOW * max(largest, 1)
        yield count(path[1:], signed, float(settings.threshold) * (1 - 2 * EPSILON) - error)


class ExactRun(Run[W], Generic[S, W]):
    def __init__(self, history: History[S], stop: Stop, cycle_start: int = 0) -> None:
        """`cycle_start` is the epoch count whose weights came back."""
        self.history: History[S] = history
        self.ledger = ledger = history.ledger
        update_visits = ledger.visits[: ledger.corrections]
        epoch_updates = ledger.corrections_by_epoch[: ledger.epochs + 1]
        if not ledger.settings.visits_one_point:
            epoch_updates = np.cumsum(np.diff(epoch_updates, prepend=0) > 0).astype(np.int64)
            update_visits = np.arange(1, epoch_updates[-1] + 1)
        epoch_visits = ledger.visits_by_epoch[: ledger.epochs + 1]
        super().__init__(ledger.samples, ledger.settings, stop, update_visits, epoch_visits, epoch_updates)
        self.period = self.updates - int(epoch_updates[cycle_start])
        self.final = self.weights(self.updates)  # Here, so that the window never waits for the sum.

    @abstractmethod
    def _model_of(self, weights: S) -> Model[W]: ...

    def _corrections(self, updates: int) -> int:
        """How many of the ledger's corrections the first `updates` hold."""
        return updates if self.rule.visits_one_point else int(self.ledger.corrections_by_epoch[updates])

    def _after(self, updates: int) -> S:
        return self.history.after(self._corrections(updates))

    @property
    def is_full(self) -> bool:
        return self.ledger.corrections >= MAX_CORRECTIONS

    def reader(self) -> Self:
        other = copy(self)
        other.history = copy(self.history)
        return other

    def model(self, updates: int) -> Model[W]:
        return self._model_of(self._after(updates))

    def average(self, visits: int) -> Model[W]:
        return self._model_of(self.history.mean(visits, self._corrections(self.count(Unit.UPDATE, visits))))

    def scored(self, updates: int, point: int) -> Scored:
        return self.history.scored(self._after(updates), point)

    def visited(self, visit: int) -> Indices:
        if self.rule.visits_one_point:
            return self.ledger.schedule.visited(self, self.ledger.points, visit)
        return self.ledger.points[self._corrections(visit - 1) : self._corrections(visit)]

    def rate_at(self, visit: int) -> Fraction:
        rate = super().rate_at(visit)
        if self.rule.chooses_its_rate:
            earlier = self.count(Unit.UPDATE, visit - 1)
            if self.count(Unit.UPDATE, visit) > earlier:
                rate *= max(map(abs, self.ledger.gains[self._corrections(earlier)].tolist()))
        return rate

    def alpha(self, updates: int, only: int | None = None) -> Alpha | None:
        ledger, end, count = self.ledger, self._corrections(updates), len(self.samples)
        if self.settings.takes_several_classes:
            return None
        wanted = slice(end) if only is None else np.flatnonzero(ledger.points[:end] == only)
        points, gains, stages = ledger.points[wanted], ledger.gains[wanted, 0], None
        if self.settings.rate_varies:
            stages = tally(points, gains * ledger.rate_stages(0, end)[wanted], count) * self.samples.y
        return Alpha(self.settings, tally(points, gains, count) * self.samples.y, stages)


class LineRun(ExactRun[Units, Weights], VotesInBulk):
    history: UnitHistory

    def _model_of(self, weights: Units) -> Model:
        return LinearModel(weights[0], self.settings.tie, self.settings.threshold)

    def parameters(self, updates: int) -> Sequence[Part]:
        return [Part(self._after(updates).values_of(0))]

    def loss(self, model: Model) -> Fraction:
        if self.rule.has_own_loss:
            return rounded(self._own_loss(model))
        total = self.samples.signed_sum(model.mistakes(self.samples))
        w, b = model.weights
        return -sum((a * value for a, value in zip(total.w, w, strict=True)), total.b * b)

    def rounded_loss(self, model: Model, mistakes: Indices) -> float:
        if self.rule.has_own_loss:
            return self._own_loss(model)
        return -float(self.samples.margins(model.weights)[mistakes].sum())

    def _own_loss(self, model: Model) -> float:
        return float(self.rule.losses(self.samples.margins(model.weights)).sum())

    def mistake_floors(self) -> Iterable[Indices]:
        return sure_mistakes(self.history) if self.rule.visits_one_point else ()

    def ballots(self, samples: Samples, first: int, end: int) -> Ballots:
        if not self.rule.visits_one_point:
            return ballots_in_turn(self, samples, first, end)
        path, drift = self.history.rounded_path(first, end - 1)
        scores = path[:, :-1] @ samples.x.T + path[:, -1:]
        rounding = (samples.features + 8) * EPSILON * np.abs(path).sum(axis=1).max()
        error = max(samples.largest, 1) * (drift + rounding + UNDERFLOW)
        ballots = (scores > error).view(np.int8) - (scores < -error).view(np.int8)
        # Exact scores are multiples of this gap, so one much nearer than that to 0 is 0.
        gap = 1 / (self.history.denominator * samples.decimals.denominator)
        if self.ledger.gains.dtype == object or 4 * error >= gap:
            for row in np.flatnonzero(~ballots.all(axis=1)).tolist():
                ballots[row] = ballots_of(self.model(first + row), samples)
        return np.asarray(ballots)


class ClassesRun(ExactRun[Units, Units]):
    def _model_of(self, weights: Units) -> ClassesModel:
        return ClassesModel(
            weights, self.settings.tie, self.settings.threshold, must_win_outright=self.rule.must_win_outright
        )

    def _signs_in_loss(self, model: Model[Units]) -> Indices:
        """Points × classes: the loss is minus the sum of the scores with these signs."""
        units, settings = model.weights, self.settings
        own = signs_against_all(self.samples.dataset.classes, len(units))
        if self.rule.trains_each_line:
            return own * units.unit_mistakes(self.samples, settings.tie, settings.threshold)
        return np.asarray((own - signs_against_all(units.winners(self.samples), len(units))) // 2)

    def loss(self, model: Model[Units]) -> Fraction:
        total = summed(self.samples, np.arange(len(self.samples)), self._signs_in_loss(model))
        return Fraction(-(total * model.weights.big).sum(), model.weights.score_denominator(self.samples))

    def rounded_loss(self, model: Model[Units], mistakes: Indices) -> float:
        if self.rule.trains_each_line:
            return -float((model.scores(self.samples) * self._signs_in_loss(model)).sum())
        scores = model.weights.rounded_scores(self.samples.x[mistakes])
        own = scores[np.arange(len(mistakes)), self.samples.dataset.classes[mistakes]]
        return float((scores.max(axis=1) - own).sum())


class KernelRun(ExactRun[KernelWeights, KernelWeights], VotesInBulk):
    history: KernelHistory

    @property
    def kernel(self) -> Kernel:
        return self.history.kernel

    @property
    def is_on_floats(self) -> bool:
        """α and b are exact even so."""
        return not self.kernel.is_exact

    def _model_of(self, weights: KernelWeights) -> KernelModel:
        return KernelModel(weights, self.settings.tie, self.settings.threshold, kernel=self.kernel)

    def model(self, updates: int) -> KernelModel:
        weights, settings = self._after(updates), self.settings
        recall = partial(self.history.sums, self._corrections(updates), len(weights.support))
        return KernelModel(weights, settings.tie, settings.threshold, kernel=self.kernel, recall=recall)

    def score(self, weights: KernelWeights, index: int) -> Score:
        return self.kernel.score(weights, self.samples, index, weights.b)

    def loss(self, model: Model[KernelWeights]) -> Fraction:
        mistakes, y = model.mistakes(self.samples), self.samples.y
        if self.is_on_floats:
            return rounded(self.rounded_loss(model, mistakes))
        return -sum((int(y[i]) * self.score(model.weights, i).value for i in mistakes.tolist()), Fraction(0))

    def rounded_loss(self, model: Model[KernelWeights], mistakes: Indices) -> float:
        return -float(model.scores(self.samples)[mistakes] @ self.samples.y[mistakes])

    def ballots(self, samples: Samples, first: int, end: int) -> Ballots:
        """Adds one row of the kernel matrix for each update."""
        kernel, model = self.kernel, self.model(first)
        targets = kernel.training if samples is self.samples else kernel.targets(samples.x)
        points, (values, errors) = self.ledger.points[first : end - 1], model.sums(samples)
        steps, b = self.ledger.rounded_gains(first, end - 1)[:, 0], float(model.weights.b)
        with np.errstate(over="ignore", invalid="ignore"):
            moves = (kernel.block(points, targets) + self.settings.bias) * steps[:, np.newaxis]
            scores = np.cumsum(np.vstack([values + b, moves]), axis=0)
            errors = errors + (np.abs(steps) @ kernel.training.sizes[points]) * targets.tolerances
            errors += 4 * EPSILON * (np.abs(scores).sum(axis=0) + np.abs(steps).sum() + abs(b))
        ballots = (scores > errors).view(np.int8) - (scores < -errors).view(np.int8)
        for row in np.flatnonzero(~ballots.all(axis=1)).tolist():
            voter = self.model(first + row)
            if not len(voter.weights.support):
                continue
            close = np.flatnonzero(ballots[row] == 0)
            ballots[row, close] = kernel.faint_signs(voter.weights, samples.x[close])
            for index in np.flatnonzero(ballots[row] == 0).tolist():
                ballots[row, index] = voter.score(samples, index).sign
        return np.asarray(ballots)
