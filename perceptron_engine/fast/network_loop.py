"""The visits of backpropagation, as a loop that numba can compile."""

import math

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.compiling import CompiledLoop
from perceptron_engine.data.dataset import Floats
from perceptron_engine.record.network_descent import NetworkAccelerator, Stretch
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.rule import Activation

_SIGNATURE = (
    "(Array(f8, 2, 'C', readonly=True), Array(i1, 1, 'C', readonly=True), f8[:, ::1], f8[::1],"
    " i4[:, ::1], i8, i8, f8, b1, b1, b1)"
)


def backpropagate(
    x: Floats,
    y: NDArray[np.int8],
    hidden: Floats,
    output: Floats,
    scans: NDArray[np.int32],
    first: int,
    end: int,
    eta: float,
    is_logistic: bool,
    is_batch: bool,
    stops_when_right: bool,
) -> int:
    """Takes the points from `first` up to `end`, counted through the rows of `scans`, again and again.

    It changes `hidden` and `output`, and returns where it stopped. A row of `hidden` is one input's weights.
    With `stops_when_right`, the end of a row that leaves no point wrong stops it, and the result is negative.
    """
    features, units = x.shape[1], hidden.shape[1]
    h, hidden_steps = np.empty(units), np.empty(units)
    next_hidden, next_output = (hidden.copy(), output.copy()) if is_batch else (hidden, output)
    # Both activations are low + span / (1 + exp(−span × score)), with the slope (1 − o)(o − low).
    low, span = (0.0, 1.0) if is_logistic else (-1.0, 2.0)

    def score_of(i: int) -> float:
        for unit in range(units):
            h[unit] = hidden[features, unit]
        for j in range(features):
            for unit in range(units):
                h[unit] += hidden[j, unit] * x[i, j]
        for unit in range(units):
            h[unit] = math.exp(min(-span * h[unit], 700.0))
        score = output[units]
        for unit in range(units):
            h[unit] = low + span / (1 + h[unit])
            score += output[unit] * h[unit]
        return float(score)

    row, place = divmod(first, scans.shape[1])
    row, suspect = row % len(scans), 0
    for turn in range(first, end):
        i = scans[row, place]
        o = low + span / (1 + math.exp(min(-span * score_of(i), 700.0)))
        step = eta * ((1.0 if y[i] > 0 else low) - o) * (1 - o) * (o - low)
        for unit in range(units):
            hidden_steps[unit] = step * output[unit] * (1 - h[unit]) * (h[unit] - low)
        for unit in range(units):
            next_output[unit] += step * h[unit]
            next_hidden[features, unit] += hidden_steps[unit]
        next_output[units] += step
        for j in range(features):
            for unit in range(units):
                next_hidden[j, unit] += hidden_steps[unit] * x[i, j]
        place += 1
        if place < scans.shape[1]:
            continue
        row, place = (row + 1) % len(scans), 0
        if is_batch:
            for unit in range(units + 1):
                output[unit] = next_output[unit]
            for j in range(features + 1):
                for unit in range(units):
                    hidden[j, unit] = next_hidden[j, unit]
        if stops_when_right:  # The point that was wrong last time is likely to be wrong still.
            right = 0
            while right < len(y) and y[suspect] * score_of(suspect) > 0:
                right, suspect = right + 1, (suspect + 1) % len(y)
            if right == len(y):
                return -(turn + 1)
    return end


class NetworkLoop(NetworkAccelerator):
    # Its order of summation is the same at every visit, so a replay repeats the run to the last bit.
    loop = CompiledLoop(backpropagate, _SIGNATURE, fastmath={"contract"})

    @property
    def is_compiled(self) -> bool:
        return self.loop.is_compiled

    def visit(self, network: Network, stretch: Stretch, stops_when_right: bool) -> tuple[Network, int, bool]:
        hidden, output, x, y = network.hidden.T.copy(), network.output.copy(), self.samples.x, self.samples.y
        scans, first, count, eta = stretch
        width = len(y) if self.is_batch else 1
        span = first * width, (first + count) * width
        modes = network.activation is Activation.LOGISTIC, self.is_batch, stops_when_right
        reached = int(self.loop.function(x, y, hidden, output, scans, *span, eta, *modes))
        return Network(hidden.T, output, network.activation), abs(reached) // width - first, reached < 0
