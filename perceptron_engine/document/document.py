"""Everything that the user has set up, as one immutable value."""

from enum import StrEnum

import msgspec

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.bayes.lab import BayesLab
from perceptron_engine.moons.studies import MoonLab
from perceptron_engine.teaching.homework import Homework

from .board import Board, Text


class DocumentReason(Reason):
    NESTED_LESSON = "A scene cannot hold a lesson of its own."


class Page(StrEnum):
    TRAIN = "train"
    MOONS = "moons"
    BAYES = "bayes"
    LESSONS = "lessons"


class Beat(Record, frozen=True, kw_only=True):
    """What one press of the clicker brings to a scene."""

    text: Text = msgspec.field(default_factory=dict)
    """Added below the words so far."""
    state: "Document | None" = None
    """Takes the place of the picture so far."""
    shows_card: bool | None = None
    shows_panel: bool | None = None
    """None leaves it as it is."""
    steps: int = 0
    """How far further presses step before the next beat."""

    def __post_init__(self) -> None:
        require_range("steps", self.steps, 0, 10_000)
        if self.state and (self.state.scenes or self.state.page is Page.LESSONS):
            raise Refusal(DocumentReason.NESTED_LESSON)


class Scene(Record, frozen=True, kw_only=True):
    """One page of a lesson."""

    title: Text = msgspec.field(default_factory=dict)
    text: Text = msgspec.field(default_factory=dict)
    question: Text = msgspec.field(default_factory=dict)
    answer: Text = msgspec.field(default_factory=dict)
    steps: int = 0
    """How far the clicker steps before the beats, the answer and the next scene."""
    beats: tuple[Beat, ...] = ()
    notes: Text = msgspec.field(default_factory=dict)
    """For the speaker alone."""
    is_typeset: bool = False
    """Whether its words are Markdown with LaTeX between dollar signs. Otherwise they are shown as typed."""
    shows_picture: bool = True
    image: bytes = b""
    """An imported PNG or JPEG picture, shown in the place of the document's."""
    shows_card: bool = True
    shows_panel: bool = False
    state: "Document" = msgspec.field(default_factory=lambda: Document())

    @property
    def states(self) -> list["Document"]:
        """Every document that it shows."""
        return [self.state, *(beat.state for beat in self.beats if beat.state)]

    def __post_init__(self) -> None:
        require_range("steps", self.steps, 0, 10_000)
        if self.state.scenes or self.state.page is Page.LESSONS:
            raise Refusal(DocumentReason.NESTED_LESSON)


class Document(Record, frozen=True, kw_only=True):
    page: Page = Page.TRAIN
    moons: MoonLab = MoonLab()
    bayes: BayesLab = BayesLab()
    board: Board = msgspec.field(default_factory=Board)
    scenes: tuple[Scene, ...] = ()
    homework: Homework | None = None
    """Only in a set's own file, and in documents that earlier releases saved while a set was open."""

    @property
    def work(self) -> dict[str, object]:
        """What it would hurt to lose, by field: everything that `_NO_WORK` does not name."""
        return _work(self)

    @property
    def is_set_file(self) -> bool:
        """Whether it is a set, alone or with its first exercise, rather than other work with a set."""
        if self.homework is None or not self.homework.students or self.scenes:
            return False
        dataset = self.board.dataset
        return not len(dataset) or dataset == self.homework.dataset(self.homework.students[0])

    def without_set(self) -> "Document":
        """Also without a student's name, which is the title of that student's exercise."""
        if self.homework is None:
            return self
        labels = {student.label for student in self.homework.students}

        def nameless(document: Document) -> Document:
            board = document.board
            title = {} if labels.intersection(board.title.values()) else board.title
            return document.but(board=board.but(title=title), homework=None)

        scenes = tuple(scene.but(state=nameless(scene.state)) for scene in self.scenes)
        return nameless(self).but(scenes=scenes)


_NO_WORK: dict[type, set[str]] = {
    Document: {"page"},
    Board: {"view", "cursor", "rival_is_left", "title", "note", "recipe"},
    MoonLab: {"active", "study", "epoch"},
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
