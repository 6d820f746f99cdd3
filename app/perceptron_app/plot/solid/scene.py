"""A scene: what is behind one plane, the plane as a veil, what is in front, and the labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor

from perceptron_app.plot.figure import WHOLE, Figure, Role
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.plot.viewport import Viewport, multiples, round_step
from perceptron_app.text.markup import maths, number
from perceptron_app.theme import Style, mixed, tinted
from perceptron_engine.analysis.geometry import Box, section
from perceptron_engine.data.dataset import Floats, Mask
from perceptron_engine.data.plane import Bounds

from .projection import Camera, Projection, outline

_SIDES = np.array([(1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1)], float)
_FURTHER = np.array([0, 22, 48, 80.0])
_STEPS, _WAYS = np.repeat(_FURTHER, len(_SIDES)), np.tile(_SIDES, (len(_FURTHER), 1))
"""Each side at each distance, the nearest first."""
_LENGTHS = np.linalg.norm(_WAYS, axis=1)
_PIXELS_PER_COST = 45
_ALONG = np.linspace(0, 1, 24)[:, None, None]
Part = Callable[[Projection], None]

_FOOT = 34
"""Room under the scene, for the window's slider and hint."""


class Label(NamedTuple):
    place: Floats
    html: str
    colour: str = "ink"
    size: float = 18
    gap: float = 7
    brief: str = ""
    """Takes the place of `html` in a narrow picture."""
    is_optional: bool = False
    """Left out where it would cover something."""
    may_stray: bool = False
    """It may stand further off, with a thin line to its place."""


def _overlaps(boxes: Floats, others: Floats) -> Mask:
    """For each pair of rows (left, top, right, bottom)."""
    left, top, right, bottom = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return np.asarray(across & (top < others[:, 3]) & (bottom > others[:, 1]))


def paint_labels(
    projection: Projection,
    labels: list[Label],
    marked_places: Floats,
    radius: float,
    lines: Floats,
    foot: float,
) -> None:
    """Earlier ones choose first. All avoid the marked places and the `foot`, and if they can, `lines`."""
    plotter = projection.plotter
    centres, reach = projection.pixels(marked_places), radius * plotter.scale
    taken = np.hstack([centres - reach, centres + reach])
    costs = np.full(len(taken), 30.0 if len(taken) <= 40 else 4.0)
    traced = projection.pixels(lines[:, 0] + (lines[:, 1] - lines[:, 0]) * _ALONG)
    traced = np.asfortranarray(np.hstack([traced, traced]))
    room, middle = (
        np.array([plotter.view.width, plotter.view.height]),
        projection.pixels(projection.camera.box.centre)[0],
    )
    anchors = projection.pixels(np.array([label.place for label in labels]))
    for label, anchor in zip(labels, anchors, strict=True):
        if not ((anchor > -reach) & (anchor < room + reach)).all():  # Zoomed out of view.
            continue
        html = label.brief if projection.is_narrow and label.brief else label.html
        document = laid_out(html, plotter.style, size=label.size)
        half = np.array(document.size().toTuple()) / 2
        count = len(_WAYS if label.may_stray else _SIDES)
        further, sides = _STEPS[:count], _WAYS[:count]
        gaps = ((label.gap + further) * plotter.scale / _LENGTHS[:count])[:, None]
        wanted = anchor + sides * (half + gaps)
        choices = np.minimum(np.maximum(wanted, half + 3), room - (0, foot) - half - 3)
        boxes = np.concatenate([choices - half, choices + half], axis=1)
        covered, crossed = _overlaps(boxes, taken) @ costs, _overlaps(boxes, traced).sum(axis=1)
        inward = sides @ (anchor - middle) < 0
        shifted = np.abs(choices - wanted).sum(axis=1) / (8 * plotter.scale)
        best = int((covered + crossed + 0.5 * inward + shifted + further / _PIXELS_PER_COST).argmin())
        if label.is_optional and (covered[best] or crossed[best] > 2):
            continue
        corner = choices[best] - half
        if further[best]:
            end = np.clip(anchor, boxes[best, :2], boxes[best, 2:])
            plotter.use(plotter.style.pen("faint", 1)).drawLine(QPointF(*anchor), QPointF(*end))
        if crossed[best] or covered[best]:
            patch = QRectF(QPointF(*corner), document.size())
            plotter.use(NO_PEN, tinted(plotter.colours.paper, 0.7)).drawRoundedRect(patch, 4, 4)
        paint_document(plotter.painter, document, QPointF(*corner), plotter.style.colour(label.colour).name())
        taken, costs = np.concatenate([taken, boxes[best : best + 1]]), np.append(costs, 40)


class Framing(NamedTuple):
    camera: Camera
    bounds: Bounds
    note_lines: int
    """Under the caption's heading. 0 without a caption."""

    def projection_on(self, plotter: Plotter, is_rough: bool = False) -> Projection:
        view = _fitted(self, plotter.view, plotter.scale, Projection(plotter, self.camera).is_narrow)
        return Projection(plotter.but(view), self.camera, is_rough=is_rough)


