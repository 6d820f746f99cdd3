"""The separability proof, shown in the step card's place while the Proofs tab is open."""

from perceptron_app.controls.job_card import JobCard
from perceptron_app.features.train.verdict_words import verdict_card_text


class VerdictCard(JobCard):
    def refresh(self) -> None:
        self.show_html(verdict_card_text(self.bench), self.bench.findings.verdict())
