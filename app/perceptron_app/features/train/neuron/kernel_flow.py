"""A kernel perceptron as a neuron: each point with α above 0 is a unit K(xⱼ, x), weighted αⱼyⱼ."""

from fractions import Fraction
from functools import cached_property
from typing import cast

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.text.markup import maths
from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.runs.kernel_model import KernelModel
from perceptron_engine.runs.kernel_weights import KernelWeights
from perceptron_engine.runs.notation import subscript

from .flow import Flow, Slot

_MOST_UNITS = 40
"""That can be scrolled to. The rest stay folded."""
_FEW_UNITS = 4
"""So few stay in the points' order."""


class KernelFlow(Flow):
    has_long_names = True

    def _wiring(self, earlier: int) -> tuple[FeatureMap, Weights, Weights]:
        self._now = cast(KernelModel, self.frame.model)
        self._earlier = cast(KernelModel, self.frame.run.model(earlier))
        support = self._now.weights.support
        if len(support) > _FEW_UNITS:
            support = support[np.argsort(-self._importance(earlier < self.frame.updates), kind="stable")]
        self.units: list[int] = support[:_MOST_UNITS].tolist() or [self.point or 0]
        """The training point of each input."""
        before, after = (self._on_units(model.weights) for model in (self._earlier, self._now))
        return FeatureMap(len(self.units)), before, after

    def _importance(self, is_corrected: bool) -> Floats:
        """How much each unit adds to the score. One that has just been corrected comes before all."""
        weights, kernel, point = self._now.weights, self._now.kernel, self.point
        sizes = np.abs(weights.signed)
        if point is not None:
            tested = kernel.training.part(slice(point, point + 1))
            sizes *= np.abs(kernel.block(weights.support, tested)[:, 0])
            if is_corrected:
                sizes[weights.support == point] = np.inf
        return np.asarray(sizes)

    def _on_units(self, weights: KernelWeights) -> Weights:
        y = self.frame.samples.y
        return Weights(tuple(weights.alpha_of(j) * int(y[j]) for j in self.units), weights.b)

    @cached_property
    def seen(self) -> Vector:
        return () if self.point is None else tuple(self._now.kernel.entry(j, self.point) for j in self.units)

    def _score(self, point: int, is_before: bool = False) -> Fraction:
        """A score too small for a float keeps its sign."""
        score = (self._earlier if is_before else self._now).score(self.frame.samples, point)
        return score.value or score.sign * Fraction(1, 10**324)

    @property
    def input_count(self) -> int:
        return max(1, len(self._now.weights.support))

    def input_name(self, feature: int) -> str:
        notation = self.notation
        return f"K({notation.point(self.units[feature])}, {notation.symbols.x})"

    def weight_name(self, slot: Slot) -> str:
        if slot.feature is None:
            return self.notation.symbols.b
        number = subscript(self.units[slot.feature] + 1)
        return f"α{number}{self.notation.signed_label}{number}"

    @property
    def note(self) -> str:
        if not len(self._now.weights.support):
            return tr("Every α is still 0. A point becomes a unit at its first mistake.")
        return self.caveat or tr(
            "Each point with α above 0 is a unit, weighted {weight}.",
            weight=maths(f"αⱼ{self.notation.signed_label}ⱼ"),
        )
