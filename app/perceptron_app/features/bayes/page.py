"""The Bayes page: set-up, plane and Play on the left, and the result with tabs or settings beside."""

from fractions import Fraction
from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import box, column
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.form import FRACTION, FRACTIONS, WHOLE, RecordForm
from perceptron_app.controls.number_slider import NumberSlider
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.tabs import Tabs
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.experiment import (
    ExperimentLine,
    WordsPanel,
    experiment_layout,
    scrolling_tab,
    train_link,
)
from perceptron_app.views.panel import panel_of
from perceptron_engine.bayes.lab import BAYES_PRESETS, Aspect, Gaussians
from perceptron_engine.repeats.plan import seed_after

from .state import BayesBench
from .views import ALL_FIGURES, ASPECTS, GAUSSIANS, RESULT

_PRIORS = [Fraction(twentieths, 20) for twentieths in range(1, 20)]
COSTS = {f"c{decided}{truth}": (decided, truth) for decided in (1, 2) for truth in (1, 2)}
_RESULT_HEIGHT, _LEAST_CHARTS_HEIGHT = 156, 350


def preset_names() -> dict[Gaussians, str]:
    names = (tr("Overlapping classes"), tr("A rare, costly class"), tr("Haykin, Problem 1.4"))
    return dict(zip(BAYES_PRESETS, names, strict=True))


def setting_names() -> dict[str, str]:
    """Of the sheet's fields."""
    return {
        "mean1": tr("Mean μ₁"),
        "mean2": tr("Mean μ₂"),
        "cov": tr("Covariance C, row by row"),
        **{
            key: tr("say {decided}, and it is {truth}", decided=decided, truth=truth)
            for key, (decided, truth) in COSTS.items()
        },
        "samples": tr("Samples"),
        "seed": tr("Seed"),
    }


class BayesLine(ExperimentLine):
    def __init__(self, bench: Workbench) -> None:
        bayes = BayesBench.of(bench)
        super().__init__(bench, lambda: bayes.change({"seed": seed_after(bayes.lab.gaussians.seed, 1)}))
        self.presets = Chooser(tr("Presets"), preset_names(), bayes.edit)
        self.presets.setObjectName("strong")
        self.prior = NumberSlider("p₁", tr("Prior of class 1"), _PRIORS, self._set_prior)
        self.prior.setMaximumWidth(self.look.px(280))
        self.prior.refused.connect(bench.told)
        bench.setting_wanted.connect(self.prior.point_at)
        self.lead_with(self.presets, (self.prior, 100))

    def _set_prior(self, prior: Fraction, gesture: object) -> None:
        BayesBench.of(self.bench).change({"prior": prior}, gesture)
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        gaussians = self.bench.document.bayes.gaussians
        self.presets.show_value(gaussians.but(seed=BAYES_PRESETS[0].seed), tr("Two Gaussians"))
        self.prior.show_value(gaussians.prior)


class BayesSheet(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        form = self.form = RecordForm(lambda: bench.document.bayes.gaussians, BayesBench.of(bench).change)
        names = setting_names()
        for key in ("mean1", "mean2", "cov"):
            form.add_text(key, names[key], FRACTIONS)
        form.add_heading(tr("The cost if we…"))
        for key in COSTS:
            form.add_text(key, names[key], FRACTION)
        form.add_heading(tr("For the perceptron"))
        for key in ("samples", "seed"):
            form.add_text(key, names[key], WHOLE)
        self.setLayout(column(form))

    def refresh(self) -> None:
        self.form.refresh()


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
