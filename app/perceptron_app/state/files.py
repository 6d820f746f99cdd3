"""The document's file: opening, saving, the modified mark and the recovery copy. All on the worker."""

from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_engine.document import Document, Page
from perceptron_engine.formats.saved import encode, read_document
from perceptron_engine.progress import Progress
from perceptron_engine.reasons import Refusal

from ..i18n import explain, later, tr
from ..worker import Job
from .preferences import Preferences
from .recovery import Slot, new_slot
from .storage import write_atomically
from .workbench import Workbench

T = TypeVar("T")


class Files(QObject):
    changed = Signal()

    def __init__(self, bench: Workbench, preferences: Preferences, home: Path) -> None:
        super().__init__(bench)
        self._bench, self._preferences, self.home = bench, preferences, home
        self.path: Path | None = None
        self._kept: object = bench.document.work
        """The work as it stands in the file."""
        self._left: tuple[Path, object] | None = None
        """The file that other points have displaced, and its work. Undo leads back to it."""
        self.is_modified = False
        self._slot = new_slot(home)
        self._copied: object = None
        self._has_warned = False
        self._copy_timer = QTimer(self, singleShot=True)
        self._copy_timer.timeout.connect(self._copy)
        bench.changed.connect(self._follow)
        bench.replaced.connect(self._leave_file)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else tr("Untitled")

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
                self._drop_copy()
                self._slot = orphan  # Its copy stays until the work is saved or given up.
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
            self.path, self._kept, self._left = path, document.work, None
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
            self._free_export_lane(),
            later("Exporting"),
            lambda job: write_atomically(path, make(job.report)),
            done,
        )

    def close(self) -> None:
        """After the worker has stopped, and the user has saved or given up the work."""
        self._copy_timer.stop()
        self._slot.discard()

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
        was_kept = before.work == self._kept
        if self.path:
            self._left, self.path = (self.path, self._kept), None
        # Browsing the examples is nothing to be asked about.
        self._kept = self._bench.document.work if is_example and was_kept else None
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        work = self._bench.lesson.own.work
        if self._left and work == self._left[1]:
            (self.path, self._kept), self._left = self._left, None
            self.changed.emit()
        if work == self._kept:
            self._kept = work  # Comparing the same objects next time costs nothing.
        if self.is_modified != (work is not self._kept):
            self.is_modified = not self.is_modified
            self.changed.emit()
            if not self.is_modified:
                self._drop_copy()
        if (
            self.is_modified
            and not self._copy_timer.isActive()
            and (work, self._bench.lesson.own.page) != self._copied
        ):
            # Big tables take a while to write, so they are copied less often.
            self._copy_timer.start(700 + self._bench.board.dataset.points.size // 200)

    def _copy(self) -> None:
        if "recovery" in self._bench.worker.jobs:  # Let it finish, or steady editing would never be copied.
            self._copy_timer.start()
            return
        document, slot, path = self._bench.lesson.own, self._slot, self.path
        self._copied = (document.work, document.page)
        self._bench.worker.submit(
            Job("recovery", lambda job: slot.write(document, path, job.report), lambda _: None, self._warn)
        )

    def _drop_copy(self) -> None:
        slot, self._slot, self._copied = self._slot, new_slot(self.home), None
        self._copy_timer.stop()
        self._bench.worker.tidy("recovery", slot.discard)

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._bench.told.emit(
                tr("No recovery copy can be written in {folder}, so save often.", folder=self.home)
            )
