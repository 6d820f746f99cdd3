"""A student's record of practice: the place reached, and the score so far."""

from typing import Self

import msgspec

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.teaching.slips import Kind

from .cursor import Cursor

_MOST = 10**12
_KINDS = {kind.name.lower(): kind for kind in Kind}


class AttemptReason(Reason):
    BAD_RECORD = "The record of practice does not add up."


class Attempt(Record, frozen=True, kw_only=True):
    """A step is one question. Only the question reached can be answered, so none is scored twice."""

    is_on: bool = True
    """Otherwise the student has left practice, and may come back to this place."""
    is_finished: bool = False
    visit: int = 1
    question: int = 0
    """Among those of the visit, from 0."""
    typed: tuple[str, ...] = ()
    """What stands in the fields."""
    wrong: tuple[str, ...] = ()
    """The last wrong answer to this question."""
    is_wrong_again: bool = False
    """That was not the first."""
    is_shown: bool = False
    """This question was skipped, and its working is on show."""
    is_praised: bool = False
    """The question before was answered."""
    steps: int = 0
    """Those tried or skipped."""
    right: int = 0
    """At the first try."""
    skipped: int = 0
    errors: dict[str, int] = msgspec.field(default_factory=dict)
    """Wrong first tries, by kind."""
    restarts: int = 0

    def __post_init__(self) -> None:
        require_range("visit", self.visit, 1, _MOST)
        counts = (self.question, self.right, self.skipped, *self.errors.values())
        if min(counts) < 0 or self.right + self.skipped > self.steps or self.errors.keys() - _KINDS.keys():
            raise Refusal(AttemptReason.BAD_RECORD)

    @property
    def has_begun(self) -> bool:
        return bool(self.steps or any(self.typed))

    @property
    def errors_by_kind(self) -> dict[Kind, int]:
        return {_KINDS[name]: count for name, count in self.errors.items()}

    def afresh(self) -> Self:
        return type(self)(restarts=self.restarts + 1)

    def after_right(self) -> Self:
        return self if self.wrong else self.but(steps=self.steps + 1, right=self.right + 1)

    def after_wrong(self, texts: tuple[str, ...], kind: Kind) -> Self:
        tried, name = (
            self.but(wrong=texts, is_wrong_again=bool(self.wrong), is_praised=False),
            kind.name.lower(),
        )
        if self.wrong:
            return tried
        return tried.but(steps=self.steps + 1, errors=self.errors | {name: self.errors.get(name, 0) + 1})

    def after_skip(self) -> Self:
        steps = self.steps if self.wrong else self.steps + 1
        return self.but(is_shown=True, steps=steps, skipped=self.skipped + 1)

    def moved_on(self, questions: int, visits: int) -> Self:
        """At the next question, given how many this visit has, and how many visits the run has."""
        moved = self.but(
            typed=(), wrong=(), is_wrong_again=False, is_shown=False, is_praised=not self.is_shown
        )
        if self.question + 1 < questions:
            return moved.but(question=self.question + 1)
        return moved.but(visit=self.visit + 1, question=0, is_finished=self.visit >= visits)

    def at_question(self, cursor: Cursor) -> Cursor:
        return cursor.but(unit=Unit.VISIT, stride=Unit.VISIT, count=self.visit, is_testing=True)

    def behind_question(self, cursor: Cursor) -> Cursor:
        """After the last visit that is complete."""
        return cursor.but(unit=Unit.VISIT, stride=Unit.UPDATE, count=self.visit - 1, is_testing=False)

    def within_reach(self, cursor: Cursor) -> Cursor:
        """The cursor may go back over the visits done, and never past the question."""
        if (
            cursor.count is None
            or cursor.count >= self.visit
            or (cursor.count and cursor.unit is not Unit.VISIT)
        ):
            return self.at_question(cursor)
        return cursor.but(unit=Unit.VISIT, stride=Unit.VISIT, is_testing=False)
