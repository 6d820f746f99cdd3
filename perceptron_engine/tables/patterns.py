"""What columns hold, by their cells: record numbers or dates, the label in another form, or pixels."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Floats

from .cells import word_key
from .table import MAX_LABELS, Column, Table, TableReason, named_columns

_RECORD_SAMPLE = 1000
_SPREADSHEET_DAYS = 32_874, 54_789
"""From 1990 to 2050."""
_UNIX_SECONDS = 631e6, 2525e6

_LABEL_SAMPLE = 200
_CHANCE = 0.005
"""A pattern that random cells would show more often than this is no evidence."""
_LEAST_ROWS_OF_A_COPY = 20
_PIXEL = re.compile(r"(pixel|pix|px|像素)[-_.\d]+|\d+[x×]\d+|r\d+_?c\d+")
_LEAST_UNNAMED_SIDE = 5
_PICTURE_SAMPLE = 500
_BACKGROUND_SHARE = 0.8


def may_be_records(table: Table, index: int) -> bool:
    """The first column needs less evidence, since record numbers usually stand there."""
    column, is_first = table.columns[index], index == 0
    numbers = column.values[:: 1 + table.rows // _RECORD_SAMPLE]
    numbers = numbers[np.abs(numbers) <= MAX_MAGNITUDE]
    if len(numbers) < 4 or numbers.min() < 0 or numbers.min() == numbers.max():
        return False
    if (np.floor(numbers) < numbers).any():
        return _are_times(numbers)
    if numbers.max() >= 1900 and (_are_dates(numbers) or _are_codes(numbers, is_first, table.has_header)):
        return True
    if len(np.unique(numbers)) ** 2 <= 2 * len(numbers):  # A few values over and over, as along a grid.
        return False
    return _are_counted(column, is_first) or _are_padded([cells[index] for cells in table.preview])


def mostly_differ(numbers: Floats) -> bool:
    return len(np.unique(numbers)) >= max(2, len(numbers) / 2)


def are_years(numbers: Floats) -> bool:
    return bool(numbers.min() > 1000 and numbers.max() < 3000)


def count_every_row(numbers: Floats) -> bool:
    """From 0 or 1, in any order."""
    return numbers.min() in (0, 1) and bool((np.diff(np.sort(numbers)) == 1).all())


def _are_counted(column: Column, is_first: bool) -> bool:
    """Whether the numbers go up in ones, or are packed closer than measurements could be without a tie."""
    first = column.values[:_RECORD_SAMPLE]
    first = first[~np.isnan(first)]
    if len(first) < 4:
        return False
    steps = np.diff(first)
    goes_on_or_restarts = ((steps > 0) | (first[1:] == first.min())).all()
    if goes_on_or_restarts and np.count_nonzero(steps == 1) >= max(8, 0.75 * len(steps)):
        return True
    if len(np.unique(first)) < len(first):
        return False
    numbers = column.numbers
    is_even = (steps == steps[0]).all() and (steps[0] == 1 or len(steps) >= 20)
    if is_first and (is_even or count_every_row(numbers)):
        return True
    ties_expected = len(numbers) * (len(numbers) - 1) / 2 / (np.ptp(numbers) + 1)
    return bool(ties_expected > 4) and len(np.unique(numbers)) == len(numbers)


def _are_codes(numbers: Floats, is_first: bool, has_header: bool) -> bool:
    """Long, different and not rounded. Amounts can be so too, but they thin out from a typical size."""
    if np.median(numbers) < 10_000 or not mostly_differ(numbers):
        return False
    if np.bincount((numbers % 10).astype(np.intp)).max() > 0.9 * len(numbers):  # Like 25000 or 24999.
        return False
    low, high = np.quantile(numbers, [0.05, 0.95]).tolist()
    shortest, longest = len(f"{low:.0f}"), len(f"{high:.0f}")
    if longest - shortest > 1 and len({f"{number:.0f}"[0] for number in numbers.tolist()}) <= 2:
        return True  # Amounts of such different sizes would start with many different digits.
    if _thin_out(numbers):
        return False
    if is_first and not has_header:
        return True
    is_rising = bool((np.diff(numbers) > 0).all())
    are_alike = high < 1.1 * low or shortest > 6 or (is_first and (shortest == 6 or is_rising))
    return shortest == longest and are_alike


def _thin_out(numbers: Floats) -> bool:
    """Whether the numbers make a bell on a logarithmic scale, where there are enough to tell."""
    sizes = np.log1p(numbers)
    fifths = np.histogram(sizes - sizes.min(), 5)[0]
    peak = int(fifths.argmax())
    slopes = np.diff(fifths)
    has_one_peak = 0 < peak < 4 and (slopes[:peak] >= 0).all() and (slopes[peak:] <= 0).all() and fifths.all()
    return bool(len(numbers) >= 50 and has_one_peak and fifths[0] + fifths[4] < 0.3 * len(numbers))


def _are_padded(cells: list[str]) -> bool:
    """Like 0042, and all different."""
    has_zeros = any(len(cell) > 3 and cell.startswith("0") and cell.isdecimal() for cell in cells)
    return has_zeros and len(set(cells)) == len(cells)


def _are_dates(numbers: Floats) -> bool:
    """Years in order, digits like 202403, 240315, 20240315 or 15032024, or a count of days or seconds."""
    if numbers.min() >= 1900 and numbers.max() <= 2050:
        return bool((np.diff(numbers) >= 0).all())
    if numbers.min() < 10_000:
        return False
    if numbers.min() > 1e11 and (time_digits := len(f"{numbers.min():.0f}") - 8) in (4, 6):
        numbers = numbers // 10**time_digits
    front, middle, end = numbers // 10_000, numbers // 100 % 100, numbers % 100
    layouts = (
        (numbers // 100, end, 1),
        (front, middle, end),
        (np.where((front >= 10) & (front < 100), 2000 + front, 0), middle, end),
        (numbers % 10_000, front % 100, front // 100),
        (numbers % 10_000, front // 100, front % 100),
    )
    return _are_times(numbers) or any(
        np.all((year >= 1900) & (year < 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31))
        for year, month, day in layouts
    )


def _are_times(numbers: Floats) -> bool:
    """Days or seconds since long ago, which are all within a few years of each other."""
    low, high = numbers.min(), numbers.max()
    in_era = any(start < low and high < end for start, end in (_SPREADSHEET_DAYS, _UNIX_SECONDS))
    return bool(in_era and high < 1.05 * low and (numbers % 10).any())


def _is_indicator(column: Column) -> bool:
    """Whether the column holds only 1, and 0 or −1."""
    parts = (column.values[:_LABEL_SAMPLE], column.values)
    return column.numeric and not any(np.any((np.abs(part) != 1) & (np.abs(part) > 0)) for part in parts)


def _one_hot_from(table: Table, start: int, step: int) -> list[int]:
    """The shortest run of columns from `start` with exactly one 1 in each row. Empty if there is none."""
    run, ones = list[int](), np.zeros(table.rows)
    for index in range(start, len(table.columns) if step > 0 else -1, step)[:MAX_LABELS]:
        if not _is_indicator(table.columns[index]):
            break
        run.append(index)
        values = table.columns[index].values
        ones += np.maximum(values, 0)  # A row with a missing cell becomes NaN, and says nothing.
        if (ones > 1).any():
            break
        if not (ones == 0).any():
            return sorted(run) if len(run) > 1 and (ones == 1).any() else []
    return []


def one_hot_around(table: Table, label: int) -> list[int]:
    """The neighbouring columns, the label among them, that each mark one class."""
    for start in range(label, len(table.columns))[:MAX_LABELS]:
        if not _is_indicator(table.columns[start]):
            break
        run = _one_hot_from(table, start, -1)
        if label in run and (len(run) / 2 ** len(run)) ** table.rows < _CHANCE:
            is_truth_table = table.rows == 2 ** (len(table.columns) - 1) and _is_indicator(table.columns[0])
            return [] if is_truth_table else run
    return []


def giving_away(table: Table, label: int, features: Sequence[int]) -> list[int]:
    """The features that are the label's other 0/1 columns, or that only spell its classes another way."""
    if run := one_hot_around(table, label):
        return [index for index in features if index in run]
    column = table.columns[label]
    rows = np.flatnonzero(column.filled)
    if len(rows) < _LEAST_ROWS_OF_A_COPY:
        return []
    copies = list(features)
    for part in (rows[:: 1 + len(rows) // _LABEL_SAMPLE], rows):
        if not copies:
            return []
        keys = np.where(column.codes[part] > 0, column.codes[part] * 1e100, column.values[part])
        _, firsts, classes = np.unique(keys, return_index=True, return_inverse=True)
        examples = part[firsts]
        alike = examples[classes]
        values = {index: table.columns[index].values for index in copies}
        copies = [index for index in copies if np.array_equal(values[index][part], values[index][alike])]
    copies = [index for index in copies if len(set(values[index][examples])) > 1]
    spellings = set(zip(*(table.columns[index].values[examples].tolist() for index in copies), strict=True))
    return copies if len(spellings) == len(examples) <= len(rows) / 2 else []


def with_joined_label(table: Table, wanted: str) -> Table:
    """If `wanted` is a range of 0/1 columns like 3-5, a last column of that name holds their classes."""
    try:
        run = named_columns(table, wanted, "label")
    except Refusal:
        return table
    return joined(table, run, wanted.strip()) if len(run) > 1 else table


def joined(table: Table, run: Sequence[int], name: str) -> Table:
    """Each class has its column's name. A row without exactly one 1 has no class."""
    columns = [table.columns[index] for index in run]
    words = tuple(column.name for column in columns)
    if not all(map(_is_indicator, columns)) or not len(run) == len(set(words)) <= MAX_LABELS:
        raise Refusal(TableReason.NOT_ONE_HOT, "label", name=table.name, column=name)
    ones = np.array([column.values == 1 for column in columns])
    codes = np.where(ones.sum(axis=0) == 1, ones.argmax(axis=0) + 1, 0).astype(np.uint8)
    label = Column(name, name, False, False, np.full(table.rows, np.nan), {}, words, codes, None)
    preview = tuple((*cells, ("", *words)[code]) for cells, code in zip(table.preview, codes, strict=False))
    return replace(table, columns=(*table.columns, label), preview=preview, label_parts=tuple(run))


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
