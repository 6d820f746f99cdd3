"""Train a learner and print the result, or with --steps the whole table."""

import argparse
import os
import stat
import sys
from collections.abc import Iterator
from typing import Any

from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.plain_text import aligned, outcome_text
from perceptron_engine.learners.registry import DEFAULT_LEARNER, LEARNERS, all_options
from perceptron_engine.rules import Weights
from perceptron_engine.runs.pocket import pocket
from perceptron_engine.runs.run import Run, is_linear
from perceptron_engine.runs.settings import Book
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.training import train

from .common import Answer, Source, add_parameters, add_source_options, read_source

_ALL_DIGITS = 60
_FLOAT_DIGITS = 9
"""A longer number from a run on floats is marked as rounded."""


def add_options(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    add = parser.add_argument
    add("--learner", choices=list(LEARNERS), help=f"default: {DEFAULT_LEARNER}")
    add("--book", choices=list(Book), help="whose conventions to follow (default: li-hang)")
    add_parameters(parser, all_options())
    add("--format", choices=list(LogFormat), help="print the whole table in this form instead")
    add("--steps", action="store_true", help="print every update")


def _fields(source: Source, run: Run, steps: bool) -> dict[str, Any]:
    fields = source.fields() | {"stop": run.stop, "updates": run.updates, "epochs": run.epochs}
    fields |= {"visits": run.visits, "exact": run.is_exact, **run.final._asdict()}
    if run.reports_alpha and (alpha := run.alpha(run.updates)):
        fields["alpha"] = alpha.values()
    if run.settings.pocket:
        kept = pocket(run)
        update, errors, weights = kept.records[-1]
        found = {"errors": errors, "update": update, "every_update_checked": kept.checks_every_update}
        fields["pocket"] = weights._asdict() | found
    if steps:
        updates = map(run.update, range(1, run.updates + 1))
        fields["steps"] = [{"points": (step.points + 1).tolist(), **step.after._asdict()} for step in updates]
    return fields


def _digits(run: Run) -> int:
    return _ALL_DIGITS if run.is_exact else _FLOAT_DIGITS


def _weights_text(weights: Weights, digits: int) -> str:
    w, b = weights
    return f"w = {readable_vector(w, digits, len(w))}, b = {readable(b, digits)}"


def _lines(source: Source, run: Run, steps: bool) -> Iterator[str]:
    yield from source.lines()
    if steps:
        log = WeightLog(run)
        rows = [log.cells(update, _digits(run)) for update in range(run.updates + 1)]
        yield from ("", *aligned([list(log.headers.values()), *rows]), "")
    yield outcome_text(run)
    yield _weights_text(run.final, _digits(run))
    if run.reports_alpha and (alpha := run.alpha(run.updates)):
        yield f"α = {readable_vector(alpha.values(), _ALL_DIGITS, len(alpha))}"
    if run.settings.pocket:
        kept = pocket(run)
        update, errors, weights = kept.records[-1]
        best = _weights_text(weights, _digits(run))
        yield f"Pocket, from update {update:,}: {best}. Points wrong: {errors:,}."
        if not kept.checks_every_update:
            yield "The run is long, so the pocket was checked only at the ends of epochs."


def _output_is_a_new_file() -> bool:
    """Whether the output goes to an empty file, and not to a terminal, a pipe or a file with text."""
    try:
        status = os.fstat(sys.stdout.fileno())
    except OSError:  # A caller has put a stream in memory there.
        return False
    return stat.S_ISREG(status.st_mode) and status.st_size == 0


def _table(run: Run, kind: LogFormat) -> Iterator[str]:
    # Excel misreads UTF-8 without a byte-order mark, but other programs take the mark for text.
    mark = "\N{ZERO WIDTH NO-BREAK SPACE}" if kind is LogFormat.CSV and _output_is_a_new_file() else ""
    for piece in log_text(WeightLog(run), kind):
        yield mark + piece.removesuffix("\n")
        mark = ""


def answer(options: argparse.Namespace) -> Answer:
    source = read_source(options)
    run = train(source.dataset, source.settings)
    assert is_linear(run)
    if options.format:
        for line in source.lines():  # Beside the table, so that rows left out are still reported.
            print(line, file=sys.stderr)
        return Answer(lambda: _fields(source, run, True), lambda: _table(run, LogFormat(options.format)))
    return Answer(lambda: _fields(source, run, options.steps), lambda: _lines(source, run, options.steps))
