"""What each unit of a network puts out over the plane on view, as small images that Qt enlarges."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from perceptron_app.i18n import tr
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.recording import when_painting
from perceptron_app.plot.viewport import Viewport
from perceptron_app.theme import Palette, mixed
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.view import ViewState
from perceptron_engine.runs.rule import Activation

from .network_flow import NetworkFlow

Shades = NDArray[np.float32]
"""From −1, through the paper at 0, to 1."""

_SMOOTH_CELLS, _SHARP_CELLS, _MOST_VALUES = 48, 128, 600_000
_FILE_CELLS = 192
"""Readers of PDF and SVG may not smooth a small image, so it is enlarged to this."""
_TOP_LEVEL = 254
_LARGEST_SCORE = 1e30
"""Well within the range of the short floats that the pictures are worked in."""


@lru_cache(maxsize=4)
def _colours(palette: Palette) -> NDArray[np.uint32]:
    """Pale enough for the point and the unit's name to show on them."""
    ends = palette.negative_faded, palette.positive_faded
    if not palette.is_dark:
        ends = mixed("#F07F2E", palette.paper, 0.62), mixed("#2B84DB", palette.paper, 0.62)
    stops = [QColor(stop) for stop in (ends[0], palette.paper, ends[1])]
    red, green, blue = (
        np.rint(np.interp(range(_TOP_LEVEL + 1), (0, _TOP_LEVEL / 2, _TOP_LEVEL), [read(s) for s in stops]))
        for read in (QColor.red, QColor.green, QColor.blue)
    )
    return np.asarray(0xFF000000 + red * 0x10000 + green * 0x100 + blue, np.uint32)


def _image(shades: Shades, palette: Palette) -> QImage:
    colours = _colours(palette).take(((shades + 1) * (_TOP_LEVEL / 2) + 0.5).astype(np.uint8))
    height, width = colours.shape
    return QImage(colours.tobytes(), width, height, QImage.Format.Format_RGB32).copy()


def _paint_images(painter: QPainter, images: list[tuple[QRectF, QImage]]) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for box, image in images:
        painter.drawImage(box, image)
    painter.restore()


