"""Which student a file or a row belongs to: the one whose identifier or name stands whole in it.

All that it says must fit one student. Nobody is guessed, since a wrong owner would get a wrong mark.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.teaching.homework import Student

from .platform_names import account_in, without_additions
from .reasons import AnswerReason

_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")
_PIECE = re.compile(rf"\d+|[{_HAN}]|[^\W\d_{_HAN}]+")
_ACCENTS = re.compile("[\u0300-\u036f'’]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_CALLED_A_STUDENT = re.compile(r"(?<![^\W_])(?:student|id)[ _#]*(\d+)(?![^\W_])|学号[ _:]*(\d+)")
_OF_SOMETHING_ELSE = re.compile(
    r"(?<![^\W_])(img|dsc|pxl|scan|image|photo|screenshot)([ _-]*\d+)+"
    r"|(?<![^\W_])(19|20)\d\d((0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([ _t-]?\d{6})?)?(?![^\W_])"
)
"""A picture's number, a year, or a day written as one number."""
_WORD_AND_NUMBER = re.compile(r"\D+(\d+)")
"""As in Moodle's "Participant 657703", in any language."""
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
_LONGEST_GRADE = len("100.00")

Words = tuple[str, ...]
Index = dict[Words, set[Student]]


def _folded(text: str) -> str:
    """As course websites write names: without case, accents or apostrophes."""
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return plain.casefold().translate(_PLAIN_LETTERS)


def _words(text: str) -> Words:
    """Letters and digits stay together, so that ann10 holds neither 10 nor ann1."""
    return tuple(_WORD.findall(_folded(text)))


def _pieces(text: str) -> Words:
    """Letters apart from digits, so that a name is found in AnnLee3."""
    return tuple(_PIECE.findall(_folded(text)))


def _spellings(name: Words) -> set[Words]:
    """Course websites join names, or put the surname first or last."""
    if not name or name[-1].isdecimal():
        return set()
    if len(name[-1]) == 1:  # An initial, or a Chinese name.
        return {("".join(name),)}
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


def _fitting(signs: Sequence[set[Student]]) -> set[Student]:
    return set.intersection(*signs) if signs else set()


