"""The canvas while steps rush by in a crowd: the boundary moves over kept images, with few other marks."""

from perceptron_app.features.train.emphasis import haloed
from perceptron_app.features.train.hidden.lines import add_unit_lines, unit_lines
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary, crowd, marks
from perceptron_app.state.computations import Overlays
from perceptron_app.state.readings import fits_run
from perceptron_app.text.equation import axis_names
from perceptron_app.views.exhibits import Display
from perceptron_engine.data.plane import Plane, scatter_on
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.judge import Confusion
from perceptron_engine.runs.notation import Notation

from .annotations import Annotations, OneBoundary, number_size
from .readings import add_readings


def plane_markers(plane: Plane, test: Plane | None, display: Display) -> tuple[crowd.Markers, ...]:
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


def can_rush(board: Board, plane: Plane, frame: AnyFrame, overlays: Overlays) -> bool:
    """Whether each point of a crowd is wrong just when it is across the boundary, and no proof is drawn."""
    settings = frame.settings
    if plane.dataset.features != 2 or settings.threshold or settings.takes_several_classes:
        return False
    if frame.samples.map.is_hidden:
        return False
    if overlays.hulls or overlays.verdict or board.cell or board.cursor.in_two_beats:
        return False
    return fits_run(frame.run, plane.dataset) and crowd.markers_of(scatter_on(plane)).are_many


def rushing_figure(
    board: Board,
    plane: Plane,
    frame: AnyFrame,
    overlays: Overlays,
    judged: Confusion | None,
    display: Display,
) -> Figure:
    layers = board.shown_layers - {Layer.DISTANCES, Layer.PREVIOUS}
    lines = OneBoundary(frame, plane, layers, overlays.pocket, is_rough=True)
    ground = crowd.Ground(
        plane_markers(plane, plane.beside(board.test) if board.test else None, display),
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
    notes = Annotations(board, plane, layers, frame, lines, overlays, judged, (), display)
    return figure.add(Role.LABELS, notes.paint_caption)
