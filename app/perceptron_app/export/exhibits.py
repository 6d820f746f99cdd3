"""The figures, charts and cards that a page shows, as values that need no window."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter

from perceptron_app.plot.chart import Chart
from perceptron_app.plot.chart_view import paint_chart
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.theme import Style
from perceptron_engine.data.plane import Bounds


class Display(NamedTuple):
    """Choices about what is shown that are not part of the document."""

    card: bool = True
    panel: bool = True
    bounds: Mapping[str, Bounds] = {}
    """Where figures have been panned or zoomed to, by name."""
    halos: bool = True
    """Whether the points under test are lit."""


@dataclass(frozen=True)
class FigurePlot:
    name: str
    figure: Figure

    def paint(self, painter: QPainter, size: QSize, style: Style) -> None:
        self.figure.paint(painter, QSizeF(size), style)


@dataclass(frozen=True)
class ChartPlot:
    """A chart that is built on demand, so that a panel can skip it while `source` stays the same."""

    source: object
    make: Callable[[], Chart | None]
    """Gives None until the results are ready."""
    cursor: float | None = None

    def paint(self, painter: QPainter, size: QSize, style: Style) -> None:
        if chart := self.make():
            paint_chart(chart, self.cursor, painter, size, style)


@dataclass(frozen=True)
class Card:
    name: str
    html: str

    def paint(self, painter: QPainter, size: QSize, style: Style) -> None:
        margin = style.px(8)
        area = QRectF(margin, 0, size.width() - 2 * margin, size.height())
        paint_fitted(painter, self.html, style, area)


Exhibit = FigurePlot | ChartPlot | Card


class Row(NamedTuple):
    """Exhibits of equal width, side by side."""

    exhibits: Sequence[Exhibit]
    height: float = 1
    """Relative to the other rows of its column."""


class Exhibits(NamedTuple):
    """A page as two columns. The main one takes the whole width if nothing is beside it."""

    main: Sequence[Row]
    beside: Sequence[Row] = ()
    main_share: float = 0.5

    def listed(self) -> list[Exhibit]:
        return [exhibit for row in (*self.main, *self.beside) for exhibit in row.exhibits]

    def paint(self, painter: QPainter, area: QRect, style: Style) -> None:
        width = round(area.width() * self.main_share) if self.beside else area.width()
        _paint_column(self.main, painter, QRect(area.topLeft(), QSize(width, area.height())), style)
        _paint_column(self.beside, painter, area.adjusted(width, 0, 0, 0), style)


def _paint_column(rows: Sequence[Row], painter: QPainter, area: QRect, style: Style) -> None:
    gap, top, total = style.px(6), area.top(), sum(row.height for row in rows)
    for row in rows:
        width, height = area.width() // len(row.exhibits), round(area.height() * row.height / total)
        for place, exhibit in enumerate(row.exhibits):
            painter.save()
            painter.translate(area.left() + place * width, top)
            # `paint_chart` enlarges its type, to suit a whole page.
            fitting = style.scaled(0.8) if isinstance(exhibit, ChartPlot) else style
            exhibit.paint(painter, QSize(width - gap, height - gap), fitting)
            painter.restore()
        top += height
