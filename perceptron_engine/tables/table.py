"""A table that has been read, before any column is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Floats, Mask

from .cells import number_spelling
from .reasons import TableReason, listed

MAX_LABELS = 100
MAX_MEGABYTES = 500
_MOST_NAMED = 30

Row = tuple[int, list[str]]
"""A line number from 1, and the texts of the cells."""


@dataclass(frozen=True)
class ReadOptions:
    """None means detect. The separator " " stands for any run of white space."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    """The decimal mark, "." or ",", in numbers like 1,234 and 1.234."""
    header: bool | None = None
    """Whether the table has a row of column names."""


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    """The header's text, or else the column's number from 1."""
    heading: str | None
    """None where the table has no header."""
    numeric: bool
    measured: bool
    """Numeric, and not declared by the source to hold names."""
    values: Floats = field(repr=False)
    """NaN where the cell holds no number."""
    fractions: dict[int, Fraction] = field(repr=False)
    """By row, the numbers that are not the shortest decimal of their float."""
    words: tuple[str, ...] = field(repr=False)
    """The different words in the column. The list ends once there are too many for a label."""
    codes: NDArray[np.uint8] = field(repr=False)
    """Each cell's place in `words`, from 1, or 0 where it holds no word."""
    ambiguous: tuple[int, str] | None = field(repr=False)
    """The line and digits of the first number that can be read in two ways."""

    @property
    def filled(self) -> Mask:
        return ~np.isnan(self.values) | (self.codes > 0)

    @property
    def numbers(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @property
    def whole(self) -> bool:
        """The first rows settle most columns of measurements."""
        return not any((np.floor(part) < part).any() for part in (self.values[:100], self.values))

    def rows_of(self, label: str) -> Mask:
        """Which rows hold one of the classes that `Table.classes` lists."""
        if label in self.words:
            return np.asarray(self.codes == self.words.index(label) + 1)
        return np.asarray(self.values == float(label))


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    has_header: bool
    columns: tuple[Column, ...]
    preview: tuple[tuple[str, ...], ...] = field(repr=False)
    """The first rows below the header, with one text for each column."""
    lines: NDArray[np.int64] = field(repr=False)
    """The line of the source on which each row starts."""
    encoding: str = ""
    """Empty where the source was not a text file."""
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    """All the sheets of a workbook. Empty for any other source."""
    questions: tuple[Refusal, ...] = ()
    """What was in doubt while reading. `suggest` passes them on."""
    ignored: tuple[int, ...] = field(default=(), repr=False)
    """The lines that were taken for titles or comments."""
    label_parts: tuple[int, ...] = ()
    """The 0/1 columns, one for each class, from which the last column was joined."""

    @property
    def rows(self) -> int:
        return len(self.lines)

    def refusal(self, reason: TableReason, option: str, column: int, **details: object) -> Refusal:
        return Refusal(reason, option, name=self.name, column=self.columns[column].name, **details)

    def question(
        self, reason: TableReason, option: str, columns: Sequence[int], **details: object
    ) -> Refusal:
        """Names all the columns, with neighbours as ranges if there are many."""
        runs: list[list[str]] = []
        for index in sorted(columns):
            if index - 1 not in columns:
                runs.append([])
            runs[-1].append(f"“{listed([self.columns[index].name])}”")
        longest = _MOST_NAMED if len(columns) <= _MOST_NAMED else 2
        names = [f"{run[0]}–{run[-1]}" if len(run) > longest else ", ".join(run) for run in runs]
        shown = names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], "…"]
        return Refusal(reason, option, name=self.name, columns=", ".join(shown), **details)

    def labels(self, column: int) -> list[str]:
        """The different values in a column, if they are few enough for a label. Numbers are spelt plainly."""
        cells = self.columns[column]
        # The first rows rule out most columns of measurements without a full sort.
        for values in (cells.values[:2000], cells.values):
            numbers = np.unique(values[~np.isnan(values)])
            if len(numbers) + len(cells.words) > MAX_LABELS:
                raise self.refusal(TableReason.MANY_CLASSES, "label", column, most=MAX_LABELS)
        words = [word for word in cells.words if cells.rows_of(word).any()]
        return [*map(number_spelling, numbers.tolist()), *words]

    def classes(self, column: int) -> dict[str, int]:
        """How many rows each class has, in order of first appearance."""
        found = []
        for label in self.labels(column):
            rows = self.columns[column].rows_of(label)
            found.append((int(rows.argmax()), label, int(np.count_nonzero(rows))))
        return {label: count for _, label, count in sorted(found)}
