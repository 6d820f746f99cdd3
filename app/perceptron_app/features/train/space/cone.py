"""Weight space for three parameters: the cone of solutions, and the run as a path toward it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF

from perceptron_app.i18n import tr
from perceptron_app.plot.plotter import DOTTED, NO_PEN
from perceptron_app.plot.solid.projection import Projection, camera_on, joined, outline
from perceptron_app.plot.solid.scene import Label, Part, Scene, add_axes
from perceptron_app.state.computations import curves_of, verdict_of
from perceptron_app.state.results import Computation, Reporter, Results
from perceptron_app.text.markup import maths, vector
from perceptron_app.theme import tinted
from perceptron_engine.analysis.geometry import Box, Face, box_around
from perceptron_engine.analysis.separability import Overlap
from perceptron_engine.analysis.space import has_three_parameters, solution_cone
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import as_floats
from perceptron_engine.frame import Frame
from perceptron_engine.runs.curves import Curves
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import Run

from .captions import caption
from .weight_plane import paint_path

_MOST_ARROWS, _MOST_NUMBERED = 14, 12


@dataclass(frozen=True, eq=False)
class Cone:
    curves: Curves
    box: Box
    """Around the whole run, so that the view holds still from step to step."""
    faces: list[Face]

    @cached_property
    def part(self) -> Part:
        return partial(_paint_cone, faces=self.faces)

    @cached_property
    def outlines(self) -> list[Floats]:
        return [outline(face.corners) for face in self.faces[:12]]


def cone_of(curves: Curves) -> Computation[Cone]:
    def work(job: Reporter) -> Cone:
        box = box_around(np.vstack([curves.by_update.weights[:, :3], (0, 0, 0)]), 0.14, 4)
        return Cone(curves, box, solution_cone(curves.run.samples, curves.run.settings, box, job.report))

    return Computation("cone", "", curves, work)


@lru_cache(maxsize=4 * _MOST_ARROWS)
def _weights(run: Run, update: int) -> Floats:
    return as_floats(run.weights(update))


def path_to(frame: Frame, curves: Curves) -> Floats:
    """The weights so far. The latest are all there, even where `curves` samples a long run."""
    first = max(0, frame.updates - _MOST_ARROWS)
    earlier = curves.by_update.weights[: curves.by_update.updates.searchsorted(first)]
    latest = [_weights(frame.run, k) for k in range(first, frame.updates + 1)]
    return np.vstack([earlier, *latest])[:, :3]


def cone_scene(results: Results, frame: Frame) -> Scene:
    board, notation = results.document.board, Notation(frame.settings)
    curves = results.request(curves_of(frame.run)).current
    cone = results.request(cone_of(curves)).value if curves else None
    if cone and not has_three_parameters(cone.curves.run.samples.features, cone.curves.run.settings):
        cone = None
    box = cone.box if cone else box_around(np.array([as_floats(frame.weights)[:3], (0, 0, 0)]), 0.5, 4)
    scene, notes = Scene(camera_on(box, board.view.turn, board.view.tilt)), []
    if cone:
        scene.framed += [cone.curves.by_update.weights[:, :3], *(face.corners for face in cone.faces)]
    if cone and cone.faces:
        scene.add_fixed(cone.part)
        scene.lines += cone.outlines
        notes.append(tr("Green: the weights that get every point right."))
    elif isinstance(results.request(verdict_of(board)).current, Overlap):
        notes.append(tr("No weights get every point right, so there is no cone."))
    elif cone:
        notes.append(tr("No solution is in view."))
    if curves:
        _add_path(scene, frame, path_to(frame, curves))
        is_sampled = len(curves.by_update.updates) <= frame.run.updates
        notes.append(
            tr("Purple: the path, sampled.") if is_sampled else tr("Purple: the path of the updates k.")
        )
    names = [notation.weight(j) for j in range(frame.samples.features)]
    names = [*names, notation.symbols.b][:3]
    add_axes(scene, [maths(name) for name in names], 0)
    scene.caption = caption(f"{tr('Weight space')} {maths('(' + ', '.join(names) + ')')}", notes, box)
    return scene


def _paint_cone(projection: Projection, faces: list[Face]) -> None:
    """Paler where the picture cuts the cone off."""
    style, green = projection.plotter.style, projection.plotter.colours.proof
    for face in faces:
        projection.polygon(face.corners, tinted(green, 0.07 if face.plane is None else 0.15))
    if edges := [outline(face.corners) for face in faces if face.plane is not None]:
        projection.lines(np.concatenate(edges), style.pen(green, 1))


def _add_path(scene: Scene, frame: Frame, path: Floats) -> None:
    latest = path[-_MOST_ARROWS - 1 :]
    stem = np.array([[path[-1] * (1, 1, 0), path[-1]]])

    def paint(projection: Projection) -> None:
        plotter = projection.plotter
        purple = plotter.colours.weights
        projection.lines(
            joined(path[:-_MOST_ARROWS]), plotter.style.pen(tinted(purple, 0.35), 1 / plotter.scale)
        )
        projection.lines(stem, plotter.style.pen(tinted(purple, 0.6), 1.2, DOTTED))
        plotter.use(NO_PEN, tinted(purple, 0.35)).drawEllipse(
            projection.pixel(stem[0, 0]), 6 * plotter.scale, 2.5 * plotter.scale
        )
        paint_path(plotter, [QPointF(*pixel) for pixel in projection.pixels(latest).tolist()], 0.6, 5.5)

    scene.over.append(paint)
    scene.marked_places = latest
    scene.lines.append(joined(latest))
    now = f"k = {frame.updates}"
    parameters = vector([*frame.weights.w, frame.weights.b][:3])
    scene.labels.append(Label(path[-1], maths(f"{now}: {parameters}"), "weights", 18, 10, maths(now)))
    if frame.updates <= _MOST_NUMBERED:
        visits: dict[bytes, list[int]] = {}
        for update, place in enumerate(path[:-1]):
            visits.setdefault(place.tobytes(), []).append(update)
        for updates in visits.values():
            name = maths(", ".join(map(str, updates)))
            scene.labels.append(Label(path[updates[0]], f"<b>{name}</b>", "weights", 16, is_optional=True))
