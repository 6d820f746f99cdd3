"""The angle from which 3D is seen until the user turns it."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from perceptron_app.plot.solid.projection import Camera
from perceptron_engine.analysis.geometry import Box
from perceptron_engine.data.dataset import Floats
from perceptron_engine.document.view import ViewState
from perceptron_engine.runs.run import AnyRun

UNTURNED = (ViewState().turn, ViewState().tilt)
_TURNS, _TILTS = (24, 12, 36, -12, -24, 48, -36, 60, -48, -60, 72, -72), (22, 30, 38, 46)
"""The most familiar first."""
_OPEN = 0.3
"""A plane is plain to see once it faces the eye this much."""
_NOT_EDGE_ON = 0.2
_TOO_SQUARE = 0.6
"""Past this, it hides which side the points are on."""
_MOST_PLANES = 24
_NEARLY = 0.04
_ALL_TURNS = sorted(
    (turn for turn in range(-180, 180, 3) if 12 <= turn % 90 <= 78), key=lambda turn: abs(turn - _TURNS[0])
)
"""None looks along an axis."""
_LOW_TILTS = (12, 8, 18, 26, 4)
"""From lower down, a box is less tall, and so is drawn larger."""
_SLIVER, _SLIVER_LEEWAY = 0.06, 0.02

PlaneOf = Callable[[Any], Floats]
"""Gives the plane of a run’s weights."""


def _normals(plane_of: PlaneOf, run: AnyRun) -> Floats:
    """Of updates spread through the run. The last is last."""
    updates = np.unique(np.linspace(0, run.updates, _MOST_PLANES).round().astype(int))
    normals = np.array([plane_of(run.weights(update))[:3] for update in updates.tolist()])
    sizes = np.abs(normals).max(axis=1)
    return np.asarray(normals[sizes > 0] / sizes[sizes > 0, None])


def _merit(facings: list[Floats]) -> float:
    """No plane should be edge-on, most should be open, and each run's last neither edge-on nor square."""
    seen, last = np.concatenate(facings), np.array([each[-1] for each in facings])
    ending = 2 * min(last.min(), _OPEN) - max(0, last.max() - _TOO_SQUARE) / 3
    return float(2 * min(seen.min(), _NOT_EDGE_ON) + seen.clip(max=_OPEN).mean() + ending)


@lru_cache(maxsize=2)
def opening_angle(box: Box, plane_of: PlaneOf, runs: tuple[AnyRun, ...]) -> tuple[float, float]:
    """The turn and the tilt that show the planes of the whole run."""
    planes = [normals for run in runs if len(normals := _normals(plane_of, run))]
    angles = [(turn, tilt) for tilt, turn in product(_TILTS, _TURNS)]
    if not planes:
        return angles[0]
    merits = [_merit(list(map(Camera(box, *angle).facing, planes))) for angle in angles]
    enough = max(merits) - _NEARLY
    return next(angle for angle, merit in zip(angles, merits, strict=True) if merit >= enough)


@lru_cache(maxsize=2)
def edge_on_angle(box: Box, normal: tuple[float, ...]) -> tuple[float, float]:
    """The turn and the tilt at which a plane is a sliver, with each point plainly on one side of it."""
    angles = [(turn, tilt) for tilt, turn in product(_LOW_TILTS, _ALL_TURNS)]
    if not any(normal):
        return angles[0]
    normals, misses = np.array([normal]) / np.abs(normal).max(), []
    for angle in angles:
        misses.append(abs(float(Camera(box, *angle).facing(normals)[0]) - _SLIVER))
        if misses[-1] <= _SLIVER_LEEWAY:
            break
    return angles[int(np.argmin(misses))]
