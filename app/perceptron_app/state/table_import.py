"""A table on its way in: how it is read, what is chosen from it, and the points that result."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from perceptron_engine.dataset import Dataset
from perceptron_engine.document import Board
from perceptron_engine.progress import Progress
from perceptron_engine.reasons import Refusal
from perceptron_engine.tables import Choice, ReadOptions, Table, TableReason, select, suggest

from ..i18n import later, tr
from ..worker import Job
from .derived import Derived
from .editing import fitted_board, for_other_points
from .workbench import Workbench

Reader = Callable[[ReadOptions, Progress], Table]


_HOPELESS = {
    *(
        TableReason.MISSING,
        TableReason.FOLDER,
        TableReason.UNREADABLE,
        TableReason.TOO_LARGE,
        TableReason.EMPTY,
    ),
    *(
        TableReason.BINARY,
        TableReason.LOCKED_WORKBOOK,
        TableReason.OTHER_WORKBOOK,
        TableReason.LARGE_WORKBOOK,
    ),
    TableReason.DAMAGED_WORKBOOK,
}


class Guess(NamedTuple):
    table: Table
    choice: Choice
    classes: dict[str, int]


class Outcome(NamedTuple):
    board: Board
    skipped: tuple[int, ...]


def _guess(table: Table, label: int | None) -> Guess:
    try:
        choice = suggest(table, label)
    except Refusal:  # Selecting will give the reason, while the user can still choose otherwise.
        label = len(table.columns) - 1 if label is None else label
        numeric = tuple(i for i, column in enumerate(table.columns) if column.measured and i != label)
        choice = Choice(numeric, label, (), ())
    classes: dict[str, int] = {}
    with suppress(Refusal):
        classes = table.classes(choice.label)
    return Guess(table, choice, classes)


class TableImport(QObject):
    changed = Signal()
    first_read = Signal()

    def __init__(
        self, bench: Workbench, name: str, read: Reader, list_sheets: Callable[[], tuple[str, ...]]
    ) -> None:
        super().__init__(bench)
        self._bench, self._read, self.name = bench, read, name
        self._list_sheets = list_sheets
        self.sheets: tuple[str, ...] = ()
        self.options = ReadOptions()
        self.choice: Choice | None = None
        self.axes = (0, 1)
        self.guess: Derived[Guess] = Derived(bench.worker, "table", later("Reading the table"))
        self.outcome: Derived[Outcome] = Derived(bench.worker, "selection", later("Reading the table"))
        self.guess.changed.connect(self._take_guess)
        self.outcome.changed.connect(self.changed)
        for derived in (self.guess, self.outcome):
            derived.setParent(self)
            derived.failed.connect(bench.failed)
        self.read_with()

    @property
    def problem(self) -> Exception | None:
        return self.guess.problem or self.outcome.problem

    @property
    def can_be_mended(self) -> bool:
        """Whether another encoding, separator or sheet might get past the problem."""
        reason = self.problem.reason if isinstance(self.problem, Refusal) else None
        return isinstance(reason, TableReason) and (reason not in _HOPELESS or len(self.sheets) > 1)

    def read_with(self, **changes: Any) -> None:
        options = self.options = replace(self.options, **changes)

        def work(job: Job) -> Guess:
            self.sheets = self.sheets or self._list_sheets()
            return _guess(self._read(options, job.report), None)

        self._ask_guess(work)

    def choose_label(self, column: int) -> None:
        if guess := self.guess.value:
            self._ask_guess(lambda job: _guess(guess.table, column))

    def choose(self, **changes: Any) -> None:
        if self.choice:
            self.choice = replace(self.choice, **changes)
            if max(self.axes) >= max(2, len(self.choice.features)) or len(self.choice.features) == 1:
                self.axes = (0, 1)
            self._select()

    def choose_axes(self, axes: tuple[int, int]) -> None:
        self.axes = axes
        self._select()

    def finish(self) -> None:
        if outcome := self.outcome.current:
            bench, skipped = self._bench, outcome.skipped
            bench.lesson.stop()
            bench.start_afresh(
                outcome.board, then=lambda: bench.told.emit(skipped_rows(skipped)) if skipped else None
            )

    def close(self) -> None:
        self.guess.forget()
        self.outcome.forget()
        self.deleteLater()

    def _ask_guess(self, work: Callable[[Job], Guess]) -> None:
        self.outcome.forget()
        self.choice = None
        self.guess.request(object(), work)
        self.changed.emit()

    def _take_guess(self) -> None:
        if guess := self.guess.current:
            self.choice, self.axes = guess.choice, (0, 1)
            self._select()
        self.changed.emit()
        if not self.guess.is_pending:
            self.first_read.emit()

    def _select(self) -> None:
        guess, choice, axes = self.guess.current, self.choice, self.axes
        settings = for_other_points(self._bench.board.settings)
        if guess and choice:

            def work(job: Job) -> Outcome:
                selection = select(guess.table, choice)
                dataset = selection.dataset
                if choice.standardise:  # The axes go on saying so, long after the dialog has closed.
                    names = dataset.feature_names or [str(index + 1) for index in choice.features]
                    dataset = Dataset(
                        dataset.points,
                        dataset.labels,
                        tuple(f"z({name})" for name in names),
                        dataset.class_names,
                    )
                board = fitted_board(dataset, settings, {"en": self.name}, axes, may_stretch=True)
                return Outcome(board, selection.skipped)

            self.outcome.request((guess.table, choice, axes), work)
            self.changed.emit()


def skipped_rows(skipped: tuple[int, ...]) -> str:
    if len(skipped) == 1:
        return tr("Line {line} was left out for a missing or unreadable cell.", line=skipped[0])
    lines = ", ".join(map(str, skipped[:12])) + ", …" * (len(skipped) > 12)
    return tr(
        "Rows left out for a missing or unreadable cell: {count:,} (lines {lines}).",
        count=len(skipped),
        lines=lines,
    )
