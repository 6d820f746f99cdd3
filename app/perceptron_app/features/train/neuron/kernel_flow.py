"""A kernel perceptron as a neuron: each point with α above 0 is a unit K(xⱼ, x), weighted αⱼyⱼ."""

from fractions import Fraction
from functools import cached_property

from perceptron_app.i18n import tr
from perceptron_app.learners.alpha_steps import signed_label
from perceptron_app.text.markup import maths
from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.runs.notation import subscript

from .flow import Flow, Slot


class KernelFlow(Flow):
    has_long_names = True

    def _wiring(self, earlier: int) -> tuple[FeatureMap, Weights, Weights]:
        self._units = self.presenter.point_units(self.frame, earlier, self.point)
        self.units = self._units.points
        """The training point of each input."""
        return FeatureMap(len(self.units)), self._units.before, self._units.after

    @cached_property
    def seen(self) -> Vector:
        return () if self.point is None else self._units.inputs(self.point)

    def _score(self, point: int, is_before: bool = False) -> Fraction:
        return self._units.score(point, is_before)

    @property
    def input_count(self) -> int:
        return max(1, self._units.count)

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
        return signed_label(self.notation)

    @property
    def note(self) -> str:
        if not self._units.count:
            return tr("Every α is still 0. A point becomes a unit at its first mistake.")
        return self.caveat or tr(
            "Each point with α above 0 is a unit, weighted {weight}.", weight=maths(f"αⱼ{self._label}ⱼ")
        )
