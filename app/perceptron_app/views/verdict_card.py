"""Can a line do it? The proof, in the step card's place while the Proofs tab is open."""

from perceptron_engine.notation import Notation

from ..controls.job_card import JobCard
from ..text.card import waiting_card
from ..text.proofs import verdict_text


class VerdictCard(JobCard):
    def refresh(self) -> None:
        board, verdict = self.bench.board, self.bench.proofs.verdict()
        if verdict.value:
            self.show_html(
                verdict_text(verdict.value, Notation(board.settings), self.bench.run.value), verdict
            )
        else:
            self.show_html(waiting_card(verdict.problem, board), verdict)
