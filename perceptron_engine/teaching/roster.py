"""The students of a class, from a table or a list as people keep them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.tables.cells import is_number as is_amount
from perceptron_engine.tables.cells import word_key
from perceptron_engine.tables.reading import DETECT, Cells, parse_cells, read_cells
from perceptron_engine.tables.table import ReadOptions, Row

from .homework import MAX_STUDENTS, Student, namesakes
from .identifiers import (
    are_grades,
    are_labelled_numbers,
    heads_a_detail,
    identifying,
    is_address,
    labelled_number,
    whole,
)


class Heading(Enum):
    NUMBER = auto()
    OTHER_NUMBER = auto()
    """Serves only where there is no student number."""
    IDENTIFIER = auto()
    """In the listing of a roster that has been read. Its cells are kept as they are."""
    NAME = auto()
    PART_OF_NAME = auto()
    UNUSED = auto()
    """Could be taken for a student number or a name, and is neither."""


_PATTERNS = {
    Heading.NUMBER: (
        r"(student|candidate|matric\w*|roll|reg\w*|sisuser|university)(id|no|nr|num|number|code)(number|no)?"
        r"|idnumber|sid|(学生)?[学學][号號]|学工号|学籍号|考号|准考证号|学生编号|"
        r"学籍番号|学生番号|학번|matrikel(nummer|nr)"
    ),
    Heading.OTHER_NUMBER: r"id|uid|userid|netid|username|number|no|nr|n°|№|#|序号|编号|座号|番号|번호|номер",
    Heading.IDENTIFIER: r"otherids?|其他标识",
    Heading.NAME: (
        r"(students?|full|pupil)?names?|students?|pupils?|(学生|學生|中文)?(姓名|名字)|学生|學生"
        r"|氏名|名前|이름|성명|фио|студент|nombre|nome|naam|الاسم"
    ),
    Heading.PART_OF_NAME: (
        r"(first|given|middle|last|family|sur|fore)names?|first|last|姓|名|vorname|nachname|nom|prénom"
        r"|apellidos?|имя|фамилия|отчество"
    ),
    Heading.UNUSED: (
        r"(tele)?phone\w*|tel|mobile\w*|e?mail(address)?|(联系)?(电话|手机)号?码?|身份证号?码?|邮箱"
    ),
}
_ASIDE = re.compile(r"[(（].*[)）]")
_PUNCTUATION = re.compile(r"[._:：*'’-]")
_TITLE = re.compile(
    r"roster|\blist\b|\bclass\b|\bcourse\b|\bsemester\b|\bexported\b|名单|名單|名册|名簿|课程|学期|班级|^(#|//)",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"(total|signature|printed|generated|exported)\b|(count|average|date)\s*(:|\d|$)|page \d"
    r"|合计|总计|总人数|人数|共\s*\d|.*签[名字]|(打印|导出)?(日期|时间)|备注|制表",
    re.IGNORECASE,
)
_TEST_ACCOUNT = re.compile(
    r"student,? test|test,? student|.*_previewuser\b.*|(学生,? ?测试|测试,? ?学生)", re.IGNORECASE
)


def heading_of(cell: str) -> Heading | None:
    """Also reads a heading in two languages, like "学号/Student ID"."""
    for part in _ASIDE.sub("", cell).split("/"):
        key = _PUNCTUATION.sub("", word_key(part))
        for heading, pattern in _PATTERNS.items():
            if re.fullmatch(pattern, key):
                return heading
    return None


def is_test_account(name: str) -> bool:
    """What Canvas and Blackboard add when a teacher views the course as a student."""
    return bool(_TEST_ACCOUNT.fullmatch(name))


def is_about_columns(text: str) -> bool:
    """A cell of the rows that a gradebook has under its header."""
    return text.casefold() in ("points possible", "manual posting", "muted")


_HEADER_ROWS = 20
_LONGEST_TEXT = 200
NUMBER_HEADINGS = (Heading.NUMBER, Heading.OTHER_NUMBER)
_SEXES = ("男", "女", "m", "f", "male", "female")
_CODE = r"[A-Za-z]{0,4}[-/]?\d[0-9A-Za-z/_-]*"
_NUMBER = re.compile(rf"{_CODE}|\d+\.0+|\d([.,]\d+)?[eE]\+\d+")
_ROUNDED = re.compile(r"\d([.,]\d+[eE]\+?|[eE]\+)\d+")
_NUMBER_FIRST = re.compile(rf"({_CODE})(?:[\s.、):：,，]+|(?=[^\x00-\x7f]))(\S.*)")
_NUMBER_LAST = re.compile(
    r"(.*?[^\s\d])(?:[\s,，:：(（-]+|(?<=[^\x00-\x7f]))([A-Za-z]{0,4}\d{4,}[A-Za-z]?)[)）]?"
)
_TASK = re.compile(r"[A-Za-z]{1,4}[-/]?\d\d?")
"""A heading like HW3, which has the shape of a student number."""
_USER_NAME = re.compile(r"[a-z][a-z0-9._-]*")
_GUARDED = re.compile(r"""'(\d.*)|="(.*)"|=(\d+)""")