def _foot(view: Viewport, scale: float) -> float:
    return min(_FOOT * scale, view.height / 8)


@lru_cache(maxsize=4)
def _fitted(framing: Framing, whole: Viewport, scale: float, is_narrow: bool) -> Viewport:
    """Fits the scene under the caption, whose room does not change from step to step.

    It is then magnified and moved as the figure's own view is.
    """
    width, height, lines = whole.width, whole.height, framing.note_lines * (2 if is_narrow else 1)
    side, foot = width / 24, _foot(whole, scale)
    head = min((32 + 20 * lines) * scale, height / 3) if lines else foot
    inner = Viewport.showing(framing.bounds, width - 2 * side, height - head - foot)
    unzoomed = Viewport.showing(WHOLE, width, height)
    corner = unzoomed.pixel(whole.left, whole.top)
    left, top = inner.place(corner - QPointF(side, head))
    zoom = inner.zoom * whole.zoom / unzoomed.zoom
    return Viewport(width, height, left, top, zoom, zoom)


@dataclass
class Scene:
    camera: Camera
    caption: str = ""
    parts: list[Part] = field(default_factory=list)
    """Each is painted twice, once for each side of the wall."""
    fixed: list[Part] = field(default_factory=list)
    """Those of the parts that no step changes."""
    halos: list[Part] = field(default_factory=list)
    markers: list[Part] = field(default_factory=list)
    """No step changes them."""
    rings: list[Part] = field(default_factory=list)
    """These three are painted like the parts, and after them."""
    over: list[Part] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    marked_places: Floats = field(default_factory=lambda: np.empty((0, 3)))
    """Markers that labels must not cover."""
    marker_radius: float = 6
    lines: list[Floats] = field(default_factory=list)
    """Segments that labels should not cross."""
    framed: list[Floats] = field(default_factory=list)
    """The places that must be in view. They should not change from step to step."""
    wall: Floats | None = None
    wall_corners: Floats = field(default_factory=lambda: np.empty((0, 3)))
    wall_role: str = "ink"
    wall_width: float = 2
    veils_markers: bool = True
    """Whether those behind the wall look paler."""
    can_turn: bool = True
    """Whether to leave room for turning it by hand."""
    note_lines: int = 2
    """The room to leave under the caption's heading."""
    anchor: object = None
    """What the labels point at, apart from the camera."""

    def set_wall(self, plane: Floats, role: str = "ink", width: float = 2) -> bool:
        """Whether the plane is in view."""
        box = self.camera.box
        if not plane[:3].any():
            return False
        plane = plane / np.abs(plane).max()
        self.wall_corners = section(plane, box)
        if not len(self.wall_corners):
            return False
        facing = 1 if plane[:3] @ self.camera.toward >= 0 else -1
        self.wall = plane * facing / (np.abs(plane[:3]) @ box.size)
        self.wall_role, self.wall_width = role, width
        self.lines.append(outline(self.wall_corners))
        return True

    def add_fixed(self, part: Part, is_lowest: bool = False) -> None:
        """A part that no step of the run changes. It must be the same object in each step's scene."""
        for parts in (self.parts, self.fixed):
            parts.insert(0 if is_lowest else len(parts), part)

    def figure(self, legend: str = "") -> Figure:
        """In its rough layers, nothing is sorted to the two sides of the wall, so that images can be kept.

        The fixed parts then lie behind it, and all else in front.
        """
        framing = self.framing()
        figure = Figure(WHOLE, legend=legend, anchor=(framing, self.anchor))
        figure.add(Role.MARKS, self._draw_solids, framing=framing)
        rough = Figure(figure.bounds).add(Role.AXES, _draw_ground, framing=framing, parts=self.fixed)
        moving = [self._draw_wall, *(part for part in self.parts if part not in self.fixed), *self.halos]
        for role, parts in ((Role.MARKS, moving), (Role.POINTS, self.markers), (Role.RINGS, self.rings)):
            if parts:
                rough.add(role, _draw_roughly, framing=framing, parts=parts)
        rough.add(Role.HALOS if self.markers else Role.MARKS, _draw_roughly, framing=framing, parts=self.over)
        for each in (figure, rough):
            each.add(Role.LABELS, self._draw_labels, framing=framing)
        figure.rough_layers = rough.layers
        return figure

    def framing(self) -> Framing:
        places = np.vstack(self.framed, dtype=float).tobytes()
        bounds = _bounds(self.camera, places, self.can_turn)
        return Framing(self.camera, bounds, self.note_lines if self.caption else 0)

    def _draw_wall(self, whole: Projection) -> None:
        if self.wall is not None:
            style = whole.plotter.style
            whole.polygon(
                self.wall_corners, _veil(style, self.wall_role), style.pen(self.wall_role, self.wall_width)
            )

    def _draw_solids(self, plotter: Plotter, framing: Framing) -> None:
        whole, points = framing.projection_on(plotter), [*self.halos, *self.markers, *self.rings]
        parts, over = (
            (self.parts + points, self.over) if self.veils_markers else (self.parts, points + self.over)
        )
        if self.wall is not None:
            for part in parts:
                part(Projection(whole.plotter, self.camera, self.wall, is_front=False))
        self._draw_wall(whole)
        for part in parts:
            part(Projection(whole.plotter, self.camera, self.wall))
        for part in over:
            part(whole)

    def _draw_labels(self, plotter: Plotter, framing: Framing) -> None:
        lines = np.concatenate([np.empty((0, 2, 3)), *self.lines])
        foot = _foot(plotter.view, plotter.scale) if self.can_turn else 0
        paint_labels(
            framing.projection_on(plotter), self.labels, self.marked_places, self.marker_radius, lines, foot
        )
        if not self.caption:
            return
        caption = laid_out(self.caption, plotter.style, plotter.view.width - 24 * plotter.scale)
        patch = QRectF(QPointF(12, 7) * plotter.scale, QSizeF(caption.idealWidth(), caption.size().height()))
        plotter.painter.fillRect(patch, tinted(plotter.colours.paper, 0.85))
        paint_document(plotter.painter, caption, patch.topLeft(), plotter.colours.ink)


