"""Tables from a file or the clipboard."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TextIO

from ..progress import Progress, part_of, unwatched
from ..reasons import Refusal
from .arff import is_arff, is_preamble, read_arff
from .building import build_table
from .dialect import find_dialect
from .reasons import TableReason
from .splitting import lines_of, split_rows
from .table import MAX_MEGABYTES, Table
from .workbook import is_workbook, read_workbook

_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 cp1252"
"""A table has too few words to tell more encodings apart."""
_ENCODING_SAMPLE = 200_000
_DIALECT_LINES = 200
_PREAMBLE_LINES = 10_000
_READING_SHARE = 0.95


@dataclass(frozen=True)
class ReadOptions:
    """None means detect. The separator " " stands for any run of white space."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None


_DETECT = ReadOptions()


def read_table(path: Path, options: ReadOptions = _DETECT, progress: Progress = unwatched) -> Table:
    name = path.name or str(path)
    try:
        if path.is_dir():
            raise Refusal(TableReason.FOLDER, name=name)
        size = path.stat().st_size
        _require_size(name, size)
        with io.BufferedReader(io.FileIO(path), _ENCODING_SAMPLE) as file:
            start = file.peek(_ENCODING_SAMPLE)
            if is_workbook(start):
                return read_workbook(path, start, options.sheet, progress)
            encoding = options.encoding or _detect_encoding(start, name)
            try:
                stream = io.TextIOWrapper(file, encoding)
            except LookupError:
                raise Refusal(TableReason.UNKNOWN_ENCODING, "encoding", encoding=encoding) from None
            # A pipe has neither size nor position.
            share = (lambda: min(file.tell() / size, 1)) if size and file.seekable() else (lambda: 0.0)
            with stream:
                return _table_from(stream, name, encoding, options, progress, share)
    except UnicodeError:
        raise Refusal(TableReason.WRONG_ENCODING, "encoding", name=name, encoding=encoding) from None
    except (FileNotFoundError, NotADirectoryError):
        raise Refusal(TableReason.MISSING, name=name) from None
    except OSError:
        raise Refusal(TableReason.UNREADABLE, name=name) from None


def parse_table(
    text: str, name: str, options: ReadOptions = _DETECT, progress: Progress = unwatched
) -> Table:
    _require_size(name, len(text))
    stream = io.StringIO(text, newline=None)
    return _table_from(stream, name, "", options, progress, lambda: stream.tell() / max(len(text), 1))


def _require_size(name: str, size: int) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise Refusal(TableReason.TOO_LARGE, name=name, megabytes=MAX_MEGABYTES)


def _detect_encoding(sample: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(sample.rstrip(b"\x1a"), include_encodings=_ENCODINGS.split(), compat_names=False)
    if found["encoding"] is None:
        raise Refusal(TableReason.BINARY, name=name)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def _table_from(
    stream: TextIO,
    name: str,
    encoding: str,
    options: ReadOptions,
    progress: Progress,
    share_read: Callable[[], float],
) -> Table:
    if options.sheet is not None:
        raise Refusal(TableReason.NO_SHEETS, "sheet", name=name, sheet=options.sheet)
    separator = options.separator
    if separator is not None and (len(separator) != 1 or separator in '"\r\n\0' or separator.isalnum()):
        raise Refusal(TableReason.BAD_SEPARATOR, "separator", separator=separator)

    def watched() -> Iterator[list[str]]:
        for block in lines_of(stream, name):
            progress(_READING_SHARE * share_read())
            yield block

    blocks, first_lines = watched(), list[str]()
    for block in blocks:
        first_lines += block
        if len(first_lines) >= (_PREAMBLE_LINES if all(map(is_preamble, first_lines)) else _DIALECT_LINES):
            break
    finishing = part_of(progress, _READING_SHARE, 1)
    if is_arff(first_lines):
        return read_arff(chain(first_lines, chain.from_iterable(blocks)), name, encoding, finishing)
    dialect = find_dialect(first_lines, separator)
    rows = split_rows(chain([first_lines], blocks), dialect, name)
    return build_table(rows, name, encoding, dialect.separator, finishing)
