"""`exercises` and `mark` for scripts and notebooks."""

import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, overload

from perceptron_engine.base.numerals import as_whole
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.formats.feedback import feedback_files
from perceptron_engine.formats.gradebook import Gradebook
from perceptron_engine.formats.homework_files import label_text, set_path, table_files, write_folder
from perceptron_engine.formats.marking_files import decisions_path, read_decisions
from perceptron_engine.formats.saved import read_document
from perceptron_engine.formats.way_back import write_back
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import (
    class_names_for,
    first_class_names,
    seeded,
    set_homework,
)
from perceptron_engine.teaching.marking.decisions import NO_DECISIONS
from perceptron_engine.teaching.marking.markers import Marker, SetMarker
from perceptron_engine.teaching.marking.report import joined, result_fields, unmarked
from perceptron_engine.teaching.marking.results import Result
from perceptron_engine.teaching.marking.scores import full_marks
from perceptron_engine.teaching.roster import numbered, read_roster

from .arguments import (
    SET_UP,
    as_flag,
    as_sequence,
    is_frame,
    learner_from,
    naming_refusals,
    wrong_value,
)
from .problem import Problem
from .results import TrainedRun, trained

Place = str | os.PathLike[str]


class Marked(NamedTuple):
    """One table's result. `correct` is None where there was no table to mark."""

    correct: bool | None
    first_wrong: int | None
    kind: str | None
    reason: str | None
    later_wrong: tuple[int, ...]
    result: str
    id: str
    name: str
    file: str
    unread: str | None = None
    """Says which lines or sheets hold numbers that were not marked."""
    score: Fraction | None = None
    """From 0 to 1. None where nothing was marked."""
    late: bool = False
    attempt: int | None = None


@dataclass(frozen=True)
class Exercise:
    id: str
    name: str
    X: list[list[int]]
    y: list[int | str]
    key: TrainedRun
    identifiers: tuple[str, ...] = ()


class Exercises(Sequence[Exercise]):
    """A set of homework, with an exercise for each student."""

    def __init__(self, homework: Homework) -> None:
        self._homework = homework
        self._set_file: Path | None = None

    def __len__(self) -> int:
        return len(self._homework.students)

    @overload
    def __getitem__(self, index: int) -> Exercise: ...
    @overload
    def __getitem__(self, index: slice) -> list[Exercise]: ...
    def __getitem__(self, index: int | slice) -> Exercise | list[Exercise]:
        if isinstance(index, slice):
            return [self._exercise(student) for student in self._homework.students[index]]
        return self._exercise(self._homework.students[index])

    def __repr__(self) -> str:
        points, updates = self._homework.points, self._homework.updates
        return f"Exercises(count={len(self)}, points={points}, updates={updates}, seed={self.seed})"

    @property
    def seed(self) -> int:
        """It gives these exercises again, and so their keys."""
        return self._homework.seed

    def _exercise(self, student: Student) -> Exercise:
        homework, settings = self._homework, self._homework.settings
        X = [[x1, x2] for x1, x2, _ in student.points]
        y = [label_text(homework, label) for *_, label in student.points]
        problem = Problem(X, y, None, False, settings.takes_several_classes)
        return Exercise(student.id, student.name, X, y, trained(problem, settings), student.identifiers)

    def save(self, folder: Place) -> None:
        """Writes each student's table, the summary and the set's file into a new folder."""
        write_folder(Path(folder), table_files(self._homework))
        self._set_file = Path(folder).absolute() / set_path()

    def mark(
        self,
        answers: Place,
        *,
        gradebook: Place | None = None,
        column: str | None = None,
        out_of: Any = None,
        grades: Place | None = None,
        feedback: Place | None = None,
        set_file: Place | None = None,
    ) -> list[Marked]:
        """A course website's zip, a folder, or a table that says whose rows it holds.

        `grades` gets a copy of `gradebook` with `column` filled in, and a warning tells what to check in it.
        The new folder `feedback` gets a page for each student. What was decided in the window is read
        from beside `set_file`, which is by default the one that `save` wrote.
        """
        students, saved = self._homework.students, Path(set_file) if set_file else self._set_file
        if gradebook or column or grades:
            needed = {"gradebook": gradebook, "column": column, "grades": grades}
            if missing := [name for name, value in needed.items() if value is None]:
                raise wrong_value(missing[0], None, "gradebook, column and grades go together.")
        if set_file and (read_document(Path(set_file)).homework or Homework()).students != students:
            raise wrong_value("set_file", set_file, "This file holds other exercises.")
        book = Gradebook(Path(gradebook), students) if gradebook else None
        with naming_refusals({"out_of": out_of, "column": column}):
            most = None if out_of is None else full_marks(out_of)
            most = book.full_marks_for(str(column), most) if book else most
        decisions = read_decisions(saved) if saved else NO_DECISIONS
        results = SetMarker(self._homework, decisions=decisions).mark_path(Path(answers))
        copy = book.filled(results, str(column), most) if book and most else None
        write_back(
            [Path(each) for each in (answers, gradebook, saved, saved and decisions_path(saved)) if each],
            (Path(grades), copy.content) if copy and grades else None,
            (Path(feedback), feedback_files(results, self._homework, most)) if feedback else None,
        )
        if copy and (copy.without_row or copy.without_student or copy.changes or copy.kept or copy.disputed):
            warnings.warn(joined(copy.report()), stacklevel=2)
        return [_marked(result) for result in results]


