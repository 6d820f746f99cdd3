"""A picture in the plane, as layers. Each is laid out on a sheet, and then painted as often as needed."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby
from typing import Any, Concatenate, NamedTuple, ParamSpec, Self

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPolygonF

from perceptron_app.theme import Style, tinted
from perceptron_engine.data.boundary import Boundary, StraightLine
from perceptron_engine.data.plane import Bounds

from .recording import Recording, when_painting
from .rich_text import laid_out, paint_document, paint_fitted
from .room import Entry, Room
from .viewport import Viewport

P = ParamSpec("P")
DASH_DOT = Qt.PenStyle.DashDotLine
NO_PEN = Qt.PenStyle.NoPen
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
_NO_BRUSH = Qt.BrushStyle.NoBrush
_ROUND, _SQUARE, _FLAT = Qt.PenCapStyle.RoundCap, Qt.PenCapStyle.SquareCap, Qt.PenCapStyle.FlatCap
_THIN = 2
"""Below this many pixels, a square end looks like a round one."""


class Spot(NamedTuple):
    """A place in a figure that answers the mouse."""

    name: str
    area: QRectF
    changes: Mapping[str, object]
    """What a click changes in the view."""


_collected: ContextVar[list[Spot] | None] = ContextVar("spots", default=None)


@contextmanager
def collecting() -> Iterator[list[Spot]]:
    """The spots of the figures that are painted meanwhile, in the widget's pixels."""
    spots: list[Spot] = []
    token = _collected.set(spots)
    try:
        yield spots
    finally:
        _collected.reset(token)


def is_live() -> bool:
    """False in an export, which therefore draws no controls."""
    return _collected.get() is not None


def add_spot(sheet: "Sheet", name: str, area: QRectF, **changes: object) -> None:
    sheet.spots.append(Spot(name, area, changes))


class Device(NamedTuple):
    """What a figure is laid out for."""

    is_raster: bool
    pixel_ratio: float

    @classmethod
    def of(cls, painter: QPainter) -> Self:
        is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        return cls(is_raster, painter.device().devicePixelRatioF())


class Sheet:
    """A painter, with where it looks and how large it draws."""

    def __init__(
        self,
        painter: QPainter,
        view: Viewport,
        style: Style,
        device: Device | None = None,
        room: Room | None = None,
    ) -> None:
        self.painter, self.view, self.style = painter, view, style
        self.colours, self.scale = style.colours, style.scale
        self.area = QRectF(0, 0, view.width, view.height)
        self.room = room or Room(view)
        self.is_raster, self.pixel_ratio = device or Device.of(painter)
        self.spots: list[Spot] = []
        self.riders: list[Callable[[Sheet, Boundary], None]] = []
        """Marks that stand on the figure's boundary. Each paint draws them wherever it has got to."""
        self.is_covered = False
        if device is None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def but(self, view: Viewport | None = None, style: Style | None = None) -> Self:
        sheet = copy(self)
        sheet.view, sheet.style = view or self.view, style or self.style
        sheet.colours, sheet.scale = sheet.style.colours, sheet.style.scale
        return sheet

    def cover(self, colour: str) -> None:
        """Fills the whole sheet, so that the paper need not be painted under it."""
        self.painter.fillRect(self.area, self.style.colour(colour))
        self.is_covered = True

    def use(self, pen: QPen | Qt.PenStyle, fill: QColor | str | None = None) -> QPainter:
        self.painter.setPen(pen)
        self.painter.setBrush(_NO_BRUSH if fill is None else self.style.brush(fill))
        return self.painter

    def lines(self, segments: Sequence[QLineF], pen: QPen) -> None:
        when_painting(self.painter, _paint_lines, [QLineF(each) for each in segments], pen, self.is_raster)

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


Paint = Callable[[Sheet], None]


class Role(Enum):
    AXES = auto()
    POINTS = auto()
    """Like the axes, they stand still during a run, so the screen keeps both as an image."""
    BOUNDARY = auto()
    """The main boundary or its shaded sides, drawn from the argument `boundary`."""
    HALOS = auto()
    RINGS = auto()
    MARKS = auto()
    LABELS = auto()
    """Words and their arrows, and other marks too fine to be read while moves are fast.

    They then follow only when words are due.
    """


def is_same(one: object, other: object) -> bool:
    """Plain values by what they hold, and anything else, which may be large, by identity."""
    if one is other:
        return True
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(is_same, one, other))
    return isinstance(one, str | int | float | StraightLine) and type(one) is type(other) and one == other


class Layer(NamedTuple):
    """`draw` must read nothing but the sheet and its arguments, and these must not change."""

    role: Role
    draw: Callable[..., object]
    arguments: Mapping[str, Any]

    def draws_like(self, other: "Layer") -> bool:
        """The function and its arguments are the layer's key, so no key can be out of date."""
        ours, theirs = self.arguments, other.arguments
        return (
            self.draw == other.draw
            and ours.keys() == theirs.keys()
            and all(is_same(ours[name], theirs[name]) for name in ours)
        )


