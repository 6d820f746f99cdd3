"""Rows of cell texts, from any source, become a Table."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from ..dataset import MAX_FEATURES, MAX_POINTS, MAX_VALUES
from ..progress import Progress
from ..reasons import Refusal
from .cells import decimal_marks, is_number, shared_unit, tidy, word_key
from .columns import ColumnBuilder
from .layout import filled_width, find_layout, is_blank, is_comment
from .reasons import TableReason
from .table import Row, Table

_PREVIEW_ROWS = 30
_SAMPLE_ROWS = range(40, 500)
_SAMPLE_CELLS = 5_000
_CHUNK_CELLS = 1_500
_OTHER_COLUMNS = 2
"""A label and a row number do not count towards the limits on features."""
_TOTALS = {"total", "totals", "grandtotal", "sum", "合计", "总计"}
_UNUSUAL_START = re.compile(r"\0(?![ \t]*(?:[-−+]?\d|(?!total|grand|sum)[a-z]))", re.IGNORECASE)
"""Only such a first cell can start a blank row, a comment or a total."""


def build_table(
    rows: Iterator[Row],
    name: str,
    separator: str,
    decimal: str | None,
    progress: Progress,
    quoted_starts: bool = False,
) -> Table:
    """The source reports its own progress as `rows` is drawn on; `progress` covers the work after that."""
    sample = _take_sample(rows, name)
    header, width, first_line, may_have_row_names = find_layout(sample, name, separator, quoted_starts)
    sample = [(line, cells) for line, cells in sample if line >= first_line and not is_comment(cells)]
    columns = [[cells[index] for _, cells in sample if index < len(cells)] for index in range(width)]
    # The numbers that a workbook stores say nothing about those typed as text.
    marks = [decimal_marks(cells) if separator else set() for cells in columns]
    table_marks = set().union(*marks)
    builders = []
    for heading, cells, own_marks in zip(header or [None] * width, columns, marks, strict=True):
        mark, doubtful = (decimal, "") if decimal else _decimal_mark(own_marks, table_marks)
        builders.append(ColumnBuilder(heading, mark, doubtful, shared_unit(cells)))
    rows = chain(sample, rows)
    if not separator:  # Cells in a grid cannot slip, so whatever stands beside the table is a note.
        rows = ((line, cells[:width]) for line, cells in rows)
    table = fill_table(rows, builders, name, progress, pad=separator != " ", header=header)
    if may_have_row_names:
        question = Refusal(TableReason.MAYBE_ROW_NUMBERS, "features", name=name, column="1")
        table = replace(table, questions=(question,))
    return replace(table, separator=separator)


def _decimal_mark(own: set[str], in_table: set[str]) -> tuple[str, str]:
    """A column's decimal mark, and the other mark if it is in doubt that it groups thousands."""
    if len(own) == 1:
        return min(own), ""
    if in_table == {","}:
        return ",", "."
    return ".", "" if in_table == {"."} else ","


def fill_table(
    rows: Iterator[Row],
    builders: list[ColumnBuilder],
    name: str,
    progress: Progress,
    pad: bool = True,
    header: Sequence[str] = (),
) -> Table:
    """`pad` says that a short row only lacks its last cells."""
    lines, width = array("q"), len(builders)
    preview: list[Row] = []
    uneven: list[tuple[int, int]] = []
    while chunk := list(islice(rows, max(_CHUNK_CELLS // width, 24))):
        preview += chunk[: _PREVIEW_ROWS - len(preview)]
        if not (chunk := _evened(chunk, width, pad, list(header), uneven)):
            continue
        chunk_lines, chunk_cells = zip(*chunk, strict=True)
        lines.extend(chunk_lines)
        require_table_size(name, len(lines), width)
        for builder, cells in zip(builders, zip(*chunk_cells, strict=True), strict=True):
            builder.extend(cells, chunk_lines)
    if len(uneven) > max(1, len(lines) / 5):  # Then the other rows are probably split wrongly too.
        raise Refusal(TableReason.UNEVEN, name=name, line=uneven[0][0], found=uneven[0][1], expected=width)

    points = np.zeros(len(lines), np.bool_)
    for builder in builders:
        points |= builder.numbered_rows()
    if not points.any():
        raise Refusal(TableReason.NO_ROWS, name=name)
    kept = {}
    for index, builder in enumerate(builders):
        column = builder.finish(len(kept) + 1, points)
        if column.heading or column.filled.any():
            kept[index] = column
        progress((index + 1) / width)
    shown = tuple(tuple(tidy(cells[i]) if i < len(cells) else "" for i in kept) for _, cells in preview)
    has_header = any(column.heading for column in kept.values())
    return Table(name, has_header, tuple(kept.values()), shown, np.array(lines))


def require_table_size(name: str, rows: int, width: int) -> None:
    features = width - _OTHER_COLUMNS
    if rows > MAX_POINTS or features > MAX_FEATURES or rows * features > MAX_VALUES:
        raise Refusal(
            TableReason.TOO_MANY, name=name, points=MAX_POINTS, features=MAX_FEATURES, values=MAX_VALUES
        )


def _take_sample(source: Iterator[Row], name: str) -> list[Row]:
    sample: list[Row] = []
    rows = size = 0
    for line, cells in source:
        if is_blank(cells) or (is_comment(cells) and len(sample) >= _SAMPLE_ROWS.stop):
            continue
        sample.append((line, cells))
        if not is_comment(cells):
            require_table_size(name, 1, filled_width(cells))
            rows, size = rows + 1, size + len(cells)
        if rows >= (_SAMPLE_ROWS.start if size > _SAMPLE_CELLS else _SAMPLE_ROWS.stop):
            break
    if not sample:
        raise Refusal(TableReason.EMPTY, name=name)
    return sample


def _evened(
    chunk: list[Row], width: int, pad: bool, header: list[str], uneven: list[tuple[int, int]]
) -> list[Row]:
    """Rows of the table's width. One that is no point comes out empty, to be reported as left out.

    The line and width of each row whose cells cannot be placed are added to `uneven`.
    """
    _, rows = zip(*chunk, strict=True)
    if set(map(len, rows)) == {width} and header not in rows:
        starts = "\0" + "\0".join([cells[0] for cells in rows])
        if not _UNUSUAL_START.search(starts):
            return chunk
    evened = []
    for line, cells in chunk:
        if is_blank(cells) or is_comment(cells):
            continue
        found = filled_width(cells)
        misplaced = found > width or (found < width and not pad)
        if misplaced and (found > width or any(map(is_number, cells))):
            uneven.append((line, found))
        if misplaced or cells == header or word_key(cells[0]).rstrip(":") in _TOTALS:
            cells = []
        evened.append((line, cells[:width] + [""] * (width - len(cells))))
    return evened
