"""A table on its way in: its source, how it is read, what is chosen from it, and the points that result."""

import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from perceptron_app.i18n import tr, tr_count
from perceptron_app.state.computations import prepare
from perceptron_app.state.derived import Derived
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_app.text.markup import first_few
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.data.dataset import MAX_CLASSES, Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.rules.registry import for_other_points
from perceptron_engine.runs.run import Learner
from perceptron_engine.tables import (
    Choice,
    ReadOptions,
    Table,
    TableReason,
    parse_table,
    read_table,
    select,
    sheet_names,
    suggest,
    with_label_column,
)
from perceptron_engine.tables.cells import in_class_order
from perceptron_engine.tables.guess import telling_features, two_as_sides

_MOST_CELLS_KEPT = 20_000_000

_HOPELESS = {
    TableReason.MISSING,
    TableReason.FOLDER,
    TableReason.UNREADABLE,
    TableReason.TOO_LARGE,
    TableReason.EMPTY,
    TableReason.BINARY,
    TableReason.LOCKED_WORKBOOK,
    TableReason.OTHER_WORKBOOK,
    TableReason.LARGE_WORKBOOK,
    TableReason.DAMAGED_WORKBOOK,
}


class Source(NamedTuple):
    name: str
    read: Callable[[ReadOptions, Progress], Table]
    list_sheets: Callable[[], tuple[str, ...]] = tuple


class Origin(NamedTuple):
    """The table that some points were taken from, and how."""

    source: Source
    options: ReadOptions
    table: Table
    choice: Choice


_origins: dict[int, Origin] = {}
"""By the dataset's identity, for as long as it lives. Undo therefore brings an origin back too."""


def remember_origin(dataset: Dataset, origin: Origin) -> None:
    """A very large table is let go, because it takes more memory than its points."""
    if origin.table.rows * len(origin.table.columns) > _MOST_CELLS_KEPT:
        return
    _origins[id(dataset)] = origin
    weakref.finalize(dataset, _origins.pop, id(dataset), None)


def origin_of(dataset: Dataset) -> Origin | None:
    return _origins.get(id(dataset))


def file_source(path: Path) -> Source:
    return Source(path.name, partial(read_table, path), partial(sheet_names, path))


def text_source(text: str, name: str) -> Source:
    return Source(name, partial(parse_table, text, name))


class Guess(NamedTuple):
    table: Table
    choice: Choice
    classes: dict[str, int]
    axes: tuple[int, int]


class Outcome(NamedTuple):
    board: Board
    skipped: tuple[int, ...]
    ignored: tuple[int, ...]


def with_classes(table: Table, choice: Choice) -> Guess:
    classes: dict[str, int] = {}
    with suppress(Refusal):  # Selecting will give the reason, while the user can still choose otherwise.
        classes = table.classes(choice.label)
    if len(classes) > 2:
        classes = {name: classes[name] for name in in_class_order(classes)}
    return Guess(table, choice, classes, telling_features(table, choice, classes))


def _guess(table: Table, label: int | None = None) -> Guess:
    try:
        choice = suggest(table, label, several=True)
    except Refusal:
        label = len(table.columns) - 1 if label is None else label
        numeric = tuple(i for i, column in enumerate(table.columns) if column.measured and i != label)
        choice = Choice(numeric, label, (), ())
    return with_classes(table, choice)


