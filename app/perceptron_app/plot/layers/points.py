"""The points: blue discs and orange squares, or their density where there are too many to draw."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from perceptron_app.plot.figure import Sheet
from perceptron_app.theme import Style
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.scatter import Scatter

from .counts import counts
from .density import cell_counts, paint_density

MOST_MARKERS = 20_000
_STAMP_FROM = 150
BOTH = 0
"""In place of a label: both classes, the positive one on the left."""
BOTH_GROWTH = 1.3
"""A marker for both classes is this much larger, so that each half can be read."""


def marker_radius(count: int) -> float:
    """Before scaling."""
    return float(np.interp(np.log10(max(count, 1)), [1.1, 1.7, 2.3, 3, 4], [12, 8.5, 6, 3.8, 2.2]))


def half_circle(centre: QPointF, radius: float, y: int) -> QPainterPath:
    """On the side of this class."""
    square, path = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius), QPainterPath()
    path.arcMoveTo(square, 90)
    path.arcTo(square, 90, 180 * y)
    return path


def draw_marker(painter: QPainter, centre: QPointF, radius: float, y: int, style: Style) -> None:
    if y == BOTH:
        _draw_both(painter, centre, radius, style)
        return
    _use_class(painter, radius, y, style)
    if y > 0:
        painter.drawEllipse(centre, radius, radius)
    else:
        half = radius * 0.9
        painter.drawRect(QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half))
    if radius >= 8 * style.scale:
        _draw_sign(painter, centre, radius * 0.45, y, style)


def _draw_both(painter: QPainter, centre: QPointF, radius: float, style: Style) -> None:
    grown = radius * BOTH_GROWTH
    disc, half = half_circle(centre, grown, 1), grown * 0.9
    disc.closeSubpath()
    _use_class(painter, radius, 1, style)
    painter.drawPath(disc)
    _use_class(painter, radius, -1, style)
    painter.drawRect(QRectF(centre.x(), centre.y() - half, half, 2 * half))
    if radius >= 8 * style.scale:
        for y in (1, -1):
            _draw_sign(painter, centre - QPointF(y * grown * 0.47, 0), grown * 0.25, y, style)


def _use_class(painter: QPainter, radius: float, y: int, style: Style) -> None:
    painter.setPen(style.pen(style.colours.paper, min(1.5, radius / style.scale / 6)))
    painter.setBrush(QColor(style.colours.of_class(y)))


def _draw_sign(painter: QPainter, centre: QPointF, arm: float, y: int, style: Style) -> None:
    x, middle = centre.x(), centre.y()
    painter.setPen(style.pen(style.colours.paper, arm / style.scale / 2.25))
    painter.drawLine(QLineF(x - arm, middle, x + arm, middle))
    if y > 0:
        painter.drawLine(QLineF(x, middle - arm, x, middle + arm))


def repeat(sheet: Sheet, pixels: Floats, radius: float, draw: Callable[[QPainter, QPointF], None]) -> None:
    """The same shape at many pixels. Copying one image of it is several times quicker than drawing each."""
    pixels = pixels[sheet.view.holds(pixels, radius)]
    if len(pixels) < _STAMP_FROM or not sheet.is_raster:
        for x, y in pixels.tolist():
            draw(sheet.painter, QPointF(x, y))
        return
    half, ratio = int(radius + 2 * sheet.scale) + 1, sheet.painter.device().devicePixelRatioF()
    stamp = QImage(
        round(2 * half * ratio), round(2 * half * ratio), QImage.Format.Format_ARGB32_Premultiplied
    )
    stamp.setDevicePixelRatio(ratio)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter, QPointF(half, half))
    copy = sheet.painter.drawImage
    for x, y in (np.rint(pixels).astype(int) - half).tolist():
        copy(x, y, stamp)


def markers(sheet: Sheet, points: Floats, labels: Indices, radius: float) -> None:
    """For a small picture, with no counts."""
    _paint_markers(sheet, Scatter(points, labels), radius)


def counted_markers(
    sheet: Sheet, scatter: Scatter, radius: float | None = None, has_counts: bool = True
) -> None:
    if scatter.marker_count > MOST_MARKERS:
        cells = cell_counts(sheet.view, scatter.points, scatter.labels)
        hidden = (scatter.counts.sum(axis=1) - 1)[sheet.view.holds(sheet.view.pixels(scatter.places))]
        if cells.sum() - hidden.sum() > MOST_MARKERS:
            paint_density(sheet, cells)
            return
    radius = radius or marker_radius(scatter.marker_count)
    _paint_markers(sheet, scatter, radius)
    if has_counts:
        counts(sheet, scatter, radius, radius * BOTH_GROWTH)


def _pile_labels(scatter: Scatter) -> Indices:
    return np.where(scatter.is_mixed, BOTH, np.where(scatter.counts[:, 1] > 0, 1, -1))


def _paint_markers(sheet: Sheet, scatter: Scatter, radius: float) -> None:
    radius *= sheet.scale
    pixels = sheet.view.pixels(np.vstack([scatter.points[scatter.singles], scatter.places]))
    labels = np.append(scatter.labels[scatter.singles], _pile_labels(scatter))
    for y in (-1, 1, BOTH):
        draw = partial(draw_marker, radius=radius, y=y, style=sheet.style)
        repeat(sheet, pixels[labels == y], radius * BOTH_GROWTH, draw)


def enlarged(sheet: Sheet, scatter: Scatter, index: int, radius: float) -> None:
    """The marker at one point's place, on top of a crowd."""
    pile = scatter.pile_of[index]
    y = BOTH if pile >= 0 and scatter.is_mixed[pile] else int(scatter.labels[index])
    radius = max(radius, marker_radius(scatter.marker_count)) * sheet.scale
    draw_marker(sheet.painter, sheet.view.pixel(*scatter.points[index]), radius, y, sheet.style)


def selection(sheet: Sheet, points: Floats, index: int) -> None:
    half, centre = (marker_radius(len(points)) * 1.5 + 6) * sheet.scale, sheet.view.pixel(*points[index])
    square = QRectF(centre - QPointF(half, half), centre + QPointF(half, half))
    sheet.use(sheet.style.pen(sheet.colours.weights, 2, Qt.PenStyle.DotLine)).drawRect(square)
