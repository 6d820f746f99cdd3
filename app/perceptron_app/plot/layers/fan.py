"""Many straight lines at once, each as strong as its share of them."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QSize
from PySide6.QtGui import QImage, QPainter

from perceptron_app.i18n import tr_count
from perceptron_app.plot.plotter import NO_PEN, Plotter, draw_lines
from perceptron_app.plot.viewport import Viewport
from perceptron_app.theme import tinted
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.dataset import Floats, Mask

from .boundary import clip
from .labels import along, label, square_to

_MOST_NAMED = 6
_MOST_DRAWN = 400
"""More would only fill the picture in. The runs are random, so the first are a fair sample."""
_MOST_NOTED = 24
_LEVELS = 12
"""Of opacity. The lines of one level are drawn in one call."""
_LABEL_PLACES = np.linspace(0.06, 0.94, 23).tolist()
_CLEAR = 24
"""The pixels between a line's dot and any other line, where there is such a place."""


class _Distinct(NamedTuple):
    lines: Floats
    counts: Floats


def _distinct(lines: Floats) -> _Distinct:
    """Multiples of one row are the same line."""
    with np.errstate(all="ignore"):
        units = (lines / np.hypot(lines[:, 1], lines[:, 2])[:, None]).round(9) + 0.0
    units = units[np.isfinite(units).all(axis=1)]
    _, firsts, counts = np.unique(units, axis=0, return_index=True, return_counts=True)
    order = np.argsort(firsts)[:_MOST_DRAWN]
    return _Distinct(units[firsts[order]], counts[order].astype(float))


def _ends(view: Viewport, lines: Floats) -> Floats:
    """Two pixels of each line, which lie beyond the view."""
    left, bottom, right, top = view.bounds
    centre, normals = np.array([left + right, bottom + top]) / 2, lines[:, 1:]
    feet = centre - normals * (lines[:, 0] + normals @ centre)[:, None]
    reach = normals[:, ::-1] * (1, -1) * np.hypot(right - left, top - bottom) / 2
    return np.hstack([view.pixels(feet - reach), view.pixels(feet + reach)]).clip(-1e6, 1e6)


def _distance(pixel: QPointF, lines: list[QLineF]) -> float:
    """To the nearest."""
    gaps = (QPointF.dotProduct(pixel - line.p1(), square_to(line.p2() - line.p1())) for line in lines)
    return min(map(abs, gaps), default=np.inf)


class Fan:
    """A row of `lines` is a constant and the weights across and up. Those that are `lit` stand out."""

    def __init__(self, lines: Floats, lit: Mask) -> None:
        self.total, self.all, self.lit = len(lines), _distinct(lines), _distinct(lines[lit])

    @property
    def is_sparse(self) -> bool:
        return len(self.all.lines) <= _MOST_NAMED

    def paint(self, plotter: Plotter) -> None:
        for _, segment in self._segments(plotter, self.all):
            plotter.obstacles.add_stroke(segment)
        if self.is_sparse:
            self._paint_few(plotter)
        elif plotter.is_raster:
            plotter.painter.drawImage(QPointF(), self._image(plotter))
        else:
            for ends, role, opacity in self._strokes(plotter.view):
                plotter.chords(ends, plotter.style.pen(tinted(plotter.style.colour(role), opacity), 1))

    def label(self, plotter: Plotter) -> None:
        """A dot on each line, away from the others, and the number of its runs tied to the dot."""
        segments = self._segments(plotter, self.all) if self.is_sparse else []
        for count, segment in segments:
            others = [other for _, other in segments if other is not segment]
            gaps = {share: _distance(segment.pointAt(share), others) for share in _LABEL_PLACES}
            least = min(_CLEAR * plotter.scale, max(gaps.values()))
            clear = sorted((share for share in gaps if gaps[share] >= least), key=lambda share: -gaps[share])
            words = tr_count("{count:,} run", "{count:,} runs", int(count))
            if box := label(plotter, f"<b>{words}</b>", along(segment, clear), "ink", gap=8):
                dot = min(map(segment.pointAt, clear), key=lambda pixel: QLineF(pixel, box.center()).length())
                edge = np.clip((dot.x(), dot.y()), (box.left(), box.top()), (box.right(), box.bottom()))
                plotter.lines([QLineF(dot, QPointF(*edge))], plotter.style.pen("ink", 1.5))
                plotter.use(NO_PEN, "ink").drawEllipse(dot, 5 * plotter.scale, 5 * plotter.scale)

    @staticmethod
    def _segments(plotter: Plotter, distinct: _Distinct) -> list[tuple[float, QLineF]]:
        """The first few lines that are in view, with their counts."""
        lines, counts = (each[:_MOST_NOTED].tolist() for each in distinct)
        segments = [clip(plotter.view, StraightLine(*line))[1] for line in lines]
        return [(count, segment) for count, segment in zip(counts, segments, strict=True) if segment]

    def _paint_few(self, plotter: Plotter) -> None:
        for distinct, role in ((self.all, "faint"), (self.lit, "weights")):
            for count, segment in self._segments(plotter, distinct):
                plotter.lines([segment], plotter.style.pen(role, 1.5 + 6 * count / self.total))

    def _strokes(self, view: Viewport) -> list[tuple[Floats, str, float]]:
        """A line that several runs share is as strong as if each had drawn it."""
        strokes = []
        for (lines, counts), role, ink in ((self.all, "ink", 40), (self.lit, "weights", 160)):
            faintest = min(0.9, ink / max(counts.sum(), 200))
            levels = np.ceil(_LEVELS * (1 - (1 - faintest) ** counts))
            ends = _ends(view, lines)
            strokes += [
                (ends[levels == level], role, level / _LEVELS) for level in np.unique(levels).tolist()
            ]
        return strokes

    def _image(self, plotter: Plotter) -> QImage:
        """Painted once, in hairlines, which are many times quicker than wider lines."""
        view, ratio = plotter.view, plotter.pixel_ratio
        size = QSize(round(view.width), round(view.height)) * ratio
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for ends, role, opacity in self._strokes(view):
                painter.setPen(tinted(plotter.style.colour(role), opacity))
                breadth = round(ratio * plotter.scale * (2 if role == "weights" else 1))
                for shift in range(max(1, breadth)):
                    draw_lines(painter, ends * ratio + shift * _sideways(ends))
        image.setDevicePixelRatio(ratio)
        return image


def _sideways(ends: Floats) -> Floats:
    """One pixel across a steep line, or down from a flat one, at both ends."""
    is_steep = abs(ends[:, 3] - ends[:, 1]) > abs(ends[:, 2] - ends[:, 0])
    return np.where(is_steep[:, None], (1.0, 0, 1, 0), (0, 1.0, 0, 1))
