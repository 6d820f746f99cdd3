"""Gathers one column's cells, a chunk at a time, into compact arrays."""

import math
import re
from array import array
from collections.abc import Sequence

import numpy as np

from ..dataset import Floats, Mask
from .cells import DecimalMark, ambiguous_digits, is_missing, number_in, tidy, unguarded, word_key
from .table import MAX_CLASSES, Column

_IDENTIFIER = re.compile(r"(?i:(.*[ _.-])?id|.*(编号|序号|学号|行号)|unnamed: ?0|rownames?)|.*[a-z](Id|ID)")
_MAYBE_COUNTER = re.compile(
    r"#|№|n[or°º]?\.?|s/n|s\.? ?no\.?|i|idx|index|num(ber)?|obs|"
    r"(row|sample|point|case|serial)([ _]?(no\.?|number|#))?|样本|样本号|索引",
    re.IGNORECASE,
)
_PLACEHOLDERS = {"-", "--", ".", "none", "missing", "unknown"}


class ColumnBuilder:
    def __init__(self, mark: DecimalMark, unit: str, nominal: bool = False) -> None:
        self._nominal = nominal
        self._mark = mark
        self._unit = unit
        self._values = array("d")
        self._codes = bytearray()
        self._code_of: dict[str, int] = {}
        self._words: list[str] = []
        self._ambiguous: tuple[int, str] | None = None

    def extend(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        if self._unit:
            cells = [cell.rstrip().removesuffix(self._unit) for cell in cells]
        try:
            self._values += array("d", self._plain_numbers(cells))
            self._codes += bytes(len(cells))
        except ValueError:
            self._extend_mixed(cells, lines)

    def _plain_numbers(self, cells: Sequence[str]) -> list[float]:
        """The quick way, which raises ValueError unless `float` reads every cell as `number_in` does."""
        joined = "\0".join(cells)
        commas = self._mark is DecimalMark.COMMA
        if "_" in joined or (commas and "." in joined) or joined.count("\0") >= len(cells):
            raise ValueError
        if commas or "−" in joined:
            cells = (joined.replace(",", ".") if commas else joined).replace("−", "-").split("\0")
        return list(map(float, cells))

    def _extend_mixed(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        values, codes = {}, {}
        for cell in dict.fromkeys(cells):
            value = number_in(cell, self._mark)
            values[cell] = math.nan if value is None else value
            codes[cell] = self._code(cell) if value is None else 0
            doubtful = value is not None and self._mark is DecimalMark.UNKNOWN and not self._ambiguous
            if doubtful and (digits := ambiguous_digits(cell)):
                self._ambiguous = lines[cells.index(cell)], digits
        self._values.fromlist(list(map(values.__getitem__, cells)))
        self._codes += bytes(map(codes.__getitem__, cells))

    def _code(self, cell: str) -> int:
        if is_missing(cell):
            return 0
        if len(self._words) > MAX_CLASSES:
            return len(self._words)
        cell = unguarded(cell)
        key = word_key(cell)
        if key not in self._code_of:
            self._words.append(tidy(cell))
            self._code_of[key] = len(self._words)
        return self._code_of[key]

    def numbered_rows(self) -> Mask:
        return np.isfinite(np.frombuffer(self._values))

    def finish(self, heading: str | None, number: int, points: Mask) -> Column:
        """`heading` is None without a header. Words outside `points` are notes, not classes."""
        values, codes = np.frombuffer(self._values), np.frombuffer(self._codes, np.uint8)
        values[np.isinf(values)] = np.nan
        codes[~points] = 0
        counts = np.bincount(codes, minlength=len(self._words) + 1)
        words = sum(counts[code] for key, code in self._code_of.items() if key not in _PLACEHOLDERS)
        numbers = values[~np.isnan(values)]
        numeric = bool(len(numbers) >= max(words, 1))
        row_number = numeric and heading is not None and _numbers_rows(heading, number, numbers)
        values.flags.writeable = codes.flags.writeable = False
        name = unguarded(heading or "") or str(number)
        return Column(
            name, numeric, row_number, values, tuple(self._words), codes, self._ambiguous, self._nominal
        )


def _numbers_rows(heading: str, number: int, values: Floats) -> bool:
    identifies = bool(_IDENTIFIER.fullmatch(heading)) or (not heading and number == 1)
    if not (identifies or not heading or _MAYBE_COUNTER.fullmatch(heading)):
        return False
    if (values != np.floor(values)).any() or values.min() < 0:
        return False
    if identifies:
        # Rows get shuffled, filtered and now and then repeated; a column of classes repeats far more.
        return len(np.unique(values)) > len(values) / 2
    return bool(values.min() <= 1 and (np.diff(np.sort(values)) == 1).all())
