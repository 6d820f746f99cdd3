"""Grid lines, the axes and their numbers."""

import math

from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from perceptron_app.plot.figure import Sheet
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.plot.viewport import round_step, snapped
from perceptron_app.theme import tinted
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.dataset import Floats

from .caption import caption_corner


def _ticks(low: float, high: float, step: float) -> list[float]:
    return [snapped(n * step, step) for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def grid(
    sheet: Sheet,
    names: tuple[str, str],
    lines: bool = True,
    captioned: Floats | None = None,
    is_on_top: bool = False,
) -> None:
    """`names` is markup for the ends of the two axes. On top of points, the numbers get a backing.

    `captioned` holds the points that a caption keeps off, if there is a caption.
    """
    view, scale, colours = sheet.view, sheet.scale, sheet.colours
    left, bottom, right, top = view.bounds
    metrics = QFontMetricsF(sheet.style.font())
    step = round_step(52 * scale / view.zoom)
    widest = max(metrics.horizontalAdvance(readable(snapped(end, step), 14)) for end in (left, right))
    step = max(step, round_step((widest + 16 * scale) / view.zoom))
    across = [(u, view.pixel(u, 0).x()) for u in _ticks(left, right, step)]
    if view.zoom_up != view.zoom:
        step = round_step(52 * scale / view.zoom_up)
    up = [(v, view.pixel(0, v).y()) for v in _ticks(bottom, top, step)]

    sheet.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    segments = [(u, QLineF(x, 0, x, view.height)) for u, x in across]
    segments += [(v, QLineF(0, y, view.width, y)) for v, y in up]
    for value, segment in segments:
        if lines or not value:
            sheet.use(sheet.style.pen(tinted(colours.quiet, 0.12 if value else 0.65), 1)).drawLine(segment)
    sheet.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    # The numbers follow their axis, and stay at the edge when it is out of view.
    origin, gap = view.pixel(0, 0), 7 * scale
    baseline = min(max(origin.y(), 0) + 19 * scale, view.height - gap)
    column = max((metrics.horizontalAdvance(readable(v, 14)) for v, _ in up), default=0)
    edge = max(min(origin.x(), view.width) - gap, column + gap)
    painter = sheet.painter
    painter.setFont(sheet.style.font())
    painter.setPen(QColor(colours.quiet))

    def write(left: float, y: float, text: str) -> None:
        if is_on_top:
            painter.fillRect(metrics.tightBoundingRect(text).translated(left, y) + backing, paper)
        painter.drawText(QPointF(left, y), text)

    backing, paper = QMarginsF(2, 2, 2, 2) * scale, tinted(colours.paper, 0.8)
    for u, x in across:
        width = metrics.horizontalAdvance(text := readable(u, 14))
        clear = x + width / 2 < edge - column or x - width / 2 > edge
        if (u or not bottom < 0 < top) and width / 2 < x < view.width - width / 2 and clear:
            write(x - width / 2, baseline, text)
    for v, y in up:
        if 10 * scale < y < view.height - 10 * scale and abs(y + 5 * scale - baseline) > 12 * scale:
            text = readable(v, 14)
            write(edge - metrics.horizontalAdvance(text), y + 5 * scale, text)
    patch = QRectF() if captioned is None else caption_corner(sheet, captioned)[2]
    _name_axes(sheet, names, baseline, edge, column, patch)


def _name_axes(
    sheet: Sheet, names: tuple[str, str], baseline: float, edge: float, column: float, patch: QRectF
) -> None:
    """At the axes’ ends, or short of the caption’s `patch`. The numbers end at `baseline` and `edge`."""
    view, scale, gap = sheet.view, sheet.scale, 7 * sheet.scale
    across, up = (QRectF(QPointF(), laid_out(name, sheet.style, size=16).size()) for name in names)
    y = baseline - 34 * scale if baseline > 50 * scale else baseline + 16 * scale
    across.moveCenter(QPointF(view.width - across.width() / 2, y))
    if across.intersects(patch) and patch.left() > across.width():
        across.moveRight(patch.left())
    fits_right = edge + up.width() + 3 * gap < view.width
    up.moveTopLeft(QPointF(edge + 2 * gap if fits_right else edge - column - gap - up.width(), gap))
    if up.intersects(patch) and view.height > 2.5 * patch.height():
        up.moveTop(patch.bottom())
    for name, box in zip(names, (across, up), strict=True):
        sheet.text(name, box.center(), sheet.colours.quiet, 16)
