"""One figure of many runs, in bars: their chart, their sentence, and the picking of a bar."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_app.i18n import tr, tr_count
from perceptron_app.plot.chart import Chart, Kind, Series
from perceptron_app.plot.viewport import round_step, snapped
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph
from perceptron_app.views.exhibits import ChartExhibit
from perceptron_engine.data.dataset import Floats, Mask

_MOST_BARS, _MOST_NUMBERED = 16, 6
_BULK = 98
"""The percentile past which a long tail goes into one bar."""


class Quantity(NamedTuple):
    """What is counted."""

    name: str
    """Under the axis."""
    grain: float = 1
    """A bar's width is a multiple of it, so that no bar is fuller by rounding."""
    is_percentage: bool = False

    def written(self, value: float) -> str:
        if self.is_percentage:
            # Rounded twice, so that the order of a sum cannot change the last digit.
            return f"{round(round(value, 9), 2):g}\N{NO-BREAK SPACE}%"
        return f"{value:,.1f}" if value % 1 else f"{value:,.0f}"


def error_among(test_points: int) -> Quantity:
    """With no test points, the error is a share of the square, and may be any number."""
    return Quantity(tr("test error, %"), 100 / (test_points or 10_000), is_percentage=True)


def written_error(share: float) -> str:
    return error_among(0).written(100 * float(share))


class Histogram:
    """Of the runs that are `counted`, which must be some. Bar k starts at k times the bars' width."""

    def __init__(self, quantity: Quantity, values: Floats, counted: Mask) -> None:
        self.quantity, self._values, self._counted = quantity, values, counted
        self.values = values[counted]
        units = np.rint(self.values / quantity.grain)
        low, bulk, high = np.percentile(units, (0, _BULK, 100), method="higher").tolist()
        end = bulk if high - low > max(2 * (bulk - low), _MOST_BARS) else high
        self._width = round(round_step(max(1, (end - low + 1) / _MOST_BARS)))
        self._has_tail = high // self._width > end // self._width + 1
        self._last = int(min(high // self._width, end // self._width + 1))
        self._bars = np.full(len(values), -1)
        self._bars[counted] = np.minimum(units // self._width, self._last)
        self._filled = np.unique(self._bars[counted])

    def _centres(self, bars: Floats) -> Floats:
        return (bars * self._width + (self._width / 2 if self._width > 1 else 0)) * self.quantity.grain

    def bar_holding(self, value: float | None) -> int | None:
        """None if that bar is empty."""
        if value is None:
            return None
        bar = round(value / self.quantity.grain) // self._width
        bar = min(bar, self._last) if self._has_tail else bar
        return bar if bar in self._filled else None

    def bar_of_run(self, index: int) -> int | None:
        return int(self._bars[index]) if 0 <= index < len(self._bars) and self._counted[index] else None

    def start_of(self, bar: int) -> float:
        return snapped(bar * self._width * self.quantity.grain, self.quantity.grain)

    def bar_near(self, x: float) -> int:
        return int(self._filled[np.argmin(abs(self._centres(self._filled) - x))])

    def bar_beside(self, bar: int | None, way: int) -> int:
        """From no bar, the first or the last."""
        if bar is None:
            return int(self._filled[0 if way > 0 else -1])
        return int(self._filled[(self._filled.searchsorted(bar) + way) % len(self._filled)])

    def runs_in(self, bar: int | None) -> Mask:
        return np.zeros(len(self._bars), bool) if bar is None else np.asarray(self._bars == bar)

    def next_run(self, bar: int, after: int | None) -> int:
        """After the bar's last run comes its first."""
        runs = np.flatnonzero(self.runs_in(bar))
        return int(runs[0 if after is None else runs.searchsorted(after, side="right") % len(runs)])

    def range_sentence(self) -> str:
        low, middle, high = map(self.quantity.written, np.percentile(self.values, (0, 50, 100)).tolist())
        if low == high:
            return tr("Always {value}.", value=low)
        return tr("From {low} to {high}; median {median}.", low=low, high=high, median=middle)

    def bar_words(self, bar: int) -> dict[str, str]:
        """The `runs` and the `span` of a sentence about the bar."""
        values = self._values[self.runs_in(bar)]
        low, high = map(self.quantity.written, (values.min(), values.max()))
        runs = tr_count("{count:,} run", "{count:,} runs", len(values))
        return {
            "runs": f'<b class="weights">{runs}</b>',
            "span": low if low == high else tr("{low} to {high}", low=low, high=high),
        }

    def bar_sentence(self, bar: int) -> str:
        words, most = self.bar_words(bar), int(self._values[self.runs_in(bar)].max())
        if self.quantity.is_percentage:
            return paragraph(tr("{runs} had a test error of {span}.", **words))
        return paragraph(tr_count("{runs} took {span} update.", "{runs} took {span} updates.", most, **words))

    def chart(self, lit: int | None, marks: Sequence[Series] = ()) -> Chart:
        first = int(self._filled[0])
        margin = 2 if first == self._last else 0
        bars = np.arange(max(0, first - margin), self._last + margin + 1)
        counts = np.bincount(self._bars[self._counted] - bars[0], minlength=len(bars))
        centres, is_lit = self._centres(bars.astype(float)), bars == lit
        series = [
            Series("", centres, counts * ~is_lit, "faint", kind=Kind.BARS),
            Series("", centres, counts * is_lit, "weights", kind=Kind.BARS, is_solid=True),
            *marks,
        ]
        if self._has_tail:
            note = tr("last bar: {value} or more", value=self.quantity.written(self.start_of(self._last)))
            series.append(Series(note, (), (), "ink", kind=Kind.NOTE))
        counts_whole = not self.quantity.is_percentage
        is_numbered = counts_whole and self._width == 1 and len(self._filled) <= _MOST_NUMBERED and not marks
        ticks = self._filled.tolist() if is_numbered else ()
        return Chart(tr("Runs"), self.quantity.name, series, counts_whole, ticks=ticks)

    def exhibit(
        self,
        lit: int | None,
        pick: Callable[[Workbench, int], None],
        source: object = None,
        marks: Sequence[Series] = (),
    ) -> ChartExhibit:
        """A click or an arrow key picks a bar. The `marks` must follow from `source`."""
        return ChartExhibit(
            (self, lit, source),
            lambda: self.chart(lit, marks),
            on_click=lambda bench, x: pick(bench, self.bar_near(x)),
            on_arrow=lambda bench, way: pick(bench, self.bar_beside(lit, way)),
        )
