"""Undo and redo, as stacks of whole documents, each with the file that it belongs to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.document import Document, LessonSource
from perceptron_engine.formats.saved import SUFFIX
from perceptron_engine.teaching.homework import Homework


@dataclass(eq=False)
class OpenFile:
    """The file of one piece of work. New work gets a new instance, so a late save cannot rename it."""

    path: Path | None = None
    kept: Document | None = None
    """What needs no saving: the file's content, or an example as it came."""
    fingerprints: dict[Path, str] = field(default_factory=dict)
    """Of each file as this work last read or wrote it. The worker updates them between saves."""
    carried_set: Homework | None = None
    """What an earlier release saved in the file beside the work. It goes to no other file."""
    folder: Path | None = None
    """Where the lesson's pictures and tables are, if it has been a Markdown file."""
    stored_lesson: LessonSource | None = None
    """The lesson as the file has it."""

    @property
    def is_markdown(self) -> bool:
        """Whether the file holds the lesson alone."""
        return self.path is not None and self.path.suffix.lower() != SUFFIX

    def holds_lesson(self, lesson: LessonSource | None) -> bool:
        return bool(lesson and self.stored_lesson and lesson.texts == self.stored_lesson.texts)


class OpenSet(NamedTuple):
    """The set that marking uses. It is no part of the document, so nothing made from that has its roster."""

    homework: Homework
    path: Path | None
    """None if it came from a recovery copy."""


_MOST_STEPS = 500
_MOST_BYTES = 200_000_000
_MOST_BYTES_OF_FEW = 500_000_000
"""The last five steps may take more, but not so much that a table of MNIST's size is kept twice."""


class _Entry(NamedTuple):
    document: Document
    is_load: bool
    """Undoing a load brings back its view and cursor. Undoing an edit leaves them where they are."""
    file: OpenFile


def _datasets(entries: Iterable[_Entry]) -> list[Dataset]:
    boards = (entry.document.board for entry in entries)
    return [dataset for board in boards for dataset in (board.dataset, board.test) if dataset]


def _bytes(entries: list[_Entry]) -> int:
    """An array or a text counts once, however many edits share it."""
    arrays = (array for dataset in _datasets(entries) for array in (*dataset.rows.storage, dataset.labels))
    lessons = (entry.document.lesson for entry in entries if entry.document.lesson)
    texts = {id(text): len(text) for lesson in lessons for text in lesson.texts.values()}
    return sum({id(array): array.nbytes for array in arrays}.values()) + sum(texts.values())


class History:
    def __init__(self) -> None:
        self.past: list[_Entry] = []
        self.future: list[_Entry] = []
        self.file = OpenFile()
        """Of the present document. Undo and redo bring each document back with its own."""
        self._gesture: object = None

    def record(self, before: Document, gesture: object, is_load: bool) -> None:
        """Add an undo step. Consecutive edits with the same gesture share one."""
        self.future.clear()
        if gesture is None or gesture is not self._gesture:
            self.past.append(_Entry(before, is_load, self.file))
            while len(self.past) > 1 and self._is_too_long():
                del self.past[0]
            self._empty_memos(self.past[-1])
        self._gesture = gesture

    def begin(self, file: OpenFile) -> None:
        self.past, self.future, self.file, self._gesture = [], [], file, None

    def offer_redo(self, document: Document, file: OpenFile) -> None:
        self.future.append(_Entry(document, True, file))

    def undo(self, now: Document) -> Document:
        return self._move(self.past, self.future, now)

    def redo(self, now: Document) -> Document:
        return self._move(self.future, self.past, now)

    def _is_too_long(self) -> bool:
        """The edits of a table that alone passes the limit may add a quarter to it."""
        most = _MOST_BYTES if len(self.past) > 5 else _MOST_BYTES_OF_FEW
        return len(self.past) > _MOST_STEPS or _bytes(self.past) > max(most, 1.25 * _bytes(self.past[-1:]))

    def _empty_memos(self, *recent: _Entry) -> None:
        """What was worked out from a dataset takes far more memory than its edit."""
        in_use = {id(dataset) for dataset in _datasets(recent)}
        for dataset in _datasets([*self.past, *self.future]):
            if id(dataset) not in in_use:
                dataset.memo.clear()

    def _move(self, source: list[_Entry], target: list[_Entry], now: Document) -> Document:
        if not source:
            return now
        self._gesture = None
        document, is_load, file = entry = source.pop()
        target.append(_Entry(now, is_load, self.file))
        self._empty_memos(entry, target[-1])
        self.file = file
        if is_load:
            return document
        board = document.board.but(view=now.board.view, cursor=now.board.cursor)
        return document.but(board=board.with_practice_of(now.board))
