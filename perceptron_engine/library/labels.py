"""The caller's labels as a dataset's."""

import reprlib
from collections.abc import Sequence
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import MAX_CLASSES, labels_for
from perceptron_engine.tables.guess import class_rank, positiveness

from .arguments import wrong_value
from .points import as_sequence


class Labels(NamedTuple):
    signs: NDArray[np.int8]
    positive: Any
    negative: Any


class Classes(NamedTuple):
    labels: NDArray[np.int8]
    """As a dataset takes them: class numbers, or +1 and −1 for two classes."""
    values: tuple[Any, ...]
    """The caller's label for each class number."""


def read_classes(y: Any, count: int) -> Classes:
    """The labels of `count` points in 2 to 10 classes, which are put in numeric or else sorted order."""
    labels = _label_list(y, count, "y")
    values = tuple(sorted(dict.fromkeys(labels), key=lambda label: (class_rank(str(label)), str(label))))
    if not 2 <= len(values) <= MAX_CLASSES:
        found = f"{len(values):,}: {reprlib.repr(list(values))}"
        raise wrong_value(
            "y", labels, f"There must be 2 to {MAX_CLASSES} different labels, but there are {found}."
        )
    return Classes(labels_among(labels, count, values, "y"), values)


def labels_among(y: Any, count: int, values: Sequence[Any], name: str) -> NDArray[np.int8]:
    """A dataset's labels for points whose classes are known already. `name` is the caller's argument."""
    numbers = {value: number for number, value in enumerate(values)}
    labels = _label_list(y, count, name)
    for index, label in enumerate(labels):
        if label not in numbers:
            raise wrong_value(f"{name}[{index}]", label, f"The training labels are: {list(values)}.")
    return labels_for(np.array([numbers[label] for label in labels], np.int8), len(values))


def read_labels(y: Any, count: int, positive: Any) -> Labels:
    """The labels of `count` points. If `positive` is None, it is chosen as for a table."""
    labels = _label_list(y, count, "y")
    classes = list(dict.fromkeys(labels))
    if len(classes) != 2:
        found = f"{len(classes):,}: {reprlib.repr(classes)}"
        raise wrong_value("y", labels, f"There must be two different labels, but there are {found}.")
    minus, plus = sorted(classes, key=lambda label: positiveness(str(label)))
    if positive is not None:
        if not _is_label(positive) or positive not in classes:
            raise wrong_value("positive", positive, f"Choose one of the labels: {reprlib.repr(classes)}.")
        if positive == minus:
            minus, plus = plus, minus
    return Labels(np.array([1 if label == plus else -1 for label in labels], np.int8), plus, minus)


def _label_list(y: Any, count: int, name: str) -> list[Any]:
    given = as_sequence(y)
    if given is None:
        raise wrong_value(name, y, "Give a list or an array, with a label for each point.")
    if isinstance(given, np.ndarray):
        is_column = given.shape[1:] == (1,)
        given = (given[:, 0] if is_column else given).tolist()
    labels = [label.item() if isinstance(label, np.generic) else label for label in given]
    for index, label in enumerate(labels):
        if not _is_label(label):
            raise wrong_value(f"{name}[{index}]", label, "A label is a number, a word, True or False.")
    if len(labels) != count:
        raise wrong_value(name, labels, f"There are {len(labels):,} labels, but X has {count:,} points.")
    return labels


def _is_label(value: object) -> bool:
    """NaN, which differs from itself, marks a missing label."""
    return isinstance(value, str | int | bytes | Number | np.bool_) and bool(value == value)
