"""What every panel reads: the document with its undo steps and results, the mode, and the tool."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import Any, Self, TypeVar

from PySide6.QtCore import QObject, Signal

from perceptron_app.i18n import explain, tr
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import MAX_CLASSES
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document, LessonSource, Page
from perceptron_engine.document.point_edits import Which, points_of
from perceptron_engine.document.practice import Attempt
from perceptron_engine.fast.units import WARM_LOOPS
from perceptron_engine.frame import AnyFrame
from perceptron_engine.lessons.scenes import Script
from perceptron_engine.teaching.by_hand import Place

from .derived import Derived, DerivedByTopic
from .history import History, OpenFile, OpenSet
from .mode import Hand, InLesson, Mode, OwnWork
from .playback import Playback
from .results import Computation, frame_at, run_of
from .side_effects import side_effects
from .tempo import Haste, Tempo
from .worker import Job, Worker

T = TypeVar("T")

_DRAGGED_VIEW = {"bounds", "turn", "tilt", "raised", "drawing"}


class Tool(Enum):
    ADD = auto()
    BRUSH = auto()
    ERASE = auto()
    PICK = auto()
    LINE = auto()


class _Change(Enum):
    STEP = auto()
    """Of the cursor alone."""
    DRAG = auto()
    RESULT = auto()
    OTHER = auto()


class Workbench(QObject):
    """Holds the document, and gives its `Results`. Each is None until the worker has computed it."""

    changed = Signal()
    """`revision` has risen. Visible panels then compare their inputs."""
    setup_changed = Signal()
    """The user has changed more than the cursor. It comes just before `changed`."""
    moved_on = Signal()
    """An edit or another page has made earlier messages out of date."""
    told = Signal(str)
    """A message for the user."""
    failed = Signal(object)
    """An exception that nobody expected."""
    displacing = Signal(object)
    """This document is about to take the place of the present one, which may hold unsaved work."""
    replaced = Signal(bool)
    """Other points have taken the place of the document's, and whether they are a shipped example."""
    presenting_began = Signal()
    setting_wanted = Signal(str)
    """The open sheet is to focus the control with this name."""
    file_wanted = Signal(str, object)
    """The user is to choose a file: the dialog's title, and what to call with the path."""
    opening_wanted = Signal()
    """The user is to choose a file to open."""
    new_lesson_wanted = Signal(object)
    """This source is to become the user's own lesson, once any earlier one is safe."""
    lesson_export_wanted = Signal(str)
    """The lesson on show is to be exported to a file with this suffix."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.history = History()
        self.mode = Mode(OwnWork.on(document))
        self.revision = 0
        """Rises with every change."""
        self.setup_revision = 0
        """Rises with every change but a step of the cursor."""
        self.tempo = Tempo(self)
        self.tempo.came_to_rest.connect(self._show_words)
        self.worker = Worker(self)
        self.playback = Playback(self, self)
        self.ask_to_replace: Callable[[Callable[[], None]], None] = lambda proceed: proceed()
        """The window puts its question about an open file here."""
        self.selection: Which | None = None
        self.plane = Plane(self.board.dataset, self.board.view.axes)
        self.feature_states: dict[type, Any] = {}
        self.warm_ups: list[Callable[[], object]] = [loop.build for loop in WARM_LOOPS]
        self.open_set: OpenSet | None = None
        self.last_page = Page.TRAIN if document.page is Page.LESSONS else document.page
        """The last page of the user's own work with a plot on it."""
        self._loaded_pace = Cursor().pace
        self.is_sheet_open = False
        """Whether the page shows its settings."""
        self.tool = Tool.ADD
        self.class_number = 0
        """The class that a click adds. One past the last class, the next click starts a new class."""
        self.adds_test_points = False
        """Whether clicks and the brush add test points rather than training points."""
        self.handles: tuple[object, tuple[Place, Place]] | None = None
        """The start weights that the line's handles last set, and where that left them."""
        self._derived = DerivedByTopic(self.worker, self)
        self._derived.changed.connect(self._show_result)
        self._derived.step_changed.connect(self._show_words)
        self._derived.failed.connect(self.failed)
        self._frame: AnyFrame | None = None
        self._told_during: object = None
        """The gesture that brought the last message, which the rest of that gesture leaves up."""
        self.run = self.request(run_of(self.board))

    # The document and its results

    @property
    def board(self) -> Board:
        return self.document.board

    @property
    def is_training(self) -> bool:
        return self.document.page is Page.TRAIN

    @property
    def frame(self) -> AnyFrame | None:
        self._frame = frame_at(self.board.cursor, self.run.value, self._frame)
        return self._frame

    def request(self, computation: Computation[T]) -> Derived[T]:
        return self._derived.request(computation, self.board)

    def retry(self) -> None:
        """Start again whatever the user cancelled."""
        self._derived.forget_cancelled()
        self._set(self.document)

    def report(self, error: Exception) -> None:
        """Tell the user why a job gave no result."""
        if isinstance(error, Refusal):
            self.told.emit(explain(error))
        else:
            self.failed.emit(error)

    def warm_up(self) -> None:
        """Have the compiled loops and the slow libraries ready before they are first needed."""

        def build(job: Job) -> None:
            for done, task in enumerate(self.warm_ups, 1):
                task()
                job.report(done / len(self.warm_ups))  # Closing the window need not wait for the rest.

        self.worker.submit(Job("compile", build, lambda _: None, self.failed.emit))

    # Changes that can be undone

    def edit(self, document: Document, gesture: object = None) -> None:
        """Consecutive edits with the same gesture share one undo step."""
        if document == self.document:
            return
        self.history.record(self.document, gesture, is_load=False)
        if gesture is None or gesture != self._told_during:
            self._told_during = None
            self.moved_on.emit()
        message = side_effects(self.board, document.board)
        self._set(document, _Change.OTHER if gesture is None else _Change.DRAG)
        if message:
            self._told_during = gesture
            self.told.emit(message)

    def edit_board(self, board: Board, gesture: object = None) -> None:
        self.edit(self.document.but(board=board), gesture)

    def load(self, document: Document) -> None:
        """Replace everything, view and cursor too, in one step that can be undone."""
        self.history.record(self.document, None, is_load=True)
        self._replace(document)

    def _replace(self, document: Document) -> None:
        self.moved_on.emit()
        self.playback.pause()
        self.selection = self.handles = None
        self.adds_test_points = False
        if self.class_number >= document.board.dataset.class_count:
            self.class_number = 0
        if (document.board.dataset, document.board.settings) != (self.board.dataset, self.board.settings):
            self._derived.forget_those_of_points()
        self._set(document)

    def load_board(self, board: Board) -> None:
        """Put other points on the canvas. The panel, weight space, layers, step size and practice stay.

        Proofs does not, since it hides the steps. A preset's own step size holds only for that preset.
        """
        keeps_panel = board.view.panel == "log" and self.board.view.panel != "proofs"
        panel = self.board.view.panel if keeps_panel else board.view.panel
        keeps_pictures = "weight-space" in self.board.view.pictures and not board.dataset.picture_side
        pictures = self.board.view.pictures if keeps_pictures else board.view.pictures
        view = board.view.but(panel=panel, layers=self.board.view.layers, pictures=pictures)
        cursor, own_pace = board.cursor, board.cursor.pace
        if own_pace == Cursor().pace and self.board.cursor.pace != self._loaded_pace:
            cursor = cursor.but(**self.board.cursor.pace)
        self._loaded_pace = own_pace
        board = board.but(view=view, cursor=cursor)
        if self.board.is_practising:
            board = board.with_practice(Attempt())
        self.load(self.document.but(page=Page.TRAIN, board=board))

    def start_afresh(
        self, board: Board, is_example: bool = False, then: Callable[[], None] = lambda: None
    ) -> None:
        def replace() -> None:
            self.displacing.emit(self.document.but(board=board))
            self.load_board(board)
            self.replaced.emit(is_example)
            then()

        self.ask_to_replace(replace)

    def load_example(self, board: Board) -> None:
        self.start_afresh(board, is_example=True)

    def undo(self) -> None:
        self.selection = None
        self.moved_on.emit()
        self._set(self.history.undo(self.document))

    def redo(self) -> None:
        self.moved_on.emit()
        if self.history.future and self.history.future[-1].is_load:
            self.displacing.emit(self.history.future[-1].document)
        self.selection = None
        self._set(self.history.redo(self.document))

    # The view, the place and the tool

    def adjust(self, document: Document) -> None:
        """Change the document with no undo step."""
        if document != self.document:
            self._set(document)

    def look(self, **changes: Any) -> None:
        view = self.board.view.but(**changes)
        if view != self.board.view:
            change = _Change.DRAG if changes.keys() <= _DRAGGED_VIEW else _Change.OTHER
            self._set(self.document.but(board=self.board.but(view=view)), change)

    def seek(self, cursor: Cursor) -> None:
        before, board = self.board.cursor, self.board.but(cursor=cursor)
        if board.cursor != before:
            keeps_stride = cursor.pace == before.pace
            is_step = keeps_stride and not board.is_asking  # In practice it also changes the question.
            self._set(self.document.but(board=board), _Change.STEP if is_step else _Change.OTHER)

    def turn_to(self, page: Page) -> None:
        self.playback.pause()
        self.moved_on.emit()
        self.is_sheet_open &= page is self.document.page
        if page is Page.LESSONS:
            self.end_lesson()
        self._set(self.document.but(page=page))

    def open_sheet(self, wanted: bool = True, setting: str = "") -> None:
        self.is_sheet_open = wanted
        self.announce()
        if setting:
            self.setting_wanted.emit(setting)

    @property
    def selected(self) -> int | None:
        """The index of the selected point, if it is a training point."""
        return None if self.selection is None or self.selection.is_test else self.selection.place

    def select(self, index: int | None, is_test: bool = False) -> None:
        selection = None if index is None else Which(index, is_test)
        if selection != self.selection:
            self.selection = selection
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

    def take_set(self, open_set: OpenSet | None) -> None:
        self.open_set = open_set
        self.announce()

    # Modes

    def present(self, wanted: bool) -> None:
        self.mode = replace(self.mode, hand=Hand.POINTER if wanted else None)
        if wanted:
            self.is_sheet_open = False
            self.presenting_began.emit()
        self.announce()

    def toggle_hand(self, hand: Hand) -> None:
        if self.mode.is_presenting:
            self.mode = replace(self.mode, hand=Hand.POINTER if self.mode.hand is hand else hand)
            self.announce()

    @property
    def own_document(self) -> Document:
        """What gets saved. A lesson leaves it as it is."""
        return self.mode.lesson.own_document if self.mode.lesson else self.document

    @property
    def own_history(self) -> History:
        return self.mode.lesson.own_history if self.mode.lesson else self.history

    @property
    def has_lesson_changes(self) -> bool:
        """Whether the lecturer has changed the work that the scene came with."""
        lesson = self.mode.lesson
        return lesson is not None and all(self.document.work != state.work for state in lesson.scene.states)

    def edit_own_lesson(self, source: LessonSource | None, gesture: object = None) -> None:
        if self.mode.lesson:
            self.own_history.record(self.own_document, gesture, is_load=False)
            self.adjust_own_lesson(source)
        else:
            self.edit(self.document.but(lesson=source), gesture)

    def adjust_own_lesson(self, source: LessonSource | None) -> None:
        """With no undo step. A lesson that is playing goes on as it began."""
        own = self.own_document.but(lesson=source)
        if playing := self.mode.lesson:
            self.mode = replace(self.mode, activity=replace(playing, own_document=own))
            self.announce()
        else:
            self._set(own)

    def show_scene(self, script: Script, index: int, document: Document | None = None) -> None:
        """From its start, or at `document`. The first scene sets the user's own work aside."""
        self.playback.pause()
        document = document or script.scenes[index].state
        lesson = InLesson(self.own_document, self.own_history, script, index)
        if self.mode.lesson:
            self.displacing.emit(document)
            self.history.record(self.document, None, is_load=True)
        else:
            self.history = History()
        self.mode, self.is_sheet_open = self.mode.in_lesson(lesson), False
        self._replace(document)

    def toggle_exploring(self) -> None:
        """Leave the scene for the full window, or come back to it at the step where it was left."""
        lesson = self.mode.lesson
        if lesson and lesson.left_at:
            self.show_scene(lesson.script, lesson.index, lesson.left_at)
        elif lesson:
            self.mode = self.mode.in_lesson(replace(lesson, left_at=self.document))
            self.announce()

    def end_lesson(self) -> None:
        lesson, last, has_changes = self.mode.lesson, self.document, self.has_lesson_changes
        if lesson is None:
            return
        self.playback.pause()
        own = lesson.own_document
        self.displacing.emit(own)
        self.mode, self.history = replace(self.mode, activity=OwnWork.on(own)), lesson.own_history
        if has_changes:
            file = self.history.file if own.lesson else OpenFile()
            self.history.offer_redo(last.but(lesson=own.lesson), file)
        self._replace(own)
        if has_changes:
            self.told.emit(tr("Your own work is back. Redo brings back what you changed in the lesson."))

    # Telling the panels

    def announce(self) -> None:
        """Have every panel show a change, at once. For state that is kept beside the document."""
        self._announce(_Change.OTHER)

    def _show_result(self) -> None:
        self._announce(_Change.RESULT)

    def _show_words(self) -> None:
        self.revision += 1
        self.changed.emit()

    def _announce(self, change: _Change) -> None:
        if change is _Change.OTHER:
            self.tempo.reset()
        elif change is _Change.STEP:
            self.tempo.count_move(Haste.STEPS)
        elif change is _Change.DRAG:
            self.tempo.count_move(Haste.DRAG, awaits_result=self.run.is_pending)
        elif not self.run.is_pending:
            self.tempo.count_result()
        self.revision += 1
        if change is not _Change.STEP:
            self.setup_revision += 1
        if change in (_Change.DRAG, _Change.OTHER):
            self.setup_changed.emit()
        self.changed.emit()

    def _set(self, document: Document, change: _Change = _Change.OTHER) -> None:
        self.document, board = document, document.board
        if not _can_use(self.tool, board):
            self.tool, change = Tool.ADD, _Change.OTHER
        if change is not _Change.STEP:
            self._follow_setup()
        self._announce(change)

    def _follow_setup(self) -> None:
        document, board, dataset = self.document, self.board, self.board.dataset
        self.mode = self.mode.following(document)
        if document.page is not Page.LESSONS and not self.mode.lesson:
            self.last_page = document.page
        self.class_number = min(self.class_number, dataset.class_count)
        if self.plane.dataset is not dataset or self.plane.axes != board.view.axes[: dataset.features]:
            if self.plane.dataset.features != dataset.features:
                self._derived.forget_those_of_points()
            self.plane = Plane(dataset, board.view.axes)
        if self.selection and self.selection.place >= len(points_of(board, self.selection.is_test)):
            self.selection = None
        self.request(run_of(board))


def _can_use(tool: Tool, board: Board) -> bool:
    if tool is Tool.LINE:  # It edits only the primal form's start weights.
        return board.cursor.count == 0 and board.has_one_line and not board.settings.refusal_of(w0=(1,))
    return tool is not Tool.PICK or not board.why_no_picks()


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
