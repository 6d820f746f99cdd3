"""Paints text, ruled tables and the grid of points in black on white. Lengths are in dots, 96 to the inch."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache, partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath

from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.layers.boundary import line
from perceptron_app.plot.plotter import Device, Plotter
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.plot.viewport import Viewport, round_step, snapped
from perceptron_app.text.class_marks import SHAPES
from perceptron_app.text.markup import maths
from perceptron_app.theme import LIGHT, Palette, Style
from perceptron_engine.base.numerals import short
from perceptron_engine.data.boundary import Boundary, Curve
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane, stretch_for
from perceptron_engine.data.samples import as_floats
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.units import class_units
from perceptron_engine.teaching.hand_forms import HandForm

BLACK, GREY, SHADE = "#000000", "#B4B4B4", "#EEEEEE"
PRINT = Style(Palette(**{**dict.fromkeys(asdict(LIGHT), BLACK), "paper": "#FFFFFF"}))
HEAD_HEIGHT = 24
_SMALLEST_TYPE = 5
_MOST_SQUARES, _MOST_POINTS_BESIDE_MATRIX = 12, 10
_AXIS_ROOM = 24
_NAME_SIDES = ((1, -1), (-1, -1), (1, 1), (-1, 1))


class Cell(NamedTuple):
    text: str = ""
    span: int = 1
    is_markup: bool = False
    is_bold: bool = False
    is_shaded: bool = False


Row = list[Cell]


@dataclass
class Table:
    shares: list[float]
    """The columns' widths, relative to each other."""
    heads: list[Row]
    rows: list[Row] = field(default_factory=list)
    framed_from: int | None = None
    """The first column inside the thick frame."""

    def height(self, row_height: float) -> float:
        return HEAD_HEIGHT * len(self.heads) + row_height * len(self.rows)


def write(
    painter: QPainter,
    text: str,
    area: QRectF,
    size: int = 14,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
    *,
    is_bold: bool = False,
    is_serif: bool = False,
    wraps: bool = False,
) -> None:
    """Plain text, in smaller type if it would not fit."""
    flags = align.value
    if wraps:
        flags |= Qt.TextFlag.TextWrapAnywhere.value
    painter.setFont(_fitting_font(text, area.width(), area.height(), flags, size, is_serif, is_bold))
    painter.setPen(QColor(BLACK))
    painter.drawText(area, flags | Qt.TextFlag.TextDontClip.value, text)


@lru_cache(maxsize=2048)
def _fitting_font(
    text: str, width: float, height: float, flags: int, size: int, is_serif: bool, is_bold: bool
) -> QFont:
    for smaller in range(size, _SMALLEST_TYPE - 1, -1):
        font = PRINT.font(smaller, is_serif, is_bold)
        needed = QFontMetricsF(font).boundingRect(QRectF(0, 0, width, height), flags, text)
        if needed.width() <= width and needed.height() <= height:
            break
    return font


def write_markup(painter: QPainter, html: str, area: QRectF, size: int = 13) -> None:
    """One line, centred, and smaller if it would not fit."""
    document = laid_out(html, PRINT, size=size)
    needed = document.size()
    scale = min(1, area.width() / needed.width())
    painter.save()
    painter.translate(area.center())
    painter.scale(scale, scale)
    paint_document(painter, document, QPointF(-needed.width() / 2, -needed.height() / 2), BLACK)
    painter.restore()


