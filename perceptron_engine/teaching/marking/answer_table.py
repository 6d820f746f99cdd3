"""Finds the table of answers among a file's lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from perceptron_engine.tables.cells import tidy
from perceptron_engine.tables.layout import COMMENT_MARKS, filled_width, is_blank
from perceptron_engine.tables.table import Row
from perceptron_engine.teaching.hand_forms import HandForm

from .cells import count_of_numbers, holds_numbers
from .headings import VALUES, Holds, is_header, role_of

_TITLE_ROWS = 80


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
    return tuple(line for line, cells in rows if holds_numbers(cells))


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
