"""Where the titles end, which row is the header, and how wide the table is."""

import re
from collections.abc import Sequence
from itertools import chain
from statistics import multimode
from typing import NamedTuple

from perceptron_engine.base.reasons import Refusal

from .cells import SPREADSHEET_ERROR, is_missing, is_number, measure_in, tidy, word_key
from .headings import Heading, heading_kind
from .table import Row, TableReason

COMMENT_MARKS = ("#", "%", "//")
_RULE = re.compile(r":?[-=_+]{2,}:?|:-:?|-:|```\w*|")
_FEW_ROWS = 10
_BRACKETED = re.compile(r"[(\[（].*[)\]）]")


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def is_comment(cells: Sequence[str], point: Sequence[bool] = ()) -> bool:
    """`point` says which cells of a point hold numbers. A lone mark in a row like that is its class."""
    first = cells[0].strip() if cells else ""
    if first in COMMENT_MARKS and filled_width(cells) == len(point):
        return not all(_is_value(cell) for cell, is_numeric in zip(cells, point, strict=False) if is_numeric)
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
    header_line: int = 0
    point: tuple[bool, ...] = ()
    """For `is_comment`. Empty where the first column cannot hold classes."""
    doubt: Refusal | None = None


def _is_value(cell: str) -> bool:
    return is_number(cell) or measure_in(cell) is not None


def find_layout(sample: Sequence[Row], name: str, separator: str, has_header: bool | None = None) -> Layout:
    """Finds the header and the start of the data among the first rows of a table."""
    rows = [(line, [tidy(cell) for cell in cells[: filled_width(cells)]]) for line, cells in sample]
    data = [
        cells for _, cells in rows if len(cells) > 1 and not is_comment(cells) and any(map(_is_value, cells))
    ]
    if not data:
        raise Refusal(TableReason.NO_ROWS, name=name)
    width = max(multimode(map(len, data)))
    full = [cells for cells in data if len(cells) == width]
    numeric = _numeric_columns(full)
    point = tuple(index > 0 and index in numeric for index in range(width))
    if not (any(point) and full[-1][0]) or (separator == " " and 0 in numeric):
        point = ()
    plain = [(line, cells) for line, cells in rows if len(cells) > 1 and not is_comment(cells, point)]
    if _states_size(plain[0][1], full):
        del plain[0]
    points = [(line, cells) for line, cells in plain if any(map(_is_value, cells))]
    whole = (row for row in points if len(row[1]) >= width and not _words_over(row[1], numeric))
    start, first = next(whole, None) or next(row for row in points if len(row[1]) == width)
    body = [cells for line, cells in points if line >= start]

    found, doubt = None, None
    if has_header is not False:
        is_header = _is_header_of_numbers(first, body[1:])
        above = [row for row in rows if row[0] < start and (row in plain or is_comment(row[1]))]
        found = (
            (start, first)
            if is_header
            else _header_among(above, dict(sample), body, numeric, width, separator)
        )
        if has_header and not found:
            found = next(row for row in plain if len(row[1]) >= width)
        elif is_header is None and not found:
            doubt = Refusal(TableReason.WHICH_HEADER, "header", name=name, line=start)
    if found:
        line, header = found
        if len(header) < width:
            raise Refusal(TableReason.UNEVEN, name=name, line=start, found=width, expected=len(header))
        return Layout(header, len(header), line + 1, line, point)
    # Damaged rows at the top are kept, so that they are reported as left out.
    damaged = (
        line for line, cells in plain if is_number(cells[0]) or (len(cells) == width and separator != " ")
    )
    return Layout([], width, min(next(damaged, start), start), 0, point, doubt)


