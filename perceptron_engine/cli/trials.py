"""The command `trials`."""

import argparse
from collections.abc import Iterator
from typing import Any

from perceptron_engine.base.numerals import parse_whole
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.formats.report import Report, summary_fields, summary_lines
from perceptron_engine.record.recorder import train
from perceptron_engine.repeats.plan import Plan, Vary, usual_variation
from perceptron_engine.repeats.results import USUAL_RUNS, Trials, run_trials
from perceptron_engine.repeats.square import square_plan
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import all_options

from .options import (
    TABLE_OPTIONS,
    Answer,
    Command,
    Source,
    add_set_up_options,
    parsed,
    read_source,
    with_options,
)


class TrialsSourceReason(Reason):
    FILE_OR_POINTS = "Give either a FILE or --points N."
    FILES_ONLY = "This option is for a FILE, and --points draws its own points."


def _add_options(parser: argparse.ArgumentParser) -> None:
    add_set_up_options(parser, needs_file=False)
    add = parser.add_argument
    add("--runs", metavar="N", help=f"run i has the seed --seed + i − 1 (default: {USUAL_RUNS})")
    add("--points", metavar="N", help="in the place of FILE: N points in [−1, 1]², labelled by a random line")
    add(
        "--vary",
        choices=list(map(str, Vary)),
        help="default: points with --points, else the first that applies",
    )


def _plan(options: argparse.Namespace, points: int | None) -> tuple[Plan, Source | None]:
    if (points is None) == (options.file is None):
        raise Refusal(TrialsSourceReason.FILE_OR_POINTS)
    vary = Vary(options.vary) if options.vary else None
    if points is None:
        source = read_source(options)
        vary = vary or usual_variation(source.settings, source.recipe)
        return Plan(source.dataset, source.settings, vary, source.test, source.recipe), source
    for name in (*TABLE_OPTIONS, "test", "hold_out"):
        if getattr(options, name):
            raise Refusal(TrialsSourceReason.FILES_ONLY, name)
    return square_plan(points, with_options(Perceptron(), options, all_options()), vary), None


def _run_fields(trials: Trials) -> Iterator[dict[str, Any]]:
    for index in range(len(trials)):
        trial = trials.plan.trial(index)
        report = Report(train(trial.dataset, trial.settings), trial.test)
        yield {"seed": trial.settings.seed, **report.fields()}


def _trials(options: argparse.Namespace) -> Answer:
    values = parsed(options, {"runs": parse_whole, "points": parse_whole})
    plan, source = _plan(options, values.get("points"))
    trials = run_trials(plan, values.get("runs", USUAL_RUNS))
    fields, lines = (source.fields(), list(source.lines())) if source else ({}, [])
    return Answer(
        lambda: fields | summary_fields(trials) | {"runs": list(_run_fields(trials))},
        lambda: [*lines, *summary_lines(trials)],
    )


TRIALS = Command(
    "trials",
    "Repeat a run with other orders, other starts or fresh points, and sum up the results.",
    _add_options,
    _trials,
)
