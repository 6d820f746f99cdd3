"""A picture in the plane, as layers. Each is laid out once, and then painted as often as needed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Concatenate, NamedTuple, ParamSpec, Self

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from perceptron_app.theme import Style
from perceptron_engine.data.boundary import Boundary, StraightLine
from perceptron_engine.data.plane import Bounds

from .obstacles import Entry, Obstacles
from .plotter import Device, Plotter, collect
from .recording import Recording
from .rich_text import paint_fitted
from .viewport import Viewport

P = ParamSpec("P")
Paint = Callable[[Plotter], None]
WHOLE: Bounds = (-1, -1, 1, 1)
"""The bounds of a figure that fits itself to its view. Narrower ones magnify it."""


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
    """`draw` must read nothing but the plotter and its arguments, and these must not change."""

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
    legend: str = ""
    """Markup for what the window explains outside the plot. Exports print it underneath."""
    anchor: object = None
    """What the labels point at. When it changes they follow at once, however fast the moves."""
    rough_layers: list[Layer] = field(default_factory=list)
    """Cheaper ones, if any, which the screen shows while moves are fast and the anchor holds."""

    def add(
        self,
        role: Role,
        draw: Callable[Concatenate[Plotter, P], object],
        /,
        *_: P.args,
        **arguments: P.kwargs,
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
        strip = style.px(28) if self.legend else 0
        area = QRectF(style.px(8), size.height() - strip, size.width() - style.px(16), strip)
        if self.legend:
            paint_fitted(painter, self.legend, style, area)
        view = self.viewport(size.width(), size.height() - strip)
        painter.setClipRect(QRectF(0, 0, view.width, view.height))
        FigureLayout(self, view, style, Device.of(painter)).paint(painter)


@dataclass(eq=False, slots=True)
class Placed:
    """A layer that has been laid out."""

    layer: Layer
    recording: Recording
    plotter: Plotter
    seen: list[Entry] | None
    """What stood in the way before it, if it looked."""
    added: list[Entry]
    """The obstacles that it added."""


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
        covered: Sequence[QRectF] = (),
    ) -> None:
        """Labels keep off what is `covered`, which must be as it was for the `last` layout."""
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
        obstacles = Obstacles(view, covered)
        self.placed: list[Placed] = []
        for layer in figure.layers:
            placed = (
                lagging.pop(0)
                if lags and layer.role is Role.LABELS
                else _unchanged(layer, earlier, obstacles)
            )
            if placed:
                obstacles.entries += placed.added
            self.placed.append(placed or self._place(layer, obstacles))

    def _place(self, layer: Layer, obstacles: Obstacles) -> Placed:
        recording, before = Recording(), obstacles.entries.copy()
        plotter = Plotter(recording.painter, self.view, self.style, self.device, obstacles)
        obstacles.was_read = False
        layer.draw(plotter, **layer.arguments)
        return Placed(
            layer,
            recording,
            plotter,
            before if obstacles.was_read else None,
            obstacles.entries[len(before) :],
        )

    def paint(self, painter: QPainter, play: Callable[[], None] | None = None) -> None:
        """The screen gives its own way to `play` the layers, from the images that it keeps."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not (self.placed and self.placed[0].plotter.is_covered):
            painter.fillRect(QRectF(0, 0, self.view.width, self.view.height), self.style.colour("paper"))
        if play:
            play()
        else:
            play_all(painter, self.placed)
        for placed in self.placed:
            if placed.plotter.click_areas:
                collect(painter, placed.plotter.click_areas)
            for rider in placed.plotter.riders:
                if (boundary := self.figure.boundary) is not None:
                    rider(Plotter(painter, self.view, self.style, self.device), boundary)


def play_all(painter: QPainter, layers: list[Placed]) -> None:
    for placed in layers:
        placed.recording.play(painter)


def _unchanged(layer: Layer, earlier: list[Placed], obstacles: Obstacles) -> Placed | None:
    for placed in earlier:
        if (
            layer.role is placed.layer.role
            and layer.draws_like(placed.layer)
            and (placed.seen is None or obstacles.holds_just(placed.seen))
        ):
            return placed
    return None
