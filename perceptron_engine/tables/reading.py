"""Tables from a file or the clipboard."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.base.reasons import Reason, Refusal

from .arff_libsvm import ARFF_START, is_libsvm, read_arff, read_libsvm
from .building import build_table
from .cells import tidy
from .layout import COMMENT_MARKS, filled_width, is_blank
from .splitting import SEPARATOR_HINT, Lines, find_separator, lines_of, rows_of, split_rows
from .table import MAX_MEGABYTES, ReadOptions, Row, Table, TableReason
from .workbook import WORKBOOK_STARTS, HeldFile, read_workbook, sheet_rows

_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5hkscs cp932 cp949 cp1251 cp1252 ascii"
)
"""The encodings that are detected. A table has too few words to tell more of them apart."""
_LEAST_CONFIDENCE = 0.01
_NUMBERS = re.compile(rb"(?<=[ -~\n])[-+\d.,;\s]{8,}")
"""They say nothing about the encoding, and would drown the few words that do."""
_ENCODING_SAMPLE = 200_000
_BRACKETED_POINT = re.compile(r" *[(\[]+[-+−./\d ]+(,[-+−./\d ]+)+[)\]][ ,]+[^,;\t()\[\]]+[)\]]? *")
"""Like "(3, 3), +1". With semicolons or tabs, brackets may be an accountant's minus signs."""
_SAMPLE_LINES = 40
_PREAMBLE_LINES = 10_000
_READING_SHARE = 0.95
DETECT = ReadOptions()

MAX_ROWS = 100_000
_SEPARATORS = {"\t": "\t", ";": ";；", "|": "|", ",": ",，、"}
_SEPARATOR_SAMPLE = 200
Splitter = Callable[[list[str], str], list[Row]]
"""Takes the lines and the table's name."""


class OpenText(NamedTuple):
    stream: TextIO
    encoding: str
    share_read: Callable[[], float]
    doubt: Refusal | None
    """Asks for the encoding, if the guess is a poor one."""


@contextmanager
def opened(path: Path, options: ReadOptions) -> Iterator[OpenText | None]:
    """The file's text, or None for a workbook. Failures while reading either become refusals."""
    name = path.name or str(path)
    try:
        if path.is_dir():
            raise Refusal(TableReason.FOLDER, name=name)
        size = path.stat().st_size
        _check(name, size, options)
        with io.BufferedReader(io.FileIO(path), _ENCODING_SAMPLE) as file:
            start = file.peek(_ENCODING_SAMPLE)
            if start.startswith(WORKBOOK_STARTS):
                yield None
                return
            encoding, is_sure = options.encoding, True
            if not encoding:
                encoding, is_sure = _detect_encoding(start.rstrip(b"\x1a"), name)
            try:
                stream = io.TextIOWrapper(file, encoding)
            except LookupError:
                raise Refusal(TableReason.UNKNOWN_ENCODING, "encoding", encoding=encoding) from None
            # A pipe has neither size nor position.
            share = (lambda: min(file.tell() / size, 1)) if size and file.seekable() else (lambda: 0.0)
            doubt = None
            if not is_sure:
                doubt = Refusal(TableReason.WHICH_ENCODING, "encoding", name=name, encoding=encoding)
            with stream:
                yield OpenText(stream, encoding, share, doubt)
    except UnicodeError:
        raise Refusal(TableReason.WRONG_ENCODING, "encoding", name=name, encoding=encoding) from None
    except (FileNotFoundError, NotADirectoryError):
        raise Refusal(TableReason.MISSING, name=name) from None
    except OSError:
        raise Refusal(TableReason.UNREADABLE, name=name) from None


def read_table(path: Path, options: ReadOptions = DETECT, progress: Progress = unwatched) -> Table:
    with opened(path, options) as text:
        if text is None:
            return read_workbook(path, options, progress)
        table = _table_from(text.stream, path.name or str(path), options, progress, text.share_read)
    questions = (text.doubt, *table.questions) if text.doubt else table.questions
    return replace(table, encoding=text.encoding, questions=questions)


def parse_table(text: str, name: str, options: ReadOptions = DETECT, progress: Progress = unwatched) -> Table:
    _check(name, len(text), options)
    stream = io.StringIO(text, newline=None)
    return _table_from(stream, name, options, progress, lambda: stream.tell() / max(len(text), 1))


