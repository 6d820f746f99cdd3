"""A chart of curves, described as data, and the pyqtgraph items that draw it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from perceptron_app.theme import Style, tinted
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.dataset import Floats

from .paint_errors import reporting_errors
from .plotter import NO_PEN, SOLID
from .rich_text import laid_out, paint_document
from .viewport import round_step, snapped

_DOTS_UP_TO = 30
_WIDEST_STEP = 0.4
"""Of the axis across, so that even a short one has a number."""
_BROADER = 6
_COLUMN = 3
"""The pixels across that one vertex of a crowded line stands for."""


class Kind(Enum):
    LINE = auto()
    STEPS = auto()
    """Each value holds until the next x."""
    DOTS = auto()
    """Not joined, so that a line through the same places still shows."""
    BARS = auto()
    BAND = auto()
    """From `low` up to `y`."""
    MARK = auto()
    """A vertical line at `x`."""
    CROSSING = auto()
    """A dot at (x, y), and a line down to 0 with the name at its foot instead of in the legend."""
    NOTE = auto()
    """Words in the legend, with nothing drawn."""


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    """Markup for the legend. Empty to stay out of it."""
    x: ArrayLike
    y: ArrayLike
    """NaN leaves a gap."""
    role: str
    dashes: Qt.PenStyle = SOLID
    kind: Kind = Kind.LINE
    low: ArrayLike = 0
    width: float = 2.5
    covered_by: int = 0
    """How many later curves run along it. It is then broad and pale, so that it shows around them."""
    is_solid: bool = False
    """Whether its bars have the full colour."""


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    """Markup."""
    x_name: str
    series: list[Series]
    counts: bool = True
    """The x values are whole numbers, so no tick falls between them."""
    is_logarithmic: bool = False
    """Up the side. Every y must then be above 0."""
    ticks: Sequence[float] = ()
    """The x values that are numbered, if not round ones."""


def _power_of_ten(exponent: int) -> str:
    if -2 <= exponent <= 3:
        return f"{10.0**exponent:g}"
    return "10" + str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


class Axis(pg.AxisItem):  # type: ignore[misc]
    """Few ticks, at round numbers, written as the rest of the window writes them."""

    counts = False
    shows_powers = False
    """Its values are exponents of ten."""
    room = 60.0
    step: float | None = None
    """Between ticks. If None, it follows from the `room` that each needs."""

    @reporting_errors
    def paint(self, painter: QPainter, *rest: object) -> None:
        # In an SVG, an item with no clip of its own gets the one before it, and vanishes.
        painter.setClipRect(self.boundingRect().adjusted(-2, -2, 2, 2))
        super().paint(painter, *rest)

    def drawPicture(self, painter: QPainter, line: object, ticks: object, numbers: object) -> None:
        """The grid takes the place of the ticks."""
        super().drawPicture(painter, line, [], numbers)

    def step_for(self, low: float, high: float, size: float) -> float:
        share = self.room / max(size, 1)
        if self.orientation == "bottom":
            share = min(share, _WIDEST_STEP)
        step = round_step(max((high - low) * share, 1e-300))
        return max(step, 1) if self.counts else step

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        return [(self.step or self.step_for(low, high, size), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.shows_powers:
            return [_power_of_ten(round(value)) for value in values]
        return [readable(snapped(value, spacing)) for value in values]


def fill_of(series: Series, style: Style) -> QColor:
    if series.is_solid:
        return style.colour(series.role)
    opacity = 0.2 if series.kind is Kind.BAND else 0.55
    return style.colours.wash(style.colour(series.role).name(), opacity + 0.12 * style.colours.is_dark)


def pen_of(series: Series, style: Style, width: float) -> QPen:
    if series.covered_by:
        pale = tinted(style.colour(series.role), 0.35)
        return style.pen(pale, width + _BROADER * min(series.covered_by, 2), series.dashes)
    return style.pen(series.role, width, series.dashes)


def _runs_along(one: Series, other: Series) -> bool:
    """Whether two named curves share most of their points."""
    if not (one.name and other.name and one.kind is other.kind and one.kind in (Kind.LINE, Kind.STEPS)):
        return False
    (x, y), (other_x, other_y) = arrays_of(one), arrays_of(other)
    return len(x) > 1 and np.array_equal(x, other_x) and 2 * int(np.count_nonzero(y == other_y)) > len(x)


def told_apart(series: list[Series]) -> list[Series]:
    """With `covered_by` set, so that no curve hides another."""
    return [
        replace(each, covered_by=sum(_runs_along(each, later) for later in series[place + 1 :]))
        for place, each in enumerate(series)
    ]


def paint_dot(painter: QPainter, centre: QPointF, series: Series, style: Style) -> None:
    painter.save()
    painter.setPen(style.pen("paper", 1))
    painter.setBrush(style.colour(series.role))
    radius = (2 + series.width) * style.scale
    painter.drawEllipse(centre, radius, radius)
    painter.restore()


def arrays_of(series: Series) -> tuple[Floats, Floats]:
    return np.atleast_1d(np.asarray(series.x, float)), np.atleast_1d(np.asarray(series.y, float))


def height_at(curve: Series, place: float) -> float | None:
    """None where the curve has no value."""
    x, y = arrays_of(curve)
    if not len(x) or not x[0] <= place <= x[-1]:
        return None
    at = int(x.searchsorted(place, side="right")) - 1
    holds = curve.kind is Kind.STEPS or x[at] == place
    height = float(y[at] if holds else np.interp(place, x[at : at + 2], y[at : at + 2]))
    return height if math.isfinite(height) else None


def cursor_marks(curves: list[Series], place: float) -> list[Series]:
    """A dot on each curve. Unless there is just one, a thin line also shows the place."""
    dots = [
        Series("", place, height, curve.role, kind=Kind.DOTS, width=4)
        for curve in curves
        if (height := height_at(curve, place)) is not None
    ]
    return dots if len(dots) == 1 else [Series("", place, 0, "faint", kind=Kind.MARK, width=1), *dots]


def bar_width(x: Floats) -> float:
    return float(np.diff(x).min()) if len(x) > 1 else 1


def by_column(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The mean x, and the least, mean and greatest y, in each narrow column of pixels.

    Qt takes seconds to stroke a line that doubles back many times in every pixel.
    """
    starts = np.flatnonzero(np.diff(x // _COLUMN, prepend=np.inf))
    sizes = np.diff(starts, append=len(x))
    middle, mean = (np.add.reduceat(values, starts) / sizes for values in (x, y))
    return middle, np.minimum.reduceat(y, starts), mean, np.maximum.reduceat(y, starts)


def _depth(series: Series) -> tuple[bool, bool, float]:
    """Areas lie under lines, wide lines under thin ones, and dots on top."""
    return series.kind not in (Kind.BARS, Kind.BAND), series.kind is Kind.DOTS, -series.width


class SeriesItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, view: Any, style: Style) -> None:
        super().__init__()
        self._view, self._style = view, style
        self._series: list[Series] = []
        self._levels: Sequence[float] = ()
        self.setParentItem(view)
        view.sigResized.connect(self._reshape)

    def _reshape(self) -> None:
        self.prepareGeometryChange()
        self.update()

    def show_series(self, series: list[Series]) -> None:
        self._series = series
        self.update()

    def show_grid(self, levels: Sequence[float]) -> None:
        self._levels = levels
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self._view.rect())

    def _pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        (left, right), (bottom, top) = self._view.viewRange()
        area = self.boundingRect()
        return (x - left) / (right - left) * area.width(), (top - y) / (top - bottom) * area.height()

    @reporting_errors
    def paint(self, painter: QPainter, *_: object) -> None:
        if self._levels:
            self._paint_grid(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for series in sorted(self._series, key=_depth):
            if series.kind is Kind.NOTE:
                continue
            x, y = arrays_of(series)
            if series.kind in (Kind.BARS, Kind.BAND):
                painter.setPen(NO_PEN)
                painter.setBrush(fill_of(series, self._style))
                self._paint_area(painter, series, x, y)
            elif series.kind is Kind.CROSSING:
                self._paint_crossing(painter, series, x, y)
            elif series.kind is Kind.DOTS:
                for place in zip(*self._pixels(x, y), strict=True):
                    paint_dot(painter, QPointF(*place), series, self._style)
            else:
                painter.setPen(pen_of(series, self._style, series.width if len(x) < 250 else 1.3))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                self._paint_line(painter, series, x, y)

    def _paint_grid(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        _, heights = self._pixels(np.zeros(1), np.array(self._levels))
        for level, y in zip(self._levels, heights.tolist(), strict=True):
            painter.setPen(self._style.pen(tinted(self._style.colours.quiet, 0.13 if level else 0.35), 1))
            painter.drawLine(QLineF(0, y, self.boundingRect().width(), y))

    def _paint_crossing(self, painter: QPainter, series: Series, x: Floats, y: Floats) -> None:
        style = self._style
        top, foot = map(QPointF, *self._pixels(np.repeat(x, 2), np.append(y, 0)))
        painter.setPen(style.pen(series.role, series.width, series.dashes))
        painter.drawLine(top, foot)
        paint_dot(painter, top, series, style)
        name = laid_out(series.name, style, size=20)
        corner = foot - QPointF(name.size().width() + style.px(8), name.size().height() + style.px(2))
        paint_document(painter, name, corner, style.colour(series.role).name())

    def _paint_area(self, painter: QPainter, series: Series, x: Floats, y: Floats) -> None:
        low = np.broadcast_to(np.asarray(series.low, float), x.shape)
        if series.kind is Kind.BAND:
            painter.drawPath(pg.arrayToQPath(*self._pixels(np.append(x, x[::-1]), np.append(y, low[::-1]))))
            return
        half = 0.43 * bar_width(x)
        for left, top, right, bottom in zip(
            *self._pixels(x - half, y), *self._pixels(x + half, low), strict=True
        ):
            painter.drawRect(QRectF(left, top, max(right - left, 1), bottom - top))

    def _paint_line(self, painter: QPainter, series: Series, x: Floats, y: Floats) -> None:
        if series.kind is Kind.STEPS:
            x, y = np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]
        x, y = self._pixels(x, y)
        if series.kind is Kind.MARK:
            if 0 <= x[0] <= self.boundingRect().width():
                painter.drawLine(QLineF(x[0], 0, x[0], self.boundingRect().height()))
            return
        if series.kind is Kind.LINE and len(x) > 2 * self.boundingRect().width() and np.isfinite(y).all():
            x, low, y, high = by_column(x, y)
            spread = pg.arrayToQPath(np.append(x, x[::-1]), np.append(low, high[::-1]))
            painter.fillPath(spread, tinted(self._style.colour(series.role), 0.35))
        painter.drawPath(pg.arrayToQPath(x, y, connect="finite"))
        if series.kind is Kind.LINE and len(x) <= _DOTS_UP_TO and series.dashes is SOLID:
            painter.setPen(self._style.pen(series.role, series.width))
            painter.setBrush(painter.pen().color())
            for place in np.column_stack([x, y])[np.isfinite(y)].tolist():
                painter.drawEllipse(QPointF(*place), 2.2 * self._style.scale, 2.2 * self._style.scale)
