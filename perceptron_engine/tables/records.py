"""Whether a column's numbers name or date the rows: they count, they are a calendar, or they are codes."""

import math
import re
from statistics import NormalDist

import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE
from perceptron_engine.data.dataset import Floats

from .cells import is_missing, word_key
from .table import Table

CHANCE = 1 / 200
"""A pattern that measurements would show more often than this is no evidence."""
_SURPRISE = -math.log(CHANCE)
_SAMPLE = 1000
_MOST = 0.05, 0.95
_ROWS_OF_A_SHAPE = 50
"""Fewer numbers do not show how they are spread."""
_MANY_GROUPS = 20
"""Sorted measurements, such as hours or doses, often make fewer."""

_YEAR, _MONTH, _DAY = r"(19|20)\d\d", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_DATES = (
    rf"{_YEAR}{_MONTH}({_DAY}(\d\d){{0,3}})?",
    rf"\d\d{_MONTH}{_DAY}",
    rf"([1-9]|{_DAY}){_MONTH}{_YEAR}",
    rf"([1-9]|{_MONTH}){_DAY}{_YEAR}",
)
_SHORT_MONTH, _SHORT_DAY = rf"(?P<month>[1-9]|{_MONTH})", rf"(?P<day>[1-9]|{_DAY})"
_MONTHS_OF_YEARS = rf"{_YEAR}[./]{_SHORT_MONTH}", rf"{_SHORT_MONTH}[./]{_YEAR}"
_DAYS_OF_MONTHS = rf"{_SHORT_MONTH}[./]{_SHORT_DAY}", rf"{_SHORT_DAY}[./]{_SHORT_MONTH}"
_TICKS_IN_A_SECOND = 1, 1e3, 1e6, 1e9


