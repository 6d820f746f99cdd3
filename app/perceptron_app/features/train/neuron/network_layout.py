"""Where the parts of a network go: a row for each hidden unit, or one row over a grid of them all."""

import math

from PySide6.QtCore import QPointF, QRectF, QSizeF

from .flow import Slot
from .network_flow import NetworkFlow
from .places import Places, eased, fit_of, table_plan

_WIDTH, _MOST_STRETCH = 362, 1.5
_INPUT, _HIDDEN_PILL, _UNIT, _OUTPUT_PILL, _OUTPUT = 18, 86, 160, 259, 333
"""Places across the least width."""
_PILL_WIDTH, _UNIT_SIDE, _OUTPUT_SIDE = 54, 50, 56
_MOST_ROWS, _MOST_INPUTS = 5, 4
_LEAST_HEIGHT, _LEAST_ROW, _INPUT_PITCH, _MOST_PITCH = 156, 42, 50, 104
_LEAST_GRID, _MOST_TILE = 72, 56
_LEAST_ZOOM = 0.9
"""Its type is small already, so its table soon gives way."""
LINE = 17
"""Of the readings under the output."""


def _box(x: float, y: float, width: float, height: float) -> QRectF:
    return QRectF(x - width / 2, y - height / 2, width, height)


def _spread(count: int, pitch: float, middle: float) -> list[float]:
    return [middle + (place - (count - 1) / 2) * pitch for place in range(count)]


class NetworkLayout(Places):
    def __init__(self, flow: NetworkFlow, size: QSizeF, scale: float, first: int = 0) -> None:
        """`first` is the first input to show, if there are many."""
        self._flow, self.has_grid = flow, flow.unit_count > _MOST_ROWS
        count = flow.input_count if flow.input_count <= _MOST_INPUTS else _MOST_INPUTS - 1
        first = max(0, min(first, flow.input_count - count))
        self.shown = range(first, first + count)
        self._input_rows = count + (count < flow.input_count)
        # On floats a weight's old and new values take a line each.
        self._output_pill = 36 if flow.frame.run.is_on_floats else 24
        self._hidden_pill = 36 if flow.settings.learns_hidden_units else 24
        self._wired = [flow.chosen] if self.has_grid else list(range(flow.unit_count))
        band = self._least_band()
        least, room = QSizeF(_WIDTH, band + self.has_grid * _LEAST_GRID), size / scale
        plan = table_plan(flow.truth, least, room, _LEAST_ZOOM) if flow.truth else None
        super().__init__(size, scale, eased(plan.fit if plan else fit_of(least, room), 1.15), plan)

        self._stretch = min(_MOST_STRETCH, self.area.width() / _WIDTH)
        self._left = self.area.center().x() - self._stretch * _WIDTH / 2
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
        hidden_pills = (len(self.shown) + 1) * (self._hidden_pill + 3)
        return max(
            _LEAST_HEIGHT, len(self._wired) * _LEAST_ROW, self._input_rows * _INPUT_PITCH, hidden_pills
        )

    def _across(self, place: float) -> float:
        return self._left + place * self._stretch

    def _pill(self, place: float, level: float, height: float) -> QRectF:
        return _box(self._across(place), level, _PILL_WIDTH * min(self._stretch, 1.3), height)

    def _place_grid(self, height: float) -> None:
        count, width = self._flow.unit_count, self._stretch * _WIDTH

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
        levels = _spread(len(self._wired), self.pitch, self.band.center().y())
        self.units = {
            unit: _box(self._across(_UNIT), level, side, side)
            for unit, level in zip(self._wired, levels, strict=True)
        }
        """The pictures that have wires."""

    def _place_inputs(self) -> None:
        """The chosen unit's weights stand halfway along its wires, and its bias on their far side."""
        band, chosen = self.band, self._flow.chosen
        pitch = min(_MOST_PITCH, band.height() / self._input_rows)
        levels = _spread(self._input_rows, pitch, band.center().y() + 8)  # Each has its name above it.
        width, height = 36 * min(self._stretch, 1.2), min(pitch - 20, 34)
        self.inputs = {
            feature: _box(self._across(_INPUT), level, width, height)
            for feature, level in zip(self.shown, levels, strict=False)
        }
        self.more_inputs = QPointF(self._across(_INPUT), levels[-1] - 8)
        """For an ellipsis, if some inputs are out of view."""
        unit_level = self.units[chosen].center().y()
        is_high = unit_level <= band.center().y() + 1
        features: list[int | None] = [None, *self.shown] if is_high else [*self.shown, None]
        least_step = self._hidden_pill + 3
        step = min(max(least_step, pitch / 2), band.height() / len(features))
        reach = (len(features) - 1) * step / 2 + self._hidden_pill / 2
        middle = ((levels[0] + levels[len(self.shown) - 1]) / 2 + unit_level) / 2
        middle += -step / 2 if is_high else step / 2
        middle = max(band.top() + reach, min(middle, band.bottom() - reach))
        for feature, level in zip(features, _spread(len(features), step, middle), strict=True):
            self.pills[Slot(feature, chosen)] = self._pill(_HIDDEN_PILL, level, self._hidden_pill)

    def _place_output(self) -> None:
        """Its bias is above it, and its readings are below."""
        band, middle = self.band, self.band.center().y()
        above, below = self._output_pill + 9, (4 if self._flow.truth else 2) * LINE + 6
        side = min(_OUTPUT_SIDE * self._stretch, band.height() - above - below)
        level = min(middle, band.bottom() - below - side / 2)
        self.output = _box(self._across(_OUTPUT), level, side, side)
        self.reading_room = 2 * (self._across(_WIDTH) - self._across(_OUTPUT)) + 6
        pull = max(0.6, (self._output_pill + 4) / self.pitch)
        for unit, picture in self.units.items():
            pill_level = middle + (picture.center().y() - middle) * pull
            self.pills[Slot(unit)] = self._pill(_OUTPUT_PILL, pill_level, self._output_pill)
        if self._flow.settings.bias:
            bias_level = max(band.top() + self._output_pill / 2, self.output.top() - above + 6)
            self.pills[Slot(None)] = self._pill(_OUTPUT, bias_level, self._output_pill)

    @property
    def pictures(self) -> dict[int, QRectF]:
        """Where to click for each unit."""
        return dict(enumerate(self.tiles)) or self.units

    def unit_at(self, pixel: QPointF) -> int | None:
        place = pixel / self.zoom
        return next(
            (unit for unit, box in self.pictures.items() if box.adjusted(-2, -2, 2, 2).contains(place)), None
        )