@lru_cache(maxsize=2)
def _bounds(camera: Camera, places: bytes, can_turn: bool) -> Bounds:
    return (camera.bounds_around if can_turn else camera.tight_bounds)(np.frombuffer(places).reshape(-1, 3))


def _draw_ground(plotter: Plotter, framing: Framing, parts: list[Part]) -> None:
    plotter.cover("paper")
    for part in parts:
        part(framing.projection_on(plotter))


def _draw_roughly(plotter: Plotter, framing: Framing, parts: list[Part]) -> None:
    whole = framing.projection_on(plotter, is_rough=True)
    for part in parts:
        part(whole)


@lru_cache(maxsize=8)
def _veil(style: Style, role: str) -> QColor:
    """Paper with a little of the role's colour, so that what is behind fades."""
    return tinted(mixed(style.colour(role).name(), style.colours.paper, 0.16), 100 / 255)


def crossing_of(box: Box) -> Floats:
    """Where the axes meet: at 0 on each axis that reaches it, and otherwise at its low end."""
    return np.where((box.low <= 0) & (box.high >= 0), 0, box.low)


def level(box: Box, height: float) -> Floats:
    """The box's level rectangle at this height."""
    (left, near, _), (right, far, _) = box.low, box.high
    return np.array([(left, near, height), (right, near, height), (right, far, height), (left, far, height)])


def _ticks(box: Box, axis: int) -> list[float]:
    step = round_step((box.size.max() if box.is_to_scale else box.size[axis]) / 5.5)
    return multiples(step, box.low[axis], box.high[axis])


def add_axes(scene: Scene, names: Sequence[str], floor: float, is_numbered: bool = True) -> None:
    """Call it last, so that other labels choose their places first."""
    part, axes, labels = _axes(scene.camera.box, tuple(names), floor, is_numbered)
    scene.add_fixed(part, is_lowest=True)
    scene.lines.append(axes)
    scene.framed += [axes.reshape(-1, 3), level(scene.camera.box, floor)]
    scene.labels += labels


@lru_cache(maxsize=4)
def _axes(
    box: Box, names: tuple[str, ...], floor: float, is_numbered: bool
) -> tuple[Part, Floats, list[Label]]:
    crossing = crossing_of(box)
    axes = np.tile(crossing, (3, 2, 1))
    if not box.low[0] <= 0 <= box.high[0]:
        axes[1, :, 0] = box.high[0]  # Along the outer edge, where its name is clear of the points.
    axes[range(3), 0, range(3)] = box.low
    axes[range(3), 1, range(3)] = box.high + 0.07 * box.size
    rules = [outline(level(box, floor))]
    for axis in (0, 1):
        for tick in _ticks(box, axis):
            ends = level(box, floor)[[0, 2]]
            ends[:, axis] = tick
            rules.append(ends[None])
    grid = np.concatenate(rules)
    labels = [Label(axes[axis, 1], name, "quiet") for axis, name in enumerate(names)]
    marks = []
    for axis in range(3 if is_numbered else 0):
        for tick in [tick for tick in _ticks(box, axis) if tick != crossing[axis]][::-2]:
            marks.append(np.where(np.arange(3) == axis, tick, axes[axis, 0]))
            labels.append(Label(marks[-1], maths(number(tick)), "faint", 14, 5, is_optional=True))

    def paint(projection: Projection) -> None:
        plotter = projection.plotter
        projection.lines(grid, plotter.style.pen(tinted(plotter.colours.faint, 0.3), 1))
        for tail, tip in axes:
            projection.arrow(tail, tip, "quiet", 1.2)
        for mark in marks:
            if projection.holds(mark):
                plotter.use(plotter.style.pen("quiet", 4)).drawPoint(projection.pixel(mark))

    return paint, axes, labels
