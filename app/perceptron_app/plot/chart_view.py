"""Shows a `Chart` with pyqtgraph, under a legend of its own that never covers a curve."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_app.theme import Style
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.dataset import Floats

from .chart import (
    Axis,
    Chart,
    Kind,
    Series,
    SeriesItem,
    arrays_of,
    bar_width,
    cursor_marks,
    fill_of,
    paint_dot,
    pen_of,
    told_apart,
)
from .plotter import NO_PEN, SOLID
from .rich_text import Text, laid_out, paint_document
from .viewport import round_step, snapped

_PADDING = 0.03
_MOST_LEVELS = 7
_LEGEND_SIZE, _EXPORTED_LEGEND_SIZE = 14, 17
"""A slide's legend is read from the back of a room, and its formulas have subscripts."""


class ChartView(QWidget):
    pressed = Signal(float)
    """The x of a press, and of each move while the button is down."""
    clicked = Signal(float)
    stepped = Signal(int)
    """−1 or 1, for an arrow key where there is no cursor to move."""

    def __init__(self, style: Style, for_export: bool = False) -> None:
        super().__init__()
        self.marked: float | None = None
        self._style = style
        self._legend_size = _EXPORTED_LEGEND_SIZE if for_export else _LEGEND_SIZE
        self._legend_colour = style.colours.ink if for_export else style.colours.quiet
        self.chart: Chart | None = None
        self._source: object = object()
        self._axes = {side: Axis(side) for side in ("left", "bottom")}
        self._plot = pg.PlotWidget(
            self, background=style.colours.paper, axisItems=self._axes, enableMenu=False
        )
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plot.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._plot.setAntialiasing(True)
        self._plot.hide()
        self._item = self._plot.getPlotItem()
        self._item.hideButtons()
        self._item.layout.setContentsMargins(0, style.px(8), style.px(16), 0)
        for axis in self._axes.values():
            axis.setStyle(tickFont=style.font(14), tickLength=0, tickTextOffset=style.px(5))
            axis.setPen(QPen(NO_PEN))
            axis.setTextPen(style.colour("quiet"))
            axis.enableAutoSIPrefix(False)
        self._axes["bottom"].setStyle(hideOverlappingLabels=False)  # Or it leaves out a number at its end.
        self._axes["bottom"].setHeight(style.px(26))
        self._cursor, self._curves = (SeriesItem(self._item.getViewBox(), style) for _ in range(2))
        if not for_export:  # Moving the cursor then repaints no curve.
            self._curves.setCacheMode(self._curves.CacheMode.DeviceCoordinateCache)
        self._legend: list[tuple[QPointF, Text, Series | None]] = []
        self._followed: list[Series] = []
        """The curves that the cursor rides on."""
        self._ranges = [(0.0, 1.0), (0.0, 1.0)]
        """Of the values, across and up."""

    def minimumSizeHint(self) -> QSize:
        return QSize(self._style.px(140), self._style.px(90))

    def follow(self, source: object, make: Callable[[], Chart | None], cursor: float | None = None) -> None:
        """Draw anew only when `source` changes. Moving the cursor costs little."""
        if source != self._source:
            self._source, chart = source, make()
            self.chart = chart = chart and replace(chart, series=told_apart(chart.series))
            self._plot.setVisible(chart is not None)
            if chart:
                name, along = (
                    laid_out(html, self._style).toPlainText() for html in (chart.title, chart.x_name)
                )
                self.setAccessibleName(f"{name} / {along}" if name else along)
                self._draw(chart)
            self._arrange()
            self.update()
        self.marked = cursor
        self._cursor.show_series([] if cursor is None else cursor_marks(self._followed, cursor))

    def _draw(self, chart: Chart) -> None:
        xs, ys = [np.empty(0)], [np.zeros(1)]
        drawn = chart.series
        if chart.is_logarithmic:
            drawn = [replace(series, y=np.log10(arrays_of(series)[1])) for series in drawn]
        self._followed = []
        for series in drawn:
            x, y = arrays_of(series)
            is_guide = not series.name and series.dashes is not SOLID
            if series.kind in (Kind.LINE, Kind.STEPS) and not is_guide:
                self._followed.append(replace(series, x=x, y=y))
            half = bar_width(x) / 2 if series.kind is Kind.BARS else 0
            xs += [x - half, x + half]
            ys += [y] if series.kind is not Kind.MARK else []
        self._curves.show_series(drawn)
        self._ranges = ranges = [_range(np.concatenate(values)) for values in (xs, ys)]
        ticks = [(x, readable(x)) for x in chart.ticks]
        self._axes["bottom"].setTicks([ticks] if ticks else None)
        all_y = np.concatenate(ys)
        self._axes["bottom"].counts, self._axes["left"].counts = chart.counts, bool((all_y % 1 == 0).all())
        widths = [len(readable(snapped(high, round_step((high - low) / 10)))) for low, high in ranges]
        self._axes["bottom"].room = (30 + 9 * widths[0]) * self._style.scale
        self._axes["left"].setWidth(self._style.px(22 + 8.5 * max(widths[1], 2)))
        self._axes["left"].shows_powers = chart.is_logarithmic
        if chart.is_logarithmic:
            self._axes["left"].counts = True
            self._axes["left"].setWidth(self._style.px(56))

    def _arrange(self) -> None:
        """Flow the title and legend across the top, and give the plot what is left."""
        style, line = self._style, self._style.px(21)
        x, y, bottom = 0.0, 0.0, float(line)
        room = self.width() - style.px(12)  # Clear of a chart beside it.
        self._legend = []
        for html, series in self._legend_entries():
            indent = style.px(28) if series else 0
            words = laid_out(html, style, size=self._legend_size)
            if indent + words.size().width() > room:
                words = laid_out(html, style, float(room - indent), self._legend_size)
            width = indent + words.size().width()
            if x and x + width > room:
                x, y = 0, bottom
            self._legend.append((QPointF(x, y), words, series))
            x += width + style.px(14)
            bottom = max(bottom, y + max(line, words.size().height()))
        self._plot.setGeometry(0, int(bottom), self.width(), max(1, int(self.height() - bottom - line)))
        self._item.setXRange(*self._ranges[0], padding=self._padding(self.width() - self._style.px(60)))
        self._rule_grid()

    def _padding(self, length: float) -> float:
        """As a share of an axis: room for the cursor's dot at either end."""
        return max(_PADDING, self._style.px(8) / max(length, self._style.px(50)))

    def _rule_grid(self) -> None:
        """A few level lines, the highest of them at or above the curves."""
        axis, (low, high) = self._axes["left"], self._ranges[1]
        height = self._plot.height() - self._style.px(34)
        axis.room = max(26 * self._style.scale, height / _MOST_LEVELS)
        axis.step = step = axis.step_for(low, high, height)
        first, last = math.ceil(low / step), math.ceil((high - _PADDING * (high - low)) / step)
        self._item.setYRange(low, max(high, last * step), padding=self._padding(height))
        self._curves.show_grid([count * step for count in range(first, last + 1)])

    def _legend_entries(self) -> list[tuple[str, Series | None]]:
        """The words, and the series whose sample goes before them."""
        if self.chart is None:
            return []
        listed = [s for s in self.chart.series if s.kind is not Kind.CROSSING]
        entries = [(s.name, None if s.kind is Kind.NOTE else s) for s in listed]
        return [(html, series) for html, series in [(self.chart.title, None), *entries] if html]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_words(painter)
            if self.hasFocus():
                painter.setPen(self._style.pen("weights", 3))
                painter.drawLine(0, self.height() - 1, self.width(), self.height() - 1)

    def _paint_words(self, painter: QPainter) -> None:
        style = self._style
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for corner, words, series in self._legend:
            if series:
                sample = QRectF(corner.x(), 0, style.px(22), style.px(13))
                sample.moveTop(corner.y() + (0.75 * style.px(self._legend_size) - sample.height() / 2))
                pen = pen_of(series, style, 2.5)
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
                painter.setPen(pen)
                if series.kind in (Kind.BARS, Kind.BAND):
                    painter.fillRect(sample, fill_of(series, style))
                elif series.kind is Kind.DOTS:
                    paint_dot(painter, sample.center(), series, style)
                else:
                    painter.drawLine(
                        QLineF(sample.left(), sample.center().y(), sample.right(), sample.center().y())
                    )
            start = corner + QPointF(style.px(28) if series else 0, 0)
            paint_document(painter, words, start, self._legend_colour)
        if self.chart:
            name = laid_out(self.chart.x_name, style, size=14)
            corner = QPointF((self.width() - name.size().width()) / 2, self.height() - style.px(21))
            paint_document(painter, name, corner, style.colours.quiet)

    def paint_into(self, painter: QPainter) -> None:
        """As vectors, without being shown."""
        self._arrange()
        area = QRectF(0, 0, self._plot.width(), self._plot.height())
        self._item.setGeometry(area)
        self._item.layout.activate()
        scene = self._plot.scene()
        scene.prepareForPaint()
        self._paint_words(painter)
        scene.render(painter, QRectF(self._plot.geometry()), area)

    def _x_at(self, event: QMouseEvent) -> float:
        view = self._item.getViewBox()
        pixel = self._plot.mapToScene(self._plot.mapFromParent(event.position().toPoint()))
        return float(np.clip(view.mapSceneToView(pixel).x(), *view.viewRange()[0]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.chart:
            self.pressed.emit(self._x_at(event))

    def take_arrows(self) -> None:
        """Let the keyboard move the cursor, where nothing else does."""
        self.setProperty("takes_arrows", True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if way and self.marked is not None:
            low, high = self._item.getViewBox().viewRange()[0]
            self.pressed.emit(min(high, max(low, self.marked + way * (high - low) / 50)))
        elif way:
            self.stepped.emit(way)
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.chart:
            self.clicked.emit(self._x_at(event))


def paint_chart(chart: Chart, cursor: float | None, painter: QPainter, size: QSize, style: Style) -> None:
    view, margin = ChartView(style.scaled(1.15), for_export=True), style.px(12)
    view.resize(size - QSize(2 * margin, 2 * margin))
    view.follow(chart, lambda: chart, cursor)
    painter.translate(margin, margin)
    view.paint_into(painter)
    view.deleteLater()


def _range(values: Floats) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0, 0)
    return (low, high) if high - low > 1e-9 * abs(high) + 1e-100 else (low, low + max(1, abs(low)))
