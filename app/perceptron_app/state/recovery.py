"""Copies of unsaved work, for after a crash. Each window locks a folder of its own."""

import os
import shutil
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile

from perceptron_engine.document import Document
from perceptron_engine.formats.saved import SUFFIX, encode
from perceptron_engine.progress import Progress

from .storage import write_atomically

_MOST_QUIET = 20


class Slot:
    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / f"unsaved{SUFFIX}"
        self._origin, self._quiet = folder / "origin", folder / "quiet"
        self._lock = QLockFile(str(folder.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Only a dead owner makes a lock stale, however long it has been held.

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()

    def write(self, document: Document, origin: Path | None, progress: Progress) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        self.claim()
        self.folder.mkdir(exist_ok=True)
        write_atomically(self._origin, [os.fsencode(origin or "")])
        write_atomically(self.file, encode(document, progress))

    @property
    def is_quiet(self) -> bool:
        """Displaced in a window that then closed normally, so not offered unasked."""
        return self._quiet.exists()

    def set_quiet(self, is_quiet: bool) -> None:
        with suppress(OSError):  # The slot may have been discarded since.
            self._quiet.touch() if is_quiet else self._quiet.unlink()

    @property
    def origin(self) -> Path | None:
        """The file that the work was opened from or last saved to."""
        name = self._origin.read_bytes() if self._origin.exists() else b""
        return Path(os.fsdecode(name)) if name else None

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(self.file.stat().st_mtime)


def new_slot(home: Path) -> Slot:
    return Slot(home / "recovery" / uuid.uuid4().hex)


def orphans(home: Path) -> list[Slot]:
    """The work of windows that are gone, newest first. The slots come claimed."""
    slots = (Slot(file.parent) for file in home.glob(f"recovery/*/unsaved{SUFFIX}"))
    return sorted((slot for slot in slots if slot.claim()), key=lambda slot: slot.written, reverse=True)


def thin_out(home: Path) -> None:
    """Only the newest quiet copies stay."""
    quiet = (Slot(mark.parent) for mark in home.glob("recovery/*/quiet"))
    for slot in sorted(quiet, key=lambda slot: slot.written, reverse=True)[_MOST_QUIET:]:
        if slot.claim():
            slot.discard()
