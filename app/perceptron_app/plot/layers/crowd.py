"""Points with their mistakes marked. A few get rings. In a crowd they stay strong, and the others fade."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath

from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.obstacles import Obstacles
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.viewport import Viewport
from perceptron_app.theme import CLASS_ROLES, Palette, Style
from perceptron_engine.data.boundary import Blend, Boundary
from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.plane import Scatter

from .blend import shade
from .boundary import positive_region
from .counts import counts
from .grid import grid
from .marks import ring_radius, rings
from .points import (
    BOTH_GROWTH,
    MOST_MARKERS,
    density_of,
    marker_radius,
    paint_density,
    paint_markers,
    single_markers,
)

MOST_RINGED = 100
"""Among more markers, rings would be too small to read."""
KNOT, KNOT_ON_SLIDES = 6, 10
"""A ring that would meet so many, itself included, makes a crowd. A slide's words may name the rings."""
_FADED_SIZE, _STRONG_SIZE = 0.85, 1.15
_MOST_OVER_DENSITY = 1_000
NO_MISTAKES = np.empty(0, np.intp)


class Markers(NamedTuple):
    scatter: Scatter
    radius: float
    is_hollow: bool = False
    has_counts: bool = True
    beside: Scatter | None = None
    """Other points in the same picture."""
    most_ringed: int = MOST_RINGED
    knot: int = KNOT

    @property
    def are_many(self) -> bool:
        return any(each.marker_count > self.most_ringed for each in (self.scatter, self.beside) if each)

    def is_crowd(self, plotter: Plotter) -> bool:
        """It does not depend on which points are wrong, so it holds through a run."""
        reach = 2 * ring_radius(self.radius) * plotter.scale
        return self.are_many or _largest_knot(self.scatter, self.beside, plotter.view, reach) >= self.knot


@lru_cache(maxsize=8)
def _largest_knot(scatter: Scatter, beside: Scatter | None, view: Viewport, reach: float) -> int:
    places = [part for each in (scatter, beside) if each for part in (each.points[each.singles], each.places)]
    across, down = view.pixels(np.vstack(places)).T
    is_close = np.hypot(across - across[:, None], down - down[:, None]) < reach
    return int(is_close.sum(axis=1).max(initial=0))


def markers_of(scatter: Scatter) -> Markers:
    return Markers(scatter, marker_radius(scatter.marker_count))


@lru_cache(maxsize=4)
def _faded_palette(colours: Palette) -> Palette:
    pale = {role: colours.faded_of_number(number) for number, role in enumerate(CLASS_ROLES)}
    return replace(colours, **pale)


def faded(plotter: Plotter) -> Plotter:
    style = plotter.style
    return plotter.but(style=Style(_faded_palette(style.colours), style.scale * _FADED_SIZE))


def points(plotter: Plotter, markers: Markers, is_faded: bool = False) -> None:
    """Their density, where too many are in view. Only a crowd fades."""
    scatter, radius, is_hollow, has_counts, *_ = markers
    inked = faded(plotter) if is_faded and markers.is_crowd(plotter) else plotter
    if (cells := density_of(plotter.view, scatter)) is not None:
        paint_density(inked, cells)
        return
    paint_markers(inked, scatter, radius, is_hollow)
    if has_counts:
        counts(plotter, scatter, radius, radius * BOTH_GROWTH)


def mistakes(plotter: Plotter, markers: Markers, indices: Indices) -> None:
    scatter, radius, is_hollow, *_ = markers
    if not markers.is_crowd(plotter):
        rings(plotter, scatter, indices, radius)
        return
    if scatter.marker_count > MOST_MARKERS:
        seen = indices[plotter.view.holds(plotter.view.pixels(scatter.points[indices]))]
        indices = seen[:: len(seen) // _MOST_OVER_DENSITY + 1]
    single_markers(plotter, scatter, indices, radius * (_STRONG_SIZE if markers.are_many else 1), is_hollow)


def add_points(figure: Figure, markers: Markers, wrong: Indices = NO_MISTAKES) -> None:
    figure.add(Role.POINTS, points, markers=markers, is_faded=len(wrong) > 0)


def add_mistakes(figure: Figure, markers: Markers, wrong: Indices) -> None:
    figure.add(Role.RINGS, mistakes, markers=markers, indices=wrong)


class Ground(NamedTuple):
    """All that stands still while a boundary moves among points of two classes."""

    markers: tuple[Markers, ...]
    axis_names: tuple[str, str]
    is_shaded: bool
    has_grid: bool
    marks_mistakes: bool
    number_size: float


def ground_by_side(plotter: Plotter, boundary: Boundary, ground: Ground) -> None:
    """The sides, the grid, a crowd and its mistakes, for any boundary, from two images that are kept.

    Each image has the whole plane on one side. A marker that the boundary crosses is part of both.
    A blend shows through them.
    """
    view, painter, ratio = plotter.view, plotter.painter, plotter.pixel_ratio
    fills: tuple[str | None, ...] = ("positive_side", "negative_side")
    if not ground.is_shaded:
        fills = ("paper", "paper")
    elif isinstance(boundary, Blend):
        shade(plotter, boundary)
        fills = (None, None)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(NO_PEN)
    positive = positive_region(view, boundary)
    negative = QPainterPath(positive)
    negative.addRect(plotter.area)  # An even-odd fill.
    covered = tuple(box.getRect() for box in plotter.obstacles.covered)
    for y, region, fill in zip((1, -1), (positive, negative), fills, strict=True):
        painter.setBrush(_all_on_side(y, fill, ground, view, plotter.style, ratio, covered))
        painter.drawPath(region)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    plotter.is_covered = True


@lru_cache(maxsize=4)  # Two sides, of each of two compared runs.
def _all_on_side(
    y: int,
    fill: str | None,
    ground: Ground,
    view: Viewport,
    style: Style,
    ratio: float,
    covered: tuple[tuple[float, ...], ...],
) -> QBrush:
    format = QImage.Format.Format_RGB32 if fill else QImage.Format.Format_ARGB32_Premultiplied
    image = QImage(QSize(round(view.width), round(view.height)) * ratio, format)
    image.setDevicePixelRatio(ratio)
    image.fill(style.colour(fill) if fill else 0)
    with QPainter(image) as painter:
        plotter = Plotter(painter, view, style, obstacles=Obstacles(view, [QRectF(*box) for box in covered]))
        grid(plotter, ground.axis_names, ground.has_grid, size=ground.number_size)
        for markers in ground.markers:
            points(plotter, markers, is_faded=ground.marks_mistakes)
        for markers in ground.markers if ground.marks_mistakes else ():
            mistakes(plotter, markers, np.flatnonzero(markers.scatter.labels != y))
    return QBrush(image)