@dataclass
class Figure:
    bounds: Bounds
    layers: list[Layer] = field(default_factory=list)
    """From the bottom up."""
    stretch: float = 1
    key: str = ""
    """Markup for what the window explains outside the plot. Exports print it underneath."""
    anchor: object = None
    """What the labels point at. When it changes they follow at once, however fast the moves."""
    rough_layers: list[Layer] = field(default_factory=list)
    """Cheaper ones, if any, which the screen shows while moves are fast and the anchor holds."""

    def add(
        self, role: Role, draw: Callable[Concatenate[Sheet, P], object], /, *_: P.args, **arguments: P.kwargs
    ) -> Self:
        """A layer on top. Its arguments go by name."""
        assert not _
        self.layers.append(Layer(role, draw, arguments))
        return self

    def of_role(self, role: Role) -> list[Layer]:
        return [layer for layer in self.layers if layer.role is role]

    def without(self, role: Role) -> Self:
        return replace(self, layers=[layer for layer in self.layers if layer.role is not role])

    @property
    def boundary(self) -> Boundary | None:
        return next((layer.arguments["boundary"] for layer in self.of_role(Role.BOUNDARY)), None)

    def with_boundary(self, boundary: Boundary) -> Self:
        """One moment of a glide. Every other layer stays as it is."""

        def moved(layer: Layer) -> Layer:
            return layer._replace(arguments={**layer.arguments, "boundary": boundary})

        return replace(
            self, layers=[moved(each) if each.role is Role.BOUNDARY else each for each in self.layers]
        )

    def viewport(self, width: float, height: float) -> Viewport:
        return Viewport.showing(self.bounds, width, height, self.stretch)

    def paint(self, painter: QPainter, size: QSizeF, style: Style) -> None:
        strip = style.px(28) if self.key else 0
        area = QRectF(style.px(8), size.height() - strip, size.width() - style.px(16), strip)
        if self.key:
            paint_fitted(painter, self.key, style, area)
        view = self.viewport(size.width(), size.height() - strip)
        painter.setClipRect(QRectF(0, 0, view.width, view.height))
        FigureLayout(self, view, style, Device.of(painter)).paint(painter)


class Placed(NamedTuple):
    """A layer that has been laid out."""

    layer: Layer
    recording: Recording
    sheet: Sheet
    seen: list[Entry] | None
    """What stood in the room before it, if it looked."""
    added: list[Entry]
    """What it put in the room."""


class FigureLayout:
    """A figure's layers, laid out for one view. Those that have not changed come from the `last` layout."""

    def __init__(
        self,
        figure: Figure,
        view: Viewport,
        style: Style,
        device: Device,
        last: "FigureLayout | None" = None,
        labels_may_lag: bool = False,
    ) -> None:
        self.figure, self.view, self.style, self.device = figure, view, style, device
        if last and (last.view, last.style, last.device) != (view, style, device):
            last = None
        earlier = last.placed if last else []
        lagging = [each for each in earlier if each.layer.role is Role.LABELS]
        lags = bool(
            labels_may_lag
            and last
            and is_same(last.figure.anchor, figure.anchor)
            and len(lagging) == len(figure.of_role(Role.LABELS))
        )
        room = Room(view)
        self.placed: list[Placed] = []
        for layer in figure.layers:
            placed = (
                lagging.pop(0) if lags and layer.role is Role.LABELS else _unchanged(layer, earlier, room)
            )
            if placed:
                room.entries += placed.added
            self.placed.append(placed or self._place(layer, room))

    def _place(self, layer: Layer, room: Room) -> Placed:
        recording, before = Recording(), room.entries.copy()
        sheet = Sheet(recording.painter, self.view, self.style, self.device, room)
        room.was_read = False
        layer.draw(sheet, **layer.arguments)
        return Placed(layer, recording, sheet, before if room.was_read else None, room.entries[len(before) :])

    def paint(self, painter: QPainter, play: Callable[[QPainter, list[Placed]], None] | None = None) -> None:
        """The screen gives its own way to `play` each run of layers, from the images that it keeps."""
        sheet = Sheet(painter, self.view, self.style, self.device)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not (self.placed and self.placed[0].sheet.is_covered):
            sheet.cover("paper")
        for _, run in groupby(self.placed, lambda placed: KEPT.get(placed.layer.role)):
            (play or play_all)(painter, list(run))
        spots, boundary = _collected.get(), self.figure.boundary
        for placed in self.placed:
            if boundary is not None:
                for rider in placed.sheet.riders:
                    rider(sheet, boundary)
            if spots is not None:
                mapped = painter.worldTransform().mapRect
                spots += [spot._replace(area=mapped(spot.area)) for spot in placed.sheet.spots]


KEPT = {Role.AXES: Role.POINTS, Role.POINTS: Role.POINTS, Role.LABELS: Role.LABELS}
"""The roles that the screen can keep as images. Neighbours with the same value share one."""


def play_all(painter: QPainter, layers: list[Placed]) -> None:
    for placed in layers:
        placed.recording.play(painter)


def _unchanged(layer: Layer, earlier: list[Placed], room: Room) -> Placed | None:
    for placed in earlier:
        if layer.draws_like(placed.layer) and (placed.seen is None or room.holds_just(placed.seen)):
            return placed
    return None
