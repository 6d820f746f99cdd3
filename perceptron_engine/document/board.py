"""The Train page's points, settings, view and place."""

import msgspec

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.learners.multiclass import Multiclass
from perceptron_engine.learners.perceptron import Perceptron
from perceptron_engine.learners.registry import AnyLearner, switched
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Order
from perceptron_engine.teaching.shapes import Recipe

from .cursor import Cursor
from .view import Layer, Tab, View, ViewReason

Text = dict[str, str]
"""Wording by language code."""


class Board(Record, frozen=True, kw_only=True):
    """The Train view."""

    title: Text = msgspec.field(default_factory=dict)
    note: Text = msgspec.field(default_factory=dict)
    settings: AnyLearner = Perceptron()
    recipe: Recipe | None = None
    """How to redraw the points, if they are random."""
    view: View = View()
    cursor: Cursor = Cursor()
    dataset: Dataset = msgspec.field(default_factory=Dataset.empty)
    """The training points."""
    test: Dataset | None = None
    """Points that never train, with the same features and classes."""
    held_out: int = 0
    """How many of the first test points were cut from the end of the training points."""
    rival: AnyLearner | None = None
    """Another set-up, which runs on the same points for comparison."""

    def __post_init__(self) -> None:
        across, up = self.view.axes
        if across == up or not all(0 <= axis < max(2, self.dataset.features) for axis in (across, up)):
            raise Refusal(ViewReason.BAD_VIEW)
        if self.dataset.features == 1 and across != 0:
            raise Refusal(ViewReason.BAD_VIEW)

    @property
    def implied_layers(self) -> set[Layer]:
        """The Proofs panel brings the marks that it speaks of. Hulls prove nothing off their own plane."""
        if self.view.panel is not Tab.PROOFS:
            return set()
        is_planar = self.dataset.features <= 2 and self.settings.lift is Lift.NONE and self.settings.bias
        return {Layer.PROOF, Layer.HULLS} if is_planar else {Layer.PROOF}

    @property
    def barred_layers(self) -> set[Layer]:
        """The layers that would mislead here.

        A slice misplaces points, and its line is only part of the boundary. On stretched axes right angles
        and lengths look wrong. With added features, w and the distances are in another space.
        An update's arrows would lie along the distances, so they give way to them.
        """
        is_slice, is_stretched = self.dataset.features > 2, self.view.stretch != 1
        is_distorted = is_slice or is_stretched or self.settings.lift is not Lift.NONE
        has_distances = not is_distorted and self.settings.descends_distances
        misleading = {
            Layer.SHADING: is_slice,
            Layer.GRID: self.dataset.features == 1,
            Layer.ARROW: is_stretched,
            Layer.EQUATION: is_slice,
            Layer.UPDATE: is_distorted or (has_distances and Layer.DISTANCES in self.view.layers),
            Layer.DISTANCES: not has_distances,
        }
        return {layer for layer, would_mislead in misleading.items() if would_mislead}

    @property
    def shown_layers(self) -> set[Layer]:
        return {*self.view.layers, *self.implied_layers} - self.barred_layers

    def with_points(self, dataset: Dataset) -> "Board":
        """Edited points are the user's own, so a preset's title and note no longer describe them."""
        settings = self.settings
        if dataset.has_several_classes and not settings.takes_several_classes:
            settings = switched(settings, Multiclass)
        return self.but(dataset=dataset, settings=settings, title={}, note={}, recipe=None)

    def with_settings(self, settings: Learner) -> "Board":
        """A preset's note describes its own rule."""
        return self.but(settings=settings, note={}) if settings != self.settings else self

    def without_points(self, indices: list[int]) -> "Board":
        """A listed order goes on naming the same points."""
        gone, settings = {index + 1 for index in indices}, self.settings
        listed = tuple(n - sum(g < n for g in gone) for n in settings.listed if n not in gone)
        order = Order.CYCLIC if settings.order is Order.LISTED and not listed else settings.order
        board = self.with_points(self.dataset.without(indices))
        return board.but(settings=settings.but(listed=listed, order=order))
