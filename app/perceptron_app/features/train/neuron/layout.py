"""Where the parts of the neuron go."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_app.plot.spots import Spot, box_spot
from perceptron_app.text.targets import BIAS, Target

from .diagram import Places, TablePlan, box_at, eased, fit_of, spread, table_plan
from .flow import Flow, Slot

_LEAST_PITCH, _MOST_PITCH, _FOLDED_PITCH = 33, 100, 42
_TAIL, _CURVE = 92, 66
_MOST_UNFOLDED = 5
_LEAST_ZOOM = 0.7


class Branch(NamedTuple):
    """An input's way to the sum."""

    slot: Slot | None
    """None stands for the inputs that are folded away."""
    node: QPointF
    pill: QRectF


class _Columns(NamedTuple):
    """The least width, and the places across it."""

    width: float
    node: float
    pill: float
    pill_width: float
    total: float
    box: float
    output: float
    curve: float = 0

    def with_curve(self) -> "_Columns":
        """With a box for a smooth activation before the sign."""
        return self._replace(
            width=self.width + _CURVE, curve=self.box, box=self.box + _CURVE, output=self.output + _CURVE
        )


_NEURON = _Columns(375, 62, 137, 94, 229, 294, 350)
_NAMED_NEURON = _Columns(425, 120, 193, 84, 279, 344, 400)
_TALL_NEURON = _Columns(276, 62, 137, 84, 229, 229, 229)
"""For a narrow place: the sign and the output hang under the sum."""
_UPRIGHT = 1.2
"""A place this many times as high as it is wide gets the tall neuron."""


def _least_size(flow: Flow, columns: _Columns) -> QSizeF:
    rows = min(flow.features.count, _MOST_UNFOLDED - 1) + flow.settings.has_bias
    height = max(160, rows * _LEAST_PITCH)
    return QSizeF(columns.width, height + _TAIL if columns is _TALL_NEURON else height)


def _fitted(flow: Flow, columns: _Columns, room: QSizeF) -> tuple[TablePlan | None, float]:
    """The table's place, if it has one, and the zoom."""
    least = _least_size(flow, columns)
    if plan := table_plan(flow, least, room, _LEAST_ZOOM):
        return plan, eased(plan.fit, 1.1)
    return None, eased(fit_of(least, room), 1 if columns is _TALL_NEURON else 1.25)


def _best_columns(flow: Flow, room: QSizeF) -> _Columns:
    if flow.has_long_names:
        return _NAMED_NEURON
    if flow.has_error_loop:
        return _NEURON.with_curve()
    is_upright = room.height() > _UPRIGHT * room.width() and room.width() < _NEURON.width * 1.1
    has_table = _fitted(flow, _NEURON, room)[0] is not None
    return _TALL_NEURON if is_upright and not has_table else _NEURON


class Layout(Places):
    def __init__(self, flow: Flow, size: QSizeF, scale: float, first: int = 0) -> None:
        """`first` is the first input to show, if they do not all fit."""
        self._flow, room = flow, size / scale
        columns = _best_columns(flow, room)
        plan, fit = _fitted(flow, columns, room)
        super().__init__(size, scale, fit, plan)
        self.is_tall = columns is _TALL_NEURON
        spare = max(0, self.area.width() - 1.4 * columns.width) / 2
        self.area.adjust(spare, 0, -spare, -_TAIL if self.is_tall else 0)

        self.shown = self._fitting_inputs(first)
        self.branches: list[Branch] = []
        self._place_columns(columns)
        self._place_branches()

    def _fitting_inputs(self, first: int) -> range:
        flow, count = self._flow, self._flow.features.count
        room = self.area.height() - flow.settings.has_bias * _LEAST_PITCH + 0.01
        if flow.input_count * _LEAST_PITCH <= room:
            return range(count)
        fitting = max(1, min(count, int((room - _LEAST_PITCH) // _FOLDED_PITCH)))
        first = max(0, min(first, count - fitting))
        return range(first, first + fitting)

    def _place_columns(self, columns: _Columns) -> None:
        stretch = self.area.width() / columns.width

        def across(place: float) -> float:
            return self.area.left() + place * stretch

        middle = self.area.center().y()
        _, node, pill, pill_width, total, box, output, curve = columns
        self._node_x, self._pill_x, self.pill_width = across(node), across(pill), pill_width * stretch
        self.growth = 1 if self.is_tall else max(1, min(stretch, self.area.height() / 180, 1.3))
        """How much larger than their least size the round parts are."""
        self.total, self.output = QPointF(across(total), middle), QPointF(across(output), middle)
        self.total_radius = 9 if self._flow.notation.diagram.is_signal_flow else 22 * self.growth
        self.box = box_at(across(box), middle, 42 * self.growth, 42 * self.growth)
        self.curve_box = self.box.translated(across(curve) - across(box), 0) if curve else None
        if self.is_tall:
            self.box.translate(0, 64)
            self.output += QPointF(0, 140)

    def _place_branches(self) -> None:
        flow = self._flow
        slots: list[Slot | None] = [Slot(feature) for feature in self.shown]
        if len(self.shown) < flow.input_count:
            slots.insert(len(slots) if self.shown.stop < flow.input_count else 0, None)
        if flow.settings.has_bias:
            slots.insert(len(slots) if flow.notation.diagram.bias_is_last else 0, Slot(None))
        self.pitch = max(_LEAST_PITCH, min(_MOST_PITCH, self.area.height() / len(slots)))
        self.node_radius = min(21, self.pitch / 2 - 1.5)
        middle, pull = self.total.y(), min(1, max(0.66, 50 / self.pitch))
        self.names_weights = self.pitch >= 46
        """Whether there is room for a name above each weight."""
        half = min(14 if self.pitch >= 54 else 12, self.pitch / 2 - 4)
        self.stacks_weights = flow.has_error_loop and self.pitch >= 68
        """Whether a weight's old and new values, which are long on floats, take a line each."""
        if self.stacks_weights:
            half, pull = 21, max(pull, 62 / self.pitch)
        for slot, y in zip(slots, spread(len(slots), self.pitch, middle), strict=True):
            pill = box_at(self._pill_x, middle + (y - middle) * pull, self.pill_width, 2 * half)
            self.branches.append(Branch(slot, QPointF(self._node_x, y), pill))
            if slot:
                self.pills[slot] = pill

    def tip(self, tail: QPointF) -> QPointF:
        """Where an arrow meets the sum. They fan in from the left, clear of the score below it."""
        farthest = max(abs(branch.pill.center().y() - self.total.y()) for branch in self.branches)
        steepest = min(0.8, math.atan2(farthest, self.total.x() - tail.x()))
        angle = steepest * (tail.y() - self.total.y()) / max(farthest, 1)
        return self.total + QPointF(-math.cos(angle), math.sin(angle)) * (self.total_radius + 2)

    def _spots(self) -> Iterator[Spot]:
        flow, radius = self._flow, self.node_radius
        for slot, node, pill in self.branches:
            if slot is None:
                continue
            weight = Target(weight=BIAS) if slot.feature is None else flow.weight_target(slot.feature)
            yield box_spot(pill, weight, min(14, pill.height() / 2))
            if flow.point is None or slot.feature is None:
                continue
            points = Target((*weight.points, flow.point))
            if flow.has_long_names or flow.notation.diagram.is_signal_flow:  # The value is left of the node.
                yield box_spot(QRectF(node + QPointF(-54, -14), node + QPointF(16, 14)), points, 4)
            else:
                yield box_spot(box_at(node.x(), node.y(), 2 * radius, 2 * radius), points, radius)
