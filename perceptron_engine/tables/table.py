"""A table that has been read, before any column is chosen."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..dataset import Floats, Mask
from ..reasons import Refusal
from .cells import class_key, number_spelling
from .reasons import TableReason

MAX_CLASSES = 100
MAX_MEGABYTES = 500


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    """The header's text, or else the column's number from 1."""
    numeric: bool
    row_number: bool
    values: Floats = field(repr=False)
    """NaN where the cell holds no number."""
    words: tuple[str, ...] = field(repr=False)
    """The different words in the column. The list ends once there are too many for a label."""
    codes: NDArray[np.uint8] = field(repr=False)
    """Each cell's place in `words`, from 1, or 0 where it holds no word."""
    ambiguous: tuple[int, str] | None = field(repr=False)
    """The line and digits of the first number that can be read in two ways."""
    nominal: bool = False
    """The source declares that the cells are names, even if they look like numbers."""

    @property
    def measured(self) -> bool:
        """Whether it is a feature by default."""
        return self.numeric and not self.row_number and not self.nominal

    @property
    def filled(self) -> Mask:
        return ~np.isnan(self.values) | (self.codes > 0)

    def rows_of(self, label: str) -> Mask:
        """Which rows hold this class, in any spelling."""
        key = class_key(label)
        for code, word in enumerate(self.words, 1):
            if class_key(word) == key:
                return np.asarray(self.codes == code)
        try:
            return np.asarray(self.values == float(key))
        except ValueError:
            return np.zeros(len(self.values), np.bool_)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    encoding: str
    """Empty where the source was not a text file."""
    separator: str
    has_header: bool
    columns: tuple[Column, ...]
    preview: tuple[tuple[str, ...], ...] = field(repr=False)
    """The first rows below the header, with one text for each column."""
    lines: NDArray[np.int64] = field(repr=False)
    """The line of the source on which each row starts."""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    """All the sheets of a workbook. Empty for any other source."""

    @property
    def rows(self) -> int:
        return len(self.lines)

    def classes(self, column: int) -> dict[str, int]:
        """How many rows each class has, in order of first appearance. Numbers are spelt plainly."""
        cells = self.columns[column]
        # The first rows rule out most columns of measurements without a full sort.
        for values in (cells.values[:2000], cells.values):
            numbers = np.unique(values[~np.isnan(values)])
            if len(numbers) + len(cells.words) > MAX_CLASSES:
                raise Refusal(
                    TableReason.MANY_CLASSES, "label", name=self.name, column=cells.name, most=MAX_CLASSES
                )
        found = []
        for label in [*map(number_spelling, numbers.tolist()), *cells.words]:
            rows = cells.rows_of(label)
            found.append((int(rows.argmax()), label, int(np.count_nonzero(rows))))
        return {label: count for _, label, count in sorted(found) if count}
