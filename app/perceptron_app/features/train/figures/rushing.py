"""The canvas while steps rush by in a crowd: the boundary moves over kept images, with few other marks."""

from perceptron_app.features.train.words.caption import points_wrong
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary, crowd, marks
from perceptron_app.plot.layers.labels import corner_note
from perceptron_app.plot.plotter import Plotter
from perceptron_app.state.computations import Overlays
from perceptron_app.state.readings import fits_run
from perceptron_app.text.equation import axis_names
from perceptron_engine.data.plane import Plane, scatter_on
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.notation import Notation

from .annotations import OneBoundary
from .readings import add_readings


def plane_markers(plane: Plane, test: Plane | None) -> tuple[crowd.Markers, ...]:
    """Of the test points if there are any, and then of the training points."""
    scatter = scatter_on(plane)
    training = crowd.markers_of(scatter)._replace(has_counts=plane.dataset.features > 1)
    if test is None:
        return (training,)
    radius = marks.radius_among(scatter, scatter_on(test))
    return crowd.Markers(scatter_on(test), radius, is_hollow=True, has_counts=False), training


def can_rush(board: Board, plane: Plane, frame: AnyFrame, overlays: Overlays) -> bool:
    """Whether each point of a crowd is wrong just when it is across the boundary, and no proof is drawn."""
    settings = frame.settings
    if plane.dataset.features != 2 or settings.threshold or settings.hidden or settings.takes_several_classes:
        return False
    if overlays.hulls or overlays.verdict or board.cell or board.cursor.in_two_beats:
        return False
    return fits_run(frame.run, plane.dataset) and crowd.is_crowd(scatter_on(plane))


def rushing_figure(board: Board, plane: Plane, frame: AnyFrame, overlays: Overlays) -> Figure:
    layers = board.shown_layers
    lines = OneBoundary(frame, plane, layers, overlays.pocket, is_rough=True)
    ground = crowd.Ground(
        plane_markers(plane, plane.beside(board.test) if board.test else None),
        axis_names(plane.dataset, plane.axes, Notation(board.settings)),
        is_shaded=Layer.SHADING in layers,
        has_grid=Layer.GRID in layers,
        marks_mistakes=Layer.RINGS in layers,
    )
    figure = Figure(board.view.bounds, stretch=board.view.stretch)
    figure.add(Role.BOUNDARY, crowd.ground_by_side, boundary=lines.current, ground=ground)
    figure.add(Role.BOUNDARY, boundary.line, boundary=lines.current)
    lines.add_pocket(figure)
    add_readings(figure, overlays.readings, is_number_line=False)
    marks.add_raised(figure, scatter_on(plane), frame.lit_points)
    if Layer.READOUT in layers:
        figure.add(Role.LABELS, _count, frame=frame)
    return figure


def _count(plotter: Plotter, frame: AnyFrame) -> None:
    corner_note(plotter, points_wrong(frame))
