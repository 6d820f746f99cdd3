"""Converts between places in the data's plane and pixels."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Bounds

_FAR = 1e6
"""Qt draws badly with huge coordinates, and anything this far out is unseen anyway."""


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    power = math.floor(math.log10(least))
    return next(step for digit in (1, 2, 5, 10) if (step := float(f"{digit}e{power}")) >= least)


def snapped(value: float, step: float) -> float:
    """The nearest multiple of `step`, as a short decimal."""
    return float(f"{round(value / step) * step:.14g}")


def multiples(step: float, low: float, high: float) -> list[float]:
    return [snapped(n * step, step) for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


@dataclass(frozen=True)
class Viewport:
    width: float
    height: float
    left: float
    top: float
    zoom: float
    """Pixels in one unit across."""
    zoom_up: float

    @classmethod
    def showing(cls, bounds: Bounds, width: float, height: float, stretch: float = 1) -> "Viewport":
        left, bottom, right, top = bounds
        width, height = max(width, 1), max(height, 1)
        zoom = min(width / (right - left), stretch * height / (top - bottom))
        up = zoom / stretch
        return cls(
            width, height, (left + right - width / zoom) / 2, (bottom + top + height / up) / 2, zoom, up
        )

    @property
    def bounds(self) -> Bounds:
        return self.left, self.top - self.height / self.zoom_up, self.left + self.width / self.zoom, self.top

    def pixels(self, points: Floats) -> Floats:
        pixels = np.empty(points.shape)
        pixels[:, 0] = (points[:, 0] - self.left) * self.zoom
        pixels[:, 1] = (self.top - points[:, 1]) * self.zoom_up
        return pixels

    def pixel(self, u: float, v: float) -> QPointF:
        x, y = (u - self.left) * self.zoom, (self.top - v) * self.zoom_up
        return QPointF(min(_FAR, max(-_FAR, x)), min(_FAR, max(-_FAR, y)))

    def place(self, pixel: QPointF) -> tuple[float, float]:
        return self.left + pixel.x() / self.zoom, self.top - pixel.y() / self.zoom_up

    def holds(self, pixels: Floats, margin: float = 0) -> np.ndarray:
        x, y = pixels.T
        return np.asarray(
            (x >= -margin) & (x < self.width + margin) & (y >= -margin) & (y < self.height + margin)
        )
