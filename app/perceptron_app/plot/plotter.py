"""What a layer draws with: a painter that knows the view, the style and what is already in the way."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import starmap
from typing import NamedTuple, Self, TypeVar, cast

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF, QTransform
from shiboken6 import Shiboken

from perceptron_app.theme import Style, tinted
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.dataset import Floats

from .obstacles import Obstacles
from .recording import when_painting
from .rich_text import Text, laid_out, paint_document
from .viewport import Viewport

T = TypeVar("T")
DASH_DOT = Qt.PenStyle.DashDotLine
NO_PEN = Qt.PenStyle.NoPen
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
_NO_BRUSH = Qt.BrushStyle.NoBrush
_ROUND, _SQUARE, _FLAT = Qt.PenCapStyle.RoundCap, Qt.PenCapStyle.SquareCap, Qt.PenCapStyle.FlatCap
_THIN = 2
"""Below this many pixels, a square end looks like a round one."""
_NEARLY_ONE = 1.4


class ClickArea(NamedTuple):
    """A place in a figure that answers the mouse."""

    name: str
    area: QRectF
    changes: Mapping[str, object]
    """What a click changes in the view."""


_collected: ContextVar[list[ClickArea] | None] = ContextVar("click areas", default=None)


@contextmanager
def collecting() -> Iterator[list[ClickArea]]:
    """The click areas of the figures that are painted meanwhile, in the widget's pixels."""
    click_areas: list[ClickArea] = []
    token = _collected.set(click_areas)
    try:
        yield click_areas
    finally:
        _collected.reset(token)


def collect(painter: QPainter, areas: list[ClickArea]) -> None:
    if (collected := _collected.get()) is not None:
        collected += [each._replace(area=painter.worldTransform().mapRect(each.area)) for each in areas]


def is_live() -> bool:
    """False in an export, which therefore draws no controls."""
    return _collected.get() is not None


def add_click_area(plotter: "Plotter", name: str, area: QRectF, **changes: object) -> None:
    plotter.click_areas.append(ClickArea(name, area, changes))


class Device(NamedTuple):
    """What a figure is laid out for."""

    is_raster: bool
    pixel_ratio: float

    @classmethod
    def of(cls, painter: QPainter) -> Self:
        is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        return cls(is_raster, painter.device().devicePixelRatioF())


