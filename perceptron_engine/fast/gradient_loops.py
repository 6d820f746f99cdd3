"""The visits of Adaline and the logistic unit, as loops that numba can compile."""

import math
from collections.abc import Callable, Sized
from functools import cache

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.compiling import CompiledLoop
from perceptron_engine.base.numerals import MAX_MAGNITUDE
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.record.descent import GradientAccelerator
from perceptron_engine.record.ledger import Ledger

_SIGNATURE = (
    "(Array(f8, 2, 'C', readonly=True), Array(i1, 1, 'C', readonly=True), f8[::1], i4[::1], f8[::1],"
    " {columns}, f8, f8, b1, b1)"
)
_MOST_UNROLLED = 8
_LARGEST_EXPONENT = 709.0


def descend(
    x: Floats,
    y: NDArray[np.int8],
    weights: Floats,
    scan: Indices,
    steps: Floats,
    columns: Sized,
    eta: float,
    largest_input: float,
    bias: bool,
    is_logistic: bool,
) -> int:
    """Visits the points in `scan`, changing `weights` (b last). Returns the visits made in range.

    `steps` receives the multiple of its point that each visit added.
    Only the length of `columns` counts. The compiler knows that of a tuple, and unrolls the sums.
    """
    features = len(columns)
    w, b = weights.copy(), weights[features]
    ceiling = math.inf  # No weight is larger, so they need looking at only when this is out of range.
    for done in range(len(scan)):
        i = np.uint32(scan[done])
        label, score = float(y[i]), b
        for j in range(features):
            score += w[j] * x[i, j]
        margin = label * score
        if not is_logistic:
            step = eta * (label - score)
        elif margin < _LARGEST_EXPONENT:
            step = eta * label / (1 + math.exp(margin))
        else:
            step = 0.0
        for j in range(features):
            w[j] += step * x[i, j]
        if bias:
            b += step
        steps[done] = step
        ceiling += abs(step) * largest_input
        if ceiling > MAX_MAGNITUDE / 2:
            ceiling = abs(b)
            for j in range(features):
                ceiling = max(ceiling, abs(w[j]))
            if ceiling > MAX_MAGNITUDE:
                return done
    for j in range(features):
        weights[j] = w[j]
    weights[features] = b
    return len(scan)


def descend_ahead(
    x: Floats,
    y: NDArray[np.int8],
    weights: Floats,
    scan: Indices,
    steps: Floats,
    columns: Sized,
    eta: float,
    largest_input: float,
    bias: bool,
    is_logistic: bool,
) -> int:
    """`descend` for a logistic unit that stays in range. On few features it is a fifth quicker.

    It scores each point while the last step is still being worked out, and then adds that step's share.
    """
    features = len(columns)
    w, b = weights.copy(), weights[features]
    last, pull, divisor = np.uint32(0), 0.0, 1.0  # The last step is pull / divisor.
    for done in range(len(scan)):
        i = np.uint32(scan[done])
        label, score, overlap = float(y[i]), b, 1.0 if bias else 0.0
        for j in range(features):
            score += w[j] * x[i, j]
            overlap += x[last, j] * x[i, j]
        margin = label * score + label * overlap * pull / divisor
        step = pull / divisor
        for j in range(features):
            w[j] += step * x[last, j]
        if bias:
            b += step
        last, pull = i, eta * label
        divisor = 1 + math.exp(margin) if margin < _LARGEST_EXPONENT else math.inf
        steps[done] = pull / divisor
    step = pull / divisor
    for j in range(features):
        weights[j] = w[j] + step * x[last, j]
    weights[features] = b + step if bias else b
    return len(scan)


@cache
def _compiled(loop: Callable[..., int], columns: str) -> CompiledLoop:
    """Its order of summation is the same at every visit, so a replay repeats the run to the last bit."""
    liberties = {"reassoc", "contract"} if loop is descend else {"contract"}
    return CompiledLoop(loop, _SIGNATURE.format(columns=columns), fastmath=liberties)


class AdalineLoop(GradientAccelerator):
    is_logistic = False

    def __init__(self, ledger: Ledger, start: Floats) -> None:
        self._ledger, features = ledger, ledger.samples.features
        self._columns: Sized = (0,) * features
        if features > _MOST_UNROLLED:
            self._columns, loop = np.zeros(features), _compiled(descend, "f8[::1]")
        else:
            loop = _compiled(self._narrow_loop(start), f"UniTuple(i8, {features})")
        self._loop, self.is_compiled = loop.function, loop.is_compiled

    def _narrow_loop(self, start: Floats) -> Callable[..., int]:
        return descend

    def descend(self, weights: Floats, scan: Indices, steps: Floats, eta: float) -> int:
        samples, bias = self._ledger.samples, self._ledger.settings.bias
        arrays = samples.x, samples.y, weights, scan, steps, self._columns
        return int(self._loop(*arrays, eta, max(1.0, samples.largest), bias, self.is_logistic))


class LogisticLoop(AdalineLoop):
    is_logistic = True

    def _narrow_loop(self, start: Floats) -> Callable[..., int]:
        """A logistic error is at most 1, which limits how far the weights can get."""
        ledger, settings = self._ledger, self._ledger.settings
        step = float(max(settings.eta, settings.eta_final or 0)) * max(1.0, ledger.samples.largest)
        reach = np.abs(start).max() + step * (ledger.limit * len(ledger.samples) + len(settings.listed))
        return descend_ahead if reach < MAX_MAGNITUDE else descend
