"""Planes, boxes, convex solids and hulls, in floats: for drawing, never for deciding.

A plane is a row (n, c), whose positive side is where n·p + c > 0.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Floats

_MOST_CUTS = 120
_CORNERS = np.array(list(product((0.0, 1.0), repeat=3)))
_SIDES = ((0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5))
_EDGES = np.array([(a, a + step) for a in range(8) for step in (1, 2, 4) if not a & step])

_FLATNESS = 1e-4
"""A corner that sticks out by less than this share of the data's size could not be seen."""


@dataclass(frozen=True, eq=False)
class Box:
    low: Floats
    high: Floats
    is_to_scale: bool = True
    """Otherwise each axis is stretched to fill the picture."""

    @cached_property
    def size(self) -> Floats:
        return self.high - self.low

    @cached_property
    def centre(self) -> Floats:
        return np.asarray((self.low + self.high) / 2)

    @cached_property
    def corners(self) -> Floats:
        return np.asarray(self.low + _CORNERS * self.size)

    @cached_property
    def edges(self) -> Floats:
        return np.asarray(self.corners[_EDGES])

    def holds(self, places: Floats) -> np.ndarray:
        return np.asarray((np.abs(places - self.centre) <= self.size * 0.500001).all(axis=-1))


def box_around(places: Floats, margin: float, most_uneven: float) -> Box:
    """To scale, unless one side would be more than `most_uneven` times another."""
    low, high = places.min(axis=0), places.max(axis=0)
    longest = float((high - low).max()) or 2.0
    size = np.where(high > low, high - low, longest / 2)
    is_to_scale = bool(size.max() <= most_uneven * size.min())
    least = np.full(3, 0.4 * longest) if is_to_scale else size
    spare = np.maximum(margin * size, (least - (high - low)) / 2)
    # Round sides hold still while a point is dragged a little.
    step = 2.0 ** np.floor(np.log2(np.maximum(size, least) / 8))
    return Box(np.floor((low - spare) / step) * step, np.ceil((high + spare) / step) * step, is_to_scale)


def heights(plane: Floats, places: Floats) -> Floats:
    """n·p + c at each place."""
    return np.asarray(places @ plane[:3] + plane[3])


def cut(polygon: Floats, values: Floats) -> Floats:
    """The part of a convex polygon where a linear function, given at its corners, is not negative."""
    corners, kept = list(zip(polygon.tolist(), values.tolist(), strict=True)), []
    for (a, at_a), (b, at_b) in zip(corners, corners[1:] + corners[:1], strict=True):
        if at_a >= 0:
            kept.append(a)
        if min(at_a, at_b) < 0 < max(at_a, at_b):
            kept.append(_zero_between(a, b, at_a, at_b))
    return np.array(kept).reshape(-1, 3)


def _zero_between(a: list[float], b: list[float], at_a: float, at_b: float) -> list[float]:
    share = at_a / (at_a - at_b)
    return [start + (end - start) * share for start, end in zip(a, b, strict=True)]


def cut_segments(segments: Floats, values: Floats) -> Floats:
    """The same for segments, with a value at each end."""
    kept = (values >= 0).any(axis=1)
    segments, values = segments[kept], values[kept]
    rows, ends = np.nonzero(values < 0)
    inner, outer = segments[rows, 1 - ends], segments[rows, ends]
    share = values[rows, 1 - ends] / (values[rows, 1 - ends] - values[rows, ends])
    segments[rows, ends] = inner + (outer - inner) * share[:, None]
    return segments


def crossings(polygons: Floats, plane: Floats) -> Floats:
    """The segments along which a plane crosses these triangles, or other convex polygons of one size."""
    values, sides = heights(plane, polygons.reshape(-1, 3)).reshape(polygons.shape[:2]), polygons.shape[1]
    is_above = values > 0
    rows, first = np.nonzero(is_above != is_above[:, [*range(1, sides), 0]])
    second = (first + 1) % sides
    start, end, at_start = polygons[rows, first], polygons[rows, second], values[rows, first]
    share = at_start / (at_start - values[rows, second])
    return np.asarray(start + (end - start) * share[:, None]).reshape(-1, 2, 3)


def _in_order(places: list[list[float]], normal: Floats, box: Box) -> Floats:
    """The corners of a flat convex polygon, each once, in order around it."""
    low, size = box.low.tolist(), box.size.tolist()
    # Seen along the axis that is nearest to its normal, the polygon keeps its order.
    reaches = [abs(part * side) for part, side in zip(normal.tolist(), size, strict=True)]
    i, j = (axis for axis in range(3) if axis != reaches.index(max(reaches)))
    corners = {
        (round((place[i] - low[i]) / size[i] * 1e11), round((place[j] - low[j]) / size[j] * 1e11)): place
        for place in places
    }
    if len(corners) < 3:
        return np.empty((0, 3))
    across, up = (sum(each) / len(corners) for each in zip(*corners, strict=True))
    in_order = sorted(corners, key=lambda unit: math.atan2(unit[1] - up, unit[0] - across))
    return np.array([corners[unit] for unit in in_order])


def section(plane: Floats, box: Box) -> Floats:
    """The polygon in which a plane meets a box. Empty if it misses, or if n = 0."""
    corners, values = box.corners.tolist(), heights(plane, box.corners).tolist()
    places = [
        _zero_between(corners[a], corners[b], values[a], values[b])
        for a, b in _EDGES.tolist()
        if (values[a] > 0) != (values[b] > 0)
    ]
    return _in_order(places, plane[:3], box)


class Face(NamedTuple):
    corners: Floats
    plane: int | None
    """Which plane it lies in. None for a side of the box."""


def solid(planes: Floats, box: Box, progress: Progress = unwatched) -> list[Face]:
    """The part of a box on the positive side of every plane. Empty if that has no volume."""
    reach = np.abs(planes) @ np.append(np.maximum(-box.low, box.high), 1)
    if not reach.all():
        return []
    planes = planes / reach[:, None]
    faces = [Face(box.corners[list(side)], None) for side in _SIDES]
    settled: set[bytes] = set()
    cuts = 0
    while faces and cuts < _MOST_CUTS:
        progress(cuts / _MOST_CUTS)
        corner = next((c for face in faces for c in face.corners if c.tobytes() not in settled), None)
        if corner is None:
            break
        settled.add(corner.tobytes())
        values = planes @ np.append(corner, 1)
        if values.min() < -1e-10:
            faces = _cut_solid(faces, planes, int(values.argmin()), box)
            cuts += 1
    if not faces:
        return []
    inside = np.vstack([face.corners for face in faces]).mean(axis=0)
    return faces if (planes @ np.append(inside, 1)).min() > 1e-12 else []


def _cut_solid(faces: list[Face], planes: Floats, index: int, box: Box) -> list[Face]:
    plane, kept = planes[index], []
    for face in faces:
        values = heights(plane, face.corners)
        corners = cut(face.corners, np.where(np.abs(values) < 1e-13, 0, values))
        if len(corners) >= 3:
            kept.append(Face(corners, face.plane))
    if not kept:
        return []
    corners = np.vstack([face.corners for face in kept])
    lid = _in_order(corners[np.abs(heights(plane, corners)) < 1e-12].tolist(), plane[:3], box)
    return [*kept, Face(lid, index)] if len(lid) else kept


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