class RosterReason(Reason):
    EMPTY = "No names or student numbers were found in {name}."
    TOO_MANY = "The roster has {count:,} students. A set takes up to {most:,}."
    REPEATED = "The student number {number} is on line {first} and again on line {second}."
    ROUNDED = (
        "Line {line} has {number}: a spreadsheet has rounded this student number. "
        "Format the column as text, and enter the numbers again."
    )
    GUESSED_ENCODING = "Check the names: the file’s encoding had to be guessed."
    SEVERAL_SHEETS = "The workbook has a roster on {count:,} sheets. Only the first was read."
    NAMESAKES = (
        "More than one student is called {name}, and only their places on the roster tell them apart. "
        "Add student numbers or email addresses."
    )
    LONG_TEXT = "Line {line} is too long for a name or a student number."


class Roster(NamedTuple):
    students: tuple[Student, ...]
    left_out: tuple[str, ...] = ()
    """The lines that were taken for titles, totals or test accounts."""
    doubts: tuple[Refusal, ...] = ()
    """What the user should check."""


class _Columns(NamedTuple):
    number: int | None
    names: list[int]


class _Entry(NamedTuple):
    """Its number or its name may be empty."""

    number: str
    name: str
    cells: list[str]


def numbered(count: int) -> Roster:
    require_range("count", count, 1, MAX_STUDENTS)
    return Roster(tuple(Student(id=str(place)) for place in range(1, count + 1)))


def read_roster(path: Path, options: ReadOptions = DETECT, progress: Progress = unwatched) -> Roster:
    return _roster(read_cells(path, options, progress), path.name)


def parse_roster(text: str, name: str = "") -> Roster:
    """
    >>> [student.label for student in parse_roster("学号,姓名\\n007,Student A\\n008,Student B").students]
    ['007 Student A', '008 Student B']
    """
    return _roster(parse_cells(text, name), name)


