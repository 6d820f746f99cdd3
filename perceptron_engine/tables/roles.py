"""Which column is the label, which columns are no features, and which may be none."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from perceptron_engine.base.reasons import Refusal

from .cells import measure_in
from .headings import Heading, heading_kind, heading_kinds
from .leaks import giving_away
from .pixels import label_beside_pixels
from .records import count_every_row, may_be_records, mostly_differ
from .table import Column, Table, TableReason, listed

_SIGNS = {"1", "-1"}
_USUAL_PAIRS = (_SIGNS, {"0", "1"}, {"1", "2"})
_FEW_CLASSES = 10
_TYPED_BY_HAND = 20


def why_no_feature(column: Column, index: int) -> TableReason | None:
    """Why a column is surely no feature. Numbers are left out unasked only if their heading agrees."""
    if not column.measured:
        return TableReason.WORDS if column.filled.any() else TableReason.BLANK
    kind = heading_kind(column.heading)
    if kind is Heading.YEAR and column.numbers.min() > 1000 and column.numbers.max() < 3000:
        return TableReason.YEARS
    if kind is Heading.COUNTER and count_every_row(column.numbers):
        return TableReason.ROW_NUMBERS
    is_id = kind is Heading.ID or (column.heading == "" and index == 0 and mostly_differ(column.numbers))
    is_id = is_id and column.whole and column.numbers.min() >= 0
    is_flag = is_id and column.numbers.max() <= 1 and len(column.numbers) > 2  # Like has_id.
    return TableReason.ROW_NUMBERS if is_id and not is_flag else None


def doubtful_features(table: Table, label: int, features: Sequence[int]) -> dict[TableReason, list[int]]:
    """Columns of numbers that may be no features, by the question to ask. Some feature always remains."""
    leaks = giving_away(table, label, features)
    kinds = heading_kinds(table)
    records = [i for i in features if i not in leaks and _may_name_rows(table, i, kinds[i], len(features))]
    doubts = {TableReason.MAYBE_RECORDS: records, TableReason.MAYBE_THE_LABEL: leaks}
    return {why: columns for why, columns in doubts.items() if 0 < len(columns) < len(features)}


def _may_name_rows(table: Table, index: int, kind: Heading | None, features: int) -> bool:
    column = table.columns[index]
    if kind is Heading.PERSON and column.whole and np.ptp(column.numbers) > 1:
        return True
    if kind is Heading.COUNTER and column.whole and mostly_differ(column.numbers):
        return True
    if kind is Heading.SUBSCRIPT and count_every_row(column.numbers):
        return True
    if features <= 2 and table.rows <= _TYPED_BY_HAND and np.abs(column.numbers).max() < 100:
        return kind is Heading.DATE and may_be_records(table, index, True)  # Else points on a blackboard.
    return kind is not Heading.COORDINATE and may_be_records(table, index, kind is Heading.DATE)


def unreadable_features(table: Table, columns: Sequence[int]) -> list[Refusal]:
    """Questions about columns of words that may have been meant as numbers."""
    units, mixed = [], []
    for index in columns:
        column = table.columns[index]
        if column.numeric or not column.words:
            continue
        if all(map(measure_in, column.words)):
            units.append(index)
        elif len(column.numbers) >= max(1, column.filled.sum() / 5):
            mixed.append(index)
    return [
        table.question(why, "features", found, cells=listed(table.columns[found[0]].words, most=4))
        for why, found in ((TableReason.MIXED_UNITS, units), (TableReason.PARTLY_WORDS, mixed))
        if found
    ]


class _Values(IntEnum):
    """What a column repeats, from the most like a label to the least."""

    TWO = 0
    FEW = 1
    """A few words, or codes from 0 or 1."""
    AMOUNTS = 2


def label_candidates(table: Table, several: bool) -> list[int]:
    """The label alone if the evidence settles it. Else every column that could be it, the likeliest first."""
    kinds = heading_kinds(table)
    classes = {i: _classes(table, i) for i, kind in enumerate(kinds) if _may_be_label(table, i, kind)}
    last = max(classes, default=len(kinds) - 1)
    likely = [index for index in classes if _repeats(table, index, len(classes[index]))]
    others = [index for index in likely if index != last and kinds[index] is not Heading.COORDINATE]
    if table.label_parts:
        return [last, *(index for index in others if index not in table.label_parts)]
    if not others or kinds[last] is Heading.LABEL or (kinds[last] is Heading.LETTER and classes[last]):
        return [last]
    named = [index for index in others if kinds[index] in (Heading.LABEL, Heading.LETTER)]
    if not named:
        return _by_cells(table, classes, others, last in likely)
    contested = last in likely and len(classes[last]) == 2 and not table.columns[last].name[-1:].isdigit()
    # Where several classes will do, a column named like species outweighs another of two values.
    outweighs = several and kinds[named[0]] is Heading.LABEL and len(classes[named[0]]) > 2
    return [*named, last] if contested and not outweighs else named


def _by_cells(table: Table, classes: dict[int, set[str]], others: list[int], last_repeats: bool) -> list[int]:
    """The candidates where no heading names the label. `others` repeat a few values, and are not last."""
    first, last = min(classes), max(classes)
    values = {index: _values(table.columns[index], classes[index]) for index in (*others, last)}
    if last_repeats:
        is_amount = (
            table.columns[last].measured and len(classes[last]) > 3 and values[last] is _Values.AMOUNTS
        )
        outdone = is_amount and min(values.values()) < _Values.AMOUNTS
        if not outdone and not (first in others and _first_stands_out(table, classes)):
            return [last]
        others = [*others, last]
    elif 0 < len(classes[last]) <= _FEW_CLASSES and not (classes[last] == {"0"} and len(classes) > 4):
        others = [*others, last]  # It is too short to repeat, and is no blank pixel.
    elif others[0] == first and not table.has_header:
        return [first]
    if (beside_pixels := label_beside_pixels(table, first, last)) in others:
        return [beside_pixels]
    if others[0] == first and values[first] < _Values.AMOUNTS:
        return others
    return sorted(others, key=lambda index: (values[index], index != last))


def _may_be_label(table: Table, index: int, kind: Heading | None) -> bool:
    column = table.columns[index]
    if kind is Heading.ID and column.numeric and not mostly_differ(column.numbers):
        return True  # Like class_id.
    is_usable = why_no_feature(column, index) in (None, TableReason.WORDS)
    return kind is Heading.LABEL or (kind is not Heading.REMARK and is_usable)


def _classes(table: Table, index: int) -> set[str]:
    """A column's classes. Empty unless it holds words or whole numbers, few enough for a label."""
    try:
        return set(table.labels(index)) if table.columns[index].whole else set()
    except Refusal:
        return set()


def _values(column: Column, classes: set[str]) -> _Values:
    if len(classes) == 2:
        return _Values.TWO
    are_codes = classes & {"0", "1"} and classes <= set(map(str, range(-1, len(classes) + 2)))
    are_few = are_codes if column.measured else len(classes) <= _FEW_CLASSES
    return _Values.FEW if are_few else _Values.AMOUNTS


def _repeats(table: Table, index: int, classes: int) -> bool:
    if classes < 2:
        return False
    column = table.columns[index]
    few_last_words = index == len(table.columns) - 1 and not column.numeric and classes <= _FEW_CLASSES
    filled = int(column.filled.sum())
    return filled > table.rows / 2 and (classes <= max(2, filled / 2) or few_last_words)


def _first_stands_out(table: Table, classes: dict[int, set[str]]) -> bool:
    """Whether the first column looks more like a label than the last, where both repeat a few values."""
    first, *middle, last = classes.values()
    if last == _SIGNS or first <= last or not table.columns[max(classes)].measured:
        return False
    like_pixels = len(middle) > 1 and all(values and values <= last for values in middle)
    unnamed_words = not table.has_header and not table.columns[min(classes)].numeric
    return like_pixels or unnamed_words or first == _SIGNS or last not in _USUAL_PAIRS
