"""Hidden space for three units: a cube that turns, with the output unit's plane through it."""

from functools import lru_cache, partial

import numpy as np

from perceptron_app.features.train.space import captions
from perceptron_app.features.train.space.angle import UNTURNED, edge_on_angle, opening_angle
from perceptron_app.features.train.space.marks import lines_part
from perceptron_app.features.train.space.points import add_points, runs_in_view
from perceptron_app.features.train.words.caption import class_key
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.layers.labels import MOST_NAMED
from perceptron_app.plot.solid.projection import camera_on
from perceptron_app.plot.solid.scene import Label, Part, Scene
from perceptron_app.state.results import Results
from perceptron_app.text.markup import maths, number
from perceptron_app.views.exhibits import Display
from perceptron_engine.analysis.geometry import Box
from perceptron_engine.analysis.space import Space, Upright
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import network_of
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.notation import Notation

from .figures import GRID_OPACITY, bending_note, bent_grid, least_output, piled_outputs
from .lines import unit_name

_NAME_GAP = 14
_inputs = lru_cache(maxsize=2)(partial(Space, upright=Upright.FEATURE, axes=(0, 1)))  # Two may be compared.


class _Learnt(Space):
    """The points at a network's hidden outputs."""

    def __init__(self, samples: Samples, network: Network) -> None:
        super().__init__(samples, Upright.FEATURE, (0, 1))
        self._network, self.shown = network, _inputs(samples).shown

    def places(self, indices: Indices | slice, raised: float = 1) -> Floats:
        return piled_outputs(self._network, self.samples.x[indices])


@lru_cache(maxsize=2)
def _cube(low: int) -> tuple[Box, Part]:
    """Each output runs from `low` to 1."""
    box = Box(np.full(3, float(low)), np.ones(3))
    return box, lines_part(box.edges, "quiet", 1, 0.45)


def _name_edges(scene: Scene, names: list[str]) -> None:
    """One along each axis, on the cube's outline: the lowest of the level edges, and the leftmost upright."""
    camera, low = scene.camera, scene.camera.box.low
    edges, ticks = np.sort(camera.box.edges, axis=1), []
    for axis, name in enumerate(names):
        along = edges[edges[:, 0, axis] != edges[:, 1, axis]]
        start, end = along[camera.flat(along.mean(axis=1))[:, int(axis < 2)].argmin()]
        scene.labels.append(Label((start + end) / 2, name, "weights", 20, _NAME_GAP, may_stray=True))
        if axis == 2:
            ticks = [(start, number(int(low[axis]))), (end, "1")]
    scene.labels += [Label(place, maths(text), "quiet", 14, 14, is_optional=True) for place, text in ticks]


def cube_figure(results: Results, display: Display) -> Figure:
    board, frame = results.document.board, results.frame
    network, angle, layers = network_of(frame), (board.view.turn, board.view.tilt), board.shown_layers
    if frame is None or network is None or len(network.hidden) != 3:
        box, edges = _cube(0)
        waiting = Scene(camera_on(box, *angle), captions.waiting(board), [edges], framed=[box.corners])
        return waiting.figure()
    samples, low = frame.samples, least_output(network)
    box, edges = _cube(low)
    if angle == UNTURNED and samples.map.is_hidden:
        angle = opening_angle(box, as_floats, runs_in_view(results, frame))
    elif angle == UNTURNED:  # The points move too, so only the end of the run decides.
        angle = edge_on_angle(box, tuple(frame.run.model(frame.run.updates).rounded_weights()[:3]))
    scene = Scene(camera_on(box, *angle), framed=[box.corners], can_turn=display.is_live, note_lines=1)
    space = _inputs(samples) if samples.map.is_hidden else _Learnt(samples, network)
    scene.anchor = space if len(samples) <= MOST_NAMED else samples  # Names must keep up with their points.
    is_in_view = scene.set_wall(network.output, width=2.5)
    scene.add_fixed(edges)
    if len(grid := bent_grid(network, results.plane)):
        scene.parts.append(lines_part(grid, "weights", 1, GRID_OPACITY))
    add_points(scene, space, frame, layers, halos=display.halos)
    _name_edges(scene, [unit_name(frame.settings, samples.dataset, unit) for unit in range(3)])
    if Layer.READOUT in layers:
        note = bending_note(samples) if len(grid) else tr("Each point is at its three units’ outputs.")
        if not is_in_view and network.output[:-1].any():
            note = tr("The plane passes outside the picture.")
        scene.caption = captions.caption(tr("Hidden space"), [note, *captions.sampling(space)], box)
    return scene.figure(class_key(board.dataset, Notation(frame.settings)))