def _header_among(
    above: list[Row],
    raw: dict[int, list[str]],
    body: list[list[str]],
    numeric: list[int],
    width: int,
    separator: str,
) -> Row | None:
    """Of the rows above the first point, the one that names the columns. It may be too short to fit."""
    spaced = separator == " "  # Then any title has several cells, like a header.
    named = [row for row in above if not is_comment(row[1]) and _names_columns(row[1], numeric)]
    line, header = named[-1] if named else (0, [])
    comments = [(at, _uncommented(row, width)) for at, row in above if line < at and is_comment(row)]
    fitting = [row for row in named if len(row[1]) == width or (len(row[1]) > width and not spaced)]
    fitting = fitting or [row for row in comments if len(row[1]) == width and _names_columns(row[1], numeric)]
    if fitting:
        return max(fitting, key=lambda row: (_has_distinct_names(row[1]), row[0]))
    if len(header) == width - 1 and len(raw[line]) == width:  # The last cell is empty.
        return line, [*header, ""]
    # R and pandas print no name over the row names. Between commas, a decimal comma looks the same.
    starts = {cells[0] for cells in body if cells[0].isdecimal() or not is_number(cells[0])}
    is_split_rightly = separator != "," or any("." in cell and is_number(cell) for cell in chain(*body))
    if len(header) == width - 1 > 1 and is_split_rightly and len(starts) == len(body):
        return line, ["#", *header]
    return (line, header) if header and not spaced else None


def _states_size(cells: list[str], full: list[list[str]]) -> bool:
    """Like scikit-learn's "150,4,setosa,versicolor,virginica": rows, features, and what each code means."""
    counts, names = cells[:2], cells[2:]
    if not all(map(str.isdecimal, counts)) or len(names) < 2 or any(map(_is_value, names)):
        return False
    below = [row for row in full if row != cells]
    return bool(below) and counts[1] == str(len(below[0]) - 1) and all(row[-1].isdecimal() for row in below)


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
    if cells and (word_key(cells[0]) == "id" or heading_kind(word_key(cells[-1])) is Heading.LABEL):
        numbers = 0
    return sum(map(bool, cells)) > 1 and _words_over(cells, numeric) > numbers


def _has_distinct_names(cells: list[str]) -> bool:
    """Whether the names all differ, which marks a header and not a row of units or group names."""
    names = cells if cells[0] else cells[1:]
    return all(names) and len(set(names)) == len(names) and not any(map(_BRACKETED.fullmatch, names))


def _is_header_of_numbers(first: list[str], rest: list[list[str]]) -> bool | None:
    """Like "0,1,2" from pandas or "2023,2024,class". None if the row could as well be a point."""
    named = [cell for cell in first if cell]
    counting = len(named) > 2 and named[:-1] == [str(index) for index in range(len(named) - 1)]
    if counting and not first[0] and all(cells[0] for cells in rest):
        return True
    rest = [cells for cells in rest if len(cells) == len(first)]
    last, labels = word_key(first[-1]), {word_key(cells[-1]) for cells in rest}
    counts_on = counting and last == str(len(named) - 1)
    has_decimals = any(all("." in cell for cell in column) for column in zip(*rest, strict=True))
    if counts_on and len(rest) >= _FEW_ROWS and has_decimals:
        return True
    if last in labels or not 2 <= len(labels) <= (len(rest) + 1) / 2:
        return False
    if heading_kind(last) is Heading.LABEL:
        return True
    if not counts_on and not (counting and not is_number(last)):
        return False
    # Among a few points of small whole numbers, it may be the only one of its class.
    values = {cell for cells in rest for cell in cells if is_number(cell)}
    is_like_them = all(map(str.isdecimal, values)) and named[-2] in values and not values <= {"0", "1"}
    return None if is_like_them and len(rest) < _FEW_ROWS and len(first) <= 4 else True


def _uncommented(cells: list[str], width: int) -> list[str]:
    """NumPy writes its header as a comment; a lone # may also head the row numbers."""
    if cells[0] == "#" and len(cells) == width:
        return cells
    first = cells[0].lstrip("#%/ ")
    return [first, *cells[1:]] if first else cells[1:]
