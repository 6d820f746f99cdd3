"""Where Step and Back take the Train page's cursor."""

from perceptron_engine.document.cursor import Cursor
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.timeline import Unit

from .results import Result


def moved_cursor(cursor: Cursor, run: Result[AnyRun], steps: int) -> Cursor:
    """The cursor moved by whole steps. Steps taken before the run is ready are counted too."""
    if run.value:
        return cursor.stepped(run.value, steps)
    if run.problem is None and cursor.count is not None:
        return cursor.but(unit=cursor.stride, count=max(0, cursor.count + steps), is_testing=False)
    return cursor


def stepped_cursor(before: Cursor, run: Result[AnyRun], steps: int) -> Cursor:
    """Like `moved_cursor`, but in two beats a step stops at the test before its correction."""
    if before.is_testing and steps > 0:
        return before.but(is_testing=False)
    cursor, finished = moved_cursor(before, run, steps), run.value
    if steps > 0 and cursor != before and cursor.in_two_beats and cursor.stride is not Unit.EPOCH:
        # The closing run of right visits is no question, unless the user steps by visit.
        is_question = (
            finished is None or cursor.stride is Unit.VISIT or finished.step(cursor.visit(finished)).update
        )
        return cursor.but(is_testing=bool(is_question))
    return cursor
