"""Where the parts of the neuron go. Lengths are in units of the drawing, which `Layout.zoom` makes pixels."""

import math
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from .flow import Flow, Slot
from .truth_table import TableShape, table_shapes

_FOOT, _EDGE = 22, 4
_LEAST_PITCH, _MOST_PITCH, _UNIT_PITCH = 33, 100, 22
_FOLDED_UNIT_PITCH, _TAIL, _CURVE = 56, 92, 66
_MOST_UNFOLDED, _MOST_GIVEN, _MOST_OPEN_UNITS = 5, 4, 3
_LEAST_ZOOM, _MOST_ZOOM = 0.7, 1.5
_LEAST_NETWORK_ZOOM = 0.9
"""A network's type is small already, so its table gives way sooner."""
_SIDEWAYS_WORTH = 0.88
"""An upright table is preferred, even a little smaller."""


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
    unit_pill: float = 0
    curve: float = 0

    def with_curve(self) -> "_Columns":
        """With a box for a smooth activation before the sign."""
        return self._replace(
            width=self.width + _CURVE, curve=self.box, box=self.box + _CURVE, output=self.output + _CURVE
        )


_NEURON = _Columns(375, 62, 137, 94, 229, 294, 350)
_NAMED_NEURON = _Columns(425, 120, 193, 84, 279, 344, 400)
_NETWORK = _Columns(455, 168, 236, 80, 312, 377, 432, unit_pill=108)
_FOLDED_NETWORK = _Columns(385, 96, 165, 86, 241, 306, 361)
_TALL_NETWORK = _Columns(345, 158, 222, 76, 306, 306, 306, unit_pill=102)
"""For a narrow place: the sign and the output hang under the sum."""
_TALL_NEURON = _Columns(276, 62, 137, 84, 229, 229, 229)
_UPRIGHT = 1.2
"""A place this many times as high as it is wide gets the tall neuron."""


class _Plan(NamedTuple):
    fit: float
    """The zoom at which the neuron and its table just fit."""
    is_beside: bool
    shape: TableShape


def _given_slots(flow: Flow) -> list[int | None]:
    given = flow.features.given
    return [None, *range(given if given <= _MOST_GIVEN else _MOST_GIVEN - 1)]


def _folds_units(flow: Flow) -> bool:
    """Many hidden units are shown without their own weights."""
    return flow.features.is_hidden and flow.features.count > _MOST_OPEN_UNITS


def _row_height(flow: Flow) -> float:
    if _folds_units(flow):
        return _FOLDED_UNIT_PITCH
    return _UNIT_PITCH * len(_given_slots(flow)) + 6 if flow.features.is_hidden else _LEAST_PITCH


def _least_size(flow: Flow, columns: _Columns) -> QSizeF:
    if flow.features.is_hidden:
        rows = min(flow.features.count, 2) * _row_height(flow)
        others = flow.settings.bias + (flow.features.count > 2)
        height = max(170, rows + others * _LEAST_PITCH)
        return QSizeF(columns.width, height + _TAIL if columns is _TALL_NETWORK else height)
    rows = min(flow.features.count, _MOST_UNFOLDED - 1) + flow.settings.bias
    height = max(160, rows * _LEAST_PITCH)
    return QSizeF(columns.width, height + _TAIL if columns is _TALL_NEURON else height)


def _best_plan(flow: Flow, neuron: QSizeF, room: QSizeF) -> _Plan | None:
    """Where the table leaves the neuron largest. Only a table of logic may make it any smaller."""
    plans = []
    for is_beside, shape in product((True, False), table_shapes(flow)):
        table = shape.size
        if is_beside:
            width, height = neuron.width() + table.width(), max(neuron.height(), table.height())
        else:
            width, height = max(neuron.width(), table.width()), neuron.height() + table.height()
        fit = min(room.width() / (width + 2 * _EDGE), room.height() / (height + _FOOT + _EDGE))
        plans.append(_Plan(fit, is_beside, shape))
    if not flow.is_logic:
        return next((plan for plan in plans if plan.is_beside and plan.fit >= 1), None)
    best = max(plans, key=lambda plan: plan.fit * (_SIDEWAYS_WORTH if plan.shape.is_sideways else 1))
    least = _LEAST_NETWORK_ZOOM if flow.features.is_hidden else _LEAST_ZOOM
    return best if best.fit >= least else None


