"""Which student a file or a row belongs to. Nobody is guessed: a wrong owner would get a wrong mark."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.teaching.homework import Student

from .reasons import AnswerReason

_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")
_PIECE = re.compile(rf"\d+|[{_HAN}]|[^\W\d_{_HAN}]+")
_ACCENTS = re.compile("[\u0300-\u036f'’]")
_ADDED = re.compile(r"(?<=\S)\s*\(\d{1,2}\)$|(?<!\d)(19|20)\d\d-[01]\d-[0-3]\d(-\d\d){0,3}(?!\d)")
"""What a browser or a course website adds: "(2)", or the time."""
_CALLED_A_STUDENT = re.compile(r"(?<![^\W_])(?:student|id)[ _#]*(\d+)(?![^\W_])|学号[ _:]*(\d+)")
_OF_SOMETHING_ELSE = re.compile(r"(img|dsc|scan|image|photo)[ _-]*\d+|(?<!\w)(19|20)\d\d(?!\w)")
"""A picture's number, or a year."""
_OF_THE_TASK = re.compile(
    r"(?<![^\W\d_])(hw|homework|assignment|exercise|problem|week|answers?|solutions?|table|final|copy|late"
    r"|perceptron|student|attempt|v)(?![^\W\d_])|作业|答案|习题|练习|感知机|副本|学号|第|的|班"
)
"""Words that may stand beside a name without being part of it."""
_WITHIN_A_NAME = ("", " ", "-", ", ")
_LONG_NUMBER = 5
"""So many digits are no accident."""
_SHORTEST_ID = 4
"""Among other words, a shorter id could as well number the task, the attempt or a copy."""

Words = tuple[str, ...]
Index = dict[Words, set[Student]]


