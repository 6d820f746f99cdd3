"""The commands `train`, `compare` and `analyse`."""

import argparse
import sys
from collections.abc import Iterator
from typing import Any

from perceptron_engine.analysis.labellings import MOST_POINTS, count_labellings
from perceptron_engine.analysis.separability import Overlap, Separable, Verdict, analyse, why_no_verdict
from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.report import Report, aligned, digits_for, labellings_lines, model_fields
from perceptron_engine.record.recorder import train
from perceptron_engine.repeats.remedy import Change, Remedy, needs_remedy, remedy_for
from perceptron_engine.rules.differences import names_by_difference
from perceptron_engine.rules.registry import configured
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.weight_log import WeightLog

from .options import (
    Answer,
    Command,
    Source,
    add_parameters,
    add_set_up_options,
    add_source_options,
    read_source,
)
from .output import as_lines

_SWITCHES = {"yes": True, "no": False}


def _add_train_options(parser: argparse.ArgumentParser) -> None:
    add_set_up_options(parser)
    add = parser.add_argument
    add("--format", choices=list(map(str, LogFormat)), help="print the whole table in this form instead")
    add("--steps", action="store_true", help="print every update")


def _step_fields(run: AnyRun, update: int) -> dict[str, Any]:
    return {"points": (run.update(update).points + 1).tolist(), **model_fields(run.model(update))}


def _run_fields(source: Source, run: AnyRun, steps: bool) -> dict[str, Any]:
    fields = source.fields() | Report(run, source.test).fields()
    if steps:
        fields["steps"] = [_step_fields(run, update) for update in range(1, run.updates + 1)]
    return fields


def _run_lines(source: Source, run: AnyRun, steps: bool) -> Iterator[str]:
    yield from source.lines()
    if source.rival and (name := names_by_difference(source.settings, source.rival)[0]):
        yield f"Of the document's two set-ups, this is “{name}”. `compare` prints both."
    if steps:
        log = WeightLog(run)
        rows = [row for update in range(run.updates + 1) for row in log.lines(update, digits_for(run))]
        yield from ("", *aligned([list(log.line_headers.values()), *rows]), "")
    yield from Report(run, source.test).lines()
    if needs_remedy(run) and (remedy := remedy_for(run)):
        yield _remedy_text(remedy, run)


def _remedy_text(remedy: Remedy, run: AnyRun) -> str:
    value = readable(remedy.value) if remedy.change is Change.RATE else remedy.value
    option = f"--{remedy.change}" if value is None else f"--{remedy.change} {value}"
    if run.settings.hidden and not remedy.settings.hidden:
        option += f", {remedy.settings.unit_count(remedy.dataset.features)} units and no typed start"
    return f"Try {option}. Points wrong after epoch {remedy.epochs:,}: {remedy.wrong:,}."


def _train(options: argparse.Namespace) -> Answer:
    source = read_source(options)
    run = train(source.dataset, source.settings)
    if options.format:
        for line in source.lines():  # Beside the table, so that rows left out are still reported.
            print(line, file=sys.stderr)
        kind = LogFormat(options.format)
        return Answer(
            lambda: _run_fields(source, run, True), lambda: as_lines(log_text(WeightLog(run), kind))
        )
    return Answer(
        lambda: _run_fields(source, run, options.steps), lambda: _run_lines(source, run, options.steps)
    )


TRAIN = Command(
    "train",
    "Train a learner and print the result, or with --steps the whole table.",
    _add_train_options,
    _train,
    list(LogFormat),
)


class CompareReason(Reason):
    NO_VALUE = "Write an option and its value, like eta=0.1, book=haykin, learner=adaline or bias=no."
    SAME = "The two set-ups are the same."


def _add_compare_options(parser: argparse.ArgumentParser) -> None:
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


def _comparison_fields(source: Source, runs: dict[str, AnyRun]) -> dict[str, Any]:
    results = [{"name": name, **Report(run, source.test).fields()} for name, run in runs.items()]
    return source.fields() | {"runs": results}


def _comparison_lines(source: Source, runs: dict[str, AnyRun]) -> Iterator[str]:
    yield from source.lines()
    for name, run in runs.items():
        yield from ("", name, *Report(run, source.test).lines())


