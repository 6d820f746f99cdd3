"""What every diagram has: a zoom, a foot, pills for its weights, and perhaps a truth table."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import Enum, auto
from itertools import product
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QTransform

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.spots import Spot
from perceptron_app.theme import Style

from .flow import Flow, Slot
from .lettering import markup
from .truth_table import Table, tables_of

_FOOT, EDGE = 22, 4
_MOST_ZOOM = 1.5
_SIDEWAYS_WORTH = 0.88
"""An upright table is preferred, even a little smaller."""


class TablePlan(NamedTuple):
    fit: float
    """The zoom at which the diagram and its table just fit."""
    is_beside: bool
    table: Table


def fit_of(least: QSizeF, room: QSizeF) -> float:
    """The zoom at which something of this size just fits."""
    return min(room.width() / (least.width() + 2 * EDGE), room.height() / (least.height() + _FOOT + EDGE))


def table_plan(flow: Flow, diagram: QSizeF, room: QSizeF, least_zoom: float) -> TablePlan | None:
    """Where the table leaves the diagram largest. Only a table of logic may make it any smaller."""
    if not flow.table:
        return None
    plans = []
    for is_beside, table in product((True, False), tables_of(flow)):
        size = table.size
        if is_beside:
            both = QSizeF(diagram.width() + size.width(), max(diagram.height(), size.height()))
        else:
            both = QSizeF(max(diagram.width(), size.width()), diagram.height() + size.height())
        plans.append(TablePlan(fit_of(both, room), is_beside, table))
    if not flow.is_logic:
        return next((plan for plan in plans if plan.is_beside and plan.fit >= 1), None)
    best = max(plans, key=lambda plan: plan.fit * (_SIDEWAYS_WORTH if plan.table.is_sideways else 1))
    return best if best.fit >= least_zoom else None


def eased(fit: float, spare: float) -> float:
    """A diagram grows past its usual size only once it has `spare` times the room that it needs."""
    return min(fit, max(1, fit / spare))


def spread(count: int, pitch: float, middle: float) -> list[float]:
    return [middle + (place - (count - 1) / 2) * pitch for place in range(count)]


def box_at(x: float, y: float, width: float, height: float) -> QRectF:
    return QRectF(x - width / 2, y - height / 2, width, height)


class Places(ABC):
    """Lengths are in units of the drawing, which `zoom` makes pixels."""

    shown: range
    """The inputs in view, by their places from the top."""
    foot_size = 14

    def __init__(self, size: QSizeF, scale: float, fit: float, plan: TablePlan | None = None) -> None:
        self.zoom = scale * max(0.05, min(fit, _MOST_ZOOM))
        width, height = size.width() / self.zoom, size.height() / self.zoom
        self.foot = QRectF(EDGE, height - _FOOT, width - 2 * EDGE, _FOOT)
        self.area = QRectF(EDGE, EDGE, width - 2 * EDGE, height - _FOOT - EDGE)
        self.table = self._take_table(plan) if plan else None
        self.pills: dict[Slot, QRectF] = {}
        """Every weight in view, in the order of the keyboard."""

    def _take_table(self, plan: TablePlan) -> tuple[Table, QRectF]:
        place = QRectF(QPointF(), plan.table.size)
        place.moveCenter(self.area.center())
        if plan.is_beside:
            place.moveRight(self.area.right())
            self.area.setRight(place.left())
        else:
            place.moveBottom(self.area.bottom())
            self.area.setBottom(place.top())
        return plan.table, place

    @abstractmethod
    def _spots(self) -> Iterator[Spot]: ...

    def spots(self) -> list[Spot]:
        """The parts that stand for a point or a weight, in pixels."""
        spots, zoom = list(self._spots()), QTransform.fromScale(self.zoom, self.zoom)
        if self.table:
            table, area = self.table
            spots += table.spots(area)
        return [spot._replace(shape=zoom.map(spot.shape)) for spot in spots]

    def slot_at(self, pixel: QPointF) -> Slot | None:
        return next((slot for slot, pill in self.pills.items() if pill.contains(pixel / self.zoom)), None)

    def unit_at(self, pixel: QPointF) -> int | None:
        """The hidden unit whose picture is there."""
        return None

    def in_pixels(self, box: QRectF) -> QRectF:
        return QRectF(box.topLeft() * self.zoom, box.size() * self.zoom)

    def pixels_of(self, slot: Slot) -> QRectF:
        return self.in_pixels(self.pills[slot])


class Hint(Enum):
    """Which way of setting a weight the foot may explain."""

    NONE = auto()
    MOUSE = auto()
    KEYS = auto()


P = TypeVar("P", bound=Places)


class Diagram(ABC, Generic[P]):
    """A flow's picture, at any size. `first` is the first input in view, and `lit` the weight in hand."""

    lies_flat = True

    @property
    def name(self) -> str:
        return tr("Neuron")

    @abstractmethod
    def places(self, size: QSizeF, scale: float, first: int) -> P: ...

    @abstractmethod
    def _draw(self, plotter: Plotter, places: P, lit: Slot | None) -> None:
        """In units of the drawing."""

    @abstractmethod
    def _foot(self, places: P, hint: Hint) -> str:
        """Markup."""

    def figure(self, first: int = 0, hint: Hint = Hint.NONE, lit: Slot | None = None) -> Figure:
        return Figure((0, 0, 1, 1)).add(Role.LABELS, self._paint, first=first, hint=hint, lit=lit)

    def _paint(self, plotter: Plotter, first: int, hint: Hint, lit: Slot | None) -> None:
        places = self.places(plotter.area.size(), plotter.scale, first)
        plotter.painter.save()
        plotter.painter.scale(places.zoom, places.zoom)
        drawing = plotter.but(style=Style(plotter.colours))
        self._draw(drawing, places, lit)
        if places.table:
            table, area = places.table
            table.paint(drawing, area)
        if foot := self._foot(places, hint):
            markup(drawing, foot, places.foot.center(), places.foot.width(), places.foot_size)
        plotter.painter.restore()