class Owners:
    def __init__(self, students: Sequence[Student]) -> None:
        self._by_id = {student.id: student for student in students}
        ids, numbers, names, spellings, labels = (defaultdict[Words, set[Student]](set) for _ in range(5))
        self._places: dict[str, Student] = {}
        """Those with a name, whose id is only their place on the roster. It is no identifier."""
        for place, student in enumerate(students, 1):
            is_placed = False
            if name := _pieces(student.name):
                names[name].add(student)
                labels[_words(student.label)].add(student)
                for spelling in _spellings(name):
                    spellings[spelling].add(student)
                if is_placed := student.id.rstrip("x") == str(place):
                    self._places[student.id] = student
            for identifier in student.identifiers if is_placed else (student.id, *student.identifiers):
                ids[_words(identifier)].add(student)
                if identifier.isdecimal():  # Spreadsheets drop zeros.
                    numbers[identifier.lstrip("0"),].add(student)
        ids.pop((), None)
        self._ids, self._numbers, self._labels = dict(ids), dict(numbers), dict(labels)
        self._names = {**spellings, **names}
        self._names_with = defaultdict[str, list[set[str]]](list)
        for name in names:
            for word in name:
                self._names_with[word].append(set(name))
        self._longest = max(map(len, (*ids, *names, *labels)), default=0)

    def _with_id(self, text: str) -> set[Student]:
        if not (words := _words(text)):
            return set()
        return self._ids.get(words) or self._numbers.get((" ".join(words).lstrip("0"),), set())

    def _in_id_cell(self, text: str) -> set[Student]:
        """The set's own tables have the id there, which may be a place on the roster."""
        student = self._by_id.get(text) or self._places.get(text.lstrip("0"))
        return {student} if student else self._with_id(text)

    def of_cells(self, id: str, name: str) -> Student | None:
        """By the id, or else by a name that only one student has. Refuses cells that name two students."""
        numbered = self._in_id_cell(id) or self._in_id_cell(id.removesuffix(".0"))
        numbered = numbered or self._labels.get(_words(id)) or self._names.get(_pieces(id), set())
        named = self._names.get(_pieces(name)) or self._labels.get(_words(name), set())
        if not named and not numbered:
            named = self._with_id(name)
        if numbered and named and not numbered & named:
            first, second = (min(each.label for each in some) for some in (numbered, named))
            raise Refusal(AnswerReason.CELLS_DISAGREE, first=first, second=second)
        students = numbered & named or numbered or named
        return next(iter(students)) if len(students) == 1 else None

    def of_file(self, path: PurePath) -> Student:
        """By the file's name and those of its folders."""
        if not (signs := self._signs_in((*path.parent.parts, path.stem))):
            raise Refusal(AnswerReason.NO_STUDENT, name=path.name)
        if len(fitting := _fitting(signs)) != 1:
            first, second, *_ = sorted(student.label for student in fitting or set.union(*signs))
            raise Refusal(AnswerReason.WHICH_STUDENT, name=path.name, first=first, second=second)
        return fitting.pop()

    def named_in(self, part: str) -> set[Student] | None:
        """Those whom one file's or folder's name fits. None if it names nobody."""
        signs = self._signs_in([part])
        return _fitting(signs) if signs else None

    def from_other_accounts(self, student: Student, paths: Sequence[PurePath]) -> set[PurePath]:
        """If some files bear the student's account on the platform, those with another are a namesake's."""
        accounts = {path: account for path in paths if (account := account_in(path.as_posix()))}
        others = {path for path, account in accounts.items() if student not in self._with_id(account)}
        return others if len(others) < len(accounts) else set()

    def of_rows(self, rows: Sequence[Sequence[str]], id_columns: Sequence[int]) -> list[Student | None]:
        """For a gradebook. A short number counts only in `id_columns`, since it may be a grade."""
        found = [self._of_row(row, id_columns) for row in rows]
        identified = {student for student, is_identified in found if is_identified}
        rows_of = Counter(student for student, _ in found)

        def is_named_surely(student: Student) -> bool:
            """Where the table has identifiers, a row with only the name is a namesake's."""
            has_identifier = student.identifiers or student.id not in self._places
            return rows_of[student] == 1 and not (identified and has_identifier)

        return [each if each and (is_sure or is_named_surely(each)) else None for each, is_sure in found]

    def _of_row(self, row: Sequence[str], id_columns: Sequence[int]) -> tuple[Student | None, bool]:
        """And whether an identifier says so. A name may be parted over two cells."""
        ids = [self._in_cell(cell, at in id_columns) for at, cell in enumerate(row)]
        pieces = [_pieces(cell) for cell in row]
        pairs = [pair for one, two in pairwise(pieces) if one and two for pair in (one + two, two + one)]
        names = [self._names[name] for name in (*pairs, *pieces) if name in self._names]
        ids, named = list(filter(None, ids)), [set[Student]().union(*names)] if names else []
        fitting = _fitting(ids + named)
        return (fitting.pop(), bool(ids)) if len(fitting) == 1 else (None, False)

    def _in_cell(self, cell: str, is_id: bool) -> set[Student]:
        if cell.isdecimal():
            return self._with_id(cell) if is_id or len(cell) >= _LONG_NUMBER else set()
        if not any(map(str.isalpha, cell)) and not is_id and len(cell) <= _LONGEST_GRADE:
            return set()
        if students := self._with_id(cell):
            return students
        number = _WORD_AND_NUMBER.fullmatch(cell)
        return self._with_id(number[1]) if number and len(number[1]) >= _LONG_NUMBER else set()

    def _signs_in(self, parts: Sequence[str]) -> list[set[Student]]:
        """For each name or identifier in these parts of a path, the students who have it."""
        texts = [without_additions(part) for part in parts]
        names = [each for text in texts for each in self._whole_names(text)]
        account = account_in("/".join(parts))
        holders = self._with_id(account)
        if account.isdecimal() and len(account) < _SHORTEST_ID:  # It only tells namesakes apart.
            holders = holders & _fitting([students for students, _ in names])
        signs = [students for students, _ in names] + ([holders] if holders else [])
        is_settled = bool(holders and (names or not account.isdecimal()))
        name_words = {word for _, words in names for word in words}
        for text in texts:
            signs += self._labelled(text)
            for word, students in self._identifiers(text, is_named=bool(names)):
                if word not in name_words and not (is_settled and word.isdecimal()):
                    signs.append(students)
        # Only now does a short number count, as in 7.csv.
        wholes = [text for text in texts if not _OF_THE_TASK.fullmatch(_folded(text))]
        return signs or [students for text in wholes if (students := self._with_id(text))]

    def _labelled(self, text: str) -> list[set[Student]]:
        """As the set names its own files."""
        words = _words(text)
        starts = (words[:end] for end in range(2, min(self._longest, len(words)) + 1))
        return [self._labels[start] for start in starts if start in self._labels]

    def _whole_names(self, text: str) -> list[tuple[set[Student], set[str]]]:
        """With their words. One that runs on, like Ann Lee in Ann Lee Smith, may be somebody else's."""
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
                is_anothers = any(name <= words for words in self._names_with.get(word, ()))
                runs_on |= is_anothers or (word.isalpha() and gap in _WITHIN_A_NAME)
            if len(found) > 1 or not runs_on:
                names.append((students, name))
        return names

    def _identifiers(self, text: str, is_named: bool) -> Iterator[tuple[str, set[Student]]]:
        """Those that stand whole in the text, and could be nothing else."""
        folded = _folded(text)
        rest = _OF_SOMETHING_ELSE.sub(" ", folded)
        numbers = [run for run in re.findall(r"\d+", rest) if len(run.lstrip("0")) >= _LONG_NUMBER]
        if not is_named:
            numbers += map("".join, _CALLED_A_STUDENT.findall(folded))
        yield from ((number, students) for number in numbers if (students := self._with_id(number)))
        words = _words(rest)
        for start, end, students in _found(words, self._ids, self._longest):
            id = "".join(words[start:end])
            if not (id.isdecimal() and len(id) < _SHORTEST_ID) and not _OF_THE_TASK.fullmatch(id):
                yield id, students
