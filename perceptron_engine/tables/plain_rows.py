"""Lines of plain cells, which are read a block at a time, many times quicker than row by row."""

import struct
from itertools import repeat
from typing import NamedTuple

import msgspec
import numpy as np

from perceptron_engine.data.dataset import Floats

from .columns import SAFE_LENGTH


class PlainRows(NamedTuple):
    """The cells at either end stay text, since one of them is usually the label."""

    first: list[str]
    middle: Floats
    last: list[str]


def plain_rows(lines: list[str], separator: str, width: int) -> PlainRows | None:
    """None unless every line has `width` cells, and a float keeps every inner cell exactly."""
    first, middle, last = [], [], []
    for line in lines:
        start, _, rest = (line.strip() if separator == " " else line).partition(separator)
        inner, _, end = rest.rpartition(separator)
        first.append(start)
        middle.append(inner)
        last.append(end)
    text, ends = separator.join(middle).encode(), "".join(first + last)
    if not all(middle) or '"' in ends or (separator == " " and len(ends.split()) != 1):
        return None
    if text.translate(None, b"0123456789.- " + separator.encode()) or not text.strip():
        return None
    has_decimals = b"." in text
    if has_decimals:
        gaps = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(separator))
        if np.diff(gaps, prepend=-1, append=len(text)).max() > SAFE_LENGTH + 1:
            return None
    try:
        delimiter = None if separator == " " else separator
        values = np.loadtxt(middle, np.float64 if has_decimals else np.int32, None, delimiter, ndmin=2)
    except ValueError:
        return None
    if values.shape != (len(lines), width - 2):
        return None
    return PlainRows(first, values.astype(np.float64, order="F"), last)


def number_rows(lines: list[str], separator: str, width: int) -> Floats | None:
    """None unless every line has `width` numbers, and a float keeps each of them exactly."""
    text = "\n".join([*lines, ""]).encode()
    marks = text.translate(None, b"0123456789.-")
    if not lines or marks != (separator * (width - 1) + "\n").encode() * len(lines):
        return None
    listed = b"[" + text[:-1].replace(separator.encode(), b",").replace(b"\n", b",") + b"]"
    try:
        values = msgspec.json.decode(listed)
        numbers = np.frombuffer(struct.pack(f"{len(lines) * width}d", *values))
    except (msgspec.DecodeError, struct.error):
        return None
    if not _has_long_cell(listed):  # JSON drops the sign of -0.
        signs = np.count_nonzero(np.frombuffer(text, np.uint8) == ord("-"))
        is_exact = np.count_nonzero(np.signbit(numbers)) == signs
    else:  # JSON writes each float as its shortest decimal, but keeps whole numbers that no float holds.
        is_exact = msgspec.json.encode(values) == listed and np.abs(numbers).max() < 10**SAFE_LENGTH
    return numbers.reshape(-1, width) if is_exact else None


def _has_long_cell(listed: bytes) -> bool:
    runs, length = np.frombuffer(listed, np.uint8)[1:-1] != ord(","), 1
    while length <= SAFE_LENGTH:  # Each pass marks where twice as many letters follow without a comma.
        more = min(length, SAFE_LENGTH + 1 - length)
        runs, length = runs[:-more] & runs[more:], length + more
    return bool(runs.any())


def text_columns(lines: list[str], separator: str, width: int) -> list[list[str]] | None:
    """None unless every line has `width` cells, and no quotes."""
    text = separator.join(lines)
    if separator == " " or '"' in text or set(map(str.count, lines, repeat(separator))) != {width - 1}:
        return None
    cells = text.split(separator)
    return [cells[index::width] for index in range(width)]
