"""The Train canvas as a figure: the points, and one frame of the run over them."""

from functools import lru_cache

import numpy as np

from perceptron_app.features.train import proof_marks as proof
from perceptron_app.features.train.emphasis import fades_a_crowd, haloed
from perceptron_app.features.train.hidden.lines import (
    UnitLines,
    add_unit_lines,
    add_unit_names,
    are_lines_restless,
    unit_lines,
)
from perceptron_app.features.train.trials.plane import target_of
from perceptron_app.features.train.words.caption import class_key
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.figure import Figure, Paint, Role
from perceptron_app.plot.layers import boundary, crowd, marks, number_line
from perceptron_app.plot.layers.corner import corner_caption
from perceptron_app.plot.layers.crowd import NO_MISTAKES
from perceptron_app.plot.layers.grid import grid
from perceptron_app.plot.layers.labels import MOST_NAMED
from perceptron_app.state.computations import NO_OVERLAYS, Overlays
from perceptron_app.state.readings import fits_run
from perceptron_app.state.tempo import Haste
from perceptron_app.text.equation import axis_names
from perceptron_app.text.markup import quiet
from perceptron_app.views.exhibits import Display, OnPlane
from perceptron_engine.analysis.separability import Overlap, Separable, Verdict
from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.plane import Plane, scatter_on
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.judge import Confusion, confusion
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.units import class_units

from .annotations import Annotations, OneBoundary, few_places, number_size
from .distances import perpendiculars
from .other_lines import add_readings
from .several import Several

IN_THE_WINDOW = Display(is_live=True)
_MOST_OVER_LINES = 200
"""Lines pass under so many points, and over more."""
_OF_ONE_STEP = {Layer.DISTANCES, Layer.EQUATION, Layer.NAMES, Layer.PREVIOUS, Layer.UPDATE}
"""Among many points these would only jump about while steps rush by, so they wait for a rest."""
_NOT_OF_THE_RUN = {Layer.GRID, Layer.NAMES, Layer.HULLS, Layer.PROOF}


def presenter_marks(plane: Plane, frame: AnyFrame | None) -> list[Paint]:
    if frame is None or len(frame.samples) != len(plane.dataset):
        return []
    return presenter_of(frame.settings).marks(frame, scatter_on(plane))


