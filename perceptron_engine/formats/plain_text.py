"""A run's result as plain text, for the command line and the library."""

from collections.abc import Iterator

from perceptron_engine.runs.run import AnyRun, Stop

_OUTCOMES = {
    Stop.CONVERGED: "Converged.",
    Stop.CYCLE: "The weights repeat every {period:,} updates, so this run never converges.",
    Stop.LIMIT: "Stopped at the limit, which proves nothing about separability.",
    Stop.PASSES: "Made the passes (epochs) that were asked for.",
    Stop.SETTLED: "The weights have settled.",
    Stop.DIVERGED: "Diverged: the rate is too large for these points.",
}


def outcome_text(run: AnyRun) -> str:
    """Why the run stopped, and how long it was."""
    outcome = _OUTCOMES[run.stop].format(period=run.period)
    if run.stop is Stop.LIMIT and not run.is_exact:
        outcome = "Stopped at the limit, with the weights still moving."
    return f"{outcome} Updates: {run.updates:,}. Epochs: {run.epochs:,}. Visits: {run.visits:,}."


def aligned(rows: list[list[str]]) -> Iterator[str]:
    """The lines of a table, with each column aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "   ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))
