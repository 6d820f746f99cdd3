"""The primal rule and absolute correction on floats. It hands back any decision that rounding could change.

docs/exactness.md derives the error bound.
"""

import math

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import EPSILON, UNDERFLOW

PAUSED, UNDECIDED, CLEAN_EPOCH = 0, 1, 2
_LANES, _MOST_PADDED = 16, 1_000_000
_LONGEST_FORESEEN = 4096
"""Visits. If the order repeats sooner, the processor learns which of them are mistakes."""
_NOISY_SHARE = 1 / 6
"""Of the visits. With more mistakes, a step of 0 costs less than the jumps that are guessed wrong."""


def padded(x: Floats) -> Floats:
    """Rows that fill whole vector registers and start on cache lines, if the copy is small."""
    rows, features = x.shape
    if features < _LANES or x.size > _MOST_PADDED:
        return x
    width = features + -features % _LANES
    memory = np.zeros(rows * width + 8)
    start = -memory.ctypes.data % 64 // 8
    copy = memory[start : start + rows * width].reshape(rows, width)
    copy[:, :features] = x
    copy.flags.writeable = False
    return copy


def visit_line(
    x: Floats,
    y: NDArray[np.int8],
    order: NDArray[np.int64],
    weights: Floats,
    drifts: Floats,
    scans: NDArray[np.int32],
    reach: tuple[int, int, int, int, int],
    place: tuple[int, int, int],
    switches: tuple[int, bool, bool, bool, bool],
    sizes: tuple[float, float, float, float, float, float],
    points: NDArray[np.int32],
    visits: NDArray[np.int64],
    gains: Indices,
    corrections_by_epoch: NDArray[np.int64],
    visits_by_epoch: NDArray[np.int64],
    direction: Floats,
    marks: Floats,
) -> tuple[int, int, int, int]:
    """Visits points from `place`, changing `weights` (with b last) and filling the ledger's arrays.

    `x` may end in columns of zeros (see `padded`). `drifts` bounds ‖w − exact w‖₁.
    Returns why it stopped, and the new place.
    """
    first_epoch, end_epoch, last_visit, last_correction, run_corrections = reach
    epoch, visit, corrections = place
    absolute, bias, restarts, tie_wrong_if_positive, tie_wrong_if_negative = switches
    first_step, final_step, stages, threshold, largest, quantum = sizes
    features, width, length, drift = weights.shape[1] - 1, x.shape[1], scans.shape[1], drifts[0]
    per_weight = (features + 8) * EPSILON * largest
    per_step = 5 * EPSILON * (features + 1) * largest
    floor = 2 * EPSILON * threshold + UNDERFLOW * max(largest, 1.0)
    w, b = np.zeros(width), weights[0, features]
    w[:features] = weights[0, :features]

    def drift_of(size: float, step: float) -> float:
        """What one correction adds. `size` is ‖w‖₁ after it."""
        return float(EPSILON * size + per_step * step)

    def error_of(size: float, drift: float) -> float:
        return float(largest * drift + per_weight * size + floor)

    def visit_without_jumps(
        scan: NDArray[np.int32], span: tuple[int, int, int], step: float, b: float, drift: float, made: int
    ) -> tuple[int, float, float, int]:
        """For two features. It stops before a close call, and before the last correction allowed.

        A score is taken before the last step is added, and then mended, so that it need not wait.
        """
        epoch_start, position, stop = span
        u, v, slack = w[0], w[1], 6 * per_weight * largest * step
        share = last_u = last_v = last_b = 0.0
        while True:
            i = np.uint32(scan[np.uint64(min(position, stop - 1))])
            sign = float(y[i])
            first, second = sign * x[i, 0], sign * x[i, 1]
            excess = sign * b - threshold + u * first + v * second
            excess += share * (last_u * first + last_v * second + last_b * sign)
            u, v, b = u + share * last_u, v + share * last_v, b + share * last_b
            size = abs(u) + abs(v) + abs(b)
            drift += share * drift_of(size, step)
            if (
                abs(excess) <= error_of(size, drift) + slack
                or position >= stop
                or made + 1 >= last_correction
            ):
                break
            share = 0.5 - math.copysign(0.5, excess)  # 1 for a mistake, else 0.
            last_u, last_v, last_b = step * first, step * second, step * sign * bias
            position += 1
            row = np.uint64(made)
            points[row], visits[row], gains[row, 0] = i, epoch_start + position, y[i]
            made += int(excess < 0)
        w[0], w[1] = u, v
        return position, b, drift, made

    error, status = error_of(np.abs(weights).sum(), drift), PAUSED
    is_unforeseen = length * len(scans) > _LONGEST_FORESEEN
    is_long_plane = features == 2 and is_unforeseen and not absolute and not restarts

    while epoch < end_epoch and status == PAUSED:
        scan = scans[epoch - first_epoch if len(scans) > 1 else 0]
        stage = min(float(epoch), stages)
        step = (first_step * (stages - stage) + final_step * stage) / stages
        epoch_start = visits_by_epoch[epoch]
        position, stop = visit - epoch_start, min(length, last_visit - epoch_start)
        finished = False
        if is_long_plane and corrections > _NOISY_SHARE * visit and position < stop:
            position, b, drift, corrections = visit_without_jumps(
                scan, (epoch_start, position, stop), step, b, drift, corrections
            )
            error = error_of(abs(w[0]) + abs(w[1]) + abs(b), drift)
        while position < stop:
            # Unsigned indices spare numba its test for negative ones.
            i = np.uint32(scan[np.uint64(position)])
            score = b
            if features == 2:  # The usual case, too short to pay for a vectorised loop.
                score += w[0] * x[i, 0] + w[1] * x[i, 1]
            else:
                for j in range(width):
                    score += w[j] * x[i, j]
            excess = y[i] * score - threshold
            if excess > error:
                position += 1
                continue
            if excess >= -error:
                # Exact margins are multiples of `quantum`, so this is a tie or too close to call.
                if 4 * error >= quantum:
                    status = UNDECIDED
                    break
                if not (tie_wrong_if_positive if y[i] > 0 else tie_wrong_if_negative):
                    position += 1
                    continue
            gain = int(y[i])
            if absolute:
                norm = 1.0 if bias else 0.0
                for j in range(features):
                    norm += x[i, j] * x[i, j]
                if norm < 1e-200 or abs(score) > 1e12 * norm:
                    status = UNDECIDED
                    break
                nearest = float(np.rint(abs(score) / norm))
                remainder = abs(score) - nearest * norm
                doubt = error + (features + 8) * EPSILON * (nearest + 1) * norm
                if abs(remainder) <= doubt and 4 * doubt >= quantum:
                    status = UNDECIDED
                    break
                step = nearest if remainder < -doubt else nearest + 1
                gain *= int(step)

            signed_step = step * y[i]
            if bias:
                b += signed_step
            size = abs(b)
            if features == 2:
                w[0] += signed_step * x[i, 0]
                w[1] += signed_step * x[i, 1]
                size += abs(w[0]) + abs(w[1])
            else:
                for j in range(width):
                    w[j] += signed_step * x[i, j]
                    size += abs(w[j])
            drift += drift_of(size, step)
            error = error_of(size, drift)

            position += 1
            points[corrections], visits[corrections], gains[corrections, 0] = i, epoch_start + position, gain
            corrections += 1
            finished = restarts
            if restarts or corrections >= last_correction:
                break

        visit = epoch_start + position
        if position < length and not finished:
            break
        epoch += 1
        corrections_by_epoch[epoch], visits_by_epoch[epoch] = corrections, visit
        if epoch < len(marks):
            mark, size = b * direction[features], abs(b)
            for j in range(features):
                mark += w[j] * direction[j]
                size += abs(w[j])
            marks[epoch, 0], marks[epoch, 1] = mark, drift + (features + 4) * EPSILON * size
        if corrections == corrections_by_epoch[epoch - 1]:
            status = CLEAN_EPOCH
        elif corrections >= min(last_correction, run_corrections):
            break

    weights[0, :features], weights[0, features], drifts[0] = w[:features], b, drift
    return status, epoch, visit, corrections
