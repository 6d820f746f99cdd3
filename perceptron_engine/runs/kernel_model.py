"""Scores and decisions from α. Floats decide where they safely can, and a careful sum elsewhere."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.linear import Tie
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import EPSILON, Samples

from .kernel_weights import KernelWeights, LazyAlpha
from .kernels import Kernel, Score, Sums
from .model import Model, Part

_MOST_PLOTTED = 12
"""Points whose α is drawn as a curve."""


@dataclass(frozen=True, kw_only=True)
class KernelModel(Model[KernelWeights]):
    kernel: Kernel
    recall: Callable[[], Sums | None] = field(default=lambda: None, compare=False)
    """The sums on the training points, if the run has a quicker way to them."""

    @cached_property
    def _training_sums(self) -> Sums:
        weights = self.weights
        return self.recall() or self.kernel.sums(weights.support, weights.signed, self.kernel.training)

    def sums(self, samples: Samples) -> Sums:
        if samples is self.kernel.samples:
            return self._training_sums
        return self.kernel.sums(self.weights.support, self.weights.signed, self.kernel.targets(samples.x))

    def score(self, samples: Samples, index: int) -> Score:
        return self.kernel.score(self.weights, samples, index, self.weights.b)

    def scores(self, samples: Samples) -> Floats:
        return np.nan_to_num(self.sums(samples).values + float(self.weights.b))

    def _margin_signs(self, samples: Samples, threshold: Fraction) -> NDArray[np.int8]:
        """The sign of y × score − θ for every point."""
        weights, (values, errors) = self.weights, self.sums(samples)
        excess = (values + float(weights.b)) * samples.y - float(threshold)
        errors = errors + 4 * EPSILON * float(abs(weights.b) + threshold)
        signs = (excess > errors).view(np.int8) - (excess < -errors).view(np.int8)
        close = np.flatnonzero((signs == 0) | np.isinf(excess))
        if not len(weights.support) and not weights.b:
            return np.full(len(samples), -1 if threshold else 0, np.int8)
        if len(close) and samples is self.kernel.samples and (denominator := self.kernel.denominator):
            # Margins are multiples of this gap, so one much nearer than that to θ equals it.
            gap = 1 / (denominator * math.lcm(weights.denominator, threshold.denominator))
            close = close[4 * errors[close] >= gap]
        if len(close) > 1 and not threshold:
            signs[close] = self.kernel.faint_signs(weights, samples.x[close]) * samples.y[close]
            close = close[signs[close] == 0]
        for index in close.tolist():
            y = int(samples.y[index])
            signs[index] = y * self.kernel.score(weights, samples, index, weights.b - y * threshold).sign
        return np.asarray(signs)

    def mistakes(self, samples: Samples) -> Indices:
        signs = self._margin_signs(samples, self.threshold)
        is_tie_wrong = np.where(samples.y > 0, self.tie.is_wrong_for(1), self.tie.is_wrong_for(-1))
        return np.flatnonzero((signs < 0) | ((signs == 0) & is_tie_wrong))

    def predict(self, samples: Samples) -> Indices:
        signs = self._margin_signs(samples, Fraction(0)) * samples.y
        return np.where(signs == 0, -1 if self.tie is Tie.NEGATIVE else 1, signs)

    def parameters(self) -> list[Part]:
        return [Part({"alpha": LazyAlpha(self.weights), "b": self.weights.b})]

    def rounded_weights(self) -> Floats:
        return np.append(self.weights.rounded_alpha[:_MOST_PLOTTED], float(self.weights.b))
