"""The views that can stand beside the Train page's pictures, and which of them a board shows."""

from perceptron_app.views.view import View, declared_views, offered
from perceptron_engine.document.board import Board

TABS = declared_views(
    __name__,
    "log:LOG",
    "neuron:NEURON",
    "curves:CURVES",
    "trials:TRIALS",
    "proofs:PROOFS",
    "confusion:TEST",
    "setup:POINTS",
    "dual:DUAL",
    "setup:RULE",
)


def offered_tabs(board: Board) -> list[str]:
    return offered(TABS, board)


def shown_tab(board: Board) -> View:
    """The chosen tab, or the log while that one is not on offer."""
    chosen = TABS.get(board.view.panel)
    return chosen if chosen and chosen.is_offered(board) else TABS["log"]
