"""Which columns are no features, and which may be none."""

from collections.abc import Sequence

from perceptron_engine.base.reasons import Refusal

from .cells import measure_in
from .headings import Heading, heading_kind, heading_kinds
from .leaks import giving_away
from .records import count_every_row, may_be_records, mostly_differ
from .table import Column, Table, TableReason, listed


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
    records = [i for i in features if i not in leaks and _may_name_rows(table, i, kinds[i])]
    doubts = {TableReason.MAYBE_RECORDS: records, TableReason.MAYBE_THE_LABEL: leaks}
    return {why: columns for why, columns in doubts.items() if 0 < len(columns) < len(features)}


def _may_name_rows(table: Table, index: int, kind: Heading | None) -> bool:
    column = table.columns[index]
    if kind is Heading.COUNTER and column.whole and mostly_differ(column.numbers):
        return True
    if kind is Heading.SUBSCRIPT and count_every_row(column.numbers):
        return True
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
