"""When the recovery copy of a window's unsaved work is written, and when it goes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from perceptron_engine.document import Document

from ..i18n import tr
from ..worker import Job
from .recovery import Slot, new_slot, thin_out
from .workbench import Workbench


class Autosave(QObject):
    def __init__(
        self, bench: Workbench, home: Path, unsaved: Callable[[], tuple[Document, Path | None]]
    ) -> None:
        """`unsaved` gives the work to copy, and the file that it belongs to."""
        super().__init__(bench)
        self._bench, self._home, self._unsaved = bench, home, unsaved
        self._slot = new_slot(home)
        self._shelved: list[Slot] = []
        self._copied: object = None
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._copy)

    def copy_soon(self) -> None:
        if not self._timer.isActive():
            document, path = self._unsaved()
            if (document.work, document.page, path) != self._copied:
                # Big tables take a while to write, so they are copied less often.
                self._timer.start(700 + document.board.dataset.points.size // 200)

    def drop(self) -> None:
        slot, self._slot, self._copied = self._slot, new_slot(self._home), None
        self._timer.stop()
        self._bench.worker.tidy("recovery", slot.discard)

    def adopt(self, orphan: Slot) -> None:
        """Its copy stays until the work is saved or given up."""
        self.drop()
        self._slot = orphan
        orphan.set_quiet(False)

    def shelve(self, document: Document) -> None:
        """Keep work that other points have displaced, beyond the life of its undo step."""
        slot, home = new_slot(self._home), self._home
        self._shelved.append(slot)

        def work(job: Job) -> None:
            slot.write(document, None, job.report)
            slot.release()
            thin_out(home)

        def tell(_: None) -> None:
            self._bench.told.emit(tr("Your earlier points are kept: Undo, or File > Recover unsaved work."))

        worker = self._bench.worker
        worker.submit(Job(worker.free_topic("save"), work, tell, self._warn))

    def close(self) -> None:
        self._timer.stop()
        self._slot.discard()
        for slot in self._shelved:
            if slot.claim():
                slot.set_quiet(True)
                slot.release()

    def _copy(self) -> None:
        if "recovery" in self._bench.worker.jobs:  # Let it finish, or steady editing would never be copied.
            self._timer.start()
            return
        (document, path), slot = self._unsaved(), self._slot
        self._copied = (document.work, document.page, path)
        self._bench.worker.submit(
            Job("recovery", lambda job: slot.write(document, path, job.report), lambda _: None, self._warn)
        )

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._bench.told.emit(
                tr("No recovery copy can be written in {folder}, so save often.", folder=self._home)
            )
