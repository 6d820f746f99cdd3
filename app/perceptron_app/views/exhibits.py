"""The figures, charts and cards that a view shows, as values that need no window."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any, NamedTuple, Protocol, Self

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter

from perceptron_app.plot.chart import Chart
from perceptron_app.plot.chart_view import paint_chart
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.rich_text import laid_out, paint_fitted
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.theme import Style
from perceptron_engine.data.plane import Bounds
from perceptron_engine.document.point_edits import Which

_HEADING_HEIGHT = 54


class Zoom(NamedTuple):
    """Where the user has panned or zoomed a figure to. It holds until the figure's own bounds change."""

    own: Bounds
    shown: Bounds


class Backdrop(Protocol):
    """It is kept as an image for as long as it is the same object, so it must not change."""

    def paint(self, plotter: Plotter) -> None:
        """Under the points."""

    def label(self, plotter: Plotter) -> None:
        """After the other labels."""


class OnPlane(NamedTuple):
    """What a tab draws on the plane. Of the run on show, only the boundary and the lit point then stay."""

    caption: str
    """Markup, in the place of the run's caption."""
    backdrop: Backdrop | None = None


PlaneDrawer = Callable[[Results], OnPlane | None]


def leaves_the_plane(results: Results) -> None:
    return None


class Display(NamedTuple):
    """Choices about what is shown that are not part of the document."""

    card: bool = True
    panel: bool = True
    halos: bool = True
    """Whether the points under test are lit."""
    zooms: Mapping[str, Zoom] = {}
    """By the id of the view."""
    selection: Which | None = None
    is_live: bool = False
    """Whether it is for a panel, which answers the mouse, rather than a slide or a file."""
    on_plane: PlaneDrawer = leaves_the_plane
    """That of the tab beside the picture."""


@dataclass(frozen=True)
class FigureExhibit:
    name: str
    figure: Figure
    widget: Callable[[Any], FigureView] | None = None
    """Given the `ViewPanel`, makes a widget for a figure that does more than pan and zoom."""
    lies_flat: bool = False
    """Whether it is much wider than tall."""
    heading: str = ""

    def headed(self, name: str, heading: str) -> Self:
        """As one side of a comparison. `name` is plain text, and `heading` is markup."""
        return replace(self, name=name, heading=heading)

    def paint(self, painter: QPainter, size: QSize | QSizeF, style: Style) -> None:
        if not self.heading:
            self.figure.paint(painter, QSizeF(size), style)
            return
        height, margin = style.px(_HEADING_HEIGHT), style.px(8)
        area = QRectF(margin, margin / 2, size.width() - 2 * margin, height - margin / 2)
        paint_fitted(painter, self.heading, style.scaled(1.15), area)
        painter.save()
        painter.translate(0, height)
        self.figure.paint(painter, QSizeF(size.width(), size.height() - height), style)
        painter.restore()


@dataclass(frozen=True)
class ChartExhibit:
    """A chart that is made on demand, so that a panel can keep it while `source` stays the same."""

    source: object
    """All that `make` reads. Numbers, text and tuples are compared by value, and the rest by identity."""
    make: Callable[[], Chart]
    cursor: float | None = None
    on_press: Callable[[Workbench, float], None] | None = None
    """Given the x of a press, and of each move while the button is down."""
    on_click: Callable[[Workbench, float], None] | None = None
    tip: str = ""
    takes_arrows: bool = False
    """Whether the arrow keys press beside the cursor, once the chart has the focus."""
    on_arrow: Callable[[Workbench, int], None] | None = None
    """Given −1 or 1 for an arrow key, on a chart that has the focus and no cursor."""
    name: str = ""
    """Among the exports, if not that of its axes."""
    heading: str = ""
    """Markup that stands over it on a slide and in a file."""
    words_above: str = ""
    """`View.rows` fills these in from its own card just above. They head the chart's file."""

    def headed(self, name: str, heading: str) -> Self:
        return replace(self, make=lambda: replace(self.make(), title=escape(name)))

    def paint(self, painter: QPainter, size: QSize | QSizeF, style: Style) -> None:
        whole = QSizeF(size).toSize()
        if self.heading:
            large, margin = style.scaled(1.25), style.px(12)
            width = whole.width() - 2 * margin
            height = min(whole.height() // 3, round(laid_out(self.heading, large, width).size().height()) + 1)
            paint_fitted(painter, self.heading, large, QRectF(margin, 0, width, height))
            painter.translate(0, height)
            whole -= QSize(0, height)
        paint_chart(self.make(), self.cursor, painter, whole, style)


@dataclass(frozen=True)
class Card:
    name: str
    html: str
    is_on_slides: bool = True
    """Otherwise a lesson's own words take its place."""
    is_table: bool = False
    """Whether it is mostly a table of numbers, which a slide sets in larger type."""

    def headed(self, name: str, heading: str) -> Self:
        return replace(self, name=name, html=heading + self.html)

    def paint(self, painter: QPainter, size: QSize | QSizeF, style: Style) -> None:
        margin = style.px(8)
        area = QRectF(margin, 0, size.width() - 2 * margin, size.height())
        paint_fitted(painter, self.html, style, area)


Exhibit = FigureExhibit | ChartExhibit | Card


class Row(NamedTuple):
    """Exhibits of equal width, side by side."""

    exhibits: Sequence[Exhibit]
    height: float = 1
    """Relative to the other rows of its column."""


def listed(rows: Sequence[Row]) -> list[Exhibit]:
    return [exhibit for row in rows for exhibit in row.exhibits]


class Exhibits(NamedTuple):
    """A page as two columns. The main one takes the whole width if nothing is beside it."""

    main: Sequence[Row]
    beside: Sequence[Row] = ()
    main_share: float = 0.5

    def listed(self) -> list[Exhibit]:
        return listed([*self.main, *self.beside])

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
            fitting = style.scaled(0.8) if isinstance(exhibit, ChartExhibit) else style
            exhibit.paint(painter, QSize(width - gap, height - gap), fitting)
            painter.restore()
        top += height
