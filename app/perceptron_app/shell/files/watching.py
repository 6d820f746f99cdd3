"""Follows the open lesson's files while another program edits them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_app.features.lessons.editing.own_lesson import OwnLesson
from perceptron_app.i18n import explain, tr
from perceptron_app.state.history import OpenFile
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import Document, LessonSource

FILE_LANE = "file"
"""Saving, opening and watching take turns, in the order asked."""
_INTERVAL_MS = 300


class Clash(NamedTuple):
    """One text has changed both in the file and in the window."""

    name: str
    keep_mine: Callable[[], None]
    take_theirs: Callable[[], None]


def _stamp(path: Path) -> object:
    with suppress(OSError):
        found = path.stat()
        return found.st_mtime_ns, found.st_size, found.st_ino
    return None


def _merged(base: Text, preferred: Text, other: Text) -> Text:
    """Each language from the side that changed it, or from the preferred one if both did."""
    sides = {
        code: other if preferred.get(code) == base.get(code) else preferred for code in preferred | other
    }
    return {code: side[code] for code, side in sides.items() if code in side}


class LessonWatcher(QObject):
    """It asks the disk by name, which also works on a network drive and after a save by renaming."""

    clashed = Signal(object)

    def __init__(self, bench: Workbench, keep_aside: Callable[[Document], None]) -> None:
        super().__init__(bench)
        self._bench, self._keep_aside = bench, keep_aside
        self._seen: object = None
        self._handled: object = None
        self._asked_about: object = None
        self._has_question = False
        """Whether a clash waits until the class no longer sees the screen."""
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._look)
        bench.setup_changed.connect(self._follow)

    @property
    def _file(self) -> OpenFile:
        return self._bench.own_history.file

    def _follow(self) -> None:
        if not self._file.is_markdown:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        if self._has_question and not self._has_audience:
            self._has_question, self._handled = False, None

    def _look(self) -> None:
        from .lesson_saving import text_paths

        file, worker, reading = self._file, self._bench.worker, OwnLesson.of(self._bench).reader.latest
        if file.path is None or "watch" in worker.jobs:
            return
        paths = [*text_paths(file.path), *filter(None, reading.folder.used.values() if reading else ())]

        def look(job: Job) -> object:
            return file, [(path, _stamp(path)) for path in paths]

        worker.submit(Job("watch", look, self._compare, self._bench.report, lane=FILE_LANE))

    def _compare(self, stamps: object) -> None:
        """A change counts once it has stopped, so that no file is read half written."""
        if stamps == self._seen and stamps != self._handled and "reload" not in self._bench.worker.jobs:
            self._handled = stamps
            OwnLesson.of(self._bench).reader.read()
            self.reload()
        self._seen = stamps

    def reload(self, then: Callable[[], object] | None = None) -> None:
        """`then` is what the user is waiting for, and follows once both sides agree."""
        from .lesson_saving import lesson_fingerprint, read_with_fingerprint

        bench, file, path = self._bench, self._file, self._file.path
        if path is None or not file.is_markdown:
            return

        def read(job: Job) -> tuple[str, LessonSource] | None:
            is_known = lesson_fingerprint(path) == file.fingerprints.get(path)
            return None if is_known and file.stored_lesson else read_with_fingerprint(path)

        def take(result: tuple[str, LessonSource] | None) -> None:
            if result and file is self._file and file.path == path:
                self._take(file, path, *result, then)

        def fail(error: Exception) -> None:
            """The file is gone or spoilt, so the window has the only good copy."""
            if not isinstance(error, Refusal):
                bench.failed.emit(error)
            elif file.path == path:
                file.stored_lesson = None
                bench.announce()
                if then or not self._has_audience:
                    bench.told.emit(explain(error))

        bench.worker.submit(Job("reload", read, take, fail, lane=FILE_LANE))

    @property
    def _has_audience(self) -> bool:
        return self._bench.mode.is_presenting or self._bench.mode.lesson is not None

    def _take(
        self, file: OpenFile, path: Path, found: str, theirs: LessonSource, then: Callable[[], object] | None
    ) -> None:
        bench, mine = self._bench, self._bench.own_document.lesson
        if mine is None:
            return
        if found == file.fingerprints.get(path):  # It is back as it was, or the work was recovered.
            file.stored_lesson = theirs
            bench.announce()
            return
        base = file.stored_lesson.texts if file.stored_lesson else {}
        with_mine, with_theirs = (
            _merged(base, mine.texts, theirs.texts),
            _merged(base, theirs.texts, mine.texts),
        )

        def settle(texts: Text, loser: Text | None = None) -> None:
            if file is not self._file:
                return
            if loser:
                self._keep_aside(bench.own_document.but(lesson=mine.but(texts=loser)))
            file.fingerprints[path], file.stored_lesson = found, theirs
            if texts != mine.texts:
                bench.edit_own_lesson(mine.but(texts=texts))
            bench.announce()
            if then:
                then()

        if with_mine == with_theirs:
            settle(with_theirs or theirs.texts)
            if with_theirs != mine.texts and not self._has_audience:
                bench.told.emit(tr("Reloaded {name}.", name=path.name))
        elif then is None and self._has_audience:
            self._has_question = True
        elif then or self._asked_about != found:
            self._asked_about = found
            answers = partial(settle, with_mine, theirs.texts), partial(settle, with_theirs, mine.texts)
            self.clashed.emit(Clash(path.name, *answers))
