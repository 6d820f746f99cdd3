"""Which student a file or a row belongs to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.teaching.homework import Student

from .reasons import AnswerReason

_TOKEN = re.compile(r"\d+|[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+")
_COPY = re.compile(r"(?<=\S)\s*\(\d{1,2}\)$|\d{4}-\d\d-\d\d(-\d\d){0,3}")
"""What a browser or a course website adds: "(2)", or the time."""
_NUMBERS_THE_TASK = {"hw", "homework", "week", "assignment", "lab", "v", "version", "attempt", "copy"}
_NUMBERS_THE_TASK |= {"sheet", "book", "chapter", "业", "第"}
_SHORT_NUMBER = 3

Tokens = tuple[str, ...]


def _tokens(text: str) -> Tokens:
    """Words, numbers and Chinese characters, so that 12 is never found in 112."""
    return tuple(_TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()))


def _without_zeros(tokens: Tokens) -> Tokens:
    return tuple(token.lstrip("0") or "0" if token.isdecimal() else token for token in tokens)


class _Match(NamedTuple):
    student: Student
    start: int
    end: int
    weight: int


class Owners:
    def __init__(self, students: Sequence[Student]) -> None:
        self._by_id = {student.id: student for student in students}
        self._exactly: dict[Tokens, list[Student]] = defaultdict(list)
        self._loosely: dict[Tokens, list[Student]] = defaultdict(list)
        for student in students:
            id_tokens, name = _tokens(student.id), _tokens(student.name)
            for tokens in {id_tokens, name} - {()}:
                self._exactly[tokens].append(student)
            # Spreadsheets drop zeros, and course websites join names or put the surname first.
            turned = name[-1:] + name[:-1]
            others = {_without_zeros(id_tokens)}
            if name and not name[-1].isdecimal() and len(name[-1]) > 1:
                others |= {turned, ("".join(name),), ("".join(turned),)}
            for tokens in others - {()}:
                self._loosely[tokens].append(student)
        self._longest = max(map(len, self._exactly), default=0)

    def _called(self, tokens: Tokens) -> list[Student]:
        return self._exactly.get(tokens) or self._loosely.get(_without_zeros(tokens)) or []

    def of_cells(self, id: str, name: str) -> Student | None:
        """By the id, or else by a name that only one student has."""
        if id in self._by_id:
            return self._by_id[id]
        for text in (id.removesuffix(".0"), name):
            if len(students := self._called(_tokens(text))) == 1:
                return students[0]
        return None

    def of_file(self, path: PurePath) -> Student:
        """By the file's name and those of its folders. A name or a long number counts most."""
        weights: dict[Student, int] = defaultdict(int)
        for part in (*path.parent.parts, path.stem):
            for match in self._matches(_tokens(_COPY.sub("", part))):
                weights[match.student] += match.weight
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        if not ranked:
            raise Refusal(AnswerReason.NO_STUDENT, name=path.name)
        if len(ranked) > 1 and weights[ranked[0]] == weights[ranked[1]]:
            first, second = ranked[0].label, ranked[1].label
            raise Refusal(AnswerReason.WHICH_STUDENT, name=path.name, first=first, second=second)
        return ranked[0]

    def _matches(self, tokens: Tokens) -> list[_Match]:
        """Leaves out a match that lies inside a longer one."""
        found = []
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + self._longest, len(tokens)) + 1):
                part = tokens[start:end]
                is_short = len(part) == 1 and part[0].isdecimal() and len(part[0]) <= _SHORT_NUMBER
                if is_short and start and tokens[start - 1] in _NUMBERS_THE_TASK:
                    continue
                weight = 10 if not is_short else 3 if len(tokens) == 1 else 1
                found += [_Match(student, start, end, weight) for student in self._called(part)]
        spans = {(match.start, match.end) for match in found}
        return [
            match
            for match in found
            if not any(a <= match.start and match.end <= z for a, z in spans - {(match.start, match.end)})
        ]
