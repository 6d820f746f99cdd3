"""Which parts of a diagram with one output stand for a point or a weight."""

from collections.abc import Iterable, Iterator
from itertools import chain

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from perceptron_app.plot.spots import Spot, box_spot
from perceptron_app.text.targets import BIAS, Target

from .flow import Flow, KernelFlow, Slot
from .layout import Layout
from .network_flow import NetworkFlow
from .network_layout import NetworkLayout
from .places import Places
from .truth_table import row_areas

_CORNER = 14


def neuron_spots(flow: Flow, layout: Layout) -> list[Spot]:
    return _in_pixels(chain(_of_neuron(flow, layout), _of_table(flow, layout)), layout)


def network_spots(flow: NetworkFlow, layout: NetworkLayout) -> list[Spot]:
    spots = []
    for slot, pill in layout.pills.items():
        weight = BIAS if slot.feature is None else slot.feature
        spots.append(box_spot(pill, Target(weight=weight, unit=0 if slot.unit is None else slot.unit + 1), 7))
    if flow.point is not None:
        spots += [box_spot(node, Target((flow.point,)), _CORNER) for node in layout.inputs.values()]
    if flow.truth:
        spots += _of_table(flow.truth, layout)
    return _in_pixels(spots, layout)


def _in_pixels(spots: Iterable[Spot], places: Places) -> list[Spot]:
    zoom = QTransform.fromScale(places.zoom, places.zoom)
    return [spot._replace(shape=zoom.map(spot.shape)) for spot in spots]


def _of_neuron(flow: Flow, layout: Layout) -> Iterator[Spot]:
    for slot, pill in layout.pills.items():
        yield box_spot(pill, _weight(flow, slot), min(_CORNER, pill.height() / 2))
    if flow.point is not None:
        for branch in layout.branches:
            if branch.slot and branch.slot.feature is not None:
                pair = (flow.units[branch.slot.feature],) if isinstance(flow, KernelFlow) else ()
                yield _input(flow, branch.node, layout.node_radius, Target((*pair, flow.point)))


def _of_table(flow: Flow, places: Places) -> Iterator[Spot]:
    if places.table:
        for point, area in enumerate(row_areas(flow, *places.table)):
            yield box_spot(area, Target((point,)), 3)


def _weight(flow: Flow, slot: Slot) -> Target:
    """Under a kernel, each weight belongs to a point."""
    if slot.feature is None:
        return Target(weight=BIAS)
    return (
        Target((flow.units[slot.feature],)) if isinstance(flow, KernelFlow) else Target(weight=slot.feature)
    )


def _input(flow: Flow, centre: QPointF, radius: float, target: Target) -> Spot:
    """Long values, and those of a signal-flow graph, stand to the left of their node."""
    box = QRectF(centre - QPointF(radius, radius), centre + QPointF(radius, radius))
    if flow.has_long_names or flow.notation.diagram.is_signal_flow:
        return box_spot(QRectF(centre + QPointF(-54, -14), centre + QPointF(16, 14)), target, 4)
    return box_spot(box, target, radius)
