"""The visits of a gradient rule, as one loop that numba can compile."""

import math
from collections.abc import Callable, Sized
from functools import cache

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.numerals import MAX_MAGNITUDE
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.runs.compiling import compiled_loop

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

    `steps` receives the multiple of its point that each visit added. `columns` is from `columns_of`.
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


def columns_of(features: int) -> Sized:
    """Only its length counts. That of a tuple is known to the compiler, which then unrolls the sums."""
    return (0,) * features if features <= _MOST_UNROLLED else np.zeros(features)


def compiled_descend(features: int, is_bounded_logistic: bool) -> Callable[..., int]:
    """`is_bounded_logistic` promises a logistic run whose weights cannot leave the range."""
    if features > _MOST_UNROLLED:
        return _compiled(descend, "f8[::1]")
    return _compiled(descend_ahead if is_bounded_logistic else descend, f"UniTuple(i8, {features})")


@cache
def _compiled(loop: Callable[..., int], columns: str) -> Callable[..., int]:
    """Its order of summation is the same at every visit, so a replay repeats the run to the last bit."""
    liberties = {"reassoc", "contract"} if loop is descend else {"contract"}
    return compiled_loop(loop, _SIGNATURE.format(columns=columns), fastmath=liberties)
