"""A picture in the plane, as layers that paint on a sheet."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPolygonF

from perceptron_app.theme import Style, tinted
from perceptron_engine.data.plane import Bounds

from .rich_text import laid_out, paint_document, paint_fitted
from .room import Room
from .viewport import Viewport

DASH_DOT = Qt.PenStyle.DashDotLine
NO_PEN = Qt.PenStyle.NoPen
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
_THIN = 2
"""Below this many pixels, a square end looks like a round one."""


class Sheet:
    """A painter, with where it looks and how large it draws."""

    def __init__(self, painter: QPainter, view: Viewport, style: Style) -> None:
        self.painter, self.view, self.style = painter, view, style
        self.colours, self.scale = style.colours, style.scale
        self.area = QRectF(0, 0, view.width, view.height)
        self.room = Room(view)
        self.is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def use(self, pen: QPen | Qt.PenStyle, fill: QColor | str | None = None) -> QPainter:
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else self.style.colour(fill))
        return self.painter

    def lines(self, segments: Sequence[QLineF], pen: QPen) -> None:
        """In pixels, Qt draws a long line ten times quicker if its ends are not round. So they are discs."""
        painter, is_thin = self.use(pen), pen.widthF() < _THIN
        can_overlap = is_thin or pen.color().alpha() == 255
        if not (self.is_raster and can_overlap and pen.capStyle() is Qt.PenCapStyle.RoundCap):
            painter.drawLines(segments)
            return
        if not is_thin:
            radius = pen.widthF() / 2
            self.use(NO_PEN, pen.color())
            for segment in segments:
                painter.drawEllipse(segment.p1(), radius, radius)
                painter.drawEllipse(segment.p2(), radius, radius)
        blunt = QPen(pen)
        blunt.setCapStyle(Qt.PenCapStyle.SquareCap if is_thin else Qt.PenCapStyle.FlatCap)
        self.use(blunt).drawLines(segments)

    def polygon(self, places: Iterable[Iterable[float]]) -> QPolygonF:
        return QPolygonF([self.view.pixel(*place) for place in places])

    def text(self, html: str, centre: QPointF, colour: str, size: float = 15, backed: bool = False) -> QRectF:
        """Centred on a pixel, but kept on the sheet. Returns the box that it fills."""
        document = laid_out(html, self.style, size=size)
        width, height, gap = document.size().width(), document.size().height(), 4 * self.scale
        x = max(gap, min(centre.x() - width / 2, self.view.width - width - gap))
        y = max(0, min(centre.y() - height / 2, self.view.height - height))
        if backed:
            patch = QRectF(x - gap, y, width + 2 * gap, height)
            self.use(NO_PEN, tinted(self.colours.paper, 0.85)).drawRoundedRect(patch, gap, gap)
        paint_document(self.painter, document, QPointF(x, y), self.style.colour(colour).name())
        return QRectF(x, y, width, height)

    def arrow(self, tail: QPointF, tip: QPointF, colour: str | QColor, width: float = 3) -> None:
        along = tip - tail
        length = math.hypot(along.x(), along.y())
        if length < 1:
            return
        head = along * (min(length, (6 + 2.6 * width) * self.scale) / length)
        across = QPointF(-head.y(), head.x()) * 0.45
        self.lines([QLineF(tail, tip - head * 0.8)], self.style.pen(colour, width))
        self.use(NO_PEN, colour).drawPolygon([tip, tip - head + across, tip - head - across])


Paint = Callable[[Sheet], None]


@dataclass
class Figure:
    bounds: Bounds
    under: list[Paint] = field(default_factory=list)
    still: list[Paint] = field(default_factory=list)
    """The layers that do not move during a run. The screen keeps them as one image."""
    over: list[Paint] = field(default_factory=list)
    still_key: object = None
    """Equal whenever `still` paints the same. None if that is not worth knowing."""

    stretch: float = 1
    key: str = ""
    """Markup for what the window explains outside the plot. Exports print it underneath."""

    def viewport(self, width: float, height: float) -> Viewport:
        return Viewport.showing(self.bounds, width, height, self.stretch)

    def paint(self, painter: QPainter, size: QSizeF, style: Style) -> None:
        strip = style.px(28) if self.key else 0
        area = QRectF(style.px(8), size.height() - strip, size.width() - style.px(16), strip)
        if self.key:
            paint_fitted(painter, self.key, style, area)
        sheet = Sheet(painter, self.viewport(size.width(), size.height() - strip), style)
        painter.setClipRect(sheet.area)
        painter.fillRect(sheet.area, QColor(style.colours.paper))
        for layer in (*self.under, *self.still, *self.over):
            layer(sheet)
