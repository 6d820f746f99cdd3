"""Beside the plot: the numbers, the picture along w, and the derivation."""

from perceptron_app.controls.basic import column
from perceptron_app.controls.job_card import JobCard
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.text_view import FittedText
from perceptron_app.features.bayes.exhibits import along_w_plots
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.bayes.words import comparison, derivation
from perceptron_app.i18n import tr
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.state.workbench import Workbench


class BayesResults(JobCard):
    def refresh(self) -> None:
        run = BayesBench.of(self.bench).run()
        self.show_text(comparison(BayesBench.of(self.bench).lab, run.value), run)


class AlongWPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.densities, self.risk = ChartView(self.look), ChartView(self.look)
        for view in (self.densities, self.risk):
            view.pressed.connect(lambda place: BayesBench.of(bench).look(threshold=place))
            view.setToolTip(tr("Drag to move the threshold"))
        self.risk.take_arrows()
        self.setLayout(column((self.densities, 6), (self.risk, 5), margin=10, gap=2))

    def refresh(self) -> None:
        plots = along_w_plots(self.bench.document.bayes)
        for view, plot in zip((self.densities, self.risk), plots, strict=True):
            view.follow(plot.source, plot.make, plot.cursor)


class Derivation(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.words = FittedText(self.look, tr("Derivation"))
        self.setLayout(column(self.words))

    def refresh(self) -> None:
        lab = BayesBench.of(self.bench).lab
        self.words.show_html(derivation(lab.gaussians, lab.lines))
