"""The points on squared paper, and on a key the final boundary."""

import math
from collections import defaultdict
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.layers.boundary import line
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.viewport import Viewport, round_step, snapped
from perceptron_app.text.class_marks import SHAPES
from perceptron_app.text.markup import maths
from perceptron_engine.base.numerals import short
from perceptron_engine.data.boundary import Boundary, Curve
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane, stretch_for
from perceptron_engine.data.samples import as_floats
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.units import class_units
from perceptron_engine.teaching.hand_forms import HandForm

from .ruling import BLACK, GREY, PRINT, write, write_markup

_MOST_SQUARES, _MOST_POINTS_BESIDE_MATRIX = 12, 10
_AXIS_ROOM = 24
_NAME_SIDES = ((1, -1), (-1, -1), (1, 1), (-1, 1))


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
    plotter = Plotter(painter, view, PRINT)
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
