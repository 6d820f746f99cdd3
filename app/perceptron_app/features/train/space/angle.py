"""The angle from which 3D is seen until the user turns it: one that shows the planes of the whole run."""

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
    """The turn and the tilt."""
    planes = [normals for run in runs if len(normals := _normals(plane_of, run))]
    angles = [(turn, tilt) for tilt, turn in product(_TILTS, _TURNS)]
    if not planes:
        return angles[0]
    merits = [_merit(list(map(Camera(box, *angle).facing, planes))) for angle in angles]
    enough = max(merits) - _NEARLY
    return next(angle for angle, merit in zip(angles, merits, strict=True) if merit >= enough)
