"""The kernel rule on floats, with a running bound on their error. It runs as it stands, or under numba."""

import math

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.compiling import CompiledLoop
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import EPSILON, UNDERFLOW
from perceptron_engine.record.history import KernelHistory
from perceptron_engine.record.recorder import Accelerator, ExactRecorder
from perceptron_engine.runs.kernels import Sums
from perceptron_engine.runs.run import MAX_CORRECTIONS

UNCOMPILED_VISITS = 3_000
"""A run this short does not wait for the compiler."""
_CHUNK_VISITS, _CHUNK_EPOCHS = 2_000_000, 8192
_CACHED_VALUES = 8_000_000
"""Of the kernel matrix: 64 MB."""
_WHOLE_MATRIX_UP_TO = 300

PAUSED, UNDECIDED, NEEDS_ROW, CLEAN_EPOCH = range(4)
UNKNOWN, CORRECT, WRONG = range(3)
BIAS, BIAS_ERROR, MASS = range(3)
"""The entries of `totals`. The mass is Σ |step| × size over the corrections."""

Whole = NDArray[np.int64]
Place = tuple[int, int, int, int, int]
"""A status, the point that it concerns, and the epochs, visits and corrections made."""


def visit_points(
    problem: tuple[NDArray[np.int8], Floats, Floats, Floats],
    cached: tuple[Floats, Whole],
    state: tuple[Floats, Floats, Floats],
    record: tuple[NDArray[np.int32], Whole, NDArray[np.int8], Whole, Whole, Floats],
    scans: NDArray[np.int32],
    place: tuple[int, int, int, int],
    limits: tuple[int, int, int, int],
    flags: tuple[bool, bool, bool, bool, bool],
    numbers: tuple[float, float, float, float, float],
) -> Place:
    """Keeps Σ αⱼyⱼK(xⱼ, xᵢ) for every point, so that only a correction needs a row of the matrix.

    It returns at a visit that floats cannot decide, and is then called again with the `verdict`.
    """
    y, sizes, tolerances, direction = problem
    rows, slots = cached
    sums, drifts, totals = state
    points, visits, gains, corrections_by_epoch, visits_by_epoch, marks = record
    epoch, visit, corrections, verdict = place
    first_epoch, end_epoch, end_visit, end_correction = limits
    has_bias, restarts, positive_tie_is_wrong, negative_tie_is_wrong, is_interpreted = flags
    first_rate, final_rate, last_stage, threshold, gap = numbers

    while epoch < end_epoch:
        scan, stage = scans[(epoch - first_epoch) % len(scans)], min(epoch, last_stage)
        rate = (first_rate * (last_stage - stage) + final_rate * stage) / last_stage
        for position in range(visit - visits_by_epoch[epoch], len(scan)):
            i = scan[position]
            if visit >= end_visit or corrections >= end_correction:
                return PAUSED, i, epoch, visit, corrections
            excess = y[i] * (sums[i] + totals[BIAS]) - threshold
            error = drifts[i] + totals[MASS] * tolerances[i] + totals[BIAS_ERROR]
            error += 2 * EPSILON * threshold + UNDERFLOW
            if verdict != UNKNOWN:
                is_wrong, verdict = verdict == WRONG, UNKNOWN
            elif abs(excess) > error:
                is_wrong = excess < 0
            elif 4 * error < gap:
                is_wrong = positive_tie_is_wrong if y[i] > 0 else negative_tie_is_wrong
            else:
                return UNDECIDED, i, epoch, visit, corrections
            if is_wrong and slots[i] < 0:
                return NEEDS_ROW, i, epoch, visit, corrections
            visit += 1
            if is_wrong:
                step, row = rate * y[i], rows[slots[i]]
                if is_interpreted:  # Without [:], numba would count references to both at every visit.
                    sums[:] += step * row
                    drifts[:] += 2 * EPSILON * np.abs(sums)
                else:  # Compiled, this is several times as quick.
                    for j in range(len(row)):
                        sums[j] += step * row[j]
                        drifts[j] += 2 * EPSILON * abs(sums[j])
                totals[MASS] += rate * sizes[i]
                if has_bias:
                    totals[BIAS] += step
                    totals[BIAS_ERROR] += 4 * EPSILON * (abs(totals[BIAS]) + rate)
                points[corrections], visits[corrections], gains[corrections, 0] = i, visit, y[i]
                corrections += 1
                if restarts:
                    break
        epoch += 1
        corrections_by_epoch[epoch], visits_by_epoch[epoch] = corrections, visit
        if epoch < len(marks):
            marks[epoch, 0] = (sums * direction).sum()
            errors = drifts + totals[MASS] * tolerances + len(y) * EPSILON * np.abs(sums)
            marks[epoch, 1] = (errors * np.abs(direction)).sum()
        if corrections == corrections_by_epoch[epoch - 1]:
            return CLEAN_EPOCH, 0, epoch, visit, corrections
    return PAUSED, 0, epoch, visit, corrections