def _folded(text: str) -> str:
    """As course websites write names: without case, accents or apostrophes."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()


def _words(text: str) -> Words:
    """Letters and digits stay together, so that ann10 holds neither 10 nor ann1."""
    return tuple(_WORD.findall(_folded(text)))


def _pieces(text: str) -> Words:
    """Letters apart from digits, so that a name is found in AnnLee3."""
    return tuple(_PIECE.findall(_folded(text)))


def _spellings(name: Words) -> set[Words]:
    """Course websites join names, or put the surname first or last."""
    if not name or name[-1].isdecimal() or len(name[-1]) == 1:
        return set()
    orders = {name, *(name[at:] + name[:at] for at in range(1, len(name)))}
    return orders | {("".join(order),) for order in orders}


def _found(words: Words, index: Index, longest: int) -> Iterator[tuple[int, int, set[Student]]]:
    """Where the runs of words in the index start and end, but none that lies inside a longer one."""
    reached = 0
    for start in range(len(words)):
        ends = range(min(start + longest, len(words)), max(start, reached), -1)
        if end := next((end for end in ends if words[start:end] in index), 0):
            reached = end
            yield start, end, index[words[start:end]]


class Owners:
    def __init__(self, students: Sequence[Student]) -> None:
        self._by_id = {student.id: student for student in students}
        ids, numbers, names, spellings, labels = (defaultdict[Words, set[Student]](set) for _ in range(5))
        self._placed = set[Student]()
        """Those with a name, whose id is only their place on the roster."""
        for place, student in enumerate(students, 1):
            ids[_words(student.id)].add(student)
            if student.id.isdecimal():  # Spreadsheets drop zeros.
                numbers[student.id.lstrip("0"),].add(student)
            if name := _pieces(student.name):
                names[name].add(student)
                labels[_words(student.label)].add(student)
                for spelling in _spellings(name):
                    spellings[spelling].add(student)
                if student.id.rstrip("x") == str(place):
                    self._placed.add(student)
        self._ids, self._numbers, self._labels = dict(ids), dict(numbers), dict(labels)
        self._names = {**spellings, **names}
        self._name_words = [set(name) for name in names]
        self._longest = max(map(len, (*ids, *names, *labels)), default=0)

    def _with_id(self, text: str) -> set[Student]:
        if text in self._by_id:
            return {self._by_id[text]}
        if not (words := _words(text)):
            return set()
        return self._ids.get(words) or self._numbers.get((" ".join(words).lstrip("0"),), set())

    def of_cells(self, id: str, name: str) -> Student | None:
        """By the id, or else by a name that only one student has. Refuses cells that name two students."""
        numbered = self._with_id(id) or self._with_id(id.removesuffix(".0"))
        numbered = numbered or self._labels.get(_words(id)) or self._names.get(_pieces(id), set())
        named = self._names.get(_pieces(name)) or self._labels.get(_words(name), set())
        if not named and not numbered:
            named = self._with_id(name) - self._placed
        if numbered and named and not numbered & named:
            first, second = (min(each.label for each in some) for some in (numbered, named))
            raise Refusal(AnswerReason.CELLS_DISAGREE, first=first, second=second)
        students = numbered & named or numbered or named
        return next(iter(students)) if len(students) == 1 else None

    def of_file(self, path: PurePath) -> Student:
        """By the file's name and those of its folders. All that they say must fit one student."""
        parts = [_ADDED.sub("", part) for part in (*path.parent.parts, path.stem)]
        signs = [students for part in parts for students in self._signs(part)]
        if not signs:  # Only now does a short number count, as in 7.csv.
            signs = [students for part in parts if (students := self._with_id(part) - self._placed)]
        if not signs:
            raise Refusal(AnswerReason.NO_STUDENT, name=path.name)
        fitting = set.intersection(*signs)
        if len(fitting) != 1:
            first, second, *_ = sorted(student.label for student in fitting or set.union(*signs))
            raise Refusal(AnswerReason.WHICH_STUDENT, name=path.name, first=first, second=second)
        return fitting.pop()

    def _whole_names(self, text: str) -> list[set[Student]]:
        """A name that runs on, like Ann Lee in Ann Lee Smith, may be somebody else's, and does not count."""
        folded = _folded(text)
        pieces, names = list(_PIECE.finditer(folded)), []
        of_the_task = {at for word in _OF_THE_TASK.finditer(folded) for at in range(*word.span())}
        found = list(_found(tuple(piece[0] for piece in pieces), self._names, self._longest))
        for start, end, students in found:
            name, runs_on = {piece[0] for piece in pieces[start:end]}, False
            for left, beside in ((start - 1, start - 1), (end - 1, end)):
                if not 0 <= beside < len(pieces) or pieces[beside].start() in of_the_task:
                    continue
                word, gap = pieces[beside][0], folded[pieces[left].end() : pieces[left + 1].start()]
                is_anothers = any(name | {word} <= words for words in self._name_words)
                runs_on |= is_anothers or (word.isalpha() and gap in _WITHIN_A_NAME)
            if len(found) > 1 or not runs_on:
                names.append(students)
        return names

    def _signs(self, text: str) -> Iterator[set[Student]]:
        """For each name or id in the text, the students who have it."""
        words, folded = _words(text), _folded(text)
        for end in range(2, min(self._longest, len(words)) + 1):  # As the set names its own files.
            if words[:end] in self._labels:
                yield self._labels[words[:end]]
        names = self._whole_names(text)
        yield from names
        numbers = [run for run in re.findall(r"\d+", folded) if len(run.lstrip("0")) >= _LONG_NUMBER]
        if not names:
            numbers += map("".join, _CALLED_A_STUDENT.findall(folded))
        yield from filter(None, (self._with_id(number) - self._placed for number in numbers))
        rest = _words(_OF_SOMETHING_ELSE.sub(" ", folded.replace("_", " ")))
        for start, end, students in _found(rest, self._ids, self._longest):
            id = "".join(rest[start:end])
            is_short = id.isdecimal() and len(id) < _SHORTEST_ID
            if not is_short and students - self._placed:
                yield students - self._placed
