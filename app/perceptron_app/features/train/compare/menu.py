"""Starts and ends a comparison."""

from functools import partial

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.basic import literal
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.numerals import readable
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Page
from perceptron_engine.rules.registry import LEARNERS, switched, why_unsuited
from perceptron_engine.runs.books import book_of, following
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import BOOK_NAMES


def compare_with(bench: Workbench, other: Learner) -> None:
    """The present set-up stays on the left. The other goes on the right, where the Rule tab changes it."""
    board = bench.board
    bench.edit_board(board.but(settings=other, rival=board.settings, rival_is_left=True, note={}))


def open_comparing(bench: Workbench) -> None:
    """Starts with a copy, for the user to change."""
    bench.turn_to(Page.TRAIN)
    if bench.board.is_asking:
        bench.told.emit(tr("Another run would give answers away. Finish practice or leave it first."))
        return
    if bench.board.rival is None:
        compare_with(bench, bench.board.settings)
    bench.look(panel="rule")
    bench.told.emit(tr("Change anything here, or the book. The other side keeps its set-up."))


def stop_comparing(bench: Workbench) -> None:
    bench.edit_board(bench.board.but(rival=None, rival_is_left=False))


def fill_compare_menu(menu: QMenu, bench: Workbench) -> None:
    menu.clear()
    for group in (_other_rates, _other_books, _other_learners):
        for name, other in group(bench.board).items():
            if isinstance(other, Refusal):
                menu.addAction(literal(f"{name}   ({explain(other)})")).setEnabled(False)
            else:
                menu.addAction(name, partial(compare_with, bench, other))
        menu.addSeparator()
    menu.addAction(tr("A copy, to change as you like"), partial(open_comparing, bench))


def _other_rates(board: Board) -> dict[str, Learner | Refusal]:
    settings, eta = board.settings, board.settings.eta / 10
    return {f"η = {readable(eta)}": settings.refusal_of(eta=eta) or settings.but(eta=eta)}


def _other_books(board: Board) -> dict[str, Learner | Refusal]:
    return {
        tr("Book: {name}", name=tr(name)): following(board.settings, book)
        for book, name in BOOK_NAMES.items()
        if book is not book_of(board.settings)
    }


def _other_learners(board: Board) -> dict[str, Learner | Refusal]:
    return {
        tr(kind.title): why_unsuited(kind, board.dataset)
        or switched(board.settings, kind).suited_to(board.dataset)
        for kind in LEARNERS.values()
        if kind is not type(board.settings)
    }