def roster_text(
    students: Sequence[Student], number_heading: str, name_heading: str, other_heading: str
) -> str:
    """Lines that `parse_roster` reads as the same students."""
    others = max((len(student.identifiers) for student in students), default=0)
    rows = [(number_heading, name_heading, *[other_heading] * others)]
    rows += [(student.id, student.name, *student.identifiers) for student in students]
    return "".join("\t".join(map(_quoted, row)) + "\n" for row in rows)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def _roster(cells: Cells, name: str) -> Roster:
    """From a workbook's first sheet that has a header, or else its longest."""
    headed = [rows for rows in cells.sheets if _header_place(rows) is not None]
    sheet = headed[0] if headed else max(cells.sheets, key=len, default=[])
    doubts = [Refusal(RosterReason.GUESSED_ENCODING)] if cells.doubt else []
    if len(headed) > 1:
        doubts.append(Refusal(RosterReason.SEVERAL_SHEETS, count=len(headed)))
    rows = [(line, [_unguarded(cell) for cell in row]) for line, row in sheet]
    if len(rows) == 1 and len(rows[0][1]) > 2 and _is_one_list(rows[0][1]):
        rows = [(place, [cell]) for place, cell in enumerate(rows[0][1], 1) if cell]
    if len(rows) > 2 * MAX_STUDENTS:
        raise Refusal(RosterReason.TOO_MANY, count=len(rows), most=MAX_STUDENTS)
    header: list[str] = []
    body = rows
    if (place := _header_place(rows)) is not None:
        header, body = rows[place][1], rows[place + 1 :]
    body = [(line, row) for line, row in body if row != header and not _is_total(row)]
    entries, columns = _entries(header, _below_notes(header, body))
    if len(entries) > 1:
        # A plain list of numbers and names may be an earlier set's, in which nobody's place may change.
        is_plain = sum(heading_of(cell) is not Heading.IDENTIFIER for cell in header) == 2
        entries = {
            line: entry
            for line, entry in entries.items()
            if not is_test_account(entry.name) or (entry.number and is_plain)
        }
    if not entries:
        raise Refusal(RosterReason.EMPTY, name=name)
    if len(entries) > MAX_STUDENTS:
        raise Refusal(RosterReason.TOO_MANY, count=len(entries), most=MAX_STUDENTS)
    left_out = (" ".join(filter(None, row)) for line, row in rows if line not in entries and row != header)
    students = _students(entries, _identifiers(header, rows, entries, columns))
    shared = namesakes(students)
    for student, entry in zip(students, entries.values(), strict=True):
        if student.id in shared and not entry.number and not student.identifiers:
            doubts.append(Refusal(RosterReason.NAMESAKES, name=student.name))
            break
    return Roster(students, tuple(left_out), tuple(doubts))


def _is_one_list(row: list[str]) -> bool:
    """Whether a lone line lists names, or numbers, and is not about one student."""
    return len({_is_number(cell) for cell in row if cell}) == 1 and not any(map(heading_of, row))


def _unguarded(cell: str) -> str:
    """Without the marks that keep a long number as text in a spreadsheet."""
    guarded = _GUARDED.fullmatch(cell)
    return guarded[guarded.lastindex or 0] if guarded else cell


def _header_place(rows: list[Row]) -> int | None:
    """The row with most headings, above the first student number. A title may be one such word too."""
    best, most = None, 0
    for place, (_, row) in enumerate(rows[:_HEADER_ROWS]):
        if any(_is_number(cell) and not (at and _TASK.fullmatch(cell)) for at, cell in enumerate(row)):
            if best is not None:
                break
            continue
        below = rows[place + 1][1] if place + 1 < len(rows) else []
        above = rows[place - 1][1] if place else []
        # A word that runs down its column, like the role "student", heads nothing.
        count = sum(
            heading_of(cell) is not None and cell not in (_cell(below, column), _cell(above, column))
            for column, cell in enumerate(row)
        )
        if len(row) == 1 and " " in row[0] and all(map(heading_of, row[0].split())):
            count = len(row[0].split())
        if count > most:
            best, most = place, count
    return best


def _is_total(row: list[str]) -> bool:
    """A line of totals or signatures, which starts with such a word and has no student number."""
    has_number = any(_is_number(cell) and len(cell) > 4 and "-" not in cell for cell in row)
    return bool(_FOOTER.match(next(filter(None, row), ""))) and not has_number


def _below_notes(header: list[str], body: list[Row]) -> list[Row]:
    """Without a gradebook's rows about its columns. In any language, they lack all of a student's numbers."""
    numbers = [at for at, cell in enumerate(header) if heading_of(cell) in NUMBER_HEADINGS]
    first = next((at for at, (_, row) in enumerate(body) if any(_cell(row, each) for each in numbers)), 0)

    def is_note(place: int, row: list[str]) -> bool:
        if place < first and len(numbers) > 1 and any(map(is_amount, row)):
            return True
        return is_about_columns(next(filter(None, row), ""))

    return [(line, row) for place, (line, row) in enumerate(body) if not is_note(place, row)]


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(unicodedata.normalize("NFKC", cell)))


def _is_name(cell: str) -> bool:
    is_other = _is_number(cell) or _is_address(cell) or cell.casefold() in _SEXES
    return any(letter.isalpha() for letter in cell) and not is_other


def _is_address(cell: str) -> bool:
    return bool(re.search(r"\w@\w", cell))


