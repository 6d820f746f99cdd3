"""Can a line do it? The proof, in the step card's place while the Proofs tab is open."""

from perceptron_app.controls.job_card import JobCard
from perceptron_app.features.train.words.card import waiting_card
from perceptron_app.features.train.words.proofs import verdict_text
from perceptron_app.i18n import tr
from perceptron_app.text.markup import quiet
from perceptron_engine.analysis.separability import Separable
from perceptron_engine.runs.notation import Notation


class VerdictCard(JobCard):
    def refresh(self) -> None:
        board, verdict = self.bench.board, self.bench.findings.verdict()
        if verdict.value:
            html = verdict_text(verdict.value, Notation(board.settings), self.bench.run.value)
            if board.view.stretch != 1 and isinstance(verdict.value, Separable):
                html += quiet(tr("The axes have unlike scales, so distances and angles look distorted."))
            self.show_html(html, verdict)
        else:
            self.show_html(waiting_card(verdict.problem, board), verdict)
