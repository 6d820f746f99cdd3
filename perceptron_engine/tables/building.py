"""Rows of cell texts, from any source, become a Table."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from ..dataset import MAX_FEATURES, MAX_POINTS, MAX_VALUES
from ..progress import Progress, unwatched
from ..reasons import Refusal
from .cells import DecimalMark, decimal_mark, shared_unit, tidy, unguarded, word_key
from .columns import ColumnBuilder
from .layout import Layout, Row, filled_width, find_layout, is_blank, is_comment
from .reasons import TableReason
from .table import Table

PREVIEW_ROWS = 30
_SAMPLE_ROWS = range(40, 500)
_SAMPLE_CELLS = 5_000
_CHUNK_CELLS = 12_000
_OTHER_COLUMNS = 2
"""A label and a row number do not count towards the limits on features."""
_TOTALS = {"total", "totals", "grandtotal", "sum", "合计", "总计"}
_ORDINARY_START = re.compile(r"[-−]?\d|(?!total|grand|sum)[a-z]", re.IGNORECASE)
"""Such a first cell rules out a blank row, a comment and a total, which saves checking for them."""


def build_table(
    rows: Iterable[Row],
    name: str,
    encoding: str = "",
    separator: str = "",
    progress: Progress = unwatched,
    mark: DecimalMark | None = None,
) -> Table:
    """The source reports its own progress as `rows` is drawn on; `progress` covers the work after that."""
    source = iter(rows)
    sample = _take_sample(source, name)
    layout = find_layout(sample, name, separator)
    sample = [(line, cells) for line, cells in sample if line >= layout.first_line and not is_comment(cells)]
    mark = mark or decimal_mark(cell for _, cells in sample for cell in cells)
    builders = [
        ColumnBuilder(mark, shared_unit(cells[index] for _, cells in sample if index < len(cells)))
        for index in range(layout.width)
    ]
    rows = chain(sample, source)
    if not separator:  # Cells in a grid cannot slip, so whatever stands beside the table is a note.
        rows = ((line, cells[: layout.width]) for line, cells in rows)
    body = _even_rows(rows, layout, name, pad=separator != " ")
    table = fill_table(body, sample[:PREVIEW_ROWS], builders, layout.header, name, progress)
    return replace(table, encoding=encoding, separator=separator)


def fill_table(
    body: Iterator[Row],
    preview: list[Row],
    builders: list[ColumnBuilder],
    header: tuple[str, ...],
    name: str,
    progress: Progress,
) -> Table:
    """Every row of `body` has one cell for each builder."""
    lines, width = array("q"), len(builders)
    while chunk := list(islice(body, max(_CHUNK_CELLS // width, 24))):
        chunk_lines, chunk_cells = zip(*chunk, strict=True)
        lines.extend(chunk_lines)
        require_table_size(name, len(lines), width)
        for builder, cells in zip(builders, zip(*chunk_cells, strict=True), strict=True):
            builder.extend(cells, chunk_lines)

    points = np.zeros(len(lines), np.bool_)
    for builder in builders:
        points |= builder.numbered_rows()
    if not points.any():
        raise Refusal(TableReason.NO_ROWS, name=name)
    columns, kept = [], list[int]()
    for index, builder in enumerate(builders):
        heading = header[index] if header else None
        column = builder.finish(heading, len(kept) + 1, points)
        if heading or column.filled.any():
            columns.append(column)
            kept.append(index)
        progress((index + 1) / width)
    shown = tuple(
        tuple(unguarded(tidy(cells[i])) if i < len(cells) else "" for i in kept) for _, cells in preview
    )
    return Table(name, "", "", bool(header), tuple(columns), shown, np.array(lines))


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
        if is_blank(cells):
            continue
        if is_comment(cells):
            if len(sample) < _SAMPLE_ROWS.stop:
                sample.append((line, cells))
            continue
        require_table_size(name, 1, filled_width(cells))
        sample.append((line, cells))
        rows, size = rows + 1, size + len(cells)
        if rows >= (_SAMPLE_ROWS.start if size > _SAMPLE_CELLS else _SAMPLE_ROWS.stop):
            break
    if not sample:
        raise Refusal(TableReason.EMPTY, name=name)
    return sample


def _even_rows(rows: Iterable[Row], layout: Layout, name: str, pad: bool) -> Iterator[Row]:
    """Rows of the table's width. One whose cells cannot be placed comes out empty, to be left out."""
    width, header = layout.width, list(layout.header)
    total = overlong = 0
    example = 0, 0
    for line, cells in rows:
        if len(cells) != width or not _ORDINARY_START.match(cells[0]) or cells == header:
            if is_blank(cells) or is_comment(cells):
                continue
            found = filled_width(cells)
            if found > width:
                overlong += 1
                example = example if overlong > 1 else (line, found)
            misplaced = found > width or (found < width and not pad)
            if misplaced or cells == header or word_key(cells[0]).rstrip(":") in _TOTALS:
                cells = []
            cells = cells[:width] + [""] * (width - len(cells))
        total += 1
        yield line, cells
    # So many long rows mean that the others are probably split wrongly too.
    if overlong > max(1, total / 5):
        raise Refusal(TableReason.UNEVEN, name=name, line=example[0], found=example[1], expected=width)
