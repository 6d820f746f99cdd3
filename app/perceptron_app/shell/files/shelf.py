"""Keeps work that something else has displaced, beyond the life of its undo step and of the window."""

from collections import deque
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from perceptron_app.i18n import tr
from perceptron_app.state.editing import for_other_points
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document

from .autosave import RECOVERY_LANE, cannot_copy
from .recovery import Slot, Unsaved, new_slot, thin_out


def holds_more(document: Document, others: Iterable[Document]) -> bool:
    """Whether some part of its work, such as the board or an experiment, is in none of the others."""
    blank = Document(board=Board(settings=for_other_points(document.board.settings)))
    known = [other.work for other in (blank, *others)]
    return any(all(part != work[name] for work in known) for name, part in document.work.items())


class Shelf(QObject):
    failed = Signal()

    def __init__(self, bench: Workbench, home: Path) -> None:
        super().__init__(bench)
        self._bench, self._home = bench, home
        self._slots: list[Slot] = []
        self._latest: deque[tuple[object, Slot]] = deque(maxlen=3)
        """So that going to and fro does not keep the same work again and again."""
        self._said = ""
        """A message that came while a copy was being written, and must not be covered up."""
        bench.told.connect(self._hear)
        bench.moved_on.connect(self._hear)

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

        worker.submit(Job(worker.free_topic("shelve"), work, self._tell, self._warn, lane=RECOVERY_LANE))

    def close(self) -> None:
        for slot in self._slots:
            slot.make_quiet()

    def _hear(self, message: str = "") -> None:
        self._said = message

    def _tell(self, _: None) -> None:
        news = tr("Your changes are kept under File > Recover unsaved work.")
        if news not in self._said:
            self._bench.told.emit(f"{self._said} {news}".strip())

    def _warn(self, error: Exception) -> None:
        self._bench.told.emit(f"{self._said} {cannot_copy(self._home)}".strip())
        self.failed.emit()
