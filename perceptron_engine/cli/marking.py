"""The command `mark`."""

import argparse
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.formats.feedback import earned, feedback_files
from perceptron_engine.formats.gradebook import Gradebook, Grades
from perceptron_engine.formats.log_text import LogFormat
from perceptron_engine.formats.marking_files import decisions_path, read_decisions, results_csv
from perceptron_engine.formats.report import aligned
from perceptron_engine.formats.saved import SUFFIX, read_document
from perceptron_engine.formats.way_back import write_back
from perceptron_engine.rules.registry import all_options
from perceptron_engine.runs.settings import Order
from perceptron_engine.teaching.homework import Homework
from perceptron_engine.teaching.marking.checking import Mark
from perceptron_engine.teaching.marking.hand_ins import is_class
from perceptron_engine.teaching.marking.markers import Marker, SetMarker
from perceptron_engine.teaching.marking.owners import Owners
from perceptron_engine.teaching.marking.reasons import AnswerReason
from perceptron_engine.teaching.marking.report import (
    first_cause,
    joined,
    mark_fields,
    remarks,
    result_fields,
    result_row,
    score_fields,
    sequel,
    step_table,
    tally,
    unmarked,
    verdict,
)
from perceptron_engine.teaching.marking.results import Result
from perceptron_engine.teaching.marking.scores import full_marks

from .options import Answer, Command, add_set_up_options, read_source, with_options
from .output import as_lines

_GOES_WITH = {"gradebook": ("column", "grades"), "column": ("gradebook",), "grades": ("gradebook",)}


class MarkReason(Reason):
    GOES_WITH = "This option goes with --{option}."
    WHOLE_CLASS = "The copy has the whole class’s grades, so leave out --student."
    SAME_PLACE = "Give --out, --grades and --feedback different names."


def _add_mark_options(parser: argparse.ArgumentParser) -> None:
    add_set_up_options(parser)
    add = parser.add_argument
    add(
        "answers",
        type=Path,
        metavar="ANSWERS",
        help="a table with a row for each update, or a folder or zip of them",
    )
    add("--student", metavar="ID", help="with a saved set: whose table it is (default: found from the table)")
    add("--format", choices=["csv"], help="print the table of results in this form")
    back = parser.add_argument_group("the way back, with a saved set").add_argument
    back("--gradebook", type=Path, metavar="FILE", help="the table of grades that the course website exports")
    back("--column", metavar="NAME", help="the heading of the column to fill in, or its start")
    back("--out-of", metavar="N", help="the grade of a correct table (default: the column's maximum)")
    back("--grades", type=Path, metavar="OUT", help="write the gradebook's filled copy here")
    back("--feedback", type=Path, metavar="FOLDER", help="write a page for each student into this new folder")


def _require_fitting(options: argparse.Namespace, homework: Homework | None) -> None:
    for name in ("student", "gradebook", "feedback"):
        if getattr(options, name) and not homework:
            raise Refusal(AnswerReason.NO_SET, name)
    for name, others in _GOES_WITH.items():
        for other in others:
            if getattr(options, name) is not None and getattr(options, other) is None:
                raise Refusal(MarkReason.GOES_WITH, name, option=other)
    if options.gradebook and options.student:
        raise Refusal(MarkReason.WHOLE_CLASS, "gradebook")
    targets = [each.resolve() for each in (options.target, options.grades, options.feedback) if each]
    if len(set(targets)) < len(targets):
        raise Refusal(MarkReason.SAME_PLACE)


def _saved_set(file: Path) -> Homework | None:
    homework = read_document(file).homework if file.suffix.lower() == SUFFIX else None
    return homework if homework and homework.students else None


def _marker(options: argparse.Namespace, homework: Homework | None) -> Marker:
    source, is_order_given = read_source(options), options.order is not None
    if not homework:
        is_order_set = is_order_given or source.settings.order is not Order.CYCLIC
        return Marker(source.settings, source.dataset, is_order_set)
    settings = with_options(homework.settings, options, all_options())
    homework = homework.but(settings=settings, any_order=homework.any_order and not is_order_given)
    student = Owners(homework.students).of_cells(options.student, "") if options.student else None
    if options.student and not student:
        raise Refusal(AnswerReason.UNKNOWN_STUDENT, "student", id=options.student)
    return SetMarker(homework, student, decisions=read_decisions(options.file))


