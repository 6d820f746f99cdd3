"""The Bayes page: set-up, plane and Play on the left, and the result and its reasoning on the right."""

from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import box, column
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.tabs import Tabs
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.experiment import WordsPanel, experiment_layout, scrolling_tab, train_link
from perceptron_app.views.panel import panel_of
from perceptron_engine.bayes.lab import Aspect

from .setup import BayesLine, BayesSheet
from .state import BayesBench
from .views import ALL_FIGURES, ASPECTS, GAUSSIANS, RESULT

_RESULT_HEIGHT, _LEAST_CHARTS_HEIGHT = 156, 350


def _charts_tab(bench: Workbench) -> QWidget:
    charts = panel_of(bench, ASPECTS[Aspect.ALONG_W])
    charts.setMinimumHeight(theme.current().px(_LEAST_CHARTS_HEIGHT))
    return scrolling_tab(charts)


def _derivation_tab(bench: Workbench) -> QWidget:
    """It keeps its newest line in view."""
    area = scrolling_tab(WordsPanel(bench, ASPECTS[Aspect.DERIVATION]))
    area.verticalScrollBar().rangeChanged.connect(lambda _, end: area.verticalScrollBar().setValue(end))
    return box(column((area, 1), ScaleBar(bench, BayesBench.of(bench).line_scale), gap=0), "")


class BayesPage(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        bayes = BayesBench.of(bench)
        pages = {
            Aspect.ALONG_W: (ASPECTS[Aspect.ALONG_W].title(), lambda: _charts_tab(bench)),
            Aspect.DERIVATION: (ASPECTS[Aspect.DERIVATION].title(), lambda: _derivation_tab(bench)),
            None: (ALL_FIGURES.title(), lambda: scrolling_tab(WordsPanel(bench, ALL_FIGURES))),
        }
        self.tabs = Tabs(tr("Panels"), pages, bayes.open_tab)
        result, self._to_train = panel_of(bench, RESULT), train_link(self._send)
        result.setFixedHeight(self.look.px(_RESULT_HEIGHT))
        plane = panel_of(bench, GAUSSIANS)
        left = column(BayesLine(bench), (plane, 1), ScaleBar(bench, bayes.epoch_scale), gap=10)
        sheet = partial(BayesSheet, bench)
        self.setLayout(experiment_layout(bench, left, result, self.tabs, self._to_train, sheet))

    def _send(self) -> None:
        if run := BayesBench.of(self.bench).run().current:
            title = {"en": tr("Gaussian samples")}
            self.bench.load_example(fitted_board(run.samples.dataset, run.settings, title))

    def refresh(self) -> None:
        bayes = BayesBench.of(self.bench)
        self.tabs.show_page(bayes.tab)
        self._to_train.setEnabled(bayes.run().value is not None)
