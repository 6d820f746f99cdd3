"""Gathers cells into columns of compact arrays. Plain lines go a block at a time, which is far quicker."""

import math
import re
import struct
from array import array
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from typing import NamedTuple

import msgspec
import numpy as np

from perceptron_engine.base.numerals import exact
from perceptron_engine.data.dataset import Floats, Mask

from .cells import ambiguous_digits, is_missing, number_in, tidy, word_key
from .table import MAX_LABELS, Column

_PLACEHOLDERS = {"-", "--", ".", "none", "missing", "unknown"}
_SAFE_LENGTH = 15
"""A float keeps every decimal of so many digits."""
_UNDERFLOW = re.compile(r"e-\d{3}")


class ColumnBuilder:
    def __init__(
        self, heading: str | None, mark: str = ".", doubtful: str = "", unit: str = "", nominal: bool = False
    ) -> None:
        """`mark` is the decimal mark. `doubtful` is a mark that is only presumed to group thousands."""
        self.heading, self._nominal = heading, nominal
        self._mark, self._doubtful, self._unit = mark, doubtful, unit
        self._values = array("d")
        self._codes = bytearray()
        self._printed_digits = bytearray()
        """For a float printed in full, the number of digits. Otherwise 0."""
        self._fractions: dict[int, Fraction] = {}
        self._code_of: dict[str, int] = {}
        self._words: list[str] = []
        self._ambiguous: tuple[int, str] | None = None

    def extend(self, cells: list[str], lines: Sequence[int]) -> None:
        if self._unit:
            cells = [cell.rstrip().removesuffix(self._unit) for cell in cells]
        try:
            self._extend_plain(cells)
        except (ValueError, ArithmeticError):
            self._extend_mixed(cells, lines)

    @property
    def takes_plain_numbers(self) -> bool:
        return self._mark == "." and not self._unit

    def extend_numbers(self, values: Floats) -> None:
        """Numbers that were written as the shortest decimals of these floats."""
        self._values.frombytes(values.tobytes())
        self._codes += bytes(len(values))
        self._printed_digits += bytes(len(values))

    def _extend_plain(self, cells: list[str]) -> None:
        """Reads the cells with `float`, which is quick. Raises ValueError unless that is exact for all."""
        text = "\0".join(cells).lower()
        if "_" in text or (self._mark == "," and "." in text) or _UNDERFLOW.search(text):
            raise ValueError
        if self._mark == "," or "−" in text:
            cells = [cell.replace(self._mark, ".").replace("−", "-") for cell in cells]
        values, digits = list(map(float, cells)), bytes(len(cells))
        if max(map(len, cells), default=0) > _SAFE_LENGTH:
            digits = _digits_of_all(cells, values)
        self._values.fromlist(values)
        self._codes += bytes(len(cells))
        self._printed_digits += digits

    def _extend_mixed(self, cells: list[str], lines: Sequence[int]) -> None:
        values, codes, digits, fractions = {}, {}, {}, {}
        for cell in dict.fromkeys(cells):
            number = number_in(cell, self._mark)
            values[cell], digits[cell], codes[cell] = math.nan, 0, 0
            if number is None:
                codes[cell] = self._code(cell)
            elif math.isfinite(value := float(number)) and (value or not number):
                values[cell] = value
                printed = _digits_printed(str(number), value) if isinstance(number, Decimal) else None
                digits[cell] = printed or 0
                if printed is None and Fraction(number) != exact(value):
                    fractions[cell] = Fraction(number)
                if self._doubtful and not self._ambiguous and self._doubtful in ambiguous_digits(cell):
                    self._ambiguous = lines[cells.index(cell)], ambiguous_digits(cell)
        if fractions:
            rows = enumerate(cells, len(self._values))
            self._fractions |= {row: fractions[cell] for row, cell in rows if cell in fractions}
        self._values.fromlist(list(map(values.__getitem__, cells)))
        self._codes += bytes(map(codes.__getitem__, cells))
        self._printed_digits += bytes(map(digits.__getitem__, cells))

    def _code(self, cell: str) -> int:
        if cell.strip() in ("", "?") or (is_missing(cell) and not self._nominal):
            return 0
        if len(self._words) > MAX_LABELS:
            return len(self._words)
        key = word_key(tidy(cell))
        if key not in self._code_of:
            self._words.append(tidy(cell))
            self._code_of[key] = len(self._words)
        return self._code_of[key]

    def numbered_rows(self) -> Mask:
        return np.isfinite(np.frombuffer(self._values))

    def _keep_numbers_apart(self) -> None:
        """Where different decimals were written for one float, each keeps its own value."""
        values, digits = np.frombuffer(self._values), np.frombuffer(self._printed_digits, np.uint8)
        for count in np.unique(digits[digits > 0]).tolist():
            printed = digits == count
            for row in np.flatnonzero(printed & np.isin(values, values[~printed])).tolist():
                written = Fraction(f"{values[row]:.{count - 1}e}")
                if written != exact(values[row]):
                    self._fractions[row] = written

    def finish(self, number: int, points: Mask) -> Column:
        """Words outside `points` are notes, not classes."""
        values, codes = np.frombuffer(self._values), np.frombuffer(self._codes, np.uint8)
        values[np.isinf(values)] = np.nan
        self._keep_numbers_apart()
        codes[~points] = 0
        self._printed_digits = bytearray()
        counts = np.bincount(codes, minlength=len(self._words) + 1)
        words = sum(counts[code] for key, code in self._code_of.items() if key not in _PLACEHOLDERS)
        numeric = bool(np.isfinite(values).sum() >= max(words, 1))
        values.flags.writeable = codes.flags.writeable = False
        measured, fractions, names = numeric and not self._nominal, self._fractions, tuple(self._words)
        name, heading = self.heading or str(number), self.heading
        return Column(name, heading, numeric, measured, values, fractions, names, codes, self._ambiguous)


