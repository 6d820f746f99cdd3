"""Rows of cell texts, from any source, become a Table."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import MAX_FEATURES, MAX_POINTS, MAX_VALUES, Floats

from .cells import decimal_marks, is_number, shared_unit, tidy, word_key
from .columns import ColumnBuilder, number_rows, plain_rows, text_columns
from .layout import COMMENT_MARKS, filled_width, find_layout, is_blank, is_comment
from .splitting import Lines
from .table import PREVIEW_ROWS, Column, ReadOptions, Row, Table, TableReason

Chunk = dict[int, list[str]]
"""Rows by line number."""
_Columns = Sequence[list[str] | Floats]
"""Empty where the lines are not plain."""

_SAMPLE_ROWS = range(40, 500)
_SAMPLE_CELLS = 5_000
_CHUNK_CELLS = 3_000
_NARROW_CELLS, _WIDE_CELLS = 18_000, 200_000
_WIDE = 10
"""In a narrower table, too few cells lie between the ends for `plain_rows` to gain."""
_OTHER_COLUMNS = 2
"""A label and a row number do not count towards the limits on features."""
_TOTALS = {"total", "totals", "grandtotal", "sum", "合计", "总计"}
_UNUSUAL_START = re.compile(r"\0(?![ \t]*(?:[-−+]?\d|(?!total|grand|sum)[a-z]))", re.IGNORECASE)
"""Only such a first cell can start a blank row, a comment or a total."""


def build_table(
    rows: Iterator[Row],
    name: str,
    separator: str,
    options: ReadOptions,
    progress: Progress,
    text: Lines | None = None,
) -> Table:
    """The source reports its own progress as `rows` is drawn on; `progress` covers the work after that.

    `text` is what `rows` splits, if the source is text.
    """
    ignored: list[int] = []
    sample, decimal = _take_sample(rows, name, ignored), options.decimal
    header, width, first_line, header_line, point, doubt = find_layout(
        sample, name, separator, options.header
    )
    ignored += (line for line, _ in sample if header_line != line < first_line)
    sample = [(line, cells) for line, cells in sample if line >= first_line]
    points = [cells for _, cells in sample if not is_comment(cells, point)]
    columns = [[cells[index] for cells in points if index < len(cells)] for index in range(width)]
    # The numbers that a workbook stores say nothing about those typed as text.
    marks = [decimal_marks(cells) if separator else set() for cells in columns]
    table_marks = set().union(*marks)
    builders = []
    for index, cells in enumerate(columns):
        mark, doubtful = (decimal, "") if decimal else _decimal_mark(marks[index], table_marks)
        builders.append(ColumnBuilder(header[index] if header else None, mark, doubtful, shared_unit(cells)))
    rows = chain(sample, rows)
    if not separator:  # Cells in a grid cannot slip, so whatever stands beside the table is a note.
        rows = ((line, cells[:width]) for line, cells in rows)
    table = fill_table(rows, builders, name, progress, separator != " ", text, point)
    ignored = sorted([*ignored, *table.ignored])
    return replace(table, separator=separator, ignored=tuple(ignored), questions=(doubt,) if doubt else ())


class _Marks(NamedTuple):
    decimal: str
    doubtful: str
    """The other mark, if it is only presumed to group thousands."""


def _decimal_mark(own: set[str], in_table: set[str]) -> _Marks:
    """Chooses a column's decimal mark from those seen in it, or else in the whole table."""
    if len(own) == 1:
        return _Marks(min(own), "")
    if in_table == {","}:
        return _Marks(",", ".")
    return _Marks(".", "" if in_table == {"."} else ",")