def paint_table(painter: QPainter, table: Table, corner: QPointF, width: float, row_height: float) -> None:
    unit = width / sum(table.shares)
    edges = list(accumulate((share * unit for share in table.shares), initial=corner.x()))
    heights = [HEAD_HEIGHT] * len(table.heads) + [row_height] * len(table.rows)
    levels = list(accumulate(heights, initial=corner.y()))
    lines = [QLineF(edges[0], level, edges[-1], level) for level in levels]
    for row, top, bottom in zip([*table.heads, *table.rows], levels, levels[1:], strict=False):
        borders = [edges[column] for column in accumulate((cell.span for cell in row), initial=0)]
        _fill_row(painter, row, borders, top, bottom)
        lines += [QLineF(border, top, border, bottom) for border in borders]
    painter.setPen(PRINT.pen(BLACK, 0.6))
    painter.drawLines(lines)
    if table.framed_from is not None:
        painter.setPen(PRINT.pen(BLACK, 2.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(QPointF(edges[table.framed_from], levels[0]), QPointF(edges[-1], levels[-1])))


def _fill_row(painter: QPainter, row: Row, borders: Sequence[float], top: float, bottom: float) -> None:
    for cell, left, right in zip(row, borders, borders[1:], strict=False):
        box = QRectF(left, top, right - left, bottom - top)
        if cell.is_shaded:
            painter.fillRect(box, QColor(SHADE))
        if cell.is_markup:
            write_markup(painter, cell.text, box.adjusted(3, 0, -3, 0))
        elif cell.text:
            write(painter, cell.text, box.adjusted(2, 0, -2, 0), 13, is_bold=cell.is_bold, is_serif=True)


def mark_of(form: HandForm, point: int) -> str:
    """The shape of the point's class."""
    if form.class_names:
        return SHAPES[int(form.samples.dataset.classes[point])]
    return "●" if form.samples.y[point] > 0 else "□"


def has_grid(form: HandForm) -> bool:
    """A large matrix needs the grid's room."""
    if form.is_dual and form.count > _MOST_POINTS_BESIDE_MATRIX:
        return False
    return form.samples.dataset.features <= 2


def paint_grid(painter: QPainter, form: HandForm, solved: AnyRun | None, area: QRectF) -> None:
    """The view depends on the points alone, so it says nothing of where the line ends."""
    plane, side = Plane(form.samples.dataset, (0, 1)), area.width() - 2 * _AXIS_ROOM
    view = _view(plane.points, side)
    painter.save()
    painter.translate(area.left() + _AXIS_ROOM, area.top() + 18)
    plotter = Plotter(painter, view, PRINT, device=Device(False, 1))
    _rule(plotter)
    write_markup(painter, maths(form.notation.coordinate(0)), QRectF(side + 4, side - 14, _AXIS_ROOM, 18))
    if plane.dataset.features == 2:
        write_markup(painter, maths(form.notation.coordinate(1)), QRectF(-10, -20, _AXIS_ROOM, 18))
    painter.setClipRect(plotter.area)
    boundaries = _boundaries(solved, plane) if solved else []
    for boundary in boundaries:
        line(plotter, boundary, BLACK, 2)
    _mark(plotter, form, plane.points, boundaries)
    painter.restore()


def _view(points: Floats, side: float) -> Viewport:
    """With the origin, unless it is far away."""
    low, high = points.min(axis=0), points.max(axis=0)
    size = float((high - low).max())
    if np.maximum(low, -high).max() <= (2 * size or np.inf):
        low, high = np.minimum(low, 0), np.maximum(high, 0)
    spans = np.where(high > low, high - low, 1)
    is_whole = bool((points == points.round()).all())
    if is_whole and spans.max() <= _MOST_SQUARES:
        pad, stretch = np.full(2, 1.5), 1.0
    else:
        stretch = stretch_for(points)
        pad = spans * 0.2
    (left, bottom), (right, top) = (low - pad).tolist(), (high + pad).tolist()
    return Viewport.showing((left, bottom, right, top), side, side, stretch)


def _ticks(low: float, high: float) -> list[float]:
    step = round_step((high - low) / _MOST_SQUARES)
    if 2 < high - low <= _MOST_SQUARES + 3:
        step = 1
    return [snapped(n * step, step) for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _rule(plotter: Plotter) -> None:
    view, painter = plotter.view, plotter.painter
    left, bottom, right, top = view.bounds
    thin, axis = PRINT.pen(GREY, 0.5), PRINT.pen(BLACK, 1)
    across = _ticks(left, right)
    room = view.width / len(across)
    for u in across:
        x = view.pixel(u, top).x()
        plotter.use(thin if u else axis).drawLine(QLineF(x, 0, x, view.height))
        write(painter, short(u), QRectF(x - room / 2, view.height + 1, room, 15), 10)
    for v in _ticks(bottom, top):
        y = view.pixel(left, v).y()
        plotter.use(thin if v else axis).drawLine(QLineF(0, y, view.width, y))
        write(painter, short(v), QRectF(-_AXIS_ROOM, y - 8, _AXIS_ROOM - 2, 16), 10)
    plotter.use(thin).drawRect(plotter.area)


def _mark(plotter: Plotter, form: HandForm, places: Floats, boundaries: list[Boundary]) -> None:
    names = defaultdict(list)
    for point, (u, v) in enumerate(places.tolist()):
        shape = QPainterPath()
        shape.addText(QPointF(), PRINT.font(14), mark_of(form, point))
        shape.translate(plotter.view.pixel(u, v) - shape.boundingRect().center())
        plotter.use(Qt.PenStyle.NoPen, "paper").drawEllipse(plotter.view.pixel(u, v), 4, 4)
        plotter.use(PRINT.pen(BLACK, 0.6), BLACK).drawPath(shape)
        names[u, v].append(form.notation.point(point))
    for (u, v), here in names.items():
        width, boxes = 21 * len(here), []
        for across, down in _NAME_SIDES:
            box = QRectF(0, 0, width, 18)
            box.moveCenter(plotter.view.pixel(u, v) + QPointF(across * (width / 2 + 2), down * 11))
            boxes.append(box)
        clear = next((box for box in boxes if not _is_crossed(plotter.view, box, boundaries)), boxes[0])
        write_markup(plotter.painter, maths(", ".join(here)), clear)


def _is_crossed(view: Viewport, box: QRectF, boundaries: list[Boundary]) -> bool:
    corners = (box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight())
    u, v = np.array([view.place(corner) for corner in corners]).T
    return any(np.ptp(np.sign(boundary.score(u, v))) > 0 for boundary in boundaries)


def _boundaries(run: AnyRun, plane: Plane) -> list[Boundary]:
    if boundary := presenter_of(run.settings).boundary(run.final, run.samples, plane):
        return [boundary]
    units = [plane.restrict(as_floats(unit), run.samples.map) for unit in class_units(run.final)]
    return [Curve(partial(_lead, units, own)) for own in range(len(units) - 1)]


def _lead(units: list[Boundary], own: int, u: Floats, v: Floats) -> Floats:
    """By how much one class's score beats all the others."""
    scores = [unit.score(u, v) for unit in units]
    return np.asarray(scores.pop(own) - np.max(scores, axis=0))
