"""The Bayes page's set-up: one line above the picture, and a sheet for the rest."""

from fractions import Fraction

from perceptron_app.controls.basic import column
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.form import FRACTION, FRACTIONS, WHOLE, RecordForm
from perceptron_app.controls.number_slider import NumberSlider
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.experiment import ExperimentLine, next_seed
from perceptron_engine.bayes.lab import BAYES_PRESETS, Gaussians

from .state import BayesBench

_PRIORS = [Fraction(twentieths, 20) for twentieths in range(1, 20)]
COSTS = {f"c{decided}{truth}": (decided, truth) for decided in (1, 2) for truth in (1, 2)}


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
        super().__init__(bench, lambda: bayes.change({"seed": next_seed(bayes.lab.gaussians.seed)}))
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
