"""What a widget keeps of its figure between paints, so that a paint costs only what has changed."""

import operator
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from perceptron_app.state.tempo import Tempo
from perceptron_app.theme import Style

from .figure import KEPT, Figure, FigureLayout, Placed, Role, is_same, play_all
from .plotter import Device
from .viewport import Viewport

_FEW_CALLS = 4
"""So many are played sooner than an image is copied."""


class _Image:
    """A run of layers on a clear ground."""

    def __init__(self) -> None:
        self.layers: list[Placed] = []
        self.is_painted = False
        self._image = QImage()

    def holds(self, layers: list[Placed]) -> bool:
        return len(layers) == len(self.layers) and all(map(operator.is_, layers, self.layers))

    def paint(self, painter: QPainter, layout: FigureLayout) -> None:
        if not self.is_painted:
            ratio = layout.device.pixel_ratio
            size = QSize(round(layout.view.width), round(layout.view.height)) * ratio
            if self._image.size() != size:
                self._image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
            self._image.setDevicePixelRatio(ratio)
            self._image.fill(0)
            with QPainter(self._image) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                play_all(own, self.layers)
            self.is_painted = True
        painter.drawImage(0, 0, self._image)


class FigureCache:
    """A figure is laid out when it is first painted, so one that is overtaken costs nothing."""

    def __init__(self, style: Style, tempo: Tempo | None) -> None:
        self._style, self._tempo = style, tempo
        self.figure = Figure((-1, -1, 1, 1))
        self.layout: FigureLayout | None = None
        self._are_labels_due = True
        self._images: list[_Image] = []

    @property
    def _is_fast(self) -> bool:
        return self._tempo is not None and self._tempo.is_fast

    def set_figure(self, figure: Figure) -> None:
        is_rough = self._is_fast and figure.rough_layers and is_same(figure.anchor, self.figure.anchor)
        self.figure = replace(figure, layers=figure.rough_layers) if is_rough else figure
        self._are_labels_due |= self._tempo is None or self._tempo.words_are_due

    def paint(self, painter: QPainter, view: Viewport) -> FigureLayout:
        layout, device = self.layout, Device.of(painter)
        if (
            layout is None
            or self._are_labels_due
            or layout.figure is not self.figure
            or (layout.view, layout.device) != (view, device)
        ):
            layout = self.layout = FigureLayout(
                self.figure, view, self._style, device, layout, not self._are_labels_due
            )
            self._are_labels_due = False
        is_fast = self._is_fast
        spare, self._images = self._images, []

        def play(painter: QPainter, layers: list[Placed]) -> None:
            role = KEPT.get(layers[0].layer.role)
            if role is None:
                play_all(painter, layers)
                return
            image = spare.pop(0) if spare else _Image()
            self._images.append(image)
            is_new = not image.holds(layers)
            if is_new:
                image.layers, image.is_painted = layers, False
            if role is Role.LABELS:  # At rest they go straight to the screen, which may smooth text better.
                is_kept = is_fast and sum(len(placed.recording.calls) for placed in layers) > _FEW_CALLS
            else:  # Points that are new in a fast move are being dragged or panned, and are seen only once.
                is_kept = not (is_fast and is_new)
            if is_kept:
                image.paint(painter, layout)
            else:
                play_all(painter, layers)

        layout.paint(painter, play)
        return layout
