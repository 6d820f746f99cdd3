"""A fence's keys, which remember the last one read, so that a refusal can name its line."""

from collections.abc import Collection, Mapping
from typing import Self

from perceptron_engine.base.reasons import Refusal

from .values import Entry, Value, key_of, nearest_refusal


class Entries:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = dict(entries)
        self._last_line = 0

    @classmethod
    def of(cls, values: Mapping[str, Value]) -> Self:
        return cls({key: Entry(value) for key, value in values.items()})

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def __getitem__(self, key: str) -> Value:
        value, self._last_line = self._entries[key]
        return value

    def get(self, key: str, default: Value) -> Value:
        if key not in self:
            return default
        return self[key]

    def has_any(self, *keys: str) -> bool:
        return any(key in self for key in keys)

    def add(self, key: str, value: Value) -> None:
        self._entries[key] = Entry(value)

    def require_among(self, known: Collection[str]) -> None:
        for key in self._entries:
            if key not in known:
                raise nearest_refusal(key, known, key)

    def line_of(self, refusal: Refusal) -> int:
        """Within the fence, from 0."""
        named = self._entries.get(key_of(refusal.field))
        return named.line if named else self._last_line
