"""Where Step and Back take the Train page's cursor."""

from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.pace import Pace
from perceptron_engine.runs.timeline import Unit

from .results import Results, run_of
from .rival import as_rival, swapped


def pace_of(board: Board, results: Results) -> Pace | None:
    """Over the runs that are ready. None if none is."""
    wanted = [run_of(board), as_rival(run_of(swapped(board)))] if board.rival else [run_of(board)]
    runs = [run for computation in wanted if (run := results.request(computation).value)]
    return Pace(*runs) if runs else None


def stepped_cursor(board: Board, results: Results, steps: int) -> Cursor:
    """Steps taken before the run is ready are counted too."""
    cursor = board.cursor
    if pace := pace_of(board, results):
        return pace.stepped(cursor, steps)
    if cursor.is_testing and steps > 0:
        return cursor.but(is_testing=False)
    if results.request(run_of(board)).problem or cursor.count is None:
        return cursor
    is_testing = steps > 0 and cursor.in_two_beats and cursor.stride is not Unit.EPOCH
    return cursor.but(unit=cursor.stride, count=max(0, cursor.count + steps), is_testing=is_testing)
