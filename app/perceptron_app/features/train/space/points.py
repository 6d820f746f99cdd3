"""The 3D view as a figure: the points, and one frame's plane among them."""

from functools import lru_cache, partial
from html import escape

import numpy as np

from perceptron_app.features.train.emphasis import fades_a_crowd, haloed
from perceptron_app.features.train.words.caption import class_key
from perceptron_app.features.train.words.proofs import best_normal_name
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.layers.labels import MOST_NAMED
from perceptron_app.plot.solid.markers import FEW, Cloud
from perceptron_app.plot.solid.projection import Camera, camera_on
from perceptron_app.plot.solid.scene import Label, Part, Scene, add_axes, crossing_of
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.results import Results, RivalResults
from perceptron_app.text.markup import maths, vector
from perceptron_engine.analysis.geometry import Box, box_around
from perceptron_engine.analysis.separability import Separable
from perceptron_engine.analysis.space import Measures, Space, Upright, measures, upright_of
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame, Frame, has_line, with_line
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import AnyRun

from . import captions
from .angle import UNTURNED, opening_angle
from .marks import add_bent_boundary, add_flat_line, add_measures, add_normal, add_surface, lines_part

_MOST_WITH_COORDINATES = 4

_space = lru_cache(maxsize=2)(Space)  # Two runs may be compared.
_box = lru_cache(maxsize=2)(Space.box)
_measures = lru_cache(maxsize=2)(measures)


def space_figure(results: Results, halos: bool = True, can_turn: bool = True) -> Figure:
    board, scene = results.document.board, space_scene(results, halos)
    scene.can_turn = can_turn
    return scene.figure(class_key(board.dataset, Notation(board.settings)))


def space_scene(results: Results, halos: bool = True) -> Scene:
    board, frame = results.document.board, with_line(results.frame)
    view, layers = board.view, {*board.view.layers, *board.implied_layers}
    upright = upright_of(frame.samples.map, frame.settings.bias) if frame else None
    if frame is None or upright is None or frame.samples.dataset.features != board.dataset.features:
        box = box_around(np.zeros((1, 3)), 0.5, 1)
        scene = Scene(Camera(box, view.turn, view.tilt), captions.waiting(board))
        add_axes(scene, (), 0, is_numbered=False)
        return scene
    space, notation = _space(frame.samples, upright, view.axes), Notation(frame.settings)
    verdict = _proof(results, space, frame) if Layer.PROOF in layers else None
    found = _measures(space, verdict) if verdict else None
    box = _box(space, found is not None)
    angle = (view.turn, view.tilt)
    if angle == UNTURNED:
        angle = opening_angle(box, space.plane, runs_in_view(results, frame))
    scene = Scene(camera_on(box, *angle))
    raised = view.raised if upright is Upright.LIFT else 1
    scene.anchor = (raised, space)
    scene.veils_markers = upright is not Upright.BIAS  # There the line shows each point's side.
    floor = 1 if upright is Upright.BIAS else float(crossing_of(box)[2])

    plane = space.plane(frame.weights)
    if found:
        is_in_view = scene.set_wall(found.plane, "proof", 1.5)
    elif upright is Upright.BIAS:  # Grey could not be told from the floor that it cuts.
        is_in_view = scene.set_wall(plane, "weights", 2)
    else:
        is_in_view = scene.set_wall(plane, width=2.5)
    if upright is Upright.LIFT:
        add_surface(scene, space, raised)
        if raised == 1:
            add_bent_boundary(scene, space, plane)
    elif upright is Upright.BIAS:
        add_flat_line(scene, plane, is_shaded=Layer.SHADING in layers and not found)
        if Layer.ARROW in layers and box.is_to_scale and not found:
            add_normal(scene, plane, maths(f"({notation.symbols.w}, {notation.symbols.b})"))
    else:
        scene.framed.append(box.corners)
    if verdict and found:
        add_measures(scene, space, verdict, found, view.derived, best_normal_name(frame.settings))
    shown = add_points(scene, space, frame, layers, halos, raised, floor, found)
    add_axes(scene, _axis_names(space, notation), floor, is_numbered=shown > _MOST_WITH_COORDINATES)
    if Layer.READOUT in layers:
        scene.caption = captions.of_points(space, frame, box, raised, is_in_view, found is not None)
    return scene


def runs_in_view(results: Results, frame: AnyFrame) -> tuple[AnyRun, ...]:
    """Two compared runs in the same space are seen from one angle."""

    def space_of(each: AnyFrame) -> object:
        settings, samples = each.settings, each.samples
        return samples.map, settings.bias, settings.has_line, settings.unit_count(samples.dataset.features)

    rival = RivalResults(results).frame if results.document.board.shown_rival else None
    return (frame.run, rival.run) if rival and space_of(rival) == space_of(frame) else (frame.run,)


def _proof(results: Results, space: Space, frame: Frame) -> Separable | None:
    """The verdict, if it is about the points on screen and R and γ lie in this space."""
    if space.upright is not Upright.BIAS:
        return None
    verdict = results.request(verdict_of(results.document.board)).value
    if not isinstance(verdict, Separable):
        return None
    theirs, ours = verdict.samples, frame.samples
    return verdict if theirs.dataset == ours.dataset and theirs.map == ours.map else None