class TableImport(QObject):
    """Opens a table as new work."""

    changed = Signal()
    first_read = Signal()
    can_be_reread = True
    remark = ""

    def __init__(self, bench: Workbench, source: Source) -> None:
        super().__init__(bench)
        self._bench, self.source = bench, source
        self.sheets: tuple[str, ...] = ()
        self.options = ReadOptions()
        self.choice: Choice | None = None
        self.axes = (0, 1)
        self._is_closed = False
        self._answered: set[str] = set()
        """The fields of the questions that the user has answered, by confirming or by changing them."""
        self.guess: Derived[Guess] = Derived(bench.worker, "table", translatable("Reading the table"))
        self.outcome: Derived[Outcome] = Derived(bench.worker, "selection", translatable("Reading the table"))
        self.guess.changed.connect(self._take_guess)
        self.outcome.changed.connect(self.changed)
        for derived in (self.guess, self.outcome):
            derived.setParent(self)
            derived.failed.connect(bench.failed)

    @property
    def problem(self) -> Exception | None:
        return self.guess.problem or self.outcome.problem

    @property
    def questions(self) -> list[Refusal]:
        """The first question that the user has not answered, with any others that the same choice answers."""
        asked = self.choice.questions if self.choice else ()
        unanswered = [question for question in asked if question.field not in self._answered]
        return [question for question in unanswered if question.field == unanswered[0].field]

    @property
    def can_be_mended(self) -> bool:
        """Whether another encoding, separator or sheet might get past the problem."""
        reason = self.problem.reason if isinstance(self.problem, Refusal) else None
        return isinstance(reason, TableReason) and (reason not in _HOPELESS or len(self.sheets) > 1)

    def class_title(self, name: str) -> str:
        return name

    def start(self) -> None:
        self.read_with()

    def read_with(self, **changes: Any) -> None:
        options = self.options = replace(self.options, **changes)
        self._answered = set()

        def work(job: Job) -> Guess:
            self.sheets = self.sheets or self.source.list_sheets()
            return _guess(with_label_column(self.source.read(options, job.report)))

        self._ask_guess(work)

    def choose_label(self, column: int) -> None:
        if guess := self.guess.value:
            self._answered = (self._answered - {"features", "positive", "classes"}) | {"label"}
            self._ask_guess(lambda job: _guess(guess.table, column))

    def choose(self, **changes: Any) -> None:
        if self.choice:
            self._answered |= set(changes)
            self.choice = replace(self.choice, **changes)
            if max(self.axes) >= max(2, len(self.choice.features)) or len(self.choice.features) == 1:
                self.axes = (0, 1)
            self._select()

    def choose_each_class(self, wanted: bool) -> None:
        """Whether each class is one of its own, or some are set against others."""
        if guess := self.guess.current:
            self.choose(
                classes=(guess.choice.classes or tuple(guess.classes)[:MAX_CLASSES]) if wanted else None
            )

    def choose_axes(self, axes: tuple[int, int]) -> None:
        self.axes = axes
        self._select()

    def confirm(self) -> None:
        """Answer the open questions with the choice as it stands."""
        if questions := self.questions:
            self._answered.add(questions[0].field)
            self.changed.emit()

    def finish(self) -> None:
        outcome, guess = self.outcome.current, self.guess.current
        if outcome and guess and self.choice:
            settled = replace(self.choice, questions=())
            remember_origin(outcome.board.dataset, Origin(self.source, self.options, guess.table, settled))
            self._deliver(outcome)

    def close(self) -> None:
        """Only the first call counts, since by the next the worker's topics may be another table's."""
        if self._is_closed:
            return
        self._is_closed = True
        self.guess.forget()
        self.outcome.forget()
        self.deleteLater()

    def _deliver(self, outcome: Outcome) -> None:
        bench = self._bench

        def report() -> None:
            if outcome.skipped:
                bench.told.emit(skipped_rows(outcome.skipped))

        bench.end_lesson()
        bench.start_afresh(outcome.board, then=report)

    def _settings(self) -> Learner:
        return for_other_points(self._bench.board.settings)

    def _board_of(self, selected: Dataset, choice: Choice, settings: Learner, axes: tuple[int, int]) -> Board:
        """Runs on the worker."""
        dataset = selected
        if choice.standardise:
            names = dataset.feature_names or [str(index + 1) for index in choice.features]
            marked = tuple(name if name.startswith("z(") else f"z({name})" for name in names)
            dataset = dataset.renamed(marked, dataset.class_names)
        # A file's name may hold bytes that are no text, and could then not be saved.
        title = {"en": self.source.name.encode(errors="replace").decode()}
        board = fitted_board(dataset, settings, {}, axes, may_stretch=True).with_points(dataset)
        return board.but(title=title)

    def _ask_guess(self, work: Callable[[Job], Guess]) -> None:
        self.outcome.forget()
        self.choice = None
        self.guess.request(object(), work)
        self.changed.emit()

    def _take_guess(self) -> None:
        if guess := self.guess.current:
            self.choice, self.axes = guess.choice, guess.axes
            self._select()
        self.changed.emit()
        if not self.guess.is_pending:
            self.first_read.emit()

    def _select(self) -> None:
        guess, choice, axes, settings = self.guess.current, self.choice, self.axes, self._settings()
        if guess is None or choice is None:
            return

        def work(job: Job) -> Outcome:
            sided = two_as_sides(choice)
            selection = select(guess.table, sided)
            board = self._board_of(selection.dataset, sided, settings, axes)
            prepare(board, self._bench.board)
            return Outcome(board, selection.skipped, selection.ignored)

        self.outcome.request((guess.table, choice, axes), work)
        self.changed.emit()


def ignored_lines(ignored: tuple[int, ...]) -> str:
    return tr("Lines taken for titles or comments: {lines}.", lines=first_few(ignored, 12))


def skipped_rows(skipped: tuple[int, ...]) -> str:
    return tr_count(
        "Line {lines} was left out for a missing or unreadable cell.",
        "Rows left out for a missing or unreadable cell: {count:,} (lines {lines}).",
        len(skipped),
        lines=first_few(skipped, 12),
    )
