"""Grid lines, the axes and their numbers."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from perceptron_app.plot.obstacles import FAINT
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.plot.viewport import Viewport, multiples, round_step, snapped
from perceptron_app.theme import Style, tinted
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.boundary import StraightLine

NUMBER_SIZE, SLIDE_NUMBER_SIZE = 13, 15
_MARK_REACH, _RING_REACH, _AIR = 10, 23, 4
Tick = tuple[str, float]
"""A number, and its pixel along the axis."""
Coordinates = tuple[tuple[float, float], ...]


class _Numbers(NamedTuple):
    """They follow their axis, and stay at the edge when it is out of view."""

    texts: list[tuple[str, QPointF]]
    boxes: list[QRectF]
    baseline: float
    """Of the numbers across."""
    edge: float
    """Where the numbers up end, on the right."""
    column: float
    """The width of the numbers up."""


def _step_across(view: Viewport, style: Style) -> float:
    metrics, step = QFontMetricsF(style.font()), round_step(52 * style.scale / view.zoom)
    widest = max(metrics.horizontalAdvance(readable(snapped(end, step), 14)) for end in view.bounds[::2])
    return max(step, round_step((widest + 16 * style.scale) / view.zoom))


def ticks_across(view: Viewport, style: Style) -> list[Tick]:
    left, _, right, _ = view.bounds
    step = _step_across(view, style)
    return [(readable(u, 14), view.pixel(u, 0).x()) for u in multiples(step, left, right)]


def _ticks_up(view: Viewport, style: Style) -> list[Tick]:
    _, bottom, _, top = view.bounds
    is_even = view.zoom_up == view.zoom
    step = _step_across(view, style) if is_even else round_step(52 * style.scale / view.zoom_up)
    return [(readable(v, 14), view.pixel(0, v).y()) for v in multiples(step, bottom, top)]


def _off_the_points(box: QRectF, centres: list[QPointF], reach: float, is_across: bool) -> QPointF:
    """The shift that takes a number out from under a point on its axis: down, or to the left."""
    for centre in centres:
        ring = QRectF(centre, centre).adjusted(-reach, -reach, reach, reach)
        if is_across and ring.intersects(box) and centre.y() < box.top():
            return QPointF(0, ring.bottom() - box.top())
        if not is_across and ring.intersects(box) and centre.x() > box.right():
            return QPointF(ring.left() - box.right(), 0)
    return QPointF()


@lru_cache(maxsize=128)
def _numbers(view: Viewport, style: Style, size: float, points: Coordinates = ()) -> _Numbers:
    metrics, scale, up = QFontMetricsF(style.font(size)), style.scale, _ticks_up(view, style)
    origin, gap = view.pixel(0, 0), 7 * scale
    baseline = min(max(origin.y(), 0) + 19 * scale, view.height - gap)
    column = max((metrics.horizontalAdvance(text) for text, _ in up), default=0)
    edge = max(min(origin.x(), view.width) - gap, column + gap)
    texts, centres = [], [view.pixel(*place) for place in points]

    def put(text: str, start: QPointF, is_across: bool) -> None:
        box = metrics.tightBoundingRect(text).translated(start)
        texts.append((text, start + _off_the_points(box, centres, _RING_REACH * scale, is_across)))

    for text, x in ticks_across(view, style):
        half = metrics.horizontalAdvance(text) / 2
        is_clear = x + half < edge - column or x - half > edge
        if (text != "0" or not 0 < origin.y() < view.height) and half < x < view.width - half and is_clear:
            put(text, QPointF(x - half, baseline), is_across=True)
    for text, y in up:
        if 10 * scale < y < view.height - 10 * scale and abs(y + 5 * scale - baseline) > 12 * scale:
            put(text, QPointF(edge - metrics.horizontalAdvance(text), y + 5 * scale), is_across=False)
    boxes = [metrics.tightBoundingRect(text).translated(start) for text, start in texts]
    return _Numbers(texts, boxes, baseline, edge, column)


def grid(
    plotter: Plotter,
    names: tuple[str, str] | None,
    lines: bool = True,
    is_on_top: bool = False,
    size: float = SLIDE_NUMBER_SIZE,
    clear_of: float | None = None,
    points: Coordinates = (),
) -> None:
    """`names` is markup for the ends of the two axes. On top of points, the numbers get a backing.

    `clear_of` is the place across of an upright mark, which no number may touch.
    """
    view, style, colours, painter = plotter.view, plotter.style, plotter.colours, plotter.painter
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    segments = [(text, QLineF(x, 0, x, view.height)) for text, x in ticks_across(view, style)]
    segments += [(text, QLineF(0, y, view.width, y)) for text, y in _ticks_up(view, style)]
    for text, segment in segments:
        if lines or text == "0":
            plotter.use(style.pen(tinted(colours.quiet, 0.42 if text == "0" else 0.08), 1)).drawLine(segment)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    numbers, covered = _numbers(view, style, size, points), list(plotter.obstacles.covered)
    if clear_of is not None:
        reach = _MARK_REACH * plotter.scale
        covered.append(QRectF(view.pixel(clear_of, 0).x() - reach, 0, 2 * reach, view.height))
    painter.setFont(style.font(size))
    painter.setPen(QColor(colours.quiet))
    for (text, start), box in zip(numbers.texts, numbers.boxes, strict=True):
        if any(map(box.intersects, covered)):
            continue
        if is_on_top:
            backing, corner = QPainterPath(), 4 * plotter.scale
            backing.addRoundedRect(box + QMarginsF(3, 3, 3, 3) * plotter.scale, corner, corner)
            painter.fillPath(backing, tinted(colours.paper, 0.85))
        painter.drawText(start, text)
    if names is not None:
        note_axes(plotter, size)
        name_axes(plotter, names, list(plotter.obstacles.covered), size)


def note_axes(plotter: Plotter, size: float = SLIDE_NUMBER_SIZE, points: Coordinates = ()) -> None:
    """Later labels keep off the axes and their numbers."""
    view, origin = plotter.view, plotter.view.pixel(0, 0)
    air = QMarginsF(_AIR, _AIR, _AIR, _AIR) * plotter.scale
    boxes = _numbers(view, plotter.style, size, points).boxes
    plotter.obstacles.add_boxes([box + air for box in boxes], 2 * FAINT)
    plotter.obstacles.add_stroke(QLineF(0, origin.y(), view.width, origin.y()), 2 * FAINT)
    plotter.obstacles.add_stroke(QLineF(origin.x(), 0, origin.x(), view.height), FAINT / 3)


def side_scores(view: Viewport, line: StraightLine, pixels: Sequence[QPointF]) -> list[float]:
    """Their signs tell on which side of the line each pixel lies."""
    return [line.constant + line.u_weight * u + line.v_weight * v for u, v in map(view.place, pixels)]


def _off_the_line(view: Viewport, line: StraightLine, box: QRectF, shifts: Sequence[QPointF]) -> QRectF:
    """The box, moved by the first shift that frees it if the line crosses it."""
    for moved in (box, *map(box.translated, shifts)):
        corners = (moved.topLeft(), moved.topRight(), moved.bottomLeft(), moved.bottomRight())
        scores = side_scores(view, line, corners)
        if not min(scores) < 0 < max(scores) and QRectF(0, 0, view.width, view.height).contains(moved):
            return moved
    return box


def name_axes(
    plotter: Plotter,
    names: tuple[str, str],
    covered: list[QRectF] | None = None,
    size: float = SLIDE_NUMBER_SIZE,
    line: StraightLine | None = None,
) -> None:
    """At the axes’ ends, off the `line`, or short of what is `covered`: by default, the labels so far."""
    view, scale, gap = plotter.view, plotter.scale, 7 * plotter.scale
    _, _, baseline, edge, column = _numbers(view, plotter.style, size)
    across, up = (QRectF(QPointF(), laid_out(name, plotter.style, size=16).size()) for name in names)
    y = baseline - 34 * scale if baseline > 50 * scale else baseline + 16 * scale
    across.moveCenter(QPointF(view.width - across.width() / 2 - gap, y))
    fits_right = edge + up.width() + 3 * gap < view.width
    up.moveTopLeft(QPointF(edge + 2 * gap if fits_right else edge - column - gap - up.width(), gap))
    if line is not None:
        aside = [QPointF(0, -across.height() - gap), QPointF(-across.width() - 2 * gap, 0)]
        across = _off_the_line(view, line, across, aside)
        up = _off_the_line(view, line, up, [QPointF(up.width() + gap, 0), QPointF(0, up.height() + 2 * gap)])
    for patch in plotter.obstacles.labels if covered is None else covered:
        if across.intersects(patch) and patch.left() > across.width():
            across.moveRight(patch.left() - gap)
        if up.intersects(patch) and patch.height() > patch.width():
            up.moveLeft(patch.right() + gap)
        elif up.intersects(patch) and patch.bottom() + up.height() < view.height:
            up.moveTop(patch.bottom() + gap / 2)
    for name, box in zip(names, (across, up), strict=True):
        plotter.obstacles.take(box)
        plotter.text(name, box.center(), plotter.colours.quiet, 16)