class Plotter:
    """A painter, with where it looks and how large it draws."""

    def __init__(
        self,
        painter: QPainter,
        view: Viewport,
        style: Style,
        device: Device | None = None,
        obstacles: Obstacles | None = None,
    ) -> None:
        self.painter, self.view, self.style = painter, view, style
        self.colours, self.scale = style.colours, style.scale
        self.area = QRectF(0, 0, view.width, view.height)
        self.obstacles = obstacles or Obstacles(view)
        self.is_raster, self.pixel_ratio = device or Device.of(painter)
        self.click_areas: list[ClickArea] = []
        self.riders: list[Callable[[Plotter, Boundary], None]] = []
        """Marks that stand on the figure's boundary. Each paint draws them wherever it has got to."""
        self.shafts: list[Callable[[Boundary], QLineF | None]] = []
        """Where the arrow w stands, given the boundary."""
        self.labels: list[tuple[Text, QTransform]] = []
        """Each with its placing, so that the pointer can find the numbers in it."""
        self.is_covered = False
        if device is None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def but(self, view: Viewport | None = None, style: Style | None = None) -> Self:
        plotter = object.__new__(type(self))
        vars(plotter).update(vars(self))  # Several times quicker than `copy`.
        plotter.view, plotter.style = view or self.view, style or self.style
        plotter.colours, plotter.scale = plotter.style.colours, plotter.style.scale
        return plotter

    def cover(self, colour: str) -> None:
        """Fills the whole view, so that the paper need not be painted under it."""
        self.painter.fillRect(self.area, self.style.colour(colour))
        self.is_covered = True

    def use(self, pen: QPen | Qt.PenStyle, fill: QColor | str | None = None) -> QPainter:
        self.painter.setPen(pen)
        self.painter.setBrush(_NO_BRUSH if fill is None else self.style.brush(fill))
        return self.painter

    def shade(self, region: QPainterPath, colour: str) -> None:
        """For a region whose edges a line will cover, so that they need not be smooth."""
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.use(NO_PEN, colour).drawPath(region)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def lines(self, segments: Sequence[QLineF], pen: QPen) -> None:
        when_painting(self.painter, _paint_lines, [QLineF(each) for each in segments], pen, self.is_raster)

    def chords(self, ends: Floats, pen: QPen, is_rough: bool = False) -> None:
        """Lines from pairs of pixels. `is_rough` allows square ends and hairlines, which are quicker."""
        if is_rough and pen.style() is SOLID:
            pen.setCapStyle(_SQUARE)
            if pen.widthF() < _NEARLY_ONE:
                pen.setWidth(1)
            when_painting(self.use(pen), draw_lines, ends)
            return
        segments = list(starmap(QLineF, ends.reshape(-1, 4).tolist()))
        when_painting(self.painter, _paint_lines, segments, pen, self.is_raster)

    def polygon(self, places: Iterable[Iterable[float]]) -> QPolygonF:
        return QPolygonF([self.view.pixel(*place) for place in places])

    def text(self, html: str, centre: QPointF, colour: str, size: float = 15, backed: bool = False) -> QRectF:
        """Centred on a pixel, but kept in view. Returns the box that it fills."""
        document = laid_out(html, self.style, size=size)
        width, height, gap = document.size().width(), document.size().height(), 4 * self.scale
        x = max(gap, min(centre.x() - width / 2, self.view.width - width - gap))
        y = max(0, min(centre.y() - height / 2, self.view.height - height))
        box = QRectF(x, y, width, height)
        self.write(document, box, colour, backed)
        return box

    def write(self, document: Text, box: QRectF, colour: str, backed: bool = False) -> None:
        if backed:
            rim = 4 * self.scale
            patch = box.adjusted(-rim, 0, rim, 0)
            self.use(NO_PEN, tinted(self.colours.paper, 0.85)).drawRoundedRect(patch, rim, rim)
        paint_document(self.painter, document, box.topLeft(), self.style.colour(colour).name())

    def arrow(self, tail: QPointF, tip: QPointF, colour: str | QColor, width: float = 3) -> None:
        x, y, tip_x, tip_y = tail.x(), tail.y(), tip.x(), tip.y()
        length = math.hypot(tip_x - x, tip_y - y)
        if length < 1:
            return
        share = min(length, (6 + 2.6 * width) * self.scale) / length
        across, down = (tip_x - x) * share, (tip_y - y) * share
        shaft = QLineF(x, y, tip_x - 0.8 * across, tip_y - 0.8 * down)
        when_painting(self.painter, _paint_lines, [shaft], self.style.pen(colour, width), self.is_raster)
        barbs = [
            QPointF(tip_x - across - side * down, tip_y - down + side * across) for side in (0.45, -0.45)
        ]
        self.use(NO_PEN, colour).drawPolygon([QPointF(tip), *barbs])


def _paint_lines(painter: QPainter, segments: list[QLineF], pen: QPen, is_raster: bool) -> None:
    """In pixels, Qt draws a long line ten times quicker if its ends are not round. So they are discs."""
    radius = pen.widthF() / 2
    is_thin = radius < _THIN / 2
    if is_raster and pen.capStyle() is _ROUND and (is_thin or pen.color().alpha() == 255):
        if not is_thin:
            painter.setPen(NO_PEN)
            painter.setBrush(pen.brush())
            for segment in segments:
                painter.drawEllipse(segment.p1(), radius, radius)
                painter.drawEllipse(segment.p2(), radius, radius)
        pen = QPen(pen)
        pen.setCapStyle(_SQUARE if is_thin else _FLAT)
    painter.setPen(pen)
    painter.setBrush(_NO_BRUSH)
    painter.drawLines(segments)


def as_qt_array(kind: type[T], rows: Floats) -> T:
    """Each row holds the fields of one, so none needs a Python object. It is valid while the array lives."""
    return cast(T, Shiboken.wrapInstance(rows.ctypes.data, kind))


def draw_lines(painter: QPainter, ends: Floats) -> None:
    """From pairs of pixels, with the painter's pen, in one call."""
    rows = np.ascontiguousarray(ends, np.float64).reshape(-1, 4)
    if len(rows):
        painter.drawLines(as_qt_array(QLineF, rows), len(rows))