def may_be_records(table: Table, index: int, is_headed_date: bool) -> bool:
    column = table.columns[index]
    sample = column.values[:: 1 + table.rows // _SAMPLE]
    sample = sample[np.abs(sample) <= MAX_MAGNITUDE]
    if len(sample) < 4 or sample.min() < 0 or sample.min() == sample.max():
        return False
    cells = [row[index] for row in table.preview]
    if _are_short_dates(cells, is_headed_date):
        return True
    if (np.floor(sample) < sample).any():
        return _are_times(sample)
    if _is_a_scale(column.numbers):
        return False
    is_first = not any(other.measured for other in table.columns[:index])
    return (
        _count_rows(column.numbers, is_first)
        or _count_groups(column.numbers, is_first)
        or _are_dates(sample)
        or _are_times(sample)
        or _are_padded(cells)
        or _are_codes(sample, is_first, is_unnamed_first=index == 0 and not table.has_header)
    )


def mostly_differ(numbers: Floats) -> bool:
    return len(np.unique(numbers)) >= max(2, len(numbers) / 2)


def count_every_row(numbers: Floats) -> bool:
    """From 0 or 1, in any order."""
    return numbers.min() in (0, 1) and bool((np.diff(np.sort(numbers)) == 1).all())


def _are_few(numbers: Floats) -> bool:
    """A few values over and over, as along a grid."""
    return len(np.unique(numbers)) ** 2 <= 2 * len(numbers)


def _is_a_scale(numbers: Floats) -> bool:
    """Like the ages 18 to 70, in ones. Records are numbered from 0 or 1, or else from 100 or more."""
    return bool(1 < numbers[0] < 100 and np.isin(np.diff(numbers[:_SAMPLE]), (0, 1)).all())


def _count_groups(numbers: Floats, is_first: bool) -> bool:
    """Like 1, 1, 1, 2, 2, 2: a rising count, with several rows for each number."""
    steps = np.diff(numbers)
    if (steps < 0).any() or _are_few(numbers):
        return False
    sizes = np.unique(numbers, return_counts=True)[1]
    # Two neighbouring values of a measurement are equally frequent at most half the time.
    are_even = bool(np.ptp(sizes) == 0 and sizes[0] > 1 and 0.5 ** (len(sizes) - 1) < CHANCE)
    are_many = len(sizes) >= _MANY_GROUPS
    if steps.max() == 1:
        return are_even or bool(are_many and is_first and numbers[0] == 1)
    return are_even and are_many and len(np.unique(steps)) > 2  # Equal steps are a sweep.


def _count_rows(numbers: Floats, is_first: bool) -> bool:
    """They hardly repeat, though they lie so close that measurements would. A count may start again."""
    head = numbers[:_SAMPLE]
    if _are_few(head):
        return False
    steps = np.diff(head)
    if is_first and ((steps == 1).all() or count_every_row(numbers)):
        return True
    falls = np.flatnonzero(steps <= 0) + 1
    if np.median(steps) == 1 and (head[falls] == head.min()).all():
        are_levels = len(falls) > 0 and head.min() == 0  # Like the ages 0 to 99, once for each class.
        return not are_levels and sum(map(_surprise_of_no_repeat, np.split(head, falls))) > _SURPRISE
    if len(np.unique(head)) < 0.98 * len(head):
        return False
    distinct = np.unique(numbers)
    repeats = len(numbers) - len(distinct)
    is_in_order = len(falls) < 0.1 * len(steps) or len(falls) == len(steps)
    may_be_ranks = repeats > 0 or (distinct[0] == 1 and not is_first)
    return (is_in_order or not may_be_ranks) and _surprise_of_no_repeat(distinct) > _SURPRISE * (1 + repeats)


def _surprise_of_no_repeat(numbers: Floats) -> float:
    """−ln of the chance, for as many whole numbers drawn over their range or in their clusters."""
    over_range = -np.log1p(-np.arange(len(numbers)) / (np.ptp(numbers) + 1)).sum()
    # Of two measurements that differ by at most 1, a third are equal.
    in_clusters = math.log(3 / 2) * np.count_nonzero(np.diff(np.sort(numbers)) == 1)
    return float(max(over_range, in_clusters))


def _are_dates(numbers: Floats) -> bool:
    """Years in order, or digits like 202403, 20240315, 240315 or 15032024."""
    if numbers.min() >= 1800 and numbers.max() <= 2050:
        return bool((np.diff(numbers) >= 0).all())
    return any(all(re.fullmatch(date, f"{number:.0f}") for number in numbers) for date in _DATES)


def _are_short_dates(cells: list[str], is_headed_date: bool) -> bool:
    """Like 2024/01, 6.2023 or 3/14, which also read as fractions or decimals."""
    texts = [word_key(cell) for cell in cells if not is_missing(cell)]
    for pattern in (*_MONTHS_OF_YEARS, *_DAYS_OF_MONTHS):
        dates = list(filter(None, map(re.compile(pattern).fullmatch, texts)))
        if dates and len(dates) == len(texts) and (is_headed_date or _are_unlike_numbers(dates)):
            return True
    return False


def _are_unlike_numbers(dates: list[re.Match[str]]) -> bool:
    """Whether nobody would write fractions or decimals in this way."""
    if "day" not in dates[0].groupdict():
        return not all(re.fullmatch(r"\d+\.\d", date[0]) for date in dates)  # Like 1950.3.
    if any(re.search(r"^0|/0", date[0]) for date in dates):
        return True
    days = [int(date["day"]) for date in dates]
    if "." in dates[0][0] or max(days) <= 12 or len(set(days)) < 4:
        return False
    would_cancel = any(math.gcd(int(date["month"]), int(date["day"])) > 1 for date in dates)
    return would_cancel or bool(np.median(np.diff(days)) == 1)


def _are_times(numbers: Floats) -> bool:
    """A spreadsheet's days or Unix times, from 1990 to 2050. Amounts of that size are usually rounded."""
    if _are_recent(years := 1900 + numbers / 365.25):
        return bool(np.ptp(years) < 5 and (numbers % 10).any())
    for seconds in (numbers / ticks for ticks in _TICKS_IN_A_SECOND):
        if _are_recent(years := 1970 + seconds / (365.25 * 86_400)):
            steps = np.diff(np.unique(seconds))
            # A third of the steps between round amounts are multiples of 60.
            in_minutes = not (steps % 60).any() and (1 / 3) ** len(steps) < CHANCE
            return bool(in_minutes or (np.ptp(years) < 5 and (seconds % 1000).any()))
    return False


def _are_recent(years: Floats) -> bool:
    return bool(years.min() > 1990 and years.max() < 2050)


def _are_padded(cells: list[str]) -> bool:
    """Like 0042, and all different."""
    return any(re.fullmatch(r"0\d{3,}", cell) for cell in cells) and len(set(cells)) == len(cells)


def _are_codes(numbers: Floats, is_first: bool, is_unnamed_first: bool) -> bool:
    """Long, different and unrounded numbers that have one format, and not the spread of a measurement."""
    if np.median(numbers) < 10_000 or not mostly_differ(numbers):
        return False
    if np.bincount((numbers % 10).astype(np.intp)).max() > 0.9 * len(numbers):  # Like 25000 or 24999.
        return False
    shows_shape = len(numbers) >= _ROWS_OF_A_SHAPE
    if shows_shape and _make_a_bell(numbers):
        return False
    lengths, starts = np.divmod(np.log10(np.maximum(numbers, 1)) + 1, 1)
    shortest, longest = np.quantile(lengths, _MOST)
    low, high = np.quantile(numbers, _MOST)
    # Amounts of very different sizes start with any digits, by Benford's law.
    start_alike = longest - shortest > 1 and len(starts) * np.ptp(starts) ** (len(starts) - 1) < CHANCE
    # After other measurements, a short list of takings or a drifting population often has one length too.
    may_be_amounts = not is_first and (not shows_shape or np.corrcoef(numbers[1:], numbers[:-1])[0, 1] > 0.5)
    have_one_length = shortest == longest >= (10 if may_be_amounts else 6 if shows_shape else 7)
    return bool(high < 1.1 * low or start_alike or have_one_length or is_unnamed_first)


def _make_a_bell(numbers: Floats) -> bool:
    """Whether a log-normal curve fits, but for chance, and an even spread is not far likelier."""
    sizes, count = np.sort(np.log1p(numbers)), len(numbers)
    if sizes[0] == sizes[-1]:
        return False
    bell = NormalDist(sizes.mean(), sizes.std())
    misfit = max(abs(bell.cdf(size) - (rank + 0.5) / count) for rank, size in enumerate(sizes))
    chance_of_misfit = 2 * math.exp(-2 * count * misfit**2)  # The Kolmogorov-Smirnov test.
    log_odds = count * math.log(np.ptp(numbers)) + sum(np.log(list(map(bell.pdf, sizes))) - sizes)
    return bool(chance_of_misfit > CHANCE and log_odds > math.log(CHANCE))
