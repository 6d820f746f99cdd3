"""The command `mark`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.formats.homework_files import (
    results_csv,
)
from perceptron_engine.formats.log_text import LogFormat
from perceptron_engine.formats.report import aligned
from perceptron_engine.formats.saved import SUFFIX, read_document
from perceptron_engine.rules.registry import all_options
from perceptron_engine.runs.settings import Order
from perceptron_engine.teaching.marking.checking import Mark
from perceptron_engine.teaching.marking.owners import Owners
from perceptron_engine.teaching.marking.reasons import AnswerReason
from perceptron_engine.teaching.marking.report import (
    first_cause,
    joined,
    mark_fields,
    remarks,
    result_fields,
    result_row,
    sequel,
    step_table,
    tally,
    unmarked,
    verdict,
)
from perceptron_engine.teaching.marking.results import Marker, Result, SetMarker

from .options import (
    Answer,
    Command,
    add_set_up_options,
    read_source,
    with_options,
)
from .output import as_lines


def _add_mark_options(parser: argparse.ArgumentParser) -> None:
    add_set_up_options(parser)
    add = parser.add_argument
    add(
        "answers",
        type=Path,
        metavar="ANSWERS",
        help="a table with a row for each update, or a folder of them",
    )
    add("--student", metavar="ID", help="with a saved set: whose table it is (default: found from the table)")
    add("--format", choices=["csv"], help="print the table of results in this form")


def _marker(options: argparse.Namespace) -> Marker:
    source, is_order_given = read_source(options), options.order is not None
    homework = read_document(options.file).homework if options.file.suffix.lower() == SUFFIX else None
    if not homework or not homework.students:
        if options.student:
            raise Refusal(AnswerReason.NO_SET, "student")
        is_order_set = is_order_given or source.settings.order is not Order.CYCLIC
        return Marker(source.settings, source.dataset, is_order_set)
    settings = with_options(homework.settings, options, all_options())
    homework = homework.but(settings=settings, any_order=homework.any_order and not is_order_given)
    student = Owners(homework.students).of_cells(options.student, "") if options.student else None
    if options.student and not student:
        raise Refusal(AnswerReason.UNKNOWN_STUDENT, "student", id=options.student)
    return SetMarker(homework, student)


def _mark_lines(result: Result, mark: Mark) -> Iterator[str]:
    if result.id or result.name:
        yield result.label
    yield from map(str, result.doubts)
    yield from (line.rstrip() for line in aligned(step_table(mark)))
    yield ""
    yield from filter(None, (str(verdict(mark)), first_cause(mark), joined(sequel(mark))))
    yield from map(str, unmarked(mark))


def _class_lines(results: list[Result]) -> Iterator[str]:
    for result in results:
        _, _, outcome, step, kind, *_ = result_row(result)
        who = result.label
        place = f"{who} ({result.file})" if who and result.file else who or result.file
        where = f" at step {step} ({kind})" if step else ""
        yield f"{place}: {outcome}{where}. {joined(remarks(result))}".rstrip()
    yield tally(results)


def _class_fields(results: list[Result]) -> dict[str, Any]:
    return {"results": [result_fields(result) for result in results]}


def _mark(options: argparse.Namespace) -> Answer:
    results = _marker(options).mark_path(options.answers)
    first = results[0]
    is_one_table = len(results) == 1 and not options.answers.is_dir()
    if is_one_table and first.problem:
        raise Refusal(first.problem.reason, "", **first.problem.details)
    if options.format:
        return Answer(lambda: _class_fields(results), lambda: as_lines(results_csv(results)))
    if is_one_table and (mark := first.mark):
        whose = {"id": first.id or None}
        if first.doubts:
            whose["doubt"] = joined(list(first.doubts))
        return Answer(lambda: whose | mark_fields(mark), lambda: _mark_lines(first, mark))
    return Answer(lambda: _class_fields(results), lambda: _class_lines(results))


MARK = Command(
    "mark",
    "Check a student's table of updates, or a folder of them.",
    _add_mark_options,
    _mark,
    [LogFormat.CSV],
)
