"""The two Gaussians, their priors and the four costs."""

from typing import Any

from perceptron_app.controls.basic import button, column, label, scrolling
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.form import FRACTION, FRACTIONS, WHOLE, RecordForm
from perceptron_app.controls.panel import Panel
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.i18n import tr
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.workbench import Workbench
from perceptron_engine.bayes.lab import BAYES_PRESETS


class BayesSetupPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        names = (tr("Overlapping classes"), tr("A rare, costly class"), tr("Haykin, Problem 1.4"))
        self.presets = Chooser(
            tr("Presets"), dict(zip(BAYES_PRESETS, names, strict=True)), BayesBench.of(bench).edit
        )
        form = self.form = RecordForm(lambda: BayesBench.of(bench).lab.gaussians, self._change)
        form.add_text("mean1", tr("Mean μ₁"), FRACTIONS)
        form.add_text("mean2", tr("Mean μ₂"), FRACTIONS)
        form.add_text("cov", tr("Covariance C, row by row"), FRACTIONS, wide=True)
        form.add_text("prior", tr("Prior of class 1"), FRACTION)
        form.add_wide(label(tr("The cost if we…"), "heading"))
        for decided, truth in ((1, 1), (1, 2), (2, 1), (2, 2)):
            form.add_text(
                f"c{decided}{truth}",
                tr("say {decided}, and it is {truth}", decided=decided, truth=truth),
                FRACTION,
            )
        form.add_wide(label(tr("For the perceptron"), "heading"))
        form.add_text("samples", tr("Samples"), WHOLE)
        form.add_text("seed", tr("Seed"), WHOLE)
        self.send = button(tr("Step through in Train"), self._send)
        self.setLayout(
            column(
                (scrolling(column(self.presets, form, None, margin=8)), 1),
                column(self.send, margin=6),
                margin=1,
                gap=0,
            )
        )

    def _change(self, changes: dict[str, Any]) -> None:
        BayesBench.of(self.bench).edit(BayesBench.of(self.bench).lab.gaussians.but(**changes))

    def _send(self) -> None:
        if run := BayesBench.of(self.bench).run().current:
            self.bench.load_example(
                fitted_board(run.samples.dataset, run.settings, {"en": tr("Gaussian samples")})
            )

    def refresh(self) -> None:
        self.form.refresh()
        self.presets.show_value(BayesBench.of(self.bench).lab.gaussians, tr("Presets"))
        self.send.setEnabled(BayesBench.of(self.bench).run().value is not None)
