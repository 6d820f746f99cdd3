"""Shades the plane by a network's output: each side has its class's colour, which deepens as it is surer."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter

from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.recording import when_painting
from perceptron_app.theme import Palette
from perceptron_engine.data.boundary import Blend
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.rule import Activation

from . import contour

_LEVELS = 127
"""Of colour, on each side."""
_DEPTHS, _DEPTHS_IF_PALE = (1.6, 3.0), (1.0, 1.5)
"""The least sure output and the surest are this many times as strong as the shaded side of a line."""


def blend_of(network: Network, plane: Plane, is_pale: bool = False) -> Blend:
    flat = network.on_plane(plane)
    units, output = flat.hidden, flat.output
    if network.activation is not Activation.TANH:  # The logistic of v is (1 + tanh(v / 2)) / 2.
        halves = output[:-1] / 2
        units, output = units / 2, np.append(halves, output[-1] + halves.sum()) / 2
    return Blend(network.boundary(plane).score, units, output, is_pale)


@lru_cache(maxsize=4)
def _colours(palette: Palette, is_pale: bool) -> np.ndarray:
    """From an output of −1 to one of 1."""
    negative, paper, positive = (
        np.array(list(bytes.fromhex(name[1:])))
        for name in (palette.negative_side, palette.paper, palette.positive_side)
    )
    outputs = np.linspace(-1, 1, 2 * _LEVELS + 1)[:, np.newaxis]
    shares = np.interp(np.abs(outputs), (0, 1), _DEPTHS_IF_PALE if is_pale else _DEPTHS)
    shares[_LEVELS] = 0  # An output of exactly 0 has no side.
    rows = paper + shares * (np.where(outputs > 0, positive, negative) - paper)
    return np.array([QColor(*row).rgb() for row in rows.round().astype(int).tolist()], np.uint32)


def _image(sums: Floats, palette: Palette, is_pale: bool) -> QImage:
    outputs = np.tanh(np.nan_to_num(sums))
    levels = _LEVELS + np.copysign(np.ceil(np.abs(outputs) * _LEVELS), outputs).astype(np.intp)
    pixels = _colours(palette, is_pale)[levels]
    return QImage(pixels.tobytes(), sums.shape[1], sums.shape[0], QImage.Format.Format_RGB32).copy()


def _stretch(painter: QPainter, image: QImage, area: QRectF) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(area, image)
    painter.restore()


def shade(plotter: Plotter, blend: Blend) -> None:
    """The whole view, from a pixel for each node of the boundary's grid."""
    view, cell = plotter.view, contour.cell_for(blend)
    image = _image(contour.sums_of(view, blend), plotter.colours, blend.is_pale)
    across, down = contour.grid_of(view, cell)
    area = QRectF(across[0] - cell / 2, down[0] - cell / 2, len(across) * cell, len(down) * cell)
    if not plotter.is_raster:  # A file's reader may neither clip it nor smooth it.
        whole = QImage(QSize(round(view.width), round(view.height)), QImage.Format.Format_RGB32)
        with QPainter(whole) as painter:
            _stretch(painter, image, area)
        image, area = whole, plotter.area
    when_painting(plotter.painter, _stretch, image, area)
    plotter.is_covered = True


def shade_strip(plotter: Plotter, blend: Blend, strip: QRectF) -> None:
    """Along a number line."""
    view = plotter.view
    across = view.left + (np.arange(round(view.width)) + 0.5) / view.zoom
    image = _image(blend.sums(across, np.zeros(1)), plotter.colours, blend.is_pale)
    when_painting(plotter.painter, _stretch, image, strip)
