"""Sorts what one student handed in into attempts."""

from collections.abc import Sequence
from datetime import datetime
from typing import Generic, NamedTuple, Protocol, TypeVar

from .checking import Mark
from .hand_ins import HandIn
from .platform_names import file_number, stem_and_suffix, time_in

_TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}


class Work(Protocol):
    @property
    def hand_in(self) -> HandIn | None: ...
    @property
    def mark(self) -> Mark | None: ...


W = TypeVar("W", bound=Work)


class _Entry(NamedTuple, Generic[W]):
    work: W
    file: HandIn
    date: datetime | None
    """In its name."""
    suffix: int


def attempts_among(works: Sequence[W]) -> list[list[W]]:
    """Oldest first. Each starts with what is marked of it, before its copies and the files beside it."""
    if len(works) < 2:
        return [[work] for work in works]
    entries = _entries(works)
    has_dates = any(entry.date for entry in entries)

    def age(entry: _Entry[W]) -> tuple[object, ...]:
        file = entry.file
        date = (entry.date or file.time) if has_dates else None
        return file.turn, date, file.is_late, entry.suffix, file_number(file.place.name), file.time

    entries.sort(key=age)
    tables = [entry for entry in reversed(entries) if entry.work.mark]
    others = sorted((entry for entry in entries if not entry.work.mark), key=_rank)
    attempts: list[list[_Entry[W]]] = []
    for entry in tables + others:
        if attempt := next((each for each in attempts if _belongs_with(entry, each[0])), None):
            attempt.append(entry)
        else:
            attempts.append([entry])
    places = {id(entry): at for at, entry in enumerate(entries)}
    attempts.sort(key=lambda attempt: places[id(attempt[0])])
    return [[entry.work for entry in attempt] for attempt in attempts]


def _entries(works: Sequence[W]) -> list[_Entry[W]]:
    files = [(work, work.hand_in) for work in works if work.hand_in]
    parted = [stem_and_suffix(file.place.stem) for _, file in files]
    stems = {stem for stem, suffix in parted if suffix}
    return [
        # Beside hw-3-1, the 3 of hw-3 is part of the name.
        _Entry(work, file, time_in(file.place.as_posix()), 0 if f"{stem}-{suffix}" in stems else suffix)
        for (work, file), (stem, suffix) in zip(files, parted, strict=True)
    ]


def _is_table(file: HandIn) -> bool:
    return file.place.suffix.lower() in _TABLES


def _rank(entry: _Entry[W]) -> int:
    """Of those with no mark: a table that could not be read, then photos, then the rest."""
    return 0 if _is_table(entry.file) else 1 if entry.file.is_for_the_eye else 2


def _belongs_with(entry: _Entry[W], first: _Entry[W]) -> bool:
    file, mark = entry.file, entry.work.mark
    if file.is_late != first.file.is_late or (entry.date and first.date and entry.date != first.date):
        return False
    if mark:
        return first.work.mark is not None and _steps(mark) == _steps(first.work.mark)
    is_beside = (file.place.parent, file.turn) == (first.file.place.parent, first.file.turn)
    return is_beside and not (_is_table(file) and entry.suffix > first.suffix)


def _steps(mark: Mark) -> list[object]:
    return [step.given for step in mark.steps]
