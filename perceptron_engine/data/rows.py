"""A table of floats that never changes, and whose edits copy only the rows that they touch."""

import math
import weakref
from collections.abc import Iterator, Sequence
from functools import cached_property
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.numerals import MAX_MAGNITUDE, NumberReason
from perceptron_engine.base.reasons import Refusal

Floats = NDArray[np.float64]
Indices = NDArray[np.integer]

_BLOCK_VALUES = 250_000
"""Copying or comparing this many takes about a millisecond."""


def _largest(values: Floats) -> float:
    return max(float(values.max(initial=0)), -float(values.min(initial=0)))


def _checked_largest(values: Floats) -> float:
    largest = _largest(values)
    if math.isnan(largest):
        raise Refusal(NumberReason.NOT_A_NUMBER, text="NaN")
    if largest > MAX_MAGNITUDE:
        raise Refusal(NumberReason.TOO_LARGE, text=largest)
    return largest


def _blocks(count: int, features: int) -> Iterator[slice]:
    step = _BLOCK_VALUES // features
    return (slice(start, start + step) for start in range(0, count, step))


class _Base:
    """The array that a table and all its edits share."""

    def __init__(self, array: Floats) -> None:
        self.largest = _checked_largest(array)
        self.array = np.ascontiguousarray(array)
        self.array.flags.writeable = False
        self._last_sums: dict[int, tuple[bytes, Floats]] = {}

    def total(self, counts: Indices) -> Floats:
        """Σ count × row. Only the blocks whose counts differ from the last call's are summed again."""
        total = np.zeros(self.array.shape[1])
        for block in _blocks(*self.array.shape):
            key, last = counts[block].tobytes(), self._last_sums.get(block.start)
            if last is None or last[0] != key:
                last = self._last_sums[block.start] = key, counts[block] @ self.array[block]
            total += last[1]
        return total


class Rows:
    """A base array, some extra rows, and for each row of the table its place among those.

    Indexing, `columns`, `means` and every edit are quick at any size. `array` may copy the whole table.
    """

    def __init__(self, base: _Base, places: Indices | None = None, extra: Floats | None = None) -> None:
        """Places past the end of the base are in `extra`. Without places, the table is the base itself."""
        self._base, self._is_base = base, places is None
        self._extra = np.empty((0, base.array.shape[1])) if extra is None else extra
        if places is not None:
            self._places = places
        self.shape: tuple[int, int] = (len(base.array if places is None else places), base.array.shape[1])
        self.size = self.shape[0] * self.shape[1]
        self._largest = base.largest if places is None else None
        self._gathered: weakref.ref[Floats] | None = None
        self._gathering = Lock()

    @classmethod
    def of(cls, array: Floats) -> "Rows":
        """Takes the array over."""
        return cls(_Base(array))

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, which: int | slice | Indices) -> Floats:
        return self._base.array[which] if self._is_base else self._at(self._places[which])

    def __eq__(self, other: object) -> bool:
        """A block at a time, so that an early difference ends the search."""
        if not isinstance(other, Rows) or self.shape != other.shape:
            return False
        if self is other:
            return True
        if self._base is not other._base:
            return all(np.array_equal(self[block], other[block]) for block in _blocks(*self.shape))
        unsure = np.flatnonzero((self._places != other._places) | (self._places >= len(self._base.array)))
        parts = (unsure[block] for block in _blocks(len(unsure), self.shape[1]))
        return all(np.array_equal(self[part], other[part]) for part in parts)

    @cached_property
    def _places(self) -> Indices:
        return np.arange(len(self), dtype=np.int32)

    @property
    def is_large(self) -> bool:
        """Whether edits share the base. With two features, the plane draws from the whole array anyway."""
        return self.shape[1] > 2 and self.size > _BLOCK_VALUES

    @property
    def storage(self) -> list[NDArray[np.generic]]:
        """The arrays that it keeps in memory. Other tables may share them."""
        return [self._base.array] if self._is_base else [self._base.array, self._places, self._extra]

    @property
    def array(self) -> Floats:
        """The table as one array. A copy is made once for all threads, and lasts while somebody holds it."""
        if self._is_base:
            return self._base.array
        with self._gathering:
            array = self._gathered() if self._gathered else None
            if array is None:
                array = self._gather()
                self._gathered = weakref.ref(array)
        return array

    def _gather(self) -> Floats:
        array = self._base.array[self._span] if self._span else self._at(self._places)
        array.flags.writeable = False
        return array

    @cached_property
    def _span(self) -> slice | None:
        """Where the table lies in the base, if it lies there in one piece."""
        if len(self) and self._places[-1] < len(self._base.array) and (np.diff(self._places) == 1).all():
            return slice(int(self._places[0]), int(self._places[-1]) + 1)
        return None

    def _at(self, places: Indices) -> Floats:
        rows = self._base.array.take(places, axis=0, mode="clip")
        is_extra = places >= len(self._base.array)
        rows[is_extra] = self._extra[places[is_extra] - len(self._base.array)]
        return rows

    def columns(self, features: Sequence[int]) -> Floats:
        chosen = self._base.array[:, features]
        if self._is_base:
            return chosen
        return np.concatenate([chosen, self._extra[:, features]]).take(self._places, axis=0)

    @property
    def largest(self) -> float:
        """The greatest |value|. After an edit it takes a pass over the table."""
        if self._largest is None:  # Python 3.11's cached_property would make all other tables wait.
            self._largest = max(_largest(self[block]) for block in _blocks(*self.shape))
        return self._largest

    @cached_property
    def means(self) -> Floats:
        if not self.is_large:
            return np.asarray(self.array.mean(axis=0))
        in_base = len(self._base.array)
        counts = np.bincount(self._places, minlength=in_base + len(self._extra))
        return np.asarray((self._base.total(counts[:in_base]) + counts[in_base:] @ self._extra) / len(self))

    def replaced(self, index: int, row: Floats) -> "Rows":
        _checked_largest(row)
        places = self._places.copy()
        places[index] = len(self._base.array) + len(self._extra)
        return self._edited(places, np.vstack([self._extra, row]))

    def taken(self, which: slice | Indices) -> "Rows":
        return self._edited(self._places[which], self._extra)

    def joined(self, other: "Rows") -> "Rows":
        """These rows and then the other's."""
        in_base, end = len(self._base.array), len(self._base.array) + len(self._extra)
        if other._base is self._base:
            places, extra = other._places + len(self._extra) * (other._places >= in_base), other._extra
        elif self._is_followed_by(other):  # Rows that were held out have come back.
            places, extra = self._places[-1] + 1 + np.arange(len(other)), self._extra[:0]
        elif self.is_large and not other.is_large:
            places, extra = end + np.arange(len(other)), other.array
        else:
            return Rows.of(np.concatenate([self.array, other.array]))
        all_places = np.concatenate([self._places, places], dtype=np.int32)
        return self._edited(all_places, np.concatenate([self._extra, extra]))

    def _is_followed_by(self, other: "Rows") -> bool:
        span = self._span
        return span is not None and np.array_equal(self._base.array[span.stop :][: len(other)], other.array)

    def _edited(self, places: Indices, extra: Floats) -> "Rows":
        """Extra rows that are no longer used go. A small table that is in pieces gets an array of its own."""
        in_base = len(self._base.array)
        if not in_base:
            return Rows.of(extra[places])
        is_extra, places = places >= in_base, places.copy()
        used, renumbered = np.unique(places[is_extra], return_inverse=True)
        places[is_extra] = in_base + renumbered
        rows = Rows(self._base, places, extra[used - in_base])
        return rows if rows.is_large or rows._span else Rows.of(rows[:])
