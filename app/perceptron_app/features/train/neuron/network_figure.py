"""A network as a figure: inputs, a picture for each hidden unit, and their blend at the output."""

from dataclasses import dataclass
from html import escape
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainterPath

from perceptron_app.i18n import tr
from perceptron_app.plot.plotter import NO_PEN, Plotter, add_click_area
from perceptron_app.text.markup import large, maths
from perceptron_app.theme import LIGHT, mixed

from .diagram import Diagram, Hint
from .flow import Slot
from .lettering import brief, ellipsis, markup, signed_role, weight_runs, word, write
from .network_flow import NetworkFlow, Reading
from .network_layout import LINE, NetworkLayout
from .unit_pictures import UnitPictures

_THINNEST, _THICKEST = 1.0, 4.5
_THICKEST_FADED = 1.8
_ONE_LINE = 24


@dataclass(eq=False)
class NetworkDiagram(Diagram[NetworkLayout]):
    flow: NetworkFlow
    pictures: UnitPictures

    @property
    def name(self) -> str:
        return tr("Network")

    def places(self, size: QSizeF, scale: float, first: int) -> NetworkLayout:
        return NetworkLayout(self.flow, size, scale, first)

    def _draw(self, plotter: Plotter, places: NetworkLayout, lit: Slot | None) -> None:
        _Network(plotter, self.flow, self.pictures, places).paint(lit)
        for unit, box in places.pictures.items():
            add_click_area(plotter, self.flow.unit_name(unit), places.in_pixels(box), unit=unit + 1)

    def _foot(self, places: NetworkLayout, hint: Hint) -> str:
        if hint is Hint.KEYS:
            return tr("Alt+↑ ↓ choose a unit, and ↑ ↓ a weight to type.")
        note = self.flow.note or self.pictures.note
        if note or hint is Hint.NONE or self.flow.frame.step:
            return note
        return tr("Click a unit to follow it, or a weight to type one.")


def _left(box: QRectF) -> QPointF:
    return QPointF(box.left(), box.center().y())


def _right(box: QRectF) -> QPointF:
    return QPointF(box.right(), box.center().y())


def _curve(start: QPointF, end: QPointF) -> QPainterPath:
    """It leaves and arrives level."""
    path, middle = QPainterPath(start), (start.x() + end.x()) / 2
    path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
    return path


def _through(start: QPointF, pill: QRectF, end: QPointF) -> QPainterPath:
    """Level as far as its weight, and then on to the unit."""
    path = QPainterPath(start)
    path.lineTo(_right(pill))
    path.connectPath(_curve(_right(pill), end))
    return path


