"""A course website's own table of grades, and a copy of it with one column filled in."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from perceptron_engine.base.numerals import exact_text
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.tables import TableReason
from perceptron_engine.tables.reading import decoded
from perceptron_engine.tables.splitting import SEPARATOR_HINT
from perceptron_engine.tables.workbook import WORKBOOK_STARTS
from perceptron_engine.teaching.homework import Student
from perceptron_engine.teaching.marking.owners import Owners
from perceptron_engine.teaching.marking.results import Outcome, Result, has_student
from perceptron_engine.teaching.marking.scores import full_marks, grade_text
from perceptron_engine.teaching.roster import NUMBER_HEADINGS, heading_of, is_about_columns, is_test_account

MAX_MEGABYTES = 20
_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"
_MARKED = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
"""These codecs keep the mark as a character, so that it is written back."""
_DECIMAL = re.compile(r"\d+([.,])(\d\d?|\d{4,5})")
_AWAITED = re.compile(r"|-|(needs grading|needs marking|in progress|需要评分|正在进行)( ?\(.*\))?", re.I)
"""What the website puts in the place of a grade that is yet to be given."""
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+ ?%?")
_TOTAL_POINTS = re.compile(r"\[Total Pts: (?:up to )?([\d.,]+)", re.IGNORECASE)
_MAXIMUM_HEADINGS = ("maximum grade", "bestwertung", "最高成绩", "最高分")
"""Such a column stands to the right of the grades."""
_ADDED_TO_A_TITLE = r"( \(\d+\)| \[.*)?"
_NAMING_CELLS = 3


class GradebookReason(Reason):
    WORKBOOK = "{name} is a workbook. Give the table of grades as the course website exports it, such as CSV."
    UNEVEN = "{name}: the quotation marks on line {line} are uneven. Export the table again."
    NO_COLUMN = "{name} has no column of grades “{column}”. Choose one of: {choices}."
    WHICH_COLUMN = "“{column}” starts several headings of {name}. Choose one of: {choices}."
    NO_STUDENTS = "No row of {name} names a student of this set."
    OTHER_MAXIMUM = "“{column}” is out of {maximum} in {name}, not out of {given}."
    NO_MAXIMUM = "{name} does not say what “{column}” is out of, so give the full marks."
    FILLED = "Grades for “{column}”: {count:,}."
    NO_FILE = "No grade, since there is no file: {students}."
    BY_EYE = "No grade yet, since the work is still to mark by eye: {students}."
    EMPTY_TABLE = "No grade, since the table is empty: {students}."
    UNREADABLE = "No grade, since the file cannot be read: {students}."
    DISPUTED = "Check whose file is whose: {students}."
    NO_ROW = "Students with no row: {students}."
    NO_STUDENT = "Rows with no sure student, which are left as they were: {rows}."
    REPLACED = "Grades that the copy replaces: {grades}."
    GRADES_KEPT = "Grades that stay, since nothing was marked: {grades}."
    WORDS_KEPT = "Cells that hold a word, and stay as they are: {grades}."


_WHY_NO_GRADE = {
    Outcome.MISSING: GradebookReason.NO_FILE,
    Outcome.BY_EYE: GradebookReason.BY_EYE,
    Outcome.BLANK: GradebookReason.EMPTY_TABLE,
    Outcome.UNREADABLE: GradebookReason.UNREADABLE,
}


class _Row(NamedTuple):
    text: str
    """As it is in the file, with its line end."""
    cells: list[str]


class Change(NamedTuple):
    student: Student
    old: str
    new: str


@dataclass(frozen=True)
class Grades:
    """The copy, and what the teacher should know before uploading it."""

    content: bytes
    column: str
    filled: int
    unmarked: Mapping[Student, Outcome]
    disputed: tuple[Student, ...]
    without_row: tuple[Student, ...]
    without_student: tuple[str, ...]
    """The first cells of each such row."""
    changes: tuple[Change, ...]
    """Of grades that were there already."""
    kept: tuple[Change, ...]
    """Those that are not made: the old cell holds a word, or there is no new grade."""

    @property
    def left_blank(self) -> list[Student]:
        with_entry = {each.student for each in self.kept}
        return [each for each in self.unmarked if each not in with_entry]

    def _unmarked_as(self, outcome: Outcome) -> list[str]:
        """A student whose file went to somebody else did hand one in."""
        elsewhere = self.disputed if outcome is Outcome.MISSING else ()
        return [each.label for each, why in self.unmarked.items() if why is outcome and each not in elsewhere]

    def report(self) -> list[Refusal]:
        replaced = [f"{each.student.label} ({each.old} → {each.new})" for each in self.changes]
        numbers, words = list[str](), list[str]()
        for each in self.kept:
            (words if _is_word(each.old) else numbers).append(f"{each.student.label} ({each.old})")
        lists = (
            *((reason, "students", self._unmarked_as(outcome)) for outcome, reason in _WHY_NO_GRADE.items()),
            (GradebookReason.DISPUTED, "students", [each.label for each in self.disputed]),
            (GradebookReason.NO_ROW, "students", [each.label for each in self.without_row]),
            (GradebookReason.NO_STUDENT, "rows", self.without_student),
            (GradebookReason.REPLACED, "grades", replaced),
            (GradebookReason.GRADES_KEPT, "grades", numbers),
            (GradebookReason.WORDS_KEPT, "grades", words),
        )
        notes = [Refusal(reason, "", **{gap: "; ".join(items)}) for reason, gap, items in lists if items]
        return [Refusal(GradebookReason.FILLED, column=self.column, count=self.filled), *notes]


class Gradebook:
    def __init__(self, path: Path, students: Sequence[Student]) -> None:
        self.path, self._students = path, students
        text, self._encoding = _text_of(path)
        lines = io.StringIO(text.removeprefix(_MARK), newline="").readlines()
        hint = SEPARATOR_HINT.fullmatch(lines[0]) if lines else None
        self._opening = (_MARK if text.startswith(_MARK) else "") + (lines.pop(0) if hint else "")
        if not lines:
            raise Refusal(TableReason.EMPTY, name=path.name)
        unquoted = re.sub('"[^"]*"', "", lines[0])
        self._separator = hint[1] if hint else max(",;\t", key=unquoted.count)
        self._header, *self._rows = _rows(lines, self._separator, path.name)
        self._headings = [cell.strip() for cell in self._header.cells]
        kinds = [heading_of(heading) for heading in self._headings]
        ids = [at for at, kind in enumerate(kinds) if kind in NUMBER_HEADINGS]
        cells = [[cell.strip() for cell in row.cells] for row in self._rows]
        owners = Owners(students)
        self._owners = owners.of_rows(cells, ids)
        if not any(self._owners):
            raise Refusal(GradebookReason.NO_STUDENTS, name=path.name)
        sample = next(row for row, owner in zip(cells, self._owners, strict=True) if owner)
        naming = {at for at, cell in enumerate(sample) if not _is_grade(cell) and owners.named_in(cell)}
        self._choices = {
            at: heading
            for at, heading in enumerate(self._headings)
            if heading and not kinds[at] and at not in naming and self._takes_grades(at)
        }

    def _students_cells(self, at: int) -> Iterator[str]:
        return (_cell(row, at) for row, owner in zip(self._rows, self._owners, strict=True) if owner)

    def _takes_grades(self, at: int) -> bool:
        """Not a column of words, such as names or sections, nor that of the maximum."""
        if self._headings[at].casefold() in _MAXIMUM_HEADINGS:
            return False
        return bool(self._maximum_at(at)) or not all(map(_is_word, self._students_cells(at)))

    def _maximum_at(self, at: int) -> Fraction | None:
        """A maximum of 0, as extra credit has, sets no full marks."""
        stated = _TOTAL_POINTS.findall(self._headings[at])
        stated += [_cell(row, at) for row in self._rows if _cell(row, 0).casefold() == "points possible"]
        if _cell(self._header, at + 1).casefold() in _MAXIMUM_HEADINGS:
            stated += self._students_cells(at + 1)
        with suppress(Refusal):
            return full_marks(stated[0]) if stated else None
        return None

    def maximum(self, column: str) -> Fraction | None:
        """What the table says that the column is out of."""
        return self._maximum_at(self.column_called(column))

    def full_marks_for(self, column: str, given: Fraction | None) -> Fraction:
        """The column's maximum, or else those that are given. If there are both, they must agree."""
        at = self.column_called(column)
        maximum, where = self._maximum_at(at), {"name": self.path.name, "column": self._headings[at]}
        if maximum and given and maximum != given:
            numbers = {"maximum": exact_text(maximum), "given": exact_text(given)}
            raise Refusal(GradebookReason.OTHER_MAXIMUM, "out_of", **where, **numbers)
        if out_of := maximum or given:
            return out_of
        raise Refusal(GradebookReason.NO_MAXIMUM, "out_of", **where)

    def column_titled(self, title: str) -> str | None:
        """The heading that a set's title leads to, if there is just one."""
        try:
            return self._headings[self.column_called(title)]
        except Refusal:
            return None

    @property
    def columns(self) -> list[str]:
        """The headings that grades can go under."""
        return list(self._choices.values())

    def column_called(self, name: str) -> int:
        """By its whole heading, or else by its start. HW3 does not start HW30."""
        wanted = re.escape(name.strip()) + (r"(?!\d)" if name.strip()[-1:].isdecimal() else "")
        whole, titled, started = (
            [
                at
                for at, heading in self._choices.items()
                if name.strip() and re.match(wanted + ending, heading, re.IGNORECASE)
            ]
            for ending in ("$", f"{_ADDED_TO_A_TITLE}$", "")
        )
        if len(found := whole or titled or started) == 1:
            return found[0]
        reason = GradebookReason.WHICH_COLUMN if found else GradebookReason.NO_COLUMN
        choices = ", ".join(f"“{self._choices[at]}”" for at in found or self._choices)
        raise Refusal(reason, "column", name=self.path.name, column=name, choices=choices)

    def filled(self, results: Sequence[Result], column: str, out_of: Fraction) -> Grades:
        """Every other byte stays as it is. So does a cell that holds a word, or that gets no grade."""
        at, mark = self.column_called(column), self._decimal_mark()
        out_of = self.full_marks_for(column, out_of)
        by_id = {result.id: result for result in results if has_student(result)}
        grades = {
            id: grade_text(result.score, out_of).replace(".", mark)
            for id, result in by_id.items()
            if result.score is not None
        }
        texts, strays, filled = [self._opening, self._header.text], list[str](), set[Student]()
        changes, kept = list[Change](), list[Change]()
        for row, student in zip(self._rows, self._owners, strict=True):
            if student is None:
                texts.append(row.text)
                strays += filter(None, [_person_in(row)])
                continue
            old, new = _cell(row, at), grades.get(student.id, "")
            is_written = bool(new) and not _is_word(old)
            texts.append(_with_cell(row, at, new, self._separator) if is_written else row.text)
            if is_written:
                filled.add(student)
            if not _AWAITED.fullmatch(old) and _plain(old) != _plain(new):
                (changes if is_written else kept).append(Change(student, old, new))
        listed = set(self._owners)
        found = {each: by_id.get(each.id, Result(Outcome.MISSING)) for each in self._students}
        return Grades(
            "".join(texts).encode(self._encoding),
            self._headings[at],
            len(filled),
            {
                each: result.outcome
                for each, result in found.items()
                if each in listed and result.score is None
            },
            tuple(each for each, result in found.items() if result.doubts),
            tuple(each for each in self._students if each not in listed),
            tuple(strays),
            tuple(changes),
            tuple(kept),
        )

    def _decimal_mark(self) -> str:
        """As the table's own numbers have it. With none, semicolons between cells mean a comma."""
        maxima = {at for at, each in enumerate(self._headings) if each.casefold() in _MAXIMUM_HEADINGS}
        cells = (_cell(row, at) for row in self._rows for at in (*self._choices, *maxima))
        marks = [number[1] for cell in cells if (number := _DECIMAL.fullmatch(cell))]
        return max(".,", key=marks.count) if marks else "," if self._separator == ";" else "."


