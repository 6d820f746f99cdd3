"""The files of a set of homework."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from pathlib import Path, PurePath

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.base.reasons import Reason, Refusal, Translate, translatable
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.view import ViewState
from perceptron_engine.frame import has_line
from perceptron_engine.teaching.hand_forms import (
    POINT,
    STUDENT,
    answer_header,
    value_columns,
)
from perceptron_engine.teaching.homework import UPDATE_LIMITS, Homework, Student, distinct_names
from perceptron_engine.teaching.marking.answer_table import SET_LINE
from perceptron_engine.teaching.rule_in_words import rule_in_words

from .saved import SUFFIX, encode
from .spreadsheet import Exact, csv_text, kept_as_text
from .storage import require_clear_of_sets, scratch_beside

FOR_STUDENTS = translatable("for students")
FOR_THE_TEACHER = translatable("for the teacher")
ANSWER_ROWS = UPDATE_LIMITS[1] + 4
"""The same in every set, so that it says nothing about when a run ends."""
_NAME, _CORRECTED = translatable("name"), translatable("corrected")
_UPDATES, _VISITS = translatable("updates"), translatable("visits")
_CLASS = translatable("class")
_OTHER_IDS, _DUE = translatable("other IDs"), translatable("Due:")
_YOUR_POINTS = translatable("Your points:")
_TASK = translatable("Train a perceptron by the rule below. Your points are to the right of the headings.")
_EACH_UPDATE = translatable("Fill in one row for each update: the point's number, then the values after it.")
_EACH_BATCH = translatable(
    "Fill in one row for each update: the mistakes' numbers, then the values after it."
)
_FRACTIONS = translatable("Type an apostrophe before a fraction, as in '1/3, or it may turn into a date.")
_HANDING_IN = translatable("Leave the spare rows empty. Save this file and hand it in.")
_STEM_BYTES = 120
_UNFIT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*.]')
_DEVICES = re.compile(r"con|prn|aux|nul|con(in|out)\$|(com|lpt)[\d¹²³]", re.IGNORECASE)

File = tuple[PurePath, bytes]


class FolderReason(Reason):
    NOT_EMPTY = "{name} is there already, and is not empty. Choose a new folder."
    NOT_WRITTEN = "{name} could not be written ({cause}). Nothing was left behind."


def exercise_board(homework: Homework, student: Student) -> Board:
    return Board(
        title={"en": student.label},
        settings=homework.settings,
        dataset=homework.dataset(student),
        view=ViewState(bounds=(-4.5, -4.5, 5.5, 6.5), snap=1),
    )


def file_stems(students: Sequence[Student]) -> list[str]:
    """A name for each student's file, which every system takes and no two share."""
    stems: dict[str, str] = {}
    for student, name in zip(students, distinct_names(students), strict=True):
        label = unicodedata.normalize("NFC", student.but(name=name).label)
        stem = _UNFIT_IN_NAMES.sub("_", label).encode()[:_STEM_BYTES].decode(errors="ignore").strip()
        while not stem or stem.casefold() in stems or _DEVICES.fullmatch(stem):
            stem += "_"
        stems[stem.casefold()] = stem
    return list(stems.values())


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    return "".join(csv_text(header, rows)).encode("utf-8-sig")  # Excel needs the mark.


def _who(student: Student) -> list[str]:
    return [kept_as_text(student.id), kept_as_text(student.name)]


def _answer_rows(homework: Homework, students: Iterable[Student], translate: Translate) -> list[list[str]]:
    """The headings, and an empty row for each update of each student."""
    point, *values = answer_header(homework.form(homework.students[0]))
    blank = [""] * (1 + len(values))
    rows = [[*_who(student), *blank] for student in students for _ in range(ANSWER_ROWS)]
    return [[*map(translate, (STUDENT, _NAME, point)), *values], *rows]


def _problem(homework: Homework, student: Student, translate: Translate) -> str:
    """In ASCII where it can be, which a spreadsheet saves in any encoding."""
    points = []
    for number, (x1, x2, label) in enumerate(student.points, 1):
        name = label_text(homework, label)
        name = "+1" if name == 1 and not homework.settings.zero_one else name
        points.append(f"x{number} = ({x1}, {x2}), {translate(_CLASS)} {name}")
    return f"{translate(_YOUR_POINTS)} {';   '.join(points)}."


def own_table(homework: Homework, student: Student, translate: Translate = str) -> bytes:
    """The title, the rule, what to do, and the table to fill in, with the points beside its headings."""
    header, *rows = _answer_rows(homework, [student], translate)
    filling = _EACH_UPDATE if homework.settings.visits_one_point else _EACH_BATCH
    due = homework.due and f"{translate(_DUE)} {homework.due}"
    title = "   ".join(filter(None, (homework.title, homework.course, due)))
    rule = rule_in_words(homework.form(student), homework.takes_any_order, translate)
    given = [SET_LINE + line for line in (title, translate(_TASK), *rule) if line]
    first, *notes = ([line] for line in (*given, *map(translate, (filling, _FRACTIONS, _HANDING_IN))))
    return _csv(first, [*notes, [], [*header, _problem(homework, student, translate)], *rows])