class UnitPictures:
    """Of the present weights, as on the canvas. None stands for the output unit."""

    def __init__(self, flow: NetworkFlow, plane: Plane, view: ViewState) -> None:
        self._flow, self._network, self._dataset = flow, flow.after, flow.frame.samples.dataset
        if plane.dataset is not self._dataset:  # The frame waits to be replaced.
            fits = max(view.axes) < self._dataset.features
            plane = Plane(self._dataset, view.axes if fits else (0, 1))
        self._plane, self._view = plane, Viewport.showing(view.bounds, 1, 1, view.stretch)
        self.shows_weights = bool(self._dataset.picture_side)
        """Two pixels make no useful plane, so on pictures each unit shows its weights."""
        self.is_on_a_line = self._dataset.features == 1

    @property
    def note(self) -> str:
        if self.shows_weights:
            return tr("Each picture shows a unit’s weights. The last is their weighted sum.")
        return tr("The pictures show the canvas’s slice.") if self._plane.is_slice else ""

    @cached_property
    def shades(self) -> tuple[Shades, Shades]:
        """The hidden units' as units × rows × columns, and the output's."""
        return self._of_weights() if self.shows_weights else self._of_outputs()

    def _of_weights(self) -> tuple[Shades, Shades]:
        side, weights = self._dataset.picture_side, self._network.hidden[:, :-1]
        rows = np.vstack([weights, self._network.output[:-1] @ weights])
        rows /= np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-300)
        pictures = rows.astype(np.float32).reshape(-1, side, side)
        return pictures[:-1], pictures[-1]

    def _of_outputs(self) -> tuple[Shades, Shades]:
        """A logistic unit is drawn as 2σ(s) − 1, which is tanh(s/2), so that its line is pale too."""
        network, (left, bottom, right, top) = self._network.on_plane(self._plane), self._view.bounds
        is_sharp = network.activation is Activation.STEP
        cells = min(
            _SHARP_CELLS if is_sharp else _SMOOTH_CELLS, int((_MOST_VALUES / len(network.hidden)) ** 0.5)
        )
        shares = (np.arange(cells) + 0.5) / cells
        half = 0.5 if network.activation is Activation.LOGISTIC else 1
        u_weights, v_weights, constants = half * network.hidden.T[:, :, np.newaxis]
        across, down = (
            part.clip(-_LARGEST_SCORE, _LARGEST_SCORE).astype(np.float32)
            for part in (
                u_weights * (left + shares * (right - left)) + constants + v_weights * top,
                v_weights * shares * (bottom - top),
            )
        )
        scores = across[:, np.newaxis, :] + down[:, :, np.newaxis]
        hidden = (scores > 0).astype(np.float32) if is_sharp else np.tanh(scores, out=scores)
        w, b = network.output[:-1], network.output[-1]
        if network.activation is Activation.LOGISTIC:
            w, b = w / 4, w.sum() / 4 + b / 2
        size = float(np.abs(w).max()) or 1.0
        blend = np.tensordot((w / size).astype(np.float32), hidden, 1).astype(np.float64) * size + b
        if is_sharp:  # A score of exactly 0 must not take a side from rounding.
            return hidden, np.sign(np.round(blend / size, 4)).astype(np.float32)
        return hidden, np.tanh(blend).astype(np.float32)

    def _shades_of(self, unit: int | None) -> Shades:
        hidden, output = self.shades
        return output if unit is None else hidden[unit]

    def paint(self, plotter: Plotter, boxes: list[tuple[int | None, QRectF]]) -> None:
        images = [(box, _image(self._shades_of(unit), plotter.colours)) for unit, box in boxes]
        if not plotter.is_raster:
            images = [(box, _enlarged(image)) for box, image in images]
        when_painting(plotter.painter, _paint_images, images)

    def paint_tiles(self, plotter: Plotter, tiles: list[QRectF]) -> None:
        """Every hidden unit, from one coarser image."""
        hidden = self.shades[0]
        skip = max(1, hidden.shape[1] // 16)
        coarse = hidden[:, skip // 2 :: skip, skip // 2 :: skip]
        side, column = coarse.shape[1], _image(coarse.reshape(-1, coarse.shape[2]), plotter.colours)
        images = [(tile, column.copy(QRect(0, unit * side, side, side))) for unit, tile in enumerate(tiles)]
        when_painting(plotter.painter, _paint_images, images)

    def curve(self, unit: int | None, box: QRectF) -> list[QPointF]:
        """With one feature: the unit's output against it."""
        row = self._shades_of(unit)[0].tolist()
        return [self._on_curve(box, (place + 0.5) / len(row), shade) for place, shade in enumerate(row)]

    def _on_curve(self, box: QRectF, share: float, shade: float) -> QPointF:
        return QPointF(box.left() + share * box.width(), box.center().y() - 0.3 * shade * box.height())

    def mark(self, unit: int | None, box: QRectF) -> QPointF | None:
        """Where the passing point is, if it is in view."""
        if self._flow.point is None or self.shows_weights:
            return None
        place = self._plane.project(np.array([self._flow.given], np.float64))[0]
        pixel = self._view.pixel(*place)
        if not 0 <= pixel.x() < 1:
            return None
        if self.is_on_a_line:
            row = self._shades_of(unit)[0]
            return self._on_curve(box, pixel.x(), float(row[int(pixel.x() * len(row))]))
        return box.topLeft() + pixel * box.width() if 0 <= pixel.y() <= 1 else None


def _enlarged(image: QImage) -> QImage:
    return image.scaled(_FILE_CELLS, _FILE_CELLS, mode=Qt.TransformationMode.SmoothTransformation)