class _Network:
    def __init__(
        self, plotter: Plotter, flow: NetworkFlow, pictures: UnitPictures, layout: NetworkLayout
    ) -> None:
        self.plotter, self.flow, self.pictures, self.layout = plotter, flow, pictures, layout
        self.pen = plotter.style.pen
        # The output's wires thicken as it learns. The inputs may have any scale, so theirs go by the largest.
        self._full_output = max(2, float(np.abs(flow.before.output[:-1]).max()))
        self._full_hidden = float(np.abs(flow.before.hidden[:, list(layout.inputs)]).max()) or 1

    def paint(self, lit: Slot | None) -> None:
        layout = self.layout
        self._input_wires()
        self._output_wires()
        if layout.has_grid:
            self._grid()
        self._inputs()
        self.pictures.paint(self.plotter, [*layout.units.items(), (None, layout.output)])
        for unit, box in layout.units.items():
            self._frame(unit, box)
            self._unit_words(unit, box)
        self._frame(None, layout.output)
        self._outcome()
        for slot, pill in layout.pills.items():
            self._weight(slot, pill, slot == lit)

    def _wire(self, path: QPainterPath, weight: float, full: float, is_faded: bool = False) -> None:
        """Its colour is the weight's sign, and its width the size."""
        colours = self.plotter.colours
        colour = getattr(colours, signed_role(weight))
        width = _THINNEST + ((_THICKEST_FADED if is_faded else _THICKEST) - _THINNEST) * min(
            1, abs(weight) / full
        )
        pen = self.pen(mixed(colour, colours.paper, 0.3) if is_faded else colour, round(width, 1))
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        self.plotter.use(pen).drawPath(path)

    def _input_wires(self) -> None:
        layout, chosen, weights = self.layout, self.flow.chosen, self.flow.before.hidden
        for (unit, box), (feature, node) in product(layout.units.items(), layout.inputs.items()):
            if unit != chosen:
                self._wire(_curve(_right(node), _left(box)), weights[unit, feature], self._full_hidden, True)
        for slot, pill in layout.pills.items():
            if slot.unit == chosen and slot.feature is None:
                self._wire(_curve(_right(pill), _left(layout.units[chosen])), weights[chosen, -1], np.inf)
            elif slot.unit == chosen and slot.feature is not None:
                path = _through(_right(layout.inputs[slot.feature]), pill, _left(layout.units[chosen]))
                self._wire(path, weights[chosen, slot.feature], self._full_hidden)

    def _output_wires(self) -> None:
        layout, weights, end = self.layout, self.flow.before.output, _left(self.layout.output)
        for unit, box in layout.units.items():
            self._wire(_through(_right(box), layout.pills[Slot(unit)], end), weights[unit], self._full_output)
        if bias := layout.pills.get(Slot(None)):
            path = QPainterPath(bias.center())
            path.lineTo(layout.output.center())
            self._wire(path, weights[-1], np.inf)
        if layout.has_grid:
            self._others(end + QPointF(0, 9))

    def _others(self, end: QPointF) -> None:
        """One line stands for the wires from the grid."""
        flow, layout = self.flow, self.layout
        count, share = flow.unit_count - 1, flow.share_of_the_others()
        text = tr("{count:,} more", count=count)
        if share is not None:
            text = tr("{count:,} more add {share}", count=count, share=flow.written(share))
        left, right = layout.units[flow.chosen].left(), layout.pills[Slot(flow.chosen)].right()
        start = QPointF(right - 12, layout.band.bottom() + 5)
        path = QPainterPath(start)
        path.cubicTo(QPointF(start.x(), end.y() + 30), QPointF(right, end.y() + 30), end)
        self.plotter.use(self.pen("faint", 1.4)).drawPath(path)
        room = start.x() - left - 6
        word(self.plotter, text, QPointF(left + room / 2, layout.band.bottom() - 10), room)

    def _grid(self) -> None:
        """Under each picture, a bar shows the unit's outgoing weight."""
        plotter, tiles, weights = self.plotter, self.layout.tiles, self.flow.before.output[:-1].tolist()
        self.pictures.paint_tiles(plotter, tiles)
        largest, side = max(map(abs, weights)) or 1, tiles[0].width()
        bars: dict[str, list[QRectF]] = {"positive": [], "negative": []}
        for tile, weight in zip(tiles, weights, strict=True):
            if weight:
                bar = QRectF(
                    tile.left(), tile.bottom() + 0.5, side * abs(weight) / largest, max(1.5, side / 12)
                )
                bars[signed_role(weight)].append(bar)
        for role, boxes in bars.items():
            if boxes:
                plotter.use(NO_PEN, role).drawRects(boxes)
        chosen = tiles[self.flow.chosen].adjusted(-1, -1, 1, 1)
        plotter.use(self.pen("weights", 2.5)).drawRoundedRect(chosen, 2, 2)

    def _inputs(self) -> None:
        plotter, flow, layout = self.plotter, self.flow, self.layout
        for feature, node in layout.inputs.items():
            corner = node.height() / 2
            plotter.use(self.pen("ink", 1.6), "paper").drawRoundedRect(node, corner, corner)
            if flow.given:
                write(plotter, [(brief(flow.given[feature]), "ink")], node.center(), 18, node.width() - 5)
            name = maths(flow.notation.coordinate(feature))
            markup(plotter, name, _left(node) - QPointF(13, 1), 24, 15)
        if len(layout.shown) < flow.input_count:
            ellipsis(plotter, layout.more_inputs)

    def _frame(self, unit: int | None, box: QRectF) -> None:
        """With the passing point."""
        plotter = self.plotter
        pen = self.pen("weights", 3.5) if unit == self.flow.chosen else self.pen("faint", 1.4)
        plotter.use(pen).drawRoundedRect(box.adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3)
        if self.pictures.is_on_a_line:
            plotter.use(self.pen("ink", 1.4)).drawPolyline(self.pictures.curve(unit, box))
        if mark := self.pictures.mark(unit, box):
            plotter.use(self.pen(LIGHT.ink, 1.3), "focus").drawEllipse(mark, 4, 4)

    def _unit_words(self, unit: int, box: QRectF) -> None:
        """Above and below its outgoing wire, so that nothing covers its picture."""
        plotter, flow, remark = self.plotter, self.flow, self.flow.unit_remark(unit)
        room = self.layout.pills[Slot(unit)].left() - box.right() - 8
        middle = _right(box) + QPointF(5 + room / 2, 0)
        markup(plotter, maths(flow.unit_reading(unit)), middle - QPointF(0, 13), room, 15, "ink")
        if remark.formula:
            markup(plotter, maths(remark.formula), middle + QPointF(0, 10), room, 14, remark.role)

    def _weight(self, slot: Slot, pill: QRectF, is_lit: bool) -> None:
        plotter, flow, (before, after) = self.plotter, self.flow, self.flow.change(slot)
        room, is_stacked = pill.width() - 6, before != after and pill.height() > _ONE_LINE
        if not is_stacked:
            spare = (pill.height() - _ONE_LINE) / 2
            pill = pill.adjusted(0, spare, 0, -spare)
        plotter.use(self.pen("border", 1), "highlight" if is_lit else "paper").drawRoundedRect(pill, 7, 7)
        if is_stacked:
            write(plotter, [(flow.written(before), "ink")], pill.center() - QPointF(0, 8), 15, room)
            write(plotter, [(flow.written(after), "weights")], pill.center() + QPointF(0, 8), 15, room)
        elif before == after:
            write(plotter, [(flow.written(after), "ink")], pill.center(), 16, room)
        else:
            write(plotter, weight_runs(before, after), pill.center(), 17, room)
        if slot.feature is None:
            place = _left(pill) - QPointF(11, 1)
            if slot.unit is None and pill.top() - self.layout.band.top() > 18:
                place = QPointF(pill.center().x(), pill.top() - 10)
            markup(plotter, maths(flow.weight_name(slot)), place, 20, 15)

    def _outcome(self) -> None:
        box = self.layout.output
        for line, reading in enumerate(self.flow.outcome()):
            centre = QPointF(box.center().x(), box.bottom() + 14 + line * LINE)
            role = "quiet" if reading.formula else reading.role
            markup(self.plotter, _reading(reading), centre, self.layout.reading_room, 13, role)


def _reading(reading: Reading) -> str:
    formula = reading.formula and large(f'<span class="{reading.role}">{maths(reading.formula)}</span>')
    return " ".join(filter(None, (escape(reading.word), formula)))
