"""Everything that the user has set up, as one immutable value."""

from enum import StrEnum

import msgspec

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.bayes.lab import BayesLab
from perceptron_engine.moons.studies import MoonLab

from .board import Board, Text


class DocumentReason(Reason):
    NESTED_LESSON = "A scene cannot hold a lesson of its own."


class Page(StrEnum):
    TRAIN = "train"
    MOONS = "moons"
    BAYES = "bayes"
    LESSONS = "lessons"


class Scene(Record, frozen=True, kw_only=True):
    """One page of a lesson."""

    title: Text = msgspec.field(default_factory=dict)
    text: Text = msgspec.field(default_factory=dict)
    question: Text = msgspec.field(default_factory=dict)
    answer: Text = msgspec.field(default_factory=dict)
    steps: int = 0
    """How far the clicker steps before the answer and the next scene."""
    shows_card: bool = True
    shows_panel: bool = False
    state: "Document" = msgspec.field(default_factory=lambda: Document())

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
        return self.board.dataset, self.board.settings, study, self.bayes.gaussians, self.scenes
