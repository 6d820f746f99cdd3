"""The Bayes view's edits, and its job for the worker."""

from typing import Any

from perceptron_app.i18n import translatable
from perceptron_app.state.derived import Derived
from perceptron_app.state.scale import Scale
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.bayes.gaussians import Gaussians
from perceptron_engine.bayes.lab import DERIVATION_LINES, EPOCHS, BayesLab, train_on_samples
from perceptron_engine.learners.perceptron.run import Trace


class BayesBench(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._run: Derived[Trace] = bench.derive("bayes", translatable("Training"))

    @property
    def lab(self) -> BayesLab:
        return self._bench.document.bayes

    def run(self) -> Derived[Trace]:
        """The perceptron on the samples. It knows nothing of costs."""
        g = self.lab.gaussians
        inputs = (g.mean1, g.mean2, g.cov, g.prior, g.samples, g.seed)
        return self._run.request(inputs, lambda job: train_on_samples(g, job.report))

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