def _fitted(flow: Flow, columns: _Columns, room: QSizeF) -> tuple[_Plan | None, float]:
    """The table's place, if it has one, and the zoom."""
    least = _least_size(flow, columns)
    plan = _best_plan(flow, least, room) if flow.table else None
    if plan:
        return plan, min(plan.fit, max(1, plan.fit / 1.1))
    fit = min(room.width() / (least.width() + 2 * _EDGE), room.height() / (least.height() + _FOOT + _EDGE))
    return None, fit if columns is _TALL_NEURON else min(fit, max(1, fit / 1.25))


def _best_columns(flow: Flow, room: QSizeF) -> _Columns:
    if flow.has_long_names:
        return _NAMED_NEURON
    if flow.has_error_loop:
        network = _FOLDED_NETWORK if _folds_units(flow) else _NETWORK
        return (network if flow.features.is_hidden else _NEURON).with_curve()
    if not flow.features.is_hidden:
        is_upright = room.height() > _UPRIGHT * room.width() and room.width() < _NEURON.width * 1.1
        has_table = _fitted(flow, _NEURON, room)[0] is not None
        return _TALL_NEURON if is_upright and not has_table else _NEURON
    if _folds_units(flow):
        return _FOLDED_NETWORK
    (wide_table, wide), (tall_table, tall) = (_fitted(flow, each, room) for each in (_NETWORK, _TALL_NETWORK))
    loses_table = wide_table is not None and tall_table is None
    return _TALL_NETWORK if tall > 1.1 * wide and not loses_table else _NETWORK


