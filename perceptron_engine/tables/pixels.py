"""Whether columns are the pixels of square pictures."""

import math
import re
from collections.abc import Sequence

import numpy as np

from perceptron_engine.data.dataset import Floats

from .cells import word_key
from .table import Column, Table

_PIXEL = re.compile(r"(pixel|pix|px|像素)[-_.\d]+|\d+[x×]\d+|r\d+_?c\d+")
_LEAST_UNNAMED_SIDE = 5
_PICTURE_SAMPLE = 500
_BACKGROUND_SHARE = 0.8


def square_side(features: int) -> int:
    """The side of a square picture with so many pixels, or 0 if there is none."""
    side = math.isqrt(features)
    return side if side > 1 and side**2 == features else 0


def in_pixel_order(table: Table, features: Sequence[int]) -> tuple[int, ...]:
    """Columns that are named alike go by their numbers, as a sorted header has pixel10 before pixel2."""
    names = {index: table.columns[index].heading or "" for index in features}
    if len({re.sub(r"\d+", "", name) for name in names.values()}) > 1:
        return tuple(features)
    return tuple(sorted(features, key=lambda index: list(map(int, re.findall(r"\d{1,9}", names[index])))))


def are_pictures(table: Table, features: Sequence[int]) -> bool:
    """The evidence is names like pixel0 or 1x1, or else numbers that resemble those one row of pixels on."""
    side = square_side(len(features))
    if not side:
        return False
    columns = [table.columns[index] for index in in_pixel_order(table, features)]
    names = [word_key(column.heading or "") for column in columns]
    if all(map(_PIXEL.fullmatch, names)):
        return True
    if side < _LEAST_UNNAMED_SIDE or len({re.sub(r"\d+", "", name) for name in names}) > 1:
        return False
    step = max(1, table.rows // _PICTURE_SAMPLE)
    sample = np.column_stack([column.values[::step] for column in columns])
    sample = sample[(np.abs(sample) <= 65_535).all(axis=1)]
    if len(sample) < 2:
        return False
    sample -= sample.mean(axis=0)
    # In a series of measurements, likeness only fades with distance. In a picture it returns a row later.
    below, between = _likeness(sample, side), _likeness(sample, side // 2 + 1)
    return below > max(between, 0) + 0.2


def _likeness(centred: Floats, distance: int) -> float:
    """The correlation of values that stand so many columns apart."""
    total = float((centred**2).sum())
    return float((centred[:, distance:] * centred[:, :-distance]).sum()) / total if total else 0


def label_beside_pixels(table: Table, first: int, last: int) -> int | None:
    """Of the first and last columns, the label, if the other is the corner pixel of a picture."""
    if not square_side(last - first):
        return None
    starts_blank, ends_blank = (_is_background(table.columns[index]) for index in (first, last))
    if starts_blank == ends_blank:
        return None
    label = first if ends_blank else last
    pixels = [index for index in range(first, last + 1) if index != label]
    return label if are_pictures(table, pixels) else None


def _is_background(column: Column) -> bool:
    numbers = column.numbers
    return column.numeric and bool(
        (numbers == np.quantile(numbers, 0.5, method="lower")).mean() >= _BACKGROUND_SHARE
    )
