"""What came of marking one student's work, and which of their results are one attempt."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.teaching.homework import Student

from .answer_table import AnswerTable
from .checking import Mark
from .decisions import Origin
from .hand_ins import HandIn
from .platform_names import file_number, stamped_time, stem_and_suffix, time_in

_TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}


class Outcome(Reason):
    CORRECT = "correct"
    WRONG = "wrong"
    BLANK = "not filled in"
    BY_EYE = "to mark by eye"
    MISSING = "no file"
    UNREADABLE = "cannot be read"
    NO_STUDENT = "no such student"


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    id: str = ""
    name: str = ""
    file: str = ""
    """Its path within the folder."""
    mark: Mark | None = None
    problem: Refusal | None = None
    """Why there is no mark."""
    tables: int = 1
    """How many different tables the student handed in."""
    origin: Origin | None = None
    """What a decision about it is saved under."""
    named_after: Student | None = None
    """Another student, whose name the file bears."""
    doubts: tuple[Refusal, ...] = ()
    """About whose work a file is."""
    is_latest: bool = False
    """Whether it comes from the table that was last added to a folder's."""
    score: Fraction | None = None
    """From 0 to 1. None where nothing was marked and nothing was typed."""
    table_score: Fraction | None = None
    """What the table earns, where a photo or a document beside it may hold the rest."""
    is_typed: bool = False
    is_given: bool = False
    """Whether its student was chosen by hand."""
    hand_in: HandIn | None = None
    beside: tuple[HandIn, ...] = ()
    """The attempt's other files, such as more photos."""
    attempt: int | None = None
    """In a set, its place among the student's attempts, from 1."""
    attempts: tuple["Result", ...] = ()
    """All the student's, oldest first. Only the result that counts has them."""
    table: AnswerTable | None = field(default=None, repr=False)
    is_alone: bool = True
    """Whether its file holds nobody else's rows."""
    deadline: datetime | None = None

    @property
    def label(self) -> str:
        return f"{self.id} {self.name}".strip()

    @property
    def is_late(self) -> bool:
        """By the website's own word in the file's name, or by its time there."""
        if self.hand_in is None:
            return False
        time = stamped_time(self.hand_in.place.as_posix())
        return self.hand_in.is_late or bool(time and self.deadline and time > self.deadline)

    @property
    def is_marked_by_eye(self) -> bool:
        return self.outcome is Outcome.BY_EYE and self.is_typed


def has_student(result: Result) -> bool:
    """Said of a set's results."""
    return bool(result.id) and result.outcome is not Outcome.NO_STUDENT


class _Entry(NamedTuple):
    result: Result
    file: HandIn
    date: datetime | None
    """In its name."""
    suffix: int


def attempts_among(results: Sequence[Result]) -> list[list[Result]]:
    """Oldest first. Each starts with what is marked of it, before its copies and the files beside it."""
    if len(results) < 2:
        return [[result] for result in results]
    entries = _entries(results)
    has_dates = any(entry.date for entry in entries)

    def age(entry: _Entry) -> tuple[object, ...]:
        file = entry.file
        date = (entry.date or file.time) if has_dates else None
        return file.turn, date, file.is_late, entry.suffix, file_number(file.place.name), file.time

    entries.sort(key=age)
    tables = [entry for entry in reversed(entries) if entry.result.mark]
    others = sorted((entry for entry in entries if not entry.result.mark), key=_rank)
    attempts: list[list[_Entry]] = []
    for entry in tables + others:
        if attempt := next((each for each in attempts if _belongs_with(entry, each[0])), None):
            attempt.append(entry)
        else:
            attempts.append([entry])
    places = {id(entry): at for at, entry in enumerate(entries)}
    attempts.sort(key=lambda attempt: places[id(attempt[0])])
    return [[entry.result for entry in attempt] for attempt in attempts]


def _entries(results: Sequence[Result]) -> list[_Entry]:
    files = [(result, result.hand_in) for result in results if result.hand_in]
    parted = [stem_and_suffix(file.place.stem) for _, file in files]
    stems = {stem for stem, suffix in parted if suffix}
    return [
        # Beside hw-3-1, the 3 of hw-3 is part of the name.
        _Entry(result, file, _date_in(file.place.as_posix()), 0 if f"{stem}-{suffix}" in stems else suffix)
        for (result, file), (stem, suffix) in zip(files, parted, strict=True)
    ]


def _date_in(path: str) -> datetime | None:
    return stamped_time(path) or time_in(path)


def _is_table(file: HandIn) -> bool:
    return file.place.suffix.lower() in _TABLES


def _rank(entry: _Entry) -> int:
    """Of those with no mark: a table that could not be read, then photos, then the rest."""
    return 0 if _is_table(entry.file) else 1 if entry.file.is_for_the_eye else 2


def _belongs_with(entry: _Entry, first: _Entry) -> bool:
    file, mark = entry.file, entry.result.mark
    if file.is_late != first.file.is_late or (entry.date and first.date and entry.date != first.date):
        return False
    if mark:
        return first.result.mark is not None and _steps(mark) == _steps(first.result.mark)
    is_beside = (file.place.parent, file.turn) == (first.file.place.parent, first.file.turn)
    return is_beside and not (_is_table(file) and entry.suffix > first.suffix)


def _steps(mark: Mark) -> list[object]:
    return [step.given for step in mark.steps]