def fill_table(
    rows: Iterator[Row],
    builders: list[ColumnBuilder],
    name: str,
    progress: Progress,
    pad: bool,
    text: Lines | None = None,
    point: Sequence[bool] = (),
) -> Table:
    """`pad` says that a short row only lacks its last cells. Plain lines are taken straight from `text`.

    `point` tells a class named # from a comment.
    """
    lines, width = array("q"), len(builders)
    header = [builder.heading or "" for builder in builders]
    preview, uneven = list[Row](), list[tuple[int, int]]()
    retry_at, comments = 0, list[int]()
    while chunk := dict(islice(rows, max(_CHUNK_CELLS // width, 24))):
        is_ordinary = _are_ordinary(list(chunk.values()), header)
        if not is_ordinary:
            comments += (line for line, cells in chunk.items() if is_comment(cells, point))
            chunk = {line: cells for line, cells in chunk.items() if not is_comment(cells, point)}
        preview += islice(chunk.items(), PREVIEW_ROWS - len(preview))
        if not is_ordinary:
            chunk = _evened(chunk, header, pad, uneven)
        chunk_lines, cells = list(chunk), list(chain.from_iterable(chunk.values()))
        lines.fromlist(chunk_lines)
        require_table_size(name, len(lines), width)
        for index, builder in enumerate(builders):
            builder.extend(cells[index::width], chunk_lines)
        # Rows of the sample may still be waiting, though their lines have been taken.
        if text and chunk_lines[-1:] == [text.taken] and len(lines) >= max(retry_at, PREVIEW_ROWS):
            while taken := _take_plain(text, builders, header):
                lines.frombytes(np.arange(taken.start, taken.stop, dtype=np.int64).tobytes())
                require_table_size(name, len(lines), width)
            retry_at = len(lines) + _plain_count(width)
    if len(uneven) > max(1, len(lines) / 5):  # Then the other rows are probably split wrongly too.
        raise Refusal(TableReason.UNEVEN, name=name, line=uneven[0][0], found=uneven[0][1], expected=width)

    points = np.zeros(len(lines), np.bool_)
    for builder in builders:
        points |= builder.numbered_rows()
    if not points.any():
        raise Refusal(TableReason.NO_ROWS, name=name)
    kept: dict[int, Column] = {}
    for index, builder in enumerate(builders):
        column = builder.finish(len(kept) + 1, points)
        if column.heading or column.filled.any():
            kept[index] = column
        progress((index + 1) / width)
    shown = tuple(tuple(tidy(cells[i]) if i < len(cells) else "" for i in kept) for _, cells in preview)
    has_header = any(column.heading for column in kept.values())
    return Table(name, has_header, tuple(kept.values()), shown, np.array(lines), ignored=tuple(comments))


def _plain_count(width: int) -> int:
    """How many plain lines are taken at a time."""
    return (_WIDE_CELLS if width >= _WIDE else _NARROW_CELLS) // width


def _take_plain(text: Lines, builders: list[ColumnBuilder], header: list[str]) -> range:
    """Adds the next lines to the columns if they are all plain, and returns their numbers."""
    waiting = text.ahead(_plain_count(len(builders)))
    columns = (_wide if len(builders) >= _WIDE else _narrow)(waiting, text.separator, builders, header)
    if not columns:
        return range(0)
    numbers = range(text.taken + 1, text.taken + 1 + len(waiting))
    text.skip(len(waiting))
    for builder, cells in zip(builders, columns, strict=True):
        if isinstance(cells, list):
            builder.extend(cells, numbers)
        else:
            builder.extend_numbers(cells)
    return numbers


def _wide(lines: list[str], separator: str, builders: list[ColumnBuilder], header: list[str]) -> _Columns:
    if not all(builder.takes_plain_numbers for builder in builders[1:-1]):
        return []
    rows = plain_rows(lines, separator, len(builders))
    if rows is None or not _start_ordinarily(rows.first, header) or not all(map(str.strip, rows.last)):
        return []
    return [rows.first, *rows.middle.T, rows.last]


def _narrow(lines: list[str], separator: str, builders: list[ColumnBuilder], header: list[str]) -> _Columns:
    repeats_header = is_number(header[0]) and separator.join(header) in lines
    if not repeats_header and all(builder.takes_plain_numbers for builder in builders):
        numbers = number_rows(lines, separator, len(builders))
        if numbers is not None:
            return list(numbers.T)
    columns = text_columns(lines, separator, len(builders))
    return columns if columns and _start_ordinarily(columns[0], header) else []


def require_table_size(name: str, rows: int, width: int) -> None:
    features = width - _OTHER_COLUMNS
    if rows > MAX_POINTS or features > MAX_FEATURES or rows * features > MAX_VALUES:
        limits = {"points": MAX_POINTS, "features": MAX_FEATURES, "values": MAX_VALUES}
        raise Refusal(TableReason.TOO_MANY, "", name=name, **limits)


def _take_sample(source: Iterator[Row], name: str, ignored: list[int]) -> list[Row]:
    """`ignored` gains the lines of comments too many to keep."""
    sample: list[Row] = []
    rows = size = 0
    for line, cells in source:
        if is_blank(cells):
            continue
        if len(sample) >= _SAMPLE_ROWS.stop and is_comment(cells) and cells[0].strip() not in COMMENT_MARKS:
            ignored.append(line)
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


def _are_ordinary(rows: list[list[str]], header: list[str]) -> bool:
    """A quick test that spares most chunks from `_evened`."""
    if set(map(len, rows)) != {len(header)}:
        return False
    return _start_ordinarily([cells[0] for cells in rows], header)


def _start_ordinarily(starts: list[str], header: list[str]) -> bool:
    return header[0] not in starts and not _UNUSUAL_START.search("\0" + "\0".join(starts))


def _evened(chunk: Chunk, header: list[str], pad: bool, uneven: list[tuple[int, int]]) -> Chunk:
    """A row that is no point comes out empty. `uneven` gains the line and width of each misshapen one."""
    evened, width = {}, len(header)
    for line, cells in chunk.items():
        if is_blank(cells):
            continue
        found = filled_width(cells)
        if found > width or (found < width and not pad and any(map(is_number, cells))):
            uneven.append((line, found))
            cells = []
        elif cells == header or word_key(cells[0]).rstrip(":") in _TOTALS:
            cells = []
        evened[line] = cells[:width] + [""] * (width - len(cells))
    return evened