def label_text(homework: Homework, label: int) -> int | str:
    """A label as the students see it."""
    names = homework.class_names
    if any(names):
        return names[label] if len(names) > 2 else names[0 if label > 0 else 1]
    return max(label, 0) if homework.settings.zero_one else label


def summary(homework: Homework, progress: Progress = unwatched) -> list[dict[str, object]]:
    """For each student: the points, the order of their corrections, and the final answer."""
    rows: list[dict[str, object]] = []
    has_identifiers = any(student.identifiers for student in homework.students)
    for student in homework.students:
        progress(len(rows) / len(homework.students))
        run, form = homework.run(student), homework.form(student)
        row: dict[str, object] = {STUDENT: student.id, _NAME: student.name}
        if has_identifiers:
            row[_OTHER_IDS] = " ".join(student.identifiers)
        for number, (x1, x2, label) in enumerate(student.points, 1):
            row[f"x{number}"] = f"({x1}, {x2})"
            row[f"y{number}"] = label_text(homework, label)
        corrected = (run.update(update).points + 1 for update in range(1, run.updates + 1))
        row[_CORRECTED] = " → ".join(" ".join(f"x{point}" for point in points) for points in corrected)
        row |= {_UPDATES: run.updates, _VISITS: run.visits}
        final = form.state_of(run, run.updates)
        row |= {column.name: column.value(final) for column in value_columns(form)}
        if form.is_dual and has_line(run):
            row |= {f"w{number}": value for number, value in enumerate(run.final.w, 1)}
        rows.append(row)
    return rows


def _summary_table(homework: Homework, translate: Translate, progress: Progress) -> bytes:
    def cell(value: object) -> object:
        if isinstance(value, Fraction):
            return Exact(value)
        return kept_as_text(value) if isinstance(value, str) else value

    rows = summary(homework, progress)
    worded = (STUDENT, _NAME, _OTHER_IDS, _CORRECTED, _UPDATES, _VISITS)
    headings = {heading: translate(heading) for heading in worded}
    for number in range(1, len(homework.students[0].points) + 1):
        headings[f"x{number}"] = f"{translate(POINT)} x{number}"
        headings[f"y{number}"] = f"{translate(_CLASS)} y{number}"
    header = [headings.get(heading, heading) for heading in rows[0]]
    return _csv(header, ([cell(value) for value in row.values()] for row in rows))


def table_files(
    homework: Homework, translate: Translate = str, progress: Progress = unwatched
) -> Iterator[File]:
    """Each student's own table, the class's, the summary and the set itself."""
    teacher, students = PurePath(translate(FOR_THE_TEACHER)), homework.students
    for done, (student, stem) in enumerate(zip(students, file_stems(students), strict=True)):
        progress(done / len(students) / 2)
        yield PurePath(translate(FOR_STUDENTS), f"{stem}.csv"), own_table(homework, student, translate)
    header, *rows = _answer_rows(homework, students, translate)
    yield teacher / translate(translatable("answers of the class.csv")), _csv(header, rows)
    yield (
        teacher / translate(translatable("summary.csv")),
        _summary_table(homework, translate, part_of(progress, 0.5, 1)),
    )
    yield set_path(translate), b"".join(encode(set_document(homework)))


def set_path(translate: Translate = str) -> PurePath:
    """Of the set's own file, within its folder."""
    return PurePath(translate(FOR_THE_TEACHER), f"set{SUFFIX}")


def set_document(homework: Homework) -> Document:
    return Document(board=exercise_board(homework, homework.students[0]), homework=homework)


def unused_folder(parent: Path, name: str) -> Path:
    """`name`, or else `name 2`, `name 3` and so on."""
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(parent / each for each in names if not os.path.lexists(parent / each))


def require_new_or_empty(folder: Path, field: str = "") -> None:
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise Refusal(FolderReason.NOT_EMPTY, field, name=folder.name)
    except OSError as error:
        raise Refusal(FolderReason.NOT_WRITTEN, field, name=folder.name, cause=error.strerror) from None


def write_folder(folder: Path, files: Iterable[File]) -> None:
    """Makes a new folder, or fills an empty one, with all the files or none."""
    try:
        folder = folder.resolve()
        require_clear_of_sets(folder)
        require_new_or_empty(folder)
        scratch = scratch_beside(folder)
        scratch.mkdir()
        try:
            for path, content in files:
                target = scratch / "set" / path
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
            if folder.exists():
                folder.rmdir()  # This fails if something has been put there meanwhile.
            (scratch / "set").rename(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise Refusal(FolderReason.NOT_WRITTEN, name=folder.name, cause=error.strerror) from None
