"""A table and a choice make a dataset."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..dataset import Dataset, Floats, Mask, require_size
from ..numerals import MAX_MAGNITUDE
from ..reasons import Refusal
from .choice import Choice, checked
from .reasons import TableReason, listed
from .table import Column, Table

_STANDARDISED_DECIMALS = 6


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    skipped: tuple[int, ...]
    """Lines left out for a missing or unreadable cell. Rows of classes not chosen are not listed."""


def select(table: Table, choice: Choice) -> Selection:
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
        if column.fractions and not choice.standardise:
            rows = enumerate(kept.tolist())
            fractions |= {(at, index): column.fractions[row] for at, row in rows if row in column.fractions}
        values = column.values[kept]
        # Adding zero turns −0 into 0.
        points[:, index] = (_standardised(values) if choice.standardise else values) + 0.0
    dataset = Dataset(
        points,
        np.where(positive[kept], np.int8(1), np.int8(-1)),
        tuple(column.name for column in features) if table.has_header else (),
        (listed(choice.positive), listed(choice.negative)),
        fractions,
    )
    return Selection(dataset, tuple(table.lines[(chosen & ~readable) | ~label.filled].tolist()))


def _rows_of_side(table: Table, label: Column, classes: tuple[str, ...], readable: Mask) -> Mask:
    rows = np.zeros(table.rows, np.bool_)
    for name in classes:
        rows |= label.rows_of(name)
    if not (rows & readable).any():
        names, line = listed(classes), int(table.lines[rows.argmax()])
        raise Refusal(TableReason.CLASS_LEFT_OUT, "features", name=table.name, label=names, line=line)
    return rows


def _standardised(values: Floats) -> Floats:
    """Mean 0 and standard deviation 1, rounded so that a student can copy the numbers."""
    # Scaling to 0…1 first makes a constant column exactly 0 and keeps tiny spreads from underflowing.
    shifted: Floats = values - values.min()
    if not shifted.any():
        return shifted
    shifted /= shifted.max()
    return np.asarray(np.round((shifted - shifted.mean()) / shifted.std(), _STANDARDISED_DECIMALS))
