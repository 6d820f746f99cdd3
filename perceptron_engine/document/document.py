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
    """The set that was last made, kept for marking."""

    @property
    def work(self) -> tuple[object, ...]:
        """What it would hurt to lose: all but the view and the place."""
        moons = self.moons
        study = (
            moons.setups,
            moons.runs,
            moons.sweep_from,
            moons.sweep_to,
            moons.sweep_distances,
            moons.sweep_pocket,
        )
        board = self.board
        return (
            board.dataset,
            board.test,
            board.settings,
            board.rival,
            board.practice_work,
            study,
            self.bayes.gaussians,
            self.scenes,
            self.homework,
        )