def _digits_of_all(cells: list[str], values: list[float]) -> bytes:
    """Whole chunks are compared where Python or NumPy wrote them, which is far quicker."""
    if cells[0] == f"{values[0]:.18e}" and ("%.18e" * len(values)) % tuple(values) == "".join(cells):
        return bytes([19]) * len(cells)
    if msgspec.json.encode(values)[1:-1].decode() == ",".join(cells) or list(map(repr, values)) == cells:
        return bytes(len(cells))
    digits = [count for count in map(_digits_printed, cells, values) if count is not None]
    if len(digits) < len(cells):
        raise ValueError
    return bytes(digits)


def _digits_printed(text: str, value: float) -> int | None:
    """To how many digits the text prints the float, or 0 for its shortest decimal. None if neither."""
    if len(text) <= _SAFE_LENGTH and not 0 < abs(value) < 1e-300:
        return 0
    if text == (shortest := repr(value)) or not math.isfinite(value):
        return 0
    written = Decimal(text)
    if written == Decimal(shortest):
        return 0
    digits = len(written.as_tuple().digits)
    rounds_to_it = _SAFE_LENGTH < digits < 256 and written == Decimal(f"{value:.{digits - 1}e}")
    return digits if rounds_to_it else None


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
        if np.diff(gaps, prepend=-1, append=len(text)).max() > _SAFE_LENGTH + 1:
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
        is_exact = msgspec.json.encode(values) == listed and np.abs(numbers).max() < 10**_SAFE_LENGTH
    return numbers.reshape(-1, width) if is_exact else None


def _has_long_cell(listed: bytes) -> bool:
    runs, length = np.frombuffer(listed, np.uint8)[1:-1] != ord(","), 1
    while length <= _SAFE_LENGTH:  # Each pass marks where twice as many letters follow without a comma.
        more = min(length, _SAFE_LENGTH + 1 - length)
        runs, length = runs[:-more] & runs[more:], length + more
    return bool(runs.any())


def text_columns(lines: list[str], separator: str, width: int) -> list[list[str]] | None:
    """None unless every line has `width` cells, and no quotes."""
    text = separator.join(lines)
    if separator == " " or '"' in text or set(map(str.count, lines, repeat(separator))) != {width - 1}:
        return None
    cells = text.split(separator)
    return [cells[index::width] for index in range(width)]
