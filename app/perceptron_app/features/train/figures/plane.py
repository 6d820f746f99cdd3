"""The Train canvas as a figure: the points, and one frame of the run over them."""

from collections.abc import Callable
from functools import partial

from perceptron_app.features.train.words.caption import caption, class_key
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.figure import DASHED, DOTTED, Figure
from perceptron_app.plot.layers import boundary, marks, points
from perceptron_app.plot.layers.caption import caption_box
from perceptron_app.plot.layers.grid import grid
from perceptron_app.plot.layers.names import MOST_NAMED, names
from perceptron_app.state.findings import NO_EVIDENCE, Evidence
from perceptron_app.text.axes import axis_names
from perceptron_app.text.markup import maths
from perceptron_engine.analysis.separability import Overlap, Separable
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import as_floats
from perceptron_engine.data.scatter import scatter_on
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import Frame
from perceptron_engine.runs.notation import Notation

from . import proof_marks as proof


def train_figure(
    board: Board,
    plane: Plane,
    frame: Frame | None,
    gliding: Floats | None = None,
    evidence: Evidence = NO_EVIDENCE,
) -> Figure:
    """`gliding` holds the weights of a line that is on its way to the frame's."""
    notation, layers, dataset = Notation(board.settings), board.shown_layers, plane.dataset
    axes, scatter = axis_names(dataset, plane.axes, notation), scatter_on(plane)
    figure = Figure(
        board.view.bounds,
        still_key=(plane, layers, axes, board.settings.notation, frame is None),
        stretch=board.view.stretch,
        key=class_key(dataset, notation),
    )
    captioned = plane.points if frame and Layer.READOUT in layers else None
    figure.still.append(partial(grid, names=axes, lines=Layer.GRID in layers, captioned=captioned))
    figure.still.append(partial(points.counted_markers, scatter=scatter))

    def name(index: int) -> str:
        return maths(notation.point(index))

    current = plane.restrict(as_floats(frame.weights), frame.samples.map) if frame else None
    label = partial(names, scatter=scatter, name=name, boundary=current)
    if Layer.NAMES in layers and len(dataset) <= MOST_NAMED:
        figure.over.append(partial(label, indices=range(len(dataset))))
    if frame and current is not None:
        shown = current if gliding is None else plane.restrict(gliding, frame.samples.map)
        _add_lines(figure, plane, frame, layers, shown)
    _add_evidence(figure, plane, evidence, board.settings.bias, name)
    if frame is None:
        return figure

    if evidence.pocket:
        best = plane.restrict(as_floats(evidence.pocket.after(frame.updates).weights), frame.samples.map)
        figure.over.append(partial(boundary.line, boundary=best, role="proof", width=3, dashes=DOTTED))
    if Layer.READOUT in layers:
        figure.over.append(
            partial(caption_box, html=caption(frame, plane, layers, evidence.pocket), points=plane.points)
        )
    # In mid-drag the marks follow their points; after an erase they would sit on the wrong ones.
    if len(frame.samples) == len(dataset):
        presenter = presenter_of(frame.settings)
        tested = presenter.lit_points(frame)
        if len(tested) == 1 and scatter.marker_count > MOST_NAMED:
            index = int(tested[0])
            figure.over.append(partial(marks.raised, scatter=scatter, index=index))
        else:
            figure.under.append(partial(marks.halos, scatter=scatter, indices=tested))
        if len(tested) == 1 and len(dataset) > MOST_NAMED and Layer.NAMES in layers:
            figure.over.append(partial(label, indices=tested.tolist()))
        figure.under += presenter.marks(frame, scatter)
        if Layer.RINGS in layers and not frame.is_testing:
            figure.over.insert(0, partial(marks.rings, scatter=scatter, indices=frame.mistakes))
    return figure


def _add_lines(figure: Figure, plane: Plane, frame: Frame, layers: set[Layer], shown: Boundary) -> None:
    before = None
    if frame.step and frame.step.before != frame.weights:
        before = plane.restrict(as_floats(frame.step.before), frame.samples.map)
    if Layer.SHADING in layers:
        figure.under.append(partial(boundary.sides, boundary=shown))
    if before is not None and Layer.PREVIOUS in layers:
        figure.under.append(partial(boundary.line, boundary=before, role="faint", width=2, dashes=DASHED))
    lines = figure.under if len(plane.points) <= 200 else figure.over
    lines.append(boundary.LiveBoundary(shown))
    if Layer.ARROW in layers:
        name = maths(Notation(frame.settings).symbols.w)
        figure.over.append(
            partial(boundary.normal_arrow, boundary=shown, name=name, backed=len(plane.points) > MOST_NAMED)
        )
    figure.over.append(partial(boundary.pointer, boundary=shown))


def _add_evidence(
    figure: Figure, plane: Plane, evidence: Evidence, bias: bool, name: Callable[[int], str]
) -> None:
    hulls, verdict, _ = evidence
    if hulls:
        figure.under.append(partial(proof.hulls, corners=hulls))
    if verdict is None or verdict.samples.dataset.points.shape != plane.dataset.points.shape:
        return
    if isinstance(verdict, Separable):
        figure.under.append(partial(proof.widest_band, plane=plane, verdict=verdict))
        layers = figure.under if len(plane.points) <= MOST_NAMED else figure.over
        layers.append(partial(proof.closest_pair, plane=plane, verdict=verdict))
    elif isinstance(verdict, Overlap):
        figure.over.append(partial(proof.common_point, plane=plane, verdict=verdict, bias=bias, name=name))
