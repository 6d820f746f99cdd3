"""Convex hulls in the plane, for drawing only: the verdict never rests on them."""

import numpy as np

from perceptron_engine.base.progress import Progress
from perceptron_engine.data.dataset import Floats

_FLATNESS = 1e-4
"""A corner that sticks out by less than this share of the data's size could not be seen."""


def hull(points: Floats, progress: Progress) -> Floats:
    """The corners in order, by Quickhull. Collinear points give two, and a single point itself twice."""
    if not len(points):
        return points
    spans = np.array([np.ptp(points[:, 0]), np.ptp(points[:, 1])])
    along = points[:, int(spans.argmax())]
    first, last = points[along.argmin()], points[along.argmax()]

    def chain(start: Floats, end: Floats, rest: Floats) -> list[Floats]:
        progress(0.5)
        du, dv = end - start
        height = (rest[:, 0] - start[0]) * dv - (rest[:, 1] - start[1]) * du
        outside = rest.compress(height > _FLATNESS * spans.max() * np.hypot(du, dv), axis=0)
        if not len(outside):
            return [start]
        peak = rest[height.argmax()]
        return chain(start, peak, outside) + chain(peak, end, outside)

    return np.array(chain(first, last, points) + chain(last, first, points))
