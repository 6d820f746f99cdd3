"""The points of a kernel run as units K(xⱼ, x), each weighted αⱼyⱼ."""

from fractions import Fraction

import numpy as np

from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.data.dataset import Floats
from perceptron_engine.frame import Frame
from perceptron_engine.record.exact_run import KernelRun
from perceptron_engine.runs.kernel_weights import KernelWeights

_MOST_UNITS = 40
"""That can be scrolled to. The rest stay folded."""
_FEW_UNITS = 4
"""So few stay in the points' order."""


class KernelUnits:
    def __init__(self, run: KernelRun, earlier: int, frame: Frame[KernelWeights], point: int | None) -> None:
        self._run, self._earlier, self._now = run, run.weights(earlier), frame.weights
        support = self._now.support
        self.count = len(support)
        if self.count > _FEW_UNITS:
            importance = self._importance(point, is_corrected=earlier < frame.updates)
            support = support[np.argsort(-importance, kind="stable")]
        self.points: list[int] = support[:_MOST_UNITS].tolist() or [point or 0]
        self.before, self.after = self._on_points(self._earlier), self._on_points(self._now)

    def _importance(self, point: int | None, is_corrected: bool) -> Floats:
        """How much each unit adds to the score. One that has just been corrected comes before all."""
        weights, kernel = self._now, self._run.kernel
        sizes = np.abs(weights.signed)
        if point is not None:
            tested = kernel.training.part(slice(point, point + 1))
            sizes *= np.abs(kernel.block(weights.support, tested)[:, 0])
            if is_corrected:
                sizes[weights.support == point] = np.inf
        return np.asarray(sizes)

    def _on_points(self, weights: KernelWeights) -> Weights:
        y = self._run.samples.y
        return Weights(tuple(weights.alpha_of(j) * int(y[j]) for j in self.points), weights.b)

    def inputs(self, point: int) -> Vector:
        return tuple(self._run.kernel.entry(j, point) for j in self.points)

    def score(self, point: int, is_before: bool) -> Fraction:
        """A score too small for a float keeps its sign."""
        score = self._run.score(self._earlier if is_before else self._now, point)
        return score.value or score.sign * Fraction(1, 10**324)
