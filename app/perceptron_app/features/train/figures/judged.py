"""Test points on the canvas: which are wrong, and which lie in the chosen cell of the confusion table."""

from functools import lru_cache, partial

from perceptron_app.plot.figure import Figure
from perceptron_app.plot.layers import marks
from perceptron_app.state.judging import fits_run
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.data.scatter import scatter_on
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.confusion import Confusion, confusion


@lru_cache(maxsize=2)
def _confusion(frame: AnyFrame, judged: Plane) -> Confusion:
    return confusion(frame.model, Samples(judged.dataset, frame.settings.lift, frame.settings.hidden))


def judgement(board: Board, plane: Plane, frame: AnyFrame | None) -> Confusion | None:
    """Of the test points, or of the training points if a cell is chosen and there are no test points."""
    if frame is None or not fits_run(frame.run, plane.dataset) or not (board.test or board.cell):
        return None
    return _confusion(frame, plane.beside(board.test) if board.test else plane)


def add_judgement(figure: Figure, board: Board, plane: Plane, judged: Confusion, has_rings: bool) -> None:
    scatter = scatter_on(plane.beside(board.test) if board.test else plane)
    radius = marks.radius_among(scatter_on(plane), scatter if board.test else None)
    if board.test and has_rings and Layer.RINGS in board.shown_layers:
        figure.over.insert(0, partial(marks.rings, scatter=scatter, indices=judged.mistakes, radius=radius))
    if board.cell:
        chosen = judged.points(*board.cell)
        figure.over.append(
            partial(
                marks.picked_out, scatter=scatter, indices=chosen, radius=radius, is_hollow=bool(board.test)
            )
        )
