"""The points: blue discs and orange squares, or their density where there are too many to draw."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from perceptron_engine.dataset import Floats, Indices

from ...theme import Style, tinted
from ..figure import NO_PEN, Sheet
from .density import cell_counts, paint_density

MOST_MARKERS = 20_000
MOST_RINGS = 1_000
_STAMP_FROM = 150


def marker_radius(count: int) -> float:
    """Before scaling."""
    return float(np.interp(np.log10(max(count, 1)), [1.1, 1.7, 2.3, 3, 4], [12, 8.5, 6, 3.8, 2.2]))


def draw_marker(painter: QPainter, centre: QPointF, radius: float, y: int, style: Style) -> None:
    paper = style.colours.paper
    painter.setPen(style.pen(paper, min(1.5, radius / style.scale / 6)))
    painter.setBrush(QColor(style.colours.of_class(y)))
    if y > 0:
        painter.drawEllipse(centre, radius, radius)
    else:
        half = radius * 0.9
        painter.drawRect(QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half))
    if radius >= 8 * style.scale:
        x, middle, arm = centre.x(), centre.y(), radius * 0.45
        painter.setPen(style.pen(paper, radius / style.scale / 5))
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


def markers(sheet: Sheet, points: Floats, labels: Indices, radius: float | None = None) -> None:
    radius = (radius or marker_radius(len(points))) * sheet.scale
    if (
        len(points) > MOST_MARKERS
        and (counts := cell_counts(sheet.view, points, labels)).sum() > MOST_MARKERS
    ):
        paint_density(sheet, counts)
        return
    pixels = sheet.view.pixels(points)
    for y in (-1, 1):
        repeat(
            sheet, pixels[labels == y], radius, partial(draw_marker, radius=radius, y=y, style=sheet.style)
        )


def _thinned(points: Floats, indices: Indices) -> Floats:
    return points[indices[:: len(indices) // MOST_RINGS + 1]]


def rings(sheet: Sheet, points: Floats, indices: Indices) -> None:
    """Marks mistakes."""
    radius = marker_radius(len(points))
    pen = sheet.style.pen(sheet.colours.ink, min(2.2, max(1, radius / 5)))
    radius = (radius * 1.5 + 1.5 if radius > 5 else radius + 1) * sheet.scale

    def ring(painter: QPainter, centre: QPointF) -> None:
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(centre, radius, radius)

    repeat(sheet, sheet.view.pixels(_thinned(points, indices)), radius, ring)


def halos(sheet: Sheet, points: Floats, indices: Indices) -> None:
    """Marks the points under test."""
    radius = (marker_radius(len(points)) * 1.7 + (10 if len(indices) < 20 else 3)) * sheet.scale
    colour = tinted(sheet.colours.focus, 0.75)

    def halo(painter: QPainter, centre: QPointF) -> None:
        painter.setPen(NO_PEN)
        painter.setBrush(colour)
        painter.drawEllipse(centre, radius, radius)

    repeat(sheet, sheet.view.pixels(_thinned(points, indices)), radius, halo)


def raised(sheet: Sheet, points: Floats, labels: Indices, index: int) -> None:
    """The point under test, brought out on top of a crowd."""
    halos(sheet, points, np.array([index]))
    radius = max(7, marker_radius(len(points))) * sheet.scale
    draw_marker(sheet.painter, sheet.view.pixel(*points[index]), radius, int(labels[index]), sheet.style)


def alpha_sizes(sheet: Sheet, points: Floats, labels: Indices, sizes: Floats, unit: float) -> None:
    """A disc around each corrected point, whose area grows with α. `unit` is the largest α of the run."""
    inner = marker_radius(len(points))
    support = np.flatnonzero(sizes)
    for index in support[np.argsort(sizes[support])[-300:]].tolist():
        radius = inner * sheet.scale * float(np.sqrt(1 + 14 * sizes[index] / unit))
        colour = sheet.colours.of_class(labels[index])
        painter = sheet.use(sheet.style.pen(colour, 1), tinted(colour, 0.22))
        painter.drawEllipse(sheet.view.pixel(*points[index]), radius, radius)


def selection(sheet: Sheet, points: Floats, index: int) -> None:
    half, centre = (marker_radius(len(points)) * 1.5 + 6) * sheet.scale, sheet.view.pixel(*points[index])
    square = QRectF(centre - QPointF(half, half), centre + QPointF(half, half))
    sheet.use(sheet.style.pen(sheet.colours.weights, 2, Qt.PenStyle.DotLine)).drawRect(square)
