"""Test points: the button that counts them, its menu, and the question which points to hold out."""

from collections.abc import Callable
from enum import Enum, auto
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtWidgets import QMenu, QWidget

from perceptron_app.controls.basic import add_check, button, column, label, row
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.controls.form import FRACTION, WHOLE, RecordForm
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_app.state.worker import Job
from perceptron_app.text.markup import first_few
from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.document.board import Board
from perceptron_engine.document.holding_out import (
    ShareReason,
    put_back,
    with_held_out,
    with_share_held_out,
    with_test_points,
)
from perceptron_engine.runs.settings import MAX_SEED

from .picture_panels import bring_plane

USUAL_SHARE = 25
"""Percent."""
Change = Callable[[Board, Job], tuple[Board, str]]
"""Gives the new board, and what the user should be told."""


class Way(Enum):
    SHARE = auto()
    LAST = auto()


class _Request(Record, frozen=True, kw_only=True):
    total: int
    rows: int
    way: Way = Way.SHARE
    percent: Fraction = Fraction(USUAL_SHARE)
    seed: int = 1

    def __post_init__(self) -> None:
        if not 0 < self.percent < 100:
            raise Refusal(ShareReason.NO_SHARE)
        require_range("rows", self.rows, 1, self.total - 1)
        require_range("seed", self.seed, 0, MAX_SEED)


