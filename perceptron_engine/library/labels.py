"""The caller's two labels as +1 and −1."""

import reprlib
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.tables.guess import positiveness

from .arguments import wrong_value
from .points import as_sequence


class Labels(NamedTuple):
    signs: NDArray[np.int8]
    positive: Any
    negative: Any


def read_labels(y: Any, count: int, positive: Any) -> Labels:
    """The labels of `count` points. If `positive` is None, it is chosen as for a table."""
    labels = _label_list(y)
    if len(labels) != count:
        raise wrong_value("y", labels, f"There are {len(labels):,} labels, but X has {count:,} points.")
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


def _label_list(y: Any) -> list[Any]:
    given = as_sequence(y)
    if given is None:
        raise wrong_value("y", y, "Give a list or an array, with a label for each point.")
    if isinstance(given, np.ndarray):
        is_column = given.shape[1:] == (1,)
        given = (given[:, 0] if is_column else given).tolist()
    labels = [label.item() if isinstance(label, np.generic) else label for label in given]
    for index, label in enumerate(labels):
        if not _is_label(label):
            raise wrong_value(f"y[{index}]", label, "A label is a number, a word, True or False.")
    return labels


def _is_label(value: object) -> bool:
    """NaN, which differs from itself, marks a missing label."""
    return isinstance(value, str | int | bytes | Number | np.bool_) and bool(value == value)
