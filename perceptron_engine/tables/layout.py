"""Where the titles end, which row is the header, and how wide the table is."""

import re
from collections.abc import Sequence
from statistics import multimode
from typing import NamedTuple

from perceptron_engine.base.reasons import Refusal

from .cells import SPREADSHEET_ERROR, is_missing, is_number, measure_in, tidy, word_key
from .reasons import TableReason
from .table import Row

LABEL_NAMES = {"label", "class", "target", "species", "category", "outcome", "diagnosis"}
LABEL_NAMES |= {"类别", "标签", "分类", "类"}
COMMENT_MARKS = ("#", "%", "//")
_RULE = re.compile(r":?[-=_+]{2,}:?|:-:?|-:|```\w*|")
_BRACKETED = re.compile(r"[(\[（].*[)\]）]")


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def is_comment(cells: Sequence[str]) -> bool:
    first = cells[0].lstrip() if cells else ""
    return first.startswith(COMMENT_MARKS) and not SPREADSHEET_ERROR.match(first)


def is_blank(cells: Sequence[str]) -> bool:
    """Whether a row is empty, or only a line drawn with dashes."""
    return all(_RULE.fullmatch(cell.strip()) for cell in cells)


class Layout(NamedTuple):
    header: list[str]
    """Empty if the table has none."""
    width: int
    first_line: int
    """The first line below the header or titles."""


def _is_value(cell: str) -> bool:
    return is_number(cell) or measure_in(cell) is not None


def find_layout(sample: Sequence[Row], name: str, separator: str) -> Layout:
    """Finds the header and the start of the data among the first rows of a table."""
    spaced = separator == " "  # Then any title has several cells, like a header.
    rows = [(line, [tidy(cell) for cell in cells[: filled_width(cells)]]) for line, cells in sample]
    plain = [(line, cells) for line, cells in rows if len(cells) > 1 and not is_comment(cells)]
    data = [(line, cells) for line, cells in plain if any(map(_is_value, cells))]
    if not data:
        raise Refusal(TableReason.NO_ROWS, name=name)
    width = max(multimode(len(cells) for _, cells in data))
    full = [row for row in data if len(row[1]) == width]
    numeric = _numeric_columns([cells for _, cells in full])
    points = (row for row in data if len(row[1]) >= width and not _words_over(row[1], numeric))
    start, first = next(points, full[0])
    body = [cells for line, cells in data if line >= start]
    if _is_header_of_numbers(first, body[1:]):
        return Layout(first, len(first), start + 1)

    named = [(line, cells) for line, cells in plain if line < start and _names_columns(cells, numeric)]
    line, header = named[-1] if named else (0, [])
    comments = [(at, _uncommented(row, width)) for at, row in rows if line < at < start and is_comment(row)]
    fitting = [row for row in named if len(row[1]) == width or (len(row[1]) > width and not spaced)]
    fitting = fitting or [row for row in comments if len(row[1]) == width and _names_columns(row[1], numeric)]
    if fitting:
        line, header = max(fitting, key=lambda row: (_has_distinct_names(row[1]), row[0]))
        return Layout(header, len(header), line + 1)
    if len(header) == width - 1 and len(dict(sample)[line]) == width:  # The last cell is empty.
        return Layout([*header, ""], width, line + 1)
    # R and pandas print no name over the row names. Between commas, a decimal comma looks the same.
    starts = {cells[0] for cells in body if cells[0].isdecimal() or not is_number(cells[0])}
    if len(header) == width - 1 > 1 and separator != "," and len(starts) == len(body):
        return Layout(["#", *header], width, line + 1)
    if header and not spaced:
        raise Refusal(TableReason.UNEVEN, name=name, line=start, found=width, expected=len(header))
    # Damaged rows at the top are kept, so that they are reported as left out.
    damaged = (line for line, cells in plain if is_number(cells[0]) or (len(cells) == width and not spaced))
    return Layout([], width, min(next(damaged, start), start))


def _numeric_columns(data: list[list[str]]) -> list[int]:
    """The columns that hold numbers, judged on the last rows, which are furthest from any title."""
    last = data[-9:]
    counts = [sum(map(_is_value, column)) for column in zip(*last, strict=True)]
    return [index for index, count in enumerate(counts) if count >= min(max(counts), len(last) / 2)]


def _words_over(cells: list[str], numeric: list[int]) -> int:
    return sum(not _is_value(cells[i]) and not is_missing(cells[i]) for i in numeric if i < len(cells))


def _names_columns(cells: list[str], numeric: list[int]) -> bool:
    """Whether words stand where the rows below have numbers."""
    numbers = sum(_is_value(cells[index]) for index in numeric if index < len(cells))
    if cells and (word_key(cells[0]) == "id" or word_key(cells[-1]) in LABEL_NAMES):
        numbers = 0
    return sum(map(bool, cells)) > 1 and _words_over(cells, numeric) > numbers


def _has_distinct_names(cells: list[str]) -> bool:
    """Whether the names all differ, which marks a header and not a row of units or group names."""
    names = cells if cells[0] else cells[1:]
    return all(names) and len(set(names)) == len(names) and not any(map(_BRACKETED.fullmatch, names))


def _is_header_of_numbers(first: list[str], rest: list[list[str]]) -> bool:
    """Like "0,1,2" from pandas or "2023,2024,class": its last cell is none of the labels below."""
    named = [cell for cell in first if cell]
    counting = len(named) > 2 and named[:-1] == [str(index) for index in range(len(named) - 1)]
    if counting and not first[0] and all(cells[0] for cells in rest):
        return True
    labels = {word_key(cells[-1]) for cells in rest if len(cells) == len(first)}
    last = word_key(first[-1])
    if last in labels or not 2 <= len(labels) <= (len(rest) + 1) / 2:
        return False
    return last in LABEL_NAMES or (counting and (last == str(len(named) - 1) or not is_number(last)))


def _uncommented(cells: list[str], width: int) -> list[str]:
    """NumPy writes its header as a comment; a lone # may also head the row numbers."""
    if cells[0] == "#" and len(cells) == width:
        return cells
    first = cells[0].lstrip("#%/ ")
    return [first, *cells[1:]] if first else cells[1:]
