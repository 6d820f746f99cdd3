"""The Train canvas as a figure: the points, and one frame of the run over them."""

from collections.abc import Callable
from functools import partial

from perceptron_app.features.train import proof_marks as proof
from perceptron_app.features.train.hidden.unit_lines import unit_layers
from perceptron_app.features.train.readings.marks import keep_labels_off, standing_layers, standing_lines
from perceptron_app.features.train.words.caption import cell_note, class_key
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.figure import DASHED, DOTTED, Figure, Paint
from perceptron_app.plot.layers import boundary, marks, number_line, points
from perceptron_app.plot.layers.grid import grid
from perceptron_app.plot.layers.names import MOST_NAMED
from perceptron_app.state.findings import NO_EVIDENCE, Evidence
from perceptron_app.text.markup import maths
from perceptron_engine.analysis.separability import Overlap, Separable
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.scatter import scatter_on
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.notation import Notation

from .annotations import Annotations
from .distances import perpendiculars
from .judged import add_judgement, judgement


def presenter_marks(plane: Plane, frame: AnyFrame | None) -> list[Paint]:
    if frame is None or len(frame.samples) != len(plane.dataset):
        return []
    return presenter_of(frame.settings).marks(frame, scatter_on(plane))


def train_figure(
    board: Board,
    plane: Plane,
    frame: AnyFrame | None,
    gliding: Floats | None = None,
    evidence: Evidence = NO_EVIDENCE,
) -> Figure:
    """`gliding` holds the weights of a line that is on its way to the frame's."""
    notation, layers, dataset = Notation(board.settings), board.shown_layers, plane.dataset
    scatter, is_number_line = scatter_on(plane), dataset.features == 1
    test = plane.beside(board.test) if board.test else None
    figure = Figure(
        board.view.bounds,
        still_key=(plane, test, Layer.GRID in layers),
        stretch=board.view.stretch,
        key=class_key(dataset, notation, has_test=test is not None),
    )
    if is_number_line:
        figure.still.append(number_line.axis)
    else:
        figure.still.append(partial(grid, names=None, lines=Layer.GRID in layers))
    figure.still.append(partial(points.counted_markers, scatter=scatter, has_counts=not is_number_line))
    if test:
        hollow = partial(points.counted_markers, scatter=scatter_on(test), has_counts=False, is_hollow=True)
        figure.still.insert(1, partial(hollow, radius=marks.radius_among(scatter, scatter_on(test))))

    def name(index: int) -> str:
        return maths(notation.point(index))

    if board.settings.hidden and board.settings.is_linear:  # The output's line is in hidden space.
        layers = layers - {Layer.EQUATION, Layer.PREVIOUS}
    own_marks = presenter_marks(plane, frame)
    if own_marks and frame and frame.run.rule.has_alpha:  # The arrows would lie across them.
        layers = layers - {Layer.UPDATE}
    notes = Annotations(plane, notation, layers, test, names_winners=not board.is_asking)
    judged = judgement(board, plane, frame)
    if frame:
        notes.follow(frame, gliding, evidence.pocket, judged if test else None)
        _add_lines(figure, notes)
        lines = figure.under if len(dataset) <= 200 else figure.over
        lines += standing_layers(evidence.standings, is_number_line)
        if evidence.standings and not is_number_line:
            figure.over.append(partial(keep_labels_off, standings=evidence.standings))
        if notes.caption:
            notes.caption += standing_lines(frame.settings, evidence.standings)
    figure.under += unit_layers(board, plane)
    _add_evidence(figure, plane, evidence, board.settings.bias, name, layers)
    # In mid-drag the marks follow their points; after an erase they would sit on the wrong ones.
    if frame and len(frame.samples) == len(dataset):
        presenter = presenter_of(frame.settings)
        tested = presenter.lit_points(frame)
        if len(tested) == 1 and scatter.marker_count > MOST_NAMED:
            figure.over.append(partial(marks.raised, scatter=scatter, index=int(tested[0])))
        else:
            figure.under.append(partial(marks.halos, scatter=scatter, indices=tested))
        if len(tested) == 1 and len(dataset) > MOST_NAMED:
            notes.named = tested.tolist()
        figure.under += own_marks
        if Layer.RINGS in layers and not frame.is_testing:
            figure.over.insert(0, partial(marks.rings, scatter=scatter, indices=frame.mistakes))
    if notes.distances:
        figure.under.append(partial(perpendiculars, distances=notes.distances))
    if frame and judged:
        add_judgement(figure, board, plane, judged, has_rings=not (frame.is_testing or board.is_asking))
    if judged and board.cell and notes.caption:
        notes.caption += cell_note(dataset, judged, board.cell, notation)
    figure.over.append(notes)
    return figure


def _add_lines(figure: Figure, notes: Annotations) -> None:
    if notes.several:
        notes.several.add_to(figure)
        return
    is_number_line = notes.is_number_line
    line = number_line.threshold if is_number_line else boundary.line
    if Layer.SHADING in notes.layers:
        sides = number_line.sides if is_number_line else boundary.sides
        figure.under.append(partial(sides, boundary=notes.shown))
    if notes.previous:
        figure.under.append(partial(line, boundary=notes.previous, role="faint", width=2, dashes=DASHED))
    lines = figure.under if len(notes.plane.points) <= 200 else figure.over
    if is_number_line:
        lines.append(number_line.LiveThreshold(notes.shown))
    else:
        lines.append(boundary.LiveBoundary(notes.shown))
    if notes.pocket:
        figure.over.append(partial(line, boundary=notes.pocket, role="proof", width=3, dashes=DOTTED))


def _add_evidence(
    figure: Figure,
    plane: Plane,
    evidence: Evidence,
    bias: bool,
    name: Callable[[int], str],
    shown: set[Layer],
) -> None:
    hulls, verdict = evidence.hulls, evidence.verdict
    if hulls:
        figure.under.append(partial(proof.hulls, corners=hulls))
    if verdict is None or verdict.samples.dataset.points.shape != plane.dataset.points.shape:
        return
    if verdict.samples.map.is_hidden:  # The proof's marks belong in hidden space.
        return
    is_measured = Layer.READOUT in shown
    has_letters = not is_measured and Layer.NAMES not in shown  # No other label competes for the room.
    if isinstance(verdict, Separable):
        figure.under.append(partial(proof.widest_band, plane=plane, verdict=verdict, is_measured=is_measured))
        if not is_measured and Layer.HULLS not in shown:  # Nothing would explain the hulls' nearest points.
            figure.under.append(partial(proof.support_vectors, plane=plane, verdict=verdict))
            return
        layers = figure.under if len(plane.points) <= MOST_NAMED else figure.over
        layers.append(partial(proof.closest_pair, plane=plane, verdict=verdict))
        if has_letters:
            figure.over.append(partial(proof.name_closest_pair, plane=plane, verdict=verdict))
    elif isinstance(verdict, Overlap) and not verdict.samples.map.is_hidden:  # Its point is in that space.
        figure.over.append(partial(proof.common_point, plane=plane, verdict=verdict, bias=bias, name=name))
        if has_letters and bias:
            figure.over.append(partial(proof.name_common_point, plane=plane, verdict=verdict))
