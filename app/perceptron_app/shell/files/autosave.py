"""A recovery copy that follows some unsaved work, for after a crash."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job

from .recovery import Slot, Unsaved, new_slot

_LONGEST_WAIT_MS = 60_000
RECOVERY_LANE = "recovery"
"""Shared with the shelf, so that displaced work is on it before its copy here goes."""


def cannot_copy(home: Path) -> str:
    return tr("No recovery copy can be written in {folder}, so save often.", folder=home)


class Autosave(QObject):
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

        worker.submit(Job(self._topic, work, lambda _: None, self._warn, lane=RECOVERY_LANE))

    def _keep_only(self, slots: list[Slot]) -> None:
        for slot in self._slots:
            slot.discard()
        self._slots = slots

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._bench.told.emit(cannot_copy(self._home))


def _compared_parts(unsaved: Unsaved | None) -> object:
    """The parts whose change calls for a new copy. The view and the cursor are not among them."""
    return unsaved and (unsaved.document.work, unsaved.document.page, unsaved.origin, unsaved.about)
