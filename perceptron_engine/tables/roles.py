"""What a column is for: the label, a feature or neither."""

import re

import numpy as np

from perceptron_engine.base.reasons import Refusal

from .cells import measure_in, word_key
from .layout import LABEL_NAMES
from .pictures import label_beside_pixels
from .reasons import TableReason, listed
from .table import Column, Table

_SIGNS = {"1", "-1"}
_USUAL_PAIRS = (_SIGNS, {"0", "1"}, {"1", "2"})
_FEW_CLASSES = 10
_IDENTIFIER = re.compile(r"(?i:(.*[ _.-])?id|.*(编号|序号|学号|行号)|unnamed: ?0|rownames?)|.*[a-z](Id|ID)")
_COUNTER = re.compile(
    r"(?i)|#|№|n[or°º]\.?|s/n|s\.? ?no\.?|idx|index|num(ber)?|obs|样本|样本号|索引|"
    r"(row|sample|example|point|case|serial|record)([ _]?(no\.?|number|#))?"
)
_YEAR = re.compile(r"(?i)year|yr|年|年份|年度")
_REMARKS = re.compile(r"(remark|note|comment)s?|备注|说明")
_COORDINATE = re.compile(r"(?i)x|x_?\d+|x[₀-₉]+")


def why_no_feature(column: Column, index: int) -> TableReason | None:
    """Why a column is not used as a feature, or None if it is used."""
    heading = column.heading
    if not column.measured:
        return TableReason.WORDS if column.filled.any() else TableReason.BLANK
    if heading is None:
        return None
    identifies = _IDENTIFIER.fullmatch(heading) or (not heading and index == 0)
    if (identifies and _tells_rows_apart(column)) or (_COUNTER.fullmatch(heading) and _counts_rows(column)):
        return TableReason.ROW_NUMBERS
    if _YEAR.fullmatch(heading) and column.numbers.min() > 1000 and column.numbers.max() < 3000:
        return TableReason.YEARS
    return None


def feature_question(table: Table, index: int) -> Refusal | None:
    """Whether the column is wrongly a feature, or wrongly none."""
    column = table.columns[index]
    if column.measured and not why_no_feature(column, index) and _may_number_rows(table, index):
        return table.refusal(TableReason.MAYBE_ROW_NUMBERS, "features", index)
    if column.numeric or not column.words:
        return None
    if all(map(measure_in, column.words)):
        return table.refusal(TableReason.MIXED_UNITS, "features", index, cells=listed(column.words, most=4))
    if len(column.numbers) >= max(1, column.filled.sum() / 5):
        return table.refusal(TableReason.PARTLY_WORDS, "features", index, word=listed(column.words[:1]))
    return None


def _tells_rows_apart(column: Column) -> bool:
    """Whether a column looks like row numbers, which may be shuffled, filtered or now and then repeated."""
    numbers = column.numbers
    return column.whole and numbers.min() >= 0 and len(np.unique(numbers)) > len(numbers) / 2


def _counts_rows(column: Column) -> bool:
    return column.whole and column.numbers.min() in (0, 1) and all(np.diff(np.sort(column.numbers)) == 1)


def _like_serial_numbers(column: Column) -> bool:
    """Whether the numbers look like IDs: all different, equally long, and either long or in order."""
    numbers = column.numbers
    same_length = len(str(int(numbers.min()))) == len(str(int(numbers.max())))
    long_or_rising = numbers.min() >= 1_000_000 or all(np.diff(numbers) > 0)
    return same_length and long_or_rising and len(np.unique(numbers)) == len(numbers) >= 4


def _may_number_rows(table: Table, index: int) -> bool:
    column = table.columns[index]
    heading = word_key(column.heading or "")
    if heading and (_COUNTER.fullmatch(heading) or heading.endswith(("number", "code", "号"))):
        return _tells_rows_apart(column)
    if index or len(table.columns) < 3 or _COORDINATE.fullmatch(heading):
        return False
    if column.numbers.min() >= 10_000 and (not heading or _like_serial_numbers(column)):
        return _tells_rows_apart(column)
    counts_up = column.whole and all(np.diff(column.numbers) == 1)
    return (table.rows >= 4 or heading in ("n", "i", "k")) and (counts_up or _counts_rows(column))


def label_and_rival(table: Table) -> tuple[int, int | None]:
    """The label, and another column if that could as well be it."""
    label, rival = _likeliest_labels(table)
    if rival is None:
        return label, None
    usable = [
        i
        for i, column in enumerate(table.columns)
        if why_no_feature(column, i) is not TableReason.ROW_NUMBERS
    ]
    settled = label_beside_pixels(table, usable[0], usable[-1]) if usable else None
    return (settled, None) if settled is not None and settled in (label, rival) else (label, rival)


def _likeliest_labels(table: Table) -> tuple[int, int | None]:
    """The evidence is a name, else the last place, else that no other column repeats a few values."""
    names = [word_key(column.heading or "") for column in table.columns]
    # After x, y is a coordinate, and so is d after c.
    label_names = LABEL_NAMES | {letter for letter, before in ("yx", "dc") if before not in names}
    classes = {}
    for index, column in enumerate(table.columns):
        usable = why_no_feature(column, index) in (None, TableReason.WORDS)
        if names[index] in label_names or (usable and not _REMARKS.fullmatch(names[index])):
            classes[index] = _classes(table, index)
    first, last = min(classes, default=0), max(classes, default=len(names) - 1)
    likely = [index for index in classes if _repeats(table, index, len(classes[index]))]
    others = [index for index in likely if index != last and not _COORDINATE.fullmatch(names[index])]
    if not others or names[last] in LABEL_NAMES or (names[last] in label_names and classes[last]):
        return last, None
    if named := [index for index in others if names[index] in label_names]:
        contested = last in likely and len(classes[last]) == 2 and not names[last][-1:].isdigit()
        return named[0], last if contested else next(iter(named[1:]), None)
    if last in likely:
        return (first, last) if first in others and _first_stands_out(table, classes) else (last, None)
    blank_pixel = classes[last] == {"0"} and len(classes) > 4
    if 0 < len(classes[last]) <= _FEW_CLASSES and not blank_pixel:
        return others[0], last
    alone = len(others) == 1 or (others[0] == first and not table.has_header)
    return others[0], None if alone else others[1]


def _classes(table: Table, index: int) -> set[str]:
    """A column's classes. Empty unless it holds words or whole numbers, few enough for a label."""
    try:
        return set(table.labels(index)) if table.columns[index].whole else set()
    except Refusal:
        return set()


def _repeats(table: Table, index: int, classes: int) -> bool:
    column = table.columns[index]
    few_last_words = index == len(table.columns) - 1 and not column.numeric and classes <= _FEW_CLASSES
    filled = int(column.filled.sum())
    return classes > 1 and filled > table.rows / 2 and (classes <= max(2, filled / 2) or few_last_words)


def _first_stands_out(table: Table, classes: dict[int, set[str]]) -> bool:
    """Whether the first column looks more like a label than the last, where both repeat a few values."""
    first, *middle, last = classes.values()
    if last == _SIGNS or first <= last or not table.columns[max(classes)].measured:
        return False
    like_pixels = len(middle) > 1 and all(values and values <= last for values in middle)
    unnamed_words = not table.has_header and not table.columns[min(classes)].numeric
    return like_pixels or unnamed_words or first == _SIGNS or last not in _USUAL_PAIRS
