"""Can a line do it? The proof, in the step card's place while the Proofs tab is open."""

from perceptron_engine.notation import Notation

from ..controls.basic import column
from ..controls.panel import Panel
from ..controls.text_view import FittedText
from ..i18n import tr
from ..state.workbench import Workbench
from ..text.card import waiting_card
from ..text.proofs import verdict_text


class VerdictCard(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        self.words = FittedText(self.look, tr("Can a line do it?"))
        layout = column(self.words)
        layout.setContentsMargins(*map(self.look.px, (17, 10, 14, 8)))
        self.setLayout(layout)

    def refresh(self) -> None:
        board, verdict = self.bench.board, self.bench.proofs.verdict()
        if verdict.value:
            self.words.show_html(verdict_text(verdict.value, Notation(board.settings), self.bench.run.value))
        else:
            self.words.show_html(waiting_card(verdict.problem, board))
