"""The label in another form: one 0/1 column for each class, or its classes spelt another way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Floats, Indices

from .cells import word_key
from .headings import Heading, heading_kinds
from .records import CHANCE
from .table import MAX_LABELS, Column, Table, TableReason, named_columns

_TRUTHS = {"true": 1, "false": 0}
_LABEL_HEADINGS = Heading.LABEL, Heading.LETTER
_LABEL_SAMPLE = 200
_LEAST_ROWS_OF_A_COPY = 20
"""In a shorter table, such as a truth table, a feature may equal the label on purpose."""


def _is_true_or_false(column: Column) -> bool:
    return not column.numeric and bool(column.words) and all(word_key(w) in _TRUTHS for w in column.words)


def _marks(column: Column) -> Floats:
    """An indicator's cells as 1 and 0, or NaN where missing."""
    if _is_true_or_false(column):
        return np.array([np.nan, *(_TRUTHS[word_key(word)] for word in column.words)])[column.codes]
    return np.maximum(column.values, 0)


def _is_indicator(column: Column) -> bool:
    """Whether the column holds only 1, and 0 or −1, or else only True and False."""
    if _is_true_or_false(column):
        return True
    parts = (column.values[:_LABEL_SAMPLE], column.values)
    return column.numeric and not any(np.any((np.abs(part) != 1) & (np.abs(part) > 0)) for part in parts)


def _one_hot_from(table: Table, start: int, step: int) -> list[int]:
    """The shortest run of columns from `start` with exactly one 1 in each row. Empty if there is none."""
    run, ones = list[int](), np.zeros(table.rows)
    for index in range(start, len(table.columns) if step > 0 else -1, step)[:MAX_LABELS]:
        if not _is_indicator(table.columns[index]):
            break
        run.append(index)
        ones += _marks(table.columns[index])  # A row with a missing cell becomes NaN, and says nothing.
        if (ones > 1).any():
            break
        if not (ones == 0).any():
            return sorted(run) if len(run) > 1 and (ones == 1).any() else []
    return []


def one_hot_around(table: Table, label: int) -> list[int]:
    """The neighbouring columns, the label among them, that each mark one class."""
    for start in range(label, len(table.columns))[:MAX_LABELS]:
        if not _is_indicator(table.columns[start]):
            break
        run = _one_hot_from(table, start, -1)
        if label in run and (len(run) / 2 ** len(run)) ** table.rows < CHANCE:
            is_truth_table = table.rows == 2 ** (len(table.columns) - 1) and _is_indicator(table.columns[0])
            return [] if is_truth_table else run
    return []


def _dummies_around(table: Table, label: int) -> list[int]:
    """The neighbouring columns that never mark the same row, as when one class's column was dropped."""
    if not _is_indicator(table.columns[label]) or heading_kinds(table)[label] in _LABEL_HEADINGS:
        return []
    run, labelled = list[int](), _marks(table.columns[label]) == 1
    marked = labelled.copy()
    for side in (range(label - 1, -1, -1), range(label + 1, len(table.columns))):
        for index in side[:MAX_LABELS]:
            column = table.columns[index]
            if not _is_indicator(column) or (marked & (ones := _marks(column) == 1)).any():
                break
            run.append(index)
            marked |= ones
    if len(run) == 1 and not _are_a_pair(table, label, run[0]):
        return []
    chance = (1 - labelled.mean()) ** np.count_nonzero(marked & ~labelled)
    return run if chance < CHANCE else []


def _are_a_pair(table: Table, first: int, second: int) -> bool:
    """Whether two indicators are named alike, or are the only two beside measurements."""
    one, other = (table.columns[index].heading or "" for index in (first, second))
    return (len(one) > 2 and one[:2] == other[:2]) or sum(map(_is_indicator, table.columns)) == 2


def giving_away(table: Table, label: int, features: Sequence[int]) -> list[int]:
    """The features that are the label's other 0/1 columns, or that only spell its classes another way."""
    if run := one_hot_around(table, label):
        return [index for index in features if index in run]
    column = table.columns[label]
    rows = np.flatnonzero(column.filled)
    if len(rows) < _LEAST_ROWS_OF_A_COPY:
        return []
    found = {*_dummies_around(table, label), *_copies(table, column, rows, features)}
    return [index for index in features if index in found]


def _copies(table: Table, column: Column, rows: Indices, features: Sequence[int]) -> list[int]:
    """The features that together spell the column's classes in these rows."""
    copies = list(features)
    for part in (rows[:: 1 + len(rows) // _LABEL_SAMPLE], rows):
        if not copies:
            return []
        keys = np.where(column.codes[part] > 0, column.codes[part] * 1e100, column.values[part])
        _, firsts, classes = np.unique(keys, return_index=True, return_inverse=True)
        examples = part[firsts]
        alike = examples[classes]
        values = {index: table.columns[index].values for index in copies}
        copies = [index for index in copies if np.array_equal(values[index][part], values[index][alike])]
    copies = [index for index in copies if len(set(values[index][examples])) > 1]
    spellings = set(zip(*(table.columns[index].values[examples].tolist() for index in copies), strict=True))
    return copies if len(spellings) == len(examples) <= len(rows) / 2 else []


def with_joined_label(table: Table, wanted: str) -> Table:
    """If `wanted` is a range of 0/1 columns like 3-5, a last column of that name holds their classes."""
    try:
        run = named_columns(table, wanted, "label")
    except Refusal:
        return table
    return joined(table, run, wanted.strip()) if len(run) > 1 else table


def joined(table: Table, run: Sequence[int], name: str) -> Table:
    """Each class has its column's name. A row without exactly one 1 has no class."""
    columns = [table.columns[index] for index in run]
    words = tuple(column.name for column in columns)
    if not all(map(_is_indicator, columns)) or not len(run) == len(set(words)) <= MAX_LABELS:
        raise Refusal(TableReason.NOT_ONE_HOT, "label", name=table.name, column=name)
    ones = np.array([_marks(column) == 1 for column in columns])
    codes = np.where(ones.sum(axis=0) == 1, ones.argmax(axis=0) + 1, 0).astype(np.uint8)
    label = Column(name, name, False, False, np.full(table.rows, np.nan), {}, words, codes, None)
    preview = tuple((*cells, ("", *words)[code]) for cells, code in zip(table.preview, codes, strict=False))
    return replace(table, columns=(*table.columns, label), preview=preview, label_parts=tuple(run))
