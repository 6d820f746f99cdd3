"""Builds a dataset from the chosen columns and classes of a table."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset, Mask, require_size

from .choice import Choice, checked
from .reasons import TableReason, listed
from .standardising import standardised
from .table import Column, Table


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    skipped: tuple[int, ...]
    """Lines left out for a missing or unreadable cell. Rows of classes not chosen are not listed."""


def select(table: Table, choice: Choice) -> Selection:
    """The dataset for a choice of columns and classes, with the lines that were left out."""
    choice = checked(table, choice)
    label = table.columns[choice.label]
    features = [table.columns[index] for index in choice.features]
    readable = np.ones(table.rows, np.bool_)
    for column in features:
        readable &= np.abs(column.values) <= MAX_MAGNITUDE
    positive = _rows_of_side(table, label, choice.positive, readable)
    chosen = positive | _rows_of_side(table, label, choice.negative, readable)
    kept = np.flatnonzero(chosen & readable)

    require_size(len(kept), len(features))
    points = np.empty((len(kept), len(features)))
    fractions: dict[tuple[int, int], Fraction] = {}
    for index, column in enumerate(features):
        if column.fractions:
            rows = enumerate(kept.tolist())
            fractions |= {(at, index): column.fractions[row] for at, row in rows if row in column.fractions}
        points[:, index] = column.values[kept] + 0.0  # Adding zero turns −0 into 0.
    dataset = Dataset(
        points,
        np.where(positive[kept], np.int8(1), np.int8(-1)),
        tuple(column.name for column in features) if table.has_header else (),
        (listed(choice.positive), listed(choice.negative)),
        fractions,
    )
    if choice.standardise:
        dataset = standardised(dataset)
    return Selection(dataset, tuple(table.lines[(chosen & ~readable) | ~label.filled].tolist()))


def _rows_of_side(table: Table, label: Column, classes: tuple[str, ...], readable: Mask) -> Mask:
    rows = np.zeros(table.rows, np.bool_)
    for name in classes:
        rows |= label.rows_of(name)
    if not (rows & readable).any():
        names, line = listed(classes), int(table.lines[rows.argmax()])
        raise Refusal(TableReason.CLASS_LEFT_OUT, "features", name=table.name, label=names, line=line)
    return rows
