"""Text becomes rows of cell texts with their line numbers."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TextIO

from ..reasons import Refusal
from .dialect import SEPARATOR_HINT, Dialect, has_wide_separators, with_plain_separators
from .layout import COMMENT_MARKS, Row
from .reasons import TableReason

_BLOCK = 32_768
_LONGEST_LINE = 120_000
_REMARK = re.compile(r"\s(#|//)\s[^\"]*$")


def lines_of(stream: TextIO, name: str) -> Iterator[list[str]]:
    """Whole lines, a block at a time, so that the text is never all in memory."""
    unfinished, count = "", 0
    while block := stream.read(_BLOCK):
        if "\0" in block:
            raise Refusal(TableReason.BINARY, name=name)
        # Joined files carry byte-order marks inside; DOS ends a file with Ctrl+Z.
        lines = (unfinished + block.replace("\ufeff", "").replace("\x1a", "")).split("\n")
        if len(lines[0]) > _LONGEST_LINE:
            raise Refusal(TableReason.LONG_LINE, name=name, line=count + 1)
        unfinished = lines.pop()
        count += len(lines)
        yield lines
    yield [unfinished]


def split_rows(blocks: Iterable[list[str]], dialect: Dialect, name: str) -> Iterator[Row]:
    lines = chain.from_iterable(_prepared(block, dialect) for block in blocks)
    separator, quote = dialect.separator, dialect.quote
    spaced_cell = re.compile(rf"{quote}([^{quote}]*){quote}(?!\S)|(\S+)")
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if number == 1 and SEPARATOR_HINT.fullmatch(line):
            continue
        if quote not in line or line.lstrip().startswith(COMMENT_MARKS):
            yield number, line.split(None if separator == " " else separator)
        elif separator == " ":
            yield number, [quoted or bare for quoted, bare in spaced_cell.findall(line)]
        else:
            yield number, _quoted_row(number, line, numbered, dialect, name)


def _prepared(lines: list[str], dialect: Dialect) -> list[str]:
    text = "".join(lines)
    if "#" in text or "//" in text:
        lines = [_without_remark(line) for line in lines]
    if ";" in text and dialect.separator != ";":
        lines = [line.rstrip("; ") for line in lines]  # As rows end in MATLAB.
    if has_wide_separators(text, dialect.separator):
        lines = [with_plain_separators(line, dialect.separator) for line in lines]
    return lines


def _without_remark(line: str) -> str:
    """Only rows that start with a number lose one: a header may well hold "Room # 2"."""
    return _REMARK.sub("", line) if line.lstrip(" \t+-−.")[:1].isdigit() else line


def _quoted_row(
    number: int, line: str, following: Iterator[tuple[int, str]], dialect: Dialect, name: str
) -> list[str]:
    """A quoted cell may run over several lines, but must not swallow rows of numbers."""

    def record() -> Iterator[str]:
        yield line + "\n"
        for _, more in following:
            first, separated, _ = more.partition(dialect.separator)
            if separated and re.fullmatch(r"\s*[-+−]?[\d.,]+\s*", first):
                break
            yield more + "\n"
        raise Refusal(TableReason.OPEN_QUOTE, name=name, line=number)

    source = record() if line.count(dialect.quote) % 2 else [line]
    reader = csv.reader(source, delimiter=dialect.separator, quotechar=dialect.quote, skipinitialspace=True)
    try:
        return next(reader)
    except csv.Error:
        raise Refusal(TableReason.OPEN_QUOTE, name=name, line=number) from None
