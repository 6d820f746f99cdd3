"""Where the parts of a network go: a row for each hidden unit, or one row over a grid of them all."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_app.plot.spots import Spot, box_spot
from perceptron_app.text.targets import BIAS, Target

from .diagram import Places, box_at, eased, fit_of, spread, table_plan
from .flow import Slot
from .network_flow import MOST_INPUTS, NetworkFlow


class _Columns(NamedTuple):
    """Places across the least width."""

    width: int
    input: int
    hidden_pill: int
    unit: int
    output_pill: int
    output: int
    pill_width: int


_FOR_SHORT_NUMBERS = _Columns(362, 40, 89, 160, 267, 334, 52)
_FOR_FLOATS = _Columns(470, 43, 100, 198, 338, 434, 56)
_MOST_STRETCH, _UNIT_SIDE, _OUTPUT_SIDE = 1.5, 46, 56
_MOST_ROWS = 5
_LEAST_HEIGHT, _LEAST_ROW, _INPUT_PITCH, _MOST_PITCH = 156, 42, 39, 104
_MOST_INPUT_PITCH, _ELLIPSIS = 64, 20
_LEAST_GRID, _MOST_TILE = 72, 56
_LEAST_ZOOM = 0.9
"""Its type is small already, so its table soon gives way."""
_FOOT_SIZE = 13
LINE = 17
"""Of the readings under the output."""


class NetworkLayout(Places):
    def __init__(self, flow: NetworkFlow, size: QSizeF, scale: float, first: int = 0) -> None:
        """`first` is the first input to show, if there are many."""
        self._flow, self.has_grid = flow, flow.unit_count > _MOST_ROWS
        count = flow.input_count if flow.input_count <= MOST_INPUTS else MOST_INPUTS - 1
        first = max(0, min(first, flow.input_count - count))
        self.shown = range(first, first + count)
        self._ellipsis = _ELLIPSIS if count < flow.input_count else 0
        self._columns = _FOR_SHORT_NUMBERS if flow.has_exact_units else _FOR_FLOATS
        width = self._columns.width
        # On floats a weight's old and new values take a line each.
        self._output_pill = 36 if flow.frame.run.is_on_floats else 24
        self._hidden_pill = 24 if flow.has_exact_units else 36
        self._wired = [flow.chosen] if self.has_grid else list(range(flow.unit_count))
        band = self._least_band()
        least, room = QSizeF(width, band + self.has_grid * _LEAST_GRID), size / scale
        plan = table_plan(flow.truth, least, room, _LEAST_ZOOM) if flow.truth else None
        super().__init__(size, scale, eased(plan.fit if plan else fit_of(least, room), 1.15), plan)
        self.foot_size = round(_FOOT_SIZE * min(1, scale / self.zoom))  # It does not grow with the diagram.

        self._stretch = min(_MOST_STRETCH, self.area.width() / width)
        self._left = self.area.center().x() - self._stretch * width / 2
        self.tiles: list[QRectF] = []
        """In the grid, one for every unit."""
        self.band = QRectF(self.area)
        """Where the wires are."""
        if self.has_grid:
            self._place_grid(self.area.height() - band - 8)
        self._place_units()
        self._place_inputs()
        self._place_output()

    def _least_band(self) -> float:
        inputs = (len(self.shown) + 1) * _INPUT_PITCH + self._ellipsis
        return max(_LEAST_HEIGHT, len(self._wired) * _LEAST_ROW, inputs)

    def _across(self, place: float) -> float:
        return self._left + place * self._stretch

    def _pill(self, place: float, level: float, height: float) -> QRectF:
        return box_at(self._across(place), level, self._columns.pill_width * min(self._stretch, 1.2), height)

    def _place_grid(self, height: float) -> None:
        count, width = self._flow.unit_count, self._stretch * self._columns.width

        def pitch_of(rows: int) -> float:
            return min(_MOST_TILE, height / rows, width / math.ceil(count / rows))

        rows = max(range(1, math.isqrt(count) + 1), key=pitch_of)
        pitch, columns = pitch_of(rows), math.ceil(count / rows)
        left, top = self.area.center().x() - columns * pitch / 2, self.area.bottom() - rows * pitch
        side = pitch - max(4, 0.16 * pitch)  # The gap below it holds a bar for its outgoing weight.
        for unit in range(count):
            row, column = divmod(unit, columns)
            self.tiles.append(
                QRectF(left + column * pitch + (pitch - side) / 2, top + row * pitch, side, side)
            )
        self.band.setBottom(top - 8)

    def _place_units(self) -> None:
        self.pitch = min(_MOST_PITCH, self.band.height() / len(self._wired))
        side = min(self.pitch - 6, _UNIT_SIDE * self._stretch)
        levels = spread(len(self._wired), self.pitch, self.band.center().y())
        self.units = {
            unit: box_at(self._across(self._columns.unit), level, side, side)
            for unit, level in zip(self._wired, levels, strict=True)
        }
        """The pictures that have wires."""

    def _place_inputs(self) -> None:
        """Each of the chosen unit's weights stands level with its input, under a row for the bias."""
        flow, columns, rows = self._flow, self._columns, len(self.shown) + 1
        pitch = min(_MOST_INPUT_PITCH, (self.band.height() - self._ellipsis) / rows)
        levels = spread(rows, pitch, self.band.center().y() - self._ellipsis / 2)
        features = [flow.input_order[place] for place in self.shown]
        self.inputs = {
            feature: box_at(self._across(columns.input), level, 34 * min(self._stretch, 1.2), 32)
            for feature, level in zip(features, levels[1:], strict=True)
        }
        self.more_inputs = QPointF(self._across(columns.input), levels[-1] + 29)
        """For an ellipsis, if some inputs are out of view."""
        for feature, level in zip([None, *features], levels, strict=True):
            self.pills[Slot(feature, flow.chosen)] = self._pill(columns.hidden_pill, level, self._hidden_pill)

    def _place_output(self) -> None:
        """Its bias is above it, and its readings are below."""
        band, middle, columns = self.band, self.band.center().y(), self._columns
        above, below = self._output_pill + 9, (4 if self._flow.truth else 3) * LINE + 6
        side = min(_OUTPUT_SIDE * self._stretch, band.height() - above - below)
        level = min(middle, band.bottom() - below - side / 2)
        self.output = box_at(self._across(columns.output), level, side, side)
        self.reading_room = 2 * (self._across(columns.width) - self._across(columns.output)) + 6
        for unit, picture in self.units.items():
            self.pills[Slot(unit)] = self._pill(columns.output_pill, picture.center().y(), self._output_pill)
        if self._flow.settings.bias:
            bias_level = max(band.top() + self._output_pill / 2, self.output.top() - above + 6)
            self.pills[Slot(None)] = self._pill(columns.output, bias_level, self._output_pill)

    @property
    def pictures(self) -> dict[int, QRectF]:
        """Where to click for each unit."""
        return dict(enumerate(self.tiles)) or self.units

    def unit_at(self, pixel: QPointF) -> int | None:
        place = pixel / self.zoom
        return next(
            (unit for unit, box in self.pictures.items() if box.adjusted(-2, -2, 2, 2).contains(place)), None
        )

    def _spots(self) -> Iterator[Spot]:
        for slot, pill in self.pills.items():
            weight = BIAS if slot.feature is None else slot.feature
            yield box_spot(pill, Target(weight=weight, unit=0 if slot.unit is None else slot.unit + 1), 7)
        if self._flow.point is not None:
            for node in self.inputs.values():
                yield box_spot(node, Target((self._flow.point,)), 14)
