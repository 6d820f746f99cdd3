"""The Proofs tab: Novikoff's bound, and the two inequalities that give it."""

from perceptron_app.controls.basic import button, column, row
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.train.tab_exhibits import bound_plot
from perceptron_app.features.train.words.proofs import bound_text, sizes_text
from perceptron_app.i18n import tr
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.state.workbench import Workbench
from perceptron_engine.analysis.novikoff import why_no_bound
from perceptron_engine.analysis.separability import Separable


class BoundPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.words = FlowingText(self.look, tr("How long can it take?"))
        self.sizes = FlowingText(self.look, "R, γ")
        self.whole = button(tr("To the bound"), self._toggle, tr("Follow both limits until they meet"))
        self.whole.setCheckable(True)
        self.go_on = button(tr("Continue"), bench.playback.raise_limit, tr("Run as many epochs again"))
        self.chart = ChartView(self.look)
        self.setLayout(
            column(
                self.words, row((self.sizes, 1), self.go_on, self.whole), (self.chart, 1), margin=10, gap=0
            )
        )

    def _toggle(self) -> None:
        self.bench.look(to_the_bound=not self.bench.board.view.to_the_bound)

    def refresh(self) -> None:
        frame, verdict = self.bench.frame, self.bench.findings.verdict().value
        self.words.show_html(bound_text(verdict, frame.run) if frame else "")
        applies = frame and verdict and not why_no_bound(verdict, frame.settings)
        self.sizes.show_html(sizes_text(verdict) if applies and isinstance(verdict, Separable) else "")
        self.whole.setVisible(bool(applies))
        self.go_on.setVisible(bool(applies and frame and frame.run.can_continue))
        self.whole.setChecked(self.bench.board.view.to_the_bound)
        if frame and applies and isinstance(verdict, Separable):
            plot = bound_plot(self.bench, frame, verdict)
            self.chart.follow(plot.source, plot.make, plot.cursor)
        else:
            self.chart.follow(None, lambda: None)
