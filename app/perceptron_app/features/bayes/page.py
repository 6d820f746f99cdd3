"""The Bayes page: the set-up, the plane, and the reasoning beside it."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import box, button, column, label, row, scrolling
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.form import FRACTION, FRACTIONS, WHOLE, RecordForm
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.tabs import Tabs
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import panel_of
from perceptron_engine.bayes.lab import BAYES_PRESETS, Aspect

from .state import BayesBench
from .views import ASPECTS, GAUSSIANS, NUMBERS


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


def _aspect_page(bench: Workbench, aspect: Aspect) -> QWidget:
    panel = panel_of(bench, ASPECTS[aspect])
    if aspect is not Aspect.DERIVATION:
        return panel
    lines = ScaleBar(bench, BayesBench.of(bench).line_scale)
    return box(column((panel, 1), column(lines, margin=12), gap=0), "")


class BayesPage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        aspects = {key: (view.title(), partial(_aspect_page, bench, key)) for key, view in ASPECTS.items()}
        self.tabs = Tabs(tr("Panels"), aspects, lambda aspect: BayesBench.of(bench).look(aspect=aspect))
        setup, results = BayesSetupPanel(bench), panel_of(bench, NUMBERS)
        setup.setFixedWidth(self.look.px(228))
        results.setFixedHeight(self.look.px(134))
        epochs = ScaleBar(bench, BayesBench.of(bench).epoch_scale)
        middle = column((panel_of(bench, GAUSSIANS), 1), results, epochs)
        right = box(column(self.tabs, (self.tabs.stack, 1), margin=1, gap=0))
        self.setLayout(row(setup, (middle, 1), (right, 1), margin=10, gap=10))

    def refresh(self) -> None:
        self.tabs.show_page(BayesBench.of(self.bench).lab.aspect)
