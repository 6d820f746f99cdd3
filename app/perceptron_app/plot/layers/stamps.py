"""Shapes that are drawn once and then copied, which is several times quicker than drawing each."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVarTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter, QPixmap

from perceptron_app.plot.plotter import Plotter, as_qt_array
from perceptron_app.plot.recording import when_painting
from perceptron_engine.data.dataset import Floats, Indices

Ts = TypeVarTuple("Ts")
Look = tuple[object, ...]
Levels = NDArray[np.uint8]
"""The bytes of a stamp's image."""
_FORMAT = QImage.Format.Format_ARGB32_Premultiplied
_STAMP_FROM, _STAMP_IN_A_CROWD_FROM = 150, 4


class StampSize(NamedTuple):
    half: int
    ratio: float

    @property
    def side(self) -> int:
        """In the device's pixels."""
        return round(2 * self.half * self.ratio)


def size_for(plotter: Plotter, radius: float) -> StampSize:
    return StampSize(int(radius + 2 * plotter.scale) + 1, plotter.pixel_ratio)


@lru_cache(maxsize=256)
def _image(draw: Callable[..., None], look: Look, size: StampSize) -> QImage:
    image = QImage(size.side, size.side, _FORMAT)
    image.setDevicePixelRatio(size.ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter, QPointF(size.half, size.half), *look)
    return image


def levels_of(draw: Callable[..., None], look: Look, size: StampSize) -> Levels:
    return np.frombuffer(bytes(_image(draw, look, size).constBits()), np.uint8)


def sheet_of(stamps: Sequence[Levels], size: StampSize) -> QPixmap:
    levels = np.concatenate(stamps).tobytes()
    column = QImage(levels, size.side, size.side * len(stamps), _FORMAT).copy()
    column.setDevicePixelRatio(size.ratio)
    return QPixmap.fromImage(column)


@lru_cache(maxsize=64)
def _sheet(draw: Callable[..., None], looks: tuple[Look, ...], size: StampSize) -> QPixmap:
    return sheet_of([levels_of(draw, look, size) for look in looks], size)


def stamp_from(plotter: Plotter, pixels: Floats, sheet: QPixmap, size: StampSize, chosen: Indices) -> None:
    """The `sheet` is a column of square stamps. At each pixel goes a copy of the one `chosen` there."""
    if not len(pixels):
        return
    side, shrinking = size.side, 1 / size.ratio
    # The fields of a fragment: its centre, its box in the sheet, two scales, a rotation and an opacity.
    rows = np.empty((len(pixels), 10), np.float64)
    rows[:] = 0, 0, 0, 0, side, side, shrinking, shrinking, 0, 1
    rows[:, :2], rows[:, 3] = np.rint(pixels) - size.half + side * shrinking / 2, chosen * side
    when_painting(plotter.painter, _draw_fragments, rows, sheet)


def _draw_fragments(painter: QPainter, rows: Floats, sheet: QPixmap) -> None:
    painter.drawPixmapFragments(as_qt_array(QPainter.PixmapFragment, rows), len(rows), sheet)


def stamp_all(
    plotter: Plotter,
    pixels: Floats,
    radius: float,
    draw: Callable[..., None],
    looks: Sequence[Look],
    chosen: Indices,
    are_many: bool = True,
) -> None:
    """At each pixel, `draw(painter, centre, *look)` for the look that is `chosen` there.

    A few are each drawn, and so are those in a file of vectors.
    """
    if are_many and plotter.is_raster:
        size = size_for(plotter, radius)
        stamp_from(plotter, pixels, _sheet(draw, tuple(looks), size), size, chosen)
        return
    for (x, y), number in zip(pixels.tolist(), chosen.tolist(), strict=True):
        draw(plotter.painter, QPointF(x, y), *looks[number])


def stamp(
    plotter: Plotter,
    centre: QPointF,
    radius: float,
    draw: Callable[[QPainter, QPointF, *Ts], None],
    *look: *Ts,
) -> None:
    if not plotter.is_raster:
        draw(plotter.painter, centre, *look)
        return
    size = size_for(plotter, radius)
    left, top = round(centre.x()) - size.half, round(centre.y()) - size.half
    plotter.painter.drawImage(left, top, _image(draw, look, size))


def repeat(
    plotter: Plotter,
    pixels: Floats,
    radius: float,
    draw: Callable[[QPainter, QPointF, *Ts], None],
    *look: *Ts,
    among: int = 0,
) -> None:
    """The same shape at many pixels, stamped if they are many enough.

    Copies stand at whole pixels. So that marks stay centred on their markers, `among` counts the markers.
    """
    fewest = _STAMP_FROM if among < _STAMP_FROM else _STAMP_IN_A_CROWD_FROM
    pixels = pixels[plotter.view.holds(pixels, radius)]
    stamp_all(plotter, pixels, radius, draw, [look], np.zeros(len(pixels), np.intp), len(pixels) >= fewest)
