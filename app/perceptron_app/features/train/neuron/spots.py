"""Which parts of the neuron with one output stand for a point or a weight."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from perceptron_app.plot.spots import Spot, box_spot
from perceptron_app.text.targets import BIAS, Target

from .flow import Flow, KernelFlow, Slot
from .layout import Layout
from .truth_table import row_areas

_CORNER = 14


def neuron_spots(flow: Flow, layout: Layout) -> list[Spot]:
    zoom = QTransform.fromScale(layout.zoom, layout.zoom)
    return [spot._replace(shape=zoom.map(spot.shape)) for spot in _unzoomed(flow, layout)]


def _unzoomed(flow: Flow, layout: Layout) -> Iterator[Spot]:
    for slot, pill in layout.pills.items():
        if slot.unit is None:  # Hidden units' weights appear nowhere else.
            yield box_spot(pill, _weight(flow, slot), min(_CORNER, pill.height() / 2))
    if flow.point is not None:
        for branch in layout.branches:
            if branch.slot and branch.slot.feature is not None:
                pair = (flow.units[branch.slot.feature],) if isinstance(flow, KernelFlow) else ()
                yield _input(flow, branch.node, layout.node_radius, Target((*pair, flow.point)))
        for feature, node in layout.given_nodes.items():
            if feature is not None:
                yield _input(flow, node, _CORNER, Target((flow.point,)))
    if layout.table:
        for point, area in enumerate(row_areas(flow, *layout.table)):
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
