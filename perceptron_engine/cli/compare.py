"""Train two set-ups on the same points, and print both results under what differs."""

import argparse
from collections.abc import Iterator
from typing import Any

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.formats.report import Report
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.differences import names_by_difference
from perceptron_engine.rules.registry import configured
from perceptron_engine.runs.run import AnyRun

from .common import Answer, Source, read_source
from .train import add_set_up_options

_SWITCHES = {"yes": True, "no": False}


class CompareReason(Reason):
    NO_VALUE = "Write an option and its value, like eta=0.1, book=haykin, learner=adaline or bias=no."
    SAME = "The two set-ups are the same."


def add_options(parser: argparse.ArgumentParser) -> None:
    add_set_up_options(parser)
    parser.add_argument(
        "--with",
        dest="changes",
        action="append",
        metavar="OPTION=VALUE",
        help="what differs in the second set-up, like eta=0.1 or bias=no; repeat it for more "
        "(default: a saved document's own comparison)",
    )


def _changes(texts: list[str]) -> dict[str, Any]:
    changes = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise Refusal(CompareReason.NO_VALUE, "with")
        changes[name.replace("-", "_")] = _SWITCHES.get(value, value)
    return changes


def _fields(source: Source, runs: dict[str, AnyRun]) -> dict[str, Any]:
    results = [{"name": name, **Report(run, source.test).fields()} for name, run in runs.items()]
    return source.fields() | {"runs": results}


def _lines(source: Source, runs: dict[str, AnyRun]) -> Iterator[str]:
    yield from source.lines()
    for name, run in runs.items():
        yield from ("", name, *Report(run, source.test).lines())


def answer(options: argparse.Namespace) -> Answer:
    source = read_source(options)
    other = configured(source.settings, _changes(options.changes)) if options.changes else source.rival
    if other is None:
        raise Refusal(CompareReason.NO_VALUE, "with")
    set_ups = source.settings, other
    names = names_by_difference(*set_ups)
    if names[0] == names[1]:
        raise Refusal(CompareReason.SAME, "with")
    runs = {name: train(source.dataset, each) for name, each in zip(names, set_ups, strict=True)}
    return Answer(lambda: _fields(source, runs), lambda: _lines(source, runs))