def _axis_names(space: Space, notation: Notation) -> list[str]:
    features, given = space.samples.map, space.samples.dataset.feature_names
    names = [
        escape(given[column][:24])
        if column < len(given) and not features.is_hidden
        else maths(notation.feature(features, column))
        for column in space.columns
    ]
    return [*names, tr("bias input")] if space.upright is Upright.BIAS else names


def _is_a_cube(places: Floats) -> bool:
    """Whether every coordinate takes two values, as in a truth table."""
    return all(len(np.unique(column)) == 2 for column in places.T)


def _among(indices: Indices, chosen: Indices) -> Indices:
    """The positions in `indices` of those that are also in the sorted `chosen`."""
    if not len(chosen):
        return chosen
    return np.flatnonzero(chosen[chosen.searchsorted(indices).clip(max=len(chosen) - 1)] == indices)


@lru_cache(maxsize=4)
def _cloud(
    camera: Camera, space: Space, raised: float, floor: float | None, added: tuple[int, ...]
) -> tuple[Cloud, Indices, Part | None]:
    """The shown points with those `added`, their indices, and the stems or edges that hold them."""
    indices = np.union1d(space.shown, np.array(added, np.intp))
    cloud = Cloud(camera, space.places(indices, raised), space.samples.y[indices])
    if floor is None:
        return cloud, indices, None
    if space.upright is Upright.FEATURE and _is_a_cube(cloud.places):
        return cloud, indices, lines_part(Box(*space.extent).edges, "faint", 1.5)
    has_stems = space.upright is Upright.LIFT or (space.upright is Upright.FEATURE and len(cloud.seen) <= FEW)
    return cloud, indices, partial(cloud.stems, floor=floor) if has_stems else None


def add_points(
    scene: Scene,
    space: Space,
    frame: AnyFrame,
    layers: set[Layer],
    halos: bool,
    raised: float = 1,
    floor: float | None = None,
    found: Measures | None = None,
) -> int:
    """Gives the number of markers. Their stems reach the `floor`, if there is one."""
    lit = np.sort(haloed(frame))
    if found or not halos:  # A halo would hide γ.
        lit = lit[:0]
    needed = [*(lit if len(lit) == 1 else ()), *((found.farthest, *found.nearest) if found else ())]
    is_sampled = len(space.shown) < len(space.samples)
    added = tuple(sorted({*map(int, needed)} - {*space.shown.tolist()})) if is_sampled else ()
    cloud, indices, support = _cloud(scene.camera, space, raised, floor, added)
    # Part of the way up, a point's side of the plane says nothing about whether it is wrong.
    marks_mistakes = Layer.RINGS in layers and raised == 1
    has_rings = marks_mistakes and not frame.is_testing
    places, wrong = cloud.places, frame.mistakes if has_rings else indices[:0]
    if len(indices) < len(space.samples):
        wrong, lit = _among(indices, wrong), _among(indices, lit)
    if support:
        scene.add_fixed(support)
    if support and len(cloud.seen) <= FEW and not (space.upright is Upright.FEATURE and _is_a_cube(places)):
        tops = places[cloud.seen]
        scene.lines.append(np.stack([tops, tops * (1, 1, 0) + (0, 0, floor or 0)], axis=1))
    scene.halos.append(partial(cloud.halos, lit=lit))
    scene.markers.append(cloud.markers(marks_mistakes and fades_a_crowd(frame)))
    scene.rings.append(partial(cloud.rings, wrong=wrong))
    scene.over.append(partial(cloud.tested_point, lit=lit))
    if len(indices) == len(space.samples) and len(cloud.scatter.places):
        scene.over.append(cloud.counts)
    scene.framed += [space.places(space.shown), places] if added or raised < 1 else [places]
    scene.marked_places, scene.marker_radius = places[cloud.seen], cloud.radius * 1.3
    if Layer.NAMES in layers:
        named = range(len(indices)) if len(indices) <= MOST_NAMED else lit[: int(len(lit) == 1)]
        with_coordinates = len(indices) <= _MOST_WITH_COORDINATES and raised == 1 and not found
        with_coordinates &= has_line(frame)  # A network's are long, and change at each step.
        piles: dict[bytes, list[int]] = {}
        for at in named:
            piles.setdefault(cloud.scatter.points[at].tobytes(), []).append(at)
        for pile in piles.values():
            name = ", ".join(Notation(frame.settings).seen(int(indices[at])) for at in pile[:3])
            if len(pile) > 3:
                name += "…"
            full = name
            if with_coordinates and len(pile) == 1:
                coordinates = vector(space.exactly(int(indices[pile[0]])))
                full = (
                    f"{name} → {coordinates}" if space.upright is Upright.BIAS else f"{name} = {coordinates}"
                )
            gap = cloud.radius * 1.5 + 7
            scene.labels.append(Label(places[pile[0]], maths(full), size=19, gap=gap, brief=maths(name)))
    return len(indices)
