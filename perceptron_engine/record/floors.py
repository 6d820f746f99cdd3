"""For the pocket: after each correction, how many points are wrong by more than rounding could explain."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.compiling import CompiledLoop
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import EPSILON, UNDERFLOW

from .history import UnitHistory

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


def sure_mistakes(history: UnitHistory) -> Iterator[list[int]]:
    """The counts, a block of corrections at a time."""
    ledger = history.ledger
    samples, settings, corrections = ledger.samples, ledger.settings, ledger.corrections
    signed = np.ascontiguousarray(np.vstack([samples.x.T, np.ones(len(samples))]) * samples.y)
    count: Counter = _count_by_matrix
    is_worthwhile = _PLANE_COUNTER.is_built or corrections * len(samples) > _WORTH_COMPILING
    if samples.features == 2 and is_worthwhile and _PLANE_COUNTER.is_compiled:
        count = _PLANE_COUNTER.function
    margins = _BLOCK_MARGINS if count is _count_by_matrix else _COMPILED_BLOCK_MARGINS
    size, largest = max(1, min(_MOST_IN_BLOCK, margins // len(samples))), max(samples.largest, settings.bias)
    weights, drift = None, 0.0
    for first in range(0, corrections, size):
        path, more_drift = history.rounded_path(first, min(first + size, corrections), weights)
        weights, drift = path[-1], drift + more_drift
        rounding = (samples.features + 8) * (samples.features + 1) * EPSILON * np.abs(path).max()
        error = largest * (drift + rounding) + UNDERFLOW * max(largest, 1)
        yield count(path[1:], signed, float(settings.threshold) * (1 - 2 * EPSILON) - error).tolist()
