"""A lesson as it is played. It follows from the lesson's text, and is never saved."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import Document, LessonSource

MOST_STEPS = 10_000


class Fault(NamedTuple):
    """A mistake in a lesson's text."""

    line: int
    cause: Refusal
    translation: str = ""
    """The language of the translation that it is in, if it is in one."""


class Picture(NamedTuple):
    content: bytes
    """PNG or JPEG."""
    description: Text


class Shown(NamedTuple):
    """What stands beside the words."""

    plot: bool = False
    card: bool = False
    tab: bool = False
    picture: Picture | None = None
    """Takes the place of the plot."""


@dataclass(frozen=True)
class Question:
    text: Text
    choices: tuple[Text, ...] = ()
    correct: tuple[int, ...] = ()
    """The places of the ticked choices, from 0."""
    answer: Text = field(default_factory=dict)

    @property
    def has_answer(self) -> bool:
        return bool(self.correct or self.answer)


@dataclass(frozen=True, kw_only=True)
class Beat:
    """What a scene starts with, or what one press of the clicker brings to it."""

    text: Text = field(default_factory=dict)
    """Added below the words so far."""
    question: Question | None = None
    """It stays until the next question or the scene's end. The press before that shows its answer."""
    state: Document | None = None
    """Takes the place of the document so far."""
    keeps_place: bool = False
    """Whether the new state stays at the step that the presses have reached."""
    shown: Shown = field(default_factory=Shown)
    steps: int = 0
    """How far further presses step before the next beat."""
    asks_for_a_line: bool = False
    line: int = 1
    """Where it starts in the lesson's text."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Scene:
    title: Text = field(default_factory=dict)
    part: Text = field(default_factory=dict)
    """The name of the part that begins here, if one does."""
    beats: tuple[Beat, ...] = (Beat(),)
    notes: Text = field(default_factory=dict)
    """For the speaker alone."""
    line: int = 1
    faults: tuple[Fault, ...] = ()

    @cached_property
    def states(self) -> list[Document]:
        """Every document that it shows. Words alone stand on an empty one."""
        return [beat.state for beat in self.beats if beat.state] or [Document()]

    @property
    def state(self) -> Document:
        return self.states[0]

    @property
    def shown_texts(self) -> list[Text]:
        """All that an audience would see."""
        questions = [beat.question for beat in self.beats if beat.question]
        asked = (text for each in questions for text in (each.text, *each.choices, each.answer))
        return [self.title, *(beat.text for beat in self.beats), *asked]

    def question_at(self, beat: int) -> Question | None:
        """The question that stands while this beat is the newest."""
        return next((each.question for each in reversed(self.beats[: beat + 1]) if each.question), None)


@dataclass(frozen=True, eq=False)
class Script:
    title: Text
    scenes: tuple[Scene, ...]
    faults: tuple[Fault, ...] = ()
    """All of them, those of the scenes too."""
    source: LessonSource | None = None
