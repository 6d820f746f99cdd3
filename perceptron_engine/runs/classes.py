"""The names of a dataset's classes, and the order in which they win ties."""

from typing import NamedTuple

from perceptron_engine.data.dataset import Dataset


class Classes(NamedTuple):
    names: tuple[str, ...]
    """By class number. A class with no name goes by its label."""
    order: tuple[int, ...]
    """The class numbers, in the numeric or else sorted order of their names."""


ONE_UNIT = Classes(("",), (0,))


def classes_of(dataset: Dataset) -> Classes:
    from perceptron_engine.tables.cells import class_rank

    names = tuple(name or str(dataset.label_of(number)) for number, name in enumerate(dataset.class_names))
    order = sorted(range(len(names)), key=lambda number: (class_rank(names[number]), names[number]))
    return Classes(names, tuple(order))
