"""The Bayes page: the set-up, the plane, and the reasoning beside it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import box, column, row
from perceptron_app.controls.chooser import Tabs
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.timeline import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import panel_of
from perceptron_engine.bayes.lab import Aspect

from .setup import BayesSetupPanel
from .state import BayesBench
from .views import ASPECTS, GAUSSIANS, NUMBERS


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
        setup, results = BayesSetupPanel(bench), panel_of(bench, NUMBERS, is_boxed=True)
        setup.setFixedWidth(self.look.px(228))
        results.setFixedHeight(self.look.px(134))
        epochs = ScaleBar(bench, BayesBench.of(bench).epoch_scale)
        middle = column((panel_of(bench, GAUSSIANS), 1), results, epochs)
        right = box(column(self.tabs, (self.tabs.stack, 1), margin=1, gap=0))
        self.setLayout(row(setup, (middle, 1), (right, 1), margin=10, gap=10))

    def refresh(self) -> None:
        self.tabs.show_page(BayesBench.of(self.bench).lab.aspect)
