"""A kernel perceptron as a neuron: each point with α above 0 is a unit K(xⱼ, x), weighted αⱼyⱼ."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import cast

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.text.markup import maths
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.learners.kernel.run import KernelRun
from perceptron_engine.learners.kernel.weights import KernelWeights
from perceptron_engine.rules import Vector, Weights
from perceptron_engine.runs.notation import subscript

from .flow import Flow, Slot

_MOST_UNITS = 40
"""That can be scrolled to. The rest stay folded."""
_FEW_UNITS = 4
"""So few stay in the points' order."""


class KernelFlow(Flow):
    has_long_names = True

    @property
    def _run(self) -> KernelRun:
        return cast(KernelRun, self.frame.run)

    def _wiring(self, earlier: int) -> tuple[FeatureMap, Weights, Weights]:
        self._earlier, now = self._run.weights(earlier), self.frame.weights
        support = now.support
        if len(support) > _FEW_UNITS:
            support = support[np.argsort(-self._importance(now, earlier), kind="stable")]
        self.units: list[int] = support[:_MOST_UNITS].tolist() or [self.point or 0]
        """The training point of each input."""
        return FeatureMap(len(self.units)), self._on(self.units, self._earlier), self._on(self.units, now)

    def _importance(self, weights: KernelWeights, earlier: int) -> Floats:
        """How much each unit adds to the score. One that has just been corrected comes before all."""
        sizes, kernel = np.abs(weights.signed), self._run.kernel
        if self.point is not None:
            tested = kernel.training.part(slice(self.point, self.point + 1))
            sizes *= np.abs(kernel.block(weights.support, tested)[:, 0])
            if earlier < self.frame.updates:
                sizes[weights.support == self.point] = np.inf
        return np.asarray(sizes)

    def _on(self, units: Sequence[int], weights: KernelWeights) -> Weights:
        return Weights(tuple(weights.alpha_of(j) * int(self.frame.samples.y[j]) for j in units), weights.b)

    @cached_property
    def seen(self) -> Vector:
        point = self.point
        return () if point is None else tuple(self._run.kernel.entry(j, point) for j in self.units)

    def _score(self, point: int, is_before: bool = False) -> Fraction:
        """A score too small for a float keeps its sign."""
        score = self._run.score(self._earlier if is_before else self.frame.weights, point)
        return score.value or score.sign * Fraction(1, 10**324)

    @property
    def input_count(self) -> int:
        return max(1, len(self.frame.weights.support))

    def input_name(self, feature: int) -> str:
        notation = self.notation
        return f"K({notation.point(self.units[feature])}, {notation.symbols.x})"

    def weight_name(self, slot: Slot) -> str:
        if slot.feature is None:
            return self.notation.symbols.b
        number = subscript(self.units[slot.feature] + 1)
        return f"α{number}{self._label}{number}"

    @property
    def _label(self) -> str:
        return "y" if self.settings.zero_one else self.notation.symbols.label

    @property
    def note(self) -> str:
        if not len(self.frame.weights.support):
            return tr("Every α is still 0. A point becomes a unit at its first mistake.")
        return self.caveat or tr(
            "Each point with α above 0 is a unit, weighted {weight}.", weight=maths(f"αⱼ{self._label}ⱼ")
        )
