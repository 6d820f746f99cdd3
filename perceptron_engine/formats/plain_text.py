"""A run's result as plain text, for the command line and the library."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.runs.model import AnyModel, Part, Value
from perceptron_engine.runs.run import AnyRun, Stop

_SYMBOLS = {"alpha": "α"}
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
    if run.stop is Stop.LIMIT and run.is_on_floats:
        outcome = "Stopped at the limit, with the weights still moving."
    if rate := run.safer_rate():
        if run.stop is not Stop.DIVERGED:
            outcome += " The loss swings upward: the rate is too large."
        outcome += f" η = {readable(rate)} is safe on these points."
    return f"{outcome} Updates: {run.updates:,}. Epochs: {run.epochs:,}. Visits: {run.visits:,}."


def aligned(rows: list[list[str]]) -> Iterator[str]:
    """The lines of a table, with each column aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "   ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))


def model_fields(model: AnyModel) -> dict[str, Any]:
    """For JSON: the model's parameters by name, or `units` if it has one for each class."""
    parts = model.parameters()
    if parts[0].class_number is None:
        return _part_fields(parts[0])
    return {"units": [{"class": part.class_name, **_part_fields(part)} for part in parts]}


def _part_fields(part: Part) -> dict[str, Any]:
    return {
        name: value if isinstance(value, Fraction) else tuple(value) for name, value in part.values.items()
    }


def value_text(value: Value, digits: int, most: int | None = None) -> str:
    """A number, or a vector with at most `most` entries."""
    if isinstance(value, Fraction):
        return readable(value, digits)
    return readable_vector(value, digits, most or len(value))


def model_lines(model: AnyModel, digits: int, most: int | None = None) -> list[str]:
    """Like "w = (1, 1), b = −3": a line for each unit, after its class's name if it has one."""
    lines = []
    for part in model.parameters():
        values = part.values.items()
        text = ", ".join(
            f"{_SYMBOLS.get(name, name)} = {value_text(value, digits, most)}" for name, value in values
        )
        lines.append(text if part.class_number is None else f"{' '.join(part.class_name.split())}: {text}")
    return lines