class Layout:
    def __init__(self, flow: Flow, size: QSizeF, scale: float, first: int = 0) -> None:
        """`first` is the first input to show, if they do not all fit."""
        self._flow, room = flow, size / scale
        columns = _best_columns(flow, room)
        plan, fit = _fitted(flow, columns, room)
        self.is_tall, self.folds_units = columns in (_TALL_NETWORK, _TALL_NEURON), _folds_units(flow)
        self.zoom = scale * max(0.05, min(fit, _MOST_ZOOM))
        width, height = size.width() / self.zoom, size.height() / self.zoom
        self.foot = QRectF(_EDGE, height - _FOOT, width - 2 * _EDGE, _FOOT)
        self.area = QRectF(_EDGE, _EDGE, width - 2 * _EDGE, height - _FOOT - _EDGE)
        self.table = self._take_table(plan) if plan else None
        spare = max(0, self.area.width() - 1.4 * columns.width) / 2
        self.area.adjust(spare, 0, -spare, -_TAIL if self.is_tall else 0)

        self.shown = self._fitting_inputs(first)
        self.branches: list[Branch] = []
        self.pills: dict[Slot, QRectF] = {}
        """Every weight in view, from the top down."""
        self.given_nodes: dict[int | None, QPointF] = {}
        """The inputs of a hidden layer. None is the constant one."""
        self._place_columns(columns)
        self._place_branches()
        if flow.features.is_hidden:
            self._place_hidden_layer()

    def _take_table(self, plan: _Plan) -> tuple[TableShape, QRectF]:
        place = QRectF(QPointF(), plan.shape.size)
        place.moveCenter(self.area.center())
        if plan.is_beside:
            place.moveRight(self.area.right())
            self.area.setRight(place.left())
        else:
            place.moveBottom(self.area.bottom())
            self.area.setBottom(place.top())
        return plan.shape, place

    def _fitting_inputs(self, first: int) -> range:
        flow, count = self._flow, self._flow.features.count
        room = self.area.height() - flow.settings.bias * _LEAST_PITCH + 0.01
        if flow.input_count * _row_height(flow) <= room:
            return range(count)
        pitch = _row_height(flow) if flow.features.is_hidden else 42
        fitting = max(1, min(count, int((room - _LEAST_PITCH) // pitch)))
        first = max(0, min(first, count - fitting))
        return range(first, first + fitting)

    def _place_columns(self, columns: _Columns) -> None:
        stretch = self.area.width() / columns.width

        def across(place: float) -> float:
            return self.area.left() + place * stretch

        middle = self.area.center().y()
        _, node, pill, pill_width, total, box, output, unit_pill, curve = columns
        self._given_x, self._unit_pill_x = across(44), across(unit_pill)
        self._node_x, self._pill_x, self.pill_width = across(node), across(pill), pill_width * stretch
        self.growth = 1 if self.is_tall else max(1, min(stretch, self.area.height() / 180, 1.3))
        """How much larger than their least size the round parts are."""
        self.total, self.output = QPointF(across(total), middle), QPointF(across(output), middle)
        self.total_radius = 9 if self._flow.notation.diagram.is_signal_flow else 22 * self.growth
        half = 21 * self.growth
        self.box = QRectF(across(box) - half, middle - half, 2 * half, 2 * half)
        self.curve_box = self.box.translated(across(curve) - across(box), 0) if curve else None
        if self.is_tall:
            self.box.translate(0, 64)
            self.output += QPointF(0, 140)

    def _place_branches(self) -> None:
        flow = self._flow
        slots: list[Slot | None] = [Slot(feature) for feature in self.shown]
        if len(self.shown) < flow.input_count:
            slots.insert(len(slots) if self.shown.stop < flow.input_count else 0, None)
        if flow.settings.bias:
            slots.insert(len(slots) if flow.notation.diagram.bias_is_last else 0, Slot(None))
        heights = [_row_height(flow) if slot and slot.feature is not None else _LEAST_PITCH for slot in slots]
        spare = max(0, (self.area.height() - sum(heights)) / len(slots))
        spare = min(spare, _MOST_PITCH - _LEAST_PITCH)
        self.pitch = _LEAST_PITCH + spare
        self.node_radius = min(21, self.pitch / 2 - 1.5)
        top, middle = self.total.y() - (sum(heights) + spare * len(slots)) / 2, self.total.y()
        pull = 1 if flow.features.is_hidden else min(1, max(0.66, 50 / self.pitch))
        self.names_weights = self.pitch >= 46
        """Whether there is room for a name above each weight."""
        half = min(14 if self.pitch >= 54 else 12, self.pitch / 2 - 4)
        self.stacks_weights = flow.has_error_loop and not flow.features.is_hidden and self.pitch >= 68
        """Whether a weight's old and new values, which are long on floats, take a line each."""
        if self.stacks_weights:
            half, pull = 21, max(pull, 62 / self.pitch)
        for slot, height in zip(slots, heights, strict=True):
            y = top + (height + spare) / 2
            top += height + spare
            centre = middle + (y - middle) * pull
            pill = QRectF(self._pill_x - self.pill_width / 2, centre - half, self.pill_width, 2 * half)
            self.branches.append(Branch(slot, QPointF(self._node_x, y), pill))
            if slot:
                self.pills[slot] = pill

    def _place_hidden_layer(self) -> None:
        features = _given_slots(self._flow)
        if self._flow.notation.diagram.bias_is_last:
            features = [*features[1:], None]
        units = [(each.slot.feature, each.node.y()) for each in self.branches if each.slot]
        units = [(unit, y) for unit, y in units if unit is not None]
        middle = (units[0][1] + units[-1][1]) / 2
        room = 2 * min(middle - self.area.top(), self.area.bottom() - middle)
        pitch = min(70, room / (len(features) + (self._flow.features.given > _MOST_GIVEN)))
        step = min(28, _UNIT_PITCH + (self.pitch - _LEAST_PITCH) / (len(features) + 1))
        offsets = {feature: place - (len(features) - 1) / 2 for place, feature in enumerate(features)}
        for feature, offset in offsets.items():
            self.given_nodes[feature] = QPointF(self._given_x, middle + offset * pitch)
        if self.folds_units:
            return
        for unit, y in units:
            for feature, offset in offsets.items():
                top = y + offset * step - step / 2 + 1
                self.pills[Slot(feature, unit)] = QRectF(self._unit_pill_x - 25, top, 50, step - 2)

    def tip(self, tail: QPointF) -> QPointF:
        """Where an arrow meets the sum. They fan in from the left, clear of the score below it."""
        farthest = max(abs(branch.pill.center().y() - self.total.y()) for branch in self.branches)
        steepest = min(0.8, math.atan2(farthest, self.total.x() - tail.x()))
        angle = steepest * (tail.y() - self.total.y()) / max(farthest, 1)
        return self.total + QPointF(-math.cos(angle), math.sin(angle)) * (self.total_radius + 2)

    def slot_at(self, pixel: QPointF) -> Slot | None:
        return next((slot for slot, pill in self.pills.items() if pill.contains(pixel / self.zoom)), None)

    def pixels_of(self, slot: Slot) -> QRectF:
        pill = self.pills[slot]
        return QRectF(pill.topLeft() * self.zoom, pill.size() * self.zoom)
