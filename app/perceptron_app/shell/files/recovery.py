"""Copies of unsaved work on disk. Each has a folder of its own, locked while a window depends on it."""

import os
import shutil
import sys
import uuid
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import msgspec
from PySide6.QtCore import QLockFile, QSysInfo

from perceptron_app.state.storage import NO_FILE, write_atomically
from perceptron_engine.base.progress import Progress
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import SUFFIX, encode

_QUIET_COPIES_KEPT = 20
_QUIET_TIME_KEPT = timedelta(days=30)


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
