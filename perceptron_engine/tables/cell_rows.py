"""Small tables of words, such as a roster: every cell stays the text that it is."""

import io
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal

from .cells import tidy
from .layout import filled_width, is_blank
from .reading import DETECT, opened
from .splitting import SEPARATOR_HINT, lines_of, split_rows
from .table import ReadOptions, Row
from .workbook import sheet_rows

MAX_ROWS = 100_000
_SEPARATORS = {"\t": "\t", ";": ";；", "|": "|", ",": ",，、"}
_SAMPLE_LINES = 200

Splitter = Callable[[list[str], str], list[Row]]
"""Takes the lines and the table's name."""


class CellsReason(Reason):
    TOO_LONG = "{name} has more than {rows:,} lines."


class Cells(NamedTuple):
    sheets: list[list[Row]]
    """The rows that are not blank, for each sheet of a workbook. Text has one sheet."""
    doubt: Refusal | None = None
    """Asks for the encoding, if it was only a poor guess."""


def read_cells(path: Path, options: ReadOptions = DETECT, progress: Progress = unwatched) -> Cells:
    with opened(path, options) as text:
        if text is None:
            return Cells([_filled(rows, path.name) for rows in sheet_rows(path, options.sheet, progress)])
        return Cells([_rows_in(text.stream, path.name, options.separator)], text.doubt)


def parse_cells(text: str, name: str) -> Cells:
    return Cells([_rows_in(io.StringIO(text, newline=None), name, None)])


def read_sheets(path: Path, split: Splitter) -> list[list[Row]]:
    """Untidied, for tables whose lines need their own way of splitting."""
    with opened(path, DETECT) as text:
        if text is None:
            return [list(_within_limit(rows, path.name)) for rows in sheet_rows(path, None, unwatched)]
        return [split(_lines_in(text.stream, path.name), path.name)]


def text_rows(text: str, name: str, split: Splitter) -> list[Row]:
    return split(_lines_in(io.StringIO(text, newline=None), name), name)


def _lines_in(stream: TextIO, name: str) -> list[str]:
    lines = []
    for line in chain.from_iterable(lines_of(stream, name, lambda: None)):
        lines.append(line)
        if len(lines) > MAX_ROWS:
            raise Refusal(CellsReason.TOO_LONG, name=name, rows=MAX_ROWS)
    return lines


def _rows_in(stream: TextIO, name: str, separator: str | None) -> list[Row]:
    lines = _lines_in(stream, name)
    if hint := SEPARATOR_HINT.fullmatch(lines[0]):
        separator, lines[0] = separator or hint[1], ""
    return _filled(split_rows([lines], separator or _separator(lines), name), name)


def _separator(lines: list[str]) -> str:
    """The mark that most lines have. Spaces never part cells, since names have them."""
    sample = [line for line in lines if line.strip()][:_SAMPLE_LINES]
    counts = {
        separator: sum(any(mark in line for mark in marks) for line in sample)
        for separator, marks in _SEPARATORS.items()
    }
    return next((separator for separator, count in counts.items() if 2 * count >= len(sample)), "\t")


def _within_limit(rows: Iterable[Row], name: str) -> Iterable[Row]:
    for line, cells in rows:
        if line > MAX_ROWS:
            raise Refusal(CellsReason.TOO_LONG, name=name, rows=MAX_ROWS)
        yield line, cells


def _filled(rows: Iterable[Row], name: str) -> list[Row]:
    filled = []
    for line, cells in _within_limit(rows, name):
        texts = [tidy(cell) for cell in cells]
        if not is_blank(texts):
            filled.append((line, texts[: filled_width(texts)]))
    return filled