def _text_of(path: Path) -> tuple[str, str]:
    """With an encoding that gives the same bytes back."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 1_000_000 + 1)
    except OSError as error:
        reason = TableReason.MISSING if isinstance(error, FileNotFoundError) else TableReason.UNREADABLE
        raise Refusal(reason, name=path.name) from None
    if len(content) > MAX_MEGABYTES * 1_000_000:
        raise Refusal(TableReason.TOO_LARGE, name=path.name, megabytes=MAX_MEGABYTES)
    if content.startswith(WORKBOOK_STARTS):
        raise Refusal(GradebookReason.WORKBOOK, name=path.name)
    _, encoding = decoded(content, path.name)
    encoding = next((each for mark, each in _MARKED.items() if content.startswith(mark)), encoding)
    return content.decode(encoding), encoding


def _rows(lines: list[str], separator: str, name: str) -> Iterator[_Row]:
    reader, start = csv.reader(lines, delimiter=separator, strict=True), 0
    try:
        for cells in reader:
            yield _Row("".join(lines[start : reader.line_num]), cells)
            start = reader.line_num
    except csv.Error:
        raise Refusal(GradebookReason.UNEVEN, name=name, line=start + 1) from None


def _with_cell(row: _Row, at: int, value: str, separator: str) -> str:
    """`csv.writer` would change which cells are in quotation marks, so this one is cut out of the text."""
    if at >= len(row.cells):
        body, padding = row.text.rstrip("\r\n"), at + 1 - len(row.cells)
        row = _Row(body + separator * padding + row.text[len(body) :], row.cells + [""] * padding)
    start = end = -1
    for cell in row.cells[: at + 1]:
        start = end + 1
        is_quoted = row.text.startswith('"', start)
        end = start + len(cell) + (cell.count('"') + 2 if is_quoted else 0)
    return row.text[:start] + (f'"{value}"' if is_quoted or separator in value else value) + row.text[end:]


def _cell(row: _Row, at: int) -> str:
    return "".join(row.cells[at : at + 1]).strip()


def _is_word(cell: str) -> bool:
    """Like EX, for a student who is excused."""
    return not _AWAITED.fullmatch(cell) and not _NUMBER.fullmatch(cell)


def _is_grade(cell: str) -> bool:
    return bool(re.fullmatch(r"\d{1,3}([.,]\d+)?", cell))


def _plain(grade: str) -> str:
    """7,50 is 7.5, and 10.00 is 10."""
    return re.sub(r"\.0*$|(\.\d*?)0+$", r"\1", grade.replace(",", "."))


def _person_in(row: _Row) -> str:
    """Empty for the website's own rows: those about the columns, and its test student's."""
    cells = [cell.strip() for cell in row.cells]
    if any(is_about_columns(cell) or is_test_account(cell) for cell in cells):
        return ""
    return " ".join(filter(None, cells[:_NAMING_CELLS]))