def _compare(options: argparse.Namespace) -> Answer:
    source = read_source(options)
    other = configured(source.settings, _changes(options.changes)) if options.changes else source.rival
    if other is None:
        raise Refusal(CompareReason.NO_VALUE, "with")
    set_ups = source.settings, other
    names = names_by_difference(*set_ups)
    if names[0] == names[1]:
        raise Refusal(CompareReason.SAME, "with")
    runs = {name: train(source.dataset, each) for name, each in zip(names, set_ups, strict=True)}
    return Answer(lambda: _comparison_fields(source, runs), lambda: _comparison_lines(source, runs))


COMPARE = Command(
    "compare",
    "Train two set-ups on the same points, and print both results under what differs.",
    _add_compare_options,
    _compare,
)


class AnalyseReason(Reason):
    SEVERAL_CLASSES = (
        "There are {count} classes, and the proofs are about one line between two. "
        "Choose two from a table with --positive and --negative."
    )


def _add_analyse_options(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    add_parameters(parser, ("lift", "hidden", "bias", "fixed_bias"))
    parser.add_argument(
        "--labellings",
        action="store_true",
        help=f"count instead the ways to label the points that a line separates (up to {MOST_POINTS} points)",
    )


def _verdict_fields(verdict: Verdict) -> dict[str, Any]:
    if isinstance(verdict, Separable):
        return {
            "separable": True,
            "separator": verdict.widest._asdict(),
            "radius_squared": verdict.radius_squared,
            "margin_squared": verdict.margin_squared,
            "bound": verdict.bound,
            "approximate": not verdict.is_exact,
        }
    if isinstance(verdict, Overlap):
        sides = {"positive": verdict.positive, "negative": verdict.negative}
        numbered = {name: {index + 1: weight for index, weight in mix.items()} for name, mix in sides.items()}
        return {"separable": False, "overlap": {"point": verdict.point, **numbered}}
    return {"separable": None}


def _verdict_lines(source: Source, verdict: Verdict) -> Iterator[str]:
    yield from source.lines()
    if isinstance(verdict, Separable):
        w, b = verdict.widest
        kind = "The widest separator" if verdict.is_exact else "A checked separator (the best may be wider)"
        yield f"Separable. {kind}: w = {readable_vector(w, most=len(w))}, b = {readable(b)}"
        yield f"R² = {readable(verdict.radius_squared)}, γ² = {readable(verdict.margin_squared)}"
        yield f"A run from zero makes at most (R/γ)² = {readable(verdict.bound)} updates."
    elif isinstance(verdict, Overlap):
        point = readable_vector(verdict.point, most=len(verdict.point))
        yield f"Not separable. Both of these mixes give {point}:"
        for name, mix in (("+1", verdict.positive), ("−1", verdict.negative)):
            terms = " + ".join(f"{readable(weight)} × point {index + 1}" for index, weight in mix.items())
            yield f"  class {name}: {terms or 'no points'}"
    else:
        yield "Undetermined: with this many features, neither a separator nor an overlap could be verified."


def _labellings(source: Source) -> Answer:
    settings = source.settings
    counted = count_labellings(source.dataset, settings.bias, settings.lift, hidden=settings.hidden)
    counts = {"all": counted.all, "separable": counted.separable, "cover": counted.cover}
    return Answer(
        lambda: source.fields() | {"labellings": counts},
        lambda: [*source.lines(), *labellings_lines(counted)],
    )


def _analyse(options: argparse.Namespace) -> Answer:
    source = read_source(options)
    if reason := why_no_verdict(source.settings):
        raise Refusal(reason)
    if options.labellings:
        return _labellings(source)
    if source.dataset.has_several_classes:
        raise Refusal(AnalyseReason.SEVERAL_CLASSES, count=source.dataset.class_count)
    verdict = analyse(
        source.dataset, source.settings.bias, source.settings.lift, hidden=source.settings.hidden
    )
    return Answer(lambda: source.fields() | _verdict_fields(verdict), lambda: _verdict_lines(source, verdict))


ANALYSE = Command(
    "analyse",
    "Decide whether a line can separate the points, with the proof and Novikoff's bound.",
    _add_analyse_options,
    _analyse,
)
