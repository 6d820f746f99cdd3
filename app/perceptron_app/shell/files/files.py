"""The document's file: opening and saving on the worker, and knowing what is unsaved."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from perceptron_app.features.lessons.editing.desk import Caret, Desk
from perceptron_app.features.lessons.editing.own_lesson import OwnLesson
from perceptron_app.i18n import LANGUAGES, tr, wording
from perceptron_app.shell.preferences import Preferences
from perceptron_app.state.computations import prepare
from perceptron_app.state.history import OpenFile, OpenSet
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.document.document import Document, LessonSource, Page
from perceptron_engine.formats.saved import SUFFIX, encode, read_document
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
from .watching import FILE_LANE, LessonWatcher

if TYPE_CHECKING:
    from perceptron_app.features.lessons.scenes.scripts import Reading

T = TypeVar("T")
Ask = Callable[[Callable[[], None]], None]
"""Gets leave to replace the present work."""


class Files(QObject):
    changed = Signal()
    failed = Signal()
    """Something was not read or written, and the user is being told."""
    clashed = Signal(object, object)
    """A save found its file changed by someone else: the path, and what was to follow the save."""

    def __init__(self, bench: Workbench, preferences: Preferences, home: Path) -> None:
        super().__init__(bench)
        self._bench, self._preferences, self.home = bench, preferences, home
        self._file.kept = self._first = bench.document
        self._own_lesson = OwnLesson.of(bench)
        self.is_modified = False
        self._shown_file: tuple[Path | None, Homework | None] = (None, None)
        self._saves_begun = 0
        self._examples: deque[Document] = deque([bench.document], maxlen=8)
        self._own_copy = Autosave(bench, home, self._unsaved_own)
        self._lesson_copy = Autosave(bench, home, self._unsaved_in_lesson)
        self._displaced = DisplacedWork(bench, home)
        self._displaced.failed.connect(self.failed)
        self.watcher = LessonWatcher(bench, lambda lost: self._displaced.keep(_unsaved(lost, self._file)))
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
    def is_markdown(self) -> bool:
        return self._file.is_markdown

    @property
    def is_lesson_saved(self) -> bool:
        return self._file.holds_lesson(self._bench.own_document.lesson)

    @property
    def has_work_beside_lesson(self) -> bool:
        """Whether there are points or settings that a Markdown file would not keep, even in a scene."""
        safe = [*self._examples, *self._scene_states(), self._file.kept or self._first]
        return holds_more(self._bench.own_document.but(lesson=None), safe)

    @property
    def takes_other_points(self) -> bool:
        """Whether loading other points stays in this document, as it does only for a lesson."""
        return bool(self._bench.mode.lesson or self._bench.document.lesson)

    def start(
        self,
        document: Document,
        file: OpenFile | None = None,
        open_set: OpenSet | None = None,
        reading: "Reading | None" = None,
    ) -> None:
        """Replace the present work and the open set, and start a new undo history."""
        bench = self._bench
        bench.worker.drop("open")
        bench.end_lesson()
        file, desk = file or OpenFile(kept=document), Desk.of(bench)
        self._own_lesson.reader.take(reading, file.folder)
        bench.history.file = file  # Before anything follows the document, since it has the lesson's folder.
        desk.built_in, desk.carets[None] = None, Caret()
        desk.uncover()
        bench.load(document)
        bench.history.begin(file)
        bench.take_set(open_set)
        if document.lesson and document.page is not Page.LESSONS:
            bench.told.emit(tr("This file holds a lesson. Play it from the Lessons page."))
        elif document.lesson and bench.mode.is_presenting:
            bench.presenting_began.emit()

    def start_lesson(self, source: LessonSource, ask: Ask) -> None:
        """It joins the present work, unless that has a lesson already."""
        if self._bench.own_document.lesson or self.is_markdown:
            document = self._first.but(page=Page.LESSONS, lesson=source)
            ask(lambda: self.start(document, OpenFile(kept=self._first)))
        else:
            Desk.of(self._bench).write(source, Caret())

    def open(self, path: Path, ask: Ask) -> None:
        """Open a document or a lesson. `ask` is called once the worker has found the file to be good."""
        saves_before = self._saves_begun

        def read(job: Job) -> tuple[OpenFile, Document, "Reading | None"]:
            if path.suffix.lower() == SUFFIX:
                opened, found, stored = path, fingerprint(path), read_document(path, job.report)
                prepare(stored.board, self._bench.board)
            else:
                from perceptron_engine.formats.lesson_files import main_path

                from .lesson_saving import read_with_fingerprint

                found, lesson = read_with_fingerprint(opened := main_path(path.absolute(), LANGUAGES))
                stored = self._first.but(page=Page.LESSONS, lesson=lesson)
            file = _file_for(opened, found, stored)
            return file, stored, _reading(stored.lesson, file.folder)

        def take(file: OpenFile, stored: Document, reading: "Reading | None") -> None:
            if self._saves_begun == saves_before:
                self._preferences.remember(file.path or path)
                file.kept, file.stored_lesson = stored.without_set(), stored.lesson
                self.start(file.kept, file, _set_in(stored, path), reading)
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
        homework, is_markdown = None if drops_set else carried, path.suffix.lower() != SUFFIX
        self._saves_begun += 1

        def write(job: Job) -> LessonSource | None:
            """Gives the lesson with the files that it carries from now on."""
            if is_markdown and document.lesson:
                return _write_markdown(document.lesson, file, path)
            lesson = document.lesson and _standing_alone(document.lesson, file.folder)
            expected = fingerprint(path) if replace else file.fingerprints.get(path, NO_FILE)
            require_no_set(path, but=carried)
            stored = document.but(homework=homework, lesson=lesson)
            file.fingerprints[path] = write_over(expected, path, encode(stored, job.report))
            return lesson

        def saved(lesson: LessonSource | None) -> None:
            file.path, file.stored_lesson, file.carried_set = path, lesson, homework
            if is_markdown:
                file.folder = path.parent
            else:
                file.kept = document.but(lesson=lesson)
            self._preferences.remember(path)
            if file is not self._file:
                self._follow()
                return
            self._carry_as_saved(document.lesson, lesson)
            if is_markdown and self.has_work_beside_lesson:
                bench.told.emit(tr("Saved the lesson alone. To keep your points too, add them with Ctrl+K."))
            elif bench.has_lesson_changes:
                bench.told.emit(
                    tr("Saved your own work. To keep a change made in a lesson, add it as a scene.")
                )
            then()

        def not_saved(error: Exception) -> None:
            if file is not self._file:
                self._displaced.keep(_unsaved(document, file))
                self._fail(error)
            elif not (isinstance(error, Refusal) and error.reason is StorageReason.CHANGED):
                self._fail(error)
            elif is_markdown and path == file.path:
                self.failed.emit()
                self.watcher.reload(lambda: self.save(path, then))
            else:
                if path == file.path:  # That version is gone.
                    file.kept = file.stored_lesson = None
                bench.announce()
                self.failed.emit()
                self.clashed.emit(path, then)

        topic = bench.worker.free_topic("save")
        bench.worker.submit(Job(topic, write, saved, not_saved, title=translatable("Saving"), lane=FILE_LANE))

    def _carry_as_saved(self, before: LessonSource | None, saved: LessonSource | None) -> None:
        """Files that now lie in the folder are no longer carried, and those now in the document are."""
        now = self._bench.own_document.lesson
        if now and before and saved and saved.files != before.files:
            since = {name: content for name, content in now.files.items() if name not in before.files}
            self._bench.adjust_own_lesson(now.but(files=saved.files | since))
        else:
            self._bench.announce()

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
            Job("open", work, then, self._fail, title=translatable("Opening"), lane=FILE_LANE)
        )

    def _fail(self, error: Exception) -> None:
        self.failed.emit()
        self._bench.report(error)

    def _scene_states(self) -> list[Document]:
        script = self._own_lesson.script
        return [state for scene in (script.scenes if script else ()) for state in scene.states]

    def _safe_documents(self) -> list[Document]:
        """The documents that need no recovery copy: examples, scenes and the saved file.

        A file that takes other points is not among them, since the next Save puts those over its own.
        """
        safe = [*self._examples, *self._scene_states()]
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
        if file.is_markdown:
            is_modified = not self.is_lesson_saved or self.has_work_beside_lesson
        elif not (is_modified := file.kept is None or own.work != file.kept.work):
            file.kept = own  # Comparing the same objects next time costs nothing.
        shown_file = file.path, file.carried_set
        if (is_modified, shown_file) != (self.is_modified, self._shown_file):
            self.is_modified, self._shown_file = is_modified, shown_file
            self.changed.emit()
        self._own_copy.follow()
        self._lesson_copy.follow()


def _file_for(path: Path, found: str, stored: Document) -> OpenFile:
    """Work that starts from a set's own file is untitled, so that Save asks for another name."""
    if stored.is_set_file:
        return OpenFile()
    folder = None if path.suffix.lower() == SUFFIX else path.parent
    return OpenFile(path, None, {path: found}, stored.homework, folder)


