"""A table that has been read, before any column is chosen, and why one cannot be used."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Floats, Mask

from .cells import number_spelling, word_key

MAX_LABELS = 100
MAX_MEGABYTES = 500
PREVIEW_ROWS = 30
_MOST_NAMED = 30
Row = tuple[int, list[str]]
"""A line number from 1, and the texts of the cells."""


class TableReason(Reason):
    MISSING = "{name} does not exist."
    FOLDER = "{name} is a folder, not a file."
    UNREADABLE = "{name} cannot be read. Check that you may open it and that no other program has locked it."
    TOO_LARGE = "{name} is larger than {megabytes} MB, the limit for a table."
    EMPTY = "{name} is empty."
    BINARY = "{name} is not a table. Save it as CSV or xlsx."
    DAMAGED_WORKBOOK = "{name} is a damaged workbook. Open it in a spreadsheet program and save it again."
    LOCKED_WORKBOOK = "{name} has a password or is damaged. Save it again without a password, or as CSV."
    OTHER_WORKBOOK = "{name} is an archive, but no workbook. Unpack it, or save the table as xlsx or CSV."
    LARGE_WORKBOOK = "{name} unpacks to more than {megabytes} MB, the limit. Save the table as CSV."
    LARGE_SHEET = (
        "{name}: sheet “{sheet}” reaches row {row:,} and column {column:,}, which is too large to load. "
        "Delete any stray cells far from the table, or copy the table to a new sheet."
    )
    UNCALCULATED = "{name}: formulas in “{sheet}” have no results from row {line}. Open and save it again."
    NO_SHEET = "{name} has no sheet “{sheet}”. Its sheets are: {sheets}."
    NO_SHEETS = "{name} is not a workbook, so it has no sheet “{sheet}”."
    ARFF_HEADER = "{name}: line {line} should be @attribute with a name and a type, or @data after those."
    ARFF_TYPE = "{name}: line {line} has the type “{kind}”. Use numeric, string, date or a list of values."
    ARFF_WEIGHT = "{name}: line {line} gives its row a weight. Remove the weights: rows count equally."
    UNKNOWN_ENCODING = "“{encoding}” is not a known text encoding."
    WRONG_ENCODING = "{name} is not {encoding} text throughout. Save it as UTF-8."
    BAD_SEPARATOR = "“{separator}” cannot separate cells. Use one character, such as a comma."
    LONG_LINE = "{name}: line {line} is too long to be a row of a table."
    OPEN_QUOTE = "{name}: a quotation mark on line {line} is not closed."
    TOO_MANY = (
        "{name} is past the limits: {points:,} rows, {features:,} features and {values:,} values in all."
    )
    NO_ROWS = "{name} has no rows of numbers. Each row needs at least one number and a label."
    UNEVEN = (
        "{name}: line {line} has {found} cells where {expected} were expected. "
        "Check the separator, and put quotation marks around cells that contain it."
    )
    BAD_DECIMAL = "The decimal mark is a point or a comma."
    BAD_PAIRS = "{name}: line {line} should be a label and then pairs like 3:0.5, as in a LIBSVM file."
    NO_COLUMN = "{name} has no column “{column}”. Its columns are: {columns}."
    SAME_NAME = "{name} has several columns called “{column}”. Give the column's number."
    COLUMN_TWICE = "{name}: column “{column}” is chosen twice. It can be one feature or the label."
    NOT_NUMERIC = "{name}: column “{column}” does not hold numbers, so it cannot be a feature."
    NOT_ONE_HOT = "{name}: columns “{column}” are not one 0/1 column for each class. Choose another label."
    NO_FEATURES = "{name} needs a column of numbers as a feature, besides the label “{column}”."
    MANY_CLASSES = "{name}: column “{column}” has over {most} different values. Choose another label."
    EMPTY_LABEL = "{name}: the label column “{column}” is empty."
    ONE_CLASS = "{name}: column “{column}” has only the class “{label}”. Add rows, or choose another label."
    CHOOSE_CLASSES = (
        "{name}: the label column “{column}” has {count} classes: {classes}. "
        "Choose the positive class, or another column."
    )
    NO_CLASS = "{name}: column “{column}” has no class “{label}”. Its classes are: {classes}."
    BOTH_SIDES = "{name}: the class “{label}” cannot be both positive and negative."
    ONE_SIDE = "{name}: choose at least one positive and one negative class from: {classes}."
    CLASSES_AND_SIDES = "Either list the classes, or name the positive and negative ones, but not both."
    FEW_CLASSES = "{name}: choose at least two classes from: {classes}."
    OVER_TEN_CLASSES = (
        "{name}: {count} classes are more than the 10 that can be trained together. "
        "Choose up to 10 of them, or set some against the others as two classes."
    )
    CLASS_LEFT_OUT = "{name}: every row of class “{label}” lacks a chosen number, the first on line {line}."

    # Questions
    WHICH_ENCODING = "{name} may be {encoding} text, but has too few words to tell. Choose its encoding."
    AMBIGUOUS_NUMBER = "{name}: “{text}” on line {line} is {whole} or {decimal}. Choose the decimal mark."
    WHICH_HEADER = "{name}: line {line} could be a header or a point. Choose whether there is a header."
    WHICH_LABEL = "{name}: the label could be any of the columns {columns}. Choose the label."
    REPEATED_LABEL = "{name} has several columns called “{column}”. Choose the label, or stack the tables."
    FIRST_TEN_CLASSES = (
        "{name}: the label column “{column}” has {count} classes, and 10 can be trained together. "
        "The first 10 are ticked. Tick others, make two classes of them, or choose another label."
    )
    STRAY_CLASS = "{name}: only line {line} has the class “{label}”. Correct it, or choose the classes."
    MAYBE_RECORDS = "{name}: {columns} may only number the rows, or date them. Choose the features."
    MAYBE_THE_LABEL = "{name}: the label seems to be given away by {columns}. Choose the features."
    MIXED_UNITS = "{name}: units are mixed in {columns}: {cells}. Use one unit, or choose other features."
    PARTLY_WORDS = "{name}: numbers are mixed with words in {columns}: {cells}. Choose the features."

    # Why a column is no feature
    ROW_NUMBERS = "Column “{column}” is not used: it numbers the rows."
    PART_OF_LABEL = "Column “{column}” is not used: it marks one of the classes."
    YEARS = "Column “{column}” is not used: it holds years."
    WORDS = "Column “{column}” is not used: it holds words or categories."
    BLANK = "Column “{column}” is not used: it is empty."


def listed(names: Iterable[str], most: int = 20) -> str:
    """Names for a message, cut short where they are long or many."""
    shown = [name if len(name) <= 40 else name[:40] + "…" for name in names]
    if len(shown) > most:
        shown = [*shown[:most], "…"]
    return ", ".join(shown)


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


def named_column(table: Table, wanted: str, option: str) -> int:
    """The index of a column given by its name, or else by its number from 1."""
    names = [column.name for column in table.columns]
    key = word_key(wanted)
    matches = [index for index, name in enumerate(names) if name == wanted.strip()]
    matches = matches or [index for index, name in enumerate(names) if word_key(name) == key]
    if len(matches) > 1:
        raise Refusal(TableReason.SAME_NAME, option, name=table.name, column=wanted)
    if matches:
        return matches[0]
    if key.isdecimal() and len(key) < 9 and 1 <= int(key) <= len(names):
        return int(key) - 1
    raise Refusal(TableReason.NO_COLUMN, option, name=table.name, column=wanted, columns=listed(names))


def named_columns(table: Table, wanted: str, option: str) -> range:
    """One column, or else a range like 3-32 or length-mass, in the order of the table."""
    try:
        index = named_column(table, wanted, option)
    except Refusal as refusal:
        for dash in re.finditer("[-–]", wanted) if refusal.reason is TableReason.NO_COLUMN else ():
            with suppress(Refusal):
                ends = [
                    named_column(table, end, option) for end in (wanted[: dash.start()], wanted[dash.end() :])
                ]
                return range(min(ends), max(ends) + 1)
        raise
    return range(index, index + 1)
