"""Projects places in a box onto the screen's plane."""

import math
from functools import lru_cache

import numpy as np

from perceptron_engine.analysis.solids import Box
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Bounds

_STRETCHED_SHAPE = np.array([1, 1, 0.66])


class Camera:
    def __init__(self, box: Box, turn: float, tilt: float) -> None:
        self.box = box
        self._shape = box.size / box.size.max() if box.is_to_scale else _STRETCHED_SHAPE
        sin, cos = math.sin(math.radians(turn)), math.cos(math.radians(turn))
        self._rise, self._level = math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
        right = (cos, sin, 0)
        up = (-sin * self._rise, cos * self._rise, self._level)
        toward = np.array([sin * self._level, -cos * self._level, self._rise])
        scales = self._shape / box.size
        self._onto_screen = (np.array([right, up]) * scales).T
        self._centre, self._nearness = box.centre, toward * scales
        self.toward: Floats = toward / scales
        """The direction of the eye, in the box's own units."""

    def flat(self, places: Floats) -> Floats:
        return np.asarray((places - self._centre) @ self._onto_screen)

    def nearness(self, places: Floats) -> Floats:
        return np.asarray((places - self._centre) @ self._nearness)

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
