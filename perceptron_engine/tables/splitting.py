"""Text becomes rows of cell texts with their line numbers."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from statistics import multimode
from typing import NamedTuple, TextIO

from perceptron_engine.base.reasons import Refusal

from .cells import is_number
from .layout import COMMENT_MARKS, filled_width
from .table import Row, TableReason

SEPARATOR_HINT = re.compile(r'"?sep=([^\w"])"?\s*', re.IGNORECASE)
"""The first line that Excel takes as naming the separator."""

_BLOCK = 32_768
_LONGEST_LINE = 120_000
_FULL_WIDTH = {",": "，、", ";": "；"}
_REMARK = re.compile(r"^([-+−.\s]*\d.*?)\s(?:#|//) +[^\"\s][^\"\t]*$")
_SPACED_CELL = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_SINGLE_QUOTED = re.compile(r"(?<![^\s,;|])'([^'\"]*)'(?![^\s,;|]| +[=+@])")
"""Apostrophes that guard names like =1+1 open nothing."""
_FIRST_CELLS = 30
_UNSPLIT = re.compile(r"[-+−]?[\d.,]*\d(e[-+]?\d+)?( *[,;|\t]| +[-+−.\d])", re.IGNORECASE)
"""A number with another separator after it."""


def lines_of(stream: TextIO, name: str, report: Callable[[], None]) -> Iterator[list[str]]:
    """Whole lines, a block at a time, so that the text is never all in memory."""
    unfinished, done = "", 0
    while block := stream.read(_BLOCK):
        if "\0" in block:
            raise Refusal(TableReason.BINARY, name=name)
        # Joined files carry byte-order marks inside; DOS ends a file with Ctrl+Z.
        lines = (unfinished + block.replace("\ufeff", "").replace("\x1a", "")).split("\n")
        if len(lines[0]) > _LONGEST_LINE:
            raise Refusal(TableReason.LONG_LINE, name=name, line=done + 1)
        unfinished = lines.pop()
        done += len(lines)
        report()
        yield lines
    yield [unfinished]


class _Merit(NamedTuple):
    """How well a separator splits the rows. Greater is better, field by field."""

    clean_rows: int
    even_rows: int
    spaced_number_penalty: int


def find_separator(sample: list[str]) -> str:
    """The separator that gives most rows of one width, and leaves no numbers joined."""
    lines = [re.sub('"[^"]*"', "0", line).replace('"', "") for line in _prepared(sample, " ")]

    def merit(separator: str) -> _Merit:
        split = split_rows([lines], separator, "")
        rows = [[cell.strip() for cell in cells[:_FIRST_CELLS]] for _, cells in split]
        numbered = [cells for cells in rows if filled_width(cells) > 1 and any(map(is_number, cells))]
        widths = multimode(map(len, numbered))[:1]
        even = [cells for cells in rows if len(cells) in widths]
        clean = sum(all(is_number(cell) or not _UNSPLIT.match(cell) for cell in cells) for cells in even)
        # "100 200" may be one number, but is more often two.
        spaced = sum(bool(re.fullmatch(r"\d+( \d+)+", cell)) for cell in chain(*even))
        return _Merit(clean, len(even), -spaced)

    return max("\t;|, ", key=merit)


class Lines:
    """Numbered lines, tidied for one separator. Several can be looked at before they are taken."""

    def __init__(self, blocks: Iterable[list[str]], separator: str) -> None:
        self._blocks = (_prepared(block, separator) for block in blocks)
        self._waiting, self._next = list[str](), 0
        self.separator, self.taken = separator, 0

    def __iter__(self) -> Iterator[tuple[int, str]]:
        while self._next < len(self._waiting) or self.ahead(1):
            self.taken += 1
            self._next += 1
            yield self.taken, self._waiting[self._next - 1]

    def ahead(self, count: int) -> list[str]:
        del self._waiting[: self._next]
        self._next = 0
        while len(self._waiting) < count and (block := next(self._blocks, None)) is not None:
            self._waiting += block
        return self._waiting[:count]

    def skip(self, count: int) -> None:
        self.taken += count
        self._next += count


def split_rows(blocks: Iterable[list[str]], separator: str, name: str) -> Iterator[Row]:
    return rows_of(Lines(blocks, separator), name)


def rows_of(lines: Lines, name: str) -> Iterator[Row]:
    numbered, separator = iter(lines), lines.separator
    splitter = None if separator == " " else separator
    for number, line in numbered:
        if '"' not in line or (line.lstrip().startswith(COMMENT_MARKS) and line[1] != splitter):
            yield number, line.split(splitter)
        elif separator == " ":
            yield number, [quoted or bare for quoted, bare in _SPACED_CELL.findall(line)]
        else:
            record = _record(line, numbered, separator) if line.count('"') % 2 else [line]
            try:
                yield number, next(csv.reader(record, delimiter=separator, skipinitialspace=True))
            except csv.Error:
                raise Refusal(TableReason.OPEN_QUOTE, name=name, line=number) from None


def _prepared(lines: list[str], separator: str) -> list[str]:
    text = "".join(lines)
    if "'" in text:
        lines = [line if '"' in line else _SINGLE_QUOTED.sub(r'"\1"', line) for line in lines]
    if "#" in text or ("/" in text and "//" in text):  # One letter is far quicker to look for.
        lines = [_REMARK.sub(r"\1", line) for line in lines]
    if ";" in text and separator != ";":
        lines = [line.rstrip("; ") for line in lines]  # As rows end in MATLAB.
    wide = _FULL_WIDTH.get(separator, "")
    if any(mark in text for mark in wide):
        # In a row that has plain separators, a full-width one between words is punctuation.
        by_a_number = rf"(?<=\d)[{wide}]|[{wide}](?=\s*[-−－+\d])"
        lines = [re.sub(by_a_number if separator in line else f"[{wide}]", separator, line) for line in lines]
    return lines


def _record(line: str, following: Iterator[tuple[int, str]], separator: str) -> Iterator[str]:
    """A quoted cell may run over several lines, but must not swallow rows of numbers."""
    yield line + "\n"
    for _, more in following:
        first, separated, _ = more.partition(separator)
        if separated and is_number(first):
            break
        yield more + "\n"
    raise csv.Error
