"""The Bayes view's edits, and its computation."""

from typing import Any

from perceptron_app.state.derived import Derived
from perceptron_app.state.player import Scale
from perceptron_app.state.results import Computation, Results
from perceptron_app.state.workbench import FeatureState
from perceptron_engine.base.reasons import translatable
from perceptron_engine.bayes.lab import (
    DERIVATION_LINES,
    EPOCHS,
    Aspect,
    BayesLab,
    Gaussians,
    train_on_samples,
)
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


def last_epoch(lab: BayesLab, results: Results) -> int:
    """The epoch limit stands in for a run that is not ready."""
    run = results.request(bayes_run_of(lab)).value
    return run.epochs if run else EPOCHS


def at_epoch(lab: BayesLab, results: Results, epoch: int) -> BayesLab:
    """The end is kept as the limit, so that it stays the end after an edit."""
    return lab.but(epoch=EPOCHS if epoch >= last_epoch(lab, results) else epoch)


class BayesBench(FeatureState):
    shows_figures = False
    """Whether the table of all figures takes the place of the charts along w."""

    @property
    def lab(self) -> BayesLab:
        return self._bench.document.bayes

    def run(self) -> Derived[Run]:
        return self._bench.request(bayes_run_of(self.lab))

    def edit(self, gaussians: Gaussians, gesture: object = None) -> None:
        self._bench.edit(
            self._bench.document.but(bayes=self.lab.but(gaussians=gaussians, threshold=None)), gesture
        )

    def change(self, changes: dict[str, Any], gesture: object = None) -> None:
        self.edit(self.lab.gaussians.but(**changes), gesture)

    def look(self, **changes: Any) -> None:
        self.shows_figures &= "aspect" not in changes
        self._bench.adjust(self._bench.document.but(bayes=self.lab.but(**changes)))

    @property
    def tab(self) -> Aspect | None:
        """None for All figures."""
        has_figures = self.shows_figures and not self._bench.mode.is_on_stage
        return None if has_figures and self.lab.aspect is Aspect.ALONG_W else self.lab.aspect

    def open_tab(self, tab: Aspect | None) -> None:
        self.look(aspect=tab or Aspect.ALONG_W)
        self.shows_figures = tab is None
        self._bench.announce()

    def _show_epoch(self, epoch: int) -> None:
        self.look(epoch=at_epoch(self.lab, self._bench, epoch).epoch)

    def epoch_scale(self) -> Scale:
        last = last_epoch(self.lab, self._bench)
        place = min(self.lab.epoch, last)
        return Scale(place, 0, last, self._show_epoch, play_on=lambda: self._show_epoch(place + 1))

    def line_scale(self) -> Scale:
        wording = translatable("line {place} of {last}")
        return Scale(self.lab.lines, 1, DERIVATION_LINES, lambda lines: self.look(lines=lines), wording)
