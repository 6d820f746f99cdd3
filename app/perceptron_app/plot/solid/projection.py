"""Projects places in a box onto the screen, and draws lines and polygons on one side of a plane."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.viewport import Viewport
from perceptron_engine.analysis.geometry import Box, cut, cut_segments, heights
from perceptron_engine.data.dataset import Floats, Indices, Mask
from perceptron_engine.data.plane import Bounds

_STRETCHED_SHAPE = np.array([1, 1, 0.66])
_ON_THE_PLANE = 1e-9
_NARROW = 460


class Camera:
    def __init__(self, box: Box, turn: float, tilt: float) -> None:
        self.box, self.turn, self.tilt = box, turn, tilt
        self._shape = box.size / box.size.max() if box.is_to_scale else _STRETCHED_SHAPE
        sin, cos = math.sin(math.radians(turn)), math.cos(math.radians(turn))
        self._rise, self._level = math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
        right = (cos, sin, 0)
        up = (-sin * self._rise, cos * self._rise, self._level)
        toward = np.array([sin * self._level, -cos * self._level, self._rise])
        scales = self._shape / box.size
        self.onto_screen = (np.array([right, up]) * scales).T
        self._centre, self._nearness = box.centre, toward * scales
        self.toward: Floats = toward / scales
        """The direction of the eye, in the box's own units."""

    def flat(self, places: Floats) -> Floats:
        return np.asarray((places - self._centre) @ self.onto_screen)

    def nearness(self, places: Floats) -> Floats:
        return np.asarray((places - self._centre) @ self._nearness)

    def facing(self, normals: Floats) -> Floats:
        """For planes with these normals: 0 where one is seen edge-on, and 1 where it is seen square."""
        drawn = normals * self.box.size / self._shape
        return np.asarray(np.abs(normals @ self.toward) / np.linalg.norm(drawn, axis=1))

    def tight_bounds(self, places: Floats) -> Bounds:
        flat = self.flat(places)
        (left, bottom), (right, top) = flat.min(axis=0).tolist(), flat.max(axis=0).tolist()
        return left, bottom, right, top

    def bounds_around(self, places: Floats) -> Bounds:
        """Halfway between the room that these places need now and at any turn, so that turning is calm."""
        units = (places - self._centre) / self.box.size * self._shape
        radii, levels = np.hypot(units[:, 0], units[:, 1]), units[:, 2] * self._level
        across, swing = float(radii.max()), radii * abs(self._rise)
        always = np.array([-across, (levels - swing).min(), across, (levels + swing).max()])
        left, bottom, right, top = (always + self.tight_bounds(places)) / 2
        return float(left), float(bottom), float(right), float(top)


camera_on = lru_cache(maxsize=4)(Camera)
"""The same camera while the box and the angles stay, so that what was worked out for it is kept."""


@lru_cache(maxsize=4)
def _onto_pixels(camera: Camera, view: Viewport) -> tuple[Floats, Floats]:
    """A matrix for places counted from the box's centre, and that centre's pixel."""
    return camera.onto_screen * (view.zoom, -view.zoom_up), view.pixels(np.zeros((1, 2)))


@dataclass(frozen=True)
class Projection:
    plotter: Plotter
    camera: Camera
    wall: Floats | None = None
    """A plane whose positive side faces the eye. None to draw everything."""
    is_front: bool = True
    is_rough: bool = False
    """Whether lines may have square ends, which are quicker."""

    @property
    def is_narrow(self) -> bool:
        return self.plotter.view.width < _NARROW * self.plotter.scale

    def _depths(self, places: Floats) -> Floats:
        """Not negative on this side of the wall. What lies in the wall counts as in front."""
        assert self.wall is not None
        values = heights(self.wall, places) + _ON_THE_PLANE
        return values if self.is_front else -values

    def holds(self, places: Floats) -> Mask:
        return np.ones(places.shape[:-1], bool) if self.wall is None else self._depths(places) >= 0

    def pixels(self, places: Floats) -> Floats:
        matrix, middle = _onto_pixels(self.camera, self.plotter.view)
        pixels = (places.reshape(-1, 3) - self.camera.box.centre) @ matrix + middle
        return np.asarray(np.minimum(np.maximum(pixels, -1e5), 1e5))

    def pixel(self, place: Floats) -> QPointF:
        return QPointF(*self.pixels(place)[0].tolist())

    def lines(self, segments: Floats, pen: QPen) -> None:
        if self.wall is not None and len(segments):
            segments = cut_segments(segments, self._depths(segments))
        if len(segments):
            self.plotter.chords(self.pixels(segments), pen, self.is_rough)

    def polygon(self, corners: Floats, fill: QColor, pen: QPen | Qt.PenStyle = NO_PEN) -> None:
        inside = corners if self.wall is None else cut(corners, self._depths(corners))
        if len(inside) > 2:
            painter = self.plotter.use(NO_PEN, fill)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # Several times quicker.
            painter.drawPolygon(QPolygonF([QPointF(*each) for each in self.pixels(inside).tolist()]))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(pen, QPen):
            self.lines(outline(corners), pen)

    def arrow(self, tail: Floats, tip: Floats, colour: str | QColor, width: float) -> None:
        ends = np.array([[tail, tip]])
        if self.wall is not None:
            if not self.holds(tip):
                self.lines(ends, self.plotter.style.pen(colour, width))
                return
            ends = cut_segments(ends, self._depths(ends))
        start, end = self.pixels(ends).tolist()
        self.plotter.arrow(QPointF(*start), QPointF(*end), colour, width)


def outline(corners: Floats) -> Floats:
    """A polygon's sides, as segments."""
    return corners[_sides(len(corners))]


@lru_cache(maxsize=16)
def _sides(count: int) -> Indices:
    return np.column_stack([np.arange(count), np.roll(np.arange(count), -1)])


def joined(places: Floats) -> Floats:
    """The segments of a path, or of each of several paths."""
    return np.stack([places[..., :-1, :], places[..., 1:, :]], axis=-2).reshape(-1, 2, places.shape[-1])