def train_figure(
    board: Board,
    plane: Plane,
    frame: AnyFrame | None,
    overlays: Overlays = NO_OVERLAYS,
    haste: Haste = Haste.NONE,
    display: Display = IN_THE_WINDOW,
    rival: AnyFrame | None = None,
    of_tab: OnPlane | None = None,
) -> Figure:
    """In `haste`, curves are traced coarsely. Without a card on `display`, the caption has the weights."""
    if haste is Haste.STEPS and frame and not of_tab and _can_rush(board, plane, frame, overlays):
        return _rushing_figure(board, plane, frame, overlays, display)
    dataset, scatter, is_number_line = plane.dataset, scatter_on(plane), plane.dataset.features == 1
    # In mid-drag the marks follow their points; after an erase they would sit on the wrong ones.
    marked = frame if frame and len(frame.samples) == len(dataset) else None
    own_marks = presenter_marks(plane, frame)
    tested = haloed(marked) if marked else np.empty(0, np.intp)
    has_discs = bool(own_marks and frame and frame.run.rule.has_alpha)
    names_all = len(dataset) <= MOST_NAMED
    layers = board.shown_layers & _NOT_OF_THE_RUN if of_tab else board.shown_layers
    if board.settings.hidden and board.settings.has_line:  # The output's line is in hidden space.
        layers = layers - {Layer.EQUATION, Layer.PREVIOUS}
    learns = board.settings.learns_hidden_units
    if learns:  # The dashed lines are the units'.
        layers = layers - {Layer.PREVIOUS}
    if has_discs:  # The arrows would lie across them.
        layers = layers - {Layer.UPDATE}
    if haste is Haste.STEPS and not names_all:
        layers = layers - _OF_ONE_STEP
    lines: OneBoundary | Several | None = None
    if frame:
        kind = Several if class_units(frame.weights) else OneBoundary
        lines = kind(frame, plane, layers, overlays.pocket, haste is not Haste.NONE)
    judged, verdict = _judgement(board, plane, frame, overlays), _shown_verdict(plane, overlays)
    named = range(len(dataset)) if names_all else tested.tolist() if len(tested) == 1 else ()
    notes = Annotations(board, plane, layers, frame, lines, overlays, judged, named, display, verdict, rival)
    shows_mistakes = frame is not None and Layer.RINGS in layers and not frame.is_testing
    wrong: dict[crowd.Markers, Indices] = dict.fromkeys(
        _plane_markers(plane, notes.test, display), NO_MISTAKES
    )
    if shows_mistakes:
        *test_markers, training_markers = wrong
        if marked:
            wrong[training_markers] = marked.mistakes
        if judged and test_markers and not board.is_asking:
            wrong[test_markers[0]] = judged.mistakes
    are_lines_under = len(dataset) <= _MOST_OVER_LINES

    figure = Figure(
        board.view.bounds, stretch=board.view.stretch, anchor=(plane, board.test) if names_all else None
    )
    if haste is Haste.NONE:  # Only exports print it.
        figure.legend = class_key(dataset, notes.notation, has_test=notes.test is not None)
    if lines:
        lines.add_ground(figure)
    backdrop = of_tab.backdrop if of_tab else target_of(board)
    if backdrop:
        figure.add(Role.AXES, backdrop.paint)
    if lines and are_lines_under:
        lines.add_lines(figure)
        add_readings(figure, overlays.readings, is_number_line)
    units = UnitLines([]) if learns and of_tab else unit_lines(board, plane, frame)
    add_unit_lines(figure, units)
    if not learns:
        add_unit_names(figure, board, plane, units)
    if overlays.hulls:
        figure.add(Role.MARKS, proof.hulls, corners=overlays.hulls)
    if isinstance(verdict, Separable):
        _add_band(figure, board, plane, verdict, layers)
    if not has_discs:
        marks.add_halos(figure, scatter, tested)
    for mark in own_marks:
        figure.add(Role.LABELS if has_discs else Role.MARKS, mark)
    if has_discs:
        marks.add_bands(figure, scatter, tested)
    if notes.distances:
        figure.add(Role.MARKS, perpendiculars, distances=notes.distances)
    if is_number_line:
        figure.add(Role.AXES, number_line.axis)
    else:
        size, has_lines = number_size(display), Layer.GRID in layers
        figure.add(Role.AXES, grid, names=None, lines=has_lines, size=size, points=few_places(plane))
    _add_points(figure, wrong, fades=marked is not None and Layer.RINGS in layers and fades_a_crowd(marked))
    if lines and not are_lines_under:
        lines.add_lines(figure)
    if lines:
        lines.add_pocket(figure)
    if lines and not are_lines_under:
        add_readings(figure, overlays.readings, is_number_line)
    if verdict:
        _add_witnesses(figure, board, plane, verdict, layers)
    if learns and not are_lines_restless(board, haste):
        add_unit_names(figure, board, plane, units)
    marks.add_raised(figure, scatter, tested)
    if judged and board.cell:
        _add_cell(figure, plane, notes.test, judged.points(*board.cell))
    if of_tab and of_tab.caption:
        figure.add(Role.LABELS, corner_caption, html=quiet(of_tab.caption), points=plane.points)
    figure.add(Role.LABELS, notes)
    return figure.add(Role.LABELS, backdrop.label) if backdrop else figure


def _add_points(figure: Figure, wrong: dict[crowd.Markers, Indices], fades: bool) -> None:
    """Training and test points fade together."""
    is_faded = fades or any(map(len, wrong.values()))
    for markers in wrong:
        figure.add(Role.POINTS, crowd.points, markers=markers, is_faded=is_faded)
    for markers, indices in wrong.items():
        crowd.add_mistakes(figure, markers, indices)


@lru_cache(maxsize=2)
def _confusion(frame: AnyFrame, judged: Plane) -> Confusion:
    return confusion(frame.model, Samples(judged.dataset, frame.settings.lift, frame.settings.hidden))


def _judgement(board: Board, plane: Plane, frame: AnyFrame | None, overlays: Overlays) -> Confusion | None:
    """Of the test points, or of the training points if a cell is chosen and there are no test points."""
    if frame is None or not (board.test or board.cell) or not fits_run(frame.run, plane.dataset):
        return None
    if board.judged.rows.is_large:
        return overlays.confusion
    return _confusion(frame, plane.beside(board.test) if board.test else plane)


def _add_cell(figure: Figure, plane: Plane, test: Plane | None, chosen: Indices) -> None:
    """The points in the chosen cell of the confusion table."""
    scatter = scatter_on(test or plane)
    radius = marks.radius_among(scatter_on(plane), scatter if test else None)
    figure.add(
        Role.MARKS, marks.picked_out, scatter=scatter, indices=chosen, radius=radius, is_hollow=bool(test)
    )


def _shown_verdict(plane: Plane, overlays: Overlays) -> Verdict | None:
    """With hidden units, the proof's marks belong in hidden space."""
    verdict = overlays.verdict
    if verdict is None or verdict.samples.map.is_hidden:
        return None
    return verdict if verdict.samples.dataset.rows.shape == plane.dataset.rows.shape else None


