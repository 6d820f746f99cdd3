"""The document's file: opening and saving on the worker, and knowing what is unsaved."""

from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from perceptron_engine.document import Board, Document, Page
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
    document: Document


class _Covered(NamedTuple):
    """The user's own unsaved points, and the example that is on the canvas in their place."""

    own: Board
    example: Board


class Files(QObject):
    changed = Signal()
    left_unsaved = Signal(str)
    """The name of a file whose unsaved changes other points have just displaced."""

    def __init__(self, bench: Workbench, preferences: Preferences, home: Path) -> None:
        super().__init__(bench)
        self._bench, self._preferences, self.home = bench, preferences, home
        self.path: Path | None = None
        self._kept: object = bench.document.work
        """The work as it stands in the file."""
        self._left: _LeftFile | None = None
        """The file that other points have displaced. Undo leads back to it."""
        self._covered: _Covered | None = None
        self.is_modified = False
        self._autosave = Autosave(bench, home, lambda: (self._at_stake, self.path))
        bench.changed.connect(self._follow)
        bench.replaced.connect(self._leave_file)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else tr("Untitled")

    def start(self, document: Document, path: Path | None = None, is_kept: bool = True) -> None:
        """Begin other work. Undo stops here, or it would put old work under the new file's name."""
        self._bench.lesson.stop()
        self._left = self._covered = None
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
            self._left = self._covered = None
            self._preferences.remember(path)
            self._follow()
            self.changed.emit()
            if self._bench.lesson.has_experiment:
                self._bench.told.emit(
                    tr("Saved your own work. To keep a change made in a lesson, add it as a scene.")
                )
            then()

        self._write(path, document, saved)

    def save_left(self) -> None:
        """Save the changes that `left_unsaved` told of."""
        if left := self._left:

            def saved(_: None) -> None:
                if self._left is left:
                    self._left = left._replace(kept=left.document.work)
                    self.give_up_left()

            self._write(left.path, left.document, saved)

    def give_up_left(self) -> None:
        if self._is_covered:
            self._covered, self._kept = None, self._bench.document.work
            self._follow()

    def uncover(self) -> None:
        """Before asking whether to save, show the points that would be lost rather than the example."""
        if self._is_covered:
            document = self._at_stake
            self._bench.lesson.stop()
            self._bench.load(document)

    @property
    def _is_covered(self) -> bool:
        board, example = self._bench.lesson.own.board, self._covered and self._covered.example
        return bool(example and board.dataset is example.dataset and board.settings == example.settings)

    @property
    def _at_stake(self) -> Document:
        document = self._bench.lesson.own
        if self._covered and self._is_covered:
            return document.but(page=Page.TRAIN, board=self._covered.own)
        return document

    def _write(self, path: Path, document: Document, then: Callable[[None], None]) -> None:
        self._submit(
            "save", later("Saving"), lambda job: write_atomically(path, encode(document, job.report)), then
        )

    def export(self, path: Path, make: Callable[[Progress], Iterable[bytes]]) -> None:
        def done(_: None) -> None:
            self._bench.told.emit(tr("Exported {name}.", name=path.name))

        self._submit(
            self._free_export_lane(),
            later("Exporting"),
            lambda job: write_atomically(path, make(job.report)),
            done,
        )

    def close(self) -> None:
        """After the worker has stopped, and the user has saved or given up the work."""
        self._autosave.close()

    def _free_export_lane(self) -> str:
        """A second export must not take the place of the first."""
        return next(
            topic for number in count() if (topic := f"export-{number}") not in self._bench.worker.jobs
        )

    def _submit(self, topic: str, title: str, work: Callable[[Job], T], then: Callable[[T], None]) -> None:
        self._bench.worker.submit(Job(topic, work, then, self._fail, title=title))

    def _fail(self, error: Exception) -> None:
        if isinstance(error, Refusal):
            self._bench.told.emit(explain(error))
        else:
            self._bench.failed.emit(error)

    def _leave_file(self, before: Document, is_example: bool) -> None:
        """Save must not put other points over the open file, unless they are for its lesson."""
        if self._bench.lesson.is_on or before.scenes:
            return
        was_kept, path, covered = before.work == self._kept, self.path, self._covered
        if path:
            self._left, self.path = _LeftFile(path, self._kept, before), None
        self._covered = None
        was_browsing = covered and before.board.dataset is covered.example.dataset
        own = covered.own if covered and was_browsing else before.board
        if is_example and not was_kept and not own.note:  # Only untouched presets have a note.
            self._covered = _Covered(own, self._bench.board)
        # Browsing the examples is nothing to be asked about.
        self._kept = self._bench.document.work if is_example and was_kept else None
        self._follow()
        self.changed.emit()
        if path and not was_kept:
            self.left_unsaved.emit(path.stem)

    def _follow(self) -> None:
        work = self._bench.lesson.own.work
        if self._left and work in (self._left.kept, self._left.document.work):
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
