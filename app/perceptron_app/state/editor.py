"""Holds the document, changes it with undo, and keeps its run in step."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document, Page
from perceptron_engine.document.point_edits import Which, points_of
from perceptron_engine.document.practice import Attempt
from perceptron_engine.document.view import Picture, Tab
from perceptron_engine.frame import AnyFrame, Frame

from .derived import Derived
from .history import History
from .results import Computation, run_of
from .side_effects import side_effects
from .tempo import Tempo
from .worker import Worker

T = TypeVar("T")

_DRAGGED_VIEW = {"bounds", "turn", "tilt", "raised", "drawing"}


class Editor(QObject):
    """Holds the document, and gives its `Results`. Each is None until the worker has computed it."""

    changed = Signal()
    """`revision` has risen. Visible panels then compare their inputs."""
    moved_on = Signal()
    """An edit or another page has made earlier messages out of date."""
    loading = Signal()
    """The whole document is about to be replaced."""
    told = Signal(str)
    """A message for the user."""
    failed = Signal(object)
    """An exception that nobody expected."""
    displacing = Signal(object)
    """This document is about to take the place of the present one, which may hold unsaved work."""
    replaced = Signal(bool)
    """Other points have taken the place of the document's, and whether they are a shipped example."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.revision = 0
        """Rises with every change."""
        self.setup_revision = 0
        """Rises with every change but a step of the cursor."""
        self.tempo = Tempo(self)
        self.tempo.came_to_rest.connect(self._announce_step)
        self.history = History()
        self.worker = Worker(self)
        self.ask_to_replace: Callable[[Callable[[], None]], None] = lambda proceed: proceed()
        """The window puts its question about an open file here."""
        self.selection: Which | None = None
        self.plane = Plane(self.board.dataset, self.board.view.axes)
        self._derived: dict[str, Derived[Any]] = {}
        self._using_points: list[Derived[Any]] = []
        self._frame: AnyFrame | None = None
        self._told_during: object = None
        """The gesture that brought the last message, which the rest of that gesture leaves up."""
        self.run = self.request(run_of(self.board))

    def request(self, computation: Computation[T]) -> Derived[T]:
        """Start the computation on the worker, unless its inputs are those of the last request."""
        derived = self._derived.get(computation.topic)
        if derived is None:
            derived = Derived(self.worker, computation.topic, computation.title)
            derived.changed.connect(self._announce_result)
            derived.failed.connect(self.failed)
            self._derived[computation.topic] = derived
            if computation.uses_points:
                self._using_points.append(derived)
        return derived.request(computation.inputs, computation.work)

    @property
    def board(self) -> Board:
        return self.document.board

    @property
    def selected(self) -> int | None:
        """The index of the selected point, if it is a training point."""
        return None if self.selection is None or self.selection.is_test else self.selection.place

    @property
    def frame(self) -> AnyFrame | None:
        run = self.run.value
        if run is None:
            self._frame = None
            return None
        visit, is_testing = self.board.cursor.visit(run), self.board.cursor.is_testing_in(run)
        wanted, last = (run, visit, is_testing and visit > 0), self._frame
        if last is None or (last.run, last.visit, last.is_testing) != wanted:
            self._frame = Frame(run, visit, is_testing)
        return self._frame

    def edit(self, document: Document, gesture: object = None) -> None:
        """Change the document, and record the change for undo."""
        if document != self.document:
            self.history.record(self.document, gesture, is_load=False)
            if gesture is None or gesture != self._told_during:
                self._told_during = None
                self.moved_on.emit()
            message = side_effects(self.board, document.board)
            self._set(document, self.announce if gesture is None else self._announce_drag)
            if message:
                self._told_during = gesture
                self.told.emit(message)

    def edit_board(self, board: Board, gesture: object = None) -> None:
        self.edit(self.document.but(board=board), gesture)

    def load(self, document: Document) -> None:
        """Replace everything, view and cursor too, in one step that can be undone."""
        self.history.record(self.document, None, is_load=True)
        self.moved_on.emit()
        self.loading.emit()
        self.selection = None
        if (document.board.dataset, document.board.settings) != (self.board.dataset, self.board.settings):
            self._forget_results()
        self._set(document)

    def load_board(self, board: Board) -> None:
        """Put other points on the canvas. The panel, weight space, layers, step size and practice stay."""
        panel = self.board.view.panel if board.view.panel is Tab.LOG else board.view.panel
        keeps_pictures = Picture.WEIGHTS in self.board.view.pictures and not board.dataset.picture_side
        pictures = self.board.view.pictures if keeps_pictures else board.view.pictures
        view = board.view.but(panel=panel, layers=self.board.view.layers, pictures=pictures)
        cursor = board.cursor.but(
            stride=self.board.cursor.stride, in_two_beats=self.board.cursor.in_two_beats
        )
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

    def adjust(self, document: Document) -> None:
        """Change the view or the cursor, with no undo step."""
        self._set(document)

    def look(self, **changes: Any) -> None:
        view = self.board.view.but(**changes)
        if view != self.board.view:
            announce = self._announce_drag if changes.keys() <= _DRAGGED_VIEW else self.announce
            self._set(self.document.but(board=self.board.but(view=view)), announce)

    def seek(self, cursor: Cursor) -> None:
        before, board = self.board.cursor, self.board.but(cursor=cursor)
        if board.cursor == before:
            return
        if (cursor.stride, cursor.in_two_beats) == (before.stride, before.in_two_beats):
            self.tempo.count_move()
            self._set(self.document.but(board=board), self._announce_step)
        else:
            self._set(self.document.but(board=board))

    def select(self, index: int | None, is_test: bool = False) -> None:
        selection = None if index is None else Which(index, is_test)
        if selection != self.selection:
            self.selection = selection
            self.announce()

    def announce(self) -> None:
        """Have every panel show a change, at once. For state that is kept beside the document."""
        self.tempo.reset()
        self._announce_result()

    def _announce_drag(self) -> None:
        self.tempo.count_move()
        self._announce_result()

    def _announce_result(self) -> None:
        self.setup_revision += 1
        self._announce_step()

    def _announce_step(self) -> None:
        self.revision += 1
        self.changed.emit()

    def retry(self) -> None:
        """Start again whatever the user cancelled."""
        for derived in self._derived.values():
            if derived.was_cancelled:
                derived.forget()
        self._set(self.document)

    def _forget_results(self) -> None:
        for derived in self._using_points:
            derived.forget()

    def _set(self, document: Document, announce: Callable[[], None] | None = None) -> None:
        self.document = document
        dataset, axes = self.board.dataset, self.board.view.axes
        if self.plane.dataset is not dataset or self.plane.axes != axes[: dataset.features]:
            if self.plane.dataset.features != dataset.features:
                self._forget_results()
            self.plane = Plane(dataset, axes)
        if self.selection and self.selection.place >= len(points_of(self.board, self.selection.is_test)):
            self.selection = None
        self.request(run_of(self.board))
        (announce or self.announce)()
