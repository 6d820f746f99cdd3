"""The Bayes page: the set-up, the plane, and the reasoning beside it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import box, column, row
from perceptron_app.controls.chooser import Tabs
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.scale_bar import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.bayes.lab import Aspect

from .panels.explanations import AlongWPanel, BayesResults, Derivation
from .panels.plot import BayesPlot
from .panels.setup import BayesSetupPanel
from .state import BayesBench


def aspect_names() -> dict[Aspect, str]:
    return {Aspect.ALONG_W: tr("Along w"), Aspect.DERIVATION: tr("Derivation")}


def _derivation(bench: Workbench) -> QWidget:
    return box(
        column((Derivation(bench), 1), ScaleBar(bench, BayesBench.of(bench).line_scale), margin=12),
        "",
    )


class BayesPage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        pages: dict[Aspect, Callable[[], QWidget]] = {
            Aspect.ALONG_W: partial(AlongWPanel, bench),
            Aspect.DERIVATION: partial(_derivation, bench),
        }
        aspects = {aspect: (name, pages[aspect]) for aspect, name in aspect_names().items()}
        self.tabs = Tabs(tr("Panels"), aspects, lambda aspect: BayesBench.of(bench).look(aspect=aspect))
        setup, results = BayesSetupPanel(bench), BayesResults(bench)
        setup.setFixedWidth(self.look.px(228))
        results.setFixedHeight(self.look.px(134))
        middle = column((BayesPlot(bench), 1), results, ScaleBar(bench, BayesBench.of(bench).epoch_scale))
        right = box(column(self.tabs, (self.tabs.stack, 1), margin=1, gap=0))
        self.setLayout(row(setup, (middle, 1), (right, 1), margin=10, gap=10))

    def refresh(self) -> None:
        self.tabs.show_page(BayesBench.of(self.bench).lab.aspect)
