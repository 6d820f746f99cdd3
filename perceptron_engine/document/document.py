"""Everything that the user has set up, as one immutable value."""

from enum import StrEnum

import msgspec

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.record import Record
from perceptron_engine.bayes.lab import BayesLab
from perceptron_engine.moons.studies import MoonLab
from perceptron_engine.teaching.homework import Homework

from .board import Board, Text


class Page(StrEnum):
    TRAIN = "train"
    MOONS = "moons"
    BAYES = "bayes"
    LESSONS = "lessons"


class LessonSource(Record, frozen=True, kw_only=True):
    """A lesson as it is written."""

    texts: Text
    """Markdown by language. The first has the fences, and the others translate its words."""
    files: dict[str, bytes] = msgspec.field(default_factory=dict)
    """Files that it names and carries with it, by path. Any others are in the folder of its .md file."""

    def __post_init__(self) -> None:
        require_range("texts", len(self.texts), 1, 50)


class Document(Record, frozen=True, kw_only=True):
    page: Page = Page.TRAIN
    moons: MoonLab = MoonLab()
    bayes: BayesLab = BayesLab()
    board: Board = msgspec.field(default_factory=Board)
    lesson: LessonSource | None = None
    homework: Homework | None = None
    """Only in a set's own file, and in documents that earlier releases saved while a set was open."""

    @property
    def work(self) -> dict[str, object]:
        """What it would hurt to lose, by field: everything that `_NO_WORK` does not name."""
        return _work(self)

    @property
    def is_set_file(self) -> bool:
        """Whether it is a set, alone or with its first exercise, rather than other work with a set."""
        if self.homework is None or not self.homework.students or self.lesson:
            return False
        dataset = self.board.dataset
        return not len(dataset) or dataset == self.homework.dataset(self.homework.students[0])

    def without_set(self) -> "Document":
        """Also without a student's name, which is the title of that student's exercise."""
        if self.homework is None:
            return self
        return self.without_names_of(self.homework).but(homework=None)

    def without_names_of(self, homework: Homework) -> "Document":
        is_named = any(student.label in self.board.title.values() for student in homework.students)
        return self.but(board=self.board.but(title={})) if is_named else self


_NO_WORK: dict[type, set[str]] = {
    Document: {"page"},
    Board: {"view", "cursor", "rival_is_left", "title", "note", "recipe"},
    MoonLab: {"active", "study", "epoch", "update"},
    BayesLab: {"aspect", "epoch", "lines", "threshold"},
}
"""The view, the place, and what a preset says of its points. Any other field is work, and so is a new one."""


def _work(record: Record) -> dict[str, object]:
    fields = msgspec.structs.asdict(record)
    if isinstance(record, Board):
        fields["practice"] = record.practice_work
    return {
        name: _work(value) if type(value) in _NO_WORK else value
        for name, value in fields.items()
        if name not in _NO_WORK[type(record)]
    }
