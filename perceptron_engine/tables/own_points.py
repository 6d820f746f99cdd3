"""A dataset's own points as a table, from which columns and classes can be chosen again."""

from fractions import Fraction

import numpy as np

from perceptron_engine.base.numerals import exact_text
from perceptron_engine.data.dataset import Dataset

from .cells import class_key, is_missing
from .table import Column, Table

_PREVIEW_ROWS = 30


def written_headings(dataset: Dataset) -> tuple[str, ...]:
    """What a table of the points calls each feature."""
    if dataset.picture_side:
        return dataset.feature_names or tuple(f"pixel{j}" for j in range(dataset.features))
    return dataset.feature_names or tuple(f"x{j + 1}" for j in range(dataset.features))


def written_labels(dataset: Dataset) -> tuple[str, ...]:
    """What a table of the points calls each class: ±1 for two, else names that read back, else 0, 1, 2…"""
    if not dataset.has_several_classes:
        return "1", "-1"
    names = dataset.class_names
    if len(set(map(class_key, names))) == len(names) and not any(map(is_missing, names)):
        return names
    return tuple(map(str, range(len(names))))


def table_of(dataset: Dataset, name: str) -> Table:
    """The label is the last column. The features share the dataset's memory."""
    fractions: list[dict[int, Fraction]] = [{} for _ in range(dataset.features)]
    for (index, feature), value in dataset.fractions.items():
        fractions[feature][index] = value
    no_words, no_numbers = np.zeros(len(dataset), np.uint8), np.full(len(dataset), np.nan)
    columns = [
        Column(heading, heading, True, True, values, exact_values, (), no_words, None)
        for heading, values, exact_values in zip(
            written_headings(dataset), dataset.points.T, fractions, strict=True
        )
    ]
    labels, codes = written_labels(dataset), (dataset.classes + 1).astype(np.uint8)
    columns.append(Column("label", "label", False, False, no_numbers, {}, labels, codes, None))
    preview = tuple(
        (*map(exact_text, dataset.row(index)), labels[dataset.classes[index]])
        for index in range(min(len(dataset), _PREVIEW_ROWS))
    )
    return Table(name, True, tuple(columns), preview, np.arange(len(dataset)) + 2)
