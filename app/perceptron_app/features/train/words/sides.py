"""The heading over each of two compared runs."""

from html import escape

from perceptron_app.i18n import explain, tr, tr_count
from perceptron_app.state.results import Results, run_of
from perceptron_app.text.markup import paragraph, quiet
from perceptron_engine.rules.differences import names_by_difference
from perceptron_engine.runs.run import Stop


def side_name(results: Results) -> str:
    board = results.document.board
    name, _ = names_by_difference(board.settings, board.rival or board.settings, tr)
    return name or tr("The same set-up")


def side_state(results: Results) -> str:
    """How far this run has come, as plain text."""
    frame = results.frame
    if frame is None:
        problem = results.request(run_of(results.document.board)).problem
        return explain(problem) if problem else tr("Working…")
    state = tr_count("{count:,} update", "{count:,} updates", frame.updates)
    if not frame.at_end:
        return state
    endings = {
        Stop.CONVERGED: tr("converged"),
        Stop.CYCLE: tr("repeats"),
        Stop.LIMIT: tr("at the limit"),
        Stop.PASSES: tr("passes done"),
        Stop.SETTLED: tr("settled"),
        Stop.DIVERGED: tr("diverges"),
    }
    return f"{state} · {endings[frame.run.stop]}"


def side_heading(results: Results) -> str:
    return paragraph(f"<b>{escape(side_name(results))}</b>", "tight") + quiet(escape(side_state(results)))