def _score_text(result: Result, out_of: Fraction | None) -> str:
    score = "" if result.score is None else f"Earns {earned(result.score, out_of)}."
    return f"{score} Late.".strip() if result.is_late else score


def _mark_lines(result: Result, mark: Mark, out_of: Fraction | None) -> Iterator[str]:
    if result.id or result.name:
        yield result.label
    yield from map(str, result.doubts)
    yield from (line.rstrip() for line in aligned(step_table(mark)))
    yield ""
    yield from filter(None, (str(verdict(mark)), first_cause(mark), joined(sequel(mark))))
    yield from map(str, unmarked(mark))
    yield from filter(None, [_score_text(result, out_of)])


def _class_lines(results: list[Result], out_of: Fraction | None) -> Iterator[str]:
    for result in results:
        _, _, outcome, step, kind, *_ = result_row(result)
        who = result.label
        place = f"{who} ({result.file})" if who and result.file else who or result.file
        where = f" at step {step} ({kind})" if step else ""
        sentences = (f"{place}: {outcome}{where}.", _score_text(result, out_of), joined(remarks(result)))
        yield " ".join(filter(None, sentences))
    yield tally(results)


def _grades_fields(grades: Grades) -> dict[str, Any]:
    return {
        "column": grades.column,
        "filled": grades.filled,
        "left_blank": [student.id for student in grades.left_blank],
        "without_row": [student.id for student in grades.without_row],
        "without_student": grades.without_student,
        "changes": [{"id": each.student.id, "old": each.old, "new": each.new} for each in grades.changes],
        "kept": [{"id": each.student.id, "old": each.old} for each in grades.kept],
    }


def _send_back(
    options: argparse.Namespace,
    homework: Homework,
    results: list[Result],
    gradebook: Gradebook | None,
    out_of: Fraction | None,
) -> dict[str, Any]:
    """Gives the JSON's fields. The report goes to standard error, so that no form of output hides it."""
    grades = gradebook.filled(results, options.column, out_of) if gradebook and out_of else None
    pages = list(feedback_files(results, homework, out_of)) if options.feedback else []
    write_back(
        [*filter(None, (options.file, decisions_path(options.file), options.answers, options.gradebook))],
        (options.grades, grades.content) if grades else None,
        (options.feedback, pages) if pages else None,
    )
    for sentence in grades.report() if grades else ():
        print(sentence, file=sys.stderr)
    return {"gradebook": _grades_fields(grades)} if grades else {}


def _mark(options: argparse.Namespace) -> Answer:
    homework = _saved_set(options.file)
    _require_fitting(options, homework)
    out_of = None if options.out_of is None else full_marks(options.out_of)
    gradebook = Gradebook(options.gradebook, homework.students) if homework and options.gradebook else None
    if gradebook:
        out_of = gradebook.full_marks_for(options.column, out_of)
    results = _marker(options, homework).mark_path(options.answers)
    first = results[0] if len(results) == 1 and not is_class(options.answers) else None
    if first and first.problem and first.score is None:
        raise Refusal(first.problem.reason, "", **first.problem.details)
    sent = _send_back(options, homework, results, gradebook, out_of) if homework else {}

    def class_fields() -> dict[str, Any]:
        return {"results": [result_fields(result) for result in results], **sent}

    if options.format:
        return Answer(class_fields, lambda: as_lines(results_csv(results)))
    if first and (mark := first.mark):
        whose = {"id": first.id or None, **score_fields(first), **sent}
        if first.doubts:
            whose["doubt"] = joined(first.doubts)
        return Answer(lambda: whose | mark_fields(mark), lambda: _mark_lines(first, mark, out_of))
    return Answer(class_fields, lambda: _class_lines(results, out_of))


MARK = Command(
    "mark",
    "Check a student's table of updates, or a folder or zip of them, and fill in the gradebook.",
    _add_mark_options,
    _mark,
    [LogFormat.CSV],
)
