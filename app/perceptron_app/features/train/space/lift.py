"""The surface that a lift carries the points to, and where the plane cuts it."""

from functools import lru_cache

import numpy as np

from perceptron_app.plot.solid.scene import Part, Scene
from perceptron_app.plot.solid.stage import Stage, joined
from perceptron_app.theme import tinted
from perceptron_engine.analysis.solids import Box, crossings
from perceptron_engine.analysis.space import Space
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.features import Lift

_FEWEST_POINTS = 9
"""Fewer points read better by their stems alone."""


def _wires(space: Space) -> Floats:
    """Paths on the floor: circles and spokes under a bowl, or the straight lines that make a saddle."""
    low, high = space.extent
    if space.samples.map.lift is Lift.RADIUS:
        angles, radii = np.linspace(0, 2 * np.pi, 37), np.linspace(0, np.sqrt(high[2]), 9)
        polar = space.lifted(radii[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)]))
        return np.concatenate([joined(polar[4::2]), joined(polar[:, :-1:4].swapaxes(0, 1))])
    across, up = (np.linspace(low[axis], high[axis], 7) for axis in (0, 1))
    nodes = space.lifted(np.stack(np.meshgrid(across, up), axis=-1))
    return np.concatenate([joined(nodes), joined(nodes.swapaxes(0, 1))])


@lru_cache(maxsize=2)
def _surface(space: Space, box: Box, raised: float) -> Part:
    wires = _wires(space)
    wires = wires[box.holds(wires).all(axis=1)] * (1, 1, raised)

    def paint(stage: Stage) -> None:
        stage.lines(wires, stage.sheet.style.pen(tinted(stage.sheet.colours.weights, 0.28), 1))

    return paint


def add_surface(scene: Scene, space: Space, raised: float) -> None:
    if len(space.samples) >= _FEWEST_POINTS:
        scene.add_fixed(_surface(space, scene.camera.box, raised))


def add_bent_boundary(scene: Scene, space: Space, plane: Floats) -> None:
    """The cut through the surface, and its shadow: the boundary of the flat view."""
    if scene.wall is None or len(space.samples) < _FEWEST_POINTS:
        return
    cut = crossings(space.surface, plane / np.abs(plane).max())
    cut = cut[scene.camera.box.holds(cut).all(axis=1)]

    def paint(stage: Stage) -> None:
        stage.lines(cut * (1, 1, 0), stage.sheet.style.pen("quiet", 1.2))
        stage.lines(cut, stage.sheet.style.pen("weights", 2.5))

    scene.parts.append(paint)
