"""Copies of unsaved work on disk. Each has a folder of its own, locked while a window depends on it."""

import os
import shutil
import sys
import uuid
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import msgspec
from PySide6.QtCore import QLockFile, QObject, QSysInfo, Qt, QTimer, Signal

from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.progress import Progress
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import SUFFIX, encode
from perceptron_engine.formats.storage import NO_FILE, write_atomically
from perceptron_engine.rules.registry import for_other_points

_QUIET_COPIES_KEPT = 20
_QUIET_TIME_KEPT = timedelta(days=30)

_LONGEST_WAIT_MS = 60_000
_LANE = "recovery"
"""One for all copies, so that displaced work is written before its autosaved copy goes."""


class About(msgspec.Struct, frozen=True):
    name: str = ""
    points: int | None = None
    fingerprint: str = NO_FILE
    """Of the origin, when the window last read or wrote it."""


class Unsaved(NamedTuple):
    document: Document
    origin: Path | None = None
    """The file that the work was opened from or last saved to."""
    about: About = About()


class Slot:
    """The folder of one recovery copy. It is written once: newer work goes into a new slot."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / f"unsaved{SUFFIX}"
        self._origin, self._about = folder / "origin", folder / "about.json"
        self._quiet, self._dismissed = folder / "quiet", folder / "dismissed"
        self._lock_file = folder.with_suffix(".lock")
        self._lock = QLockFile(str(self._lock_file))
        self._lock.setStaleLockTime(0)  # Only a dead owner makes a lock stale, however long it has been held.

    def write(self, unsaved: Unsaved, progress: Progress) -> None:
        """Write the copy, and leave the slot locked."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        self._claim()
        try:
            self.folder.mkdir()
            write_atomically(self._origin, [os.fsencode(unsaved.origin or "")])
            write_atomically(self._about, [msgspec.json.encode(unsaved.about)])
            write_atomically(self.file, encode(unsaved.document, progress))
        except BaseException:
            shutil.rmtree(self.folder, ignore_errors=True)
            self.release()
            raise

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        """Delete the copy, or only hide it from the list if another window may still depend on it."""
        if self._claim():
            shutil.rmtree(self.folder, ignore_errors=True)
            self.release()
        else:
            with suppress(OSError):
                self._dismissed.touch()

    def make_quiet(self) -> None:
        with suppress(OSError):  # The slot may have been discarded since.
            self._quiet.touch()

    @property
    def is_quiet(self) -> bool:
        """Whether the copy is offered only on request, because its window closed normally."""
        return self._quiet.exists()

    @property
    def may_be_open_elsewhere(self) -> bool:
        """Whether its lock is damaged or another computer's, so that its window may still be open."""
        if not self._lock_file.exists():
            return False
        lines = _content(self._lock_file).split(b"\n")  # Process, program, host, machine and boot.
        host = os.environ.get("COMPUTERNAME", "") if sys.platform == "win32" else QSysInfo.machineHostName()
        return not lines[0].isdigit() or lines[2:4] != [host.encode(), QSysInfo.machineUniqueId().data()]

    @property
    def is_on_offer(self) -> bool:
        if self.may_be_open_elsewhere:
            return not self._dismissed.exists()
        is_free = self._claim()
        self.release()
        return is_free

    @property
    def origin(self) -> Path | None:
        name = _content(self._origin)
        return Path(os.fsdecode(name)) if name else None

    @property
    def about(self) -> About:
        try:
            return msgspec.json.decode(_content(self._about), type=About)
        except (ValueError, msgspec.DecodeError):
            return About()

    @property
    def written(self) -> datetime:
        try:
            return datetime.fromtimestamp(self.file.stat().st_mtime)
        except OSError:  # Another window has just discarded it.
            return datetime.now()

    def _claim(self) -> bool:
        return self._lock.isLocked() or (not self.may_be_open_elsewhere and self._lock.tryLock(0))


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def new_slot(home: Path) -> Slot:
    return Slot(home / "recovery" / uuid.uuid4().hex)


def _newest_first(home: Path) -> list[Slot]:
    slots = (Slot(file.parent) for file in home.glob(f"recovery/*/unsaved{SUFFIX}"))
    return sorted(slots, key=lambda slot: slot.written, reverse=True)


def orphans(home: Path) -> list[Slot]:
    """The copies that no window is known to depend on."""
    return [slot for slot in _newest_first(home) if slot.is_on_offer]


def thin_out(home: Path) -> None:
    """Discard the quiet copies that are both old and no longer among the newest."""
    quiet = [slot for slot in _newest_first(home) if slot.is_quiet]
    for slot in quiet[_QUIET_COPIES_KEPT:]:
        if datetime.now() - slot.written > _QUIET_TIME_KEPT:
            slot.discard()


