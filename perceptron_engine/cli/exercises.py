"""The command `exercises`."""

import argparse
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from perceptron_engine.base.numerals import exact_text, parse_whole
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.formats.homework_files import (
    FOR_STUDENTS,
    label_text,
    summary,
    table_files,
    write_folder,
)
from perceptron_engine.formats.report import aligned, model_fields
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import all_options
from perceptron_engine.tables import ReadOptions
from perceptron_engine.teaching.homework import HEADING_FIELDS, Homework, Student
from perceptron_engine.teaching.homework_setting import (
    class_names_for,
    first_class_names,
    seeded,
    set_homework,
)
from perceptron_engine.teaching.roster import Roster, numbered, read_roster

from .options import Answer, Command, add_learner_options, parsed, with_options

_NOT_OF_THE_RULE = ("seed", "passes", "max_epochs", "pocket", "average", "vote", "sigma")


class ExercisesReason(Reason):
    NEEDS_MULTICLASS = "This option goes with --multiclass."


def _rule_options() -> list[str]:
    return [name for name in all_options() if name not in _NOT_OF_THE_RULE]


def _add_exercises_options(parser: argparse.ArgumentParser) -> None:
    who, add = parser.add_mutually_exclusive_group(required=True), parser.add_argument
    who.add_argument("--count", metavar="N", help="this many exercises, numbered from 1")
    who.add_argument("--roster", type=Path, metavar="FILE", help="a table of names or student numbers")
    add("--sheet", help="of a roster in a workbook (default: the first with a header)")
    add("--encoding", help="of the roster, such as big5 (default: detected)")
    add("--points", help="in each exercise, 3 to 8 (default: 4)")
    add("--updates", help="that each exercise takes, 1 to 20 (default: 4)")
    add("--seed", help="the same seed gives the same exercises (default: a fresh one, which is printed)")
    add("--classes", metavar="N", help="with --multiclass: 2 to 4 (default: 3)")
    add("--any-order", action="store_true", help="let students correct the mistakes in any order")
    add("--course", default="", metavar="TEXT", help="the course's name, for the sheets")
    add("--title", default="", metavar="TEXT", help="the homework's title, for the sheets")
    add("--due", default="", metavar="TEXT", help="the due date, as the sheets shall give it")
    add("--out", type=Path, metavar="FOLDER", help="write the tables and the set's file into this new folder")
    add_learner_options(parser, _rule_options())


def _plan(options: argparse.Namespace) -> Homework:
    sizes = parsed(options, dict.fromkeys(("points", "updates", "seed", "classes"), parse_whole))
    settings = with_options(Perceptron(), options, _rule_options())
    seed, class_names = sizes.pop("seed", None), class_names_for(settings)
    if (classes := sizes.pop("classes", None)) is not None:
        if not settings.takes_several_classes:
            raise Refusal(ExercisesReason.NEEDS_MULTICLASS, "classes")
        class_names = first_class_names(classes)
    plan = Homework(settings=settings, any_order=options.any_order, class_names=class_names, **sizes)
    return seeded(plan.but(**{name: getattr(options, name).strip() for name in HEADING_FIELDS}), seed)


def _roster(options: argparse.Namespace) -> Roster:
    if options.roster is None:
        return numbered(parsed(options, {"count": parse_whole})["count"])
    roster = read_roster(options.roster, ReadOptions(options.encoding, sheet=options.sheet))
    for doubt in roster.doubts:
        print(doubt, file=sys.stderr)
    for line in roster.left_out:
        print(f"Not taken for a student: {line}", file=sys.stderr)
    return roster


def _exercise_fields(homework: Homework, student: Student) -> dict[str, Any]:
    """Two classes are +1 and −1 in every book. Several go by their names."""
    run, is_named = homework.run(student), any(homework.class_names)
    rows = [[x1, x2, label_text(homework, y) if is_named else y] for x1, x2, y in student.points]
    who = {"id": student.id, "name": student.name, "identifiers": list(student.identifiers)}
    fields = {**who, "rows": rows, **model_fields(run.model(run.updates))}
    if run.rule.has_alpha and (alpha := run.alpha(run.updates)):
        fields["alpha"] = list(alpha.values())
    return fields


def _set_fields(homework: Homework) -> dict[str, Any]:
    names = ("points", "updates", "visits", "seed", *HEADING_FIELDS)
    shared = {name: getattr(homework, name) for name in names}
    return shared | {"exercises": [_exercise_fields(homework, student) for student in homework.students]}


def _set_lines(homework: Homework, folder: Path | None) -> Iterator[str]:
    yield (
        f"Exercises: {len(homework.students):,}. Each has {homework.points} points. "
        f"Updates: {homework.updates}. Visits: {homework.visits}."
    )
    yield f"Seed: {homework.seed}. It gives these exercises and their keys again, so keep it from students."
    if folder:
        yield f"The tables and the set's file are in {folder}."
        yield f"Give each student their own file from {folder / FOR_STUDENTS}."
        return
    rows = summary(homework)
    names = [
        name for name in rows[0] if name not in ("updates", "visits") and any(r[name] != "" for r in rows)
    ]
    yield from aligned([names, *([_text(row[name]) for name in names] for row in rows)])


def _text(value: object) -> str:
    return exact_text(value) if isinstance(value, Fraction) else str(value)


def _exercises(options: argparse.Namespace) -> Answer:
    homework = set_homework(_plan(options), _roster(options).students)
    if options.out:
        write_folder(options.out, table_files(homework))
    return Answer(lambda: _set_fields(homework), lambda: _set_lines(homework, options.out))


EXERCISES = Command(
    "exercises",
    "Set a different exercise of equal work for each student.",
    _add_exercises_options,
    _exercises,
    has_own_out=True,
)
