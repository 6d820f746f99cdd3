"""Finds the tables of answers in what was handed in, and each student's rows of a table."""

import heapq
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, zip_longest
from typing import NamedTuple

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.tables import TableReason
from perceptron_engine.tables.cells import tidy
from perceptron_engine.tables.layout import COMMENT_MARKS, filled_width, is_blank
from perceptron_engine.tables.reading import read_sheets, text_rows
from perceptron_engine.tables.splitting import SEPARATOR_HINT, find_separator, split_rows
from perceptron_engine.tables.table import Row
from perceptron_engine.teaching.hand_forms import HandForm

from .cells import count_of_numbers, holds_numbers, plain_key
from .headings import VALUES, Holds, is_header, role_of
from .reasons import MAX_MEGABYTES, AnswerReason

SET_LINE = "## "
"""Opens the lines in which a student's own table gives the title and the rule. Their numbers are no work."""
_SAMPLE_LINES = 40
_SPARE_ROWS = 6
"""So many of a table's identical empty rows tell all that they can about its separator."""
_LONGEST_LINE = 20_000
_SPLITTING, _STAND_INS = ",;，、； #", "\ue000\ue001\ue002\ue003\ue004\ue005\ue006"
_HIDE, _SHOW = str.maketrans(_SPLITTING, _STAND_INS), str.maketrans(_STAND_INS, _SPLITTING)
_VECTOR = r'[(\[（【][^()\[\]（）【】\t|"]*[)\]）】]'
_WHOLE_CELL = re.compile(
    rf"{_VECTOR}(?:, (?=[^\s,]+ =))?|(?<=\S) = | [-+−] (?=[\d./]+ =)|Σ |#(?=\d)"
    r"|(?i:a mistake\?|weights afterwards)"
)
_STANDS_FOR_A_NUMBER = re.compile(
    rf'"[^"]*"|(?<![^\s,;|])[^\s,;|]*\ue005=[^\s,;|]*|{_VECTOR}T?|(?:[xpwX\ue006]|alpha)[\d₀-₉]+|\b[wb]\b'
)
_WORDED_STEP = re.compile(r"^( *(?:step|update|iteration)) (?=\d)", re.IGNORECASE)
_LATEX_NOISE = re.compile(r"\\\\|\\(?:hline|top|left|right|mathrm|text|,)|[$_^{}]|\\(?=#)")
_TITLE_ROWS = 80
_LONGEST_ID = 200
_REMARK = re.compile(r"\w\s*=")
"""As in "Answer: w = (1, 1)", which may stand in the column of ids."""


def split_answers(lines: list[str], name: str) -> list[Row]:
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            raise Refusal(TableReason.LONG_LINE, name=name, line=number)
    if any(line.startswith((r"\begin{tabular", r"\begin{longtable")) for line in lines):
        numbered = enumerate(lines, 1)
        return [(at, _latex_cells(line)) for at, line in numbered if "&" in line or line[:1] not in "\\%"]
    if sum(bool(_WORDED_STEP.match(line)) for line in lines) > 1:
        lines = [_WORDED_STEP.sub(r"\1", line) for line in lines]
    hidden = [_WHOLE_CELL.sub(lambda cell: cell[0].translate(_HIDE), line) for line in lines]
    hint = SEPARATOR_HINT.fullmatch(hidden[0]) if hidden else None
    separator = hint[1] if hint else _separator(hidden)
    if separator == "  ":
        hidden, separator = [re.sub(r"\s{2,}", "\t", line.strip()) for line in hidden], "\t"
    rows = split_rows([hidden], separator, name)
    return [(number, [cell.translate(_SHOW) for cell in cells]) for number, cells in rows]


