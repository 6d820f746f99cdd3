"""Train a perceptron and print the result, or with --steps the whole table."""

import argparse
import os
import stat
import sys
from collections.abc import Iterator
from typing import Any

from perceptron_engine.base.numerals import (
    parse_number,
    parse_numbers,
    parse_whole,
    readable,
    readable_vector,
    split_list,
)
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.learners.perceptron.dual import Alpha
from perceptron_engine.learners.perceptron.run import Stop, Trace
from perceptron_engine.rules import Weights
from perceptron_engine.runs.books import following
from perceptron_engine.runs.pocket import pocket
from perceptron_engine.runs.settings import Book, Form, Order, Settings
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.training import train

from .common import Answer, Source, add_source_options, aligned, parsed, read_source

_ALL_DIGITS = 60


class OrderReason(Reason):
    UNKNOWN = "“{text}” is no order. Use cyclic, first-mistake, shuffle, random-mistake or points like 3,3,2."


def add_options(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    add = parser.add_argument
    add("--book", choices=list(Book), help="whose conventions to follow (default: li-hang)")
    add("--form", choices=list(Form), help="default: primal")
    add("--order", help="cyclic (default), first-mistake, shuffle, random-mistake, or points like 3,3,2")
    add("--eta", help="the rate, like 0.1 or 1/3 (default: 1)")
    add("--eta-final", help="let the rate fall linearly to this")
    add("--eta-epochs", help="the epoch in which it gets there (default: 50)")
    add("--w0", help="the start weights, like 1,-1 (default: zeros)")
    add("--b0", help="the start bias (default: 0)")
    add("--threshold", help="θ: a mistake when y × score ≤ θ (default: 0)")
    add("--absolute", action="store_true", help="absolute correction: the smallest whole η that puts x right")
    add("--pocket", action="store_true", help="also report the weights with the fewest mistakes")
    add("--max-epochs", help="the limit (default: 1000, fewer for very large data)")
    add("--seed", help="for the random orders (default: 1)")
    add("--format", choices=list(LogFormat), help="print the whole table in this form instead")
    add("--steps", action="store_true", help="print every update")


def _order(text: str) -> dict[str, Any]:
    if text in set(Order) - {Order.LISTED}:
        return {"order": Order(text)}
    try:
        return {"order": Order.LISTED, "listed": tuple(map(parse_whole, split_list(text)))}
    except Refusal:
        raise Refusal(OrderReason.UNKNOWN, text=text) from None


def _settings(options: argparse.Namespace, base: Settings) -> Settings:
    changes = parsed(
        options,
        dict.fromkeys(("eta", "eta_final", "b0", "threshold"), parse_number)
        | dict.fromkeys(("eta_epochs", "max_epochs", "seed"), parse_whole)
        | {"w0": parse_numbers, "order": _order, "form": Form},
    )
    changes |= {name: True for name in ("absolute", "pocket") if getattr(options, name)}
    order = changes.pop("order", {})
    base = following(base, Book(options.book)) if options.book else base
    return base.but(**changes, **order)


def _fields(source: Source, trace: Trace, steps: bool) -> dict[str, Any]:
    fields = source.fields() | {"stop": trace.stop, "updates": trace.updates, "epochs": trace.epochs}
    fields |= {"visits": trace.visits, **trace.final._asdict()}
    if trace.settings.form is Form.DUAL:
        fields["alpha"] = Alpha(trace, trace.updates).values()
    if trace.settings.pocket:
        kept = pocket(trace)
        update, errors, weights = kept.records[-1]
        found = {"errors": errors, "update": update, "every_update_checked": kept.checks_every_update}
        fields["pocket"] = weights._asdict() | found
    if steps:
        updates = map(trace.update, range(1, trace.updates + 1))
        fields["steps"] = [{"points": (step.points + 1).tolist(), **step.after._asdict()} for step in updates]
    return fields


def _weights_text(weights: Weights) -> str:
    w, b = weights
    return f"w = {readable_vector(w, _ALL_DIGITS, len(w))}, b = {readable(b, _ALL_DIGITS)}"


def _lines(source: Source, trace: Trace, steps: bool) -> Iterator[str]:
    yield from source.lines()
    if steps:
        log = WeightLog(trace)
        rows = [log.cells(update, _ALL_DIGITS) for update in range(trace.updates + 1)]
        yield from ("", *aligned([list(log.headers.values()), *rows]), "")
    outcome = {
        Stop.CONVERGED: "Converged.",
        Stop.CYCLE: f"The weights repeat every {trace.period:,} updates, so this run never converges.",
        Stop.LIMIT: "Stopped at the limit, which proves nothing about separability.",
    }[trace.stop]
    yield f"{outcome} Updates: {trace.updates:,}. Epochs: {trace.epochs:,}. Visits: {trace.visits:,}."
    yield _weights_text(trace.final)
    if trace.settings.form is Form.DUAL:
        alpha = Alpha(trace, trace.updates)
        yield f"α = {readable_vector(alpha.values(), _ALL_DIGITS, len(alpha))}"
    if trace.settings.pocket:
        kept = pocket(trace)
        update, errors, weights = kept.records[-1]
        yield f"Pocket, from update {update:,}: {_weights_text(weights)}. Points wrong: {errors:,}."
        if not kept.checks_every_update:
            yield "The run is long, so the pocket was checked only at the ends of epochs."


def _output_is_a_new_file() -> bool:
    """Not a terminal, a pipe or a file that is being added to."""
    try:
        status = os.fstat(sys.stdout.fileno())
    except OSError:  # A caller has put a stream in memory there.
        return False
    return stat.S_ISREG(status.st_mode) and status.st_size == 0


def _table(trace: Trace, kind: LogFormat) -> Iterator[str]:
    # Excel misreads UTF-8 without a byte-order mark, but other programs take the mark for text.
    mark = "\N{ZERO WIDTH NO-BREAK SPACE}" if kind is LogFormat.CSV and _output_is_a_new_file() else ""
    for piece in log_text(WeightLog(trace), kind):
        yield mark + piece.removesuffix("\n")
        mark = ""


def answer(options: argparse.Namespace) -> Answer:
    source = read_source(options)
    trace = train(source.dataset, _settings(options, source.settings))
    if options.format:
        for line in source.lines():  # Beside the table, so that rows left out are still reported.
            print(line, file=sys.stderr)
        return Answer(lambda: _fields(source, trace, True), lambda: _table(trace, LogFormat(options.format)))
    return Answer(lambda: _fields(source, trace, options.steps), lambda: _lines(source, trace, options.steps))
