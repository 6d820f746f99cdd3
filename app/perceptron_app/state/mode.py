"""What the window is being used for, as one value. Each question that depends on it is answered here."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from perceptron_engine.document.document import Document, Page
from perceptron_engine.lessons.scenes import Scene, Script

from .history import History


class Hand(Enum):
    """What the mouse does while presenting."""

    POINTER = auto()
    PEN = auto()
    EDIT = auto()


class OwnWork(Enum):
    """What the user is doing outside a lesson. It follows from the document."""

    EDITING = auto()
    PRACTISING = auto()
    CHOOSING_LESSONS = auto()

    @staticmethod
    def on(document: Document) -> "OwnWork":
        if document.page is Page.LESSONS:
            return OwnWork.CHOOSING_LESSONS
        return OwnWork.PRACTISING if document.board.is_practising else OwnWork.EDITING


@dataclass(frozen=True, eq=False)
class InLesson:
    """A lesson is playing. The user's own document and its undo steps wait here until it ends."""

    own_document: Document
    own_history: History
    script: Script
    index: int
    left_at: Document | None = None
    """The scene as the lecturer left it, while exploring in the full window."""

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self.script.scenes

    @property
    def scene(self) -> Scene:
        return self.scenes[self.index]

    @property
    def place_text(self) -> str:
        return f"{self.index + 1} / {len(self.scenes)}"


@dataclass(frozen=True)
class Mode:
    """Any activity can be presented."""

    activity: OwnWork | InLesson
    hand: Hand | None = None
    """None unless presenting."""

    def following(self, document: Document) -> Self:
        return self if self.lesson else replace(self, activity=OwnWork.on(document))

    def in_lesson(self, lesson: InLesson) -> Self:
        """At another scene, or leaving or rejoining one. Edit goes off, lest a stray click spoil it."""
        return replace(self, activity=lesson, hand=Hand.POINTER if self.hand is Hand.EDIT else self.hand)

    @property
    def is_presenting(self) -> bool:
        return self.hand is not None

    @property
    def is_practising(self) -> bool:
        return self.activity is OwnWork.PRACTISING

    @property
    def lesson(self) -> InLesson | None:
        return self.activity if isinstance(self.activity, InLesson) else None

    @property
    def scene(self) -> Scene | None:
        """The scene on stage. None while exploring."""
        return self.lesson.scene if self.lesson and self.lesson.left_at is None else None

    @property
    def is_on_stage(self) -> bool:
        """Whether the lean layout takes the place of the one with every control."""
        if self.lesson:
            return self.scene is not None
        return self.is_presenting and self.activity is not OwnWork.CHOOSING_LESSONS

    @property
    def is_for_audience(self) -> bool:
        """Whether it has large type and the clicker's keys: on the stage, and while exploring."""
        return self.is_presenting and self.activity is not OwnWork.CHOOSING_LESSONS

    @property
    def guards_work(self) -> bool:
        """Whether the mouse only points, unless Edit is switched on."""
        return self.is_presenting and self.is_on_stage

    @property
    def can_edit(self) -> bool:
        """Whether clicks and plain keys may change points and settings."""
        return self.hand is Hand.EDIT or not self.guards_work