def _separator(lines: list[str]) -> str:
    """Judged on the fullest lines, since a class's table may start with many blank ones.

    Two spaces stand for columns that are lined up, whose cells may hold single spaces.
    """
    kept = (line for _, alike in groupby(lines) for line in islice(alike, _SPARE_ROWS))
    plain = (_STANDS_FOR_A_NUMBER.sub("0", line) for line in kept if not line.startswith(COMMENT_MARKS))
    sample = heapq.nlargest(_SAMPLE_LINES, plain, key=lambda line: len(re.findall(r"\d+", line)))
    gaps = [line for line in sample if len(re.findall(r"[^\s,;|] {3,}[^\s,;|]", line)) >= 2]
    if len(gaps) >= 2 and not any(re.search(r"\d [-−\d]+(?![\d/])|[|\t]", line) for line in gaps):
        return "  "
    return find_separator(sample)


def _latex_cells(line: str) -> list[str]:
    line = line.replace(r"\alpha ", "α").replace(r"\dots", "…").replace(r"\approx", "≈")
    return _LATEX_NOISE.sub("", line).split("&")


@dataclass(frozen=True)
class AnswerTable:
    name: str
    header: list[str]
    """Empty if it has none."""
    body: list[Row]
    unread_lines: tuple[int, ...] = ()
    """Those outside it that hold numbers."""
    unread_sheets: tuple[int, ...] = ()
    """The workbook's sheets, from 1, that hold numbers and are not marked."""


def answer_table(rows: Sequence[Row], name: str, form: HandForm) -> AnswerTable:
    """Without titles, comments, blank rows, empty margins, repeats of the header or a table of the points."""
    kept = [(line, [tidy(cell) for cell in cells]) for line, cells in rows if not is_blank(cells)]
    margin = min(
        (next(at for at, cell in enumerate(cells) if cell) for _, cells in kept if any(cells)), default=0
    )
    kept = [(line, cells[margin:]) for line, cells in kept if any(cells)]
    headers = [at for at, (_, cells) in enumerate(kept[:_TITLE_ROWS]) if _heads(cells, form)]
    at = max(headers, key=lambda at: _clarity(kept[at][1], form), default=None)
    if at is None and is_header([cells[0] for _, cells in kept[:_TITLE_ROWS]], form):
        return _turned(kept, name)
    header = [] if at is None else _uncommented(kept[at][1])
    body, outside, is_inside = list[Row](), kept[: at or 0], True
    for line, cells in kept[0 if at is None else at + 1 :]:
        if _uncommented(cells) == header:
            is_inside = True
            continue
        is_inside = is_inside and not (header and _heads_the_points(cells, form))
        (body if is_inside and not _is_comment(cells) else outside).append((line, cells))
    if header[:1] == ["#"] and all(len(cells) < len(header) for _, cells in body):
        header = header[1:]
    if not header:
        width = max((filled_width(cells) for _, cells in body), default=0)
        body = [(line, cells[:width]) for line, cells in body]
    return AnswerTable(name, header, body, _with_numbers(outside))


def _with_numbers(rows: Sequence[Row]) -> tuple[int, ...]:
    return tuple(line for line, cells in rows if holds_numbers(cells) and not cells[0].startswith(SET_LINE))


def _heads(cells: list[str], form: HandForm) -> bool:
    cells = _uncommented(cells)
    return is_header(cells, form) and any(role_of(cell, form).holds in VALUES for cell in cells)


def _heads_the_points(cells: list[str], form: HandForm) -> bool:
    if not {cell.lower() for cell in cells[1:]} & {"y", "label", "class", "类别"}:
        return False
    if any(map(count_of_numbers, cells)):
        return False
    held = {role_of(cell, form).holds for cell in cells}
    return bool(held & {Holds.POINT, Holds.COORDINATE}) and not held & {*VALUES}


def _clarity(cells: list[str], form: HandForm) -> int:
    """A sentence about w and b, cut at its spaces, scores lower than the header under it."""
    return sum(-1 if role_of(cell, form).holds is Holds.OTHER else 1 for cell in cells if cell)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(COMMENT_MARKS) and not cells[0][1:2].isdigit()


def _uncommented(cells: list[str]) -> list[str]:
    """NumPy writes its header as a comment."""
    if cells[0] == "#" or not _is_comment(cells):
        return cells
    return [cells[0].lstrip("#%/ "), *cells[1:]]


