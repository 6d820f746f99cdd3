"""The .perceptron file: a document as versioned JSON. docs/format.md describes it."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ..dataset import DataReason, Dataset, require_size
from ..document import Document
from ..numerals import exact_text, parse_number
from ..progress import Progress, unwatched
from ..reasons import Reason, Refusal
from ..record import Record

SUFFIX = ".perceptron"
FORMAT = "perceptron-lab"
VERSION = 1
MAX_BYTES = 1_000_000_000
_CHUNK_VALUES = 20_000
_SHORT_LIST = re.compile(rb"\[\n\s*([^\[\]{}]*?)\n\s*\]")


class SavedReason(Reason):
    UNREADABLE = "{name} cannot be read: {cause}."
    TOO_BIG = "{name} is past the limit of 1 GB for a document."
    DAMAGED = "{name} is damaged, or is not a Perceptron Lab document ({cause})."
    NEWER = "{name} was saved by a newer Perceptron Lab (format {version}). Upgrade to open it."


class _Heading(msgspec.Struct):
    format: str
    version: int


class _File(Record, frozen=True):
    format: str
    version: int
    document: Document


class _StoredPoints(Record, frozen=True):
    rows: list[list[float]]
    """The coordinates of a point, then its label."""
    features: int
    feature_names: tuple[str, ...] = ()
    class_names: tuple[str, str] = ("", "")


def _row_lines(dataset: Dataset, indent: bytes, progress: Progress) -> Iterator[bytes]:
    """A point a line, in chunks, since a million rows at once would hold up the window."""
    rows, gap = max(1, _CHUNK_VALUES // dataset.features), b",\n" + indent + b"  "
    for start in range(0, len(dataset), rows):
        progress(start / len(dataset))
        block = np.column_stack([dataset.points[start : start + rows], dataset.labels[start : start + rows]])
        text = msgspec.json.encode(block.tolist())[1:-1].replace(b".0,", b",").replace(b".0]", b"]")
        yield (gap if start else gap[1:]) + text.replace(b",", b", ").replace(b"], ", b"]" + gap)
    yield b"\n" + indent


def encode(document: Document, progress: Progress = unwatched) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    datasets: list[Dataset] = []

    def stored(value: Any) -> Any:
        if isinstance(value, Fraction):
            return exact_text(value)
        datasets.append(value)
        names = {"feature_names": value.feature_names, "class_names": value.class_names}
        return {"features": value.features, **names, "rows": len(datasets) - 1}

    outline = msgspec.json.encode(_File(FORMAT, VERSION, document), enc_hook=stored)
    outline = msgspec.json.format(outline)
    outline = _SHORT_LIST.sub(lambda match: b"[" + re.sub(rb",\n\s*", b", ", match[1]) + b"]", outline)
    # JSON strings hold no raw line ends, so users' text can never pass for one of these lines.
    text, *rest = re.split(rb'\n( *)"rows": (\d+)', outline)
    yield text
    for indent, number, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield b"\n" + indent + b'"rows": ['
        yield from _row_lines(datasets[int(number)], indent, progress)
        yield b"]" + text
    yield b"\n"


def _restored(kind: type, value: Any) -> Any:
    if kind is Fraction:
        return parse_number(str(value))
    stored = msgspec.convert(value, _StoredPoints)
    require_size(len(stored.rows), stored.features)
    if stored.features < 1 or set(map(len, stored.rows)) - {stored.features + 1}:
        raise Refusal(DataReason.MISSHAPEN)
    table = np.array(stored.rows).reshape(-1, stored.features + 1)
    if (np.abs(table[:, -1]) != 1).any():
        raise Refusal(DataReason.MISSHAPEN)
    return Dataset.of(table[:, :-1], table[:, -1], stored.feature_names, stored.class_names)


def decode(content: bytes, name: str) -> Document:
    try:
        text = content.decode("utf-8-sig")
        heading = msgspec.json.decode(text, type=_Heading)
        if heading.format != FORMAT or heading.version < 1:
            raise ValueError(f"format {heading.format!r:.40}, version {heading.version}")
        if heading.version <= VERSION:
            return msgspec.json.decode(text, type=_File, dec_hook=_restored).document
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise Refusal(SavedReason.DAMAGED, name=name, cause=error) from error
    raise Refusal(SavedReason.NEWER, name=name, version=heading.version)


def read_document(path: Path) -> Document:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(SavedReason.TOO_BIG, name=path.name)
        content = path.read_bytes()
    except OSError as error:
        raise Refusal(SavedReason.UNREADABLE, name=path.name, cause=error.strerror) from error
    return decode(content, path.name)
