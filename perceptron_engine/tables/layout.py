"""Where the titles end, which row is the header, and how wide the table is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..reasons import Refusal
from .cells import is_error, is_missing, is_number, tidy, word_key
from .reasons import TableReason

Row = tuple[int, list[str]]
"""A line number from 1, and the texts of the cells."""

LABEL_NAMES = frozenset(
    {"y", "d", "label", "class", "target", "species", "category", "outcome", "diagnosis"}
    | {"类别", "标签", "分类", "类"}
)
COMMENT_MARKS = ("#", "%", "//")
_RULE = re.compile(r":?[-=_+]{2,}:?|:-:?|-:|```\w*|")
_BRACKETED = re.compile(r"[(\[（].*[)\]）]")


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...]
    """Empty where there is none."""
    width: int
    first_line: int


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def is_comment(cells: Sequence[str]) -> bool:
    first = cells[0].lstrip() if cells else ""
    return first.startswith(COMMENT_MARKS) and not is_error(first)


def is_blank(cells: Sequence[str]) -> bool:
    """Empty, or a rule drawn with dashes."""
    return all(_RULE.fullmatch(cell.strip()) for cell in cells)


def find_layout(sample: Sequence[Row], name: str, separator: str) -> Layout:
    spaced = separator == " "  # Then any title has several cells, like a header.
    rows = [(line, [tidy(cell) for cell in cells[: filled_width(cells)]]) for line, cells in sample]
    plain = [(line, cells) for line, cells in rows if not is_comment(cells)]
    data = [cells for _, cells in plain if len(cells) > 1 and any(map(is_number, cells))]
    if not data:
        raise Refusal(TableReason.NO_ROWS, name=name)
    widths = Counter(map(len, data))
    width = max(widths, key=lambda found: (widths[found], found))
    numeric = _numeric_columns([cells for cells in data if len(cells) == width])
    start = _first_point(plain, numeric, width)
    body = [cells for _, cells in plain[start:]]
    if _is_header_of_numbers(body[0], body[1:]):
        return Layout(tuple(body[0]), len(body[0]), plain[start][0] + 1)

    above = [(line, cells) for line, cells in plain[:start] if _names_columns(cells, numeric)]
    comments = [
        (line, _uncommented(cells, width))
        for line, cells in rows
        if line < plain[start][0] and is_comment(cells)
    ]
    commented = [row for row in comments if len(row[1]) == width and _names_columns(row[1], numeric)]
    fitting = [row for row in above if len(row[1]) == width or (len(row[1]) > width and not spaced)]
    if fitting or (commented and (not above or above[-1][0] < commented[-1][0])):
        line, header = max(fitting or commented, key=lambda row: (_header_merit(row[1]), row[0]))
        return Layout(tuple(header), len(header), line + 1)

    if above and len(above[-1][1]) > 1:
        line, header = above[-1]
        counted = len(body) > 2 and [cells[0] for cells in body[:3]] in (["1", "2", "3"], ["0", "1", "2"])
        if len(header) == width - 1 and len(dict(sample)[line]) == width:  # The last cell is empty.
            return Layout((*header, ""), width, line + 1)
        # R and pandas print no name over the row numbers. Between commas, a decimal comma looks the same.
        if len(header) == width - 1 and counted and separator != ",":
            return Layout(("", *header), width, line + 1)
        if counted or not spaced:
            raise Refusal(
                TableReason.UNEVEN, name=name, line=plain[start][0], found=width, expected=len(header)
            )
    # Damaged rows at the top are kept, so that they are reported as left out.
    damaged = (line for line, cells in plain[:start] if _is_damaged_point(cells, width, spaced))
    return Layout((), width, next(damaged, plain[start][0]))


def _numeric_columns(data: list[list[str]]) -> list[int]:
    """Judged on the last rows, which are the furthest from any title."""
    last = data[-9:]
    counts = [sum(map(is_number, column)) for column in zip(*last, strict=True)]
    return [index for index, count in enumerate(counts) if count >= min(max(counts), len(last) / 2)]


def _first_point(rows: list[Row], numeric: list[int], width: int) -> int:
    def merit(cells: list[str]) -> int:
        expected = [cells[index] for index in numeric if index < len(cells)]
        if len(cells) < 2 or not any(map(is_number, expected)):
            return 0
        return 1 + (len(cells) >= width and all(is_number(cell) or is_missing(cell) for cell in expected))

    first_fair = None
    for index, (_, cells) in enumerate(rows):
        found = merit(cells)
        if found == 2:
            return index
        if found and first_fair is None:
            first_fair = index
    return first_fair or 0


def _names_columns(cells: list[str], numeric: list[int]) -> bool:
    """Whether words stand where the rows below have numbers."""
    over = [cells[index] for index in numeric if index < len(cells)]
    words = sum(not is_number(cell) and not is_missing(cell) for cell in over)
    numbers = sum(map(is_number, over))
    known = bool(cells) and (word_key(cells[0]) == "id" or word_key(cells[-1]) in LABEL_NAMES - {"y", "d"})
    return sum(map(bool, cells)) > 1 and (words > numbers or (words > 0 and known))


def _header_merit(cells: list[str]) -> bool:
    """Sets a header above a row of units or of group names."""
    names = cells[1:] if not cells[0] else cells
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
    if counting and (last == str(len(named) - 1) or not is_number(last)):
        return True
    return len(last) > 1 and last in LABEL_NAMES


def _uncommented(cells: list[str], width: int) -> list[str]:
    """NumPy writes its header as a comment; a lone # may also head the row numbers."""
    if cells[0] == "#" and len(cells) == width:
        return cells
    first = cells[0].lstrip("#%/ ")
    return [first] * bool(first) + cells[1:]


def _is_damaged_point(cells: list[str], width: int, spaced: bool) -> bool:
    numbers = sum(map(is_number, cells))
    if spaced:
        return numbers > 0 and (is_number(cells[0]) or numbers > 1)
    return len(cells) > 1 and (numbers > 0 or len(cells) == width)
