"""Lines of nothing but short plain numbers, which NumPy reads many times quicker than cell by cell."""

from typing import NamedTuple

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
