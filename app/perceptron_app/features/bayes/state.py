"""The Bayes view's edits, and its computation."""

from typing import Any

from perceptron_app.state.derived import Derived
from perceptron_app.state.playback import Scale
from perceptron_app.state.results import Computation
from perceptron_app.state.workbench import FeatureState
from perceptron_engine.base.reasons import translatable
from perceptron_engine.bayes.lab import DERIVATION_LINES, EPOCHS, BayesLab, Gaussians, train_on_samples
from perceptron_engine.runs.run import Run


def bayes_run_of(lab: BayesLab) -> Computation[Run]:
    """The perceptron's run on the samples, which does not depend on the costs."""
    g = lab.gaussians
    inputs = (g.mean1, g.mean2, g.cov, g.prior, g.samples, g.seed)
    return Computation(
        "bayes",
        translatable("Training"),
        inputs,
        lambda job: train_on_samples(g, job.report),
        uses_points=False,
    )


class BayesBench(FeatureState):
    @property
    def lab(self) -> BayesLab:
        return self._bench.document.bayes

    def run(self) -> Derived[Run]:
        return self._bench.request(bayes_run_of(self.lab))

    def edit(self, gaussians: Gaussians, gesture: object = None) -> None:
        self._bench.edit(
            self._bench.document.but(bayes=self.lab.but(gaussians=gaussians, threshold=None)), gesture
        )

    def look(self, **changes: Any) -> None:
        self._bench.adjust(self._bench.document.but(bayes=self.lab.but(**changes)))

    def epoch_scale(self) -> Scale:
        return Scale(self.lab.epoch, 0, EPOCHS, lambda epoch: self.look(epoch=epoch))

    def line_scale(self) -> Scale:
        wording = translatable("line {place} of {last}")
        return Scale(self.lab.lines, 1, DERIVATION_LINES, lambda lines: self.look(lines=lines), wording)