class HoldOutDialog(Dialog):
    def __init__(
        self, board: Board, then: Callable[[Callable[[Board], Board]], None], parent: QWidget
    ) -> None:
        super().__init__(tr("Hold out test points"), parent)
        total, self._then = len(board.dataset) + board.held_out, then
        self._request = _Request(total=total, rows=max(1, min(board.held_out or total // 4, total - 1)))
        self.form = RecordForm(lambda: self._request, self._change)
        ways = {Way.SHARE: tr("A random share of each class"), Way.LAST: tr("The last rows")}
        self.form.add_choice("way", tr("Hold out"), ways)
        self.form.add_text("percent", tr("Share, in %"), FRACTION)
        self.form.add_text("seed", tr("Seed"), WHOLE)
        self.form.add_text("rows", tr("Rows, of {count:,}", count=total), WHOLE)
        self._note = label(kind="quiet", wrap=True)
        confirm = button(tr("Hold out"), self._confirm, kind="primary")
        confirm.setDefault(True)
        buttons = row(None, confirm, button(tr("Cancel"), self.reject))
        self.lay_out(column(self.form, self._note, None, buttons, margin=18, gap=12), 430, 250)
        self._refresh()

    def _change(self, changes: dict[str, Any]) -> None:
        self._request = self._request.but(**changes)
        self._refresh()

    def _refresh(self) -> None:
        by_share = self._request.way is Way.SHARE
        self.form.refresh()
        for key, is_shown in {"percent": by_share, "seed": by_share, "rows": not by_share}.items():
            self.form.show_field(key, is_shown)
        if by_share:
            self._note.setText(tr("These points never train. The same seed picks the same points."))
        else:
            self._note.setText(tr("In a table sorted by class, the last rows are all of one class."))

    def _confirm(self) -> None:
        if not self.form.commit():
            return
        request = self._request
        if request.way is Way.SHARE:
            self._then(partial(with_share_held_out, share=request.percent / 100, seed=request.seed))
        else:
            self._then(partial(with_held_out, count=request.rows))
        self.accept()


class Choice(NamedTuple):
    text: str
    run: Callable[[], object]
    enabled: Callable[[], object]
    checked: Callable[[], bool] | None = None


class Testing(FeatureState):
    def choices(self, window: QWidget) -> list[Choice]:
        bench = self._bench

        def can_split() -> bool:
            return len(bench.board.dataset) + bench.board.held_out > 1

        return [
            Choice(
                tr("Hold out a quarter of each class"),
                partial(self.split, partial(with_share_held_out, share=Fraction(USUAL_SHARE, 100))),
                can_split,
            ),
            Choice(
                tr("Hold out another share, or the last rows…"),
                lambda: HoldOutDialog(bench.board, self.split, window).open(),
                can_split,
            ),
            Choice(
                tr("Load test points from a file…"),
                lambda: bench.file_wanted.emit(tr("Load test points"), self.load),
                lambda: len(bench.board.dataset),
            ),
            Choice(
                tr("Clicks add test points"),
                self._toggle_clicks,
                lambda: bench.adds_test_points or not bench.board.dataset.picture_side,
                lambda: bench.adds_test_points,
            ),
            Choice(
                tr("Put the held-out points back"),
                partial(self.split, put_back),
                lambda: bench.board.held_out,
            ),
            Choice(
                tr("Remove the added test points"),
                self._remove_added,
                lambda: bench.board.test_count > bench.board.held_out,
            ),
        ]

    def split(self, divide: Callable[[Board], Board]) -> None:
        self._change(tr("Dividing the points"), lambda board, job: (divide(board), ""))

    def load(self, path: Path) -> None:
        from perceptron_engine.tables.matching import read_test_points

        def read(board: Board, job: Job) -> tuple[Board, str]:
            selection = read_test_points(path, board.dataset, job.report)
            notes = []
            if replaced := board.test_count - board.held_out:
                notes.append(tr("Test points replaced: {count:,}. Undo brings them back.", count=replaced))
            if skipped := selection.skipped:
                notes.append(
                    tr(
                        "Test rows left out: {count:,} (lines {lines}).",
                        count=len(skipped),
                        lines=first_few(skipped, 12),
                    )
                )
            if selection.ignored:
                lines = first_few(selection.ignored, 12)
                notes.append(tr("Lines taken for titles or comments: {lines}.", lines=lines))
            if unused := selection.of_other_classes:
                notes.append(tr("Rows of other classes, not used: {count:,}.", count=unused))
            return with_test_points(board, selection.dataset), " ".join(notes)

        self._change(tr("Reading the test points"), read)

    def _toggle_clicks(self) -> None:
        bench = self._bench
        bench.add_test_points(not bench.adds_test_points)
        if bench.adds_test_points:
            bring_plane(bench)

    def _remove_added(self) -> None:
        self._bench.edit_board(with_test_points(self._bench.board, None))

    def _change(self, title: str, change: Change) -> None:
        """On the worker, since a large table is slow to read or to copy."""
        bench, old = self._bench, self._bench.board

        def finish(outcome: tuple[Board, str]) -> None:
            (new, note), now = outcome, bench.board
            if (now.dataset, now.test, now.settings) != (old.dataset, old.test, old.settings):
                bench.told.emit(tr("The points or the rule changed meanwhile. Choose the test points again."))
                return
            view = now.view.but(panel="test", cell=None) if new.test else now.view
            bench.select(None)
            bench.edit_board(new.but(view=view, cursor=now.cursor, rival=now.rival))
            if note:
                bench.told.emit(note)

        def fail(error: Exception) -> None:
            bench.told.emit(explain(error))

        bench.worker.submit(Job("test-points", partial(change, old), finish, fail, title=title))


def fill_testing_menu(menu: QMenu, bench: Workbench, window: QWidget) -> None:
    menu.clear()
    for choice in Testing.of(bench).choices(window):
        if choice.checked:
            action = add_check(menu, choice.text, choice.checked(), choice.run)
        else:
            action = menu.addAction(choice.text, choice.run)
        action.setEnabled(bool(choice.enabled()))


class TestingButton(DropButton):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(tr("Test points"), kind="plain")
        self._bench = bench
        self.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: fill_testing_menu(menu, bench, self.window()))

    def refresh(self) -> None:
        board, count = self._bench.board, self._bench.board.test_count
        if self._bench.adds_test_points:
            self.set_caption(tr("Test: {count:,}, click to add", count=count))
        elif count == board.held_out:
            self.set_caption(tr("Test: {count:,} held out", count=count))
        else:
            self.set_caption(tr("Test: {count:,}", count=count))
