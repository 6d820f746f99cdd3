"""The rules for several classes on floats. It hands back any decision that rounding could change.

docs/exactness.md derives the error bound.
"""

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import EPSILON, UNDERFLOW

from .line_loop import CLEAN_EPOCH, PAUSED, UNDECIDED

ARGMAX, ALL_RIVALS = 1, 2
"""The variants. 0 is one against all."""


def visit_classes(
    x: Floats,
    classes: NDArray[np.int8],
    order: NDArray[np.int64],
    weights: Floats,
    drift: Floats,
    scans: NDArray[np.int32],
    reach: tuple[int, int, int, int, int],
    place: tuple[int, int, int],
    switches: tuple[int, bool, bool, bool, bool],
    sizes: tuple[float, float, float, float, float, float],
    points: NDArray[np.int32],
    visits: NDArray[np.int64],
    gains: NDArray[np.int8],
    updates_by_epoch: NDArray[np.int64],
    visits_by_epoch: NDArray[np.int64],
    direction: Floats,
    marks: Floats,
) -> tuple[int, int, int, int]:
    """Visits points from `place`, changing `weights` and `drift` and filling the ledger's arrays.

    `drift` bounds each unit's ‖w − exact w‖₁. Returns why it stopped, and the new place.
    """
    first_epoch, end_epoch, last_visit, last_update, run_updates = reach
    epoch, visit, updates = place
    variant, bias, restarts, tie_wrong_if_own, tie_wrong_if_other = switches
    first_step, final_step, stages, threshold, largest, quantum = sizes
    count, features, length = len(weights), x.shape[1], scans.shape[1]
    w, b = weights[:, :features].copy(), weights[:, features].copy()
    per_weight = (features + 8) * EPSILON * largest
    per_step = 5 * EPSILON * (features + 1) * largest
    floor = 2 * EPSILON * threshold + UNDERFLOW * max(largest, 1.0)
    scores = np.empty(count)
    error = floor
    for c in range(count):
        size = abs(b[c])
        for j in range(features):
            size += abs(w[c, j])
        error = max(error, largest * drift[c] + per_weight * size + floor)
    status = PAUSED

    while epoch < end_epoch and status == PAUSED:
        scan = scans[epoch - first_epoch if len(scans) > 1 else 0]
        stage = min(float(epoch), stages)
        step = (first_step * (stages - stage) + final_step * stage) / stages
        epoch_start = visits_by_epoch[epoch]
        position, stop = visit - epoch_start, min(length, last_visit - epoch_start)
        finished = False
        while position < stop:
            # Unsigned indices spare numba its test for negative ones.
            i = np.uint32(scan[np.uint64(position)])
            own = classes[i]
            # Five units at a time share each load of x.
            for group in range(count // 5):
                c = 5 * group
                s0, s1, s2, s3, s4 = b[c], b[c + 1], b[c + 2], b[c + 3], b[c + 4]
                for j in range(features):
                    value = x[i, j]
                    s0 += w[c, j] * value
                    s1 += w[c + 1, j] * value
                    s2 += w[c + 2, j] * value
                    s3 += w[c + 3, j] * value
                    s4 += w[c + 4, j] * value
                scores[c], scores[c + 1], scores[c + 2], scores[c + 3], scores[c + 4] = s0, s1, s2, s3, s4
            for c in range(count - count % 5, count):
                score = b[c]
                for j in range(features):
                    score += w[c, j] * x[i, j]
                scores[c] = score

            wrong, is_close = 0, False
            if variant == ARGMAX:
                top = scores[0]
                for c in range(1, count):
                    top = max(top, scores[c])
                said = -1
                for c in order:
                    if scores[c] >= top - 2 * error:
                        if said < 0:
                            said = c
                        else:
                            is_close = True
                if said != own:
                    wrong = 1 << said | 1 << own
            elif variant == ALL_RIVALS:
                for c in range(count):
                    if c != own and scores[c] >= scores[own] - 2 * error:
                        wrong |= 1 << c | 1 << own
                        if scores[c] <= scores[own] + 2 * error:
                            is_close = True
            else:
                for c in range(count):
                    excess = (scores[c] if c == own else -scores[c]) - threshold
                    if excess < -error:
                        wrong |= 1 << c
                    elif excess <= error:
                        is_close = True
                        if tie_wrong_if_own if c == own else tie_wrong_if_other:
                            wrong |= 1 << c
            # Exact scores are multiples of `quantum`, so a close call is a tie or cannot be made here.
            if is_close and 8 * error >= quantum:
                status = UNDECIDED
                break
            position += 1
            if not wrong:
                continue

            for c in range(count):
                gains[updates, c] = 0
                if wrong >> c & 1:
                    gains[updates, c] = 1 if c == own else -1
                    signed_step = step if c == own else -step
                    if bias:
                        b[c] += signed_step
                    size = abs(b[c])
                    for j in range(features):
                        w[c, j] += signed_step * x[i, j]
                        size += abs(w[c, j])
                    drift[c] += EPSILON * size + per_step * step
                    error = max(error, largest * drift[c] + per_weight * size + floor)
            points[updates], visits[updates] = i, epoch_start + position
            updates += 1
            finished = restarts
            if restarts or updates >= last_update:
                break

        visit = epoch_start + position
        if position < length and not finished:
            break
        epoch += 1
        updates_by_epoch[epoch], visits_by_epoch[epoch] = updates, visit
        if epoch < len(marks):
            mark, size, off = 0.0, 0.0, 0.0
            for c in range(count):
                for j in range(features):
                    mark += w[c, j] * direction[c * (features + 1) + j]
                    size += abs(w[c, j])
                mark += b[c] * direction[c * (features + 1) + features]
                size += abs(b[c])
                off += drift[c]
            marks[epoch, 0], marks[epoch, 1] = mark, off + (len(direction) + 3) * EPSILON * size
        if updates == updates_by_epoch[epoch - 1]:
            status = CLEAN_EPOCH
        elif updates >= min(last_update, run_updates):
            break

    weights[:, :features], weights[:, features] = w, b
    return status, epoch, visit, updates