def _turned(rows: list[Row], name: str) -> AnswerTable:
    """A table with a column for each update, as Li Hang prints the dual form. Columns count as its lines."""
    header, *body = map(list, zip_longest(*(cells for _, cells in rows if len(cells) > 1), fillvalue=""))
    columns = [(line, cells) for line, cells in enumerate(body, 2) if any(cells)]
    return AnswerTable(name, header, columns, _with_numbers([row for row in rows if len(row[1]) == 1]))


class Share(NamedTuple):
    """The rows that carry one id or name. Both are empty if the table carries none."""

    id: str
    name: str
    table: AnswerTable


def tables_in_file(content: bytes, name: str, form: HandForm) -> list[AnswerTable]:
    """Of a workbook, the sheets headed like answers; if those are blank, the first other with numbers."""
    tables = [answer_table(rows, name, form) for rows in read_sheets(content, name, split_answers)]
    unheaded = [
        table for table in tables if not table.header and any(holds_numbers(row[1]) for row in table.body)
    ]
    headed = [table for table in tables if table.header]
    if not any(_is_filled_in(table, form) for table in headed):
        headed = unheaded[:1] or headed
    first, *others = headed or [AnswerTable(name, [], [])]
    unread = (number for number, table in enumerate(tables, 1) if table in unheaded and table is not first)
    return [replace(first, unread_sheets=tuple(unread)), *others]


def _is_filled_in(table: AnswerTable, form: HandForm) -> bool:
    columns = [at for at, heading in enumerate(table.header) if role_of(heading, form).holds in VALUES]
    return any(any(cells[at : at + 1]) for _, cells in table.body for at in columns)


def table_in_text(text: str, name: str, form: HandForm) -> AnswerTable:
    if len(text) > MAX_MEGABYTES * 1_000_000:
        raise Refusal(AnswerReason.LARGE_FILE, name=name)
    return answer_table(text_rows(text, name, split_answers), name, form)


def _numbers(ids: list[str]) -> list[int]:
    return [int(id) for id in ids if id.isdecimal() and len(id) <= _LONGEST_ID]


def _count_up(ids: list[str]) -> bool:
    """Whether they number the rows, as they do when a student's id is dragged down a spreadsheet."""
    numbers = _numbers(ids)
    return bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def shares_of(table: AnswerTable, form: HandForm, takes_several_rows: bool) -> list[Share]:
    """A row with no id belongs to the one above. `takes_several_rows` is said of each student's answer."""
    holds = [role_of(heading, form).holds for heading in table.header]

    def column(wanted: Holds) -> list[str]:
        if wanted not in holds:
            return [""] * len(table.body)
        at = holds.index(wanted)
        texts = ("".join(cells[at : at + 1]).removeprefix("'") for _, cells in table.body)
        return ["" if _REMARK.search(text) else text for text in texts]

    ids, names = column(Holds.STUDENT), column(Holds.NAME)
    is_one_student = takes_several_rows and sum(map(bool, ids)) > 1 and len(set(names) - {""}) <= 1
    is_counter = "id" in map(plain_key, table.header) and _numbers(ids)[:1] in ([0], [1])
    if (is_one_student or is_counter) and _count_up(ids):
        ids = [""] * len(ids)
    owner = next(((id, name) for id, name in zip(ids, names, strict=True) if id or name), ("", ""))
    whose = [at for at, each in enumerate(holds) if each in (Holds.STUDENT, Holds.NAME)]
    bodies: dict[tuple[str, str], list[Row]] = {owner: []}
    for (line, cells), id, name in zip(table.body, ids, names, strict=True):
        if id not in ("", owner[0]) or name not in ("", owner[1]):
            owner = (id, name)
        work = ["" if at in whose and not _REMARK.search(cell) else cell for at, cell in enumerate(cells)]
        bodies.setdefault(owner, []).append((line, work))
    # What lies outside a class's table is reported once.
    first, *others = bodies.items()
    return [
        Share(*first[0], replace(table, body=first[1])),
        *(Share(*owner, AnswerTable(table.name, table.header, body)) for owner, body in others),
    ]
