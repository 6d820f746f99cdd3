"""The document's file: opening and saving on the worker, and knowing what is unsaved."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from perceptron_app.features.lessons.own import OwnLesson
from perceptron_app.i18n import explain, tr, wording
from perceptron_app.shell.preferences import Preferences
from perceptron_app.state.computations import prepare
from perceptron_app.state.history import OpenFile, OpenSet
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.document.document import Document, Page
from perceptron_engine.formats.saved import encode, read_document
from perceptron_engine.formats.storage import (
    NO_FILE,
    StorageReason,
    fingerprint,
    may_hold_a_set,
    require_no_set,
    write_atomically,
    write_over,
)
from perceptron_engine.teaching.homework import Homework

from .recovery import About, Autosave, DisplacedWork, Slot, Unsaved, holds_more

T = TypeVar("T")
Ask = Callable[[Callable[[], None]], None]
"""Gets leave to replace the present work."""

_FILE_LANE = "file"
"""Saving and opening take turns, in the order asked."""


class Files(QObject):
    changed = Signal()
    failed = Signal()
    """Something was not read or written, and the user is being told."""
    clashed = Signal(object, object)
    """A save found its file changed by someone else: the path, and what was to follow the save."""

    def __init__(self, bench: Workbench, preferences: Preferences, home: Path) -> None:
        super().__init__(bench)
        self._bench, self._preferences, self.home = bench, preferences, home
        self._file.kept = bench.document
        self.is_modified = False
        self._shown_file: tuple[Path | None, Homework | None] = (None, None)
        self._saves_begun = 0
        self._examples: deque[Document] = deque([bench.document], maxlen=8)
        self._own_copy = Autosave(bench, home, self._unsaved_own)
        self._lesson_copy = Autosave(bench, home, self._unsaved_in_lesson)
        self._displaced = DisplacedWork(bench, home)
        self._displaced.failed.connect(self.failed)
        bench.setup_changed.connect(self._follow)
        bench.displacing.connect(self._keep_displaced)
        bench.replaced.connect(self._leave_file)

    @property
    def _file(self) -> OpenFile:
        return self._bench.own_history.file

    @property
    def path(self) -> Path | None:
        return self._file.path

    @property
    def carried_set(self) -> Homework | None:
        return self._file.carried_set

    @property
    def name(self) -> str:
        return self.path.stem if self.path else tr("Untitled")

    @property
    def is_writing(self) -> bool:
        """Whether a save, an export or a copy of displaced work is still being written."""
        return any(topic.startswith(("save", "shelve", "export")) for topic in self._bench.worker.jobs)

    @property
    def has_unsaved_in_lesson(self) -> bool:
        return self._unsaved_in_lesson() is not None

    @property
    def takes_other_points(self) -> bool:
        """Whether loading other points stays in this document, as it does only for a lesson."""
        return bool(self._bench.mode.lesson or self._bench.document.lesson)

    def start(
        self, document: Document, file: OpenFile | None = None, open_set: OpenSet | None = None
    ) -> None:
        """Replace the present work and the open set, and start a new undo history."""
        bench = self._bench
        bench.worker.drop("open")
        bench.end_lesson()
        bench.load(document)
        bench.history.begin(file or OpenFile(kept=document))
        bench.take_set(open_set)
        if document.lesson and document.page is not Page.LESSONS:
            bench.told.emit(tr("This file holds a lesson. Play it from the Lessons page."))

    def open(self, path: Path, ask: Ask) -> None:
        """Read a document on the worker and open it. `ask` is called once the file is known to be good."""
        saves_before = self._saves_begun

        def read(job: Job) -> tuple[str, Document]:
            found, document = fingerprint(path), read_document(path, job.report)
            prepare(document.board, self._bench.board)
            return found, document

        def take(found: str, stored: Document) -> None:
            if self._saves_begun == saves_before:
                self._preferences.remember(path)
                document, file = stored.without_set(), _file_for(path, found, stored)
                file.kept = document
                self.start(document, file, _set_in(stored, path))
            else:  # That save may have been to this very file.
                self.open(path, ask)

        self._read(read, lambda result: ask(lambda: take(*result)))

    def restore(self, orphan: Slot, ask: Ask) -> None:
        origin, found = orphan.origin, orphan.about.fingerprint

        def read(job: Job) -> tuple[Document, Document]:
            """The copy, and its origin if that holds a set."""
            copy = read_document(orphan.file, job.report)
            if origin and may_hold_a_set(origin):
                with suppress(Refusal):
                    return copy, read_document(origin, job.report)
            return copy, Document()

        def take(copy: Document, stored: Document) -> None:
            file = _file_for(origin, found, stored) if origin else OpenFile()
            if copy.homework in (None, stored.homework):
                self.start(copy.without_set(), file, _set_in(stored, origin))
                self._own_copy.take_over(orphan)
            else:  # An earlier release put a set in this copy, and there may be no other.
                self.start(copy.without_set(), file, _set_in(copy, None))
                orphan.make_quiet()

        self._read(read, lambda result: ask(lambda: take(*result)))

    def save(
        self,
        path: Path,
        then: Callable[[], object] = lambda: None,
        replace: bool = False,
        drops_set: bool = False,
    ) -> None:
        """Save on the worker. Without `replace`, refuse to overwrite what this work did not read or write.

        A set that the open file carries stays in it, unless `drops_set`. No other set is ever overwritten.
        """
        bench, file, document = self._bench, self._file, self._bench.own_document
        carried = file.carried_set if path == file.path else None
        stored = document.but(homework=None if drops_set else carried)
        self._saves_begun += 1

        def write(job: Job) -> None:
            expected = fingerprint(path) if replace else file.fingerprints.get(path, NO_FILE)
            require_no_set(path, but=carried)
            file.fingerprints[path] = write_over(expected, path, encode(stored, job.report))

        def saved(_: None) -> None:
            file.path, file.kept, file.carried_set = path, document, stored.homework
            self._preferences.remember(path)
            self._follow()
            if file is not self._file:
                return
            if bench.has_lesson_changes:
                bench.told.emit(
                    tr("Saved your own work. To keep a change made in a lesson, add it as a scene.")
                )
            then()

        def not_saved(error: Exception) -> None:
            if file is not self._file:
                self._displaced.keep(_unsaved(document, file))
                self._fail(error)
            elif isinstance(error, Refusal) and error.reason is StorageReason.CHANGED:
                file.kept = None if path == file.path else file.kept  # That version is gone.
                self._follow()
                self.failed.emit()
                self.clashed.emit(path, then)
            else:
                self._fail(error)

        topic = bench.worker.free_topic("save")
        bench.worker.submit(
            Job(topic, write, saved, not_saved, title=translatable("Saving"), lane=_FILE_LANE)
        )

    def export(
        self,
        path: Path,
        make: Callable[[Progress], Iterable[bytes]],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Write on the worker, but never over the open document or a set."""
        open_path = self.path

        def write(job: Job) -> None:
            if open_path and _is_same_file(path, open_path):
                raise Refusal(StorageReason.IS_OPEN, name=path.name)
            require_no_set(path)
            write_atomically(path, make(job.report))

        def done(_: None) -> None:
            self._bench.told.emit(tr("Exported {name}.", name=path.name))
            then()

        worker = self._bench.worker
        worker.submit(
            Job(worker.free_topic("export"), write, done, self._fail, title=translatable("Exporting"))
        )

    def close(self) -> None:
        """Close the recovery copies. Call once the worker has stopped and the work is saved or given up."""
        self._own_copy.close()
        self._lesson_copy.close()
        self._displaced.close()

    def _read(self, work: Callable[[Job], T], then: Callable[[T], None]) -> None:
        self._bench.worker.submit(
            Job("open", work, then, self._fail, title=translatable("Opening"), lane=_FILE_LANE)
        )

    def _fail(self, error: Exception) -> None:
        self.failed.emit()
        if isinstance(error, Refusal):
            self._bench.told.emit(explain(error))
        else:
            self._bench.failed.emit(error)

    def _safe_documents(self) -> list[Document]:
        """The documents that need no recovery copy: examples, scenes and the saved file.

        A file that takes other points is not among them, since the next Save puts those over its own.
        """
        own = OwnLesson.of(self._bench).script
        safe = [*self._examples, *(state for scene in (own.scenes if own else ()) for state in scene.states)]
        if lesson := self._bench.mode.lesson:
            safe += [state for scene in lesson.scenes for state in scene.states]
        elif self._file.kept and not (self.path and self.takes_other_points):
            safe.append(self._file.kept)
        return safe

    def _unsaved_own(self) -> Unsaved | None:
        return _unsaved(self._bench.own_document, self._file) if self.is_modified else None

    def _unsaved_in_lesson(self) -> Unsaved | None:
        lesson, document = self._bench.mode.lesson, self._bench.document
        if (
            not lesson
            or not self._bench.has_lesson_changes
            or not holds_more(document, self._safe_documents())
        ):
            return None
        name = tr("Lesson: {scene}", scene=wording(lesson.scene.title))
        return Unsaved(document, None, About(name, len(document.board.dataset)))

    def _keep_displaced(self, successor: Document) -> None:
        bench = self._bench
        if holds_more(bench.document, [successor, *self._safe_documents()]):
            file = OpenFile() if bench.mode.lesson else self._file
            self._displaced.keep(self._unsaved_in_lesson() or _unsaved(bench.document, file))

    def _leave_file(self, is_example: bool) -> None:
        """Other points start an untitled document, so that Save does not put them over the open file."""
        bench, kept = self._bench, self._file.kept or Document()
        if is_example:  # Browsing the examples is nothing to be asked about.
            kept = kept.but(board=bench.board)
            self._examples.append(Document(board=bench.board))
        if not self.takes_other_points:
            bench.history.file = OpenFile(kept=kept.but(lesson=None))
        self._follow()

    def _follow(self) -> None:
        file, own = self._file, self._bench.own_document
        is_modified = file.kept is None or own.work != file.kept.work
        if not is_modified:
            file.kept = own  # Comparing the same objects next time costs nothing.
        shown_file = file.path, file.carried_set
        if (is_modified, shown_file) != (self.is_modified, self._shown_file):
            self.is_modified, self._shown_file = is_modified, shown_file
            self.changed.emit()
        self._own_copy.follow()
        self._lesson_copy.follow()


def _file_for(path: Path, found: str, stored: Document) -> OpenFile:
    """Work that starts from a set's own file is untitled, so that Save asks for another name."""
    return OpenFile() if stored.is_set_file else OpenFile(path, None, {path: found}, stored.homework)


def _set_in(stored: Document, path: Path | None) -> OpenSet | None:
    return OpenSet(stored.homework, path) if stored.homework else None


def _is_same_file(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    return False


def _unsaved(document: Document, file: OpenFile) -> Unsaved:
    board = document.board
    if file.path:
        about = About("", len(board.dataset), file.fingerprints.get(file.path, NO_FILE))
    else:
        about = About(wording(board.title), len(board.dataset))
    return Unsaved(document, file.path, about)
