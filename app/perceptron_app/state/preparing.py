"""Work for the worker, which spares the window's thread its first passes over a large table."""

from perceptron_engine.data.plane import Plane, piles_on
from perceptron_engine.document.board import Board


def prepare(board: Board, present: Board) -> None:
    """Before `board` replaces `present`. The datasets remember what is found here."""
    for dataset, shown in ((board.dataset, present.dataset), (board.test, present.test)):
        if dataset:
            _ = dataset == shown, piles_on(Plane(dataset, board.view.axes))
    _ = Plane(board.dataset, board.view.axes).held
