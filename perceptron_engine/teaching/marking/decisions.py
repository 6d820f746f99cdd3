"""What the teacher decided by hand: scores, owners, which attempt counts, and the full marks."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple, Self, TypeVar

from perceptron_engine.base.reasons import Refusal

from .reasons import AnswerReason

DECISIONS_SUFFIX = ".marks.json"
Key = TypeVar("Key")
Value = TypeVar("Value")


class Origin(NamedTuple):
    """Tells one student's work from all else, and from a different file of the same name."""

    file: str = ""
    """Empty for a student who handed in no file."""
    fingerprint: str = ""
    sheet: int = 0
    id: str = ""
    """As its cells have it, like the name."""
    name: str = ""


@dataclass(frozen=True)
class Decisions:
    """In each method, None takes the decision back. Students are given by their ids."""

    scores: Mapping[Origin, Fraction] = field(default_factory=dict)
    owners: Mapping[Origin, str] = field(default_factory=dict)
    attempts: Mapping[str, Origin] = field(default_factory=dict)
    out_of: Fraction = Fraction(10)
    """The full marks, out of which the window shows and takes scores."""

    def __post_init__(self) -> None:
        if not all(0 <= score <= 1 for score in self.scores.values()):
            raise Refusal(AnswerReason.NO_SCORE)

    def with_score(self, origin: Origin, score: Fraction | None) -> Self:
        return replace(self, scores=_with(self.scores, origin, score))

    def with_owner(self, origin: Origin, student: str | None) -> Self:
        """A score that was typed for it goes, since it was judged against another exercise."""
        scores = self.scores if self.owners.get(origin) == student else _with(self.scores, origin, None)
        return replace(self, owners=_with(self.owners, origin, student), scores=scores)

    def with_attempt(self, student: str, origin: Origin | None) -> Self:
        return replace(self, attempts=_with(self.attempts, student, origin))


NO_DECISIONS = Decisions()


def _with(entries: Mapping[Key, Value], key: Key, value: Value | None) -> dict[Key, Value]:
    others = {each: kept for each, kept in entries.items() if each != key}
    return others if value is None else others | {key: value}
