"""The Bayes view's edits, and its job for the worker."""

from typing import TYPE_CHECKING, Any

from perceptron_app.i18n import later
from perceptron_app.state.derived import Derived
from perceptron_engine.bayes.gaussians import Gaussians
from perceptron_engine.bayes.lab import BayesLab, train_on_samples
from perceptron_engine.learners.perceptron.run import Trace

if TYPE_CHECKING:
    from perceptron_app.state.workbench import Workbench


class BayesBench:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._run: Derived[Trace] = bench.derive("bayes", later("Training"))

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
