"""What a column is for: the label, a feature or neither."""

from collections.abc import Sequence

from perceptron_engine.base.reasons import Refusal

from .cells import Heading, heading_kind, measure_in, word_key
from .patterns import (
    are_years,
    count_every_row,
    giving_away,
    label_beside_pixels,
    may_be_records,
    mostly_differ,
)
from .table import Column, Table, TableReason, listed

_SIGNS = {"1", "-1"}
_USUAL_PAIRS = (_SIGNS, {"0", "1"}, {"1", "2"})
_FEW_CLASSES = 10


def why_no_feature(column: Column, index: int) -> TableReason | None:
    """Why a column is surely no feature. Numbers are left out unasked only if their heading agrees."""
    if not column.measured:
        return TableReason.WORDS if column.filled.any() else TableReason.BLANK
    kind = heading_kind(column.heading)
    if kind is Heading.YEAR and are_years(column.numbers):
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
    records = [index for index in features if index not in leaks and _may_name_rows(table, index)]
    doubts = {TableReason.MAYBE_RECORDS: records, TableReason.MAYBE_THE_LABEL: leaks}
    return {why: columns for why, columns in doubts.items() if 0 < len(columns) < len(features)}


def _may_name_rows(table: Table, index: int) -> bool:
    column = table.columns[index]
    kind = heading_kind(column.heading)
    if kind is Heading.COUNTER and column.whole and mostly_differ(column.numbers):
        return True
    if kind is Heading.SUBSCRIPT and count_every_row(column.numbers):
        return True
    # Alone, X is also what R calls a column of row names.
    coordinates = (each for each in table.columns if heading_kind(each.heading) is Heading.COORDINATE)
    is_coordinate = kind is Heading.COORDINATE and any(each is not column for each in coordinates)
    return not is_coordinate and may_be_records(table, index)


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


def label_candidates(table: Table, several: bool) -> list[int]:
    """The label alone if the evidence settles it. Else every column that could be it, the likeliest first.

    The evidence is a name, else the last place, else that no other column repeats a few values.
    """
    names = [word_key(column.heading or "") for column in table.columns]
    kinds = list(map(heading_kind, names))
    # After x, y is a coordinate, and so is d after c.
    letters = {letter for letter, before in ("yx", "dc") if before not in names}
    classes = {i: _classes(table, i) for i in range(len(names)) if _may_be_label(table, i)}
    first, last = min(classes, default=0), max(classes, default=len(names) - 1)
    likely = [index for index in classes if _repeats(table, index, len(classes[index]))]
    others = [index for index in likely if index != last and kinds[index] is not Heading.COORDINATE]
    if table.label_parts:
        return [last, *(index for index in others if index not in table.label_parts)]
    if not others or kinds[last] is Heading.LABEL or (names[last] in letters and classes[last]):
        return [last]
    if named := [index for index in others if kinds[index] is Heading.LABEL or names[index] in letters]:
        contested = last in likely and len(classes[last]) == 2 and not names[last][-1:].isdigit()
        # Where several classes will do, a column named like species outweighs another of two values.
        outweighs = several and kinds[named[0]] is Heading.LABEL and len(classes[named[0]]) > 2
        return [*named, last] if contested and not outweighs else named

    def unlikeness(index: int) -> int:
        return _unlike_classes(table.columns[index], classes[index])

    if last in likely:
        is_amount = table.columns[last].measured and len(classes[last]) > 3 and unlikeness(last) == 2
        outdone = is_amount and min(map(unlikeness, others)) < 2
        if not outdone and not (first in others and _first_stands_out(table, classes)):
            return [last]
        others.append(last)
    elif 0 < len(classes[last]) <= _FEW_CLASSES and not (classes[last] == {"0"} and len(classes) > 4):
        others.append(last)  # It is too short to repeat, and is no blank pixel.
    elif others[0] == first and not table.has_header:
        return [first]
    if (beside_pixels := label_beside_pixels(table, first, last)) in others:
        return [beside_pixels]
    leading = others[0] == first and unlikeness(first) < 2
    return others if leading else sorted(others, key=lambda index: (unlikeness(index), index != last))


def _may_be_label(table: Table, index: int) -> bool:
    column = table.columns[index]
    kind, why = heading_kind(column.heading), why_no_feature(column, index)
    if kind is Heading.ID and column.numeric and not mostly_differ(column.numbers):
        return True  # Like class_id.
    return kind is Heading.LABEL or (kind is not Heading.REMARK and why in (None, TableReason.WORDS))


def _classes(table: Table, index: int) -> set[str]:
    """A column's classes. Empty unless it holds words or whole numbers, few enough for a label."""
    try:
        return set(table.labels(index)) if table.columns[index].whole else set()
    except Refusal:
        return set()


def _unlike_classes(column: Column, classes: set[str]) -> int:
    """0 for two values, 1 for a few words or for codes from 0 or 1, and 2 for the rest, such as ages."""
    if len(classes) == 2:
        return 0
    if not column.measured:
        return 1 if len(classes) <= _FEW_CLASSES else 2
    return 1 if classes & {"0", "1"} and classes <= set(map(str, range(-1, len(classes) + 2))) else 2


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
