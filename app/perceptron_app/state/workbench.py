"""The one place that holds the document, changes it, and asks the worker for what follows."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, Signal

from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.lessons.state import Lesson
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.practice.state import Practice
from perceptron_app.i18n import later
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.document import Board, Cursor, Document, Layer, Page, Panel
from perceptron_engine.frame import Frame
from perceptron_engine.learners.perceptron import compiled
from perceptron_engine.learners.perceptron.run import Trace
from perceptron_engine.runs.curves import Curves, curves
from perceptron_engine.runs.pocket import Pocket, pocket
from perceptron_engine.runs.settings import Form
from perceptron_engine.teaching.by_hand import Place
from perceptron_engine.training import train

from .derived import Derived
from .history import History
from .playback import Playback
from .proofs import Proofs
from .worker import Job, Worker


class Tool(Enum):
    ADD = auto()
    BRUSH = auto()
    ERASE = auto()
    PICK = auto()
    LINE = auto()


class Workbench(QObject):
    changed = Signal()
    """Anything at all. Visible panels then read what they need."""
    moved_on = Signal()
    """An edit or another page has made earlier messages out of date."""
    told = Signal(str)
    failed = Signal(object)
    displacing = Signal(object)
    """This document is about to take the place of the present one, which may hold unsaved work."""
    replaced = Signal(bool)
    """Other points have taken the place of the document's, and whether they are a shipped example."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.history = History()
        self.worker = Worker(self)
        self.playback = Playback(self)
        self.lesson, self.practice = Lesson(self), Practice(self)
        self.ask_to_replace: Callable[[Callable[[], None]], None] = lambda proceed: proceed()
        """The window puts its question about an open file here."""
        self.is_presenting = False
        self.last_page = Page.TRAIN
        """The last one with a plot on it."""
        self.tool, self.label = Tool.ADD, 1
        self.selected: int | None = None
        self._derived: list[Derived[Any]] = []
        self.run: Derived[Trace] = self.derive("train", later("Training"))
        self._curves: Derived[Curves] = self.derive("curves", later("Measuring the curves"))
        self._pocket: Derived[Pocket] = self.derive("pocket", later("Filling the pocket"))
        self.moons, self.bayes = MoonBench(self), BayesBench(self)
        self.proofs = Proofs(self)
        self.handles: tuple[object, tuple[Place, Place]] | None = None
        """The start weights that the line's handles last set, and where that left them."""
        self._frame: Frame | None = None
        self.plane = Plane(self.board.dataset, self.board.view.axes)
        self._set(document)

    def derive(self, topic: str, title: str) -> Derived[Any]:
        derived: Derived[Any] = Derived(self.worker, topic, title)
        derived.changed.connect(self.changed)
        derived.failed.connect(self.failed)
        self._derived.append(derived)
        return derived

    @property
    def board(self) -> Board:
        return self.document.board

    @property
    def is_training(self) -> bool:
        return self.document.page is Page.TRAIN

    @property
    def is_quizzing(self) -> bool:
        """Someone is being asked about the next step, so nothing may give it away."""
        return self.practice.is_on or self.board.cursor.in_two_beats

    @property
    def is_on_stage(self) -> bool:
        if self.lesson.is_on:
            return not self.lesson.is_exploring
        return self.is_presenting and self.document.page is not Page.LESSONS

    @property
    def frame(self) -> Frame | None:
        trace = self.run.value
        if trace is None:
            self._frame = None
            return None
        visit, is_testing = self.board.cursor.visit(trace), self.board.cursor.is_testing
        if self.practice.is_on and not self.lesson.is_on and not is_testing and visit < trace.visits:
            visit, is_testing = visit + 1, True  # The student is always asked about the next visit.
        last = self._frame
        if last is None or (last.trace, last.visit, last.is_testing) != (
            trace,
            visit,
            is_testing and visit > 0,
        ):
            self._frame = Frame(trace, visit, is_testing)
        return self._frame

    def curves(self, trace: Trace) -> Derived[Curves]:
        return self._curves.request(trace, lambda job: curves(trace, job.report))

    def pocket(self) -> Pocket | None:
        trace = self.run.value
        if trace is None or not trace.settings.pocket:
            return None
        kept = self._pocket.request(trace, lambda job: pocket(trace, job.report)).value
        return kept if kept and kept.trace.samples.features == trace.samples.features else None

    def evidence(self) -> tuple[dict[int, Floats] | None, Verdict | None, Pocket | None]:
        """The hulls, the verdict and the pocket, where the canvas is to show them."""
        layers = self.board.shown_layers
        hulls = self.proofs.hulls().value if Layer.HULLS in layers else None
        return hulls, self.proofs.verdict().value if Layer.PROOF in layers else None, self.pocket()

    def edit(self, document: Document, gesture: object = None) -> None:
        """A change that can be undone."""
        if document != self.document:
            self.history.record(self.document, gesture, is_load=False)
            self.moved_on.emit()
            self._set(document)

    def edit_board(self, board: Board, gesture: object = None) -> None:
        self.edit(self.document.but(board=board), gesture)

    def load(self, document: Document) -> None:
        """Replace everything, view and cursor too, in one step that can be undone."""
        self.history.record(self.document, None, is_load=True)
        self.moved_on.emit()
        self.playback.pause()
        self.selected = None
        self.handles = None
        if (document.board.dataset, document.board.settings) != (self.board.dataset, self.board.settings):
            self._forget_results()
        self._set(document)

    def load_board(self, board: Board) -> None:
        """Put other points on the canvas. The open panel, the layers and the size of a step stay."""
        panel = self.board.view.panel if board.view.panel is Panel.LOG else board.view.panel
        view = board.view.but(panel=panel, layers=self.board.view.layers)
        cursor = board.cursor.but(
            stride=self.board.cursor.stride, in_two_beats=self.board.cursor.in_two_beats
        )
        self.load(self.document.but(page=Page.TRAIN, board=board.but(view=view, cursor=cursor)))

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
        self.selected = None
        self._set(self.history.undo(self.document))

    def redo(self) -> None:
        if self.history.future and self.history.future[-1].is_load:
            self.displacing.emit(self.history.future[-1].document)
        self.selected = None
        self._set(self.history.redo(self.document))

    def adjust(self, document: Document) -> None:
        """A change of view or place, which is no edit."""
        self._set(document)

    def look(self, **changes: Any) -> None:
        self._set(self.document.but(board=self.board.but(view=self.board.view.but(**changes))))

    def seek(self, cursor: Cursor) -> None:
        self._set(self.document.but(board=self.board.but(cursor=cursor)))

    def turn_to(self, page: Page) -> None:
        self.playback.pause()
        self.moved_on.emit()
        if page is Page.LESSONS:
            self.lesson.stop()
        self._set(self.document.but(page=page))

    def present(self, wanted: bool) -> None:
        self.is_presenting = wanted
        if wanted and self.document.page is Page.LESSONS:
            self.lesson.start_chosen()
        self.changed.emit()

    def select(self, index: int | None) -> None:
        self.selected = index
        self.changed.emit()

    def take_tool(self, tool: Tool, label: int | None = None) -> None:
        self.tool, self.label = tool, label or self.label
        self.changed.emit()

    def toggle_tool(self, tool: Tool) -> None:
        if tool is Tool.LINE:
            self.playback.to_start()
        self.take_tool(Tool.ADD if self.tool is tool else tool)

    def retry(self) -> None:
        """Start again whatever the user cancelled."""
        for derived in self._derived:
            if derived.was_cancelled:
                derived.forget()
        self._set(self.document)

    def warm_up(self) -> None:
        """Have the compiled loop ready before the first long run."""
        self.worker.submit(
            Job("compile", lambda job: compiled.float_loop(), lambda _: None, self.failed.emit)
        )

    def _forget_results(self) -> None:
        """Results for other points must not linger beside these, even for a moment."""
        self.run.forget()
        self._curves.forget()
        self._pocket.forget()
        self.proofs.forget()

    def _set(self, document: Document) -> None:
        self.document = document
        if document.page is not Page.LESSONS:
            self.last_page = document.page
        dataset, settings, axes = self.board.dataset, self.board.settings, self.board.view.axes
        if self.plane.dataset is not dataset or self.plane.axes != axes[: dataset.features]:
            if self.plane.dataset.features != dataset.features:
                self._forget_results()
            self.plane = Plane(dataset, axes)
        if self.tool is Tool.LINE and (self.board.cursor.count != 0 or settings.form is Form.DUAL):
            self.tool = Tool.ADD  # Its handles belong to the start.
        if self.selected is not None and self.selected >= len(dataset):
            self.selected = None
        self.run.request((dataset, settings), lambda job: train(dataset, settings, job.report))
        self.changed.emit()
