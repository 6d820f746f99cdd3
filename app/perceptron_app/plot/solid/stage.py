"""Draws lines and polygons in space, on one side of a plane."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from perceptron_app.plot.figure import NO_PEN, SOLID, Sheet
from perceptron_engine.analysis.solids import cut, cut_segments, heights
from perceptron_engine.data.dataset import Floats, Mask

from .camera import Camera

_ON_THE_PLANE = 1e-9
_NARROW = 460


@dataclass(frozen=True)
class Stage:
    sheet: Sheet
    camera: Camera
    wall: Floats | None = None
    """A plane whose positive side faces the eye. None to draw everything."""
    is_front: bool = True
    is_rough: bool = False
    """Whether lines may have square ends, which are quicker."""

    @property
    def is_narrow(self) -> bool:
        return self.sheet.view.width < _NARROW * self.sheet.scale

    def _depths(self, places: Floats) -> Floats:
        """Not negative on this stage's side. What lies in the wall counts as in front."""
        if self.wall is None:
            return np.ones(places.shape[:-1])
        values = heights(self.wall, places) + _ON_THE_PLANE
        return values if self.is_front else -values

    def holds(self, places: Floats) -> Mask:
        return self._depths(places) >= 0

    def pixels(self, places: Floats) -> Floats:
        return self.sheet.view.pixels(self.camera.flat(places.reshape(-1, 3))).clip(-1e5, 1e5)

    def pixel(self, place: Floats) -> QPointF:
        return QPointF(*self.pixels(place)[0].tolist())

    def lines(self, segments: Floats, pen: QPen) -> None:
        if self.wall is not None and len(segments):
            segments = cut_segments(segments, self._depths(segments))
        if len(segments):
            if self.is_rough and pen.style() is SOLID:
                pen.setCapStyle(Qt.PenCapStyle.SquareCap)
            ends = self.pixels(segments).reshape(-1, 4).tolist()
            self.sheet.lines([QLineF(*each) for each in ends], pen)

    def polygon(self, corners: Floats, fill: QColor, pen: QPen | Qt.PenStyle = NO_PEN) -> None:
        inside = corners if self.wall is None else cut(corners, self._depths(corners))
        if len(inside) > 2:
            painter = self.sheet.use(NO_PEN, fill)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # Several times quicker.
            painter.drawPolygon(QPolygonF([QPointF(*each) for each in self.pixels(inside).tolist()]))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(pen, QPen):
            self.lines(outline(corners), pen)

    def arrow(self, tail: Floats, tip: Floats, colour: str | QColor, width: float) -> None:
        ends = np.array([[tail, tip]])
        if self.wall is not None:
            if not self.holds(tip):
                self.lines(ends, self.sheet.style.pen(colour, width))
                return
            ends = cut_segments(ends, self._depths(ends))
        start, end = self.pixels(ends).tolist()
        self.sheet.arrow(QPointF(*start), QPointF(*end), colour, width)


def outline(corners: Floats) -> Floats:
    """A polygon's sides, as segments."""
    return corners[[(corner, (corner + 1) % len(corners)) for corner in range(len(corners))], :].reshape(
        -1, 2, 3
    )


def joined(places: Floats) -> Floats:
    """The segments of a path, or of each of several paths."""
    return np.stack([places[..., :-1, :], places[..., 1:, :]], axis=-2).reshape(-1, 2, 3)
