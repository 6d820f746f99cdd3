"""What both diagrams' layouts share: the zoom, the foot, the truth table's place and the weights' pills."""

from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from .flow import Flow, Slot
from .truth_table import TableShape, table_shapes

_FOOT, _EDGE = 22, 4
_MOST_ZOOM = 1.5
_SIDEWAYS_WORTH = 0.88
"""An upright table is preferred, even a little smaller."""


class TablePlan(NamedTuple):
    fit: float
    """The zoom at which the diagram and its table just fit."""
    is_beside: bool
    shape: TableShape


def fit_of(least: QSizeF, room: QSizeF) -> float:
    """The zoom at which something of this size just fits."""
    return min(room.width() / (least.width() + 2 * _EDGE), room.height() / (least.height() + _FOOT + _EDGE))


def table_plan(flow: Flow, diagram: QSizeF, room: QSizeF, least_zoom: float) -> TablePlan | None:
    """Where the table leaves the diagram largest. Only a table of logic may make it any smaller."""
    if not flow.table:
        return None
    plans = []
    for is_beside, shape in product((True, False), table_shapes(flow)):
        table = shape.size
        if is_beside:
            both = QSizeF(diagram.width() + table.width(), max(diagram.height(), table.height()))
        else:
            both = QSizeF(max(diagram.width(), table.width()), diagram.height() + table.height())
        plans.append(TablePlan(fit_of(both, room), is_beside, shape))
    if not flow.is_logic:
        return next((plan for plan in plans if plan.is_beside and plan.fit >= 1), None)
    best = max(plans, key=lambda plan: plan.fit * (_SIDEWAYS_WORTH if plan.shape.is_sideways else 1))
    return best if best.fit >= least_zoom else None


def eased(fit: float, spare: float) -> float:
    """A diagram grows past its usual size only once it has `spare` times the room that it needs."""
    return min(fit, max(1, fit / spare))


class Places:
    """Lengths are in units of the drawing, which `zoom` makes pixels."""

    shown: range
    """The inputs in view, by their places from the top."""

    def __init__(self, size: QSizeF, scale: float, fit: float, plan: TablePlan | None) -> None:
        self.zoom = scale * max(0.05, min(fit, _MOST_ZOOM))
        width, height = size.width() / self.zoom, size.height() / self.zoom
        self.foot = QRectF(_EDGE, height - _FOOT, width - 2 * _EDGE, _FOOT)
        self.area = QRectF(_EDGE, _EDGE, width - 2 * _EDGE, height - _FOOT - _EDGE)
        self.table = self._take_table(plan) if plan else None
        self.pills: dict[Slot, QRectF] = {}
        """Every weight in view, in the order of the keyboard."""

    def _take_table(self, plan: TablePlan) -> tuple[TableShape, QRectF]:
        place = QRectF(QPointF(), plan.shape.size)
        place.moveCenter(self.area.center())
        if plan.is_beside:
            place.moveRight(self.area.right())
            self.area.setRight(place.left())
        else:
            place.moveBottom(self.area.bottom())
            self.area.setBottom(place.top())
        return plan.shape, place

    def slot_at(self, pixel: QPointF) -> Slot | None:
        return next((slot for slot, pill in self.pills.items() if pill.contains(pixel / self.zoom)), None)

    def unit_at(self, pixel: QPointF) -> int | None:
        """The hidden unit whose picture is there."""
        return None

    def in_pixels(self, box: QRectF) -> QRectF:
        return QRectF(box.topLeft() * self.zoom, box.size() * self.zoom)

    def pixels_of(self, slot: Slot) -> QRectF:
        return self.in_pixels(self.pills[slot])
