"""The points: a shape for each class, or their density where there are too many to draw."""

from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPixmap

from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.recording import when_painting
from perceptron_app.plot.viewport import Viewport
from perceptron_app.theme import CLASS_ROLES, Style
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.plane import Scatter

from .shapes import REACH, draw_shape, use_solid
from .stamps import StampSize, levels_of, repeat, sheet_of, size_for, stamp_all, stamp_from

MOST_MARKERS = 20_000
_MANY_MIXES = 32
BOTH = 0
"""In place of a label: both classes, the positive one on the left."""
BOTH_GROWTH = 1.3
"""A marker for both classes is this much larger, so that each half can be read."""
_CELL = 3
_BLOCK = 65_536


@lru_cache(maxsize=16)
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
    draw_shape(painter, centre, radius, 0 if y > 0 else 1, style)
    if radius >= 8 * style.scale:
        _draw_sign(painter, centre, radius * 0.45, y, style)


def _draw_both(painter: QPainter, centre: QPointF, radius: float, style: Style) -> None:
    grown = radius * BOTH_GROWTH
    disc, half = half_circle(centre, grown, 1), grown * 0.9
    disc.closeSubpath()
    use_solid(painter, radius, "positive", style)
    painter.drawPath(disc)
    use_solid(painter, radius, "negative", style)
    painter.drawRect(QRectF(centre.x(), centre.y() - half, half, 2 * half))
    if radius >= 8 * style.scale:
        for y in (1, -1):
            _draw_sign(painter, centre - QPointF(y * grown * 0.47, 0), grown * 0.25, y, style)


def _draw_slices(
    painter: QPainter, centre: QPointF, radius: float, inks: Sequence[str], style: Style, is_hollow: bool
) -> None:
    """Several classes in one place: a disc with a slice for each."""
    corner, span = QPointF(radius, radius) * BOTH_GROWTH, 360 * 16 // len(inks)
    for place, ink in enumerate(inks):
        use_solid(painter, radius, ink, style)
        painter.drawPie(QRectF(centre - corner, centre + corner), 90 * 16 + place * span, span)
    if is_hollow:
        painter.setBrush(QColor(style.colours.paper))
        painter.drawEllipse(centre, 0.85 * radius, 0.85 * radius)


def _numbers_in(mix: int) -> list[int]:
    return [number for number in range(mix.bit_length()) if mix >> number & 1]


def _draw_classes(
    painter: QPainter,
    centre: QPointF,
    radius: float,
    mix: int,
    style: Style,
    is_signed: bool,
    is_hollow: bool,
) -> None:
    """`mix` has a bit for each class number at this place. Signed markers carry a + or a −."""
    numbers = _numbers_in(mix)
    if is_signed and not is_hollow:
        draw_marker(painter, centre, radius, BOTH if len(numbers) > 1 else 1 - 2 * numbers[0], style)
    elif len(numbers) > 1:
        _draw_slices(painter, centre, radius, [CLASS_ROLES[n] for n in numbers], style, is_hollow)
    else:
        draw_shape(painter, centre, radius, numbers[0], style, is_hollow)


def _draw_sign(painter: QPainter, centre: QPointF, arm: float, y: int, style: Style) -> None:
    x, middle = centre.x(), centre.y()
    painter.setPen(style.pen(style.colours.paper, arm / style.scale / 2.25))
    painter.drawLine(QLineF(x - arm, middle, x + arm, middle))
    if y > 0:
        painter.drawLine(QLineF(x, middle - arm, x, middle + arm))


@lru_cache(maxsize=64)
def _slice_shares(
    count: int, radius: float, style: Style, is_hollow: bool, size: StampSize
) -> tuple[Floats, Floats, Floats]:
    """The levels of a disc of black slices and of one of white ones, and each slice's share in each level."""

    def levels(white: Container[int]) -> Floats:
        inks = tuple("#FFFFFF" if place in white else "#000000" for place in range(count))
        return levels_of(_draw_slices, (radius, inks, style, is_hollow), size).astype(float)

    black, lit = levels(()), np.array([levels([place]) for place in range(count)])
    return black, levels(range(count)), (lit - black) / 255


@lru_cache(maxsize=8)
def _sheet_of_mixes(
    mixes: tuple[int, ...], radius: float, style: Style, is_hollow: bool, size: StampSize
) -> QPixmap:
    """Drawing hundreds of sliced discs would stall the window, so one of each count is coloured in."""
    colours = np.array([style.colour(role).rgb() for role in CLASS_ROLES], np.uint32)
    inks, stamps = colours.view(np.uint8).reshape(-1, 4), []
    for count, alike in groupby(mixes, int.bit_count):
        numbers = list(map(_numbers_in, alike))
        if count == 1:
            stamps += [levels_of(draw_shape, (radius, n, style, is_hollow), size) for [n] in numbers]
        else:
            black, white, shares = _slice_shares(count, radius, style, is_hollow, size)
            inked = np.einsum("spc,msc->mpc", shares.reshape(count, -1, 4), inks[numbers], optimize=True)
            stamps += list((black + inked.reshape(len(numbers), -1)).clip(0, white).round().astype(np.uint8))
    return sheet_of(stamps, size)


def markers(plotter: Plotter, points: Floats, labels: Indices, radius: float, class_count: int = 2) -> None:
    """For a small picture, with no counts."""
    paint_markers(plotter, Scatter(points, labels, class_count), radius)


