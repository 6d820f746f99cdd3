"""Builds a dataset from the chosen columns and classes of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset, Floats, Fractions, Indices, Mask, labels_for, require_size
from perceptron_engine.data.provenance import Provenance

from .choice import Choice, checked
from .pictures import in_pixel_order, square_side
from .reasons import TableReason, listed
from .standardising import standardised
from .table import Column, Table

_COLUMNS_AT_ONCE = 16
"""Filling a wide array column by column would miss the cache at every value."""


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    skipped: tuple[int, ...]
    """Lines left out for a missing or unreadable cell. Rows of classes not chosen are not listed."""
    ignored: tuple[int, ...] = ()
    """Lines that were taken for titles or comments."""
    of_other_classes: int = 0
    """How many rows have a class that was not chosen."""

    @classmethod
    def of(cls, dataset: Dataset, table: Table, label: int, chosen: Mask, readable: Mask) -> "Selection":
        """Accounts for every line of the table that is not among the points."""
        labelled = table.columns[label].filled
        skipped = tuple(table.lines[(chosen & ~readable) | ~labelled].tolist())
        return cls(dataset, skipped, table.ignored, int(np.count_nonzero(labelled & ~chosen)))


def select(table: Table, choice: Choice) -> Selection:
    """The dataset for a choice of columns and classes, with the lines that were left out."""
    choice = checked(table, choice)
    side = square_side(len(choice.features)) if choice.pictures and not choice.standardise else 0
    if side:
        choice = replace(choice, features=in_pixel_order(table, choice.features))
    label, groups = table.columns[choice.label], choice.groups
    readable = readable_rows(table, choice.features)
    classes = np.full(table.rows, -1)
    for number, group in enumerate(groups):
        classes[_rows_of_side(table, label, group, readable)] = number
    chosen = classes >= 0
    kept = np.flatnonzero(chosen & readable)
    points, fractions = points_at(table, choice.features, kept)
    dataset = Dataset(
        points,
        labels_for(classes[kept], len(groups)),
        tuple(table.columns[index].name for index in choice.features) if table.has_header else (),
        choice.classes or tuple(map(listed, groups)),
        fractions,
        side,
        _provenance(table, choice),
    )
    if choice.standardise:
        dataset = standardised(dataset)
    return Selection.of(dataset, table, choice.label, chosen, readable)


def readable_rows(table: Table, features: Sequence[int]) -> Mask:
    readable = np.ones(table.rows, np.bool_)
    for index in features:
        readable &= np.abs(table.columns[index].values) <= MAX_MAGNITUDE
    return readable


def points_at(table: Table, features: Sequence[int], rows: Indices) -> tuple[Floats, Fractions]:
    require_size(len(rows), len(features))
    columns = [table.columns[index] for index in features]
    points = np.empty((len(rows), len(columns)))
    for start in range(0, len(columns), _COLUMNS_AT_ONCE):
        part = slice(start, start + _COLUMNS_AT_ONCE)
        points[:, part] = np.array([column.values[rows] for column in columns[part]]).T
    points += 0.0  # Adding zero turns −0 into 0.
    fractions: dict[tuple[int, int], Fraction] = {}
    for index, column in enumerate(columns):
        if column.fractions:
            places = enumerate(rows.tolist())
            fractions |= {(at, index): column.fractions[row] for at, row in places if row in column.fractions}
    return points, fractions


def _provenance(table: Table, choice: Choice) -> Provenance:
    headings = tuple(column.heading or "" for column in table.columns)
    if table.label_parts and choice.label != len(headings) - 1:  # A test file will not be joined.
        headings = headings[:-1]
    used = {name for group in choice.groups for name in group}
    unused = tuple(name for name in table.labels(choice.label) if name not in used)
    return Provenance(headings, choice.features, choice.label, choice.groups, unused)


def _rows_of_side(table: Table, label: Column, classes: tuple[str, ...], readable: Mask) -> Mask:
    rows = np.zeros(table.rows, np.bool_)
    for name in classes:
        rows |= label.rows_of(name)
    if not (rows & readable).any():
        names, line = listed(classes), int(table.lines[rows.argmax()])
        raise Refusal(TableReason.CLASS_LEFT_OUT, "features", name=table.name, label=names, line=line)
    return rows