def _cannot_copy(home: Path) -> str:
    return tr("No recovery copy can be written in {folder}, so save often.", folder=home)


class Autosave(QObject):
    """A recovery copy that follows some unsaved work, for after a crash."""

    def __init__(self, bench: Workbench, home: Path, unsaved: Callable[[], Unsaved | None]) -> None:
        super().__init__(bench)
        self._bench, self._home, self._unsaved = bench, home, unsaved
        self._slots: list[Slot] = []
        """What the next copy makes needless. Only the lane touches this while the worker runs."""
        self._copied: object = None
        self._topic = ""
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._copy_when_free)

    def follow(self) -> None:
        if not self._timer.isActive() and _compared_parts(unsaved := self._unsaved()) != self._copied:
            size = unsaved.document.board.dataset.rows.size if unsaved else 0
            # Big tables take a while to write, so they wait longer.
            self._timer.start(min(700 + size // 200, _LONGEST_WAIT_MS))

    def take_over(self, orphan: Slot) -> None:
        """Copy the work that another window left behind, and then discard that window's copy."""
        self._copy(orphan)

    def close(self) -> None:
        self._timer.stop()
        self._keep_only([])

    def _copy_when_free(self) -> None:
        if self._topic in self._bench.worker.jobs:
            self._timer.start()
        elif _compared_parts(self._unsaved()) != self._copied:
            self._copy()

    def _copy(self, *orphans: Slot) -> None:
        unsaved, worker = self._unsaved(), self._bench.worker
        self._copied, self._topic = _compared_parts(unsaved), worker.free_topic("recovery")

        def work(job: Job) -> None:
            self._slots.extend(orphans)
            if unsaved:
                slot = new_slot(self._home)
                slot.write(unsaved, job.report)
                self._keep_only([slot])
            else:
                self._keep_only([])

        worker.submit(Job(self._topic, work, lambda _: None, self._warn, lane=_LANE))

    def _keep_only(self, slots: list[Slot]) -> None:
        for slot in self._slots:
            slot.discard()
        self._slots = slots

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._bench.told.emit(_cannot_copy(self._home))


def _compared_parts(unsaved: Unsaved | None) -> object:
    """The parts whose change calls for a new copy. The view and the cursor are not among them."""
    return unsaved and (unsaved.document.work, unsaved.document.page, unsaved.origin, unsaved.about)


def holds_more(document: Document, others: Iterable[Document]) -> bool:
    """Whether some part of its work, such as the board or an experiment, is in none of the others."""
    blank = Document(board=Board(settings=for_other_points(document.board.settings)))
    known = [other.work for other in (blank, *others)]
    return any(all(part != work[name] for work in known) for name, part in document.work.items())


class DisplacedWork(QObject):
    """Keeps work that something else has displaced, beyond the life of its undo step and of the window."""

    failed = Signal()

    def __init__(self, bench: Workbench, home: Path) -> None:
        super().__init__(bench)
        self._bench, self._home = bench, home
        self._slots: list[Slot] = []
        self._latest: deque[tuple[object, Slot]] = deque(maxlen=3)
        """So that going to and fro does not keep the same work again and again."""
        self._said = ""
        """A message that came while a copy was being written, and must not be covered up."""
        self._has_news = False
        bench.told.connect(self._hear)
        bench.moved_on.connect(self._hear)
        # Queued, because the window makes a new notice when presenting ends.
        bench.setup_changed.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def keep(self, unsaved: Unsaved) -> None:
        home, worker = self._home, self._bench.worker
        self._said = ""

        def work(job: Job) -> None:
            if any(kept == unsaved.document.work and slot.file.exists() for kept, slot in self._latest):
                return
            slot = new_slot(home)
            slot.write(unsaved, job.report)
            slot.release()
            self._slots.append(slot)
            self._latest.append((unsaved.document.work, slot))
            thin_out(home)

        worker.submit(Job(worker.free_topic("shelve"), work, self._kept, self._warn, lane=_LANE))

    def close(self) -> None:
        for slot in self._slots:
            slot.make_quiet()

    def _hear(self, message: str = "") -> None:
        self._said = message

    def _kept(self, _: None) -> None:
        self._has_news = True
        self._tell()

    def _tell(self) -> None:
        """Not before the class: the news waits until presenting ends."""
        if not self._has_news or self._bench.mode.is_presenting:
            return
        self._has_news = False
        news = tr("Your changes are kept under File > Recover unsaved work.")
        if news not in self._said:
            self._bench.told.emit(f"{self._said} {news}".strip())

    def _warn(self, error: Exception) -> None:
        self._bench.told.emit(f"{self._said} {_cannot_copy(self._home)}".strip())
        self.failed.emit()
