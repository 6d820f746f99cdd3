"""Whether a column's numbers count, name or date the rows, and so measure nothing."""

import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE
from perceptron_engine.data.dataset import Floats

from .table import Column, Table

_SAMPLE_ROWS = 1000
_SPREADSHEET_DAYS = 32_874, 54_789
"""From 1990 to 2050."""
_UNIX_SECONDS = 631e6, 2525e6


def may_be_records(table: Table, index: int) -> bool:
    """The first column needs less evidence, since record numbers usually stand there."""
    column, is_first = table.columns[index], index == 0
    numbers = column.values[:: 1 + table.rows // _SAMPLE_ROWS]
    numbers = numbers[np.abs(numbers) <= MAX_MAGNITUDE]
    if len(numbers) < 4 or numbers.min() < 0 or numbers.min() == numbers.max():
        return False
    if (np.floor(numbers) < numbers).any():
        return _are_times(numbers)
    if numbers.max() >= 1900 and (_are_dates(numbers) or _are_codes(numbers, is_first, table.has_header)):
        return True
    if len(np.unique(numbers)) ** 2 <= 2 * len(numbers):  # A few values over and over, as along a grid.
        return False
    return _count(column, is_first) or _are_padded([cells[index] for cells in table.preview])


def mostly_differ(numbers: Floats) -> bool:
    return len(np.unique(numbers)) >= max(2, len(numbers) / 2)


def are_years(numbers: Floats) -> bool:
    return bool(numbers.min() > 1000 and numbers.max() < 3000)


def count_every_row(numbers: Floats) -> bool:
    """From 0 or 1, in any order."""
    return numbers.min() in (0, 1) and bool((np.diff(np.sort(numbers)) == 1).all())


def _count(column: Column, is_first: bool) -> bool:
    """Whether the numbers go up in ones, or are packed closer than measurements could be without a tie."""
    first = column.values[:_SAMPLE_ROWS]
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
