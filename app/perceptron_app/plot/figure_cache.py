"""What a widget keeps of its figure between paints, so that a paint costs only what has changed."""

from collections.abc import Container
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from perceptron_app.state.tempo import Tempo
from perceptron_app.theme import Style

from .figure import WHOLE, Figure, FigureLayout, Placed, Role, is_same, play_all
from .plotter import Device
from .viewport import Viewport

_FEW_CALLS = 4
"""So many are played sooner than an image is copied."""
_STILL = (Role.AXES, Role.POINTS)


class _Kept(NamedTuple):
    layers: list[Placed]
    image: QImage
    """Of those layers, on a clear ground unless they cover it."""


def _gathered(layers: list[Placed]) -> list[Placed]:
    """The order for fast moves, in which the points and the labels are most often one image.

    Labels join the points, and the marks on mistakes and the halos go on top.
    """
    roles = [placed.layer.role for placed in layers]
    if Role.POINTS not in roles:
        return layers
    first = last = roles.index(Role.POINTS)
    while first and roles[first - 1] in _STILL:
        first -= 1
    while last < len(roles) and roles[last] in _STILL:
        last += 1
    under = sorted(layers[:first], key=lambda placed: placed.layer.role is Role.LABELS)
    if not all(role in (Role.RINGS, Role.HALOS, Role.LABELS) for role in roles[last:]):
        return under + layers[first:]  # A line that lies over a crowd would be lost under it.
    ranks = {Role.LABELS: 1, Role.AXES: 1, Role.POINTS: 1, Role.RINGS: 2, Role.HALOS: 3}
    moving = [placed for placed in under if placed.layer.role is not Role.LABELS]
    return moving + sorted(under[len(moving) :] + layers[first:], key=lambda placed: ranks[placed.layer.role])


class FigureCache:
    """A figure is laid out when it is first painted, so one that is overtaken costs nothing."""

    def __init__(self, style: Style, tempo: Tempo | None) -> None:
        self._style, self._tempo = style, tempo
        self.figure = Figure(WHOLE)
        self.layout: FigureLayout | None = None
        self.covered: tuple[QRectF, ...] = ()
        self._are_labels_due = True
        self._kept: list[_Kept] = []
        self._spare: list[QImage] = []

    @property
    def _is_fast(self) -> bool:
        return self._tempo is not None and self._tempo.is_fast

    def cover(self, covered: tuple[QRectF, ...]) -> None:
        self.covered, self.layout = covered, None

    def set_figure(self, figure: Figure) -> None:
        is_rough = self._is_fast and figure.rough_layers and is_same(figure.anchor, self.figure.anchor)
        self.figure = replace(figure, layers=figure.rough_layers) if is_rough else figure
        self._are_labels_due |= self._tempo is None or self._tempo.words_are_due

    def paint(self, painter: QPainter, view: Viewport) -> FigureLayout:
        layout, device = self.layout, Device.of(painter)
        earlier = set(layout.placed if layout else ())
        if (
            layout is None
            or self._are_labels_due
            or layout.figure is not self.figure
            or (layout.view, layout.device) != (view, device)
        ):
            layout = self.layout = FigureLayout(
                self.figure, view, self._style, device, layout, not self._are_labels_due, self.covered
            )
            self._are_labels_due = False
        layers = layout.placed
        # At rest, labels go straight to the screen, which may smooth text better.
        kept = {placed for placed in layers if placed.layer.role in _STILL}
        if self._is_fast:
            if kept <= earlier:
                layers = _gathered(layers)
            kept &= earlier  # Points that are new in a fast move are being dragged, and are seen only once.
            kept.update(placed for placed in layers if placed.layer.role is Role.LABELS)
        present = set(layers)
        self._spare = [each.image for each in self._kept if not present.issuperset(each.layers)]
        self._kept = [each for each in self._kept if present.issuperset(each.layers)]
        layout.paint(painter, lambda: self._play(painter, layers, kept))
        return layout

    def _play(self, painter: QPainter, layers: list[Placed], kept: Container[Placed]) -> None:
        for is_kept, group in groupby(layers, kept.__contains__):
            run = list(group)
            if is_kept and not _are_slight(run):
                painter.drawImage(0, 0, self._image_of(run))
            else:
                play_all(painter, run)

    def _image_of(self, layers: list[Placed]) -> QImage:
        for each in self._kept:
            if each.layers == layers:
                return each.image
        view, ratio = layers[0].plotter.view, layers[0].plotter.pixel_ratio
        size = QSize(round(view.width), round(view.height)) * ratio
        image = self._spare.pop() if self._spare else QImage()
        is_opaque = layers[0].plotter.is_covered  # It is then copied, which is quicker than blending.
        format = QImage.Format.Format_RGB32 if is_opaque else QImage.Format.Format_ARGB32_Premultiplied
        if (image.size(), image.format()) != (size, format):
            image = QImage(size, format)
        image.setDevicePixelRatio(ratio)
        image.fill(self._style.colour("paper") if is_opaque else 0)
        still = [placed for placed in layers if placed.layer.role in _STILL]
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            # Among labels, the points come from an image of their own.
            self._play(painter, layers, () if still == layers else still)
        self._kept.append(_Kept(layers, image))
        return image


def _are_slight(layers: list[Placed]) -> bool:
    return all(each.layer.role is Role.LABELS and len(each.recording.calls) <= _FEW_CALLS for each in layers)
