"""The two features on which a table's classes stand furthest apart."""

from collections.abc import Iterable, Sequence

import numpy as np

from perceptron_engine.data.dataset import Floats, Indices

from .choice import Choice
from .table import Table

_MOST_OF_A_CLASS = 500


def _separation(values: Floats, classes: Sequence[Indices]) -> float:
    """The share of the variance that lies between the classes. A constant feature comes last, at −1."""
    groups = [group[np.isfinite(group)] for group in (values[rows] for rows in classes)]
    pooled = np.concatenate([np.empty(0), *groups])
    if not len(pooled) or pooled.min() == pooled.max():
        return -1
    size = abs(pooled).max()
    within = sum(len(group) * (group / size).var() for group in groups if len(group))
    return float(1 - within / (len(pooled) * (pooled / size).var()))


def telling_features(table: Table, choice: Choice, labels: Iterable[str]) -> tuple[int, int]:
    """Their places among the chosen features, in the table's order."""
    if len(choice.features) <= 2:
        return 0, 1
    column = table.columns[choice.label]
    classes = [np.flatnonzero(column.rows_of(label))[:_MOST_OF_A_CLASS] for label in labels]
    shares = [round(_separation(table.columns[index].values, classes), 9) for index in choice.features]
    across, up = sorted(sorted(range(len(shares)), key=shares.__getitem__, reverse=True)[:2])
    return across, up
