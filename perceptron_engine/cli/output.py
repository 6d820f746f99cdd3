"""Where a command's result goes: to standard output, or with --out into a file, whole or not at all."""

import argparse
import errno
import os
import stat
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.formats.saved import SUFFIX
from perceptron_engine.formats.storage import StorageReason, not_written, write_atomically
from perceptron_engine.formats.way_back import require_apart

_FORMATS = {".csv": "csv", ".md": "markdown", ".tex": "latex"}
_NOT_TEXT = (SUFFIX, ".xlsx", ".xls", ".ods", ".docx", ".pdf", ".html")
_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"
"""Excel misreads UTF-8 without it, but other programs take it for text."""


class OutputReason(Reason):
    NO_SUCH_FORM = "This command writes no {suffix} file. End the name in one of {suffixes}."
    NOT_PRINTED = "The output could not be written ({cause}), so it is incomplete."


def add_output_options(command: argparse.ArgumentParser, formats: Iterable[str], has_own_out: bool) -> None:
    """`formats` are the choices of the command's own --format."""
    command.add_argument("--json", action="store_true", help="print JSON, with exact numbers as strings")
    by_suffix = {suffix: name for suffix, name in _FORMATS.items() if name in formats}
    command.set_defaults(target=None, formats=by_suffix)
    if not has_own_out:
        meaning = f"write into this file instead, in the form that it ends in: {_suffixes(by_suffix)}"
        command.add_argument("--out", dest="target", type=Path, metavar="FILE", help=meaning)


def _suffixes(formats: Iterable[str]) -> str:
    return ", ".join([".txt", *formats, ".json"])


def prepare_target(options: argparse.Namespace) -> None:
    """Refuses a file that must not be written. Unless the options choose the form, the file's suffix does."""
    target, suffix = options.target, options.target.suffix.lower()
    is_chosen = options.json or getattr(options, "format", None)
    if suffix in _NOT_TEXT or (suffix in _FORMATS.keys() - options.formats.keys() and not is_chosen):
        raise Refusal(OutputReason.NO_SUCH_FORM, "out", suffix=suffix, suffixes=_suffixes(options.formats))
    sources = [value for name, value in vars(options).items() if isinstance(value, Path) and name != "target"]
    require_apart(target, sources, "out")
    if not is_chosen:
        options.json, options.format = suffix == ".json", options.formats.get(suffix)


def as_lines(pieces: Iterable[str]) -> Iterable[str]:
    """Text that comes with its line ends, for a writer that adds them."""
    return (piece.removesuffix("\n") for piece in pieces)


def write_lines(lines: Iterable[str], target: Path, is_csv: bool) -> None:
    texts = chain(_MARK if is_csv else "", (f"{line}\n" for line in lines))
    pieces = (text.encode(errors="backslashreplace") for text in texts)
    try:
        if target.exists() and not target.is_file():  # A device or a pipe must stay one.
            with target.open("wb") as file:
                file.writelines(pieces)
        else:
            write_atomically(target, pieces)
    except OSError as error:
        raise _of_out(not_written(target, error)) from None
    except Refusal as refusal:
        raise _of_out(refusal) if refusal.reason is StorageReason.NOT_WRITTEN else refusal from None


def _of_out(refusal: Refusal) -> Refusal:
    refusal.field = "out"
    return refusal


def _prints_into_a_new_file() -> bool:
    """And not to a terminal, a pipe or a file with text."""
    try:
        status = os.fstat(sys.stdout.fileno())
    except OSError:  # A caller has put a stream in memory there.
        return False
    return stat.S_ISREG(status.st_mode) and status.st_size == 0


def print_lines(lines: Iterable[str], is_csv: bool = False) -> None:
    """Stops quietly when the reader, such as `head`, has seen enough."""
    try:
        if is_csv and _prints_into_a_new_file():
            print(_MARK, end="")
        for line in lines:
            print(line)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it ends.
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as EINVAL.
            raise Refusal(OutputReason.NOT_PRINTED, cause=error.strerror) from None
