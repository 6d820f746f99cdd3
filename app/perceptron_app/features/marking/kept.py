"""The teacher's decisions. Each counts at once, and is saved beside the set on the worker."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from perceptron_app.i18n import explain, tr
from perceptron_app.state.worker import Job, Worker
from perceptron_engine.formats.marking_files import change_decisions, read_decisions
from perceptron_engine.teaching.marking.decisions import NO_DECISIONS, Decisions

Change = Callable[[Decisions], Decisions]


def _after(changes: Sequence[Change], decisions: Decisions) -> Decisions:
    for change in changes:
        decisions = change(decisions)
    return decisions


class KeptDecisions(QObject):
    changed = Signal()
    settled = Signal()
    """A save has ended, well or badly."""

    def __init__(self, worker: Worker, set_file: Path | None) -> None:
        super().__init__()
        self._worker, self.set_file = worker, set_file
        self.now = NO_DECISIONS
        self._unsaved: list[Change] = []
        self._is_saving = False
        self._failure = ""
        self._waiting: Callable[[], object] | None = None

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    @property
    def trouble(self) -> str:
        if self._failure and self._unsaved:
            return f"{tr('Your scores and choices are not saved yet.')} {self._failure}"
        return self._failure

    def change(self, change: Change) -> None:
        self._unsaved.append(change)
        self._take(change(self.now))
        self.save()

    def save(self) -> None:
        """Adds the unsaved changes to what the file holds now. With none, it only reads the file."""
        set_file, changes = self.set_file, tuple(self._unsaved)
        if self._is_saving:
            return
        if set_file is None:
            self._settle(
                tr("This set was recovered, and has no file to keep them beside.") if changes else ""
            )
            return

        def work(job: Job) -> Decisions:
            if not changes:
                return read_decisions(set_file)
            return change_decisions(set_file, lambda decisions: _after(changes, decisions))

        def saved(decisions: Decisions) -> None:
            del self._unsaved[: len(changes)]
            self._is_saving = False
            self._take(_after(self._unsaved, decisions))
            if self._unsaved:
                self.save()
            else:
                self._settle("")

        self._is_saving = True
        topic = self._worker.free_topic("save-marks")  # The window waits for such a topic before it closes.
        self._worker.submit(Job(topic, work, saved, lambda error: self._settle(explain(error))))

    def when_settled(self, then: Callable[[], object]) -> None:
        if self._is_saving:
            self._waiting = then
        else:
            then()

    def _take(self, decisions: Decisions) -> None:
        if decisions != self.now:
            self.now = decisions
            self.changed.emit()

    def _settle(self, failure: str) -> None:
        self._is_saving, self._failure = False, failure
        self.settled.emit()
        then, self._waiting = self._waiting, None
        if then:
            then()