def _cell(row: list[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""


def _parted(text: str) -> list[str]:
    """A number and a name that share a cell, as cells."""
    if _is_number(text) or len(text) > _LONGEST_TEXT:
        return [text]
    if first := _NUMBER_FIRST.fullmatch(text):
        return [first[1], *_parted(first[2])]
    if last := _NUMBER_LAST.fullmatch(text):
        return [last[2], last[1]]
    return [text]


def _entries(header: list[str], body: list[Row]) -> tuple[dict[int, _Entry], _Columns]:
    """The students by their lines, and the columns that gave their numbers and names."""
    has_header, sharing = bool(header), (len(row) == 1 and len(_parted(row[0])) > 1 for _, row in body)
    if len(header) <= 1 and 2 * sum(sharing) > len(body):
        header, body = [], [(line, _parted(row[0]) if len(row) == 1 else row) for line, row in body]
    if not has_header and (place := _foreign_header_place(body)) is not None:
        has_header, body = True, body[place + 1 :]
    columns = _columns(header, [row for _, row in body])
    if not has_header:
        body = _below_titles(body, columns)
    entries = {}
    for line, row in body:
        number = _cell(row, columns.number)
        name = " ".join(filter(None, (_cell(row, column) for column in columns.names)))
        is_loose = len(row) == 1 and not _is_number(row[0]) and not _USER_NAME.fullmatch(row[0])
        if is_loose and columns.number is not None and columns.names:
            *numbers, name = _parted(row[0])  # A line that was added by hand.
            number = numbers[-1] if numbers else ""
        if number or (name and not (is_loose and _TITLE.search(name))):
            entries[line] = _Entry(number, name, row)
    return entries, columns


def _foreign_header_place(body: list[Row]) -> int | None:
    """In any language, a header has words where the row under it has an address or a labelled number."""

    def tells_who(cell: str) -> bool:
        return is_address(cell) or bool(labelled_number(cell))

    for place, ((_, row), (_, below)) in enumerate(pairwise(body[:_HEADER_ROWS])):
        if len(row) > 2:
            if any(tells_who(cell) or _is_number(cell) for cell in row):
                return None
            if any(above and tells_who(cell) for above, cell in zip(row, below, strict=False)):
                return place
    return None


def _identifiers(
    header: list[str], rows: list[Row], entries: dict[int, _Entry], columns: _Columns
) -> Iterator[list[str]]:
    """The students' cells in each other column that tells who they are."""
    first, names = min(entries), [entry.name for entry in entries.values()]
    headings = header or next((row for line, row in reversed(rows) if line < first), [])
    is_leading = True
    for column in range(max(len(entry.cells) for entry in entries.values())):
        cells, heading = [_cell(entry.cells, column) for entry in entries.values()], _cell(headings, column)
        kind, is_first = heading_of(heading), column < max(1, min(columns.names, default=0))
        if kind is Heading.IDENTIFIER:
            yield cells
        elif kind not in (Heading.NUMBER, Heading.NAME) and are_labelled_numbers(cells, 2 if is_first else 5):
            yield [labelled_number(cell) for cell in cells]
        elif column not in (columns.number, *columns.names) and any(cells):
            is_id_heading = kind in NUMBER_HEADINGS
            found = identifying(cells, heading, names, is_id_heading=is_id_heading, is_leading=is_leading)
            is_leading = is_leading and bool(found or is_id_heading or is_first)
            if found:
                yield found


def _columns(header: list[str], rows: list[list[str]]) -> _Columns:
    """By their headings, and otherwise by what they hold."""
    headings = [heading_of(cell) for cell in header]
    width = max(map(len, rows), default=0)
    texts = [[cell for row in rows if (cell := _cell(row, column))] for column in range(width)]
    for column, heading in enumerate(headings[:width]):
        if heading in (Heading.UNUSED, Heading.IDENTIFIER) or (
            not heading and heads_a_detail(header[column])
        ):
            texts[column] = []

    def headed(*wanted: Heading) -> list[int]:
        return [
            column for column, heading in enumerate(headings[:width]) if heading in wanted and texts[column]
        ]

    def mostly(is_kind: Callable[[str], bool]) -> list[int]:
        return [column for column in range(width) if 2 * sum(map(is_kind, texts[column])) >= len(rows)]

    def varies(column: int) -> bool:
        return 2 * len(set(texts[column])) > len(texts[column])

    def is_long(column: int, digits: int) -> bool:
        return 2 * sum(len(cell) >= digits for cell in texts[column]) > len(texts[column])

    numeric = mostly(_is_number)
    rounded = mostly(lambda cell: bool(_ROUNDED.fullmatch(cell)))
    ungraded = [column for column in numeric if not are_grades(texts[column])]
    long = [column for column in ungraded if is_long(column, 5) and (varies(column) or len(rows) < 3)]
    long = sorted(long + rounded)
    others = sorted(headed(Heading.OTHER_NUMBER), key=lambda column: not is_long(column, 5))
    unheaded = [column for column in ungraded if not header and varies(column) and is_long(column, 3)]
    leading = [column for column in numeric if column == 0 and (varies(column) or width == 1)]
    # A long number far to the right of the names is seldom the student's.
    named = headed(Heading.NAME, Heading.PART_OF_NAME)
    long = [column for column in long if column <= max(named, default=width) + 1]
    long_others = [column for column in others if is_long(column, 5)]
    number = next(iter(headed(Heading.NUMBER) + long_others + long + others + unheaded + leading), None)

    parts = headed(Heading.PART_OF_NAME)
    whole = [column for column in headed(Heading.NAME) if column != number]
    names = parts if len(parts) > 1 else sorted(whole[:1] + parts)
    if not names:
        worded = [column for column in mostly(_is_name) if column != number]
        names = [column for column in worded if varies(column)] or worded[:1]
        labelled = [column for column in names[:2] if are_labelled_numbers(texts[column])]
        if labelled:  # The whole name stands beside it, unless the marking is anonymous.
            names = [column for column in names[:2] if abs(column - labelled[0]) == 1] or names[:1]
        names = [column for column in names if column <= names[0] + 1]
    if number is None and not names:
        names = mostly(_is_address)[:1]
    return _Columns(number, names)


def _below_titles(body: list[Row], columns: _Columns) -> list[Row]:
    """In a roster with no header that is known."""
    if columns.number is not None:
        first = next(place for place, (_, row) in enumerate(body) if _is_number(_cell(row, columns.number)))
        # A row with a name and an empty number is a student's.
        above = [(line, row) for line, row in body[:first] if len(row) > 1 and not _cell(row, columns.number)]
        return above + body[first:]
    is_unbroken = len(body) > 3 and body[-1][0] - body[1][0] == len(body) - 2
    if is_unbroken and body[1][0] > body[0][0] + 1:  # One line stands apart, above all the rest.
        return body[1:]
    while body and _TITLE.search(" ".join(body[0][1])):
        body = body[1:]
    return body


def _students(entries: dict[int, _Entry], identifiers: Iterator[list[str]]) -> tuple[Student, ...]:
    """A student with no number is known by their place on the roster."""
    numbers, lines = {}, dict[str, int]()
    kept = list(identifiers)
    for place, (line, (written, name, _)) in enumerate(entries.items()):
        if max(map(len, (written, name, *(cells[place] for cells in kept)))) > _LONGEST_TEXT:
            raise Refusal(RosterReason.LONG_TEXT, line=line)
        number = unicodedata.normalize("NFKC", written)
        if _ROUNDED.fullmatch(number):
            raise Refusal(RosterReason.ROUNDED, line=line, number=number)
        numbers[line] = number = whole(number)
        if number and (first := lines.setdefault(number.casefold(), line)) != line:
            raise Refusal(RosterReason.REPEATED, number=number, first=first, second=line)
    students = []
    for place, (line, entry) in enumerate(entries.items(), 1):
        stand_in = str(place)
        while stand_in in lines:
            stand_in += "x"
        id = numbers[line] or stand_in
        others = dict.fromkeys(cells[place - 1] for cells in kept if cells[place - 1] not in ("", id))
        students.append(Student(id=id, name=entry.name, identifiers=tuple(others)))
    return tuple(students)