def _explains_closest_pair(board: Board, layers: set[Layer]) -> bool:
    return Layer.HULLS in layers or (Layer.READOUT in layers and Layer.PROOF in board.implied_layers)


def _add_band(figure: Figure, board: Board, plane: Plane, verdict: Separable, layers: set[Layer]) -> None:
    figure.add(
        Role.MARKS, proof.widest_band, plane=plane, verdict=verdict, is_measured=Layer.READOUT in layers
    )
    if not _explains_closest_pair(board, layers):
        figure.add(Role.MARKS, proof.support_vectors, plane=plane, verdict=verdict)
    elif len(plane.points) <= MOST_NAMED:
        figure.add(Role.MARKS, proof.closest_pair, plane=plane, verdict=verdict)


def _add_witnesses(figure: Figure, board: Board, plane: Plane, verdict: Verdict, layers: set[Layer]) -> None:
    """The proof's marks that go over the points."""
    has_letters = not {Layer.READOUT, Layer.NAMES} & layers  # No other label competes for the room.
    if isinstance(verdict, Separable) and _explains_closest_pair(board, layers):
        if len(plane.points) > MOST_NAMED:
            figure.add(Role.MARKS, proof.closest_pair, plane=plane, verdict=verdict)
        if has_letters:
            figure.add(Role.MARKS, proof.name_closest_pair, plane=plane, verdict=verdict)
    elif isinstance(verdict, Overlap):
        figure.add(Role.MARKS, proof.common_point, plane=plane, verdict=verdict, settings=board.settings)
        if has_letters and board.settings.bias:
            figure.add(Role.MARKS, proof.name_common_point, plane=plane, verdict=verdict)


def _plane_markers(plane: Plane, test: Plane | None, display: Display) -> tuple[crowd.Markers, ...]:
    """Of the test points if there are any, and then of the training points."""
    scatter = scatter_on(plane)
    knot = crowd.KNOT if display.is_live else crowd.KNOT_ON_SLIDES
    training = crowd.markers_of(scatter)._replace(has_counts=plane.dataset.features > 1, knot=knot)
    if test is None:
        return (training,)
    radius = marks.radius_among(scatter, scatter_on(test))
    hollow = crowd.Markers(
        scatter_on(test), radius, is_hollow=True, has_counts=False, beside=scatter, knot=knot
    )
    return hollow, training._replace(beside=scatter_on(test))


def _can_rush(board: Board, plane: Plane, frame: AnyFrame, overlays: Overlays) -> bool:
    """Whether each point of a crowd is wrong just when it is across the boundary, and no proof is drawn."""
    settings = frame.settings
    if plane.dataset.features != 2 or settings.threshold or settings.takes_several_classes:
        return False
    if frame.samples.map.is_hidden:
        return False
    if overlays.hulls or overlays.verdict or board.cell or board.cursor.in_two_beats:
        return False
    return fits_run(frame.run, plane.dataset) and crowd.markers_of(scatter_on(plane)).are_many


def _rushing_figure(
    board: Board, plane: Plane, frame: AnyFrame, overlays: Overlays, display: Display
) -> Figure:
    """While steps rush by in a crowd, the boundary moves over kept images, with few other marks."""
    layers = board.shown_layers - {Layer.DISTANCES, Layer.PREVIOUS}
    lines = OneBoundary(frame, plane, layers, overlays.pocket, is_rough=True)
    ground = crowd.Ground(
        _plane_markers(plane, plane.beside(board.test) if board.test else None, display),
        axis_names(plane.dataset, plane.axes, Notation(board.settings)),
        is_shaded=Layer.SHADING in layers,
        has_grid=Layer.GRID in layers,
        marks_mistakes=Layer.RINGS in layers,
        number_size=number_size(display),
    )
    figure = Figure(board.view.bounds, stretch=board.view.stretch)
    figure.add(Role.BOUNDARY, crowd.ground_by_side, boundary=lines.current, ground=ground)
    add_unit_lines(figure, unit_lines(board, plane, frame))
    figure.add(Role.BOUNDARY, boundary.line, boundary=lines.current)
    lines.add_pocket(figure)
    add_readings(figure, overlays.readings, is_number_line=False)
    marks.add_raised(figure, scatter_on(plane), haloed(frame))
    judged = _judgement(board, plane, frame, overlays)
    notes = Annotations(board, plane, layers, frame, lines, overlays, judged, (), display)
    return figure.add(Role.LABELS, notes.paint_caption)
