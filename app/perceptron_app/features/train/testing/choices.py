"""The ways to get test points and to be rid of them, for the menu bar and the button under the canvas."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from perceptron_app.features.train.picture_panels import bring_plane
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import FeatureState
from perceptron_app.state.worker import Job
from perceptron_app.text.markup import first_few
from perceptron_engine.document.board import Board
from perceptron_engine.document.holding_out import put_back, with_share_held_out, with_test_points

from .hold_out_dialog import USUAL_SHARE, HoldOutDialog

Change = Callable[[Board, Job], tuple[Board, str]]
"""Gives the new board, and what the user should be told."""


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
