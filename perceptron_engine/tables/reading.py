"""Tables from a file or the clipboard."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.base.reasons import Refusal

from .arff import ARFF_START, read_arff
from .building import build_table
from .layout import COMMENT_MARKS
from .libsvm import is_libsvm, read_libsvm
from .reasons import TableReason
from .splitting import SEPARATOR_HINT, Lines, find_separator, lines_of, rows_of, split_rows
from .table import MAX_MEGABYTES, ReadOptions, Table
from .workbook import WORKBOOK_STARTS, read_workbook

_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 cp932 cp949 cp1251 cp1252 ascii"
"""The encodings that are detected. A table has too few words to tell more of them apart."""
_LEAST_CONFIDENCE = 0.01
_NUMBERS = re.compile(rb"(?<=[ -~\n])[-+\d.,;\s]{8,}")
"""They say nothing about the encoding, and would drown the few words that do."""
_ENCODING_SAMPLE = 200_000
_SAMPLE_LINES = 40
_PREAMBLE_LINES = 10_000
_READING_SHARE = 0.95
DETECT = ReadOptions()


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
    separator = options.separator
    if hint := SEPARATOR_HINT.fullmatch(first[0]):
        separator, first[0] = separator or hint[1], ""
    separator = separator or find_separator(sample)
    if len(sample) > 1 and all(line.startswith('"') for line in sample):
        top = [cells for _, cells in split_rows([sample[:2]], separator, name)]
        if len(top[-1]) == len(top[0]) + 1 > 2 and sample[0].count('"') == 2 * len(
            top[0]
        ):  # R writes no name over its quoted row names.
            first[first.index(sample[0])] = f'""{separator}{sample[0]}'
    lines = Lines(chain([first], blocks), separator)
    return build_table(rows_of(lines, name), name, separator, options, finishing, lines)
