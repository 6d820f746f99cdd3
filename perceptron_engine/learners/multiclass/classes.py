"""The names of a dataset's classes, and the order in which they win ties."""

from typing import NamedTuple

from perceptron_engine.base.numerals import parse_number
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset


class Classes(NamedTuple):
    names: tuple[str, ...]
    """By class number. A class with no name goes by its label."""
    order: tuple[int, ...]
    """The class numbers, in the numeric or else sorted order of their names."""


def classes_of(dataset: Dataset) -> Classes:
    names = tuple(name or str(dataset.label_of(number)) for number, name in enumerate(dataset.class_names))
    numbers = range(len(names))
    try:
        order = sorted(numbers, key=lambda number: parse_number(names[number]))
    except Refusal:
        order = sorted(numbers, key=names.__getitem__)
    return Classes(names, tuple(order))
