"""Runs the kernel rule in chunks, records it, and decides when to stop."""

import math
from fractions import Fraction

import numpy as np

from perceptron_engine.base.progress import Progress
from perceptron_engine.data.samples import EPSILON, UNDERFLOW
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.run import MAX_CORRECTIONS, Stop
from perceptron_engine.runs.settings import Order

from . import float_loop
from .float_loop import CLEAN_EPOCH, CORRECT, MASS, NEEDS_ROW, UNDECIDED, UNKNOWN, WRONG
from .history import Checkpoint, History
from .kernels import Kernel, Score, Sums
from .ledger import Ledger
from .run import ApproximateKernelRun, KernelRun
from .settings import KernelSettings
from .weights import KernelWeights

UNCOMPILED_VISITS = 3_000
"""A run this short does not wait for the compiler."""
_EPOCHS_SEARCHED = 1000
"""For a cycle."""
_CHUNK_VISITS, _CHUNK_EPOCHS = 2_000_000, 8192
_CACHED_VALUES = 8_000_000
"""Of the kernel matrix: 64 MB."""
_WHOLE_MATRIX_UP_TO = 300


class KernelTrainer:
    def __init__(self, kernel: Kernel, settings: KernelSettings) -> None:
        self.kernel, self.settings, self.samples = kernel, settings, kernel.samples
        count = len(self.samples)
        self.schedule, self.ledger = Schedule(settings, count), Ledger(self.samples, settings)
        self.history = History(self.ledger, kernel)
        self.limit = settings.epoch_limit(count, self.samples.features)
        self.visit, self._verdict, self._is_clean = 0, UNKNOWN, False

        self._rows = np.empty((min(count, _CACHED_VALUES // count), count))
        self._slots, self._rows_made = np.full(count, -1, np.int64), 0
        self._owners = np.full(len(self._rows), -1)
        if count <= _WHOLE_MATRIX_UP_TO:
            self._slots = np.arange(count, dtype=np.int64)
            self._rows = kernel.block(self._slots, kernel.training)

        self._counts, self._stages = np.zeros(count, np.int64), np.zeros(count, np.int64)
        start = self._weights()
        self._sums, self._drifts = kernel.sums(start.support, start.signed, kernel.training)
        self._totals = np.array([float(start.b), 2 * EPSILON * abs(float(start.b)), 0])
        self._keep_checkpoint()

        can_cycle = not (settings.passes or settings.order.is_random or settings.rate_varies)
        self._direction = np.sin(np.arange(1.0, count + 1)) / kernel.training.sizes
        self._marks = np.zeros((_EPOCHS_SEARCHED + 1 if can_cycle else 0, 2))
        """For each epoch count: one number made from all the sums, and the bound on its error."""
        self._marks[:1] = self._sums @ self._direction, 2 * self._drifts @ np.abs(self._direction)
        self._searched = 0
        self._probes: dict[int, tuple[Fraction, Score, Score]] = {}

        steps = (settings.eta, settings.rate_slope, settings.threshold)
        common = math.lcm(start.denominator, *(step.denominator for step in steps))
        gap = 1 / (common * kernel.denominator) if kernel.denominator else 0.0
        self._numbers = (
            *settings.rounded_steps,
            float(settings.threshold),
            gap,
        )

    def run(self, progress: Progress) -> KernelRun:
        ledger, kind = self.ledger, KernelRun if self.kernel.is_exact else ApproximateKernelRun
        while not (self._is_clean or ledger.epochs >= self.limit or self._is_full):
            self._advance()
            if not self._is_clean and (repeat := self._repeat(progress)):
                ledger.cut_after(repeat[1])
                return kind(self.history, self.schedule, Stop.CYCLE, cycle_start=repeat[0])
            position = (self.visit - int(ledger.visits_by_epoch[ledger.epochs])) / len(self.samples)
            progress(
                min(1, max((ledger.epochs + position) / self.limit, ledger.corrections / MAX_CORRECTIONS))
            )
        self._keep_checkpoint()
        run = kind(self.history, self.schedule, Stop.LIMIT)
        if self.settings.passes:
            run.stop = Stop.PASSES if ledger.epochs == self.limit else Stop.LIMIT
        elif self._is_clean or not run.model(run.updates).mistakes(self.samples).size:
            run.stop = Stop.CONVERGED
        return run

    @property
    def _is_full(self) -> bool:
        return bool(self.ledger.corrections_by_epoch[self.ledger.epochs] >= MAX_CORRECTIONS)

    def _weights(self) -> KernelWeights:
        return KernelWeights.of(self.settings, self.samples.y, self._counts, self._stages)

    def _keep_checkpoint(self) -> None:
        errors = self._drifts + self._totals[MASS] * self.kernel.training.tolerances
        sums = Sums(self._sums.copy(), errors + UNDERFLOW)
        self.history.keep(Checkpoint(self.ledger.corrections, self._counts.copy(), self._stages.copy(), sums))

    def _advance(self) -> None:
        """Does one chunk of work, and then whatever the loop could not do for itself."""
        ledger, settings, kernel = self.ledger, self.settings, self.kernel
        loop, end_visit = float_loop.visit_points, UNCOMPILED_VISITS
        if self.visit >= UNCOMPILED_VISITS or float_loop.is_compiled():
            loop = float_loop.compiled()
            end_visit = self.visit + (UNCOMPILED_VISITS if loop is float_loop.visit_points else _CHUNK_VISITS)
        scans = self.schedule.scans(ledger.epochs)
        epochs = 1 if ledger.corrections >= MAX_CORRECTIONS else _CHUNK_EPOCHS
        end_epoch = min(scans.end, self.limit, ledger.epochs + epochs)
        end_correction = min(self.history.next_checkpoint, ledger.corrections + 10**7 // len(self.samples))
        ledger.reserve(end_correction, end_epoch)
        tie = settings.tie
        status, point, *place = loop(
            (self.samples.y, kernel.training.sizes, kernel.training.tolerances, self._direction),
            (self._rows, self._slots),
            (self._sums, self._drifts, self._totals, self._counts, self._stages),
            (ledger.points, ledger.visits, ledger.corrections_by_epoch, ledger.visits_by_epoch, self._marks),
            scans.rows,
            (ledger.epochs, self.visit, ledger.corrections, self._verdict),
            (scans.first, end_epoch, end_visit, end_correction),
            (
                settings.bias,
                settings.order.restarts,
                tie.is_wrong_for(1),
                tie.is_wrong_for(-1),
                not settings.passes,
                loop is float_loop.visit_points,
            ),
            self._numbers,
        )
        ledger.epochs, self.visit, ledger.corrections = map(int, place)
        self._verdict = UNKNOWN
        if ledger.corrections >= self.history.next_checkpoint:
            self._keep_checkpoint()
        if status == UNDECIDED:
            self._verdict = WRONG if self._is_mistake(int(point)) else CORRECT
        elif status == NEEDS_ROW:
            self._fetch_row(int(point))
            self._verdict = WRONG
        elif status == CLEAN_EPOCH:
            self._is_clean = self.schedule.covers_all(ledger.epochs - 1)

    def _is_mistake(self, index: int) -> bool:
        weights, y = self._weights(), int(self.samples.y[index])
        sign = self.kernel.score(weights, self.samples, index, weights.b - y * self.settings.threshold).sign
        return y * sign < 0 if sign else self.settings.tie.is_wrong_for(y)

    def _fetch_row(self, index: int) -> None:
        """It takes the place of the oldest row."""
        slot = self._rows_made % len(self._rows)
        if self._owners[slot] >= 0:
            self._slots[self._owners[slot]] = -1
        self._rows[slot] = self.kernel.block(np.array([index]), self.kernel.training)
        self._slots[index], self._owners[slot] = slot, index
        self._rows_made += 1

    def _repeat(self, progress: Progress) -> tuple[int, int] | None:
        """The earlier and the later epoch count, if two epochs have ended on the same scores."""
        epochs = min(self.ledger.epochs, len(self._marks) - 1)
        if epochs <= self._searched:
            return None
        # A listed first epoch differs from the rest, so coming back to the start repeats nothing.
        first, searched, self._searched = int(self.settings.order is Order.LISTED), self._searched, epochs
        marks, errors = self._marks[first : epochs + 1].T
        ranked = np.argsort(marks)
        near = np.diff(marks[ranked]) <= 2 * errors.max()
        seen: dict[tuple[Fraction, Score, Score], list[int]] = {}
        for epoch in (np.union1d(ranked[:-1][near], ranked[1:][near]) + first).tolist():
            alike = seen.setdefault(self._probe(epoch), [])
            for earlier in alike if epoch > searched else ():
                if self._scores_nothing(self._after(epoch) - self._after(earlier), progress):
                    return earlier, epoch
            alike.append(epoch)
        return None

    def _after(self, epoch: int) -> KernelWeights:
        return self.history.weights(int(self.ledger.corrections_by_epoch[epoch]))

    def _probe(self, epoch: int) -> tuple[Fraction, Score, Score]:
        """b and two points' scores, which tell most epochs apart."""
        if epoch not in self._probes:
            weights, last = self._after(epoch), int(self.ledger.points[0]) if self.ledger.corrections else 0
            one, other = (self.kernel.score(weights, self.samples, i, Fraction(0)) for i in (0, last))
            self._probes[epoch] = (weights.b, one, other)
        return self._probes[epoch]

    def _scores_nothing(self, change: KernelWeights, progress: Progress) -> bool:
        """A sum of kernels that is 0 at each of its own points is 0 everywhere."""
        for index in change.support.tolist():
            progress(self.ledger.epochs / self.limit)
            if self.kernel.score(change, self.samples, index, Fraction(0)).sign:
                return False
        return True
