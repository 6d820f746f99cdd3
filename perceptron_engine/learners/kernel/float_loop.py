"""The rule on floats, with a running bound on their error. It runs as it stands, or under numba."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import EPSILON, UNDERFLOW
from perceptron_engine.runs.compiling import compiled_loop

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
    state: tuple[Floats, Floats, Floats, Whole, Whole],
    record: tuple[NDArray[np.int32], Whole, Whole, Whole, Floats],
    scans: NDArray[np.int32],
    place: tuple[int, int, int, int],
    limits: tuple[int, int, int, int],
    flags: tuple[bool, bool, bool, bool, bool, bool],
    numbers: tuple[float, float, float, float, float],
) -> Place:
    """Keeps Σ αⱼyⱼK(xⱼ, xᵢ) for every point, so that only a correction needs a row of the matrix.

    It returns at a visit that floats cannot decide, and is then called again with the `verdict`.
    """
    y, sizes, tolerances, direction = problem
    rows, slots = cached
    sums, drifts, totals, counts, stages = state
    points, visits, corrections_by_epoch, visits_by_epoch, marks = record
    epoch, visit, corrections, verdict = place
    first_epoch, end_epoch, end_visit, end_correction = limits
    has_bias, restarts, positive_tie_is_wrong, negative_tie_is_wrong, stops_when_clean, is_interpreted = flags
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
                counts[i] += 1
                stages[i] += int(stage)
                points[corrections], visits[corrections] = i, visit
                corrections += 1
                if restarts:
                    break
        epoch += 1
        corrections_by_epoch[epoch], visits_by_epoch[epoch] = corrections, visit
        if epoch < len(marks):
            marks[epoch, 0] = (sums * direction).sum()
            errors = drifts + totals[MASS] * tolerances + len(y) * EPSILON * np.abs(sums)
            marks[epoch, 1] = (errors * np.abs(direction)).sum()
        if stops_when_clean and corrections == corrections_by_epoch[epoch - 1]:
            return CLEAN_EPOCH, 0, epoch, visit, corrections
    return PAUSED, 0, epoch, visit, corrections


_SIGNATURE = """(
    Tuple((Array(i1, 1, 'C', readonly=True), f8[::1], f8[::1], f8[::1])),
    Tuple((f8[:, ::1], i8[::1])),
    Tuple((f8[::1], f8[::1], f8[::1], i8[::1], i8[::1])),
    Tuple((i4[::1], i8[::1], i8[::1], i8[::1], f8[:, ::1])),
    i4[:, ::1], UniTuple(i8, 4), UniTuple(i8, 4), UniTuple(b1, 6), UniTuple(f8, 5),
)"""


@cache
def compiled() -> Callable[..., Place]:
    return compiled_loop(visit_points, _SIGNATURE)


def is_compiled() -> bool:
    return compiled.cache_info().currsize > 0