def _check(name: str, size: int, options: ReadOptions) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise Refusal(TableReason.TOO_LARGE, name=name, megabytes=MAX_MEGABYTES)
    if options.decimal not in (None, ".", ","):
        raise Refusal(TableReason.BAD_DECIMAL, "decimal")
    separator = options.separator
    if separator is not None and (len(separator) != 1 or separator in '"\r\n\0' or separator.isalnum()):
        raise Refusal(TableReason.BAD_SEPARATOR, "separator", separator=separator)


def _detect_encoding(sample: bytes, name: str) -> tuple[str, bool]:
    """The likeliest encoding, and whether it is well ahead of the next."""
    import chardet

    best, *others = chardet.detect_all(
        _NUMBERS.sub(b" ", sample),
        ignore_threshold=True,
        include_encodings=_ENCODINGS.split(),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    if best["encoding"] is None:
        raise Refusal(TableReason.BINARY, name=name)
    needed = max([_LEAST_CONFIDENCE, *(1.5 * other["confidence"] for other in others)])
    return "utf-8" if best["encoding"] == "ascii" else best["encoding"], best["confidence"] >= needed


def _unbracketed(lines: list[str]) -> list[str]:
    return [re.sub(r"[(\[]", "", re.sub(r"[)\]][ ,]*(?=[^ ,])", ",", line.rstrip(" ])"))) for line in lines]


def _table_from(
    stream: TextIO, name: str, options: ReadOptions, progress: Progress, share_read: Callable[[], float]
) -> Table:
    if options.sheet is not None:
        raise Refusal(TableReason.NO_SHEETS, "sheet", name=name, sheet=options.sheet)
    blocks = lines_of(stream, name, lambda: progress(_READING_SHARE * share_read()))
    first, sample = list[str](), list[str]()
    for block in blocks:
        first += block
        sample += [line for line in block if line.strip() and not line.lstrip().startswith(COMMENT_MARKS)]
        if len(sample) >= _SAMPLE_LINES or len(first) >= _PREAMBLE_LINES:
            break
    del sample[_SAMPLE_LINES:]
    finishing = part_of(progress, _READING_SHARE, 1)
    if sample and ARFF_START.match(sample[0]):
        return read_arff(chain(first, chain.from_iterable(blocks)), name, finishing)
    if not options.separator and is_libsvm(sample):
        return read_libsvm(chain(first, chain.from_iterable(blocks)), name, finishing)
    if sample and all(map(_BRACKETED_POINT.fullmatch, sample[1:] or sample)):
        first, sample = _unbracketed(first), _unbracketed(sample)
        blocks = map(_unbracketed, blocks)
    separator = options.separator
    if hint := SEPARATOR_HINT.fullmatch(first[0]):
        separator, first[0] = separator or hint[1], ""
    separator = separator or find_separator(sample)
    if len(sample) > 1 and all(line.startswith('"') for line in sample):
        top = [cells for _, cells in split_rows([sample[:2]], separator, name)]
        # R writes no name over its quoted row names.
        if len(top[-1]) == len(top[0]) + 1 > 2 and sample[0].count('"') == 2 * len(top[0]):
            first[first.index(sample[0])] = f'""{separator}{sample[0]}'
    lines = Lines(chain([first], blocks), separator)
    return build_table(rows_of(lines, name), name, separator, options, finishing, lines)


class CellsReason(Reason):
    TOO_LONG = "{name} has more than {rows:,} lines."


class Cells(NamedTuple):
    """A small table of words, such as a roster. Every cell stays the text that it is."""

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


def decoded(content: bytes, name: str) -> tuple[str, str]:
    """The text and its encoding."""
    encoding, _ = _detect_encoding(content[:_ENCODING_SAMPLE].rstrip(b"\x1a"), name)
    try:
        return content.decode(encoding), encoding
    except UnicodeError:
        raise Refusal(TableReason.WRONG_ENCODING, "encoding", name=name, encoding=encoding) from None


def read_sheets(content: bytes, name: str, split: Splitter) -> list[list[Row]]:
    """Untidied, for tables whose lines need their own way of splitting."""
    if not content.startswith(WORKBOOK_STARTS):
        return [text_rows(decoded(content, name)[0], name, split)]
    sheets = sheet_rows(HeldFile(content, name), None, unwatched)
    return [list(_within_limit(rows, name)) for rows in sheets]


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
    sample = [line for line in lines if line.strip()][:_SEPARATOR_SAMPLE]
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