_SIGNATURE = """(
    Tuple((Array(i1, 1, 'C', readonly=True), f8[::1], f8[::1], f8[::1])),
    Tuple((f8[:, ::1], i8[::1])),
    Tuple((f8[::1], f8[::1], f8[::1])),
    Tuple((i4[::1], i8[::1], i1[:, ::1], i8[::1], i8[::1], f8[:, ::1])),
    i4[:, ::1], UniTuple(i8, 4), UniTuple(i8, 4), UniTuple(b1, 5), UniTuple(f8, 5),
)"""


class KernelLoop(Accelerator):
    loop = CompiledLoop(visit_points, _SIGNATURE)

    def __init__(self, recorder: ExactRecorder) -> None:
        super().__init__(recorder)
        assert isinstance(recorder.history, KernelHistory)
        self._history, self._kernel = recorder.history, recorder.history.kernel
        count, start, kernel, settings = len(self.samples), self._history.start, self._kernel, self.settings
        self._rows = np.empty((min(count, _CACHED_VALUES // count), count))
        self._slots, self._rows_made = np.full(count, -1, np.int64), 0
        self._owners = np.full(len(self._rows), -1)
        if count <= _WHOLE_MATRIX_UP_TO:
            self._slots = np.arange(count, dtype=np.int64)
            self._rows = kernel.block(self._slots, kernel.training)
        self._sums, self._drifts = kernel.sums(start.support, start.signed, kernel.training)
        self._totals = np.array([float(start.b), 2 * EPSILON * abs(float(start.b)), 0])
        self._verdict = UNKNOWN
        steps = (settings.eta, settings.rate_slope, settings.threshold)
        common = math.lcm(start.denominator, *(step.denominator for step in steps))
        gap = 1 / (common * kernel.denominator) if kernel.denominator else 0.0
        self._numbers = (*settings.rounded_steps, float(settings.threshold), gap)

    def advance(self) -> None:
        """Does one chunk of work, and then whatever the loop could not do for itself."""
        status, point = self._run_loop()
        self._verdict = UNKNOWN
        if self.ledger.corrections >= self._history.next_checkpoint:
            errors = self._drifts + self._totals[MASS] * self._kernel.training.tolerances
            self._history.keep_checkpoint(Sums(self._sums.copy(), errors + UNDERFLOW))
        if status == UNDECIDED:
            self._verdict = WRONG if self.recorder.worked(point).gains else CORRECT
        elif status == NEEDS_ROW:
            self._fetch_row(point)
            self._verdict = WRONG
        elif status == CLEAN_EPOCH:
            self.recorder.note_epoch()

    def _run_loop(self) -> tuple[int, int]:
        ledger, settings, training = self.ledger, self.settings, self._kernel.training
        loop, end_visit = self.loop.plain, UNCOMPILED_VISITS
        if ledger.visit >= UNCOMPILED_VISITS or self.loop.is_built:
            loop = self.loop.function
            end_visit = ledger.visit + (_CHUNK_VISITS if self.loop.is_compiled else UNCOMPILED_VISITS)
        scans = ledger.schedule.scans(ledger.epochs)
        epochs = 1 if ledger.corrections >= MAX_CORRECTIONS else _CHUNK_EPOCHS
        end_epoch = min(scans.end, ledger.limit, ledger.epochs + epochs)
        end_correction = min(self._history.next_checkpoint, ledger.corrections + 10**7 // len(self.samples))
        ledger.reserve(end_correction - ledger.corrections, end_epoch - ledger.epochs)
        by_epoch = ledger.corrections_by_epoch, ledger.visits_by_epoch, self.recorder.cycles.marks
        ties = settings.tie.is_wrong_for(1), settings.tie.is_wrong_for(-1)
        status, point, *place = loop(
            (self.samples.y, training.sizes, training.tolerances, self._history.direction),
            (self._rows, self._slots),
            (self._sums, self._drifts, self._totals),
            (ledger.points, ledger.visits, ledger.gains, *by_epoch),
            scans.rows,
            (ledger.epochs, ledger.visit, ledger.corrections, self._verdict),
            (scans.first, end_epoch, end_visit, end_correction),
            (settings.bias, settings.order.restarts, *ties, loop is self.loop.plain),
            self._numbers,
        )
        ledger.epochs, ledger.visit, ledger.corrections = map(int, place)
        return status, int(point)

    def _fetch_row(self, index: int) -> None:
        """It takes the place of the oldest row."""
        slot = self._rows_made % len(self._rows)
        if self._owners[slot] >= 0:
            self._slots[self._owners[slot]] = -1
        self._rows[slot] = self._kernel.block(np.array([index]), self._kernel.training)
        self._slots[index], self._owners[slot] = slot, index
        self._rows_made += 1
