"""The caller's options, points and labels, which are copied and never changed. Errors name the argument."""

import reprlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.numerals import MAX_MAGNITUDE, as_number, exact
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import MAX_CLASSES, Floats, Fractions, labels_for, require_size
from perceptron_engine.data.samples import EXACT_IN_FLOAT
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import all_options, configured
from perceptron_engine.runs.run import Learner
from perceptron_engine.tables.cells import class_rank, positiveness

SET_UP = ["learner", "book", *all_options()]
"""The keywords that choose and set a learner."""

_BLOCK = 65_536


def wrong_value(name: str, value: object, why: object) -> ValueError:
    """An error like "eta=0: The rate must be above 0"."""
    if isinstance(value, np.generic):
        value = value.item()
    return ValueError(f"{name}={reprlib.repr(value)}: {why}")


def as_flag(name: str, value: object) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise wrong_value(name, value, "Use True or False.")
    return bool(value)


def learner_from(options: Mapping[str, Any], allowed: Sequence[str]) -> Learner:
    """The learner that these options describe. `no_bias` is the opposite of `bias`."""
    changes = dict(options)
    if "no_bias" in changes:
        bias = not as_flag("no_bias", changes.pop("no_bias"))
        if as_flag("bias", changes.setdefault("bias", bias)) != bias:
            raise wrong_value("no_bias", options["no_bias"], f"This contradicts bias={options['bias']}.")
    for name, value in changes.items():
        if name not in allowed:
            names = ", ".join(sorted([*allowed, "no_bias", "positive", "standardise"]))
            raise wrong_value(name, value, f"There is no such option. The options are: {names}.")
    for name in changes.keys() & {"w0", "hidden"}:
        changes[name] = _unnested(name, changes[name])
    return configured(Perceptron(), changes)


def nested_shape(value: Any) -> tuple[int, int] | None:
    """The number of rows, and the length of the first. None unless it is nested."""
    given = as_sequence(value)
    return None if given is None or not len(given) or is_flat(given) else (len(given), len(given[0]))


def _unnested(name: str, value: Any) -> Any:
    """A row for each class or hidden unit becomes one list."""
    if not nested_shape(value):
        return value
    rows = [as_sequence(row) for row in as_sequence(value)]
    if any(row is None or len(row) != len(rows[0]) for row in rows):
        raise wrong_value(name, value, "Every row needs as many numbers as the first.")
    return [number for row in rows for number in row]


@contextmanager
def naming_refusals(options: Mapping[str, Any]) -> Iterator[None]:
    """Puts the argument's name and value in front of the engine's refusals."""
    try:
        yield
    except Refusal as refusal:
        name = "order" if refusal.field == "listed" else refusal.field
        if name == "w0" and name not in options and "b0" in options:
            name = "b0"  # The engine reports any start that a rule cannot take under w0.
        if name in options:
            raise wrong_value(name, options[name], refusal) from None
        raise ValueError(f"{name or 'X'}: {refusal}") from None


class Points(NamedTuple):
    coordinates: Floats
    fractions: Fractions
    """The exact value of each coordinate that a float would change."""
    names: tuple[str, ...]
    """A data frame's column names. Otherwise empty."""


def as_sequence(values: Any) -> Any:
    """The values as an array or a sequence. None for a single value, a text, a set or a dict."""
    if np.ma.is_masked(values):
        return values.tolist()  # Masked entries become None, which is refused later.
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        return array if array.ndim else None
    if isinstance(values, Sequence) and not isinstance(values, str | bytes):
        return values
    return None


def is_flat(values: Any) -> bool:
    """Whether a sequence starts with a single value, and not with a row."""
    return len(values) > 0 and as_sequence(values[0]) is None


def is_frame(values: Any) -> bool:
    return hasattr(values, "columns") and hasattr(values, "items")