def _reading(lesson: LessonSource | None, folder: Path | None) -> "Reading | None":
    if lesson is None:
        return None
    from perceptron_app.features.lessons.scenes.scripts import reading_of

    return reading_of(lesson, folder)


def _standing_alone(lesson: LessonSource, folder: Path | None) -> LessonSource:
    reading = _reading(lesson, folder) if folder else None
    return lesson.but(files=lesson.files | reading.folder.gathered()) if reading else lesson


def _write_markdown(lesson: LessonSource, file: OpenFile, path: Path) -> LessonSource:
    """Gives the lesson without the files that now lie beside it."""
    from .lesson_saving import write_lesson

    expected = file.fingerprints.get(path, NO_FILE) if path == file.path else None
    file.fingerprints[path], beside = write_lesson(lesson, file.folder, path, expected)
    return lesson.but(files={name: content for name, content in lesson.files.items() if name not in beside})


def _set_in(stored: Document, path: Path | None) -> OpenSet | None:
    return OpenSet(stored.homework, path) if stored.homework else None


def _is_same_file(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    return False


def _unsaved(document: Document, file: OpenFile) -> Unsaved:
    board = document.board
    if file.path:
        about = About(
            "", None if file.is_markdown else len(board.dataset), file.fingerprints.get(file.path, NO_FILE)
        )
    else:
        about = About(wording(board.title), len(board.dataset))
    return Unsaved(document, file.path, about)
