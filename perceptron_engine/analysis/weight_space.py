"""A run seen among the weights, where each point is a constraint and the solutions are a region."""

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Bounds
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.frame import Frame
from perceptron_engine.runs.settings import Settings

from .geometry import Box, Face, cut, solid

_MOST_CUTS = 200


def weight_axes(frame: Frame, axes: tuple[int, int]) -> list[int]:
    """Columns of (w, b): those of the canvas's two features, or w and b for a single feature."""
    return [0, frame.samples.features] if frame.samples.dataset.features == 1 else list(axes)


def constraints(frame: Frame, axes: list[int]) -> Floats:
    """A row (c, p, q) for each point, which is correct where c + p·u + q·v > 0.

    u and v are the weights on `axes`. The other weights keep their values.
    """
    samples, others = frame.samples, as_floats(frame.weights)
    others[axes] = 0
    inputs = [samples.x[:, axis] if axis < samples.features else frame.settings.bias for axis in axes]
    rest = (samples.x @ others[:-1] + others[-1]) * samples.y - float(frame.settings.threshold)
    return np.array([rest, inputs[0] * samples.y, inputs[1] * samples.y]).T


def solution_region(rows: Floats, bounds: Bounds) -> Floats:
    """The corners of the part of `bounds` where every constraint holds."""
    left, bottom, right, top = bounds
    polygon = np.array([(1, left, bottom), (1, right, bottom), (1, right, top), (1, left, top)], float)
    if ((rows[:, 0] <= 0) & (rows[:, 1] == 0) & (rows[:, 2] == 0)).any():
        return polygon[:0, 1:]
    settled: set[bytes] = set()
    for _ in range(_MOST_CUTS):
        corner = next((corner for corner in polygon if corner.tobytes() not in settled), None)
        if corner is None:
            break
        worst = rows[(rows @ corner).argmin()]
        if worst @ corner < -1e-9 * (np.abs(worst) @ np.abs(corner)):
            polygon = cut(polygon, polygon @ worst)
        settled.add(corner.tobytes())
    # Constraints that meet only along an edge or at a point leave no room for a strict solution.
    centre = polygon.mean(axis=0) if len(polygon) else None
    is_open = centre is not None and (rows @ centre).min() > 1e-12 * np.abs(rows[0] * polygon).max()
    return polygon[:, 1:] if is_open else polygon[:0, 1:]


def has_three_parameters(features: int, settings: Settings) -> bool:
    return features + settings.bias == 3


def half_spaces(samples: Samples, settings: Settings, indices: slice = slice(None)) -> Floats:
    """For three parameters p: a row (n, c) for each point, which is correct where n·p + c > 0."""
    x, y = samples.x[indices], samples.y[indices]
    rows = np.ones((len(y), 4))
    rows[:, : samples.features] = x
    rows *= y[:, None]
    rows[:, 3] = -float(settings.threshold)
    return rows


def solution_cone(
    samples: Samples, settings: Settings, box: Box, progress: Progress = unwatched
) -> list[Face]:
    """The faces of the part of `box` where three parameters get every point right."""
    return solid(half_spaces(samples, settings), box, progress)