def exercises(
    count: int | None = None,
    *,
    roster: Place | None = None,
    points: int = 4,
    updates: int = 4,
    seed: int | None = None,
    classes: int | None = None,
    any_order: bool = False,
    course: str = "",
    title: str = "",
    due: str = "",
    **options: Any,
) -> Exercises:
    """Different problems of equal work: `count` of them, or one for each student in the file `roster`.

    With no `seed`, a fresh one is drawn.

    >>> [exercise.key.updates for exercise in exercises(3, updates=5)]
    [5, 5, 5]
    """
    if (count is None) == (roster is None):
        raise wrong_value("count", count, "Give either a count or a roster.")
    sizes = {"points": points, "updates": updates}
    heading = {"course": str(course), "title": str(title), "due": str(due)}
    with naming_refusals({**options, **sizes, **heading, "seed": seed, "count": count, "classes": classes}):
        settings = learner_from(options, SET_UP)
        names = class_names_for(settings)
        if classes is not None:
            if not settings.takes_several_classes:
                raise wrong_value("classes", classes, "This option goes with multiclass=.")
            names = first_class_names(as_whole(classes))
        plan = Homework(settings=settings, any_order=as_flag("any_order", any_order), class_names=names)
        plan = plan.but(**heading, **{name: as_whole(size) for name, size in sizes.items()})
        plan = seeded(plan, None if seed is None else as_whole(seed))
        listed = numbered(as_whole(count)) if roster is None else read_roster(Path(roster))
        return Exercises(set_homework(plan, listed.students))


def mark(X: Any, y: Any, answers: Any, *, positive: Any = None, **options: Any) -> Marked:
    """Checks one table: a file's path, its text, or its rows. With no `order`, any mistake may come next.

    >>> marked = mark([[3, 3], [4, 3], [1, 1]], [1, 1, -1], [[1, 3, 3, 1], [3, 2, 2, 1]])
    >>> marked.first_wrong, marked.kind
    (2, 'bias')
    """
    with naming_refusals(options):
        learner = learner_from(options, SET_UP)
        problem = Problem(X, y, positive, False, learner.takes_several_classes)
        problem.require_rows_fit(options)
        marker = Marker(learner, problem.dataset, "order" in options)
    try:
        if isinstance(answers, os.PathLike) or (isinstance(answers, str) and "\n" not in answers):
            results = marker.mark_path(Path(answers))
        else:
            text = answers if isinstance(answers, str) else "\n".join(_lines(answers))
            results = marker.mark_text(text, "The table")
    except Refusal as refusal:
        raise ValueError(f"answers: {refusal}") from None
    if len(results) > 1:
        raise wrong_value("answers", answers, "Give one student's table.")
    if results[0].problem:
        raise ValueError(f"answers: {results[0].problem}")
    return _marked(results[0])


def _lines(rows: Any) -> Iterator[str]:
    if is_frame(rows):
        rows = [list(rows.columns), *rows.to_numpy(object).tolist()]
    listed = as_sequence(rows)
    if listed is None or any(as_sequence(row) is None for row in listed):
        raise wrong_value("answers", rows, "Give a file's path, a table's text, or a list of rows.")
    return ("\t".join(map(_cell, row)) for row in listed)


def _cell(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"({', '.join(map(str, value))})"
    return "" if value is None or value != value else str(value)


def _marked(result: Result) -> Marked:
    """As the command's JSON has it."""
    fields: dict[str, Any] = {"kind": None, **result_fields(result)}
    fields["later_wrong"] = tuple(fields.get("later_wrong", ()))
    fields["unread"] = (result.mark and joined(unmarked(result.mark))) or None
    return Marked(**{name: fields[name] for name in Marked._fields})
