"""The card that writes out the current step."""

from functools import partial

from PySide6.QtWidgets import QPushButton

from ..controls.basic import button, column, row
from ..controls.panel import Panel
from ..controls.text_view import FittedText
from ..i18n import tr
from ..state import editing
from ..state.workbench import Workbench
from ..text.card import step_card, waiting_card


class StepCard(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        self.words = FittedText(self.look, tr("This step"))
        self.go_on = button(tr("Continue"), bench.playback.raise_limit, tr("Run as many epochs again"))
        self.retry = button(tr("Run again"), bench.retry)
        self.redraw = button(tr("Redraw"), partial(editing.redraw, bench), tr("Draw new random points (R)"))
        layout = column((self.words, 1), row(None, self.go_on, self.retry, self.redraw), gap=2)
        layout.setContentsMargins(*map(self.look.px, (17, 10, 14, 8)))
        self.setLayout(layout)

    def refresh(self) -> None:
        bench, frame = self.bench, self.bench.frame
        board = bench.board
        self.words.show_html(step_card(frame, board) if frame else waiting_card(bench.run.problem, board))
        offers: dict[QPushButton, object] = {
            self.go_on: frame and frame.at_end and frame.trace.can_continue,
            self.retry: bench.run.was_cancelled,
            self.redraw: board.recipe and frame and (frame.at_end or not frame.visit),
        }
        for offer, applies in offers.items():
            offer.setVisible(bool(applies))
