"""The document's file: opening and saving on the worker, and knowing what is unsaved."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from perceptron_engine.document import Document, Page
from perceptron_engine.formats.saved import encode, read_document
from perceptron_engine.progress import Progress
from perceptron_engine.reasons import Refusal

from ..i18n import explain, later, tr
from ..worker import Job
from .autosave import Autosave
from .preferences import Preferences
from .recovery import Slot
from .storage import write_atomically
from .workbench import Workbench

T = TypeVar("T")


class _LeftFile(NamedTuple):
    path: Path
    kept: object
    work: object


class Files(QObject):
    changed = Signal()

    def __init__(self, bench: Workbench, preferences: Preferences, home: Path) -> None:
        super().__init__(bench)
        self._bench, self._preferences, self.home = bench, preferences, home
        self.path: Path | None = None
        self._kept: object = bench.document.work
        """The work as it stands in the file."""
        self._left: _LeftFile | None = None
        """The file that other points have displaced. Undo leads back to it."""
        self.is_modified = False
        self._autosave = Autosave(bench, home, lambda: (bench.lesson.own, self.path))
        bench.changed.connect(self._follow)
        bench.replaced.connect(self._leave_file)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else tr("Untitled")

    @property
    def is_writing(self) -> bool:
        """Stopping the worker now would lose work."""
        return any(topic.startswith("save") for topic in self._bench.worker.jobs)

    @property
    def would_be_left(self) -> bool:
        """Whether other points would take the user away from an open file."""
        return bool(self.path) and not self._bench.lesson.is_on and not self._bench.document.scenes

    def start(self, document: Document, path: Path | None = None, is_kept: bool = True) -> None:
        """Begin other work. Undo stops here, or it would put old work under the new file's name."""
        self._bench.lesson.stop()
        self._left = None
        self.path, self._kept = path, document.work if is_kept else None
        self._bench.load(document)
        self._bench.history.clear()
        self._bench.changed.emit()
        self.changed.emit()
        if document.scenes and document.page is not Page.LESSONS:
            self._bench.told.emit(tr("This file holds a lesson. Play it from the Lessons page."))

    def open(self, path: Path, ask: Callable[[Callable[[], None]], None]) -> None:
        """`ask` gets leave to replace the present work, once the file is known to be good."""

        def take(document: Document) -> None:
            self._preferences.remember(path)
            ask(lambda: self.start(document, path))

        self._submit("open", later("Opening"), lambda job: read_document(path, job.report), take)

    def restore(self, orphan: Slot, ask: Callable[[Callable[[], None]], None]) -> None:
        def adopt(document: Document) -> None:
            if orphan.claim():
                self._autosave.adopt(orphan)
                self.start(document, orphan.origin, is_kept=False)

        self._submit(
            "open",
            later("Opening"),
            lambda job: read_document(orphan.file, job.report),
            lambda d: ask(lambda: adopt(d)),
        )

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        document = self._bench.lesson.own

        def saved(_: None) -> None:
            self.path, self._kept = path, document.work
            self._left = None
            self._preferences.remember(path)
            self._follow()
            self.changed.emit()
            if self._bench.lesson.has_experiment:
                self._bench.told.emit(
                    tr("Saved your own work. To keep a change made in a lesson, add it as a scene.")
                )
            then()

        self._submit(
            "save", later("Saving"), lambda job: write_atomically(path, encode(document, job.report)), saved
        )

    def export(self, path: Path, make: Callable[[Progress], Iterable[bytes]]) -> None:
        def done(_: None) -> None:
            self._bench.told.emit(tr("Exported {name}.", name=path.name))

        self._submit(
            self._bench.worker.free_topic("export"),
            later("Exporting"),
            lambda job: write_atomically(path, make(job.report)),
            done,
        )

    def close(self) -> None:
        """After the worker has stopped, and the user has saved or given up the work."""
        self._autosave.close()

    def _submit(self, topic: str, title: str, work: Callable[[Job], T], then: Callable[[T], None]) -> None:
        self._bench.worker.submit(Job(topic, work, then, self._fail, title=title))

    def _fail(self, error: Exception) -> None:
        if isinstance(error, Refusal):
            self._bench.told.emit(explain(error))
        else:
            self._bench.failed.emit(error)

    def _leave_file(self, before: Document, is_example: bool) -> None:
        """Save must not put other points over the open file, unless they are for its lesson."""
        if self._bench.lesson.is_on:
            return
        is_safe, board = before.work == self._kept, before.board
        is_edited = len(board.dataset) and not board.title
        is_a_scene = any(scene.state.board.dataset == board.dataset for scene in before.scenes)
        if is_edited and not is_a_scene and (before.scenes or not (is_safe or self.path)):
            self._autosave.shelve(before)
            is_safe = True
        if before.scenes:
            return
        if self.path:  # The user has been asked about its changes.
            self._left, self.path, is_safe = _LeftFile(self.path, self._kept, before.work), None, True
        # Browsing the examples is nothing to be asked about.
        self._kept = self._bench.document.work if is_example and is_safe else None
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        work = self._bench.lesson.own.work
        if self._left and work in (self._left.kept, self._left.work):
            self.path, self._kept, self._left = self._left.path, self._left.kept, None
            self.changed.emit()
        if work == self._kept:
            self._kept = work  # Comparing the same objects next time costs nothing.
        if self.is_modified != (work is not self._kept):
            self.is_modified = not self.is_modified
            self.changed.emit()
            if not self.is_modified:
                self._autosave.drop()
        if self.is_modified:
            self._autosave.copy_soon()