def single_markers(
    plotter: Plotter, scatter: Scatter, indices: Indices, radius: float, is_hollow: bool
) -> None:
    """These points, each as its own class, whatever else shares its place."""
    radius *= plotter.scale
    pixels, classes = plotter.view.pixels(scatter.points[indices]), scatter.classes[indices]
    is_signed = not scatter.has_several_classes
    looks = [(radius, 1 << n, plotter.style, is_signed, is_hollow) for n in range(scatter.class_count)]
    seen = plotter.view.holds(pixels, radius * REACH)
    stamp_all(plotter, pixels[seen], radius * REACH, _draw_classes, looks, classes[seen].astype(np.intp))


def _pile_mixes(scatter: Scatter) -> Indices:
    return np.asarray((scatter.counts > 0) @ (1 << np.array(scatter.column_classes)))


def paint_markers(plotter: Plotter, scatter: Scatter, radius: float, is_hollow: bool = False) -> None:
    radius *= plotter.scale
    pixels = plotter.view.pixels(np.vstack([scatter.points[scatter.singles], scatter.places]))
    mixes = np.append(1 << scatter.classes[scatter.singles].astype(np.intp), _pile_mixes(scatter))
    kinds = sorted(np.flatnonzero(np.bincount(mixes)).tolist(), key=lambda mix: (mix.bit_count(), -mix))
    if len(kinds) > _MANY_MIXES and plotter.is_raster:
        ranks = np.empty(max(kinds) + 1, np.intp)
        ranks[kinds] = range(len(kinds))
        seen = np.flatnonzero(plotter.view.holds(pixels, radius * BOTH_GROWTH))
        seen = seen[np.argsort(ranks[mixes[seen]], kind="stable")]
        size = size_for(plotter, radius * BOTH_GROWTH)
        sheet = _sheet_of_mixes(tuple(kinds), radius, plotter.style, is_hollow, size)
        stamp_from(plotter, pixels[seen], sheet, size, ranks[mixes[seen]])
        return
    for mix in kinds:
        look = (radius, mix, plotter.style, not scatter.has_several_classes, is_hollow)
        repeat(plotter, pixels[mixes == mix], radius * BOTH_GROWTH, _draw_classes, *look, among=len(pixels))


def enlarged(plotter: Plotter, scatter: Scatter, index: int, radius: float) -> None:
    """The marker at one point's place, on top of a crowd."""
    pile = scatter.pile_of[index]
    mix = int(_pile_mixes(scatter)[pile]) if pile >= 0 else 1 << int(scatter.classes[index])
    radius = max(radius, marker_radius(scatter.marker_count)) * plotter.scale
    centre, is_signed = plotter.view.pixel(*scatter.points[index]), not scatter.has_several_classes
    when_painting(plotter.painter, _draw_classes, centre, radius, mix, plotter.style, is_signed, False)


def selection(plotter: Plotter, place: Floats, count: int) -> None:
    """Around one of `count` points."""
    half, centre = (marker_radius(count) * 1.5 + 6) * plotter.scale, plotter.view.pixel(*place)
    square = QRectF(centre - QPointF(half, half), centre + QPointF(half, half))
    plotter.use(plotter.style.pen(plotter.colours.weights, 2, Qt.PenStyle.DotLine)).drawRect(square)


def cell_counts(view: Viewport, points: Floats, classes: Indices, class_count: int) -> Indices:
    """By row, column and class number."""
    columns, rows = (int(side // _CELL) + 1 for side in (view.width, view.height))
    counts = np.zeros(class_count * rows * columns, np.intp)
    # Blocks stay in the processor's cache, and need no fresh memory.
    for start in range(0, len(points), _BLOCK):
        pixels = view.pixels(points[start : start + _BLOCK])
        seen = view.holds(pixels)
        across, down = (pixels.compress(seen, axis=0) / _CELL).astype(np.intp).T
        np.add.at(counts, (down * columns + across) * class_count + classes[start : start + _BLOCK][seen], 1)
    return counts.reshape(rows, columns, class_count)


def density_of(view: Viewport, scatter: Scatter) -> Indices | None:
    """The `cell_counts`, if more markers are in view than can be drawn."""
    if scatter.marker_count <= MOST_MARKERS:
        return None
    cells = cell_counts(view, scatter.points, scatter.classes, scatter.class_count)
    hidden = (scatter.counts.sum(axis=1) - 1)[view.holds(view.pixels(scatter.places))]
    return cells if cells.sum() - hidden.sum() > MOST_MARKERS else None


def paint_density(plotter: Plotter, counts: Indices) -> None:
    rows, columns, class_count = counts.shape
    totals = np.einsum("ijk->ij", counts)
    filled = totals > 0
    total = totals[filled][:, np.newaxis]
    inks = np.array([QColor(plotter.colours.of_number(n)).getRgb() for n in range(class_count)], float)
    blend = counts[filled] @ inks / total
    blend[:, 3:] *= 0.4 + 0.6 * np.log1p(total) / np.log1p(total.max())
    rgba = np.zeros((rows, columns, 4), np.uint8)
    rgba[filled] = blend.round()
    image = QImage(rgba.tobytes(), columns, rows, QImage.Format.Format_RGBA8888)
    plotter.painter.drawImage(QRectF(0, 0, columns * _CELL, rows * _CELL), image.copy())