def read_points(X: Any) -> Points:
    """A point for each row. A flat list holds points of one feature."""
    names: tuple[str, ...] = ()
    if type(X) is np.ndarray and X.ndim == 2 and X.size and (plain := _plain_array(X)) is not None:
        return Points(plain, {}, names)
    if is_frame(X):
        # Column by column, because one array for the whole frame would convert them to one type.
        columns = [np.asarray(column) for _, column in X.items()]
        names = tuple(map(str, X.columns))
    else:
        columns = _columns(X)
    if not columns or not len(columns[0]):
        raise wrong_value("X", X, "Give at least one point with at least one feature.")
    require_size(len(columns[0]), len(columns))
    coordinates = np.empty((len(columns[0]), len(columns)))
    fractions = {}
    for feature, column in enumerate(columns):
        floats = _plain_floats(column)
        if floats is not None:
            coordinates[:, feature] = floats
            continue
        for index, value in enumerate(column):
            number = _coordinate(value, index, feature)
            coordinates[index, feature] = float(number)
            if exact(float(number)) != number:
                fractions[index, feature] = number
    return Points(coordinates, fractions, names)


def _plain_array(X: Any) -> Floats | None:
    """Converts a few rows at a time, which in a wide array is far quicker than a column at a time."""
    require_size(*X.shape)
    coordinates, rows = np.empty(X.shape), max(1, _BLOCK // X.shape[1])
    for start in range(0, len(X), rows):
        floats = _plain_floats(X[start : start + rows].ravel())
        if floats is None:
            return None
        coordinates[start : start + rows] = floats.reshape(-1, X.shape[1])
    return coordinates


def _columns(X: Any) -> list[Any]:
    given = as_sequence(X)
    if given is None:
        raise wrong_value("X", X, "Give a list or an array, with a row for each point.")
    if is_flat(given):
        return [given]
    if isinstance(given, np.ndarray) and given.ndim == 2:
        return list(given.T)
    rows = [row if type(row) is list else as_sequence(row) for row in given]
    for index, row in enumerate(rows):
        if row is None or len(row) != len(rows[0]):
            why = f"Every point needs as many coordinates as X[0], which has {len(rows[0])}."
            raise wrong_value(f"X[{index}]", given[index], why)
    return list(zip(*rows, strict=True))


def _plain_floats(column: Any) -> Floats | None:
    """The column converted all at once. None if a value needs a fraction or may be refused."""
    if not isinstance(column, np.ndarray):
        kinds = set(map(type, column))
        is_one_numpy_type = len(kinds) == 1 and isinstance(column[0], np.number)
        if not is_one_numpy_type and not kinds <= {int, float, bool}:
            return None
        column = np.array(column)
        limit = MAX_MAGNITUDE if kinds == {float} else EXACT_IN_FLOAT
    else:
        limit = MAX_MAGNITUDE if column.dtype.kind == "f" else EXACT_IN_FLOAT
    if column.ndim != 1 or column.dtype.kind not in "biuf" or column.itemsize > 8:
        return None
    floats: Floats = column.astype(np.float64)
    if column.dtype.kind == "f" and column.itemsize < 8:
        # Through text, so that a float32 stands for its own shortest decimal.
        for start in range(0, len(column), _BLOCK):
            values, places = np.unique(column[start : start + _BLOCK], return_inverse=True)
            floats[start : start + _BLOCK] = values.astype(str).astype(np.float64)[places]
    return floats if (np.abs(floats) < limit).all() else None


def _coordinate(value: object, index: int, feature: int) -> Fraction:
    if isinstance(value, bool | np.bool_):
        return Fraction(int(value))
    try:
        return as_number(value)
    except Refusal as refusal:
        raise wrong_value(f"X[{index}][{feature}]", value, refusal) from None


class Labels(NamedTuple):
    signs: NDArray[np.int8]
    positive: Any
    negative: Any


class Classes(NamedTuple):
    labels: NDArray[np.int8]
    """As a dataset takes them: class numbers, or +1 and −1 for two classes."""
    values: tuple[Any, ...]
    """The caller's label for each class number."""


def read_classes(y: Any, count: int, classes: Any) -> Classes:
    """The labels of `count` points in 2 to 10 classes, which are put in numeric or else sorted order."""
    labels = _label_list(y, count, "y")
    named = labels if classes is None else _label_list(classes, np.size(classes), "classes")
    values = tuple(sorted(dict.fromkeys(named), key=lambda label: (class_rank(str(label)), str(label))))
    if not 2 <= len(values) <= MAX_CLASSES:
        found = f"{len(values):,}: {reprlib.repr(list(values))}"
        advice = " Name the classes that have no point in classes=." if len(values) == 1 else ""
        why = f"There must be 2 to {MAX_CLASSES} different labels, but there are {found}.{advice}"
        raise wrong_value("y", labels, why)
    return Classes(labels_among(labels, count, values, "y"), values)


def labels_among(y: Any, count: int, values: Sequence[Any], name: str) -> NDArray[np.int8]:
    """A dataset's labels for points whose classes are known already. `name` is the caller's argument."""
    numbers = {value: number for number, value in enumerate(values)}
    labels = _label_list(y, count, name)
    for label in dict.fromkeys(labels):
        if label not in numbers:
            why = f"The training labels are: {list(values)}."
            raise wrong_value(f"{name}[{labels.index(label)}]", label, why)
    return labels_for(_coded(labels, numbers), len(values))


def read_labels(y: Any, count: int, positive: Any) -> Labels:
    """The labels of `count` points. If `positive` is None, it is chosen as for a table."""
    labels = _label_list(y, count, "y")
    classes = list(dict.fromkeys(labels))
    if len(classes) == 1 and classes[0] in (1, 0, -1):
        classes.append(-1 if classes[0] == 1 else 1)
    if len(classes) != 2:
        found = f"{len(classes):,}: {reprlib.repr(classes)}"
        advice = ""
        if 2 < len(classes) <= MAX_CLASSES:
            advice = ' To train them all, give multiclass="argmax".'
        raise wrong_value("y", labels, f"There must be two different labels, but there are {found}.{advice}")
    minus, plus = sorted(classes, key=lambda label: positiveness(str(label)))
    if positive is not None:
        if not _is_label(positive) or positive not in classes:
            raise wrong_value("positive", positive, f"Choose one of the labels: {reprlib.repr(classes)}.")
        if positive == minus:
            minus, plus = plus, minus
    return Labels(_coded(labels, {plus: 1, minus: -1}), plus, minus)


def _coded(labels: list[Any], codes: Mapping[Any, int]) -> NDArray[np.int8]:
    return np.fromiter(map(codes.__getitem__, labels), np.int8, len(labels))


def _label_list(y: Any, count: int, name: str) -> list[Any]:
    given = as_sequence(y)
    if given is None:
        raise wrong_value(name, y, "Give a list or an array, with a label for each point.")
    if isinstance(given, np.ndarray):
        is_column = given.shape[1:] == (1,)
        given = (given[:, 0] if is_column else given).tolist()
    labels = list(given)
    are_plain = set(map(type, labels)) <= {bool, int, float, str} and all(map(_is_label, set(labels)))
    if not are_plain:
        labels = [label.item() if isinstance(label, np.generic) else label for label in labels]
        for index, label in enumerate(labels):
            if not _is_label(label):
                raise wrong_value(f"{name}[{index}]", label, "A label is a number, a word, True or False.")
    if len(labels) != count:
        raise wrong_value(name, labels, f"There are {len(labels):,} labels, but X has {count:,} points.")
    return labels


def _is_label(value: object) -> bool:
    """NaN marks a missing label, as does text that is blank or is what NumPy or pandas prints for one."""
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    if isinstance(value, str):
        return value.strip() not in ("", "nan", "<NA>")
    return isinstance(value, int | Number | np.bool_) and bool(value == value)
