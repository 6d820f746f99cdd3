"""Train a learner and print the result, or with --steps the whole table."""

import argparse
import sys
from collections.abc import Iterator
from typing import Any

from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.plain_text import aligned, model_fields
from perceptron_engine.formats.report import Report, digits_for
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.differences import names_by_difference
from perceptron_engine.rules.registry import DEFAULT_LEARNER, LEARNERS, all_options
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.settings import Book
from perceptron_engine.runs.weight_log import WeightLog

from .common import Answer, Source, add_parameters, add_source_options, add_test_options, read_source
from .output import as_lines


def add_set_up_options(parser: argparse.ArgumentParser) -> None:
    """The points, the test points and the learner."""
    add_source_options(parser)
    add_test_options(parser)
    add = parser.add_argument
    add("--learner", choices=list(LEARNERS), help=f"default: {DEFAULT_LEARNER}")
    add("--book", choices=list(Book), help="whose conventions to follow (default: li-hang)")
    add_parameters(parser, all_options())


def add_options(parser: argparse.ArgumentParser) -> None:
    add_set_up_options(parser)
    add = parser.add_argument
    add("--format", choices=list(LogFormat), help="print the whole table in this form instead")
    add("--steps", action="store_true", help="print every update")


def _step_fields(run: AnyRun, update: int) -> dict[str, Any]:
    return {"points": (run.update(update).points + 1).tolist(), **model_fields(run.model(update))}


def _fields(source: Source, run: AnyRun, steps: bool) -> dict[str, Any]:
    fields = source.fields() | Report(run, source.test).fields()
    if steps:
        fields["steps"] = [_step_fields(run, update) for update in range(1, run.updates + 1)]
    return fields


def _lines(source: Source, run: AnyRun, steps: bool) -> Iterator[str]:
    yield from source.lines()
    if source.rival and (name := names_by_difference(source.settings, source.rival)[0]):
        yield f"Of the document's two set-ups, this is “{name}”. `compare` prints both."
    if steps:
        log = WeightLog(run)
        rows = [row for update in range(run.updates + 1) for row in log.lines(update, digits_for(run))]
        yield from ("", *aligned([list(log.line_headers.values()), *rows]), "")
    yield from Report(run, source.test).lines()


def answer(options: argparse.Namespace) -> Answer:
    source = read_source(options)
    run = train(source.dataset, source.settings)
    if options.format:
        for line in source.lines():  # Beside the table, so that rows left out are still reported.
            print(line, file=sys.stderr)
        kind = LogFormat(options.format)
        return Answer(lambda: _fields(source, run, True), lambda: as_lines(log_text(WeightLog(run), kind)))
    return Answer(lambda: _fields(source, run, options.steps), lambda: _lines(source, run, options.steps))
