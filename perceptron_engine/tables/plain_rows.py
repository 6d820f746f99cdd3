"""Lines of plain cells, which are read a block at a time, many times quicker than row by row."""

from itertools import repeat
from typing import NamedTuple

import msgspec
import numpy as np

from perceptron_engine.data.dataset import Floats

from .columns import SAFE_LENGTH, are_shortest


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
    cells = text.replace(separator.encode(), b",").replace(b"\n", b",")
    if b"-0," in cells:  # JSON would drop this zero's sign.
        return None
    try:
        values = msgspec.json.decode(b"[" + cells[:-1] + b"]", type=list[float])
    except msgspec.DecodeError:
        return None
    ends = np.flatnonzero(np.frombuffer(cells, np.uint8) == ord(","))
    if np.diff(ends, prepend=-1).max() > SAFE_LENGTH + 1 and not are_shortest(cells[:-1], values):
        return None
    if len(values) != len(lines) * width:
        return None
    return np.fromiter(values, np.float64, len(values)).reshape(-1, width)


def text_columns(lines: list[str], separator: str, width: int) -> list[list[str]] | None:
    """None unless every line has `width` cells, and no quotes."""
    text = separator.join(lines)
    if separator == " " or '"' in text or set(map(str.count, lines, repeat(separator))) != {width - 1}:
        return None
    cells = text.split(separator)
    return [cells[index::width] for index in range(width)]
