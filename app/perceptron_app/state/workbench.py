"""What every panel reads: the document and its results, with the modes and tools of one window."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, Self

from PySide6.QtCore import QObject, Signal

from perceptron_app.i18n import tr
from perceptron_engine.data.dataset import MAX_CLASSES
from perceptron_engine.data.plane import Bounds
from perceptron_engine.document.document import Document, Page
from perceptron_engine.fast.units import WARM_LOOPS
from perceptron_engine.teaching.by_hand import Place

from .editor import Editor
from .findings import Findings
from .open_file import OpenSet
from .playback import Playback
from .worker import Job


class Tool(Enum):
    ADD = auto()
    BRUSH = auto()
    ERASE = auto()
    PICK = auto()
    LINE = auto()


class Hand(Enum):
    """What the mouse does while presenting."""

    POINTER = auto()
    PEN = auto()
    EDIT = auto()


class LessonMode(Enum):
    OFF = auto()
    ON_STAGE = auto()
    EXPLORING = auto()
    """The lecturer has left the script for the full window."""


class Workbench(Editor):
    turning = Signal(object)
    """The user is turning to this page."""
    presenting_began = Signal()
    file_wanted = Signal(str, object)
    """The user is to choose a file: the dialog's title, and what to call with the path."""
    lesson_export_wanted = Signal(str, object, str)
    """The lesson's title, its scenes, and the file's suffix."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(document, parent)
        self.playback = Playback(self)
        self.findings = Findings(self)
        self.feature_states: dict[type, Any] = {}
        self.warm_ups: list[Callable[[], object]] = [loop.build for loop in WARM_LOOPS]
        self.open_set: OpenSet | None = None
        self.lesson_mode = LessonMode.OFF
        self.is_presenting = False
        self.hand = Hand.POINTER
        self.last_page = Page.TRAIN if document.page is Page.LESSONS else document.page
        """The last page with a plot on it."""
        self.plot_bounds: dict[str, Bounds] = {}
        """What each figure last showed, by name, where the document does not hold its panning and zooming."""
        self.tool = Tool.ADD
        self.class_number = 0
        """The class that a click adds. One past the last class, the next click starts a new class."""
        self.adds_test_points = False
        """Whether clicks and the brush add test points rather than training points."""
        self.handles: tuple[object, tuple[Place, Place]] | None = None
        """The start weights that the line's handles last set, and where that left them."""

    @property
    def is_training(self) -> bool:
        return self.document.page is Page.TRAIN

    @property
    def is_practising(self) -> bool:
        return self.board.is_practising

    @property
    def is_quizzing(self) -> bool:
        """Whether the user is being asked about the next step, so that panels must not give it away."""
        return self.board.is_asking or self.board.cursor.in_two_beats

    @property
    def is_on_stage(self) -> bool:
        if self.lesson_mode is not LessonMode.OFF:
            return self.lesson_mode is LessonMode.ON_STAGE
        return self.is_presenting and self.document.page is not Page.LESSONS

    @property
    def can_edit(self) -> bool:
        """Whether clicks and plain keys may change points and settings."""
        return self.hand is Hand.EDIT or not (self.is_presenting and self.is_on_stage)

    def edit(self, document: Document, gesture: object = None) -> None:
        had_work = self.board.practice_work
        super().edit(document, gesture)
        if had_work and not self.board.practice_work:
            self.told.emit(tr("Practice starts afresh. Undo brings your answers back."))

    def load(self, document: Document) -> None:
        self.handles = None
        self.adds_test_points = False
        if self.class_number >= document.board.dataset.class_count:
            self.class_number = 0
        super().load(document)

    def take_set(self, open_set: OpenSet | None) -> None:
        self.open_set = open_set
        self.announce()

    def turn_to(self, page: Page) -> None:
        self.playback.pause()
        self.moved_on.emit()
        self.turning.emit(page)
        self._set(self.document.but(page=page))

    def present(self, wanted: bool) -> None:
        self.is_presenting, self.hand = wanted, Hand.POINTER
        if wanted:
            self.presenting_began.emit()
        self.announce()

    def toggle_hand(self, hand: Hand) -> None:
        self.hand = Hand.POINTER if self.hand is hand else hand
        self.announce()

    @property
    def classes_in_reach(self) -> int:
        """The present classes, and a new one if there is room for it."""
        return min(self.board.dataset.class_count + 1, MAX_CLASSES)

    @property
    def next_class(self) -> int:
        """The class that a right-click adds."""
        return self.class_number + 1 if self.class_number + 1 < self.board.dataset.class_count else 0

    def take_tool(self, tool: Tool, class_number: int | None = None) -> None:
        self.tool = tool
        if class_number is not None:
            self.class_number = class_number
        self.announce()

    def add_test_points(self, wanted: bool) -> None:
        self.adds_test_points = wanted
        self.take_tool(Tool.BRUSH if self.tool is Tool.BRUSH else Tool.ADD)

    def toggle_tool(self, tool: Tool) -> None:
        if tool is Tool.LINE:
            self.playback.to_start()
        self.take_tool(Tool.ADD if self.tool is tool else tool)

    def warm_up(self) -> None:
        """Have the compiled loops and the slow libraries ready before they are first needed."""

        def build(job: Job) -> None:
            for done, task in enumerate(self.warm_ups, 1):
                task()
                job.report(done / len(self.warm_ups))  # Closing the window need not wait for the rest.

        self.worker.submit(Job("compile", build, lambda _: None, self.failed.emit))

    def _set(self, document: Document, announce: Callable[[], None] | None = None) -> None:
        if document.page is not Page.LESSONS:
            self.last_page = document.page
        board = document.board
        self.class_number = min(self.class_number, board.dataset.class_count)
        tool = self.tool
        if self.tool is Tool.LINE and (
            board.cursor.count != 0 or not board.has_one_line or board.settings.refusal_of(w0=(1,))
        ):
            self.tool = Tool.ADD  # The line tool edits only the primal form's start weights.
        if self.tool is Tool.PICK and board.why_no_picks():
            self.tool = Tool.ADD
        super()._set(document, announce if self.tool is tool else None)


class FeatureState:
    """What one feature keeps beside the document. The workbench does not know its features."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    @classmethod
    def of(cls, bench: Workbench) -> Self:
        """This workbench's instance, made on first use."""
        if cls not in bench.feature_states:
            bench.feature_states[cls] = cls(bench)
        state: Self = bench.feature_states[cls]
        return state
