"""The caller's lists, arrays and data frames as exact points. They are copied, never changed."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE, as_number, exact
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Floats, Fractions, require_size
from perceptron_engine.data.decimals import EXACT_IN_FLOAT

from .arguments import wrong_value

_BLOCK = 65_536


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
